//! Disks, boot commands, templates, Jinja and Container Linux Config.

use bootstrap_convert::kubeadm::Role;
use bootstrap_convert::{Findings, Os, Target};

use super::{config, options, read, read_with, text_of};
use crate::{machine, summary};

fn rendered(spec: &str, os: Os) -> Result<String, Findings> {
    let user_data = read(&config(spec))?.render(&Target::for_os(os))?.value;
    Ok(String::from_utf8(user_data.into_bytes()).unwrap())
}

fn with_addition(rest: &str, addition: &str) -> String {
    let addition = serde_json::json!(addition);
    config(&format!(
        "{{format: ignition, {rest} ignition: {{containerLinuxConfig: {{additionalConfig: {addition}}}}}}}"
    ))
}

#[test]
fn disks_mean_what_they_do_in_the_specs_own_format() {
    let disks = "diskSetup: {partitions: [{device: /dev/vdb, diskLayout: [{percentage: 25, partitionType: LinuxSwap}, {percentage: 75}], tableType: mbr}], \
                 filesystems: [{device: /dev/vdc, filesystem: xfs, label: a, overwrite: true}]}";
    let partitions = "partitions: [{size: {percent: 25}, type: '82'}, {}]";
    for (spec, expected) in [
        (
            format!("{{{disks}, mounts: [[LABEL=a, /a, xfs, noatime]]}}"),
            format!(
                "disks: [{{device: /dev/vdb, table: mbr, {partitions}}}]\nfilesystems: [{{device: /dev/vdc, format: xfs, label: a}}]\n\
                  mounts: [{{device: LABEL=a, path: /a, type: xfs, options: [noatime]}}]"
            ),
        ),
        (
            format!("{{format: ignition, {disks}, mounts: [[a, /a, noatime, ro]]}}"),
            format!(
                "disks: [{{device: /dev/vdb, table: mbr, {partitions}}}]\nfilesystems: [{{device: /dev/vdc, format: xfs, label: a, wipe: true}}]\n\
                  mounts: [{{device: LABEL=a, path: /a, options: [noatime, ro, nofail]}}]"
            ),
        ),
    ] {
        assert_eq!(*read(&config(&spec)).unwrap().machine(), machine(&expected), "{spec}");
    }
}

#[test]
fn what_only_cloud_init_knows_goes_to_it_as_it_is_and_is_refused_for_ignition() {
    for (spec, kept, refused) in [
        (
            "{diskSetup: {filesystems: [{device: ephemeral0.1, filesystem: ext4, replaceFS: ntfs}]}}",
            "replace_fs: ntfs",
            "spec.diskSetup.filesystems.0",
        ),
        (
            "{postKubeadmCommands: [a, cloud-init query b]}",
            "cloud-init query b",
            "spec.postKubeadmCommands.1",
        ),
        (
            "{files: [{path: /etc/a, content: '{{ ds.meta_data.rack }}'}]}",
            "{{ ds.meta_data.rack }}",
            "spec.files.0.content",
        ),
        (
            "{preKubeadmCommands: ['a ${#b}', '{% if v1.region %}c{% endif %}']}",
            "{% if v1.region %}",
            "spec.preKubeadmCommands.1",
        ),
    ] {
        let text = rendered(spec, Os::UBUNTU).unwrap();
        assert!(text.contains(kept) && !text.contains("${#"), "{text}");
        assert!(text.starts_with("## template: jinja\n") || !kept.starts_with('{'));
        let findings = rendered(spec, Os::FLATCAR).unwrap_err();
        assert_eq!(Vec::from_iter(findings.iter().map(|it| it.path.to_string())), [refused]);
    }
}

#[test]
fn boot_commands_are_cloud_inits_own_and_a_unit_under_ignition() {
    let spec = "{bootCommands: ['echo early']}";
    assert!(rendered(spec, Os::UBUNTU).unwrap().contains("bootcmd:\n  - echo early\n"));
    assert!(rendered(spec, Os::FLATCAR).unwrap().contains("firstboot-command-"));
}

