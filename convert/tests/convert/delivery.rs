//! Seeds, guestinfo, and the network of the initramfs.

use std::collections::BTreeMap;

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use bootstrap_convert::document::gzip;
use bootstrap_convert::{Delivery, Engine, Os, Pack, Platform, Policy, Seed, Target, render};

use crate::{machine, summary};

const CARD: &str = "{name: ens3, addresses: [192.0.2.10/24], routes: [{to: default, via: 192.0.2.1}], dns: {servers: [192.0.2.53]}}";
const DOWNLOAD: &str = "files: [{path: /etc/a, source: {url: 'https://example.net/a'}}]";

fn body(interfaces: &str, rest: &str) -> String {
    format!("hostname: web-1\nnetwork: {{interfaces: [{interfaces}]}}\n{rest}")
}

fn seed(body: &str, target: &Target) -> Seed {
    Seed::new(render(&machine(body), target).unwrap().value)
}

fn files(body: &str, target: &Target) -> BTreeMap<&'static str, String> {
    seed(body, target)
        .files()
        .into_iter()
        .map(|(name, bytes)| (name, String::from_utf8(bytes).unwrap()))
        .collect()
}

fn refusals(body: &str, target: &Target) -> Vec<String> {
    summary(&render(&machine(body), target).err().unwrap_or_default())
}

fn to(os: Os, delivery: Delivery) -> Target {
    Target::for_os(os).delivery(delivery)
}

#[test]
fn with_netplan_the_network_leaves_the_user_data() {
    let files = files(&body(CARD, ""), &to(Os::UBUNTU, Delivery::NoCloud));
    assert!(
        files["network-config"].contains("192.0.2.10/24")
            && !files["user-data"].contains("192.0.2.10")
    );
    assert!(files["meta-data"].ends_with("local-hostname: web-1\n"));
}

#[test]
fn without_netplan_nothing_that_cloud_init_drops_is_lost() {
    let body = body(
        "{name: a, addresses: [10.0.0.2/32], routes: [{to: default, via: 10.0.0.1, onLink: true}]}",
        "",
    );
    assert!(files(&body, &to(Os::FEDORA, Delivery::NoCloud))["user-data"].contains("onlink=true"));
    let place = "network.interfaces.0.routes.0.onLink";
    assert_eq!(
        refusals(&body, &to(Os::FEDORA, Delivery::NetworkConfig)),
        [format!("unsupported {place}")]
    );
    let any = Target::new(Engine::CloudInit);
    assert_eq!(
        refusals(&body, &any.clone().delivery(Delivery::NoCloud)),
        [format!("needs-os {place}")]
    );
    assert_eq!(refusals(&body, &any), ["needs-os network"]);
}

#[test]
fn a_network_config_alone_is_refused_where_cloud_init_would_stumble() {
    let both = "addresses: [10.0.0.2/24, 'fd00::2/64'], routes: [{to: default, via: 'fd00::1', metric: 5}]";
    let table = [
        (Os::UBUNTU, "dhcp6: true, acceptRa: false", "dhcp6"),
        (Os::RHEL, both, "routes.0.metric"),
        (Os::RHEL, "dhcp4: true, dns: {search: [example.net]}", "dns.search"),
        (Os::AMAZON_LINUX, "bridge: {}", "bridge"),
    ];
    for (os, keys, field) in table {
        let body = body(&format!("{{name: a, {keys}}}"), "");
        let expected = format!("unsupported network.interfaces.0.{field}");
        assert_eq!(refusals(&body, &to(os.clone(), Delivery::NetworkConfig)), [expected]);
        assert!(files(&body, &to(os, Delivery::NoCloud))["user-data"].contains("put_file"));
    }
}

#[test]
fn the_instance_id_follows_from_all_the_content_unless_it_is_given() {
    let target = to(Os::UBUNTU, Delivery::NoCloud);
    let id = |body: &str| files(body, &target)["meta-data"].lines().next().unwrap().to_owned();
    let first = body(CARD, "");
    assert_eq!(id(&first), id(&first));
    assert_ne!(id(&first), id(&first.replace("2.10/", "2.11/")));
    assert_ne!(id(&first), id(&body(CARD, "timezone: UTC")));
    let given = seed(&first, &target).instance_id("0644".parse().unwrap());
    assert!(given.files()[0].1.starts_with(b"instance-id: \"0644\"\n"));
}

