//! The profiles of NetworkManager, by nm-settings-keyfile(5).

use std::collections::HashMap;

use bootstrap_document::InvalidValue;
use bootstrap_model::{File, Interface};
use sha2::{Digest, Sha256};

use super::networkd::DHCP_METRIC;
use super::{Ini, Links, at, file};
use crate::render::plan::Plan;

pub(super) const DIRECTORY: &str = "/etc/NetworkManager/system-connections";
pub(super) const PREFIX: &str = "firstboot-";
/// The highest. cloud-init's profiles have 120.
const PRIORITY: u32 = 999;
/// NetworkManager has no link that the boot does not wait for, so an optional one gives up after so many seconds.
/// It is tried again every five minutes.
const OPTIONAL_TIMEOUT: u32 = 10;

pub(super) fn files(links: &Links<'_>, plan: &Plan<'_>) -> Result<Vec<File>, InvalidValue> {
    let by_name: HashMap<_, _> = links.all.iter().map(|it| (&it.name, it)).collect();
    let profile = |(index, link): (usize, &Interface)| {
        let primary = link.bond.as_ref().and_then(|it| by_name.get(it.primary.as_ref()?));
        let primary = primary.map(|it| it.kernel_name());
        if primary == Some(None) {
            let message = "NetworkManager knows the primary member only by its name on the machine";
            plan.findings.unsupported(
                at(index).join("bond").join("primary"),
                message,
                "set `rename` for that member",
            );
        }
        let mut text = connection(link, links.controller(link), primary.flatten());
        if links.controller(link).is_none() {
            for is_ipv4 in [true, false] {
                family(link, is_ipv4, &mut text);
                check_servers(link, is_ipv4, index, plan);
            }
        }
        file(format!("{DIRECTORY}/{PREFIX}{}.nmconnection", link.name), 0o600, text.0)
    };
    links.all.iter().enumerate().map(profile).collect()
}

/// The same for each render, so that profiles can name each other.
pub(super) fn uuid(name: &str) -> String {
    let digest = Sha256::digest([PREFIX, name].concat());
    let hex = String::from_iter(digest[..16].iter().map(|byte| format!("{byte:02x}")));
    // Version 8 is for a UUID that is made in one's own way.
    format!("{}-{}-8{}-8{}-{}", &hex[..8], &hex[8..12], &hex[13..16], &hex[17..20], &hex[20..])
}

fn kind(link: &Interface) -> &'static str {
    match link {
        Interface { vlan: Some(_), .. } => "vlan",
        Interface { bond: Some(_), .. } => "bond",
        Interface { bridge: Some(_), .. } => "bridge",
        _ => "ethernet",
    }
}

fn connection(link: &Interface, controller: Option<&Interface>, primary: Option<&str>) -> Ini {
    let mut text = Ini::default();
    let pattern = link.matching.name.as_ref().filter(|it| !it.is_exact());
    text.section("connection").set("id", format_args!("{PREFIX}{}", link.name));
    text.set("uuid", uuid(&link.name))
        .set("type", kind(link))
        .each("interface-name", link.kernel_name());
    text.set("autoconnect-priority", PRIORITY - u32::from(link.pattern().is_some()));
    text.each("autoconnect-retries", link.optional.then_some(1));
    // 3 lets it be active on each card that matches.
    text.each("multi-connect", pattern.map(|_| 3));
    text.each("autoconnect-slaves", (!link.members().is_empty()).then_some(1));
    if let Some(controller) = controller {
        text.set("master", uuid(&controller.name)).set("slave-type", kind(controller));
    }
    if let Some(pattern) = pattern {
        text.section("match").set("interface-name", format_args!("{pattern};"));
    }
    text.section("ethernet").each("mac-address", &link.matching.mac);
    text.each("cloned-mac-address", &link.set_mac).each("mtu", link.mtu);
    if let Some(vlan) = &link.vlan {
        text.section("vlan").set("id", vlan.id).set("parent", uuid(&vlan.parent));
    } else if let Some(bond) = &link.bond {
        text.section("bond")
            .set("mode", bond.mode.as_str())
            .set("miimon", bond.effective_monitor_ms());
        text.each("updelay", bond.up_delay_ms)
            .each("downdelay", bond.down_delay_ms)
            .each("primary", primary);
        text.each("lacp_rate", bond.effective_lacp_rate().map(|it| it.as_str()));
        text.each("xmit_hash_policy", bond.hash_policy.map(|it| it.as_str()));
    } else if let Some(bridge) = &link.bridge {
        text.section("bridge").set("stp", bridge.stp);
        text.each("forward-delay", bridge.forward_delay.filter(|_| bridge.stp));
    }
    text
}

