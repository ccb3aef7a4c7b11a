//! network-config and meta-data.

mod verdicts;

use cloudinit_types::network::{MetaData, NetworkConfig, v1};
use cloudinit_types::{Findings, Value};
use serde_json::Value as Json;

use crate::brief;

const V1: &str = include_str!("v1.yaml");
const V2: &str = include_str!("v2.yaml");

fn read(text: &str) -> NetworkConfig {
    text.parse().unwrap()
}

fn found(text: &str) -> Vec<String> {
    brief(&Findings::of(NetworkConfig::from_yaml(text)))
}

fn wrapped(text: &str) -> String {
    text.lines().fold("network:\n".into(), |all, line| all + "  " + line + "\n")
}

#[test]
fn every_key_is_written_back_typed_or_not() {
    for text in
        [V1, V2, "config: disabled\n", "version: 2\nwifis: {wlan0: {access-points: {home: {}}}}\n"]
    {
        let (config, tree) = (read(text), |text: &str| serde_yaml::from_str::<Json>(text).unwrap());
        assert_eq!(tree(&config.to_yaml().unwrap()), tree(text));
        assert_eq!(tree(&config.to_wrapped_yaml().unwrap()), tree(&wrapped(text)));
        assert_eq!(serde_yaml::from_str::<NetworkConfig>(text).unwrap(), config);
    }
}

#[test]
fn a_document_reads_the_same_however_it_is_saved() {
    for text in [V1, V2] {
        let forms = [
            wrapped(text),
            text.replace('\n', "\r\n"),
            format!("\u{feff}{text}"),
            text.trim_end().into(),
        ];
        forms.iter().for_each(|form| assert_eq!(read(form), read(text)));
    }
}

#[test]
fn text_that_looks_like_something_else_is_quoted() {
    let card = v1::Entry::physical("no").mac_address("52:54:00:12:34:56");
    let text = NetworkConfig::from(v1::Config::default().config(card)).to_yaml().unwrap();
    let expected = "version: 1\nconfig:\n  - type: physical\n    name: \"no\"\n    mac_address: \"52:54:00:12:34:56\"\n";
    assert_eq!(text, expected);
}

#[test]
fn a_mac_that_is_a_number_gets_one_finding_at_its_line() {
    for (text, line) in [(V1, 5), (V2, 5), (&wrapped(V2), 6)] {
        let text = text.replace("\"52:54:00:12:34:56\"", "52:54:00:12:34:56");
        let findings = NetworkConfig::from_yaml(&text).unwrap_err();
        let errors = Vec::from_iter(findings.iter().filter(|it| it.is_error()));
        assert_eq!(errors.len(), 1, "{findings}");
        assert!(errors[0].message.contains("MAC address for a number"), "{findings}");
        assert_eq!(errors[0].position.unwrap().line, line);
        // A letter, or a pair above 59, leaves it text.
        read(&text.replace(":34:", ":64:"));
    }
}

#[test]
fn faults_of_the_whole_document() {
    for (text, expected) in [
        ("", &["error missing-key"][..]),
        ("network: {ethernets: {}}", &["error missing-key network"]),
        ("version: '2'", &["error unknown-version version"]),
        ("network: {version: 3}", &["error unknown-version network.version"]),
        ("network: disabled", &["error wrong-type network"]),
        ("version: 1", &["error missing-key"]),
        ("network: {config: disabled}", &[]),
        ("network: {version: 2}\nethernets: {}", &["warning unknown-key ethernets"]),
        ("version: 2\nethernets:\n  eth0:", &["error empty-value ethernets.eth0"]),
        ("version: 2\nethernet: {}", &["error unknown-key ethernet"]),
        ("version: 2\nethernets: {renderer: NetworkManager, eth0: {}}", &[]),
        ("version: 2\nwifis: {wlan0: {}}\nvlans: {v: {id: 1, link: wlan0}}", &[]),
        (
            "version: 2\nvlans: {v: {id: 4095, link: eth0}}",
            &["error invalid-value vlans.v.id", "error not-there vlans.v.link"],
        ),
        ("version: 2\nethernets: {a: {}}\nbonds: {a: {}}", &["error duplicate bonds.a"]),
        ("version: 2\nethernets: {'en*': {}}", &["error invalid-value ethernets.en*"]),
        (
            "version: 2\nethernets: {a: {}}\nbonds: {b: {interfaces: [a]}}\nbridges: {c: {interfaces: [a]}}",
            &["error conflicting-keys bridges.c.interfaces.0"],
        ),
    ] {
        assert_eq!(found(text), expected, "{text}");
    }
}

