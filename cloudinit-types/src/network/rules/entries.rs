//! Version 1. What only cloud-init's schema objects to is a warning, and what its code fails on or skips an error.

use std::collections::HashSet;

use bootstrap_document::{Finding, Findings, Path, code, path};

use super::{check_mac, params};
use crate::form::record::Record;
use crate::network::v1::{Config, Entry, EntryKind, Route, Subnet, SubnetKind};
use crate::rules::{invalid, missing, off_schema};

/// The keys without which cloud-init skips an entry, and the further ones that its schema allows.
fn keys_of(kind: EntryKind) -> (&'static [&'static str], &'static [&'static str]) {
    match kind {
        EntryKind::Physical | EntryKind::Infiniband | EntryKind::Loopback => {
            (&["name"], &["mac_address", "mtu", "subnets", "accept-ra", "keep_configuration"])
        }
        EntryKind::Bond => (
            &["name", "bond_interfaces", "params"],
            &["mac_address", "mtu", "subnets", "accept-ra"],
        ),
        EntryKind::Bridge => (&["name", "bridge_interfaces"], &["params", "subnets", "accept-ra"]),
        EntryKind::Vlan => {
            (&["name", "vlan_link", "vlan_id"], &["mac_address", "mtu", "subnets", "accept-ra"])
        }
        EntryKind::Nameserver => (&["address"], &["search", "interface"]),
        EntryKind::Route => (&["destination"], &["network", "netmask", "gateway", "metric"]),
    }
}

impl Entry {
    /// The typed keys that it has, beside `type`.
    pub fn keys(&self) -> impl Iterator<Item = &'static str> {
        let typed = Self::RECORD.keys.iter().zip(self.fields()).skip(1);
        typed
            .filter(|(key, (_, field))| field.is_written(key, &self.emptied))
            .map(|(key, _)| key.name)
    }
}

impl Config {
    /// Checks the rules across values. Reading a config applies them too.
    pub fn validate(&self) -> Findings {
        let mut findings = Findings::new();
        let members = self
            .config
            .iter()
            .flat_map(|it| it.bond_interfaces.iter().chain(&it.bridge_interfaces));
        let names: HashSet<_> =
            self.config.iter().flat_map(|it| &it.name).chain(members.flatten()).collect();
        for (index, entry) in self.config.iter().enumerate() {
            let at = path!["config", index];
            check_keys(entry, &at, &mut findings);
            check_values(entry, &at, &mut findings);
            if entry.kind == EntryKind::Nameserver
                && entry.interface.as_ref().is_some_and(|it| !names.contains(it))
            {
                findings.push(Finding::error(
                    code::NOT_THERE,
                    at.join("interface"),
                    "no entry has this name",
                ));
            }
        }
        findings
    }
}

fn check_keys(entry: &Entry, at: &Path, findings: &mut Findings) {
    let ((needed, allowed), kind) = (keys_of(entry.kind), entry.kind.as_str());
    let keys = Vec::from_iter(entry.keys());
    for key in needed.iter().filter(|key| !keys.contains(key)) {
        findings.push(missing(
            at.clone(),
            format!("cloud-init skips an entry of the type `{kind}` that lacks `{key}`"),
        ));
    }
    for &key in keys.iter().filter(|key| !needed.contains(key) && !allowed.contains(key)) {
        let message = format!("cloud-init's schema does not know this key for the type `{kind}`");
        findings.push(Finding::warning(code::UNKNOWN_KEY, at.clone().join(key), message));
    }
    match entry.kind {
        EntryKind::Infiniband | EntryKind::Loopback => findings.push(unknown_type(at)),
        EntryKind::Bridge if entry.params.is_none() => {
            findings.push(
                off_schema(at.clone(), "cloud-init's schema wants `params` here")
                    .help("add `params: {}`"),
            );
        }
        EntryKind::Bond | EntryKind::Vlan if entry.emptied.contains("mtu") => {
            findings.push(off_schema(at.clone().join("mtu"), "this key has no value"));
        }
        _ => {}
    }
}

fn unknown_type(at: &Path) -> Finding {
    off_schema(at.clone().join("type"), "cloud-init's schema does not know this type")
}

fn check_values(entry: &Entry, at: &Path, findings: &mut Findings) {
    if entry.kind == EntryKind::Physical
        && entry.name.as_ref().is_some_and(|it| it.chars().count() > 15)
    {
        findings.push(invalid(
            at.clone().join("name"),
            "the kernel takes no name of more than 15 characters",
        ));
    }
    let mac = entry.mac_address.as_ref().filter(|it| !it.is_empty());
    findings.extend(mac.and_then(|it| check_mac(it, at.clone().join("mac_address"))));
    params::check(entry, &at.clone().join("params"), findings);
    if entry.kind == EntryKind::Route && entry.destination.is_some() {
        // cloud-init's validator lets a route without a gateway pass as an entry, though not in a subnet.
        check_route(&entry.route(), false, at.clone(), findings);
    }
    for (index, subnet) in entry.subnets.iter().enumerate() {
        check_subnet(subnet, at.clone().join("subnets").join(index), findings);
    }
}

fn check_subnet(subnet: &Subnet, at: Path, findings: &mut Findings) {
    match subnet.kind {
        SubnetKind::Static | SubnetKind::Static6 if subnet.prefixed_address().is_none() => {
            findings.push(match subnet.address {
                Some(_) => unreadable(at.clone().join("address")),
                None => missing(at.clone(), "a static subnet needs an `address`"),
            });
        }
        SubnetKind::Loopback => findings.push(unknown_type(&at)),
        _ => {}
    }
    for (index, route) in subnet.routes.iter().enumerate() {
        check_route(route, true, at.clone().join("routes").join(index), findings);
    }
}

fn unreadable(at: Path) -> Finding {
    invalid(at, "cloud-init cannot read this address, or its prefix or mask")
        .help("write it as in `192.0.2.0/24`")
}

fn check_route(route: &Route, needs_gateway: bool, at: Path, findings: &mut Findings) {
    let key = if route.destination.is_some() { "destination" } else { "network" };
    if route.destination.is_none() && route.network.is_none() {
        findings.push(missing(at.clone(), "a route needs a `destination`"));
    } else if route.prefixed_destination().is_none() {
        findings.push(unreadable(at.clone().join(key)));
    } else if needs_gateway && route.gateway.is_none() {
        findings.push(off_schema(at.clone(), "cloud-init's schema wants a `gateway` here"));
    } else if route.destination.is_some() && route.network.is_some() {
        findings.push(
            off_schema(at.clone().join("network"), "`destination` wins over this")
                .help("keep one of them"),
        );
    }
    if route.kind.as_ref().is_some_and(|it| it != "route") {
        findings.push(unknown_type(&at));
    }
}
