//! Where units stand, and texts that cannot be judged.

use proptest::prelude::*;
use proptest::sample::select;
use serde_json::json;

use super::{NONE, assert_input, cloud_config, marked, of_units};

const SLIP: &str = "[Service]\nExecStart=/bin/a\n!Restrat=always\n+Restart=always";

fn file(path: &str, diff: &str) -> String {
    format!("#cloud-config\nwrite_files:\n  - path: {path}\n    content: |\n{}", marked(diff))
}

#[test]
fn a_file_is_a_unit_by_its_path_or_by_its_name_and_header() {
    for path in [
        "/lib/systemd/system/a.service",
        "/run/systemd/system/a@.service",
        "/etc/systemd/system/service.d/a.conf",
        "/etc/systemd/user/a.service",
        "/home/a/.config/systemd/user/a.service",
        "/etc/containers/systemd/a.container",
        "/opt/a/a.service",
    ] {
        assert_input("unit-key", "", &file(path, SLIP));
    }
    let copied = file("/opt/a.service", "[Service]\n!ExecStart=./a\n+ExecStart=/bin/a");
    assert_input("unit-refused", "", &(copied + "runcmd: [cp /opt/a.service /etc/systemd/system]"));
    for (path, text) in [
        ("/etc/avahi/services/a.service", "<service-group/>"),
        ("/usr/share/dbus-1/services/a.service", "[D-BUS Service]\nName=a"),
        ("/etc/systemd/network/a.network", "[Match]\nName=a"),
        ("/etc/systemd/system.conf.d/a.conf", "[Manager]\nDefaultLimitNOFILE=1"),
        ("/etc/containers/systemd/a.container", "[Unit]\nAfter=b.container\n[Container]\nImage=a"),
    ] {
        assert_eq!(of_units(&file(path, text), ""), NONE, "{path}");
    }
}

#[test]
fn a_unit_that_a_script_writes_is_read_unless_the_shell_changes_it() {
    let path = "/etc/systemd/system/a.service";
    for start in [
        format!("cat >{path} <<EOF"),
        format!("cat <<'EOF' >\"{path}\""),
        format!("sudo tee {path} >/dev/null <<EOF"),
    ] {
        assert_input("unit-key", "", &format!("#!/bin/sh\n{start}\n{SLIP}\nEOF"));
        let install = "+[Install]\n+WantedBy=multi-user.target";
        let script = format!(
            "#!/bin/sh\n{start}\n[Service]\nExecStart=/bin/a\n{install}\nEOF\n=systemctl enable a"
        );
        assert_input("never-starts", "", &script);
    }
    let expanded = format!(
        "#!/bin/sh\ncat >{path} <<EOF\n[Service]\nExecStart=/bin/a $(hostname) \\\\\n  b\nEOF\n"
    );
    assert_eq!(of_units(&expanded, ""), NONE);
}

#[test]
fn what_a_template_or_a_command_fills_in_is_left_alone() {
    let unit = |text| cloud_config(&[("a.service", text)], "");
    for config in [
        "## template: jinja\n".to_owned()
            + &unit("[Service]\nExecStart=/bin/a {{ v1.region | upper }}\nRestart={{ v1.distro }}"),
        "## template: jinja\n".to_owned()
            + &unit("[Service]\nExecStart=/bin/a {%if v1.region%}b{%endif%}"),
        unit("[Service]\nExecStart=${program} a\nRestartSec=${delay}\n${more}"),
        unit("[Service]\nExecStart=DIR/a")
            + "runcmd: ['sed -i s,DIR,/opt, /etc/systemd/system/a.service']",
    ] {
        assert_eq!(of_units(&config, ""), NONE, "{config}");
    }
}

#[test]
fn a_cycle_is_found_among_many_units_and_long_lines() {
    let count = 4000;
    let ring = (0..count).map(|it| {
        let next = (it + 1) % count;
        let text = format!("[Unit]\nAfter=u{next}.service x{it}.service\nWants=u{next}.service\n[Service]\nExecStart=/bin/a");
        (format!("u{it}.service"), text)
    });
    let long = ["a<>/", "${a} ", "\\\n", "%%", "; /a "].iter().enumerate().map(|(index, part)| {
        (
            format!("long{index}.service"),
            format!("[Service]\nType=oneshot\nExecStart=/bin/a {} a", part.repeat(50_000)),
        )
    });
    let units = Vec::from_iter(ring.chain(long));
    let units = Vec::from_iter(units.iter().map(|(name, text)| (name.as_str(), text.as_str())));
    let commands = String::from_iter((0..count).map(|it| format!("  - systemctl start u{it}\n")));
    let config = cloud_config(&units, &format!("runcmd:\n{commands}"));
    let found = of_units(&config, "ubuntu");
    assert!(matches!(&found[..], [only] if only.starts_with("ordering-cycle")), "{found:?}");
}

#[rustfmt::skip]
const PIECES: [&str; 40] = [
    "\n[Service]\n", "\n[Unit]\n", "\nExecStart=", "\nExecStart=/bin/sh -c ", "\nExecStop=/bin/cp ", "\nEnvironment=", "\nAfter=",
    "\nType=", "\n[Timer]\nOnCalendar=", "\n[Mount]\nWhere=/", "a.service", "date +", "\n", "\r", "\\", "\\\n", "\\x", " ", "\"", "'", "%",
    "$", "${", "}", "{{", "$(", "#", ";", "|", ">", "-", "@", "=", "/", "[", "]", "a", "1", "\u{e9}", "\u{feff}",
];

proptest! {
    #![proptest_config(testkit::seeded(3000))]

    #[test]
    fn any_text_of_a_unit_is_survived(
        pieces in prop::collection::vec(select(&PIECES[..]), 0..16),
        kind in select(&["service", "service", "timer", "mount"][..]),
        header in select(&["", "## template: jinja\n"][..]),
    ) {
        let content = format!("[Service]\nExecStartPre={}", pieces.concat());
        let file = json!({"path": format!("/etc/systemd/system/a.{kind}"), "content": content});
        let config = format!("{header}#cloud-config\nwrite_files: [{file}]\n");
        prop_assert!(crate::findings(&config, "").iter().all(|it| it.position.is_some()));
    }
}
