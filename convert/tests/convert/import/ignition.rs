use bootstrap_convert::ignition::{Config, Resource, Version};
use bootstrap_convert::{Os, ReadOptions, Target};
use serde_json::{Value, json};

use super::meaning::{cloud_config, of_ignition};
use super::{convert, convert_with, places, read, refusals};
use crate::{KEY, machine};

fn config(version: &str, mut body: Value) -> String {
    body["ignition"]["version"] = version.into();
    serde_json::to_string_pretty(&body).unwrap()
}

#[test]
fn fields_mean_in_the_model_what_they_mean_to_ignition() {
    let data = |text: &str| json!({"source": format!("data:,{text}")});
    for (body, model) in [
        (
            json!({"storage": {"files": [{"path": "/a", "contents": data("1"), "append": [data("2")]}]}}),
            "files: [{path: /a, method: create, content: '12'}]".into(),
        ),
        (
            json!({"storage": {"files": [{"path": "/a", "mode": 0o4700}]}}),
            "files: [{path: /a, mode: '0700', append: true, method: create}]".into(),
        ),
        (
            json!({"storage": {"links": [{"path": "/a", "target": "b", "user": {"id": 7}}]}}),
            "links: [{path: /a, target: b, owner: '7', method: create}]".into(),
        ),
        (
            json!({"passwd": {"users": [{"name": "a", "system": true, "groups": ["wheel"]}, {"name": "b", "groups": ["a"], "sshAuthorizedKeys": [format!("# c\n{KEY}\n")]}]}}),
            format!(
                "groups: [{{name: wheel, sudo: withPassword, existing: true}}]\nusers: [{{name: a, system: true, createHome: true, groups: [wheel]}}, {{name: b, groups: [a], sshAuthorizedKeys: [{KEY}]}}]"
            ),
        ),
        (
            json!({"systemd": {"units": [{"name": "a.service", "contents": "", "dropins": [{"name": "a.conf"}]}]}}),
            "units: [{name: a.service}]".into(),
        ),
    ] {
        assert_eq!(
            read(&config("3.2.0", body.clone())).to_yaml(),
            machine(&model).to_yaml(),
            "{body}"
        );
    }
}

#[test]
fn what_breaks_a_rule_of_the_model_returns_to_ignition_as_it_was() {
    let text = config(
        "3.3.0",
        json!({
            "passwd": {"groups": [{"name": "docker"}], "users": [{"name": "a", "uid": 5}, {"name": "b", "uid": 5}, {"name": "c", "groups": ["docker"]}]},
            "systemd": {"units": [{"name": "a.service", "mask": true, "contents": "[Unit]"}]},
        }),
    );
    assert_eq!(of_ignition(&convert(&text, Os::FLATCAR).unwrap().value), of_ignition(&text));
    let findings = convert(&text, Os::UBUNTU).unwrap_err();
    assert_eq!(crate::summary(&findings), ["duplicate passwd.users.1.uid"]);
}

#[test]
fn an_inputs_own_spec_says_that_the_image_reads_it() {
    let spec =
        |text: &str, os| Config::parse(&convert(text, os).unwrap().value).unwrap().value.version();
    let luks = json!({"storage": {"luks": [{"name": "a", "device": "/dev/sdb", "discard": true}]}});
    assert_eq!(spec(&config("3.6.0", luks.clone()), Os::FLATCAR), Version::V3_4);
    assert_eq!(
        spec(&config("3.3.0", json!({"kernelArguments": {"shouldExist": ["a"]}})), Os::RHCOS),
        Version::V3_3
    );
    assert_eq!(
        spec(
            &config(
                "3.6.0",
                json!({"storage": {"directories": [{"path": "/var/a", "mode": 0o1777}]}})
            ),
            Os::FLATCAR
        ),
        Version::V3_6
    );
    assert_eq!(spec(&config("3.6.0", json!({})), Os::FLATCAR), Version::V3_0);

    let older = Target::for_os(Os::FLATCAR).spec(Version::V3_3);
    let findings = convert_with(&config("3.6.0", luks), &ReadOptions::new(), &older).unwrap_err();
    assert_eq!(findings[0].path.to_string(), "storage.luks.0.discard");
}

#[test]
fn inline_children_are_resolved_and_remote_ones_are_refused_for_cloud_init() {
    let inner = config(
        "3.3.0",
        json!({"storage": {"files": [{"path": "/a"}], "raid": [{"name": "a", "level": "raid1", "devices": ["/dev/a"]}]}}),
    );
    let packed = config(
        "3.3.0",
        json!({"ignition": {"config": {"replace": Resource::gzipped(inner.as_bytes())}}}),
    );
    assert_eq!(read(&packed), read(&inner));
    let options = ReadOptions::new().skip("storage.raid.0");
    assert!(
        convert_with(&packed, &options, &Target::for_os(Os::UBUNTU))
            .unwrap()
            .value
            .contains("refuse_links /a")
    );

    let remote = config(
        "3.3.0",
        json!({"ignition": {"config": {"merge": [{"source": "https://a.example"}]}}}),
    );
    assert_eq!(of_ignition(&convert(&remote, Os::FLATCAR).unwrap().value), of_ignition(&remote));
    assert_eq!(refusals(&remote, Os::UBUNTU), ["5 unsupported ignition.config.merge.0"]);
}

