//! Values, specifiers, and units that are refused as a whole.

use super::{assert_input, assert_quiet, assert_unit, butane, help};

#[test]
fn a_value_that_systemd_rejects_is_found() {
    for (section, key, wrong, right) in [
        ("Service", "Type", "one-shot", "oneshot"),
        ("Service", "Restart", "unless-stopped", "always"),
        ("Service", "Restart", "always # for ever", "always"),
        ("Service", "RemainAfterExit", "\"yes\"", "True"),
        ("Service", "RestartSec", "5 mins", "5 min"),
        ("Service", "TimeoutStartSec", "infinite", "infinity"),
        ("Service", "StandardOutput", "/var/log/a", "append:/var/log/a"),
        ("Service", "MemoryMax", "512Mi", "512M"),
        ("Service", "MemoryMax", "2GB", "80%"),
        ("Service", "LimitNOFILE", "unlimited", "1024:infinity"),
        ("Service", "Delegate", "ture", "cpu memory"),
        ("Service", "CPUQuota", "50", "50%"),
        ("Service", "WorkingDirectory", "~/a", "~"),
        ("Service", "WorkingDirectory", "$HOME/a", "%h/a"),
        ("Service", "EnvironmentFile", ".env", "-/etc/a.env"),
        ("Service", "User", "a:a", "a"),
        ("Service", "Environment", "A=--b --c", "A=\"--b --c\""),
        ("Service", "Environment", "export A=1", "A=1 'B=2 3'"),
        ("Service", "Environment", "\"A=1", "\"A=1\""),
        ("Unit", "After", "docker", "docker.service"),
        ("Unit", "After", "a.service, b.service", "a.service b@%i.service"),
        ("Unit", "ConditionPathExists", "! /a", "|!/a"),
        ("Install", "WantedBy", "multi-user", "multi-user.target"),
        ("Install", "WantedBy", "multi-user.taget", "multi-user.target"),
        ("Timer", "OnCalendar", "0 3 * * *", "Mon..Fri *-*-* 03:00 Europe/Berlin"),
        ("Timer", "OnCalendar", "*:*/5", "*:0/5"),
        ("Timer", "OnCalendar", "5min", "daily UTC"),
        ("Timer", "OnUnitActiveSec", "daily", "1d 2h"),
    ] {
        let name = if section == "Timer" { "a.timer.d/a.conf" } else { "a.service.d/a.conf" };
        assert_unit("unit-value", name, &format!("[{section}]\n!{key}={wrong}\n+{key}={right}"));
    }
}

#[test]
fn a_percent_sign_that_is_meant_to_stay_is_found() {
    for line in [
        "ExecStartPre=/bin/date +%F",
        "ExecStartPre=/bin/sh -c 'echo $(date +%s) >/a'",
        "ExecStartPre=/bin/touch /var/a-%Y%m",
        "ExecStartPre=/bin/printf %s a",
        "ExecStartPre=/bin/lvcreate -l 100%FREE a",
        "ExecStartPre=/bin/lvcreate -l 100%VG a",
        "ExecStop=/bin/curl https://example.com/a%20b",
        "Environment=HTTP_PROXY=http://a:b%40c@example.com",
        "SyslogIdentifier=a%x",
    ] {
        let diff = format!("[Service]\n!{line}\n+{}", line.replace('%', "%%"));
        assert_unit("unit-specifier", "a.service.d/a.conf", &diff);
    }
    for line in ["%n %i %H %t/a %h", "-w %{http_code}", "--limit 50% b", "100%"] {
        assert_quiet("a@.service", &format!("[Service]\nExecStart=/bin/a {line}"));
    }
}

