//! User-data as it stands under its own engine, beside our conversions of it.

use bootstrap_convert::{Engine, Input, Os, ReadOptions, Target};
use serde_json::json;
use testkit::corpus;
use testkit::rig::{self, Snapshot};

use super::vm::Disks;
use super::{expect, node};
use crate::ENGINES;

fn converted(
    input: &[u8],
    (engine, on_rig): (Engine, rig::Engine),
    boots: usize,
    settings: &[(&str, &str)],
) -> Snapshot {
    let input = Input::read(input, &ReadOptions::new()).unwrap();
    rig::boot(
        on_rig,
        input.render(&Target::new(engine).os(Os::DEBIAN)).unwrap().value.as_bytes(),
        boots,
        settings,
    )
}

#[test]
#[ignore = "needs the rig"]
fn multipart_user_data_gives_the_machine_that_cloud_init_makes_of_it() {
    let input = include_bytes!("machines/imported.mime");
    let original = rig::boot(rig::Engine::CloudInit, input, 2, &[]);
    let first = "bootcmd\nper-boot\na\nruncmd in /var/lib\nz\n";
    expect(&original, 1, "file:/var/lib/trace", &json!({"text": first}));
    expect(
        &original,
        2,
        "file:/var/lib/trace",
        &json!({"text": format!("{first}bootcmd\nper-boot\n")}),
    );
    expect(&original, 1, "file:/etc/joined", &json!({"text": "1\n2\n3\n", "mode": "0640"}));
    // Before 23.1 cloud-init leaves a file's new parents to root, which we mend.
    let (owner, mended): (_, &[_]) = match rig::is_suite("bookworm") {
        true => ("root:root", &["file:/srv/app*#[og]*", "file:/home/app/.config*#[og]*"]),
        false => ("app:ops", &[]),
    };
    expect(&original, 1, "file:/srv/app", &node(&format!("d 0755 {owner}")));
    for engine in ENGINES {
        let converted = converted(input, engine, 2, &[]);
        expect(&converted, 1, "file:/srv/app", &node("d 0755 app:ops"));
        expect(&converted, 1, "file:/srv/app/data/seed", &node("f 0644 app:ops"));
        assert_eq!(original.same_machine(&converted, mended), Ok(()), "{engine:?}");
    }
}

#[test]
#[ignore = "needs the rig"]
fn a_directory_that_ignition_would_empty_is_emptied_once_by_cloud_init() {
    let input = "variant: flatcar\nversion: 1.0.0\nstorage:\n  directories: [{path: /var/lib/db, mode: 0700, overwrite: true}]\n  \
        files: [{path: /var/lib/db/new, contents: {inline: a}}]\n";
    let image = [("RIG_IMAGE", "mkdir /var/lib/db && touch /var/lib/db/old")];
    let snapshot = converted(input.as_bytes(), ENGINES[1], 2, &image);
    assert_eq!(snapshot.errors(), [""; 0]);
    expect(&snapshot, 2, "file:/var/lib/db", &node("d 0700 root:root"));
    expect(&snapshot, 2, "file:/var/lib/db/new", &json!({"text": "a"}));
    assert!(snapshot.fact(2, "file:/var/lib/db/old").is_null());
}

#[test]
#[ignore = "needs the rig and qemu"]
fn a_config_of_spec_2_gives_the_machine_that_it_describes() {
    let input = Input::read(include_bytes!("machines/spec2.ign"), &ReadOptions::new()).unwrap();
    let output = input.render(&Target::new(Engine::Ignition).os(Os::DEBIAN)).unwrap().value;
    let probe = "systemctl --failed --plain --no-legend
        id -u app; id -Gn app
        findmnt -no OPTIONS /srv | grep -o noatime
        stat -c '%a %U' /srv/seed
        cat /srv/seed /etc/issue /etc/systemd/network/90-spare.network
        grep -x -e /bin/sh -e /opt/shell /etc/shells";
    let report =
        Disks::new(&[("data", "empty")]).boot(output.as_bytes(), Engine::Ignition, 1, probe);
    let expected = "1500\napp adm\nnoatime\n600 app\nseed\nreplaced\n[Match]\nName=spare0\n/bin/sh\n/opt/shell\n";
    assert_eq!(report, expected);
}

#[test]
#[ignore = "slow: ten runs of two boots; needs the rig and the corpus"]
fn slow_kops_user_data_gives_the_same_machine_under_ignition() {
    for record in corpus::records("kops/expected.jsonl") {
        let name = record["file"].as_str().unwrap();
        let input = corpus::bytes(&format!("kops/{name}"));
        let (original, ours) = (
            rig::boot(rig::Engine::CloudInit, &input, 2, &[]),
            converted(&input, ENGINES[0], 2, &[]),
        );
        let trace = |boot| ours.fact(boot, "file:/var/lib/kops-trace")["text"].as_str().unwrap();
        assert_eq!(trace(1).lines().count(), record["parts"].as_array().unwrap().len(), "{name}");
        assert_eq!(trace(2), trace(1), "{name}");
        match name {
            // Both report the failure, each in its own way.
            "failing-script.mime" => {
                assert_eq!(original.differences(&ours, &["unit:*"]), "", "{name}")
            }
            _ => assert_eq!(original.same_machine(&ours, &[]), Ok(()), "{name}"),
        }
    }
}

/// Files that need no network, and change nothing but the guest.
const VARIED: [&str; 18] = [
    "cloud-config/doc-write-files.yaml",
    "cloud-config/module-set-hostname-2.yaml",
    "cloud-config/module-timezone-1.yaml",
    "cloud-config/module-write-files-2.yaml",
    "cloud-config/module-write-files-3.yaml",
    "cloud-config/module-write-files-4.yaml",
    "cloud-config/module-runcmd-1.yaml",
    "cloud-config/user-data/write-files.yaml.gz",
    "butane/butane-docs-examples-17.bu",
    "butane/butane-docs-examples-18.bu",
    "butane/fcos-config-containers-quadlet.bu",
    "butane/fcos-config-firewall-iptables-legacy.bu",
    "butane/fcos-config-networking-nmstate-policy.bu",
    "butane/fcos-config-security-passwd.bu",
    "butane/flatcar-docs-acpi.bu",
    "butane/flatcar-docs-examples-9.bu",
    "butane/flatcar-docs-gcp-2.bu",
    "butane/flatcar-docs-reading-the-system-log-2.bu",
];

#[test]
#[ignore = "slow: 36 boots; needs the rig and the corpus"]
fn slow_other_projects_files_give_the_same_machine_under_the_other_engine() {
    let differences = VARIED.iter().filter_map(|name| {
        let (original, other) = match name.strip_suffix(".bu") {
            Some(stem) => (
                rig::boot(rig::Engine::Ignition, &corpus::bytes(&format!("{stem}.ign")), 1, &[]),
                ENGINES[1],
            ),
            None => (rig::boot(rig::Engine::CloudInit, &corpus::bytes(name), 1, &[]), ENGINES[0]),
        };
        let verdict = original.same_machine(&converted(&corpus::bytes(name), other, 1, &[]), &[]);
        verdict.err().map(|report| format!("{name}:\n{report}"))
    });
    let differences: String = differences.collect();
    assert!(differences.is_empty(), "{differences}");
}
