use bootstrap_convert::model::Machine;
use bootstrap_convert::{Engine, Os, Platform, Target, render};
use serde_json::{Value, json};
use testkit::rig;

use super::{Booted, expect};
use crate::{ENGINES, machine};

/// No platform has such a region. It shows that a value stays text.
const REGION: &str = "a b$(touch /srv/out/ran)`id`'\"%n;${HOME}";
const ID: &str = "aws:///mars-1a/i-0123";

/// Boots with made-up metadata: in cloud-init's seed, and from a stand-in for Afterburn.
fn boot(machine: &Machine, boots: usize) -> Booted {
    let seed = json!({
        "instance-id": "i-0123", "placement": {"availability-zone": "mars-1a"}, "region": REGION,
        "hostname": "ip-1.mars.internal", "local-hostname": "rig", "local-ipv4": "192.0.2.7",
    });
    let image = format!(
        "cat >/usr/lib/afterburn.env <<'END'\n\
         AFTERBURN_AWS_INSTANCE_ID=i-0123\nAFTERBURN_AWS_AVAILABILITY_ZONE=mars-1a\nAFTERBURN_AWS_REGION={REGION}\n\
         AFTERBURN_AWS_HOSTNAME=ip-1.mars.internal\nAFTERBURN_AWS_IPV4_LOCAL=192.0.2.7\nEND\n\
         printf '%s\\n' '[Service]' Type=oneshot RemainAfterExit=yes 'ExecStartPre=/bin/sleep 0.5' \
         'ExecStart=/usr/bin/install -D /usr/lib/afterburn.env /run/metadata/afterburn' \
         >/usr/lib/systemd/system/afterburn.service"
    );
    Booted::on_aws(machine, boots, &[("RIG_IMAGE", &image), ("RIG_META_DATA", &seed.to_string())])
}

#[test]
#[ignore = "needs the rig"]
fn a_value_arrives_in_a_unit_a_command_and_a_file() {
    let booted =
        boot(&Machine::from_yaml(include_str!("machines/metadata.yaml")).unwrap().value, 2);
    let twice = |path, text: &str| booted.expect_texts(path, [text, &text.repeat(2)]);
    twice("/srv/out/unit", &format!("--id={ID}\n{REGION}\n$ip-1\n"));
    twice("/srv/out/command", &format!("{ID}\nip-1\n\"{REGION}\n"));
    twice("/srv/out/reader", "192.0.2.7 2\n");
    let text = format!("{ID} ip-1.mars.internal ip-1 $HOME {{{{ it's }}}}\n{REGION}\n");
    booted.expect("file:/etc/node.conf", json!({"text": text, "links": 2}));
    booted.expect_node("/etc/node.conf", "f 0640 root:app");
    booted.expect("system:hostname", json!({"running": "ip-1"}));
    booted.expect("file:/srv/out/ran", Value::Null);
    // The units name each engine's own source of the values.
    booted.assert_same(&[
        "unit:afterburn.service",
        "file:/etc/systemd/system/user.service*#[st][he]*",
    ]);
}

#[test]
#[ignore = "needs the rig"]
fn a_unit_or_command_fails_for_a_value_that_is_missing_or_would_be_code() {
    let model = "
units:
  - name: user.service
    enabled: true
    metadata: {IP: publicIpv4}
    contents: \"[Service]\\nExecStart=/bin/touch /srv/unitIP\\n[Install]\\nWantedBy=multi-user.target\\n\"
commands:
  - {name: missing, onFailure: continue, metadata: {IP: publicIpv4}, script: touch /srv/commandIP}
  - {name: code, onFailure: continue, metadata: {REGION: region}, script: touch /srv/code; echo REGION}
  - {name: fine, metadata: {ZONE: zone}, script: touch /srv/ZONE}";
    let booted = boot(&machine(model), 1);
    for unit in ["user", "firstboot-command-missing", "firstboot-command-code"] {
        booted.expect(&format!("unit:{unit}.service"), json!({"active": "failed"}));
    }
    for path in ["unit", "command", "code"] {
        booted.expect(&format!("file:/srv/{path}"), Value::Null);
    }
    booted.expect("file:/srv/mars-1a", json!({"type": "f"}));
}