#[test]
fn a_directory_is_emptied_only_where_cloud_init_can_do_so_in_time() {
    let emptied = |path: &str| {
        config("3.3.0", json!({"storage": {"directories": [{"path": path, "overwrite": true}]}}))
    };
    let output = convert(&emptied("/var/lib/etcd"), Os::UBUNTU).unwrap().value;
    let bootcmd = serde_json::to_value(cloud_config(output.as_bytes()).bootcmd).unwrap();
    assert_eq!(
        bootcmd[1],
        json!([
            "cloud-init-per",
            "instance",
            "firstboot-empty-0",
            "rm",
            "-rf",
            "--",
            "/var/lib/etcd"
        ])
    );
    for path in ["/", "/var/lib", "/home/a/b"] {
        assert_eq!(
            crate::summary(&convert(&emptied(path), Os::UBUNTU).unwrap_err()),
            ["unsupported storage.directories.0.overwrite"]
        );
    }
}

#[test]
fn a_unit_that_needs_afterburn_is_refused_for_cloud_init() {
    let with = |line: &str| {
        config(
            "3.3.0",
            json!({"systemd": {"units": [{"name": "a.service", "contents": format!("[Unit]\n{line}\n")}]}}),
        )
    };
    for line in ["Requires=a.service afterburn.service", "EnvironmentFile=-/run/metadata/flatcar"] {
        assert_eq!(refusals(&with(line), Os::UBUNTU), ["7 unsupported systemd.units.0"]);
    }
    for line in
        ["After=afterburn.service", "# Requires=afterburn.service", "Requires=my-afterburn.service"]
    {
        convert(&with(line), Os::UBUNTU).unwrap();
    }
}

#[test]
fn a_native_section_may_add_to_an_entry_but_not_replace_one() {
    let model =
        "firstboot: v1\nusers: [{name: a}]\nfiles: [{path: /etc/a}]\nnative:\n  ignition:\n";
    let output = convert(
        &format!("{model}    passwd: {{users: [{{name: a, noLogInit: true}}]}}"),
        Os::FLATCAR,
    )
    .unwrap()
    .value;
    assert_eq!(of_ignition(&output)["passwd"]["users"], json!([{"name": "a", "noLogInit": true}]));
    for (section, refusal) in [
        ("storage: {files: [{path: /etc/a}]}", "6 duplicate native.ignition.storage.files.0"),
        ("storage: {luk: []}", "6 unknown-key native.ignition.storage.luk"),
        (
            "ignition: {config: {replace: {source: 'https://a.example'}}}",
            "6 contradiction native.ignition.ignition.config.replace",
        ),
    ] {
        assert_eq!(
            places(&convert(&format!("{model}    {section}"), Os::FLATCAR).unwrap_err()),
            [refusal]
        );
    }
}

#[test]
fn however_it_was_saved_it_is_the_same_machine() {
    let clean = config("3.3.0", json!({"storage": {"directories": [{"path": "/é"}]}}));
    for saved in [clean.replace('\n', "\r\n"), format!("\u{feff}{clean}"), format!("\n{clean}\n\n")]
    {
        assert_eq!(read(&saved), read(&clean));
    }
}

#[test]
fn a_value_that_only_the_model_refuses_is_passed_on_with_a_warning() {
    let text = config(
        "3.3.0",
        json!({"passwd": {"users": [{"name": "a", "sshAuthorizedKeys": ["ssh-rsa AAAA..."]}]}}),
    );
    let output = convert(&text, Os::FLATCAR).unwrap();
    assert_eq!(
        crate::summary(&output.warnings),
        ["invalid-value passwd.users.0.sshAuthorizedKeys.0"]
    );
    assert_eq!(of_ignition(&output.value), of_ignition(&text));
}

#[test]
fn native_places_are_judged_like_the_models() {
    let text = config(
        "3.3.0",
        json!({
            "storage": {
                "directories": [{"path": "/usr/a", "overwrite": true}],
                "files": [{"path": "/boot/grub2/user.cfg"}],
                "filesystems": [
                    {"device": "/dev/disk/by-label/boot", "format": "ext4", "path": "/boot"},
                    {"device": "/dev/b", "format": "xfs", "path": "/mnt/b"},
                ],
            },
            "systemd": {"units": [{"name": "mnt-b.mount", "contents": "[Mount]\nWhere=/mnt/b"}]},
        }),
    );
    let expected = [
        "read-only storage.directories.0.path",
        "unsupported storage.filesystems.1.path",
        "unit-refused systemd.units.0.contents",
    ];
    assert_eq!(crate::summary(&convert(&text, Os::FEDORA_COREOS).unwrap_err()), expected);
}
