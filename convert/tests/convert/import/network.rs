//! cloud-init's network-config as input.

use bootstrap_convert::model::{Machine, Network};
use bootstrap_convert::{
    Findings, Format, Input, Os, ReadOptions, Source, Target, inspect, validate,
};

use super::{convert, convert_with, places, read, refusals};

fn network(interfaces: &str) -> Network {
    let text = format!("firstboot: v1\nnetwork: {{interfaces: [{interfaces}]}}");
    Machine::from_yaml(&text).unwrap().value.network
}

#[track_caller]
fn assert_says(text: &str, interfaces: &str) {
    assert_eq!(read(text), Machine::new().network(network(interfaces)), "{text}");
    for os in [Os::FLATCAR, Os::FEDORA_COREOS] {
        convert(text, os).unwrap();
    }
}

#[test]
fn its_keys_mark_it() {
    for text in [
        "version: 2\nethernets: {}",
        "# A comment\n---\nnetwork:\n  version: 1\n  config: []",
        "\u{feff}network:\r\n  config: disabled",
        r#"{"version": 1, "config": []}"#,
        "network:\n  ethernets: {}",
    ] {
        assert_eq!(Format::detect(text).ok(), Some(Format::NetworkConfig), "{text}");
    }
    for text in ["hostname: a\nnetwork: {version: 2}", "version: 2\nservices: {}", "network: host"]
    {
        assert_eq!(Format::detect(text).ok(), None, "{text}");
    }
    assert_eq!(Format::detect("firstboot: v1\nnetwork: {}").ok(), Some(Format::Model));
}

#[test]
fn in_user_data_it_is_sent_to_its_own_file() {
    let text = "#cloud-config\nnetwork:\n  version: 2\n  ethernets: {eth0: {dhcp4: true}}\n";
    let found = validate(&[Source::new("a", text)], &ReadOptions::new(), None);
    assert_eq!(places(&found), ["2 unknown-key network"]);
    assert!(found[0].help.as_ref().unwrap().contains("belongs in a `network-config`"));
    let source = Source::new("a", text).format(Format::NetworkConfig);
    let as_network = Input::read_layers(&[source], &ReadOptions::new()).unwrap();
    assert_eq!(as_network.machine().network, network("{name: eth0, dhcp4: true}"));
}

#[test]
fn version_2_goes_into_the_model() {
    for (devices, interfaces) in [
        (
            "ethernets: {eth0: {addresses: [192.0.2.10/24, '2001:db8::10/64'], gateway4: 192.0.2.1, gateway6: 'fe80::1',
               routes: [{to: 0.0.0.0/0, via: 192.0.2.1}], nameservers: {addresses: [192.0.2.53], search: [example.net.]}}}",
            "{name: eth0, addresses: [192.0.2.10/24, '2001:db8::10/64'], dns: {servers: [192.0.2.53], search: [example.net]},
              routes: [{to: default, via: 192.0.2.1}, {to: default, via: 'fe80::1'}]}",
        ),
        (
            "ethernets: {eth0: {dhcp4: yes, mtu: 1400, optional: true, accept-ra: no,
               routes: [{to: default, via: 192.0.2.1, on-link: true, metric: 5, table: 7}, {to: 203.0.113.0/24, scope: link}]}}",
            "{name: eth0, dhcp4: true, mtu: 1400, optional: true, acceptRa: false,
              routes: [{to: default, via: 192.0.2.1, onLink: true, metric: 5, table: 7}, {to: 203.0.113.0/24}]}",
        ),
        (
            "renderer: NetworkManager, wifis: {}, ethernets: {eth0: {wakeonlan: false, critical: no, dhcp-identifier: duid, link-local: [ipv6],
               dhcp4: true, dhcp4-overrides: {use-dns: true}, dhcp6-overrides: {use-dns: false}, match: {name: eth0}, set-name: eth0}}",
            "{name: eth0, match: {name: eth0}, dhcp4: true}",
        ),
        (
            "ethernets: {id0: {match: {macaddress: '52:54:00:12:34:56'}, macaddress: '52:54:00:12:34:56', set-name: lan}},
             bonds: {bond0: {interfaces: [id0], parameters: {mode: active-backup, primary: id0, mii-monitor-interval: 1s}}},
             vlans: {v7: {id: 7, link: bond0, macaddress: '02:00:00:00:00:01'}}",
            "{name: lan, match: {mac: '52:54:00:12:34:56'}, rename: true},
             {name: bond0, bond: {mode: active-backup, members: [lan], primary: lan, monitorMs: 1000}},
             {name: v7, vlan: {parent: bond0, id: 7}, setMac: '02:00:00:00:00:01'}",
        ),
        (
            "ethernets: {a: {}}, bonds: {b: {interfaces: [a]}}, bridges: {c: {}, d: {parameters: {forward-delay: 4}}}",
            "{name: a}, {name: b, bond: {mode: balance-rr, members: [a], monitorMs: 0}}, {name: c, bridge: {}},
             {name: d, bridge: {stp: true, forwardDelay: 4}}",
        ),
    ] {
        assert_says(&format!("{{version: 2, {devices}}}"), interfaces);
    }
}

