//! Jinja that cloud-init does not render, or cannot.

use crate::{findings, found};

const NONE: [&str; 0] = [];

fn mime(kind: &str, body: &str) -> String {
    format!(
        "Content-Type: multipart/mixed; boundary=B\nMIME-Version: 1.0\n\n--B\nContent-Type: {kind}\n\n{body}\n--B--\n"
    )
}

#[test]
fn a_header_that_is_missing_late_or_overruled_is_found() {
    let keys = "runcmd:\n  - echo {{ v1.region }}\n";
    for (text, line) in [
        (format!("#cloud-config\n{keys}"), 3),
        (format!("#cloud-config\n## template: jinja\n{keys}"), 2),
        (format!("#cloud-config\n# template: jinja\n{keys}"), 4),
        ("#cloud-config\nfinal_message: \"{{ ds.meta_data.label }}\"\n".into(), 2),
        ("#!/bin/sh\n## template: jinja\n{% if v1.region %}date{% endif %}\n".into(), 2),
        ("#!/bin/sh\n# {{ v1.region }}\necho {{ local_hostname }}\n".into(), 3),
        (mime("text/cloud-config", &format!("## template: jinja\n#cloud-config\n{keys}")), 7),
    ] {
        for os in ["", "ubuntu"] {
            let of_jinja = found(&text, os).into_iter().filter(|it| it.starts_with("jinja"));
            assert_eq!(Vec::from_iter(of_jinja), [format!("jinja-header {line}")], "{text}");
        }
    }
}

#[test]
fn braces_that_are_not_meant_for_cloud_init_are_left_alone() {
    for text in [
        "#cloud-config\nruncmd:\n  - docker ps --format '{{ .Names }}'\n".into(),
        "#cloud-config\nruncmd:\n  - cloud-init query -f '{{ v1.region }}'\n".into(),
        "#cloud-config\n## template: jinja\nruncmd: [date]\n".into(),
        "#cloud-config\nwrite_files:\n- path: /srv/guest\n  content: |\n    ## template: jinja\n    {{ v1.region }}\n".into(),
        mime("text/jinja2", "## template: jinja\n#cloud-config\nruncmd:\n  - echo {{ v1.region }}\n"),
        mime("text/x-shellscript", "## template: jinja\n#!/bin/sh\necho {{ v1.region }}\n"),
    ] {
        assert_eq!(found(&text, ""), NONE, "{text}");
    }
}

fn with_expression(expression: &str) -> [String; 2] {
    [
        format!(
            "## template: jinja\n#cloud-config\nwrite_files:\n- content: |\n    a\n    {expression} .\n  path: /etc/a\n"
        ),
        format!("## template: jinja\n#!/bin/sh\n{{% set own = 1 %}}\n\n\necho {expression}\n"),
    ]
}

/// Each with a word of its finding, and whether cloud-init drops the part.
const UNRESOLVED: [(&str, &str, bool); 9] = [
    ("{{ ds.meta_data.instance-id }}", "hyphen", true),
    ("{{ ds.meta-data.hostname }}", "hyphen", true),
    ("{{ v1.local-hostname | default('a') }}", "hyphen", true),
    ("{{ local-hostname }}", "hyphen", true),
    ("{{ ds.metadata.hostname }}", "`meta_data`", true),
    ("{{ meta_data.hostname }}", "no such name", true),
    ("{{ v1.instanceid }}", "`instance_id`", false),
    ("{{ v1['hostname'] }}", "no such name", false),
    ("{{ hunter2 }}", "no such name", false),
];

const RESOLVED: [&str; 9] = [
    "{{ v1['local-hostname'] }}",
    "{{ ds['meta_data'].instance_id }}",
    "{{ distro }}-{{ v1.machine }}",
    "{{ sys_info.dist[0] }}",
    "{{ zone | default('a') }}",
    "{{ v1.get('zone', 'a') }}",
    "{{ range(2) | list }}",
    "{{ '{{ a.b }}' }}",
    "{% raw %}{{ a.b }}{% endraw %}",
];

#[test]
fn a_name_that_cannot_resolve_is_found_at_its_line() {
    for (expression, word, is_dropped) in UNRESOLVED {
        for text in with_expression(expression) {
            assert_eq!(found(&text, "ubuntu"), ["jinja-name 6"], "{text}");
            let said = findings(&text, "").to_string();
            assert!(said.contains(word) && said.contains("drops") == is_dropped, "{said}");
            assert!(!said.contains("hunter2"), "{said}");
        }
    }
}

#[test]
fn a_name_that_can_resolve_is_not() {
    for text in RESOLVED.into_iter().flat_map(with_expression) {
        assert_eq!(found(&text, "ubuntu"), NONE, "{text}");
    }
    assert_eq!(found(&with_expression("{{ own }} {{ v1.region|length-own }}")[1], "ubuntu"), NONE);
}

#[test]
#[ignore = "needs the rig"]
fn cloud_init_treats_each_name_as_its_finding_says() {
    let unresolved =
        UNRESOLVED.map(|(it, _, is_dropped)| (it, if is_dropped { "dropped" } else { "missing" }));
    let cases = Vec::from_iter(unresolved.into_iter().chain(RESOLVED.map(|it| (it, "filled"))));
    let part = |(number, (expression, _)): (usize, &(&str, &str))| {
        let script = format!("#!/bin/sh\ncat >/etc/case-{number} <<'END'\n{expression} .\nEND\n");
        format!("--B\nContent-Type: text/jinja2\n\n## template: jinja\n{script}\n")
    };
    let parts: String = cases.iter().enumerate().map(part).collect();
    let user_data =
        format!("Content-Type: multipart/mixed; boundary=B\nMIME-Version: 1.0\n\n{parts}--B--\n");
    let booted = testkit::rig::boot(testkit::rig::Engine::CloudInit, user_data.as_bytes(), 1, &[]);
    for (number, (expression, expected)) in cases.iter().enumerate() {
        let file = booted.fact(1, &format!("file:/etc/case-{number}"));
        let outcome = match file.to_string().contains("CI_MISSING_JINJA_VAR") {
            _ if file.is_null() => "dropped",
            true => "missing",
            false => "filled",
        };
        assert_eq!(outcome, *expected, "{expression}");
    }
}

#[test]
fn a_name_in_kubeadms_settings_is_found_at_its_own_field() {
    let manifest = "apiVersion: bootstrap.cluster.x-k8s.io/v1beta1
kind: KubeadmConfig
metadata: {name: a}
spec:
  joinConfiguration:
    nodeRegistration:
      name: '{{ ds.ec2_metadata.hostname }}'
      criSocket: '{{ v1.distro }}/{{ v1.zone }}'
    controlPlane:
      localAPIEndpoint:
        advertiseAddress: '{{ ds.meta_data.local-ipv4 }}'
";
    assert_eq!(crate::found(manifest, ""), ["jinja-name 8", "jinja-name 11"]);
    assert!(!crate::findings(manifest, "").to_string().contains("of this text"));
}

#[test]
fn a_statement_about_instance_data_needs_the_header_too() {
    let text =
        |test| format!("#cloud-config\nruncmd:\n- |\n  {{% if {test} %}}\n  ls\n  {{% endif %}}\n");
    assert_eq!(crate::found(&text("v1.distro == 'a'"), ""), ["jinja-header 4"]);
    assert_eq!(crate::found(&text("own"), ""), [""; 0]);
}
