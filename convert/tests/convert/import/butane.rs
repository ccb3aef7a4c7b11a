use std::collections::BTreeMap;

use bootstrap_convert::{Input, Os, ReadOptions};

use super::meaning::of_ignition;
use super::{convert, places, read, refusals};
use crate::{KEY, machine};

fn config(body: &str) -> String {
    format!("variant: fcos\nversion: 1.7.0\n{body}")
}

fn with_files() -> ReadOptions {
    let keys = format!("{KEY} a\r\n\r\n{KEY} b");
    let child = r#"{"ignition": {"version": "3.0.0"}, "storage": {"files": [{"path": "/a", "mode": 384}]}}"#;
    let files = [
        ("motd", "hi"),
        ("keys", &keys),
        ("unit", "[Unit]"),
        ("tree/a", "1"),
        ("tree/b/c", "2"),
        ("child.ign", child),
    ];
    ReadOptions::new()
        .files(BTreeMap::from(files.map(|(path, text)| (path.to_owned(), text.into()))))
}

#[test]
fn butanes_additions_are_translated() {
    for (body, model) in [
        ("storage: {files: [{path: /a, mode: 0600, overwrite: yes, contents: {inline: 1.10}, append: [{local: ./tree/../motd}]}]}", "files: [{path: /a, mode: '0600', method: overwrite, content: 1.10hi}]".into()),
        ("passwd: {users: [{name: a, ssh_authorized_keys_local: [keys]}]}", format!("users: [{{name: a, sshAuthorizedKeys: [{KEY} a, {KEY} b]}}]")),
        (
            "systemd: {units: [{name: a.service, contents_local: unit, dropins: [{name: a.conf, contents_local: unit}]}]}",
            "units: [{name: a.service, contents: '[Unit]', dropins: [{name: a.conf, contents: '[Unit]'}]}]".into(),
        ),
        (
            "storage: {trees: [{local: tree, path: /etc/t}], files: [{path: /etc/t/a, mode: 0400}]}",
            "files: [{path: /etc/t/a, mode: '0400', method: create, content: '1'}, {path: /etc/t/b/c, mode: '0644', method: create, content: '2'}]".into(),
        ),
        (
            "storage: {trees: [{local: tree/b, path: /t, user: {name: a}, file_mode: 0600}]}",
            "directories: [{path: /t, mode: '0755', owner: a}]\nfiles: [{path: /t/c, mode: '0600', owner: a, method: create, content: '2'}]".into(),
        ),
        (
            "ignition: {config: {merge: [{local: child.ign}]}}\nstorage: {files: [{path: /a, contents: {inline: x}}]}",
            "files: [{path: /a, mode: '0600', method: create, content: x}]".into(),
        ),
    ] {
        let text = config(body);
        let input = Input::read(text.as_bytes(), &with_files()).unwrap();
        assert_eq!(input.machine().to_yaml(), machine(&model).to_yaml(), "{body}");
    }
}

#[test]
fn faults_are_reported_in_one_run_and_in_butanes_spelling() {
    let text = config(
        "boot_device: {layout: x86_64}\nstorage:\n  files:\n  - {path: /a, contents: {local: ../motd}}\n  - {path: /b, contents: {local: gone}}\n  \
         - {path: /c, contents: {inline: a, source: 'data:,'}}\n  - {path: d, mode: 644, content: a}\n  trees: [{local: motd}]\n  \
         disks: [{device: /dev/a, partitions: [{number: 1, size_mib: much}]}]\n  filesystems: [{device: /dev/b, with_mount_unit: true}]\n",
    );
    let expected = [
        "3 unsupported boot_device",
        "6 invalid-value storage.files.0.contents.local",
        "7 invalid-value storage.files.1.contents.local",
        "8 contradiction storage.files.2.contents",
        "9 invalid-value storage.files.3.path",
        "9 misread-value storage.files.3.mode",
        "9 unknown-key storage.files.3.content",
        "10 invalid-value storage.trees.0",
        "11 wrong-type storage.disks.0.partitions.0.size_mib",
        "12 invalid-value storage.filesystems.0.format",
    ];
    assert_eq!(places(&Input::read(text.as_bytes(), &with_files()).unwrap_err()), expected);
}

#[test]
fn a_local_file_needs_a_folder() {
    let findings = convert(&config("storage: {trees: [{local: a}]}"), Os::FLATCAR).unwrap_err();
    assert_eq!(findings[0].setting, Some(bootstrap_convert::Setting::Files));
}

#[test]
fn each_version_has_its_own_keys() {
    let body = "kernel_arguments: {should_exist: [a]}\n";
    let old =
        convert(&format!("variant: fcos\nversion: 1.3.0\n{body}"), Os::FEDORA_COREOS).unwrap();
    assert!(
        old.warnings
            .to_string()
            .ends_with("kernel_arguments: Butane ignores this key; it needs version 1.4.0")
    );
    assert!(!old.value.contains("kernelArguments"));
    assert_eq!(
        read(&format!("variant: flatcar\nversion: 1.0.0\n{body}")).kernel_arguments.present.len(),
        1
    );
    assert_eq!(
        refusals("variant: fcos\nversion: 1.8.0-experimental\n", Os::FLATCAR),
        ["2 unknown-version version"]
    );
    assert_eq!(
        refusals("variant: openshift\nversion: 4.20.0\n", Os::RHCOS),
        ["1 unsupported-format variant"]
    );
}

const ON_A_MOUNT: &str = "storage:\n  filesystems:\n  - {device: /dev/vd-b, format: xfs, path: /var/a-b, mount_options: [ro], with_mount_unit: true}\n  \
    files: [{path: /var/a-b/c}]\n";

#[test]
fn a_mount_unit_is_a_unit_to_ignition_and_a_mount_to_cloud_init() {
    let meaning = of_ignition(&convert(&config(ON_A_MOUNT), Os::FEDORA_COREOS).unwrap().value);
    assert_eq!(meaning["systemd"]["units"][0]["name"], r"var-a\x2db.mount");
    assert_eq!(meaning["storage"]["filesystems"][0]["path"], "/var/a-b");

    let model = "firstboot: v1\nfilesystems: [{device: /dev/vd-b, format: xfs}]\nfiles: [{path: /var/a-b/c, append: true, method: create}]\n\
        mounts: [{device: /dev/vd-b, path: /var/a-b, type: xfs, options: [ro]}]\nunits: [{name: var-a\\x2db.mount}]";
    assert_eq!(
        convert(&config(ON_A_MOUNT), Os::UBUNTU).unwrap().value,
        convert(model, Os::UBUNTU).unwrap().value
    );
    let without_unit = config(&ON_A_MOUNT.replace("unit: true", "unit: false"));
    assert_eq!(refusals(&without_unit, Os::UBUNTU), ["5 unsupported storage.filesystems.0.path"]);
}

#[test]
fn however_it_was_saved_it_is_the_same_machine() {
    let clean = config(
        "storage:\n  files:\n  - path: /a\n    contents:\n      inline: |\n        é\n    mode: 0600\n",
    );
    for saved in [
        clean.replace('\n', "\r\n"),
        format!("\u{feff}{clean}"),
        format!("\n# a\n---\n{clean}"),
        clean.trim_end().into(),
    ] {
        assert_eq!(read(&saved), read(&clean), "{saved:?}");
    }
}