/// How the link gets addresses of one family, unless it has none but a link-local one.
fn method(link: &Interface, is_ipv4: bool) -> Option<&'static str> {
    match is_ipv4 {
        true if link.dhcp4 => Some("auto"),
        false if link.accepts_ra() => Some("auto"),
        false if link.dhcp6 => Some("dhcp"),
        _ => link
            .addresses
            .iter()
            .any(|it| it.network().addr().is_ipv4() == is_ipv4)
            .then_some("manual"),
    }
}

fn family(link: &Interface, is_ipv4: bool, text: &mut Ini) {
    text.section(if is_ipv4 { "ipv4" } else { "ipv6" });
    // NetworkManager's own default gives other addresses than the kernel and networkd do.
    text.each("addr-gen-mode", (!is_ipv4).then_some("eui64"));
    let Some(method) = method(link, is_ipv4) else {
        text.set(
            "method",
            if is_ipv4 || !link.can_have_ipv6() { "disabled" } else { "link-local" },
        );
        return;
    };
    text.set("method", method);
    if is_ipv4 {
        // Otherwise IPv6 alone would count as online, and a command could start without the IPv4 address.
        text.set("may-fail", link.optional || link.dhcp4 && link.dhcp6);
    }
    if method != "manual" {
        text.set("route-metric", DHCP_METRIC);
    } else if is_ipv4 {
        text.set("route-metric", 0);
    }
    if link.optional && method != "manual" {
        text.set("dhcp-timeout", OPTIONAL_TIMEOUT)
            .each("ra-timeout", (!is_ipv4).then_some(OPTIONAL_TIMEOUT));
    }
    let addresses = link.addresses.iter().map(|it| it.network());
    for (address, number) in addresses.filter(|it| it.addr().is_ipv4() == is_ipv4).zip(1..) {
        text.set(format_args!("address{number}"), address);
    }
    for (route, number) in
        link.routes.iter().filter(|it| it.network().addr().is_ipv4() == is_ipv4).zip(1..)
    {
        let via = route.via.as_deref().unwrap_or(if is_ipv4 { "0.0.0.0" } else { "::" });
        text.set(
            format_args!("route{number}"),
            format_args!("{},{via},{}", route.network(), route.effective_metric()),
        );
        let table = route.other_table().map(|it| format!("table={it}"));
        let options =
            Vec::from_iter(route.on_link.then(|| "onlink=true".into()).into_iter().chain(table));
        text.each(
            format_args!("route{number}_options"),
            (!options.is_empty()).then(|| options.join(",")),
        );
    }
    let list = |items: Vec<&str>| (!items.is_empty()).then(|| items.join(";") + ";");
    let servers = link.dns.servers.iter().filter(|it| it.addr().is_ipv4() == is_ipv4);
    text.each("dns", list(servers.map(|it| it.as_str()).collect()));
    let has_domains = is_ipv4 || self::method(link, true).is_none();
    text.each(
        "dns-search",
        list(link.dns.search.iter().map(|it| it.as_str()).filter(|_| has_domains).collect()),
    );
}

fn check_servers(link: &Interface, is_ipv4: bool, index: usize, plan: &Plan<'_>) {
    let server = link.dns.servers.iter().position(|it| it.addr().is_ipv4() == is_ipv4);
    if let Some(number) = server.filter(|_| method(link, is_ipv4).is_none()) {
        let message =
            "NetworkManager takes a name server only on a link that has addresses of its family";
        plan.findings.unsupported(
            at(index).join("dns").join("servers").join(number),
            message,
            "move it to such a link",
        );
    }
}
