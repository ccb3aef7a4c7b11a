//! The network's values, rules, merging and canonical form.

use bootstrap_model::{Address, Destination, Layer, Mac, Machine, NamePattern};

fn text(interfaces: &str) -> String {
    format!("firstboot: v1\nnetwork: {{interfaces: [{interfaces}]}}\n")
}

fn machine(interfaces: &str) -> Machine {
    Machine::from_yaml(&text(interfaces)).unwrap().value
}

/// Each error as `code path`, with the path from the list on.
fn errors(interfaces: &str) -> String {
    let found = Machine::from_yaml(&text(interfaces)).err().unwrap_or_default();
    let short = found
        .iter()
        .map(|it| format!("{} {}", it.code, it.path).replace("network.interfaces.", ""));
    Vec::from_iter(short).join(", ")
}

#[test]
fn values_are_checked() {
    for wrong in [
        "10.0.0.1",
        "10.0.0.1/33",
        "010.0.0.1/8",
        "10.0.0.1/+8",
        "0.0.0.0/8",
        "10.0.0.1/0",
        "ff02::1/64",
        " 10.0.0.1/8",
    ] {
        assert!(Address::new(wrong).is_err(), "{wrong}");
    }
    for wrong in ["", "52-54-00-12-34-56", "52:54:00:12:34", "é2:54:00:12:34:5"] {
        assert!(Mac::new(wrong).is_err(), "{wrong}");
    }
    assert!(Destination::new("10.0.0.1/8").is_err() && Destination::new("10.0.0.1").is_ok());
    assert!(Mac::new("41135085296").unwrap_err().to_string().contains("quotes"));
}

#[test]
fn an_unquoted_mac_stays_the_text_that_was_written() {
    let read = machine("{name: a, match: {mac: 52:54:00:12:34:56}}");
    assert_eq!(read.network.interfaces[0].matching.mac.as_deref(), Some("52:54:00:12:34:56"));
    assert!(read.to_yaml().contains("\"52:54:00:12:34:56\""));
}

#[test]
fn a_gateway_has_to_be_reached() {
    let table = [
        ("addresses: [10.0.0.2/24], routes: [{to: default, via: 10.0.0.1}]", ""),
        (
            "addresses: [10.0.0.2/24], routes: [{to: default, via: 10.0.1.1}]",
            "invalid-value 0.routes.0.via",
        ),
        ("addresses: [10.0.0.2/32], routes: [{to: default, via: 10.0.1.1, onLink: true}]", ""),
        ("addresses: [10.0.0.2/32], routes: [{to: default, via: 10.0.1.1}, {to: 10.0.1.1}]", ""),
        (
            "addresses: [10.0.0.2/24], routes: [{to: default, via: 10.0.0.2}]",
            "invalid-value 0.routes.0.via",
        ),
        (
            "addresses: [10.0.0.2/24], routes: [{to: '::/0', via: 10.0.0.1}]",
            "invalid-value 0.routes.0.via",
        ),
        ("addresses: [10.0.0.2/24], routes: [{to: default}]", "invalid-value 0.routes.0"),
        ("dhcp4: true, routes: [{to: 10.1.0.0/16, via: 10.0.1.1}]", ""),
        ("routes: [{to: default, via: 10.0.0.1}]", "invalid-value 0.routes.0.to"),
        ("addresses: ['2001:db8::2/64'], routes: [{to: default, via: 'fe80::1'}]", ""),
        (
            "addresses: ['2001:db8::2/64'], routes: [{to: default, via: '2001:db9::1'}]",
            "invalid-value 0.routes.0.via",
        ),
        (
            "dhcp4: true, routes: [{to: default, via: 10.0.0.1}, {to: 0.0.0.0/0, via: 10.0.0.1}]",
            "duplicate 0.routes.1",
        ),
        ("addresses: [10.0.0.255/24]", "invalid-value 0.addresses.0"),
        ("addresses: [10.0.0.255/31], mtu: 576", ""),
        ("dhcp6: true, mtu: 576", "invalid-value 0.mtu"),
        ("dns: {servers: [10.0.0.1]}", "invalid-value 0.dns"),
    ];
    for (keys, expected) in table {
        assert_eq!(errors(&format!("{{name: a, {keys}}}")), expected, "{keys}");
    }
}