#[test]
fn version_1_goes_into_the_model() {
    for (entries, interfaces) in [
        (
            "{type: physical, name: lan, mac_address: '52:54:00:12:34:56', subnets: [{type: ipv6_slaac},
              {type: static, address: 192.0.2.10, netmask: 255.255.255.128, gateway: 192.0.2.200, metric: 9,
               routes: [{network: 203.0.113.0, netmask: 255.255.255.0, gateway: 192.0.2.2}]}]}",
            "{name: lan, match: {mac: '52:54:00:12:34:56'}, rename: true, acceptRa: true, addresses: [192.0.2.10/25],
              routes: [{to: default, via: 192.0.2.200, onLink: true, metric: 9}, {to: 203.0.113.0/24, via: 192.0.2.2, metric: 9}]}",
        ),
        (
            "{type: nameserver, address: 192.0.2.53, search: [example.net]}, {type: route, destination: 203.0.113.0/24, gateway: 10.0.1.1},
             {type: physical, name: a, subnets: [{type: static, address: 10.0.0.2/24, dns_nameservers: [10.0.0.53]}]},
             {type: physical, name: b, subnets: [{type: static, address: 10.0.1.2}]}, {type: physical, name: c, subnets: [{type: dhcp}]}",
            "{name: a, addresses: [10.0.0.2/24], dns: {servers: [10.0.0.53]}},
             {name: b, addresses: [10.0.1.2/24], dns: {servers: [192.0.2.53], search: [example.net]}, routes: [{to: 203.0.113.0/24, via: 10.0.1.1}]},
             {name: c, dhcp4: true}",
        ),
        (
            "{type: physical, name: a, subnets: [{type: dhcp4}]}, {type: nameserver, address: [192.0.2.53]}",
            "{name: a, dhcp4: true, dns: {servers: [192.0.2.53]}}",
        ),
        ("{type: vlan, name: v, vlan_link: a, vlan_id: 7}", "{name: v, vlan: {parent: a, id: 7}}, {name: a}"),
        (
            "{type: bond, name: b, bond_interfaces: [a], params: {bond-mode: 4, bond_miimon: 100, bond-xmit_hash_policy: layer3+4}},
             {type: vlan, name: v, vlan_link: b, vlan_id: 7}, {type: bridge, name: c, bridge_interfaces: [v], params: {bridge_stp: 'off', bridge_fd: 0}}",
            "{name: b, bond: {mode: 802.3ad, members: [a], monitorMs: 100, hashPolicy: layer3+4}}, {name: v, vlan: {parent: b, id: 7}},
             {name: c, bridge: {members: [v]}}, {name: a}",
        ),
    ] {
        assert_says(&format!("{{version: 1, config: [{entries}]}}"), interfaces);
    }
}

const BEYOND: &str = "network:
  version: 2
  ethernets:
    eth0:
      match:
        driver: virtio_net
      dhcp4: true
      dhcp4-overrides:
        use-dns: false
      routing-policy: [{from: 192.0.2.0/24, table: 7}]
  wifis:
    wlan0: {access-points: {home: {password: hunter2hunter2}}}
";

#[test]
fn what_the_model_lacks_keeps_the_whole_document_for_cloud_init() {
    let machine = read(BEYOND);
    let body = BEYOND.replace("network:\n", "").replace("\n  ", "\n    ");
    assert_eq!(machine, read(&format!("firstboot: v1\nnative:\n  networkConfig:\n  {body}")));
    assert!(machine.network.is_empty());
    assert!(convert(BEYOND, Os::UBUNTU).unwrap().value.contains("routing-policy"));
    let keys = [
        "ethernets.eth0.match.driver",
        "ethernets.eth0.dhcp4-overrides.use-dns",
        "ethernets.eth0.routing-policy",
        "wifis",
    ];
    let expected = [6, 9, 10, 11]
        .iter()
        .zip(keys)
        .map(|(line, key)| format!("{line} unsupported network.{key}"));
    assert_eq!(refusals(BEYOND, Os::FLATCAR), Vec::from_iter(expected));
    // A model file that was made from it still knows all of it.
    let again = refusals(&machine.to_yaml(), Os::FLATCAR);
    assert!(
        again.len() == 4
            && again
                .iter()
                .zip(keys)
                .all(|(it, key)| it.ends_with(&format!("native.networkConfig.{key}")))
    );
    let mut options = ReadOptions::new();
    options.skip = keys.map(|key| format!("network.{key}")).into();
    assert!(
        convert_with(BEYOND, &options, &Target::for_os(Os::FLATCAR))
            .unwrap()
            .value
            .contains("eth0.network")
    );
}

