use std::fs;

use bootstrap_convert::document::gzip;
use bootstrap_convert::model::Machine;
use bootstrap_convert::{Engine, Os, Pack, Platform, Target, render};
use serde_json::{Value, json};
use tempfile::TempDir;
use testkit::rig;

use super::{Booted, expect};
use crate::{ENGINES, for_debian, machine};

/// Each engine names these files its own way, and the machine's command records their effect.
const MEANS: [&str; 3] = [
    "file:/etc/ssh/sshd_config.d/*",
    "file:/usr/local/share/ca-certificates/*",
    "file:/etc/ssl/certs/?*[0m]",
];

fn served() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("plain"), "remote\n").unwrap();
    fs::write(folder.path().join("packed"), gzip::compress(b"remote\n")).unwrap();
    folder
}

#[test]
#[ignore = "needs the rig"]
fn settings_and_remote_files_arrive_whether_plain_packed_or_pointed_to() {
    let machine = Machine::from_yaml(include_str!("machines/settings.yaml")).unwrap().value;
    let folder = served();
    let settings = [("RIG_SERVE", folder.path().to_str().unwrap())];
    let booted = Booted::new(&machine, 1, &settings);
    booted.expect(
        "file:/srv/seen",
        json!({"text": "+0545\npasswordauthentication no\nremote\nremote\n OK\n"}),
    );
    booted.expect("system:hostname", json!({"running": "node1.example.net"}));
    booted.expect("file:/etc/own-name", json!({"text": "node1.example.net node1"}));
    booted.expect("file:/opt/tool", json!({"text": "remote\n", "mode": "4750", "owner": "app"}));
    booted.expect("file:/var/lib/firstboot/downloads", Value::Null);
    booted.assert_same(&MEANS);

    let packed = |engine, platform: Option<Platform>| {
        let mut target = Target::new(engine).os(Os::DEBIAN).pack(Pack::Always);
        target.platform = platform;
        render(&machine, &target).unwrap().value
    };
    // Ignition's pointer leads to the packed config, so one boot shows both.
    let stored = packed(Engine::Ignition, None);
    fs::write(folder.path().join("stored"), stored.as_bytes()).unwrap();
    let forms = [
        (&booted.ignition, stored.pointer("http://127.0.0.1:8080/stored").unwrap()),
        (&booted.cloud_init, packed(Engine::CloudInit, None)),
        (&booted.cloud_init, packed(Engine::CloudInit, Some(Platform::PROXMOX))),
    ];
    for (plain, user_data) in forms {
        let other = rig::boot(plain.engine, user_data.as_bytes(), 1, &settings);
        assert_eq!(plain.same_machine(&other, &[]), Ok(()));
    }
}

#[test]
#[ignore = "needs the rig"]
fn content_without_its_hash_is_not_written() {
    let hash = "0".repeat(64);
    let machine = machine(&format!(
        "files: [{{path: /opt/tool, source: {{url: 'http://127.0.0.1:8080/plain', hash: sha256-{hash}}}}}]\n\
         commands: [{{name: later, script: touch /srv/later}}]"
    ));
    let folder = served();
    let [ignition, cloud_init] = ENGINES.map(|(engine, on_rig)| {
        rig::boot(
            on_rig,
            &for_debian(&machine, engine),
            1,
            &[("RIG_SERVE", folder.path().to_str().unwrap())],
        )
    });
    assert!(ignition.errors().concat().contains("hash verification failed"), "{ignition:?}");
    assert_ne!(cloud_init.errors(), [""; 0]);
    expect(
        &cloud_init,
        1,
        "file:/var/lib/firstboot/downloads/opt/tool",
        &json!({"text": "remote\n"}),
    );
    expect(&cloud_init, 1, "file:/opt/tool", &Value::Null);
    expect(&cloud_init, 1, "file:/srv/later", &Value::Null);
}

#[test]
#[ignore = "needs the rig"]
fn the_units_of_a_package_end_up_as_the_machine_says() {
    let machine = machine(&format!(
        "packages: {{install: [{{name: demo, version: '1'}}]}}
defaultUser: {{sshAuthorizedKeys: [{}]}}
units: [{{name: idle.service, enabled: true}}, {{name: eager.service, enabled: false}}, {{name: barred.service, masked: true}}]",
        crate::KEY
    ));
    let image = include_str!("package.sh");
    let booted = rig::boot(
        rig::Engine::CloudInit,
        &for_debian(&machine, Engine::CloudInit),
        1,
        &[("RIG_IMAGE", image)],
    );
    assert_eq!(booted.errors(), [""; 0]);
    expect(&booted, 1, "unit:idle.service", &json!({"enabled": "enabled", "active": "active"}));
    expect(&booted, 1, "unit:eager.service", &json!({"enabled": "disabled", "active": null}));
    expect(&booted, 1, "unit:barred.service", &json!({"enabled": "masked", "active": null}));
    expect(&booted, 1, "user:debian", &json!({"keys": [crate::KEY]}));
}
