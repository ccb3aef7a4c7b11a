//! Disks and filesystems that depend on the image: its boot disk, and the programs that it has.

use bootstrap_convert::{Engine, Input, Os, ReadOptions, Target, render};
use serde_json::Value;

use crate::{machine, summary};

/// The label and number of each partition of the first disk, with 0 for no number.
fn numbers(user_data: &[u8]) -> String {
    let config: Value = serde_json::from_slice(user_data).unwrap();
    let partitions = config["storage"]["disks"][0]["partitions"].as_array().unwrap().iter();
    let named = |it: &Value| {
        format!("{}={}", it["label"].as_str().unwrap(), it["number"].as_u64().unwrap_or_default())
    };
    Vec::from_iter(partitions.map(named)).join(" ")
}

#[test]
fn a_partition_on_the_boot_disk_gets_the_number_that_ignition_needs() {
    let (flatcar, coreos) = (Target::for_os(Os::FLATCAR), Target::for_os(Os::FEDORA_COREOS));
    let any = Target::new(Engine::Ignition);
    let (link, by_id) = ("/dev/disk/by-id/coreos-boot-disk", "/dev/disk/by-id/a");
    let three = "{label: a, size: {mib: 9}}, {label: b, size: {mib: 9}}, {label: c}";
    let after_root = "{label: ROOT, number: 9, size: {mib: 9000}, resize: true}, {label: a}";
    let table = [
        (&flatcar, "/dev/vda", three, "a=5 b=8 c=10"),
        (&flatcar, "/dev/nvme0n1", "{label: a}, {label: b, number: 5, size: {mib: 9}}", "b=5 a=8"),
        (&flatcar, by_id, after_root, "ROOT=9 a=5"),
        (&any, by_id, after_root, "ROOT=9 a=5"),
        (&flatcar, by_id, "{label: ROOT, resize: true}", "ROOT=9"),
        // These are not the boot disk.
        (&flatcar, "/dev/vdb", "{label: a}", "a=0"),
        (&flatcar, "/dev/sda", "{label: a, number: 1, size: {mib: 9}}, {label: b}", "a=1 b=0"),
        (&flatcar, "/dev/sda", "{label: a, resize: true}", "a=0"),
        (&any, "/dev/sda", "{label: root, resize: true}", "root=0"),
        // CoreOS has no partition in use, so its Ignition finds the next number.
        (&coreos, link, "{label: a}", "a=0"),
        (&coreos, link, "{label: root, size: {mib: 9000}, resize: true}, {label: a}", "root=4 a=0"),
    ];
    for (target, device, partitions, expected) in table {
        let body =
            format!("disks: [{{device: {device}, early: true, partitions: [{partitions}]}}]");
        let rendered = render(&machine(&body), target).unwrap();
        assert_eq!(numbers(rendered.value.as_bytes()), expected, "{body}");
    }
}

#[test]
fn so_does_one_in_a_butane_config() {
    let rendered = |rest: &str| {
        let text = format!(
            "variant: flatcar\nversion: 1.0.0\nstorage:\n  disks:\n  - device: /dev/sda\n{rest}"
        );
        let input = Input::read(text.as_bytes(), &ReadOptions::new()).unwrap();
        input.render(&Target::for_os(Os::FLATCAR)).unwrap()
    };
    let mended = rendered(
        "    partitions: [{label: a, wipe_partition_entry: true}, {label: ROOT, number: 9, size_mib: 9000, resize: true}]",
    );
    assert_eq!(numbers(mended.value.as_bytes()), "ROOT=9 a=5");
    assert!(!String::from_utf8_lossy(mended.value.as_bytes()).contains("wipePartitionEntry"));
    assert_eq!(summary(&mended.warnings), ["differs-from-upstream storage.disks.0.partitions"]);
    for empty_disk in [
        "    wipe_table: true\n    partitions: [{label: a}]",
        "    partitions: [{label: a}]\n  filesystems: [{device: /dev/sda1, format: xfs}]",
    ] {
        assert_eq!(numbers(rendered(empty_disk).value.as_bytes()), "a=0");
    }
}

