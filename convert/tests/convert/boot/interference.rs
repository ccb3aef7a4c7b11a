//! What cloud-init does of its own accord, and what a failure on the way must not let through.

use bootstrap_convert::Engine;
use serde_json::{Value, json};
use testkit::rig;

use super::{Booted, expect};
use crate::{KEY, for_debian, machine};

#[test]
#[ignore = "needs the rig"]
fn cloud_init_undoes_nothing() {
    // Its default for host keys, and a key from the platform that is root's too.
    let image = format!(
        "printf '%s\\n' 'ssh_deletekeys: true' 'ssh_authorized_keys: [{KEY}]' >/etc/cloud/cloud.cfg.d/99.cfg"
    );
    let model = include_str!("machines/interference.yaml");
    let booted = Booted::twice(model, &[("RIG_IMAGE", &image)]);
    booted.assert_same(&["user:debian", "user:root#keys", "file:/home/debian*"]);

    booted.expect_texts("/var/lib/seen", [&format!("ours\n{KEY}\ntmpfs\ny\n"); 2]);
    booted.expect("user:admin", json!({"uid": 1000}));
    booted.expect("user:bob", json!({"uid": 1001}));
    booted.expect_node("/srv/app", "d 0755 root:root");
    booted.expect_texts("/etc/subuid", ["bob:500000:10\n"; 2]);
    assert!(booted.ignition.is_gone(1, "user:games"));
    let order = "instance\ncommand\napp\nside\n";
    booted.expect_texts("/var/lib/order", [order, &format!("{order}instance\napp\nside\n")]);
    for name in ["wanted", "at-the-end"] {
        booted.expect_texts(&format!("/var/lib/{name}"), ["ran\n", "ran\nran\n"]);
    }
}

#[test]
#[ignore = "needs the rig"]
fn the_default_user_comes_although_its_group_is_made_for_another() {
    let user_data =
        for_debian(&machine("users: [{name: bob, groups: [debian]}]"), Engine::CloudInit);
    let snapshot = rig::boot(rig::Engine::CloudInit, &user_data, 1, &[]);
    assert_eq!(snapshot.errors(), [""; 0]);
    assert!(!snapshot.is_gone(1, "user:debian"));
    expect(&snapshot, 1, "user:bob", &json!({"groups": ["debian"]}));
}

#[test]
#[ignore = "needs the rig"]
fn no_command_runs_on_half_a_machine() {
    let rest = "users: [{name: nobody-such, existing: true}]\ncommands: [{name: a, script: touch /var/lib/ran}]";
    let failures = [
        (Engine::CloudInit, rig::Engine::CloudInit, "{path: /etc/os-release, append: true}"),
        (Engine::Ignition, rig::Engine::Ignition, "{path: /run/a, owner: nobody-such}"),
    ];
    for (engine, on_rig, file) in failures {
        let user_data = for_debian(&machine(&format!("files: [{file}]\n{rest}")), engine);
        let snapshot = rig::boot(on_rig, &user_data, 2, &[]);
        expect(&snapshot, 2, "file:/var/lib/ran", &Value::Null);
        assert!(snapshot.same_machine(&snapshot, &[]).unwrap_err().contains("FAILED"));
    }
}
