//! Cycles, and commands that wait for themselves.

use super::{NONE, assert_input, butane, cloud_config, of_units};

/// A oneshot with these lines under `[Unit]`.
fn service(lines: &str, wanted_by: &str) -> String {
    format!(
        "[Unit]\n{lines}\n[Service]\nType=oneshot\nExecStart=/bin/a\n[Install]\nWantedBy={wanted_by}.target"
    )
}

fn enabled(lines: &str) -> String {
    service(lines, "multi-user")
}

#[test]
fn a_cycle_among_the_machines_units_is_found_once() {
    for lines in [
        ["After=b.service", "!After=a.service", ""],
        ["After=b.service\n!Before=b.service", "", ""],
        ["After=b.service", "After=c.service", "!After=a.service\n+Wants=a.service"],
    ] {
        let [a, b, c] = lines.map(enabled);
        assert_input(
            "ordering-cycle",
            "",
            &butane(&[("a.service", &a), ("b.service", &b), ("c.service", &c)]),
        );
    }
}

#[test]
fn a_cycle_through_what_systemd_adds_is_found() {
    for earlier in ["local-fs.target", "sysinit.target", "basic.target", "systemd-sysctl.service"] {
        let unit = enabled(&format!("+DefaultDependencies=no\n=Before={earlier}"));
        assert_input("ordering-cycle", "", &butane(&[("a.service", &unit)]));
    }
    let mount = "[Unit]\n=After=network-online.target docker.service\nWants=docker.service\n[Mount]\nWhat=/dev/a\nWhere=/var/a\n+Options=_netdev\n[Install]\nWantedBy=multi-user.target";
    assert_input("ordering-cycle", "flatcar", &butane(&[("var-a.mount", mount)]));
    let (a, b) = (enabled("!After=multi-user.target"), enabled("After=a.service"));
    assert_input("ordering-cycle", "", &butane(&[("a.service", &a), ("b.service", &b)]));
    for lines in [
        "=After=cloud-final.service\n+After=multi-user.target",
        "=Before=cloud-init.service\n+DefaultDependencies=no",
    ] {
        let config =
            cloud_config(&[("a.service", &enabled(lines))], "runcmd: [systemctl enable a]");
        assert_input("ordering-cycle", "ubuntu", &config);
    }
}

#[test]
fn an_order_that_no_boot_trips_over_is_left_alone() {
    let idle = "[Unit]\nAfter=a.service\n[Service]\nExecStart=/bin/a";
    for config in [
        butane(&[("a.service", &enabled("After=multi-user.target"))]),
        butane(&[("a.service", &enabled("After=cloud-final.service"))]),
        butane(&[("a.service", &service("", "sysinit"))]),
        butane(&[("a.service", &service("", "local-fs"))]),
        butane(&[("a.service", &enabled("After=b.service")), ("b.service", idle)]),
        butane(&[
            ("a.service", &enabled("Requires=b.service")),
            ("b.service", &enabled("Requires=a.service")),
        ]),
    ] {
        assert_eq!(of_units(&config, ""), NONE, "{config}");
    }
}

#[test]
fn waiting_for_a_unit_that_waits_for_cloud_init_is_found() {
    let late = service("After=cloud-final.service", "cloud-init");
    let later = service("Requires=a.service\nAfter=a.service", "cloud-init");
    let last = service("After=cloud-init.target multi-user.target", "multi-user");
    let units = [("a.service", &*late), ("b.service", &*later), ("c.service", &*last)];
    for (wrong, right) in [
        ("systemctl start a", "systemctl start --no-block a"),
        ("[systemctl, enable, --now, a.service]", "[systemctl, enable, a.service]"),
        ("systemctl restart b", "systemctl restart b &"),
        ("service c start", "timeout 5 systemctl start c"),
        ("cloud-init status --wait", "cloud-init status"),
        (
            "until [ -f /var/lib/cloud/instance/boot-finished ]; do sleep 1; done",
            "test -f /var/lib/cloud/instance/boot-finished",
        ),
    ] {
        let commands = format!("runcmd:\n!  - {wrong}\n+  - {right}\n  - sleep 9 &");
        assert_input("deadlock", "ubuntu", &cloud_config(&units, &commands));
    }
    let script = "  - path: /opt/a\n    permissions: '0755'\n    content: |\n      #!/bin/sh\n=      systemctl start a\nruncmd:\n-  - /opt/a\n+  - systemd-run /opt/a";
    assert_input("deadlock", "ubuntu", &cloud_config(&units, script));
    let waiting = "[Service]\n=ExecStartPre=/usr/bin/cloud-init status --wait\nExecStart=/bin/a";
    let start = "runcmd:\n-  - systemctl start a\n+  - systemctl start --no-block a";
    assert_input("deadlock", "ubuntu", &cloud_config(&[("a.service", waiting)], start));
    let group = cloud_config(&units, "runcmd:\n  - |\n    (\n      systemctl start a\n    ) &");
    assert_eq!(of_units(&group, "ubuntu"), NONE);
    assert_eq!(of_units(&cloud_config(&units, "runcmd: [systemctl start a]"), "flatcar"), NONE);
}

#[test]
fn waiting_for_a_later_unit_is_found_in_bootcmd_and_in_units() {
    for unit in ["ssh", "docker"] {
        let commands = format!("#cloud-config\n-bootcmd:\n+runcmd:\n=  - systemctl restart {unit}");
        assert_input("deadlock", "ubuntu", &commands);
    }
    let first = "[Unit]\nBefore=docker.service\n[Service]\nType=oneshot\n!ExecStart=/bin/systemctl restart docker\n+ExecStart=/bin/systemctl --no-block restart docker";
    assert_input("deadlock", "", &butane(&[("a.service", first)]));
}