#[test]
fn a_form_that_the_engine_would_not_read_is_refused() {
    let table = [
        (to(Os::FLATCAR, Delivery::NoCloud), "needs-platform "),
        (to(Os::FLATCAR, Delivery::NoCloud).platform(Platform::QEMU), "unsupported "),
        (to(Os::FEDORA_COREOS, Delivery::NoCloud).platform(Platform::KUBEVIRT), "unsupported "),
        (to(Os::FLATCAR, Delivery::NetworkConfig), "unsupported "),
        (to(Os::UBUNTU, Delivery::Guestinfo).platform(Platform::PROXMOX), "unsupported "),
    ];
    for (target, expected) in table {
        assert_eq!(refusals(&body(CARD, ""), &target), [expected], "{:?}", target.delivery);
    }
    assert_eq!(refusals("hostname: a", &to(Os::UBUNTU, Delivery::NetworkConfig)), ["unsupported "]);
}

#[test]
fn on_proxmox_ignition_gets_the_four_files_that_afterburn_needs() {
    let target = to(Os::FEDORA_COREOS, Delivery::NoCloud).platform(Platform::PROXMOX);
    assert_eq!(
        refusals(&body(CARD, DOWNLOAD), &target),
        ["initramfs-network network.interfaces.0"]
    );
    let mut os = Os::FEDORA_COREOS;
    os.oldest.afterburn = Some("5.8".parse().unwrap());
    let target = target.os(os);
    let two_cards = format!("{CARD}, {{name: ens4}}");
    assert_eq!(
        refusals(&body(&two_cards, DOWNLOAD), &target),
        ["initramfs-network network.interfaces.0"]
    );
    assert!(!files(&body(CARD, ""), &target)["network-config"].contains("192"));
    let files = files(&body(CARD, DOWNLOAD), &target);
    assert_eq!(
        Vec::from_iter(files.keys().copied()),
        ["meta-data", "network-config", "user-data", "vendor-data"]
    );
    for line in [
        "version: 1",
        "address: 192.0.2.10\n",
        "netmask: 255.255.255.0",
        "gateway: 192.0.2.1",
        "type: nameserver",
    ] {
        assert!(
            files["network-config"].replace('"', "").contains(line),
            "{line}\n{}",
            files["network-config"]
        );
    }
    assert!(files["user-data"].contains("firstboot-ens3.nmconnection"));
}

/// The properties, each decoded as its `.encoding` says.
fn decoded(seed: &Seed) -> BTreeMap<&'static str, String> {
    let all = BTreeMap::from_iter(seed.guestinfo());
    let decode =
        |name: &str, value: &str| match all.get(&*format!("{name}.encoding")).map(String::as_str) {
            None => value.into(),
            Some("base64") => STANDARD.decode(value).unwrap(),
            Some(other) => {
                assert_eq!(other, "gzip+base64");
                gzip::decompress(&STANDARD.decode(value).unwrap(), 1 << 20).unwrap()
            }
        };
    all.iter()
        .map(|(name, value)| (*name, String::from_utf8(decode(name, value)).unwrap()))
        .collect()
}

#[test]
fn guestinfo_decodes_to_the_documents() {
    for pack in [Pack::Never, Pack::Always] {
        let all = decoded(&seed(&body(CARD, ""), &to(Os::UBUNTU, Delivery::Guestinfo).pack(pack)));
        assert!(all["guestinfo.userdata"].starts_with("#cloud-config\n"));
        let (_, network) = all["guestinfo.metadata"].split_once("network: \"").unwrap();
        let (network, rest) = network.split_once('"').unwrap();
        assert_eq!(rest, "\nnetwork.encoding: base64\n");
        assert!(STANDARD.decode(network).unwrap().starts_with(b"version: 2\n"));
    }
    let all = decoded(&seed(&body(CARD, ""), &to(Os::FLATCAR, Delivery::Guestinfo)));
    assert!(all["guestinfo.ignition.config.data"].starts_with("{\"ignition\"") && all.len() == 2);
}

#[test]
fn guestinfo_gives_the_initramfs_its_addresses() {
    let by_mac = "{name: a, match: {mac: '52:54:00:AB:00:01'}, mtu: 1400, addresses: ['2001:db8::2/64'], routes: [{to: default, via: 'fe80::1'}]}";
    let table = [
        (Os::FLATCAR, CARD, "ip=192.0.2.10::192.0.2.1:255.255.255.0::ens3:none:192.0.2.53"),
        (
            Os::FEDORA_COREOS,
            CARD,
            "ip=192.0.2.10::192.0.2.1:255.255.255.0::ens3:none nameserver=192.0.2.53",
        ),
        (Os::FEDORA_COREOS, by_mac, "ip=[2001:db8::2]::[fe80::1]:64::52-54-00-ab-00-01:none:1400"),
    ];
    for (os, card, expected) in table {
        let all = decoded(&seed(&body(card, DOWNLOAD), &to(os, Delivery::Guestinfo)));
        assert_eq!(all["guestinfo.afterburn.initrd.network-kargs"], expected);
    }
    assert_eq!(
        refusals(&body(by_mac, DOWNLOAD), &to(Os::FLATCAR, Delivery::Guestinfo)),
        ["initramfs-network network.interfaces.0"]
    );
}