#[test]
fn a_unit_that_systemd_refuses_is_found() {
    for (name, diff) in [
        ("a.service", "[Service]\n+Type=oneshot\nExecStart=/bin/a\n=ExecStart=/bin/b"),
        (
            "a.service",
            "[Service]\nType=notify\n!ExecStart=/bin/a ; /bin/b\n+ExecStart=/bin/a \\; b",
        ),
        (
            "a.service",
            "[Service]\nType=oneshot\nExecStart=/bin/a\n!Restart=on-success\n+Restart=on-failure",
        ),
        ("a.service", "=[Service]\nExecStartPre=/bin/a\n+ExecStart=/bin/b"),
        ("a.service", "=[Service]\nExecStop=/bin/a\n+RemainAfterExit=yes"),
        ("a.service", "=[Service]\nType=dbus\nExecStart=/bin/a\n+BusName=a.b"),
        ("docker.service.d/a.conf", "[Service]\n+ExecStart=\n=ExecStart=/usr/bin/dockerd"),
        ("getty@tty1.service.d/a.conf", "[Service]\n+ExecStart=\n=ExecStart=-/sbin/agetty %I"),
        ("a@.service", "=[Service]\nUser=%i\n+ExecStart=/bin/b"),
        ("a.timer", "=[Timer]\nUnit=b.service\n+OnBootSec=1"),
        ("a.socket", "=[Socket]\nService=b.service\n+ListenStream=80"),
        ("a.path", "=[Path]\nUnit=b.service\n+PathExists=/a"),
        ("a.mount", "=[Mount]\nWhere=/a\n+What=/dev/a"),
        ("a-b-c.mount", "[Mount]\nWhat=/dev/a\n!Where=/a/b-c\n+Where=/a//b/c/"),
        ("a.automount", "[Automount]\n!Where=/b/a\n+Where=/a"),
        ("var-a.swap", "[Swap]\n!What=/a\n+What=/var/a"),
    ] {
        assert_unit("unit-refused", name, diff);
    }
    assert_eq!(
        help("a.mount", "[Mount]\nWhat=/dev/a\nWhere=/a/b-c"),
        "name the unit `a-b\\x2dc.mount`"
    );
    // The image's own unit may be a oneshot.
    assert_quiet("a.service.d/a.conf", "[Service]\nExecStart=/bin/a\nExecStart=/bin/b");
}

#[test]
fn a_unit_is_judged_with_its_dropins() {
    let with_dropin = |contents, dropin: &str| {
        let dropin = super::marked(&format!("[Service]\n{dropin}")).replace("      ", "          ");
        butane(&[("a.service", contents)])
            + "    dropins:\n      - name: a.conf\n        contents: |\n"
            + &dropin
    };
    for (contents, dropin) in [
        ("[Service]\nExecStart=/bin/a", "+ExecStart=\n=ExecStart=/bin/b"),
        ("[Service]\nType=oneshot\nExecStart=/bin/a", "+Type=exec\n=Restart=always"),
        ("[Service]\n=ExecStart=./a", "+ExecStart=\n+ExecStart=/bin/a"),
        ("=[Service]\nUser=a", "Nice=1\n+ExecStart=/bin/a"),
    ] {
        assert_input("unit-refused", "", &with_dropin(contents, dropin));
    }
}

#[test]
fn a_mount_point_behind_a_link_of_the_system_is_found() {
    let config = butane(&[("mnt-a.mount", "[Mount]\nWhat=/dev/a\nWhere=/mnt/a")]);
    assert_eq!(super::of_units(&config, ""), ["unit-refused 9"]);
    assert_eq!(super::of_units(&config, "ubuntu"), super::NONE);

    let of_flatcar = config.replace("fcos", "flatcar").replace("1.5.0", "1.1.0");
    assert_eq!(crate::found(&of_flatcar, "fedora-coreos"), ["unit-refused! 9"]);
    let generated = "variant: flatcar\nversion: 1.1.0\nstorage:\n  filesystems:\n  \
                     - {device: /dev/a, format: xfs, path: /srv, with_mount_unit: true}\n";
    assert_eq!(crate::found(generated, "fedora-coreos"), ["unsupported! 5"]);
}