#[test]
#[ignore = "needs the rig"]
fn a_file_is_never_written_with_a_blank() {
    let model = "files: [{path: /etc/address, metadata: {IP: publicIpv4}, content: at IP}]
commands: [{name: later, script: touch /srv/later}]";
    let booted = boot(&machine(model), 1);
    booted.expect("file:/etc/address", Value::Null);
    booted.expect("file:/srv/later", Value::Null);
    expect(&booted.ignition, 1, "unit:firstboot-metadata.service", &json!({"active": "failed"}));
    assert_ne!(booted.cloud_init.errors(), [""; 0]);
}

#[test]
#[ignore = "needs the rig"]
fn azures_values_are_found_deep_in_the_instance_data() {
    let compute = json!({"resourceId": "/subscriptions/S/resourceGroups/My-Group/providers/VM", "resourceGroupName": "My-Group", "zone": "2"});
    let network =
        json!({"interface": [{"ipv4": {"ipAddress": [{"privateIpAddress": "192.0.2.7"}]}}]});
    let seed = json!({"instance-id": "rig", "imds": {"compute": compute, "network": network}});
    let machine = machine(
        "files: [{path: /etc/a, metadata: {A: providerId, B: zone, C: privateIpv4}, content: A B C}]",
    );
    let user_data =
        render(&machine, &Target::for_os(Os::DEBIAN).platform(Platform::AZURE)).unwrap().value;
    let booted = rig::boot(
        rig::Engine::CloudInit,
        user_data.as_bytes(),
        1,
        &[("RIG_META_DATA", &seed.to_string())],
    );
    let text = "azure:///subscriptions/S/resourceGroups/my-group/providers/VM 2 192.0.2.7";
    expect(&booted, 1, "file:/etc/a", &json!({"text": text}));
}

/// Uses the host name in a unit and in a command, and its first label in another.
const NAMED: &str = r#"
units:
  - name: user.service
    enabled: true
    metadata: {NAME: hostname}
    contents: "[Service]\nType=oneshot\nExecStart=/bin/touch /srv/unit-NAME\n[Install]\nWantedBy=multi-user.target\n"
commands:
  - {name: full, onFailure: continue, metadata: {NAME: hostname}, script: touch /srv/full-NAME}
  - {name: short, onFailure: continue, metadata: {NAME: shortHostname}, script: touch /srv/short-NAME}"#;

fn boot_named(engine: Engine, platform: Platform, settings: &[(&str, &str)]) -> rig::Snapshot {
    let mut os = Os::DEBIAN;
    os.has_vmtoolsd = true;
    let target = Target::new(engine).os(os).platform(platform);
    let user_data = render(&machine(NAMED), &target).unwrap().value;
    let (_, on_rig) = ENGINES.into_iter().find(|(it, _)| *it == engine).unwrap();
    rig::boot(on_rig, user_data.as_bytes(), 1, settings)
}

#[test]
#[ignore = "needs the rig"]
fn the_host_name_on_vsphere_comes_from_guestinfo() {
    let metadata =
        "instance-id: \"node-1\"\nlocal-hostname: \"node-1.example\"\nnetwork: {version: 2}";
    let image = format!(
        "cat >/usr/bin/vmtoolsd <<'END'\n#!/bin/sh\ncase $* in\n\
         '--cmd info-get guestinfo.metadata') echo '{metadata}' | base64 -w 0 ;;\n\
         '--cmd info-get guestinfo.metadata.encoding') echo base64 ;;\n\
         *) exit 1 ;;\nesac\nEND\nchmod +x /usr/bin/vmtoolsd\necho localhost >/etc/hostname"
    );
    let settings = [("RIG_IMAGE", &*image), ("RIG_META_DATA", metadata)];
    for (engine, _) in ENGINES {
        let booted = boot_named(engine, Platform::VSPHERE, &settings);
        for name in ["unit-node-1.example", "full-node-1.example", "short-node-1"] {
            expect(&booted, 1, &format!("file:/srv/{name}"), &json!({"type": "f"}));
        }
    }
}

#[test]
#[ignore = "needs the rig"]
fn localhost_is_no_host_name() {
    let settings = [
        ("RIG_IMAGE", "echo localhost >/etc/hostname"),
        ("RIG_META_DATA", "{instance-id: rig, local-hostname: localhost.localdomain}"),
    ];
    for (engine, _) in ENGINES {
        let booted = boot_named(engine, Platform::PROXMOX, &settings);
        for unit in ["user", "firstboot-command-full", "firstboot-command-short"] {
            expect(&booted, 1, &format!("unit:{unit}.service"), &json!({"active": "failed"}));
        }
        assert_eq!(booted.facts(1).keys().find(|it| it.starts_with("file:/srv/")), None);
    }
}
