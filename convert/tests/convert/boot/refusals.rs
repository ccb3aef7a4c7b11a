//! What is refused for a system does fail there. Each machine is refused, then rendered for a copy
//! of the system that lacks the reason, and booted on the system's imitation.

use bootstrap_convert::{Input, Os, ReadOptions, Target};
use serde_json::json;
use testkit::rig::{Like, Snapshot};

use super::{expect, target_like};

/// Boots `input`, which the system refuses with `code` unless it is changed by `forget`.
#[track_caller]
fn boot_refused(like: Like, input: &str, code: &str, forget: fn(&mut Os)) -> Snapshot {
    let input = Input::read(input.as_bytes(), &ReadOptions::new()).unwrap();
    let refusal = input.render(&target_like(like)).map(drop).unwrap_err();
    assert!(refusal.iter().any(|finding| finding.code == code), "{refusal}");
    let mut os = like.name().parse().unwrap();
    forget(&mut os);
    like.boot(input.render(&Target::for_os(os)).unwrap().value.as_bytes(), 1, &[])
}

#[track_caller]
fn assert_stopped(booted: &Snapshot, reason: &str) {
    let errors = booted.errors();
    let is_reason = |error: &&str| error.contains("Ignition failed") && error.contains(reason);
    assert!(errors.iter().any(is_reason), "{errors:#?}");
}

fn all_writable(os: &mut Os) {
    os.read_only = Default::default();
}

/// Without its links, the paths behind them would count as read-only.
fn no_links(os: &mut Os) {
    all_writable(os);
    os.links = Default::default();
}

#[test]
#[ignore = "needs the rig"]
fn a_file_in_a_read_only_place_stops_ignition() {
    let input = "firstboot: v1\nfiles: [{path: /usr/local/bin/tool}]";
    let booted = boot_refused(Like::Flatcar, input, "read-only", all_writable);
    assert_stopped(&booted, "read-only file system");
}

#[test]
#[ignore = "needs the rig"]
fn a_new_directory_at_the_top_stops_ignition() {
    let input = "firstboot: v1\ndirectories: [{path: /data}]";
    let booted = boot_refused(Like::FedoraCoreOs, input, "read-only", all_writable);
    assert_stopped(&booted, "read-only file system");
}

#[test]
#[ignore = "needs the rig"]
fn a_mount_through_a_link_fails() {
    let input =
        "firstboot: v1\nmounts: [{device: tmpfs, path: /mnt/data, type: tmpfs, options: [nofail]}]";
    let booted = boot_refused(Like::FedoraCoreOs, input, "unsupported", no_links);
    expect(&booted, 1, "unit:mnt-data.mount", &json!({"active": "failed"}));
}

#[test]
#[ignore = "needs the rig"]
fn a_directory_in_place_of_a_link_stops_ignition() {
    let input = "firstboot: v1\ndirectories: [{path: /opt, mode: '0750'}]";
    let booted = boot_refused(Like::FedoraCoreOs, input, "unsupported", no_links);
    assert_stopped(&booted, "non-directory already exists");
}

#[test]
#[ignore = "needs the rig"]
fn two_paths_to_one_file_stop_ignition() {
    let input = "firstboot: v1\nfiles: [{path: /opt/a}, {path: /var/opt/a}]";
    let booted = boot_refused(Like::FedoraCoreOs, input, "duplicate", no_links);
    assert_stopped(&booted, "also resolves there");
}

/// This one is mended rather than refused.
#[test]
#[ignore = "needs the rig"]
fn a_file_that_the_image_has_stops_ignition_unless_it_is_replaced() {
    let file = json!({"path": "/etc/hosts", "contents": {"source": "data:,::1%20localhost"}});
    let config =
        json!({"ignition": {"version": "3.0.0"}, "storage": {"files": [file]}}).to_string();
    let like = Like::FedoraCoreOs;
    assert_stopped(&like.boot(config.as_bytes(), 1, &[]), "A file exists there already");
    let input = Input::read(config.as_bytes(), &ReadOptions::new()).unwrap();
    let booted = like.boot(input.render(&target_like(like)).unwrap().value.as_bytes(), 1, &[]);
    expect(&booted, 1, "file:/etc/hosts", &json!({"text": "::1 localhost"}));
}

#[test]
#[ignore = "needs the rig"]
fn joining_a_group_under_usr_stops_ignition() {
    let input = "firstboot: v1\nusers: [{name: ann, groups: [dialout]}]";
    for like in [Like::FedoraCoreOs, Like::Flatcar] {
        let booted =
            boot_refused(like, input, "unsupported", |os| os.fixed_groups = Default::default());
        assert_stopped(&booted, "dialout");
    }
}