#[test]
fn links_have_to_fit_together() {
    let table = [
        ("{name: a}, {name: a}", "duplicate 1.name"),
        ("{name: a}, {name: b, match: {name: a}}", "duplicate 1"),
        (
            "{name: a, addresses: [10.0.0.2/24]}, {name: b, addresses: [10.0.0.2/8]}",
            "duplicate 1.addresses.0",
        ),
        ("{name: a, addresses: ['fe80::1/64']}, {name: b, addresses: ['fe80::1/64']}", ""),
        (
            "{name: a, match: {mac: '0a:00:00:00:00:01'}}, {name: b, match: {mac: '0A:00:00:00:00:01'}}",
            "duplicate 1.match.mac",
        ),
        ("{name: b, bridge: {members: [a]}}", "not-there 0.bridge.members.0"),
        ("{name: v, vlan: {parent: a, id: 1}}", "not-there 0.vlan.parent"),
        ("{name: a}, {name: v, vlan: {parent: a, id: 4095}}", "invalid-value 1.vlan.id"),
        (
            "{name: a}, {name: v, vlan: {parent: a, id: 1}}, {name: w, vlan: {parent: a, id: 1}}",
            "duplicate 2.vlan.id",
        ),
        (
            "{name: a, mtu: 1500}, {name: v, vlan: {parent: a, id: 1}, mtu: 9000}",
            "invalid-value 1.mtu",
        ),
        ("{name: a, dhcp4: true}, {name: b, bridge: {members: [a]}}", "contradiction 0"),
        (
            "{name: a}, {name: b, bridge: {members: [a]}}, {name: c, bridge: {members: [a]}}",
            "duplicate 2.bridge.members.0",
        ),
        (
            "{name: b, bridge: {members: [v]}}, {name: v, vlan: {parent: b, id: 1}}",
            "contradiction 0",
        ),
        (
            "{name: a}, {name: b, bond: {mode: 802.3ad, members: [a], primary: a}}",
            "invalid-value 1.bond.primary",
        ),
        ("{name: b, bond: {mode: broadcast, members: []}}", "invalid-value 0.bond.members"),
        ("{name: b, bridge: {}, match: {name: a}}", "contradiction 0.bridge"),
        ("{name: a, rename: true}", "invalid-value 0.rename"),
        ("{name: a, setMac: '0a:00:00:00:00:01'}", "invalid-value 0.setMac"),
        ("{name: a-name-of-sixteen}", "invalid-value 0.name"),
        ("{name: a-name-of-sixteen, match: {name: 'en*'}}", ""),
        ("{name: a, bridge: {}, setMac: '01:00:5e:00:00:01'}", "invalid-value 0.setMac"),
        (
            "{name: a, match: {name: 'ens*'}}, {name: ens3.7, vlan: {parent: a, id: 7}}",
            "contradiction 0.match.name",
        ),
        ("{name: '0x1f'}", "invalid-value 0.name"),
        ("{name: lo}", "invalid-value 0.name"),
    ];
    for (interfaces, expected) in table {
        assert_eq!(errors(interfaces), expected, "{interfaces}");
    }
}

#[test]
fn spellings_of_one_network_are_equal() {
    let plain = "{name: a, addresses: ['2001:db8::2/64'], routes: [{to: default, via: 'fe80::1'}]}, {name: b}";
    let spelt_out = "{name: b, optional: true, acceptRa: false, match: {name: b}}, \
        {name: a, acceptRa: false, addresses: ['2001:DB8:0::2/64'], routes: [{to: '::/0', via: 'FE80::1', metric: 1024, table: 254}]}";
    assert_eq!(machine(plain).canonical(), machine(spelt_out).canonical());
    assert_ne!(machine(plain).canonical(), machine(&spelt_out.replace("1024", "1")).canonical());
}

#[test]
fn layers_merge_by_name_and_conflict_over_a_gateway() {
    let merge = |later: &str| {
        let base =
            text("{name: a, addresses: [10.0.0.2/24], routes: [{to: default, via: 10.0.0.1}]}");
        Machine::merge([base.as_str(), later].map(|it| Layer::from_yaml(it).unwrap().value))
    };
    let merged = merge(&text("{name: a, mtu: 1400, addresses: [10.0.0.3/24]}")).unwrap().value;
    let expected = "{name: a, mtu: 1400, addresses: [10.0.0.2/24, 10.0.0.3/24], routes: [{to: default, via: 10.0.0.1}]}";
    assert_eq!(merged, machine(expected));

    assert!(merge(&text("{name: a, routes: [{to: 0.0.0.0/0, via: 10.0.0.1}]}")).is_ok());
    let other = text("{name: a, routes: [{to: default, via: 10.0.0.9}]}");
    assert_eq!(merge(&other).unwrap_err()[0].code, "conflict");
    let replaced =
        merge(&format!("{other}replace: [\"network.interfaces[a].routes\"]")).unwrap().value;
    assert_eq!(replaced.network.interfaces[0].routes[0].via.as_deref(), Some("10.0.0.9"));
}

#[test]
fn a_pattern_matches_as_in_a_shell() {
    let table = [
        ("en*", "ens3", true),
        ("en*", "eth0", false),
        ("*", "a", true),
        ("e*3", "ens33", true),
        ("e*3", "ens34", false),
        ("eth?", "eth10", false),
        ("eth[0-2]", "eth1", true),
        ("eth[02]", "eth1", false),
        ("*a*b", "xaxab", true),
        ("a*", "a", true),
    ];
    for (pattern, name, expected) in table {
        assert_eq!(NamePattern::new(pattern).unwrap().matches(name), expected, "{pattern} {name}");
    }
}
