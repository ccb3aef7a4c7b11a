//! The files of systemd-networkd, by systemd.network(5) and systemd.netdev(5), and those of udev, by systemd.link(5).

use std::collections::HashMap;

use bootstrap_document::InvalidValue;
use bootstrap_model::{File, Interface};

use super::{Ini, Links, PREFIX, file};

pub(super) const DIRECTORY: &str = "/etc/systemd/network";
/// What netplan and NetworkManager give the routes of DHCP.
pub(super) const DHCP_METRIC: u32 = 100;

fn named(link: &Interface, ending: &str, text: Ini) -> Result<File, InvalidValue> {
    // `~` sorts after every name.
    let rank = if link.pattern().is_some() { "~" } else { "" };
    file(format!("{DIRECTORY}/{PREFIX}{rank}{}.{ending}", link.name), 0o644, text.0)
}

pub(super) fn files(links: &Links<'_>) -> Result<Vec<File>, InvalidValue> {
    let mut vlans = HashMap::<&str, Vec<&str>>::new();
    for (link, vlan) in links.all.iter().filter_map(|it| Some((it, it.vlan.as_ref()?))) {
        vlans.entry(&vlan.parent).or_default().push(&link.name);
    }
    let mut all = Vec::new();
    for link in links.all {
        if !link.is_card() {
            all.push(named(link, "netdev", netdev(link))?);
        }
        let vlans = vlans.get(link.name.as_str()).map_or(&[][..], Vec::as_slice);
        all.push(named(link, "network", network(link, links.controller(link), vlans))?);
    }
    Ok(all)
}

/// The files by which udev renames cards, whatever manager configures them.
pub(super) fn renames(links: &Links<'_>) -> Result<Vec<File>, InvalidValue> {
    let rename = |link: &Interface| {
        let mut text = Ini::default();
        text.section("Match").each("PermanentMACAddress", &link.matching.mac);
        text.section("Link").set("Name", &link.name);
        named(link, "link", text)
    };
    links.all.iter().filter(|link| link.rename).map(rename).collect()
}

/// Whether the link uses DHCPv6 without router advertisements, for which networkd would wait.
pub(crate) fn solicits(link: &Interface) -> bool {
    link.dhcp6 && !link.accepts_ra()
}

fn yes_no(flag: bool) -> &'static str {
    if flag { "yes" } else { "no" }
}

fn netdev(link: &Interface) -> Ini {
    let mut text = Ini::default();
    text.section("NetDev").set("Name", &link.name).each("MACAddress", &link.set_mac);
    let milliseconds = |time: u32| format!("{time}ms");
    if let Some(vlan) = &link.vlan {
        text.set("Kind", "vlan").section("VLAN").set("Id", vlan.id);
    } else if let Some(bond) = &link.bond {
        text.set("Kind", "bond").section("Bond").set("Mode", bond.mode.as_str());
        text.set("MIIMonitorSec", milliseconds(bond.effective_monitor_ms()));
        text.each("UpDelaySec", bond.up_delay_ms.map(milliseconds));
        text.each("DownDelaySec", bond.down_delay_ms.map(milliseconds));
        text.each("LACPTransmitRate", bond.effective_lacp_rate().map(|it| it.as_str()));
        text.each("TransmitHashPolicy", bond.hash_policy.map(|it| it.as_str()));
    } else if let Some(bridge) = &link.bridge {
        text.set("Kind", "bridge").section("Bridge").set("STP", yes_no(bridge.stp));
        text.each("ForwardDelaySec", bridge.forward_delay.filter(|_| bridge.stp));
    }
    text
}

fn network(link: &Interface, controller: Option<&Interface>, vlans: &[&str]) -> Ini {
    let mut text = Ini::default();
    let bond = controller.and_then(|it| it.bond.as_ref());
    text.section("Match").each("Name", link.kernel_name().or(link.matching.name.as_deref()));
    match link.matching.mac.as_ref().filter(|_| !link.rename) {
        // A bond gives its members its own address.
        Some(mac) if bond.is_some() => text.set("PermanentMACAddress", mac),
        // Not every virtual card has a permanent address. The links that are built on a card take its present one.
        Some(mac) => text.set("MACAddress", mac).set("Type", "!vlan bond bridge"),
        None => text.each("Type", link.pattern().map(|_| "ether")),
    };
    text.section("Link")
        .set("RequiredForOnline", yes_no(link.is_awaited()))
        .each("MTUBytes", link.mtu);

    let dhcp = match (link.dhcp4, link.dhcp6) {
        (true, true) => "yes",
        (true, false) => "ipv4",
        (false, true) => "ipv6",
        (false, false) => "no",
    };
    let has_ipv6 = controller.is_none() && link.can_have_ipv6();
    text.section("Network").set("DHCP", dhcp).set("IPv6AcceptRA", yes_no(link.accepts_ra()));
    text.set("LinkLocalAddressing", if has_ipv6 { "ipv6" } else { "no" });
    text.each("ConfigureWithoutCarrier", (!link.is_card()).then_some("yes"));
    text.each("Address", &link.addresses).each("DNS", &link.dns.servers);
    text.each("Domains", &link.dns.search).each("VLAN", vlans);
    text.each(if bond.is_some() { "Bond" } else { "Bridge" }, controller.map(|it| &it.name));
    let is_primary = bond.is_some_and(|it| it.primary.as_ref() == Some(&link.name));
    text.each("PrimarySlave", is_primary.then_some("yes"));

    if link.dhcp4 {
        text.section("DHCPv4")
            .set("RouteMetric", DHCP_METRIC)
            .set("UseMTU", yes_no(link.mtu.is_none()));
        text.set("UseDomains", "yes");
    }
    if link.dhcp6 {
        text.section("DHCPv6").set("UseDomains", "yes");
        text.each("WithoutRA", solicits(link).then_some("solicit"));
    }
    if link.accepts_ra() {
        text.section("IPv6AcceptRA").set("RouteMetric", DHCP_METRIC);
    }
    for route in &link.routes {
        text.section("Route").set("Destination", route.network()).each("Gateway", &route.via);
        text.each("GatewayOnLink", route.on_link.then_some("yes"));
        text.each(
            "Scope",
            (route.via.is_none() && route.network().addr().is_ipv4()).then_some("link"),
        );
        text.each("Metric", route.metric).each("Table", route.other_table());
    }
    text
}
