//! One description under each manager and each engine, on veth links.

use bootstrap_convert::Engine;
use bootstrap_convert::model::Machine;
use serde_json::{Value, json};
use testkit::network::{Guest, Manager};
use testkit::rig::Snapshot;

use super::{
    AMAZON_LINUX, DEBIAN_WITH_IGNITION, FEDORA_COREOS, FLATCAR, RHEL, System, UBUNTU, boots,
    expect_network, link,
};
use crate::machine;

/// Wherever the machine wants no lease or no advertisement, the peer offers one.
const LINKS: &str = "dhcp4 dhcp4 dhcp4 dhcp4 ra dhcp6 silent dhcp4 ra dhcp4";
const AWAITED: &str = "ens14=dhcp6 ens14=slaac ens15=dhcp6 ens17=dhcp4";

fn expected() -> Value {
    json!({
        "link:ens10": link(json!({
            "mtu": 1400,
            "addresses": ["10.77.10.5/24", "10.77.10.6/24", "2001:db8:10::5/64"],
            "static_routes": [
                "0.0.0.0/0 via 10.77.10.1 metric 0",
                "192.0.2.0/25 via 10.99.0.1 metric 0 onlink",
                "192.0.2.128/25 metric 0",
                "198.51.100.0/24 via 10.77.10.1 metric 50",
                "198.51.100.0/24 via 10.77.10.2 metric 0 table 7",
                "2001:db8:aa::/48 via 2001:db8:10::1 metric 1024",
                "::/0 via 2001:db8:10::1 metric 20",
            ],
            "dns": ["10.77.10.54", "10.77.10.53", "2001:db8:10::53"],
            "search": ["b.example", "a.example"],
            "reaches": ["10.77.10.1", "2001:db8:10::1"],
        })),
        "link:ens11": link(json!({"master": "br0"})),
        "link:br0": link(json!({
            "kind": "bridge", "mac": "02:00:00:00:00:11", "addresses": ["10.77.11.5/24"], "reaches": ["10.77.11.1"],
        })),
        "link:ens12": link(json!({})),
        "link:ens13": link(json!({
            "addresses": ["2001:db8:13::5/64"], "dns": ["2001:db8:13::53"], "search": ["six.example"],
            "reaches": ["2001:db8:13::1"],
        })),
        "link:ens14": link(json!({
            "addresses": ["dhcp6", "slaac"], "gateways": ["::/0 via fe80::5054:ff:fe00:214 metric 100"],
            "reaches": ["2001:db8:14::1"],
        })),
        // Only an advertisement would tell it that the peer is on the link.
        "link:ens15": {"addresses": ["dhcp6"], "gateways": []},
        "link:ens16": link(json!({})),
        "link:ens17": link(json!({
            "addresses": ["dhcp4"], "gateways": ["0.0.0.0/0 via 10.77.17.1 metric 100"],
            "dns": ["10.77.17.53", "203.0.113.53"], "search": ["dhcp.example"], "reaches": ["10.77.17.1"],
        })),
        "link:ens18": link(json!({"addresses": ["10.77.18.5/24"], "reaches": ["10.77.18.1"]})),
        "network:far": {"reaches": ["203.0.113.1", "2001:db8:ffff::1"]},
        "file:/var/tmp/fetched": {"text": "10.77.10.5\n10.77.11.5\n2001:db8:13::5\n10.77.18.5\n"},
    })
}

/// How a guest is given its machine.
type Way = fn(System, Guest<'_>, &Machine) -> Snapshot;

fn user_data(system: System, guest: Guest<'_>, machine: &Machine) -> Snapshot {
    guest.boot(&system.user_data(machine))
}

fn seed(system: System, guest: Guest<'_>, machine: &Machine) -> Snapshot {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in system.seed(machine).files() {
        std::fs::write(folder.path().join(name), bytes).unwrap();
    }
    guest.boot_seed(folder.path())
}

