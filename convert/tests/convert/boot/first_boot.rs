//! What the first boot reads under Ignition counts on cloud-init's first boot too.

use bootstrap_convert::model::Machine;
use bootstrap_convert::{Os, Pack, Target, render};
use serde_json::{Value, json};

use super::Booted;
use crate::{machine, summary};

/// Lets a user's own systemd start on the rig, where PAM cannot open a session.
pub(super) const USERS_WITHOUT_PAM: &str = "
    printf '%s\\n' '[Service]' PAMName= Environment=XDG_RUNTIME_DIR=/run/user/%i \
        >/usr/lib/systemd/system/user@.service.d/no-pam.conf
";

#[test]
#[ignore = "needs the rig"]
fn generators_presets_links_and_network_files_count_on_the_first_boot() {
    let image = [include_str!("machines/first-boot.sh"), USERS_WITHOUT_PAM].concat();
    let booted = Booted::twice(include_str!("machines/first-boot.yaml"), &[("RIG_IMAGE", &image)]);

    #[rustfmt::skip]
    let once_a_boot = [
        "web", "web-seen", "mine", "by-preset", "kiosk", "once", "on@default", "on@x", "off@x", "of-image-on",
        "proxied", "of-image-multi-user",
    ];
    for name in once_a_boot {
        booted.expect_texts(&format!("/srv/{name}"), ["ran\n", "ran\nran\n"]);
    }
    // forky's systemd no longer runs `/etc/rc.local`, under either engine.
    if !testkit::rig::is_suite("forky") {
        booted.expect_texts("/srv/rc.local", ["ran\n", "ran\nran\n"]);
    }
    for never_ran in ["must-not-run", "idle", "of-image-off"] {
        booted.expect(&format!("file:/srv/{never_ran}"), Value::Null);
    }
    booted.expect_texts("/home/app/ran", ["ran\n", "ran\nran\n"]);
    booted.expect_texts("/srv/prepared", ["ready\n"; 2]);
    booted.expect_texts("/srv/network", ["192.0.2.10\nnetwork: {version: 2}\nbridge\na-port\n"; 2]);
    booted.expect("unit:kiosk.target", json!({"active": "active"}));
    booted.expect("unit:desktop.service", json!({"enabled": "enabled", "active": null}));
    for unit in ["ssh", "chrony"] {
        booted.expect(
            &format!("unit:{unit}.service"),
            json!({"enabled": "disabled", "active": null}),
        );
    }
    // cloud-init pulls in the first by itself, as networkd does under Ignition.
    booted.assert_same(&["unit:network-pre.target", "unit:run-user-*"]);
}

#[test]
#[ignore = "needs the rig"]
fn a_remote_or_filled_file_reaches_the_service_that_reads_it() {
    let image = "cd /usr/lib/systemd/system
        printf '%s\\n' '[Service]' Type=oneshot RemainAfterExit=yes | tee namesake.service >afterburn.service
        printf '%s\\n' 'ExecStart=/bin/cp /etc/namesake/id /srv/namesake' '[Install]' WantedBy=multi-user.target >>namesake.service
        printf '%s\\n' 'ExecStart=/bin/sleep 2' 'ExecStart=/usr/bin/install -D /usr/lib/id /run/metadata/afterburn' >>afterburn.service
        echo AFTERBURN_AWS_INSTANCE_ID=rig >/usr/lib/id
        systemctl --root=/ enable namesake";
    let served = tempfile::tempdir().unwrap();
    std::fs::write(served.path().join("chrony"), "server 127.0.0.9\n").unwrap();
    let machine = Machine::from_yaml(include_str!("machines/late-files.yaml")).unwrap().value;
    let settings = [("RIG_IMAGE", image), ("RIG_SERVE", served.path().to_str().unwrap())];
    let booted = Booted::on_aws(&machine, 1, &settings);

    booted.expect("file:/srv/ports", json!({"text": ":2222 \n"}));
    booted.expect("file:/srv/sources", json!({"text": "127.0.0.9\n"}));
    #[rustfmt::skip]
    let readers = ["namesake", "as-file", "networkmon", "filled@x", "each@x", "each@timer", "each@rig", "tick@x", "early"];
    for name in readers {
        booted.expect(&format!("file:/srv/{name}"), json!({"text": "rig\n"}));
    }
    booted.assert_same(&["unit:afterburn.service", "file:/etc/systemd/system/tick@.service.d"]);
}

