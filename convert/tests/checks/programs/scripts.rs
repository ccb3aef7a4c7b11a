//! Scripts that cannot start: by their `#!` line, their mode, or the time at which they are written.

use super::{NONE, butane, cloud_config, lines};

const SCRIPT: &str = "#!/bin/sh\ndate\n";

#[test]
fn a_service_needs_a_right_first_line() {
    let found = |script| {
        lines("shebang", &butane("fcos", &[("/opt/a", 0o755, script)], "ExecStart=/opt/a"), "")
    };
    for start in [
        "",
        "\n#!/bin/sh",
        " #!/bin/sh",
        "# A\n#!/bin/sh",
        "\u{feff}#!/bin/sh",
        "#/bin/sh",
        "!#/bin/sh",
        "# !/bin/sh",
        "#!",
        "#!bash",
        "#!bin/bash",
        "#!/usr/bash",
        "#!/user/bin/env bash",
        "#!/bin/bahs",
        "#!/usr/bin/env bsh",
        "#!/bin/bash/",
        "#!/usr/bin/env bash -e",
        "#!/bin/bash -euo pipefail",
    ] {
        assert_eq!(found(format!("{start}\ndate\n").leak()), ["3"], "{start:?}");
    }
    for start in [
        "#!/bin/sh",
        "#! /bin/bash -eu ",
        "#!/usr/bin/env -S bash -e",
        "#!/usr/bin/env bash",
        "#!/usr/bin/awk -f",
        "#!/opt/app/python -u",
        "#!/bin/rbash",
        "#!/bin/sh\n#!/bin/bash",
        "${script}",
    ] {
        assert_eq!(found(format!("{start}\ndate\n").leak()), NONE, "{start:?}");
    }
}

#[test]
fn a_first_line_is_found_only_where_it_matters() {
    let (late_bash, late_sh) = ("\n#!/bin/bash\ndate\n", "\n#!/bin/sh\ndate\n");
    for (path, script, command, os, is_found) in [
        ("/opt/a", late_bash, "/opt/a", "debian", true),
        ("/opt/a", late_bash, "/opt/a", "rhel", false),
        ("/opt/a", late_bash, "bash /opt/a", "debian", false),
        ("/opt/a", late_bash, "date", "debian", true),
        ("/opt/a", late_sh, "/opt/a", "debian", false),
        ("/opt/a", "# A\n#!/usr/bin/python3\n", "/opt/a", "rhel", true),
        ("/opt/a", "date\n", "/opt/a", "debian", false),
        ("/opt/a", "# /bin/sh reads this\ndate\n", "date", "debian", false),
        ("/opt/a", "#!/opt/bash\n", "cp /bin/bash /opt/bash; /opt/a", "debian", false),
        ("/var/lib/cloud/scripts/per-boot/a", "date\n", "date", "debian", true),
        ("/etc/cron.daily/a", "date\n", "date", "ubuntu", true),
        ("/etc/cron.daily/a", "date\n", "date", "rhel", false),
    ] {
        let text = cloud_config(&[(path, "0755", script)], &[command]);
        assert_eq!(lines("shebang", &text, os).len(), usize::from(is_found), "{text}");
    }
    assert_eq!(lines("shebang", "#!/bin/bash -e -x\ndate\n", "debian"), ["1"]);
    assert_eq!(lines("shebang", "#!/bin/bash -ex\ndate\n", "debian"), NONE);
}

#[test]
fn a_file_that_is_run_needs_its_execute_bit() {
    let path = "/usr/local/bin/a";
    let found = |mode, command| {
        lines("not-executable", &cloud_config(&[(path, mode, SCRIPT)], &[command]), "debian")
    };
    for command in [
        "/usr/local/bin/a",
        "a --now",
        "sudo /usr/local/bin/a || true",
        "cd /usr/local/bin && ./a",
        "sh -c /usr/local/bin/a",
        "chmod 0600 /usr/local/bin/a; a",
        "a; chmod +x /usr/local/bin/a",
        "chmod +x /opt/*; a",
    ] {
        assert_eq!(found("0644", command), ["2"], "{command}");
    }
    for command in [
        "sh /usr/local/bin/a",
        ". /usr/local/bin/a",
        "cat /usr/local/bin/a",
        "chmod +x /usr/local/bin/a; a",
        "./a",
        "chmod -R 755 /usr/local; a",
        "chmod +x /usr/local/bin/*; a",
        "cd /usr/local/bin; chmod u+x a; ./a",
    ] {
        assert_eq!(found("0644", command), NONE, "{command}");
    }
    assert_eq!(found("0700", "a"), NONE);
    let python = cloud_config(&[(path, "0644", "#!/usr/bin/python3\n")], &[path]);
    assert_eq!(lines("not-executable", &python, "debian"), ["2"]);
    assert_eq!(found("0700", "sudo -u nobody a"), ["2"]);
}

