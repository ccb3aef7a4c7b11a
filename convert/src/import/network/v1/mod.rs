//! Version 1, with the meaning that it has once cloud-init has written it for netplan.

mod global;
mod subnets;

use std::collections::HashSet;

use bootstrap_document::{Path, path};
use bootstrap_model::Vlan;
use cloudinit_types::network::v1::{Config, Entry, EntryKind, SubnetKind};

use super::link::{FALSE, Inert, Link, Report};
use super::options::{self, Given};

/// MAAS numbers its entries with `id`.
const OF_ENTRY: &[Inert] = &[("id", &[]), ("wakeonlan", FALSE), ("optional", FALSE)];

/// The names in `params`, without `bond-` or `bridge_` and with hyphens, that version 2 has changed.
const RENAMED: [(&str, &str); 13] = [
    ("miimon", "mii-monitor-interval"),
    ("xmit-hash-policy", "transmit-hash-policy"),
    ("updelay", "up-delay"),
    ("downdelay", "down-delay"),
    ("fail-over-mac", "fail-over-mac-policy"),
    ("num-grat-arp", "gratuitous-arp"),
    ("primary-reselect", "primary-reselect-policy"),
    ("lp-interval", "learn-packet-interval"),
    ("fd", "forward-delay"),
    ("bridgeprio", "priority"),
    ("hello", "hello-time"),
    ("maxage", "max-age"),
    ("ageing", "ageing-time"),
];

pub(super) fn links(config: &Config, report: &mut Report) -> Vec<Link> {
    report.rest(&config.extra, &[], &Path::root());
    let entries =
        || config.config.iter().enumerate().map(|(index, entry)| (entry, path!["config", index]));
    let mut links: Vec<_> = entries().filter_map(|(entry, at)| link(entry, at, report)).collect();
    // A member or a VLAN's parent that has no entry is the card of that name.
    let mut names: HashSet<_> = config.config.iter().flat_map(|entry| &entry.name).collect();
    for (entry, at) in entries() {
        let (key, members) = members(entry).unwrap_or_default();
        let members =
            members.iter().enumerate().map(|(index, it)| (it, at.clone().join(key).join(index)));
        let parent = entry.vlan_link.iter().map(|it| (it, at.clone().join("vlan_link")));
        for (name, at) in members.chain(parent).filter(|(name, _)| names.insert(name)) {
            links.extend(Link::new(name, at.clone(), at, report));
        }
    }
    global::distribute(entries(), &mut links, report);
    links
}

fn members(entry: &Entry) -> Option<(&'static str, &[String])> {
    match entry.kind {
        EntryKind::Bond => Some(("bond_interfaces", entry.bond_interfaces.as_ref()?)),
        EntryKind::Bridge => Some(("bridge_interfaces", entry.bridge_interfaces.as_ref()?)),
        _ => None,
    }
}

/// Refuses the keys of an entry that are not `taken`.
fn refuse_rest(entry: &Entry, taken: &[&[&str]], at: &Path, report: &mut Report) {
    let rest = entry.keys().filter(|key| !taken.iter().any(|it| it.contains(key)));
    rest.for_each(|key| report.lacks(at.clone().join(key)));
    // A route's own conversion looks at these.
    if entry.kind != EntryKind::Route {
        report.rest(&entry.extra, OF_ENTRY, at);
    }
}

fn link(entry: &Entry, at: Path, report: &mut Report) -> Option<Link> {
    let field = |key: &'static str| at.clone().join(key);
    let name = entry.name.as_deref()?;
    let is_plain_loopback =
        name == "lo" && entry.subnets.iter().all(|it| it.kind == SubnetKind::Loopback);
    let own: &[_] = match entry.kind {
        EntryKind::Nameserver | EntryKind::Route => return None,
        EntryKind::Physical | EntryKind::Loopback if is_plain_loopback => return None,
        EntryKind::Physical => &["keep_configuration"],
        EntryKind::Bond => &["bond_interfaces", "params"],
        EntryKind::Bridge => &["bridge_interfaces", "params"],
        EntryKind::Vlan => &["vlan_link", "vlan_id"],
        _ => {
            report.refuse(
                at,
                "the model has no link of this type, so only cloud-init can configure it",
                "",
            );
            return None;
        }
    };
    refuse_rest(
        entry,
        &[own, &["name", "mac_address", "mtu", "accept-ra", "subnets"]],
        &at,
        report,
    );
    if entry.keep_configuration == Some(true) {
        report.lacks(field("keep_configuration"));
    }
    let mut link = Link::new(name, field("name"), at.clone(), report)?;
    link.interface.mtu =
        entry.mtu.filter(|it| *it > 0).and_then(|it| report.narrow(it, &field("mtu")));
    link.interface.accept_ra = entry.accept_ra;
    match entry.mac_address.as_deref().filter(|it| !it.is_empty()) {
        Some(mac) if entry.kind == EntryKind::Physical => {
            link.interface.matching.mac = report.parse(mac, &field("mac_address"));
            link.interface.rename = true;
            link.note(path!["match", "mac"], field("mac_address"));
        }
        Some(mac) => link.set_mac(mac, field("mac_address"), report),
        None => {}
    }
    for (index, subnet) in entry.subnets.iter().enumerate() {
        subnets::add(subnet, &mut link, field("subnets").join(index), report);
    }
    stack(entry, &mut link, &at, report);
    Some(link)
}

/// Makes `link` the VLAN, bond or bridge that its entry describes.
fn stack(entry: &Entry, link: &mut Link, at: &Path, report: &mut Report) {
    let field = |key: &'static str| at.clone().join(key);
    if let (EntryKind::Vlan, Some(parent), Some(tag)) =
        (entry.kind, &entry.vlan_link, entry.vlan_id)
    {
        let tag = report.narrow(tag, &field("vlan_id"));
        link.interface.vlan = tag.and_then(|tag| Vlan::new(parent, tag).ok());
        link.note(path!["vlan", "parent"], field("vlan_link"));
        link.note(path!["vlan", "id"], field("vlan_id"));
    }
    let Some((key, members)) = members(entry) else { return };
    // A name that the model refuses is reported at its own link.
    let members = members.iter().filter_map(|name| name.parse().ok()).collect();
    let kind = entry.kind.as_str();
    link.note(path![kind, "members"], field(key));
    let params = || entry.params.iter().flatten();
    let names = Vec::from_iter(params().map(|(key, _)| in_version_2(&key.key_text(), kind)));
    let given = names.iter().zip(params()).map(|(name, (key, value))| -> Given<'_> {
        (name, value.clone(), field("params").join(key.key_text().into_owned()))
    });
    match entry.kind {
        EntryKind::Bond => options::bond(link, members, given.collect(), str::to_owned, report),
        _ => options::bridge(
            link,
            members,
            names.iter().any(|it| it != "maxwait"),
            given.collect(),
            report,
        ),
    }
}

/// The name of a parameter in version 2, or none for one that does not start with its `kind`.
fn in_version_2(key: &str, kind: &str) -> String {
    let key = key.replace('_', "-");
    let short = key.strip_prefix(kind).and_then(|it| it.strip_prefix('-')).unwrap_or_default();
    RENAMED.iter().find(|(old, _)| *old == short).map_or(short, |(_, new)| new).to_owned()
}