#[test]
fn what_cloud_init_cannot_catch_up_with_is_refused() {
    let preset = |name: &str, rest: &str| {
        format!("files: [{{path: /etc/systemd/system-preset/{name}.preset, {rest}}}]\n")
    };
    let default = |target: &str| {
        format!("links: [{{path: /etc/systemd/system/default.target, target: {target}}}]\n")
    };
    let unit = |rest: &str| format!("units: [{{name: a.target, {rest}}}]");
    let rows = [
        (preset("50", "content: disable ssh.service"), Some("files.0")),
        (preset("50", "content: disable a.target") + &unit("contents: '[Unit]'"), None),
        (preset("50", "source: {url: 'https://example.net/a'}"), Some("files.0")),
        (preset("10", "content: enable a*") + &unit("enabled: false"), Some("files.0")),
        (preset("50", "content: enable a*") + &unit("enabled: false"), None),
        (preset("50", "content: disable ssh.service, method: plain"), None),
        (default("rescue.target"), Some("links.0")),
        (default("a.target") + &unit("contents: \"[Unit]\\nWants=basic.target\""), Some("links.0")),
        (default("a.target") + &unit("contents: \"[Unit]\\nWants=graphical.target\""), None),
    ];
    for (model, place) in rows {
        let rendered = render(&machine(&model), &Target::for_os(Os::DEBIAN));
        let found = rendered.err().map(|findings| summary(&findings));
        assert_eq!(found, place.map(|it| vec![format!("unsupported {it}")]), "{model}");
    }
}

#[test]
fn a_link_to_a_disabled_unit_is_refused() {
    let link = "links: [{path: /etc/systemd/system/multi-user.target.wants/a@b.service, target: ../a@.service}]";
    for unit in ["a@b.service", "a@.service"] {
        let machine = machine(&format!("{link}\nunits: [{{name: {unit}, enabled: false}}]"));
        let findings = render(&machine, &Target::for_os(Os::DEBIAN)).unwrap_err();
        assert_eq!(summary(&findings), ["contradiction links.0"]);
    }
}

#[test]
fn a_service_is_restarted_only_where_it_may_have_missed_its_file() {
    let rows = [
        (Os::DEBIAN, "/etc/rsyslog.d/a.conf", None),
        (Os::RHEL, "/etc/rsyslog.d/a.conf", Some("restart_units rsyslog.service")),
        (Os::RHEL, "/etc/rsyslog.d/a.conf, method: plain", None),
        (Os::RHEL, "/etc/ssh/sshd_config.d/a.conf, content: Port 2", None),
        (Os::UBUNTU, "/etc/ssh/sshd_config.d/a.conf, content: Port 2", Some("restart ssh.socket")),
        (Os::UBUNTU, "/etc/ssh/sshd_config.d/a.conf, content: UsePAM no", None),
        (Os::UBUNTU, "/etc/nftables.conf", Some("restart_units nftables.service")),
        (Os::UBUNTU, "/etc/docker/daemon.json, owner: app", Some("restart_units docker.service")),
    ];
    for (os, file, line) in rows {
        let machine = machine(&format!("users: [{{name: app}}]\nfiles: [{{path: {file}}}]"));
        let output = render(&machine, &Target::for_os(os)).unwrap().value;
        let text = String::from_utf8_lossy(output.as_bytes());
        assert_eq!(text.contains(line.unwrap_or("restart")), line.is_some(), "{file}: {text}");
    }
}

#[test]
fn a_unit_is_refused_if_its_placeholders_make_a_line_too_long_for_systemd() {
    let unit = |padding: usize| {
        let line = format!("ExecStart=/bin/echo {} @", "a".repeat(padding));
        let contents = json!(format!("[Service]\n{line}\n"));
        let model = format!(
            "hostname: h\nunits: [{{name: a.service, metadata: {{'@': hostname}}, contents: {contents}}}]"
        );
        let target = Target::for_os(Os::DEBIAN).pack(Pack::Never);
        render(&machine(&model), &target).err().map(|findings| summary(&findings))
    };
    assert_eq!(unit((1 << 20) - 100), None);
    assert_eq!(unit((1 << 20) - 30), Some(vec!["unsupported units.0.contents".into()]));
}
