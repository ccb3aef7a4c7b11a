//! The network's files, for any generated network and beside the author's own.

use arbitrary::{Arbitrary, Unstructured};
use bootstrap_convert::model::{Machine, Network};
use bootstrap_convert::{Delivery, Input, Os, ReadOptions, Source, Target, inspect, render};
use proptest::prelude::*;

use crate::{machine, summary};

fn networks() -> impl Strategy<Value = Machine> {
    let draw = |bytes: Vec<u8>| {
        Machine::new().network(Network::arbitrary(&mut Unstructured::new(&bytes)).unwrap())
    };
    prop::collection::vec(any::<u8>(), 0..200).prop_map(draw)
}

proptest! {
    #![proptest_config(testkit::seeded(200))]

    #[test]
    fn any_network_renders_for_every_system_or_is_refused_by_name(machine in networks()) {
        prop_assert!(machine.validate().is_empty(), "{}", machine.validate());
        for os in Os::ALL {
            match render(&machine, &Target::for_os(os.clone())) {
                Ok(rendered) => {
                    let read = Input::read(rendered.value.as_bytes(), &ReadOptions::new()).unwrap();
                    prop_assert_eq!(read.machine().canonical(), machine.canonical());
                }
                Err(refusal) => {
                    prop_assert_eq!(os.network_manager.as_deref(), Some("NetworkManager"));
                    prop_assert!(summary(&refusal).iter().all(|it| it.ends_with(".bond.primary")), "{}", refusal);
                }
            }
        }
    }

    /// The names and MAC addresses are such as YAML would take for numbers, booleans or nothing.
    #[test]
    fn our_network_config_reads_back_as_its_network(machine in networks()) {
        let rendered = render(&machine, &Target::for_os(Os::UBUNTU).delivery(Delivery::NetworkConfig));
        if let Err(refusal) = &rendered {
            let is_unsayable = |it: &String| [".dhcp6", ".name", ".rename"].iter().any(|key| it.ends_with(key));
            prop_assert!(summary(refusal).iter().all(is_unsayable), "{}", refusal);
            return Ok(());
        }
        let rendered = rendered.unwrap().value;
        let read = Input::read(rendered.network_config().unwrap(), &ReadOptions::new()).unwrap();
        prop_assert_eq!(read.machine().canonical(), machine.canonical());
    }
}

#[test]
fn no_name_can_hold_a_sign_of_any_format() {
    for sign in [
        " ", "\\n", "=", ";", ",", "#", "'", "\\\"", "$", "`", "/", ":", "%", "{", "\\\\", "!", "|",
    ] {
        for keys in [
            "name: \"aXb\"",
            "name: a, match: {name: \"aXb\"}",
            "name: a, dhcp4: true, dns: {search: [\"aXb\"]}",
        ] {
            let text = format!(
                "firstboot: v1\nnetwork: {{interfaces: [{{{}}}]}}",
                keys.replace('X', sign)
            );
            assert_eq!(Machine::from_yaml(&text).unwrap_err()[0].code, "invalid-value", "{text}");
        }
    }
}

#[test]
fn a_file_of_the_authors_for_the_same_link_is_refused() {
    let table = [
        (Os::FLATCAR, "systemd/network/10-a.network", "[Match]\\nName=LINK"),
        (
            Os::FEDORA_COREOS,
            "NetworkManager/system-connections/a.nmconnection",
            "[connection]\\ninterface-name=LINK",
        ),
        (
            Os::UBUNTU,
            "netplan/60-a.yaml",
            "network:\\n  ethernets:\\n    LINK:\\n      dhcp4: true",
        ),
    ];
    for (os, path, content) in table {
        let body = format!(
            "network: {{interfaces: [{{name: eth0}}]}}\nfiles: [{{path: /etc/{path}, content: \"{content}\"}}]"
        );
        let attempt =
            |link| render(&machine(&body.replace("LINK", link)), &Target::for_os(os.clone()));
        assert_eq!(summary(&attempt("eth0").unwrap_err())[0], "contradiction network.interfaces.0");
        assert!(attempt("eth1").is_ok());
        if os == Os::UBUNTU {
            let seed = Target::for_os(os).delivery(Delivery::NoCloud);
            assert!(render(&machine(&body.replace("LINK", "eth0")), &seed).is_err());
        }
    }
    let with_pattern = |name| {
        let file = format!(
            "{{path: /etc/systemd/network/{name}.network, content: \"[Match]\\nName=wl* et*\"}}"
        );
        render(
            &machine(&format!("network: {{interfaces: [{{name: eth0}}]}}\nfiles: [{file}]")),
            &Target::for_os(Os::FLATCAR),
        )
    };
    assert!(with_pattern("00-a").is_err() && with_pattern("90-a").is_ok());
}

#[test]
fn network_manager_refuses_a_name_server_that_it_would_drop() {
    let machine =
        machine("network: {interfaces: [{name: a, dhcp6: true, dns: {servers: [10.0.0.1]}}]}");
    let refusal = render(&machine, &Target::for_os(Os::FEDORA_COREOS)).unwrap_err();
    assert_eq!(summary(&refusal), ["unsupported network.interfaces.0.dns.servers.0"]);
    assert!(render(&machine, &Target::for_os(Os::FLATCAR)).is_ok());
}

#[test]
fn inspect_shows_the_network_and_nothing_else_that_is_named_like_it() {
    let text = "firstboot: v1\nnetwork: {interfaces: [{name: a, addresses: [192.0.2.10/24], routes: [{to: default, via: 192.0.2.1}]}]}\n\
        native: {cloudConfig: {wireguard: {interfaces: [{name: wg0, config_path: /etc/wg0.conf, content: hunter2}]}}}";
    let report =
        inspect(&[Source::new("a", text)], &ReadOptions::new(), None).unwrap().value.to_string();
    assert!(
        report.contains("192.0.2.10/24") && report.contains("via") && !report.contains("hunter2"),
        "{report}"
    );
}

#[test]
fn an_imported_ipv6_address_without_a_gateway_keeps_its_routers() {
    let accepts = |more: &str| {
        let text =
            format!("version: 2\nethernets: {{eth0: {{addresses: ['2001:db8::2/64']{more}}}}}\n");
        Input::read(&text, &ReadOptions::new()).unwrap().machine().network.interfaces[0]
            .accepts_ra()
    };
    assert!(
        accepts("")
            && !accepts(", accept-ra: false")
            && !accepts(", routes: [{to: '::/0', via: 'fe80::1'}]")
    );
}

#[test]
fn a_pattern_loses_to_an_entry_that_names_the_card() {
    let machine = machine(
        "network: {interfaces: [{name: any, match: {name: 'en*'}, dhcp4: true}, {name: ens4}]}",
    );
    let table = [
        (Os::AMAZON_LINUX, ["05-firstboot-~any.network", "05-firstboot-ens4.network"]),
        (Os::FEDORA, ["autoconnect-priority=998", "autoconnect-priority=999"]),
        (Os::UBUNTU, ["01-any", "00-ens4"]),
    ];
    for (os, parts) in table {
        let text =
            String::from_utf8(render(&machine, &Target::for_os(os)).unwrap().value.into_bytes())
                .unwrap();
        assert!(parts.iter().all(|it| text.contains(it)), "{text}");
    }
}
