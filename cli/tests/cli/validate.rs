use serde_json::{Value, json};

use crate::firstboot;

/// The exit status, and each finding as `severity path line:column`.
fn validate(options: &[&str], input: &str) -> (i32, Vec<String>) {
    let done = firstboot(&[&["validate", "--json", "-"], options].concat(), input);
    let findings: Vec<Value> = serde_json::from_str(&done.stdout).unwrap();
    let brief = |it: &Value| {
        format!("{} {} {}:{}", it["severity"], it["path"], it["line"], it["column"])
            .replace('"', "")
    };
    (done.status, findings.iter().map(brief).collect())
}

#[test]
fn each_format_has_its_own_rules() {
    let table: [(&str, i32, &[&str]); 6] = [
        (r#"{"ignition": {"version": "3.0.0"}}"#, 0, &[]),
        (r#"{"ignition": {"version": "3.0.0"}, "a": 1}"#, 0, &["warning a 1:36"]),
        (r#"{"ignition": {"version": "2.3.0"}}"#, 1, &["error ignition.version 1:26"]),
        (
            "#cloud-config\nwrite_files: [{path: /a, permissions: 644}]",
            1,
            &["error write_files.0.permissions 2:39"],
        ),
        (
            "#cloud-config\nwrite_files: [{path: /a, permissions: 0644}]",
            0,
            &["warning write_files.0.permissions 2:39"],
        ),
        ("firstboot: v1\nfiles: [{path: a}]", 1, &["error files.0.path 2:16"]),
    ];
    for (input, status, findings) in table {
        assert_eq!(
            validate(&[], input),
            (status, findings.iter().map(ToString::to_string).collect()),
            "{input}"
        );
    }
}

#[test]
fn a_target_adds_its_rules() {
    let model = "firstboot: v1\nntp: {servers: [a]}";
    assert_eq!(validate(&[], model), (0, vec![]));
    assert_eq!(validate(&["--to", "ignition"], model), (1, vec!["error ntp 2:1".into()]));
}

#[test]
fn json_has_every_field() {
    let done = firstboot(&["validate", "--json", "-"], "firstboot: v1\nfile: []");
    let expected = json!([{
        "severity": "error", "code": "unknown-key", "path": "file", "message": "unknown key; did you mean `files`?",
        "file": "<stdin>", "line": 2, "column": 1,
    }]);
    assert_eq!(
        (serde_json::from_str::<Value>(&done.stdout).unwrap(), done.stderr),
        (expected, String::new())
    );
}

#[test]
fn a_cloud_config_without_its_first_line_is_told_so() {
    let done = firstboot(&["validate", "-"], "runcmd: [a]\n");
    assert!(
        done.status == 1 && done.stdout.is_empty() && done.stderr.contains("#cloud-config"),
        "{done:?}"
    );
}

#[test]
fn the_schemas_describe_their_formats() {
    for (format, key) in [("ignition", "storage"), ("cloud-config", "write_files")] {
        let schema: Value =
            serde_json::from_str(&firstboot(&["schema", format], "").stdout).unwrap();
        assert!(schema["properties"][key].is_object(), "{format}");
    }
}

#[test]
fn every_format_is_taken_and_a_target_gets_the_verdict_of_render() {
    const MIME: &str = "MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=b\n\n--b\nContent-Type: text/cloud-config\n\n";
    const KUBEADM: &str =
        "apiVersion: bootstrap.cluster.x-k8s.io/v1beta2\nkind: KubeadmConfig\nspec: ";
    // Each input with its exit status on Flatcar and on Ubuntu.
    let table = [
        ("firstboot: v1\npackages: {upgrade: true}".into(), [1, 0]),
        ("#cloud-config\nsnap: {commands: [a]}".into(), [1, 0]),
        ("## template: jinja\n#cloud-config\nruncmd: ['echo {{ v1.distro }}']".into(), [1, 0]),
        ("#!/bin/sh\necho hello".into(), [0, 0]),
        (format!("{MIME}packages: [jq]\n--b--\n"), [1, 0]),
        (
            r#"{"ignition": {"version": "3.3.0"}, "kernelArguments": {"shouldExist": ["a"]}}"#
                .into(),
            [0, 1],
        ),
        (
            "variant: fcos\nversion: 1.5.0\nstorage: {luks: [{name: a, device: /dev/a}]}".into(),
            [0, 1],
        ),
        (format!("{KUBEADM}{{files: [{{path: /usr/bin/a, content: a}}]}}"), [1, 0]),
    ];
    for (input, statuses) in table {
        assert_eq!(validate(&[], &input).0, 0, "{input}");
        for (os, status) in ["flatcar", "ubuntu"].into_iter().zip(statuses) {
            let run = |command| firstboot(&[command, "--os", os, "--role", "none", "-"], &input);
            let (validated, rendered) = (run("validate"), run("render"));
            assert_eq!([validated.status, rendered.status], [status; 2], "{os}: {input}");
            assert_eq!((validated.stdout, validated.stderr), (String::new(), rendered.stderr));
        }
    }
    assert_eq!(validate(&[], &format!("{KUBEADM}{{filez: []}}")).0, 1);
    assert_eq!(validate(&[], "variant: fcos\nversion: 1.5.0\nstorage: {files: [{path: a}]}").0, 1);
}

#[test]
fn packed_user_data_is_opened() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let path = file.path().to_str().unwrap();
    firstboot(
        &["render", "--os", "ubuntu", "--pack", "always", "-o", path, "-"],
        "#cloud-config\npackages: [jq]",
    );
    assert_eq!(firstboot(&["validate", path], "").status, 0);
    let refused = firstboot(&["validate", "--os", "flatcar", path], "");
    assert!(refused.status == 1 && refused.stderr.contains("packages"), "{refused:?}");
}

#[test]
fn a_platform_alone_is_for_the_inputs_own_engine() {
    let input = format!("#!/bin/sh\n# {}\n", "a".repeat(20_000));
    assert_eq!(validate(&["--platform", "aws", "--pack", "never"], &input).0, 1);
    assert_eq!(validate(&["--platform", "azure", "--pack", "never"], &input).0, 0);
}
