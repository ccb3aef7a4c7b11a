//! Settings that become only files. `machines/settings.yaml` has them all, and is booted once for all tests here.

use std::fs;
use std::sync::LazyLock;

use bootstrap_convert::document::gzip;
use bootstrap_convert::model::Machine;
use bootstrap_convert::{Engine, Os, Pack, Platform, Target, render};
use serde_json::{Value, json};
use tempfile::TempDir;
use testkit::rig::{self, Snapshot};

use super::Booted;
use crate::for_debian;

const MODEL: &str = include_str!("machines/settings.yaml");

/// The list of files in which the machine's search found a secret or a receipt.
const FOUND: &str = "file:/srv/found";

/// Where a certificate goes depends on the engine and its release. `/srv/certificates` shows the effect.
const CERTIFICATE_FILES: [&str; 3] = [
    "file:/usr/*share/ca-certificates/*",
    "file:/etc/ca-certificates.conf",
    "file:/etc/ssl/certs/?*[0m]",
];

/// Where cloud-init keeps the whole user-data, whoever wrote it.
const KEPT_BY_CLOUD_INIT: [&str; 5] = [
    "/var/lib/cloud/instances/rig/cloud-config.txt",
    "/var/lib/cloud/instances/rig/obj.pkl",
    "/var/lib/cloud/instances/rig/user-data.txt",
    "/var/lib/cloud/instances/rig/user-data.txt.i",
    "/var/lib/cloud/seed/nocloud/user-data",
];

static BOOTED: LazyLock<Booted> = LazyLock::new(|| Booted::twice(MODEL, &settings(&served())));

pub(super) fn served() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("plain"), "remote\n").unwrap();
    fs::write(folder.path().join("packed"), gzip::compress(b"remote\n")).unwrap();
    folder
}

fn settings(served: &TempDir) -> [(&str, &str); 2] {
    [("RIG_RECORD", "/run/token"), ("RIG_SERVE", served.path().to_str().unwrap())]
}

/// After both boots, the file of this name in `/srv` holds `text`.
#[track_caller]
fn expect_seen(name: &str, text: &str) {
    BOOTED.expect_texts(&format!("/srv/{name}"), [text; 2]);
}

/// The files that hold a secret or a receipt, apart from cloud-init's copies of the user-data.
fn files_with_secrets(snapshot: &Snapshot, boot: usize) -> Vec<&str> {
    let found = snapshot.fact(boot, FOUND)["text"].as_str().unwrap();
    found.lines().filter(|path| !KEPT_BY_CLOUD_INIT.contains(path)).collect()
}

#[test]
#[ignore = "needs the rig"]
fn both_engines_give_the_same_machine() {
    // Each engine names sshd's drop-in its own way, and a test below checks its effect.
    BOOTED
        .assert_same(&[&CERTIFICATE_FILES[..], &["file:/etc/ssh/sshd_config.d/*", FOUND]].concat());
}

#[test]
#[ignore = "needs the rig"]
fn the_hostname_is_set_and_fills_placeholders() {
    BOOTED.expect("system:hostname", json!({"running": "node1.example.net"}));
    BOOTED.expect("file:/etc/own-name", json!({"text": "node1.example.net node1"}));
}

#[test]
#[ignore = "needs the rig"]
fn the_clock_shows_the_timezone() {
    expect_seen("timezone", "+0545\n");
}

#[test]
#[ignore = "needs the rig"]
fn the_certificate_is_trusted() {
    expect_seen("certificates", " OK\n");
}

#[test]
#[ignore = "needs the rig"]
fn sshd_takes_no_password() {
    expect_seen("sshd", "passwordauthentication no\n");
}

#[test]
#[ignore = "needs the rig"]
fn time_servers_take_the_place_of_the_pool() {
    let sources = ["server 192.0.2.1 iburst", "server time.example.net iburst"];
    BOOTED.expect("system:ntp", json!({"sources": sources}));
}

#[test]
#[ignore = "needs the rig"]
fn the_sudo_rule_lets_its_user_run_the_command() {
    expect_seen("sudo", "root\n");
}

#[test]
#[ignore = "needs the rig"]
fn remote_files_arrive() {
    BOOTED.expect("file:/opt/tool", json!({"text": "remote\n", "mode": "4750", "owner": "app"}));
    expect_seen("unpacked", "remote\n");
    expect_seen("appended", "remote\n");
    BOOTED.expect("file:/var/lib/firstboot/downloads", Value::Null);
}

#[test]
#[ignore = "needs the rig"]
fn no_secret_and_no_receipt_is_left_on_the_disk() {
    // This secret is too short for a pointer, so Ignition's receipt holds it.
    let machine = Machine::from_yaml(MODEL).unwrap().value;
    let config = String::from_utf8(for_debian(&machine, Engine::Ignition)).unwrap();
    let receipt = config.split("data:;receipt=").nth(1).unwrap().split(',').next().unwrap();
    assert!(receipt.contains("hunter2a"), "{receipt}");

    BOOTED.expect_at(1, "file:/run/token", json!({"text": "hunter2a"}));
    for snapshot in [&BOOTED.ignition, &BOOTED.cloud_init] {
        // `/run` is in memory. That the search finds the token there shows that it works.
        assert_eq!(files_with_secrets(snapshot, 1), ["/run/token"], "{:?}", snapshot.engine);
        assert_eq!(files_with_secrets(snapshot, 2), [""; 0], "{:?}", snapshot.engine);
    }
}

#[test]
#[ignore = "needs the rig"]
fn user_data_that_is_packed_or_pointed_to_gives_the_same_machine() {
    let (machine, folder) = (Machine::from_yaml(MODEL).unwrap().value, served());
    let packed = |engine, platform: Option<Platform>| {
        let mut target = Target::new(engine).os(Os::DEBIAN).pack(Pack::Always);
        target.platform = platform;
        render(&machine, &target).unwrap().value
    };
    // Ignition's pointer leads to the packed config, so one boot shows both.
    let stored = packed(Engine::Ignition, None);
    fs::write(folder.path().join("stored"), stored.as_bytes()).unwrap();
    let forms = [
        (&BOOTED.ignition, stored.pointer("http://127.0.0.1:8080/stored").unwrap()),
        (&BOOTED.cloud_init, packed(Engine::CloudInit, None)),
        (&BOOTED.cloud_init, packed(Engine::CloudInit, Some(Platform::PROXMOX))),
    ];
    for (plain, user_data) in forms {
        let other = rig::boot(plain.engine, user_data.as_bytes(), 1, &settings(&folder));
        let ignored = [&CERTIFICATE_FILES[..], &[FOUND]].concat();
        assert_eq!(plain.first_boot().same_machine(&other, &ignored), Ok(()));
        assert_eq!(files_with_secrets(&other, 1), ["/run/token"], "{:?}", other.engine);
    }
}