#[test]
fn a_download_over_a_link_that_the_initramfs_lacks_is_refused() {
    let second = "{name: ens4, addresses: [10.0.0.2/24]}";
    let merge =
        "native: {ignition: {ignition: {config: {merge: [{source: 'http://10.0.0.5:8080/a'}]}}}}";
    let stacked = "{name: v, vlan: {parent: a, id: 7}, dhcp4: true}, {name: a}";
    let table = [
        (CARD, DOWNLOAD, true),
        (CARD, "", false),
        (second, DOWNLOAD, false),
        (second, merge, true),
        ("{name: a, dhcp4: true}", DOWNLOAD, false),
        (stacked, DOWNLOAD, true),
    ];
    let target = Target::for_os(Os::FEDORA_COREOS);
    let allowing = target.clone().policy(Policy::new().allow("initramfs-network").unwrap());
    for (interfaces, rest, is_refused) in table {
        let body = body(interfaces, rest);
        let expected =
            Vec::from_iter(is_refused.then_some("initramfs-network network.interfaces.0"));
        assert_eq!(refusals(&body, &target), expected, "{body}");
        assert_eq!(refusals(&body, &allowing), [""; 0]);
        assert!(rest == merge || refusals(&body, &Target::for_os(Os::UBUNTU)).is_empty());
    }
}

#[test]
fn arguments_are_given_only_if_they_serve_every_download() {
    let from = |urls: &[&str]| {
        let files = urls
            .iter()
            .zip(0..)
            .map(|(url, at)| format!("{{path: /etc/a{at}, source: {{url: 'http://{url}/a'}}}}"));
        format!("files: [{}]", Vec::from_iter(files).join(", "))
    };
    let storage = "{name: a, addresses: [10.0.0.2/24]}";
    let table = [
        (storage, from(&["10.0.0.5"]), Some("ip=10.0.0.2:::255.255.255.0::a:none")),
        (storage, from(&["10.0.0.5", "example.net"]), None),
        (
            "{name: a, dhcp6: true, addresses: [10.0.0.2/24]}",
            from(&["10.0.0.5"]),
            Some("ip=10.0.0.2:::255.255.255.0::a:none"),
        ),
        (
            "{name: a, addresses: [10.0.0.2/24], routes: [{to: 10.1.0.0/16, via: 10.0.0.1}]}",
            from(&["10.1.0.5"]),
            None,
        ),
        (
            "{name: a, addresses: [10.0.0.2/24], dns: {servers: [10.0.0.1]}}",
            from(&["example.net"]),
            None,
        ),
    ];
    let target = to(Os::FEDORA_COREOS, Delivery::Guestinfo);
    for (card, files, expected) in table {
        let seed =
            render(&machine(&body(card, &files)), &target).ok().map(|it| Seed::new(it.value));
        let arguments =
            seed.map(|it| decoded(&it)["guestinfo.afterburn.initrd.network-kargs"].clone());
        assert_eq!(arguments.as_deref(), expected, "{card} {files}");
    }
}

#[test]
fn what_a_network_config_cannot_say_is_left_to_a_seeds_user_data() {
    let table = [
        (
            Os::UBUNTU,
            "{name: a, match: {mac: '02:00:00:00:00:01'}, rename: true, optional: true, addresses: [10.0.0.2/24]}",
            "0.rename",
        ),
        (
            Os::UBUNTU,
            "{name: a, match: {name: 'en*'}, dhcp4: true}, {name: ens4, addresses: [10.0.0.2/24]}",
            "0.name",
        ),
        (Os::FEDORA, "{name: a, addresses: [10.0.0.2/24], acceptRa: false}", "0.acceptRa"),
        (Os::FEDORA, "{name: a, addresses: [10.0.0.2/24]}, {name: b}", "1"),
    ];
    for (os, interfaces, place) in table {
        let body = body(interfaces, "");
        assert_eq!(
            refusals(&body, &to(os.clone(), Delivery::NetworkConfig)),
            [format!("unsupported network.interfaces.{place}")]
        );
        let files = files(&body, &to(os, Delivery::NoCloud));
        assert!(
            files["user-data"].contains("put_file")
                && !files["network-config"].contains("set-name"),
            "{body}"
        );
    }
}