fn every_link(system: System, way: Way) {
    let mut machine = Machine::from_yaml(include_str!("links.yaml")).unwrap().value;
    let (mut facts, mut awaited) = (expected(), AWAITED.to_owned());
    // Ignition downloads in the initramfs, where these files do not count.
    if system.engine == Engine::CloudInit {
        let download = "files: [{path: /var/tmp/downloaded, source: {url: 'http://203.0.113.1/'}}]";
        machine.files = crate::machine(download).files;
        facts["file:/var/tmp/downloaded"] = json!({"text": "10.77.10.5\n"});
    }
    // With netplan the image has DHCP only on its first link.
    facts["link:ens19"] = json!({"addresses": []});
    if system.manager != Manager::Netplan {
        awaited += " ens19=dhcp4";
        facts["link:ens19"] = json!({"addresses": ["dhcp4"], "reaches": ["10.77.19.1"]});
    }
    expect_network(&way(system, system.guest(LINKS, &awaited), &machine), 2, &facts);
}

/// cloud-init's own DHCP is on the first link, and it no longer writes that at the second boot.
fn other_links(system: System) {
    let machine = machine(
        "network:
           interfaces:
           - {name: inner, match: {mac: '52:54:00:00:00:11'}, addresses: [10.77.11.5/24]}
           - {name: spare, match: {name: 'ens1[23]'}, mtu: 1400}",
    );
    let facts = json!({
        "link:ens10": {"addresses": ["dhcp4"], "dns": ["203.0.113.53"], "reaches": ["10.77.10.1"]},
        "link:ens11": link(json!({"addresses": ["10.77.11.5/24"], "reaches": ["10.77.11.1"]})),
        "link:ens12": link(json!({"mtu": 1400})),
        "link:ens13": link(json!({"mtu": 1400})),
    });
    let guest = system.guest("dhcp4 dhcp4 dhcp4 dhcp4", "ens10=dhcp4");
    expect_network(&user_data(system, guest, &machine), 2, &facts);
}

/// The first boot waits for the image's own DHCP to give up, which takes up to two minutes.
fn no_server(system: System) {
    let machine = machine("network: {interfaces: [{name: ens10, addresses: [10.77.10.5/24]}]}");
    let facts = json!({"link:ens10": link(json!({"addresses": ["10.77.10.5/24"], "reaches": ["10.77.10.1"]}))});
    expect_network(&user_data(system, system.guest("silent", ""), &machine), 2, &facts);
}

boots! {
    every_link_on_fedora_coreos: every_link(FEDORA_COREOS, user_data);
    every_link_on_flatcar: every_link(FLATCAR, user_data);
    every_link_on_debian_with_ignition: every_link(DEBIAN_WITH_IGNITION, user_data);
    every_link_on_rhel: every_link(RHEL, user_data);
    every_link_on_amazon_linux: every_link(AMAZON_LINUX, user_data);
    every_link_on_ubuntu: every_link(UBUNTU, user_data);
    every_link_from_a_seed_on_rhel: every_link(RHEL, seed);
    every_link_from_a_seed_on_amazon_linux: every_link(AMAZON_LINUX, seed);
    every_link_from_a_seed_on_ubuntu: every_link(UBUNTU, seed);
    only_the_unnamed_link_keeps_its_dhcp_on_rhel: other_links(RHEL);
    only_the_unnamed_link_keeps_its_dhcp_on_amazon_linux: other_links(AMAZON_LINUX);
    only_the_unnamed_link_keeps_its_dhcp_on_ubuntu: other_links(UBUNTU);
    slow_user_data_alone_needs_no_server_on_rhel: no_server(RHEL);
    slow_user_data_alone_needs_no_server_on_amazon_linux: no_server(AMAZON_LINUX);
    slow_user_data_alone_needs_no_server_on_ubuntu: no_server(UBUNTU);
}