#[test]
fn each_other_refusal_names_its_key() {
    let entry = |entry: &str| format!("version: 1\nconfig:\n- {{{entry}}}");
    let card = |card: &str| format!("version: 2\nethernets:\n  a: {{{card}}}");
    for (text, expected) in [
        ("network:\n  config: disabled".into(), "2 unsupported network.config"),
        ("version: 2\nethernets: {}".into(), "1 unsupported version"),
        (card("macaddress: '02:00:00:00:00:01'"), "3 unsupported ethernets.a.macaddress"),
        (card("match: {name: 'en*'}, set-name: b"), "3 unsupported ethernets.a.set-name"),
        (card("link-local: []"), "3 unsupported ethernets.a.link-local"),
        (card("mtu: 70000"), "3 unsupported ethernets.a.mtu"),
        (
            card("dhcp4: true, nameservers: {search: ['~.']}"),
            "3 unsupported ethernets.a.nameservers.search.0",
        ),
        (entry("type: infiniband, name: ib0"), "3 unsupported config.0"),
        (
            entry("type: physical, name: a, subnets: [{type: dhcp, control: manual}]"),
            "3 unsupported config.0.subnets.0.control",
        ),
        (
            entry("type: physical, name: a, subnets: [{type: dhcp, metric: 5}]"),
            "3 unsupported config.0.subnets.0.metric",
        ),
        (
            entry("type: bond, name: b, bond_interfaces: [a], params: {bond-min_links: 2}"),
            "3 unsupported config.0.params.bond-min_links",
        ),
        (
            entry("type: route, destination: 203.0.113.0/24, gateway: 192.0.2.1"),
            "3 unsupported config.0",
        ),
    ] {
        assert_eq!(refusals(&text, Os::FEDORA_COREOS), [expected], "{text}");
    }
}

#[test]
fn the_models_rules_point_at_the_authors_lines() {
    let text = "network:
  version: 2
  ethernets:
    eth0:
      addresses: [192.0.2.10/24]
      gateway4: 198.51.100.1
    eth1:
      addresses:
        - 192.0.2.10/24
";
    let expected = [
        "6 invalid-value network.ethernets.eth0.gateway4",
        "9 duplicate network.ethernets.eth1.addresses.0",
    ];
    assert_eq!(refusals(text, Os::FLATCAR), expected);
    let warnings = convert(text, Os::UBUNTU).unwrap().warnings;
    let warnings: Findings = warnings.into_iter().filter(|it| it.code != "deprecated").collect();
    assert_eq!(places(&warnings), expected);
}

#[test]
fn as_a_layer_it_merges_with_the_others() {
    let config = Source::new(
        "network-config",
        "version: 2\nethernets:\n  eth0:\n    dhcp4: true\n    mtu: 1400\n",
    );
    let with = |model: &'static str| {
        Input::read_layers(&[Source::new("model", model), config.clone()], &ReadOptions::new())
    };
    let merged =
        with("firstboot: v1\nnetwork: {interfaces: [{name: eth0, optional: true}]}").unwrap();
    assert_eq!(
        merged.machine().network,
        network("{name: eth0, dhcp4: true, mtu: 1400, optional: true}")
    );
    let conflict =
        with("firstboot: v1\nnetwork: {interfaces: [{name: eth0, mtu: 9000}]}").unwrap_err();
    assert!(places(&conflict).contains(&"5 conflict ethernets.eth0.mtu".into()), "{conflict}");
}

#[test]
fn a_native_section_is_held_to_the_same_rules() {
    let with = |card: &str| {
        format!(
            "firstboot: v1\nnative:\n  networkConfig:\n    version: 2\n    ethernets:\n      eth0: {{{card}}}\n"
        )
    };
    for os in [Os::UBUNTU, Os::FLATCAR] {
        assert_eq!(
            refusals(&with("dhcp: true"), os),
            ["6 unknown-key native.networkConfig.ethernets.eth0.dhcp"]
        );
    }
    assert!(convert(&with("dhcp4: true"), Os::FLATCAR).unwrap().value.contains("eth0.network"));
}

#[test]
fn what_a_system_without_netplan_loses_is_named() {
    let about_policy = |os| {
        let found = places(&Findings::of(convert(BEYOND, os)));
        Vec::from_iter(found.into_iter().filter(|it| it.ends_with("routing-policy")))
    };
    assert_eq!(
        about_policy(Os::FEDORA),
        ["10 ignored-value network.ethernets.eth0.routing-policy"]
    );
    assert_eq!(about_policy(Os::UBUNTU), [""; 0]);
}

#[test]
fn inspecting_shows_its_addresses_and_not_its_passwords() {
    let text = BEYOND.replace("dhcp4: true", "addresses: [192.0.2.10/24]");
    let shown =
        inspect(&[Source::new("a", &text)], &ReadOptions::new(), None).unwrap().value.to_string();
    assert!(shown.contains("192.0.2.10/24") && !shown.contains("hunter2"), "{shown}");
}