#[test]
fn systemd_cron_and_cloud_init_need_it_too() {
    for (mode, service, is_found) in [
        (0o644, "ExecStart=/opt/a", true),
        (0o644, "ExecStart=/var/opt/a", true),
        (0o644, "ExecStart=/bin/sh /opt/a", false),
        (0o644, "ExecStartPre=/bin/chmod +x /opt/a\nExecStart=/opt/a", false),
        (0o744, "ExecStart=/opt/a", false),
        (0o744, "User=core\nExecStart=/opt/a", true),
        (0o744, "User=core\nExecStart=+/opt/a", false),
    ] {
        let text = butane("fcos", &[("/opt/a", mode, SCRIPT)], service);
        assert_eq!(lines("not-executable", &text, "").len(), usize::from(is_found), "{text}");
    }
    for (path, table) in
        [("/opt/a", "0 1 * * * root /opt/a\n"), ("/var/lib/cloud/scripts/per-boot/a", "")]
    {
        for (mode, expected) in [("0644", &["2"][..]), ("0755", &[])] {
            let text = cloud_config(&[(path, mode, SCRIPT), ("/etc/cron.d/a", "0644", table)], &[]);
            assert_eq!(lines("not-executable", &text, "ubuntu"), expected, "{text}");
        }
    }
}

#[test]
fn bootcmd_comes_before_the_files() {
    let unit = ("/etc/systemd/system/a.service", "0644", "[Service]\nExecStart=/bin/date\n");
    let files = [("/opt/a", "0755", SCRIPT), ("/etc/hosts", "0644", "\n"), unit];
    let found = |command, key| {
        let text = cloud_config(&files, &[command]).replace("runcmd", key);
        lines("not-written-yet", &text, "debian")
    };
    for command in [
        "/opt/a",
        "bash /opt/a",
        ". /opt/a",
        "cloud-init-per once a /opt/a",
        "chmod +x /opt/a; /opt/a",
        "systemctl start a",
    ] {
        assert_eq!(found(command, "bootcmd"), ["3"], "{command}");
        assert_eq!(found(command, "runcmd"), NONE, "{command}");
    }
    for command in [
        "[ ! -x /opt/a ] || /opt/a",
        "/opt/a || true",
        "echo date >/opt/a; sh /opt/a",
        "cp /etc/hosts /etc/hosts.old",
        "(sleep 60; /opt/a) &",
        "rm -f /opt/a",
    ] {
        assert_eq!(found(command, "bootcmd"), NONE, "{command}");
    }
}

#[test]
fn a_script_that_a_later_command_writes_is_found() {
    let found = |commands: &[&str]| lines("not-written-yet", &cloud_config(&[], commands), "");
    for writer in ["echo date >/opt/a", "curl -fsSLo /opt/a https://example.com"] {
        assert_eq!(found(&["sh /opt/a", writer]), ["3"], "{writer}");
        assert_eq!(found(&[writer, "sh /opt/a"]), NONE, "{writer}");
        assert_eq!(found(&["cp /mnt/a /opt/", "sh /opt/a", writer]), NONE, "{writer}");
    }
}

#[test]
fn a_deferred_source_comes_after_the_packages() {
    let file = "{path: /etc/apt/sources.list.d/a.list, content: a, defer: true}";
    let text = format!("#cloud-config\nwrite_files: [{file}]\npackages: [a]\n");
    assert_eq!(lines("not-written-yet", &text, "debian"), ["2"]);
    assert_eq!(lines("not-written-yet", &text.replace("true", "false"), "debian"), NONE);
    assert_eq!(lines("not-written-yet", &(text + "runcmd: [apt-get install b]\n"), "debian"), NONE);
}
