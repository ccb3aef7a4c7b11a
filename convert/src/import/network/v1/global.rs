//! The routes and name servers that are entries of their own. In the model each belongs to a link.

use std::collections::HashMap;
use std::net::IpAddr;

use bootstrap_document::{Finding, Path, code};
use bootstrap_model::Dns;
use cloudinit_types::network::v1::{Entry, EntryKind};

use super::{refuse_rest, subnets};
use crate::import::network::link::{Link, Report};

/// Each such entry is held against every link, or copied to it, so their product is bounded.
const MOST_PAIRS: usize = 100_000;

pub(super) fn distribute<'c>(
    entries: impl Iterator<Item = (&'c Entry, Path)>,
    links: &mut [Link],
    report: &mut Report,
) {
    let places: HashMap<_, _> =
        links.iter().map(|it| it.interface.name.to_string()).zip(0..).collect();
    let breadth: usize = links.iter().map(|it| 1 + it.interface.addresses.len()).sum();
    let (mut for_all, mut for_one, mut pairs) = (Vec::new(), HashMap::new(), 0);
    for (entry, at) in
        entries.filter(|(it, _)| matches!(it.kind, EntryKind::Route | EntryKind::Nameserver))
    {
        pairs += breadth * (1 + entry.search.len() + entry.address.as_ref().map_or(0, Vec::len));
        if pairs > MOST_PAIRS {
            return report.refuse(
                at,
                "there are too many links to give this to",
                "move it into a subnet",
            );
        }
        if entry.kind == EntryKind::Route {
            refuse_rest(
                entry,
                &[&["destination", "network", "netmask", "gateway", "metric"]],
                &at,
                report,
            );
            route(entry, at, links, report);
            continue;
        }
        refuse_rest(entry, &[&["address", "search", "interface"]], &at, report);
        match entry.interface.as_ref().map(|name| places.get(name)) {
            // Of two entries for one link, cloud-init keeps the later.
            Some(Some(&place)) => drop(for_one.insert(place, (entry, at))),
            Some(None) => report.lacks(at.join("interface")),
            None => for_all.push((entry, at)),
        }
    }
    for (place, link) in links.iter_mut().enumerate() {
        for_one
            .get(&place)
            .into_iter()
            .for_each(|(entry, at)| name_servers(entry, at, link, report));
    }
    to_links_without_servers(&for_all, links, report);
}

/// cloud-init gives these to the links that have static addresses and no servers of their own. Where
/// there is none, it gives them to those that use DHCP, though not under netplan.
fn to_links_without_servers(entries: &[(&Entry, Path)], links: &mut [Link], report: &mut Report) {
    let lacks_servers = |link: &Link| link.interface.dns == Dns::new();
    let is_static = |link: &Link| lacks_servers(link) && !link.interface.addresses.is_empty();
    let has_static = links.iter().any(is_static);
    let is_dynamic = |link: &Link| {
        lacks_servers(link) && (link.interface.is_addressed() || link.interface.accepts_ra())
    };
    let mut takers: Vec<_> = links
        .iter_mut()
        .filter(|it| if has_static { is_static(it) } else { is_dynamic(it) })
        .collect();
    for (entry, at) in entries {
        if let Some((first, others)) = takers.split_first_mut() {
            name_servers(entry, at, first, report);
            // A fault in the entry is reported once.
            others
                .iter_mut()
                .for_each(|link| name_servers(entry, at, link, &mut Report::default()));
        } else {
            let message =
                "no link takes these name servers, since each has its own or has no address";
            report.warnings.push(
                Finding::warning(code::IGNORED_VALUE, at.clone(), message)
                    .help("move them into a subnet"),
            );
        }
    }
}

fn name_servers(entry: &Entry, at: &Path, link: &mut Link, report: &mut Report) {
    link.servers(entry.address.as_deref().unwrap_or_default(), at.clone().join("address"), report);
    link.search(&entry.search, at.clone().join("search"), report);
}

/// Gives a route to the link that the kernel would choose: the one whose network has the gateway.
fn route(entry: &Entry, at: Path, links: &mut [Link], report: &mut Report) {
    let gateway = entry.gateway.as_ref().and_then(|it| it.parse::<IpAddr>().ok());
    let place = gateway.and_then(|gateway| {
        let reaches =
            |link: &Link| link.interface.addresses.iter().any(|it| it.network().contains(&gateway));
        let has_lease = |link: &Link| {
            if gateway.is_ipv4() { link.interface.dhcp4 } else { link.interface.dhcp6 }
        };
        let only_lease = || {
            links
                .iter()
                .position(has_lease)
                .filter(|it| links.iter().rposition(has_lease) == Some(*it))
        };
        links.iter().position(reaches).or_else(only_lease)
    });
    match place.and_then(|place| links.get_mut(place)) {
        Some(link) => subnets::route(&entry.route(), None, link, at, report),
        None => {
            let why = "the model gives each route to a link, and nothing tells which one has this gateway";
            report.refuse(at, why, "move it into a subnet's `routes`");
        }
    }
}
