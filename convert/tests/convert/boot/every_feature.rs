//! One machine with every feature, on each imitation and under the oldest and the newest cloud-init.

use bootstrap_convert::model::Machine;
use bootstrap_convert::{Engine, Os, Platform, Target, render};
use serde_json::{Value, json};
use testkit::rig::{self, Like, Snapshot, Sudo};

use super::settings::served;
use super::{expect, node, target_like};
use crate::KEY;

const MODEL: &str = include_str!("machines/every-feature.yaml");
const META_DATA: &str = "{instance-id: i-0123, local-hostname: rig, local-ipv4: 192.0.2.7}";

/// The rig has no SELinux, so this only records what is to get its label.
const RESTORECON: &str = r#"
    printf '%s\n' '#!/bin/sh' 'printf "%s\n" "$@" >>/var/lib/relabelled' >/usr/sbin/restorecon
    chmod +x /usr/sbin/restorecon
"#;

/// A stand-in for a system's Afterburn, whose `unit` leaves variables that start with `prefix` in `file`.
fn afterburn(unit: &str, file: &str, prefix: &str) -> String {
    format!(
        "printf '%s\\n' {prefix}_INSTANCE_ID=i-0123 {prefix}_IPV4_LOCAL=192.0.2.7 >/usr/lib/afterburn.env\n\
         printf '%s\\n' '[Service]' Type=oneshot RemainAfterExit=yes \
         'ExecStart=/usr/bin/install -D /usr/lib/afterburn.env {file}' >/usr/lib/systemd/system/{unit}\n"
    )
}

/// Boots the machine twice. `root` is the variable that chooses the rig's root, and `image` changes that.
fn boot(target: Target, root: (&str, &str), image: &str) -> Snapshot {
    let (engine, packages) = match target.engine {
        Engine::CloudInit => (rig::Engine::CloudInit, "packages: {install: [{name: demo}]}"),
        _ => (rig::Engine::Ignition, ""),
    };
    let machine = Machine::from_yaml(&[MODEL, packages].concat()).unwrap().value;
    let user_data = render(&machine, &target.platform(Platform::AWS)).unwrap().value;
    let (served, image) = (served(), [RESTORECON, image].concat());
    let settings = [
        root,
        ("RIG_IMAGE", &image),
        ("RIG_META_DATA", META_DATA),
        ("RIG_SERVE", served.path().to_str().unwrap()),
    ];
    let booted = rig::boot(engine, user_data.as_bytes(), 2, &settings);
    assert_eq!(booted.healthy(), Ok(()));
    booted
}

/// `top` is where `/home` and `/opt` really are.
#[track_caller]
fn expect_machine(booted: &Snapshot, default_user: &str, top: &str) {
    for boot in [1, 2] {
        let fact = |name: &str, expected: Value| expect(booted, boot, name, &expected);
        let file = |path: &str, attributes: &str, text: &str| {
            fact(&format!("file:{path}"), node(attributes));
            fact(&format!("file:{path}"), json!({"text": text}));
        };
        let seen =
            |name, text: &str| fact(&format!("file:/var/lib/seen/{name}"), json!({"text": text}));

        fact("system:hostname", json!({"running": "node1.example.net"}));
        let sources = booted.fact(boot, "system:ntp")["sources"].as_array().unwrap();
        assert!(
            matches!(&sources[..], [only] if only.to_string().contains("time.example.net")),
            "{sources:?}"
        );
        seen("timezone", "+0545\n");
        seen("password-login", "yes\n");
        seen("certificates", "1\n");
        seen("mount", "tmpfs\n");

        fact("group:ops", json!({"gid": 2000}));
        let app = json!({
            "uid": 1500, "shell": "/bin/bash", "home": format!("{top}/home/app"), "groups": ["ops", "systemd-journal"],
            "password": "$6$salt$usable", "keys": [KEY],
        });
        fact("user:app", app);
        assert!(booted.fact(boot, "user:retired")["ageing"].as_str().unwrap().ends_with(":1:"));
        fact(&format!("user:{default_user}"), json!({"keys": [KEY]}));
        let rights = [default_user, "app", "retired"].map(|user| booted.sudo(boot, user));
        assert_eq!(rights, [Sudo::WithoutPassword, Sudo::WithoutPassword, Sudo::Nothing]);

        fact("file:/var/lib/shared", node("d 2775 app:ops"));
        file("/etc/app/settings", "f 0640 app:ops", "ü % \" {{ a }}\n");
        file(
            "/etc/hosts",
            "f 0644 root:root",
            "127.0.0.1 localhost node1.example.net\n192.0.2.7 me\n",
        );
        file(&format!("{top}/opt/bin/tool"), "f 4750 app:root", "remote\n");
        file(&format!("{top}/home/app/notes"), "f 0644 app:app", "mine");
        seen("appended", "1\n");
        fact("file:/etc/app/current", json!({"target": "settings"}));
        let relabelled = booted.fact(boot, "file:/var/lib/relabelled")["text"].as_str().unwrap();
        assert!(relabelled.lines().any(|path| path == "/run/app/link"), "{relabelled}");

        fact("unit:app.service", json!({"enabled": "enabled", "active": "active"}));
        fact("unit:fstrim.timer", json!({"enabled": "masked"}));
        seen("unit", &"i-0123 started\n".repeat(boot));
        seen("once", "volatile");
        // A pipe without a name is the only kind to which SELinux lets confined programs write.
        seen("user", &"app i-0123 i-0123 pipe\n".repeat(boot));
        if booted.engine == rig::Engine::CloudInit {
            fact("unit:eager.service", json!({"enabled": "enabled", "active": "active"}));
        }
    }
}

fn boot_imitation(like: Like, image: &str) -> Snapshot {
    boot(target_like(like), ("RIG_LIKE", like.name()), image)
}

#[test]
#[ignore = "needs the rig"]
fn on_fedora_coreos() {
    let image = afterburn("afterburn.service", "/run/metadata/afterburn", "AFTERBURN_AWS");
    expect_machine(&boot_imitation(Like::FedoraCoreOs, &image), "core", "/var");
}

#[test]
#[ignore = "needs the rig"]
fn on_flatcar() {
    let image = afterburn("coreos-metadata.service", "/run/metadata/coreos", "COREOS_EC2");
    expect_machine(&boot_imitation(Like::Flatcar, &image), "core", "");
}

/// This root has cloud-init 26.2 and uutils, whose `install` cannot write standard input over `/etc/hosts`.
#[test]
#[ignore = "needs the rig"]
fn on_ubuntu() {
    expect_machine(&boot_imitation(Like::Ubuntu, include_str!("package.sh")), "ubuntu", "");
}

#[test]
#[ignore = "needs the rig"]
fn on_the_oldest_and_the_newest_debian() {
    // Debian's images for AWS name their default user so.
    let image = format!(
        "echo 'system_info: {{default_user: {{name: admin}}}}' >/etc/cloud/cloud.cfg.d/95-aws.cfg\n{}",
        include_str!("package.sh")
    );
    for suite in ["bookworm", "forky"] {
        expect_machine(
            &boot(Target::for_os(Os::DEBIAN), ("RIG_SUITE", suite), &image),
            "admin",
            "",
        );
    }
}
