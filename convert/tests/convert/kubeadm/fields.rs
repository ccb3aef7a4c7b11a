//! Disks, boot commands, templates, Jinja and Container Linux Config.

use bootstrap_convert::kubeadm::Role;

use super::{config, options, read, read_with, text_of};
use crate::{machine, summary};

fn with_addition(rest: &str, addition: &str) -> String {
    let addition = serde_json::json!(addition);
    config(&format!(
        "{{format: ignition, {rest} ignition: {{containerLinuxConfig: {{additionalConfig: {addition}}}}}}}"
    ))
}

#[test]
fn disks_mean_what_they_do_in_the_specs_own_format() {
    let disks = "diskSetup: {partitions: [{device: /dev/vdb, diskLayout: [{percentage: 25, partitionType: LinuxSwap}, {percentage: 75}]}], \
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
                "disks: [{{device: /dev/vdb, {partitions}}}]\nfilesystems: [{{device: /dev/vdc, format: xfs, label: a, wipe: true}}]\n\
                  mounts: [{{device: LABEL=a, path: /a, options: [noatime, ro, nofail]}}]"
            ),
        ),
    ] {
        assert_eq!(*read(&config(&spec)).unwrap().machine(), machine(&expected), "{spec}");
    }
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
        let machine = read_with(&text, options(Role::None, "1.34")).map(|it| it.into_machine());
        assert_eq!(machine.as_ref().ok().map(|it| text_of(it, "/a")), expected, "{template}");
    }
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