#[test]
fn a_disk_that_may_hold_data_is_numbered_only_if_nothing_can_depend_on_it() {
    let command = |script: &str| format!("commands: [{{name: a, script: '{script}'}}]");
    let unit = |line: &str| format!("units: [{{name: a.service, contents: \"{line}\\n\"}}]");
    let native = |config: &str| format!("native: {{ignition: {config}}}");
    let long = format!("files: [{{path: /etc/a, content: {} /dev/sda2}}]", "a".repeat(9_000));
    let (kept, numbered, refused) = ("a=0 b=0", "a=5 b=8", "unsupported disks.0.partitions");
    let google = "/dev/disk/by-id/google-persistent-disk-0";
    let table = [
        ("/dev/sda", "filesystems: [{device: /dev/sda2, format: ext4, early: true}]".into(), kept),
        ("/dev/sda", "mounts: [{device: /dev/sda2, path: /mnt/a}]".into(), kept),
        ("/dev/sda", unit(r"[Service]\nExecStart=/usr/sbin/pvcreate /dev/sda1"), kept),
        ("/dev/sda", unit(r"[Unit]\nAfter=dev-sda1.device"), kept),
        ("/dev/sda", long, kept),
        (
            "/dev/sda",
            native(
                "{storage: {files: [{path: /etc/a, contents: {source: 'data:;base64,L2Rldi9zZGEx'}}]}}",
            ),
            kept,
        ),
        ("/dev/nvme0n1", command("pvcreate /dev/nvme0n1p2"), kept),
        (google, command(&format!("pvcreate {google}-part1")), kept),
        ("/dev/sda", command("pvcreate /dev/sdb1 /dev/sdaa1 /dev/disk/by-partlabel/a"), numbered),
        ("/dev/nvme0n1", command("pvcreate /dev/nvme0n12"), numbered),
        ("/dev/disk/azure/root", command("pvcreate /dev/disk/azure/root-part5"), numbered),
        ("/dev/sda", command("pvcreate /dev/sda5"), refused),
        ("/dev/sda", command("pvcreate /dev/sda1; resize2fs /dev/sda9"), refused),
        ("/dev/sda", command("pvcreate /dev/sda[12]"), refused),
        ("/dev/sda", command("D=/dev/sda; pvcreate ${D}1"), refused),
        ("/dev/sda", command("growpart /dev/sda 2"), refused),
        ("/dev/sda", command("pvcreate /dev/disk/by-path/pci-0-part1"), refused),
        (google, command("pvcreate /dev/sda1"), refused),
        (
            "/dev/sda",
            native("{ignition: {config: {merge: [{source: 'https://example.net/a'}]}}}"),
            refused,
        ),
    ];
    for (device, rest, expected) in table {
        let partitions = "[{label: a, size: {mib: 9}}, {label: b}]";
        let body =
            format!("disks: [{{device: {device}, early: true, partitions: {partitions}}}]\n{rest}");
        let outcome = match render(&machine(&body), &Target::for_os(Os::FLATCAR)) {
            Ok(rendered) => numbers(rendered.value.as_bytes()),
            Err(findings) => summary(&findings).join(", "),
        };
        assert_eq!(outcome, expected, "{body}");
    }
}

#[test]
fn coreos_link_to_the_boot_disk_is_refused_elsewhere() {
    let disk = "disks: [{device: /dev/disk/by-id/coreos-boot-disk, partitions: [{label: a}]}]";
    let native = format!("native: {{ignition: {{storage: {{{disk}}}}}}}");
    for (body, at) in [(disk, "disks.0"), (&native, "native.ignition.storage.disks.0")] {
        assert!(render(&machine(body), &Target::for_os(Os::RHCOS)).is_ok());
        let findings = render(&machine(body), &Target::for_os(Os::FLATCAR)).unwrap_err();
        assert_eq!(summary(&findings), [format!("unsupported {at}.device")]);
    }
}

#[test]
fn a_filesystem_that_the_image_cannot_make_is_refused() {
    let model = "filesystems: [{device: /dev/vdb, format: btrfs}]";
    let with_package = format!("{model}\npackages: {{install: [{{name: btrfs-progs}}]}}");
    let ignition = format!("native: {{ignition: {{storage: {{{model}}}}}}}");
    let cloud_config = "native: {cloudConfig: {fs_setup: [{device: /dev/vdb, filesystem: btrfs, overwrite: true}]}}";
    let table = [
        (Os::RHCOS, model, "filesystems.0.format"),
        (Os::RHCOS, &ignition, "native.ignition.storage.filesystems.0.format"),
        (Os::RHEL, &with_package, "filesystems.0.format"),
        (Os::RHEL, cloud_config, "native.cloudConfig.fs_setup.0.filesystem"),
    ];
    for (mut os, body, at) in table {
        let findings = render(&machine(body), &Target::for_os(os.clone())).unwrap_err();
        assert_eq!(summary(&findings), [format!("unsupported {at}")]);
        assert!(findings.to_string().contains("use `xfs`"), "{findings}");
        assert!(render(&machine(body), &Target::new(os.engine)).is_ok(), "{body}");
        os.filesystems.present.push("btrfs");
        assert!(render(&machine(body), &Target::for_os(os)).is_ok(), "{body}");
    }
    assert!(render(&machine(model), &Target::for_os(Os::FEDORA_COREOS)).is_ok());
}

#[test]
fn a_bootcmd_may_install_what_fs_setup_needs() {
    let body = "native: {cloudConfig: {bootcmd: [dnf install -y btrfs-progs], fs_setup: [{device: /dev/vdb, filesystem: btrfs}]}}";
    assert!(render(&machine(body), &Target::for_os(Os::RHEL)).is_ok());
}