#[test]
fn a_go_template_gets_the_control_planes_version() {
    for (template, expected) in [
        ("a {{- .controlPlane.version -}} \n b", Some("av1.34.0b\n")),
        ("{{ if .controlPlane }}a{{ else }}b{{ end }}{{/* }} */}}", Some("a\n")),
        (
            "{{ with .controlPlane }}{{ .version }} {{ `{{ a }}` }}{{ end }}",
            Some("v1.34.0 {{ a }}\n"),
        ),
        ("{{ .cluster.name }}", None),
        ("{{ if .controlPlane }}", None),
        ("{{ .controlPlane.version", None),
    ] {
        let content = serde_json::json!(template);
        let text = config(&format!(
            "{{format: ignition, files: [{{path: /a, contentFormat: Template, content: {content}}}]}}"
        ));
        let mut given = options(Role::None, "1.34");
        given.kubernetes_version = "1.34".parse().ok();
        let machine = read_with(&text, given).map(|it| it.into_machine());
        assert_eq!(machine.as_ref().ok().map(|it| text_of(it, "/a")), expected, "{template}");
    }
}

#[test]
fn container_linux_config_adds_to_the_machine() {
    let addition = "
storage:
  disks: [{device: /dev/vdb, partitions: [{label: a, size: 2GiB}]}]
  files:
    - {path: /etc/a, filesystem: root, mode: 0600, contents: {inline: a}}
    - {path: /etc/b, append: true, contents: {inline: b}}
    - {path: /opt/c, contents: {remote: {url: 'https://example.net/c'}}}
  links: [{path: /etc/d, target: /opt/c, overwrite: true}]
systemd: {units: [{name: a.service, enable: true, mask: false}, {name: b.service, mask: true}]}
networkd: {units: [{name: 10.network, contents: c}]}
passwd: {users: [{name: a, uid: 2000}]}";
    let expected = "
native: {ignition: {storage: {disks: [{device: /dev/vdb, partitions: [{label: a, sizeMiB: 2048}]}]}}}
users: [{name: a, uid: 2000, shell: /bin/sh}]
files:
  - {path: /etc/a, mode: '0600', method: overwrite, content: a}
  - {path: /etc/b, append: true, method: create, content: b}
  - {path: /opt/c, method: overwrite, source: {url: 'https://example.net/c'}}
  - {path: /etc/systemd/network/10.network, method: overwrite, content: c}
links: [{path: /etc/d, target: /opt/c, method: overwrite}]
units: [{name: a.service, enabled: true}, {name: b.service, masked: true}]";
    let text = with_addition("users: [{name: a, shell: /bin/sh}],", addition);
    assert_eq!(read(&text).unwrap().machine().to_yaml(), machine(expected).to_yaml());
}

#[test]
fn the_rest_of_container_linux_config_and_all_of_butane_are_refused_by_name() {
    let addition = "variant: flatcar\nlocksmith: {}\nstorage:\n  files: [{path: /a, filesystem: oem, contents: {source: a}}]";
    let findings = read(&with_addition("", addition)).unwrap_err();
    let field = "spec.ignition.containerLinuxConfig.additionalConfig";
    let expected = [
        format!("unknown-key {field}.variant"),
        format!("unknown-key {field}.locksmith"),
        format!("unsupported {field}.storage.files.0.filesystem"),
        format!("unknown-key {field}.storage.files.0.contents.source"),
    ];
    assert_eq!(summary(&findings), expected);
    assert!(findings[1].message.ends_with("(line 2 of the text)"));
}