#[test]
fn faults_of_an_entry() {
    for (entry, expected) in [
        ("type: physical", "error missing-key config.0"),
        ("type: physical, name: a-name-of-16-char", "error invalid-value config.0.name"),
        (
            "type: physical, name: a, mac_address: 52-54-00-12-34-56",
            "error invalid-value config.0.mac_address",
        ),
        ("type: physical, name: a, vlan_id: 1", "warning unknown-key config.0.vlan_id"),
        (
            "type: physical, name: a, subnets: [{type: static}]",
            "error missing-key config.0.subnets.0",
        ),
        (
            "type: physical, name: a, subnets: [{type: static, address: 192.0.2.1/33}]",
            "error invalid-value config.0.subnets.0.address",
        ),
        ("type: infiniband, name: a", "warning schema-violation config.0.type"),
        (
            "type: bond, name: a, bond_interfaces: [], params: {bond-lacp-rate: fast}",
            "warning unknown-key config.0.params.bond-lacp-rate",
        ),
        (
            "type: bridge, name: a, bridge_interfaces: [], params: {bridge_stp: off}",
            "warning schema-violation config.0.params.bridge_stp",
        ),
        (
            "type: bridge, name: a, bridge_interfaces: [], params: {bridge_stp: maybe}",
            "error invalid-value config.0.params.bridge_stp",
        ),
        (
            "type: nameserver, address: 192.0.2.53, search: example.net",
            "warning schema-violation config.0.search",
        ),
        (
            "type: nameserver, address: 192.0.2.53, interface: a",
            "error not-there config.0.interface",
        ),
        ("type: route, network: 192.0.2.0/24, gateway: 192.0.2.1", "error missing-key config.0"),
    ] {
        assert_eq!(found(&format!("version: 1\nconfig: [{{{entry}}}]")), [expected], "{entry}");
    }
}

#[test]
fn faults_of_a_card() {
    for (card, expected) in [
        ("dhcp: true", "error unknown-key ethernets.a.dhcp"),
        ("dhcp4: 'no'", "warning misread-value ethernets.a.dhcp4"),
        ("dhcp-identifier: serial", "error invalid-value ethernets.a.dhcp-identifier"),
        ("addresses: [192.0.2.10]", "error invalid-value ethernets.a.addresses.0"),
        ("gateway4: 192.0.2.1", "warning deprecated ethernets.a.gateway4"),
        ("set-name: b", "error missing-key ethernets.a.set-name"),
        (
            "routes: [{to: '::/0', via: 192.0.2.1}]",
            "error conflicting-keys ethernets.a.routes.0.via",
        ),
        ("routes: [{to: default, scope: global}]", "error missing-key ethernets.a.routes.0"),
        (
            "nameservers: {addresses: ['192.0.2.53 192.0.2.54']}",
            "error invalid-value ethernets.a.nameservers.addresses.0",
        ),
    ] {
        assert_eq!(
            found(&format!("version: 2\nethernets: {{a: {{{card}}}}}")),
            [expected],
            "{card}"
        );
    }
}

#[test]
fn what_is_lost_without_netplan_is_named() {
    let NetworkConfig::V2(mut config) = read(V2) else { panic!("not of version 2") };
    config.extra.insert("tunnels".into(), Value::Mapping(Box::default()));
    let expected = [
        "error unsupported tunnels",
        "warning ignored-value ethernets.id0.ipv6-privacy",
        "warning ignored-value ethernets.id0.ipv6-mtu",
        "warning ignored-value ethernets.id0.routes.0.on-link",
        "warning ignored-value bridges.br0.dhcp-identifier",
    ];
    assert_eq!(brief(&config.without_netplan()), expected);
}

#[test]
fn a_prefix_has_many_spellings() {
    for (address, netmask, expected) in [
        ("192.0.2.1", None, Some(24)),
        ("2001:db8::1", None, Some(64)),
        ("192.0.2.1/25", Some("255.0.0.0"), Some(25)),
        ("192.0.2.1/255.255.0.0", None, Some(16)),
        ("192.0.2.1", Some("30"), Some(30)),
        ("192.0.2.1", Some("0.0.0.0"), Some(0)),
        ("2001:db8::1", Some("ffff:ffff:ffff::"), Some(48)),
        ("192.0.2.1", Some("255.0.255.0"), None),
        ("192.0.2.1", Some("ffff::"), None),
    ] {
        let subnet = v1::Subnet::new(v1::SubnetKind::Static).address(address).netmask(netmask);
        assert_eq!(subnet.prefixed_address().map(|it| it.1), expected, "{address} {netmask:?}");
    }
}

#[test]
fn meta_data_keeps_its_own_keys() {
    let text = "instance-id: \"007\"\nlocal-hostname: web-1\nrack: 4\n";
    let read = MetaData::from_yaml(text).unwrap();
    assert_eq!((read.value.to_yaml().unwrap().as_str(), read.warnings.len()), (text, 0));
    assert_eq!(MetaData::from_yaml("").unwrap().value, MetaData::default());
    let misread = MetaData::from_yaml(&text.replace('"', "")).unwrap_err();
    assert_eq!(brief(&misread), ["error misread-value instance-id"]);
}

#[test]
#[cfg(feature = "schemars")]
#[ignore = "needs jsonschema"]
fn the_json_schema_takes_each_form_and_not_a_wrong_type() {
    let right = [V1, V2, &wrapped(V1), &wrapped(V2), "network: {config: disabled}"];
    let wrong = [
        "version: 3",
        "version: 1",
        &V1.replace("9000", "big"),
        &wrapped(&V2.replace("9000", "big")),
    ];
    let documents =
        Vec::from_iter(right.iter().chain(&wrong).map(|it| serde_yaml::from_str(it).unwrap()));
    let faults =
        testkit::schema_faults(&cloudinit_types::network::json_schema().to_value(), &documents);
    let passes = Vec::from_iter(faults.iter().map(Json::is_null));
    assert_eq!(passes, [&[true; 5][..], &[false; 4]].concat(), "{faults:?}");
}
