//! Files that a daemon ignores.

mod cron;
mod modes;

use crate::accounts::{BUTANE, CLOUD_CONFIG, MODEL, assert_found};
use crate::found;

const IGNORED: &str = "ignored-file 1";
const UNIT: &str = r"[Service]\nExecStart=/bin/true\n";

/// Holds a file with these further keys against its findings, in cloud-config.
#[track_caller]
fn assert_file(os: &str, path: &str, keys: &str, expected: &str) {
    assert_found(
        CLOUD_CONFIG,
        os,
        &[(&format!("write_files: [{{path: {path}, {keys}}}]"), expected)],
    );
}

#[test]
fn a_name_has_the_ending_that_its_reader_wants() {
    for (stem, wrong, right, content) in [
        ("/etc/sudoers.d/ops", ".conf", "", "ops ALL=ALL"),
        ("/etc/sudoers.d/ops", "~", "", "ops ALL=ALL"),
        ("/etc/ssh/sshd_config.d/10-a", "", ".conf", "MaxAuthTries 3"),
        ("/etc/sysctl.d/90-a", ".cfg", ".conf", "vm.swappiness=1"),
        ("/usr/lib/modules-load.d/a", "", ".conf", "overlay"),
        ("/etc/modprobe.d/a", ".txt", ".conf", "blacklist a"),
        ("/etc/tmpfiles.d/a", "", ".conf", "d /run/a"),
        ("/etc/security/limits.d/a", "", ".conf", "* soft nofile 9"),
        ("/etc/udev/rules.d/90-a", ".rule", ".rules", "a"),
        ("/etc/profile.d/a", "", ".sh", r"#!/bin/sh\nexport A=b"),
        ("/etc/netplan/60-a", ".yml", ".yaml", "network: {}"),
        ("/etc/apt/sources.list.d/a", "", ".list", "deb a b"),
        ("/etc/apt/preferences.d/a", ".conf", "", "Package: a"),
        ("/etc/apt/apt.conf.d/99a", ".cfg", ".conf", "A 1;"),
        ("/etc/apt/trusted.gpg.d/a", ".pub", ".asc", "a"),
        ("/etc/yum.repos.d/a", ".conf", ".repo", "[a]"),
        ("/etc/cloud/cloud.cfg.d/99-a", ".yaml", ".cfg", "a: b"),
        ("/usr/local/share/ca-certificates/a/b", ".pem", ".crt", "a"),
        ("/etc/zincati/config.d/a", ".conf", ".toml", "[updates]"),
        ("/etc/chrony/sources.d/a", ".conf", ".sources", r"server a\n"),
        ("/etc/NetworkManager/conf.d/a", ".ini", ".conf", "[main]"),
        ("/etc/systemd/network/10-a", ".conf", ".network", r"# a\n[Match]"),
        ("/etc/systemd/journald.conf.d/a", "", ".conf", "[Journal]"),
        ("/etc/systemd/system/a", "", ".service", UNIT),
        ("/etc/systemd/system/a", ".servcie", ".service", UNIT),
        ("/etc/systemd/system/cron.service.d/a", ".service", ".conf", r"[Service]\nNice=1"),
        ("/etc/systemd/system/cron", ".d/a.conf", ".service.d/a.conf", r"[Service]\nNice=1"),
        ("/etc/containers/systemd/a", ".service", ".container", r"[Container]\nImage=a"),
    ] {
        let content = format!("content: \"{content}\"");
        assert_file("", &[stem, wrong].concat(), &content, IGNORED);
        assert_file("", &[stem, right].concat(), &content, "");
    }
}

#[test]
fn every_format_has_the_finding() {
    for os in ["", "ubuntu", "flatcar"] {
        let file = "storage:\n  files:\n  - path: /etc/sysctl.d/a\n    contents: {inline: a=1}";
        assert_found(BUTANE, os, &[(file, "ignored-file 3")]);
        assert_found(MODEL, os, &[("files: [{path: /etc/sysctl.d/a, content: a=1}]", IGNORED)]);
    }
    let file = r#""storage": {"files": [{"path": "/etc/sysctl.d/a", "contents": {"source": "https://example.com/a"}}]}}"#;
    assert_found("{\"ignition\": {\"version\": \"3.3.0\"},\n", "", &[(file, IGNORED)]);
}

#[test]
fn a_command_may_write_such_a_name() {
    for (command, expected) in [
        ("echo 'a ALL=ALL' >/etc/sudoers.d/first.last", "ignored-file 2"),
        ("echo overlay | sudo tee -a /etc/modules-load.d/a", "ignored-file 2"),
        ("echo overlay | sudo tee -a /etc/modules-load.d/a.conf", ""),
        ("echo a=1 >/etc/sysctl.d/a.new && mv /etc/sysctl.d/a.new /etc/sysctl.d/a.conf", ""),
        ("echo a=1 >/etc/sysctl.d/$name", ""),
    ] {
        assert_found(CLOUD_CONFIG, "", &[(&format!("runcmd:\n- {command}"), expected)]);
    }
}

#[test]
fn a_companion_is_left_alone() {
    for name in ["README", "a.conf.bak", "a.disabled", "a.conf.tmpl", ".keep", "a.env"] {
        assert_file("", &format!("/etc/sysctl.d/{name}"), "content: a=1", "");
    }
    assert_file("", "/etc/sysctl.d/a", "content: ''", "");
    assert_file("", "/etc/systemd/system/a.service.d/environment", "content: A=1", "");
    assert_file("", "/etc/yum.repos.d/RPM-GPG-KEY-a", "content: a", "");
    for (command, expected) in [
        ("sysctl -p /etc/sysctl.d/a.txt", ""),
        ("cd /etc/sysctl.d && mv a.txt a.conf", ""),
        ("for file in /etc/sysctl.d/*.txt; do sysctl -p $file; done", ""),
        ("cat /etc/sysctl.d/*.conf", IGNORED),
        ("chmod 644 /etc/sysctl.d/a.txt; sysctl --system", IGNORED),
        ("[mkdir, -p, /etc/sysctl.d]", IGNORED),
    ] {
        let body = format!(
            "write_files: [{{path: /etc/sysctl.d/a.txt, content: a=1}}]\nruncmd:\n- {command}"
        );
        assert_found(CLOUD_CONFIG, "", &[(&body, expected)]);
    }
    let key = "write_files: [{path: /etc/apt/trusted.gpg.d/a.pub, content: a}]\n\
               apt: {sources: {a: {source: 'deb [signed-by=/etc/apt/trusted.gpg.d/a.pub] http://a b c'}}}";
    assert_found(CLOUD_CONFIG, "", &[(key, "")]);
}

#[test]
fn modprobe_takes_no_crlf() {
    assert_file("", "/etc/modprobe.d/a.conf", r#"content: "blacklist a\r\n""#, "crlf 1");
    assert_file("", "/etc/sysctl.d/a.conf", r#"content: "a=1\r\n""#, "");
}

#[test]
fn each_of_many_files_is_matched_with_what_mends_it() {
    let entry = |index| {
        format!(
            "- {{path: /etc/sysctl.d/a{index}, content: '/etc/sysctl.d/a{index}'}}\n\
             - {{path: /etc/cron.d/a{index}, mode: '0666', content: '# a'}}\n\
             - {{path: /srv/a{index}.sh, content: \"#!/bin/sh\\nchmod 644 /etc/cron.d/a{index}\"}}\n"
        )
    };
    assert_eq!(
        found(&format!("{MODEL}files:\n{}", String::from_iter((0..10_000).map(entry))), ""),
        [""; 0]
    );
}
