//! Who prepares a disk, and what is refused.

use bootstrap_convert::model::Machine;
use bootstrap_convert::{Engine, Os, Target, render};
use serde_json::{Value, json};

use crate::{assert_engines_accept, machine, summary};

fn config(body: &str) -> Value {
    let target = Target::for_os(Os::FEDORA_COREOS);
    serde_json::from_slice(render(&machine(body), &target).unwrap().value.as_bytes()).unwrap()
}

#[test]
fn ignition_is_left_only_what_it_cannot_lose_data_over() {
    let table = [
        ("disks: [{device: /dev/vdb, partitions: [{}]}]", false),
        ("disks: [{device: /dev/vdb, partitions: [{}], wipe: true}]", true),
        ("disks: [{device: /dev/vdb, partitions: [{}], early: true}]", true),
        ("disks: [{device: /dev/vdb, partitions: [{}], wipe: true, table: mbr}]", false),
        ("disks: [{device: /dev/disk/by-id/coreos-boot-disk, partitions: [{label: var}]}]", true),
        ("filesystems: [{device: /dev/vdb, format: xfs}]", false),
        ("filesystems: [{device: /dev/nvme1n1, format: xfs}]", false),
        ("filesystems: [{device: /dev/loop1, format: xfs}]", false),
        ("filesystems: [{device: /dev/disk/azure/scsi1/lun0, format: xfs}]", false),
        ("filesystems: [{device: /dev/vdb, format: xfs, wipe: true}]", true),
        ("filesystems: [{device: /dev/nvme1n1p1, format: xfs}]", true),
        ("filesystems: [{device: PARTLABEL=a, format: xfs}]", true),
        (
            "disks: [{device: /dev/vdb, partitions: [{}]}]\nfilesystems: [{device: /dev/vdb1, format: xfs, wipe: true}]",
            false,
        ),
    ];
    for (body, is_native) in table {
        let config = config(body);
        let storage = &config["storage"];
        assert_eq!(
            storage["disks"].is_array() || storage["filesystems"].is_array(),
            is_native,
            "{body}"
        );
        assert_eq!(config["systemd"].is_null(), is_native, "{body}");
    }
}

#[test]
fn a_wiped_disk_is_ignitions_own_work() {
    let config = config(
        "disks: [{device: /dev/vdb, wipe: true, partitions: [{label: b}, {number: 1, size: {mib: 5}, type: '82'}]}]
filesystems: [{device: /dev/vdb2, format: xfs, label: a b}]
mounts: [{device: LABEL=a b, path: /var/my-%data, options: [nofail]}]",
    );
    let expected = json!({
        "disks": [{"device": "/dev/vdb", "wipeTable": true, "partitions": [
            {"number": 1, "sizeMiB": 5, "typeGuid": "0657FD6D-A4AB-43C4-84E5-0933C84B4F4F"}, {"number": 2, "label": "b"},
        ]}],
        "filesystems": [{"device": "/dev/vdb2", "format": "xfs", "label": "a b", "path": "/var/my-%data", "mountOptions": ["nofail"]}],
    });
    assert_eq!(config["storage"], expected);
    let unit = &config["systemd"]["units"][0];
    assert_eq!(unit["name"], r"var-my\x2d\x25data.mount");
    let end = "What=/dev/disk/by-label/a\\x20b\nWhere=/var/my-%%data\nType=xfs\nOptions=nofail\n\n[Install]\nWantedBy=local-fs.target\n";
    assert!(unit["contents"].as_str().unwrap().ends_with(end), "{unit}");
}

#[test]
fn what_cannot_be_mounted_in_time_is_refused() {
    let (coreos, cloud_init) = (Target::for_os(Os::FEDORA_COREOS), Target::new(Engine::CloudInit));
    let var =
        "filesystems: [{device: /dev/vdb, format: xfs}]\nmounts: [{device: /dev/vdb, path: /var}]";
    let table = [
        (var, &coreos, "unsupported mounts.0.path"),
        (var, &cloud_init, "unsupported mounts.0.path"),
        ("mounts: [{device: /dev/vdb, path: /var/home}]", &coreos, "unsupported mounts.0.path"),
        ("mounts: [{device: /dev/vdb, path: /mnt/a}]", &coreos, "unsupported mounts.0.path"),
        ("mounts: [{device: /dev/vdb, path: /data}]", &coreos, "read-only mounts.0.path"),
        ("swap: [{device: /swap, sizeMiB: 1}]", &coreos, "read-only swap.0.device"),
        (
            "mounts: [{device: 'a:/b', path: /var/opt}]\nfiles: [{path: /opt/a}]",
            &coreos,
            "unsupported mounts.0.path",
        ),
        (
            "mounts: [{device: a, path: /a}]\nunits: [{name: a.mount, contents: x}]",
            &cloud_init,
            "duplicate mounts.0.path",
        ),
        (
            "mounts: [{device: a, path: /a, options: ['ro,x-systemd.makefs']}]",
            &cloud_init,
            "unsupported mounts.0.options",
        ),
        ("disks: [{device: /dev/vdb, early: true, table: mbr}]", &coreos, "unsupported disks.0"),
        (
            "disks: [{device: /dev/vda, partitions: [{resize: true}]}]",
            &cloud_init,
            "unsupported disks.0.partitions.0.resize",
        ),
    ];
    for (body, target, expected) in table {
        assert_eq!(summary(&render(&machine(body), target).unwrap_err()), [expected], "{body}");
    }
    assert!(render(&machine(&var.replace("xfs", "xfs, early: true")), &coreos).is_ok());
}

#[test]
#[ignore = "needs the rig"]
fn the_engines_accept_the_output() {
    let disks = Machine::from_yaml(include_str!("boot/machines/disks.yaml")).unwrap().value;
    let under_mnt = machine("mounts: [{device: /dev/vdb, path: /mnt/a}]");
    assert_engines_accept(&[("disks".into(), disks), ("under /mnt".into(), under_mnt)]);
}

#[test]
fn partitions_that_ignition_would_stop_at_are_refused() {
    for partitions in [
        "{startMiB: 1, size: {mib: 9}}, {startMiB: 5, size: {mib: 9}}",
        "{number: 1, label: a, size: {mib: 9}}, {number: 2, label: a}",
    ] {
        let disks =
            format!("disks: [{{device: /dev/sdb, wipe: true, partitions: [{partitions}]}}]");
        let target = bootstrap_convert::Target::new(bootstrap_convert::Engine::Ignition);
        let refusal = bootstrap_convert::render(&crate::machine(&disks), &target).unwrap_err();
        assert_eq!(crate::summary(&refusal), ["unsupported disks.0.partitions"]);
    }
}
