//! Version 2, with the meaning that netplan gives it.

use bootstrap_document::{Path, path};
use bootstrap_model::{InterfaceName, Vlan};
use cloudinit_types::network::v2::{
    self, Address, Config, Device, DhcpOverrides, Ethernet, Family, Interval, Scope,
};
use cloudinit_types::{Mapping, Value};

use super::link::{FALSE, Inert, Link, Report};
use super::options::{self, Given};

const OF_DEVICE: &[Inert] = &[
    ("critical", FALSE),
    ("ignore-carrier", FALSE),
    ("ipv6-privacy", FALSE),
    ("emit-lldp", FALSE),
    ("dhcp-identifier", &["duid"]),
];

pub(super) fn links(config: &Config, report: &mut Report) -> Vec<Link> {
    report.rest(&config.extra, &[], &Path::root());
    // The model knows a renamed card by its new name.
    let name_of = |id: &str| config.ethernets.get(id).and_then(new_name).unwrap_or(id).to_owned();
    let mut links = Vec::new();
    for (kind, id, device) in config.devices() {
        let at = path![kind, id.to_owned()];
        let name = name_of(id);
        let named_at = if name == id { at.clone() } else { at.clone().join("set-name") };
        let Some(mut link) = Link::new(&name, named_at, at.clone(), report) else { continue };
        let members = |ids: &Option<Vec<String>>| -> Vec<InterfaceName> {
            // A name that the model refuses is reported at its own device.
            ids.iter().flatten().filter_map(|id| name_of(id).parse().ok()).collect()
        };
        settings(&device, &mut link, &at, report);
        if let Some(card) = config.ethernets.get(id) {
            ethernet(card, &mut link, &at, report);
        } else if let Some(mac) = &device.macaddress {
            link.set_mac(mac, at.clone().join("macaddress"), report);
        }
        let (members_at, options_at) =
            (at.clone().join("interfaces"), at.clone().join("parameters"));
        if let Some(bond) = config.bonds.get(id) {
            let given = bond.parameters.as_ref().map(|it| of_bond(it, &options_at));
            options::bond(
                &mut link,
                members(&bond.interfaces),
                given.unwrap_or_default(),
                name_of,
                report,
            );
            link.note(path!["bond", "members"], members_at);
        } else if let Some(bridge) = config.bridges.get(id) {
            let given = bridge.parameters.as_ref().map(|it| of_bridge(it, &options_at));
            options::bridge(
                &mut link,
                members(&bridge.interfaces),
                given.is_some(),
                given.unwrap_or_default(),
                report,
            );
            link.note(path!["bridge", "members"], members_at);
        } else if let Some(v2::Vlan { id: Some(tag), link: Some(parent), .. }) =
            config.vlans.get(id)
        {
            let tag = report.narrow(*tag, &at.clone().join("id"));
            link.interface.vlan = tag.and_then(|tag| Vlan::new(name_of(parent), tag).ok());
            link.note(path!["vlan", "parent"], at.clone().join("link"));
            link.note(path!["vlan"], at);
        }
        links.push(link);
    }
    links
}

/// The name that a card is given, unless it is found by that very name.
fn new_name(card: &Ethernet) -> Option<&str> {
    card.set_name
        .as_deref()
        .filter(|name| card.matches.as_ref().and_then(|it| it.name.as_deref()) != Some(name))
}

fn ethernet(card: &Ethernet, link: &mut Link, at: &Path, report: &mut Report) {
    let field = |key: &'static str| at.clone().join(key);
    let own_mac = card.matches.as_ref().and_then(|it| it.macaddress.as_ref());
    if card
        .macaddress
        .as_ref()
        .is_some_and(|mac| !own_mac.is_some_and(|own| own.eq_ignore_ascii_case(mac)))
    {
        let advice = "to find the card by this address, put it under `match`";
        report.refuse(
            field("macaddress"),
            "only cloud-init can give a card another MAC address",
            advice,
        );
    }
    if card.wakeonlan == Some(true) {
        report.lacks(field("wakeonlan"));
    }
    let Some(matches) = &card.matches else { return };
    let (name_at, mac_at) = (field("match").join("name"), field("match").join("macaddress"));
    link.interface.matching.mac = own_mac.and_then(|it| report.parse(it, &mac_at));
    link.note(path!["match", "mac"], mac_at);
    let name = if *matches == v2::Match::default() { Some("*") } else { matches.name.as_deref() };
    link.interface.matching.name = name.and_then(|it| report.parse(it, &name_at));
    if matches.driver.is_some() {
        report.lacks(field("match").join("driver"));
    }
    link.interface.rename = new_name(card).is_some();
    if link.interface.rename && (own_mac.is_none() || matches.name.is_some()) {
        let why = "the model renames only a card that is matched by its MAC address alone";
        report.refuse(field("set-name"), why, "give `match` only `macaddress`");
    }
}