#[test]
fn what_an_addition_lists_twice_is_applied_in_order() {
    let key = crate::KEY;
    for (twice, once) in [
        (
            "systemd: {units: [{name: a.service, enabled: true, contents: '#1', dropins: [{name: a.conf, contents: '#2'}, {name: b.conf, contents: '#3'}]},
                {name: b.service, mask: true}, {name: b.service, mask: false},
                {name: a.service, contents: '', dropins: [{name: a.conf, contents: '#4'}, {name: b.conf}, {name: c.conf, contents: '#5'}]}]}".into(),
            "systemd: {units: [{name: a.service, enabled: true, contents: '#1', dropins: [{name: a.conf, contents: '#4'}, {name: b.conf, contents: '#3'}, {name: c.conf, contents: '#5'}]},
                {name: b.service, mask: true}]}".into(),
        ),
        (
            "storage: {files: [{path: /a, mode: 0600, contents: {inline: a}}, {path: /a, append: true, contents: {inline: b}}, {path: /a, contents: {inline: c}}]}".into(),
            "storage: {files: [{path: /a, contents: {inline: c}}]}".into(),
        ),
        (
            "storage: {files: [{path: /a, mode: 0600, contents: {inline: a}}, {path: /a, append: true, contents: {inline: b}}]}".into(),
            "storage: {files: [{path: /a, mode: 0600, contents: {inline: ab}}]}".into(),
        ),
        (
            "networkd: {units: [{name: a.network, contents: a}, {name: a.network, contents: b}]}".into(),
            "networkd: {units: [{name: a.network, contents: b}]}".into(),
        ),
        (
            format!("passwd: {{users: [{{name: a, gecos: b, shell: /bin/sh, ssh_authorized_keys: [{key}]}}, {{name: a, gecos: c, ssh_authorized_keys: [{key}, {key} d]}}]}}"),
            format!("passwd: {{users: [{{name: a, gecos: c, shell: /bin/sh, ssh_authorized_keys: [{key}, {key} d]}}]}}"),
        ),
    ] as [(String, String); 5]
    {
        let target = bootstrap_convert::Target::for_os(bootstrap_convert::Os::FLATCAR);
        let [twice, once] = [twice, once].map(|addition| {
            let machine = read(&with_addition("", &addition)).unwrap().into_machine();
            bootstrap_convert::canonical_for(&machine, &target).to_yaml()
        });
        assert_eq!(twice, once);
    }
}

#[test]
fn a_fault_after_a_repeat_keeps_its_place_and_what_spec_2_fails_at_is_refused() {
    let addition = "systemd: {units: [{name: a.service}, {name: a.service}, {name: b}]}\n\
        storage: {files: [{path: /a}, {path: /a}, {path: /a, overwrite: false}]}";
    let field = "spec.ignition.containerLinuxConfig.additionalConfig";
    let found = summary(&read(&with_addition("", addition)).unwrap_err()).join("\n");
    assert!(found.contains(&format!("{field}.systemd.units.2.name")), "{found}");
    assert!(found.contains(&format!("duplicate-entry {field}.storage.files.2")), "{found}");
}

#[test]
fn a_filesystem_on_the_whole_disk_wins_over_its_partitions() {
    let rest = "diskSetup: {filesystems: [{device: /dev/vdb, filesystem: ext4}]},";
    let text =
        with_addition(rest, "storage: {disks: [{device: /dev/vdb, partitions: [{number: 1}]}]}");
    let input = read(&text).unwrap();
    assert_eq!(
        *input.machine(),
        machine(
            "native: {ignition: {storage: {disks: [{device: /dev/vdb}]}}}\nfilesystems: [{device: /dev/vdb, format: ext4}]"
        )
    );
    assert_eq!(input.warnings()[0].code, "no-effect");
}

#[test]
fn sudo_and_groups_are_read_as_the_yaml_that_they_become() {
    for (fields, expected) in [
        (r#"sudo: "false", groups: "[b, c]", sshAuthorizedKeys: [""]"#, "groups: [b, c]"),
        (r#"sudo: "['ALL=(ALL) ALL']""#, "sudo: ['ALL=(ALL) ALL']"),
        (r#"sudo: "'ALL=(ALL) ALL'""#, "sudo: ['ALL=(ALL) ALL']"),
    ] {
        let text = config(&format!("{{users: [{{name: a, {fields}}}]}}"));
        let expected = machine(&format!("users: [{{name: a, lockPassword: true, {expected}}}]"));
        assert_eq!(read(&text).unwrap().machine().users, expected.users);
    }
}

#[test]
fn partitions_are_there_when_ignition_makes_the_additions_filesystems() {
    let rest = "diskSetup: {partitions: [{device: /dev/vdb, layout: true}]},";
    let text =
        with_addition(rest, "storage: {filesystems: [{mount: {device: /dev/vdb1, format: xfs}}]}");
    let output = read(&text).unwrap().render(&Target::for_os(Os::FLATCAR)).unwrap().value;
    let config: serde_json::Value = serde_json::from_slice(output.as_bytes()).unwrap();
    assert_eq!(config["storage"]["disks"][0]["partitions"][0]["number"], 1);
    assert_eq!(config["storage"]["filesystems"][0]["device"], "/dev/vdb1");
}
