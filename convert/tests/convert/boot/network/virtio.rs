//! Renamed cards, VLANs and bonds, in the virtual machine. A boot takes more than a minute.

use bootstrap_convert::model::Machine;
use serde_json::{Value, json};

use super::{
    AMAZON_LINUX, DEBIAN_WITH_IGNITION, FEDORA_COREOS, FLATCAR, RHEL, System, UBUNTU, boots,
    expect_network, link,
};

const LINKS: &str = "dhcp4 dhcp4 same dhcp4 dhcp4";

fn machine() -> Machine {
    Machine::from_yaml(include_str!("virtio.yaml")).unwrap().value
}

fn expected() -> Value {
    json!({
        "link:uplink": link(json!({
            "mac": "52:54:00:00:00:10", "mtu": 1400, "addresses": ["10.77.10.5/24"], "dns": ["10.77.10.53"],
            "static_routes": ["0.0.0.0/0 via 10.77.10.1 metric 0"], "reaches": ["10.77.10.1"],
        })),
        "link:ens11": link(json!({"mac": "52:54:00:00:00:11", "master": "bond0"})),
        "link:right": link(json!({"mac": "52:54:00:00:00:12", "master": "bond0"})),
        "link:bond0": link(json!({
            "kind": "bond", "mode": "active-backup", "primary": "right", "miimon": 50, "downdelay": 100,
            "addresses": ["10.77.11.5/24"], "reaches": ["10.77.11.1"],
        })),
        "link:bond0.42": link(json!({
            "kind": "vlan", "id": 42, "parent": "bond0", "mtu": 1300, "addresses": ["10.42.11.5/24"],
            "reaches": ["10.42.11.1"],
        })),
        "link:ens13": {"addresses": ["dhcp4"], "reaches": ["10.77.13.1"]},
        "link:tagged": link(json!({"kind": "vlan", "id": 42, "parent": "ens13", "master": "br0"})),
        "link:br0": link(json!({"stp_state": 0, "addresses": ["10.42.13.5/24"], "reaches": ["10.42.13.1"]})),
        "link:ens14": link(json!({"addresses": ["10.77.14.5/24"], "reaches": ["10.77.14.1"]})),
        "file:/var/tmp/fetched": {"text": "10.77.10.5\n10.77.11.5\n10.42.11.5\n10.42.13.5\n10.77.14.5\n"},
    })
}

fn boot(system: System, input: &[u8], boots: usize) {
    expect_network(&system.guest(LINKS, "ens13=dhcp4").boot_vm(input, boots), boots, &expected());
}

fn from_user_data(system: System) {
    boot(system, &system.user_data(&machine()), 2);
}

fn from_an_image(system: System, boots: usize) {
    boot(system, &system.seed(&machine()).image().unwrap(), boots);
}

boots! {
    cloud_init_applies_the_network_of_a_seed_image: from_an_image(UBUNTU, 1);
    slow_image_on_rhel: from_an_image(RHEL, 2);
    slow_image_on_amazon_linux: from_an_image(AMAZON_LINUX, 2);
    slow_user_data_on_fedora_coreos: from_user_data(FEDORA_COREOS);
    slow_user_data_on_flatcar: from_user_data(FLATCAR);
    slow_user_data_on_debian_with_ignition: from_user_data(DEBIAN_WITH_IGNITION);
    slow_user_data_on_rhel: from_user_data(RHEL);
    slow_user_data_on_amazon_linux: from_user_data(AMAZON_LINUX);
    slow_user_data_on_ubuntu: from_user_data(UBUNTU);
}