fn settings(device: &Device, link: &mut Link, at: &Path, report: &mut Report) {
    let field = |key: &'static str| at.clone().join(key);
    report.rest(&device.extra, OF_DEVICE, at);
    let interface = &mut link.interface;
    (interface.dhcp4, interface.dhcp6) = (device.dhcp4 == Some(true), device.dhcp6 == Some(true));
    (interface.accept_ra, interface.optional) = (device.accept_ra, device.optional == Some(true));
    interface.mtu = device.mtu.filter(|it| *it > 0).and_then(|it| report.narrow(it, &field("mtu")));
    let link_local: &[_] = if interface.can_have_ipv6() { &[Family::Ipv6] } else { &[] };
    if device.link_local.as_ref().is_some_and(|it| it != link_local && it != &[Family::Ipv6]) {
        report.lacks(field("link-local"));
    }
    let leases = [
        ("dhcp4-overrides", &device.dhcp4_overrides, interface.dhcp4),
        ("dhcp6-overrides", &device.dhcp6_overrides, interface.dhcp6),
    ];
    for (key, overrides, is_used) in leases {
        overrides
            .iter()
            .filter(|_| is_used)
            .for_each(|it| refuse_overrides(it, device, &field(key), report));
    }
    for (index, address) in device.addresses.iter().enumerate() {
        match address {
            Address::Plain(text) => link.address(text, field("addresses").join(index), report),
            Address::WithOptions(_) => report.lacks(field("addresses").join(index)),
        }
    }
    for (key, gateway) in [("gateway4", &device.gateway4), ("gateway6", &device.gateway6)] {
        gateway.iter().for_each(|it| link.gateway(it, field(key), |_| (), report));
    }
    for (index, written) in device.routes.iter().enumerate() {
        route(written, link, field("routes").join(index), report);
    }
    if let Some(dns) = &device.nameservers {
        link.servers(&dns.addresses, field("nameservers").join("addresses"), report);
        link.search(&dns.search, field("nameservers").join("search"), report);
    }
}

fn refuse_overrides(overrides: &DhcpOverrides, device: &Device, at: &Path, report: &mut Report) {
    let is_off = |flag: Option<bool>| flag == Some(false);
    let changes = [
        ("route-metric", overrides.route_metric.is_some()),
        ("use-dns", is_off(overrides.use_dns)),
        ("use-routes", is_off(overrides.use_routes)),
        ("use-ntp", is_off(overrides.use_ntp)),
        ("use-mtu", is_off(overrides.use_mtu) && device.mtu.is_none()),
        ("use-hostname", is_off(overrides.use_hostname)),
        ("use-domains", overrides.use_domains.as_ref().is_some_and(|it| *it != Value::from(true))),
        ("send-hostname", is_off(overrides.send_hostname)),
        ("hostname", overrides.hostname.is_some()),
    ];
    changes.into_iter().filter(|it| it.1).for_each(|(key, _)| report.lacks(at.clone().join(key)));
}

fn route(written: &v2::Route, link: &mut Link, at: Path, report: &mut Report) {
    let field = |key: &'static str| at.clone().join(key);
    report.rest(&written.extra, &[("type", &["unicast"])], &at);
    let via = written.via.as_deref().filter(|it| !matches!(*it, "0.0.0.0" | "::"));
    if written.scope == Some(Scope::Host) || written.scope == Some(Scope::Link) && via.is_some() {
        report.lacks(field("scope"));
    }
    let via = via.and_then(|it| report.ip(it, &field("via")));
    let Some(mut route) = report.destination(&written.to, &field("to")) else { return };
    route.on_link = written.on_link == Some(true) && via.is_some();
    (route.via, route.metric, route.table) = (via, written.metric, written.table);
    link.route(route, at.clone(), field("to"), field("via"));
}

fn given<'c, const N: usize>(
    typed: [(&'c str, Option<Value>); N],
    extra: &'c Mapping,
    at: &Path,
) -> Vec<Given<'c>> {
    let typed = typed.into_iter().filter_map(|(key, value)| Some((key, value?)));
    let untyped = extra.iter().filter_map(|(key, value)| Some((key.as_str()?, value.clone())));
    typed.chain(untyped).map(|(key, value)| (key, value, at.clone().join(key.to_owned()))).collect()
}

fn number(number: Option<u32>) -> Option<Value> {
    number.map(|it| i64::from(it).into())
}

fn interval(interval: &Option<Interval>) -> Option<Value> {
    match interval.as_ref()? {
        Interval::Number(it) => number(Some(*it)),
        Interval::Text(text) => Some(text.clone().into()),
    }
}

fn of_bond<'c>(bond: &'c v2::BondParameters, at: &Path) -> Vec<Given<'c>> {
    let text = |it: &Option<String>| it.clone().map(Value::from);
    let typed = [
        ("mode", text(&bond.mode)),
        ("primary", text(&bond.primary)),
        ("mii-monitor-interval", interval(&bond.mii_monitor_interval)),
        ("lacp-rate", text(&bond.lacp_rate)),
        ("transmit-hash-policy", text(&bond.transmit_hash_policy)),
        ("min-links", number(bond.min_links)),
        ("up-delay", interval(&bond.up_delay)),
        ("down-delay", interval(&bond.down_delay)),
    ];
    given(typed, &bond.extra, at)
}

fn of_bridge<'c>(bridge: &'c v2::BridgeParameters, at: &Path) -> Vec<Given<'c>> {
    let typed = [
        ("stp", bridge.stp.map(Value::from)),
        ("forward-delay", interval(&bridge.forward_delay)),
        ("priority", number(bridge.priority)),
        ("hello-time", interval(&bridge.hello_time)),
        ("max-age", interval(&bridge.max_age)),
        ("ageing-time", interval(&bridge.ageing_time)),
    ];
    given(typed, &bridge.extra, at)
}
