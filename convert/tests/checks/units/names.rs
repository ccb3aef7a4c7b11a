//! Enabling, and the names of units.

use super::{NONE, assert_input, assert_quiet, assert_unit, butane, cloud_config, of_units};

const SERVICE: &str = "[Service]\nExecStart=/bin/a";

#[test]
fn enabling_a_unit_without_an_install_section_is_found() {
    let unit = format!("{SERVICE}\n+[Install]\n+WantedBy=multi-user.target");
    for (name, command) in [
        ("a.service", "systemctl enable a"),
        ("a.service", "[systemctl, enable, --now, a.service]"),
        ("a.service", "sudo /bin/systemctl --now enable ssh a.service"),
        ("a.service", "chmod 644 /etc/systemd/system/a.service && systemctl enable a"),
        ("a.service", "systemctl enable /etc/systemd/system/a.service"),
        ("a.service", "sh -c 'systemctl reenable a'"),
        ("a@.service", "systemctl enable a@b"),
    ] {
        assert_input(
            "never-starts",
            "",
            &cloud_config(&[(name, &unit)], &format!("runcmd:\n=  - {command}")),
        );
    }
    let model = "firstboot: v1\nunits:\n  - name: a.service\n=    enabled: true\nfiles:\n  - path: /usr/local/lib/systemd/system/a.service\n    content: |\n";
    assert_input("never-starts", "", &(model.to_owned() + &super::marked(&unit)));
}

#[test]
fn a_unit_that_starts_or_gets_its_install_section_in_another_way_is_left_alone() {
    let service = ("a.service", SERVICE);
    for (units, command) in [
        (&[service][..], "systemctl start a"),
        (&[service], "systemctl --user enable a"),
        (&[service], "cat /srv/install >>/etc/systemd/system/a.service; systemctl enable a"),
        (
            &[service, ("a.service.d/a.conf", "[Install]\nWantedBy=multi-user.target")],
            "systemctl enable a",
        ),
        (
            &[service, ("a.timer", "[Timer]\nOnBootSec=1\n[Install]\nWantedBy=timers.target")],
            "systemctl enable a a.timer",
        ),
    ] {
        let config = cloud_config(units, &format!("runcmd:\n  - {command}"));
        assert_eq!(of_units(&config, ""), NONE, "{config}");
    }
}

#[test]
fn a_slip_in_a_standard_name_is_found() {
    for (key, wrong, right) in [
        ("WantedBy", "multi_user.target", "multi-user.target"),
        ("WantedBy", "mutli-user.target", "multi-user.target"),
        ("WantedBy", "multi-users.target", "multi-user.target"),
        ("WantedBy", "Multi-User.target", "multi-user.target"),
        ("WantedBy", "multi-user.service", "multi-user.target"),
        ("WantedBy", "timer.target", "timers.target"),
        ("RequiredBy", "localfs.target", "local-fs.target"),
        ("After", "network-online.service", "network-online.target"),
        ("After", "network-onlne.target", "network-online.target"),
        ("Requires", "docker.target", "docker.service"),
        ("Wants", "systemd-network.service", "systemd-networkd.service"),
    ] {
        let section = if key.ends_with("By") { "Install" } else { "Unit" };
        let diff = format!("{SERVICE}\n[{section}]\n!{key}={wrong}\n+{key}={right}");
        assert_unit("unit-name", "a.service", &diff);
    }
    let real = "network.service networking.service chrony.service syslog.target docker.socket nfs-client.target postgresql.service";
    assert_quiet("a.service", &format!("{SERVICE}\n[Unit]\nAfter={real}"));
}

#[test]
fn a_slip_in_a_name_of_the_machine_is_found() {
    let own = (
        "prepare-data.service",
        "[Service]\nExecStart=/bin/a\n[Install]\nWantedBy=multi-user.target",
    );
    for wrong in [
        "prepare_data",
        "preparedata",
        "prepare-dta",
        "perpare-data",
        "prepair-data",
        "prepare-date",
    ] {
        let user = format!("{SERVICE}\n[Unit]\n!Requires={wrong}.service\n-After={wrong}.service");
        assert_input("unit-name", "", &butane(&[own, ("a.service", &user)]));
        let command =
            format!("runcmd:\n!  - systemctl enable {wrong}\n+  - systemctl enable prepare-data");
        assert_input("unit-name", "", &cloud_config(&[own], &command));
        let entry = format!("!  - name: {wrong}.service\n-    enabled: true");
        assert_input("unit-name", "", &(butane(&[own]) + &entry));
    }
    let command = "runcmd:\n!  - systemctl start prepare-data.servcie\n+  - systemctl start prepare-data.service";
    assert_input("unit-name", "", &cloud_config(&[own], command));
    let link = "storage:\n  links:\n!    - path: /etc/systemd/system/multiuser.target.wants/a.service\n+    - path: /etc/systemd/system/multi-user.target.wants/a.service\n      target: ../a.service";
    assert_input("unit-name", "", &(butane(&[("a.service", SERVICE)]) + link));
    let timer = "!  - name: nightly.timer\n+  - name: prepare-data.timer\n    contents: |\n      [Timer]\n      OnCalendar=daily";
    assert_input("unit-name", "", &(butane(&[own]) + timer));
}

#[test]
fn siblings_and_units_that_something_supplies_are_left_alone() {
    for (own, rest) in [
        ("worker-a.service", "runcmd: [systemctl start worker-b]"),
        ("user.slice", "  - path: /etc/systemd/system/user-.slice.d/a.conf\n    content: ''"),
        ("worker1.service", "runcmd: [systemctl start worker2]"),
        (
            "node-exporter.service",
            "packages: [node_exporter]\nruncmd: [systemctl start node_exporter]",
        ),
        (
            "my-app.service",
            "runcmd:\n  - cp /srv/myapp.service /etc/systemd/system\n  - systemctl start myapp",
        ),
    ] {
        let config =
            cloud_config(&[(own, if own.ends_with("slice") { "[Slice]" } else { SERVICE })], rest);
        assert_eq!(of_units(&config, ""), NONE, "{config}");
    }
}

#[test]
fn a_missing_install_section_is_one_finding() {
    let unit = "- {name: a.service, enabled: true, contents: \"[Service]\\nExecStart=/a\"}";
    let text = format!("variant: fcos\nversion: 1.5.0\nsystemd:\n  units:\n  {unit}\n");
    assert_eq!(crate::found(&text, ""), ["no-install-section 5"]);
    assert_eq!(crate::found(&format!("firstboot: v1\nunits:\n{unit}\n"), ""), ["never-starts 3"]);
}
