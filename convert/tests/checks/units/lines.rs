//! Lines, sections and keys.

use super::{assert_quiet, assert_unit, help};

#[test]
fn an_unknown_or_misplaced_section_or_key_is_found() {
    for (name, diff) in [
        ("a.service", "![service]\n+[Service]\nExecStart=/bin/a"),
        (
            "a.service",
            "[Service]\nExecStart=/bin/a\n![Instal]\n+[Install]\nWantedBy=multi-user.target",
        ),
        ("a.service", "[Service]\nExecStart=/bin/a\n![Timer]\n-OnCalendar=daily"),
        ("a.service", "[Service]\n!Execstart=/bin/a\n+ExecStart=/bin/a"),
        ("a.service", "[Service]\nExecStart=/bin/a\n!RemainAfterExist=yes\n+RemainAfterExit=yes"),
        ("a.service", "[Service]\nExecStart=/bin/a\n+[Unit]\n=After=network.target"),
        ("a.service", "[Service]\nExecStart=/bin/a\n+[Unit]\n=StartLimitIntervalSec=0"),
        ("a.service", "[Service]\nExecStart=/bin/a\n+[Install]\n=WantedBy=multi-user.target"),
        ("a.service", "+[Unit]\n=Description=a\n[Service]\nExecStart=/bin/a"),
        ("a.service.d/a.conf", "-[Unit]\n+[Service]\n=Environment=A=1"),
        ("a.service.d/a.conf", "+[Service]\n=Environment=A=1"),
        ("a.timer.d/a.conf", "[Timer]\n!Persistant=true\n+Persistent=true"),
        ("a.socket.d/a.conf", "[Socket]\n!ExecStart=/bin/a\n+ExecStartPre=/bin/a"),
        ("a.mount", "[Mount]\nWhat=/dev/a\nWhere=/a\n!Option=ro\n+Options=ro"),
    ] {
        assert_unit("unit-key", name, diff);
    }
}

#[test]
fn the_remedy_names_the_nearest_right_key_or_section() {
    for (text, expected) in [
        ("[Service]\nRestrat=always", "did you mean `Restart`?"),
        ("[Service]\nAfter=a.service", "move it under `[Unit]`"),
        ("[Service]\nOnCalendar=daily", "it belongs under `[Timer]`, in a `.timer` unit"),
        ("[Service]\nWantdBy=a.target", "did you mean `WantedBy`? It goes under `[Install]`"),
        ("[Servce]\nRestart=always", "did you mean `Service`?"),
        ("Restart=always", "put `[Service]` on a line above it"),
    ] {
        assert_eq!(help("a.service.d/a.conf", text), expected, "{text}");
    }
}

#[test]
fn a_line_that_is_no_setting_is_found_once() {
    for diff in [
        "![Service\n+[Service]\nExecStart=/bin/a",
        "![Service] # runs a\n+[Service]\nExecStart=/bin/a",
        "[Service]\n!ExecStart /bin/a\n+ExecStart=/bin/a",
        "[Service]\n!ExecStart: /bin/a\n+ExecStart=/bin/a",
        "[Service]\n-ExecStart=/bin/a\n+ExecStart=/bin/a \\\n=  --b=1 \\\n  --c",
        "[Service]\n-ExecStart=/bin/a \\ \n+ExecStart=/bin/a \\\n=  --b",
        "[Service]\nExecStart=/bin/a \\\n-\n=  --b",
        "[Service]\n-ExecStart=/bin/sh -c '\n!  date\n-  date'\n+ExecStart=/bin/sh -c 'date; date'",
        "[Service]\n-ExecStart=/bin/a \\\n+ExecStart=/bin/a\n=Restart=always",
        "[Service]\nExecStart=/bin/a\n!HTTP_PROXY=a\n+Environment=HTTP_PROXY=a",
    ] {
        assert_unit("unit-syntax", "a.service", diff);
    }
}

#[test]
fn what_systemd_reads_or_passes_over_on_purpose_is_left_alone() {
    for text in [
        "[X-Fleet]\nGlobal=true\n[Service]\nX-Owner=me",
        "; a\n# b\n[Service]\n  Restart = always  ",
        "[Service]\nStartLimitInterval=0\nPermissionsStartOnly=true\nMemoryLimit=1G",
        "[Service]\nExecStartPre=/bin/systemd-run -p \\\n  Restart=always /bin/a",
        "[Service]\nEnvironment=A=1 \\\n  B=2",
    ] {
        assert_quiet("a.service.d/a.conf", text);
    }
}
