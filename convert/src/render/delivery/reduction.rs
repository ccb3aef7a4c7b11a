//! What cloud-init loses of a network-config on a system without netplan, by its `net/network_state.py` and its renderers.

use std::collections::HashSet;

use bootstrap_document::{Finding, Findings, Path, Setting, code};
use bootstrap_model::{Interface, InterfaceName, Network, Route};

use crate::Target;
use crate::render::features::network::{Manager, at, networkd};

const OTHER_WAYS: &str = "use the user-data alone, or deliver both documents together";

/// The network without what would make cloud-init fail, send packets astray, or wait in vain, before user-data runs.
pub(super) fn harmless(network: &Network) -> Network {
    let mut network = network.clone();
    let carriers = carriers(&network);
    for link in &mut network.interfaces {
        link.dhcp6 &= !link.optional && !networkd::solicits(link);
        link.dhcp4 &= !link.optional;
        link.rename &= !link.optional;
        if skips_domains(link) {
            link.dns.search.clear();
        }
        let routes = std::mem::take(&mut link.routes).into_iter();
        let is_kept = |it: &Route| it.via.is_some() && !it.on_link && it.other_table().is_none();
        let is_usable = |it: &Route| {
            has_family(link, it.network().addr().is_ipv4()) && !stops_keyfiles(link, it)
        };
        link.routes = routes.filter(|it| is_kept(it) && is_usable(it)).collect();
    }
    // cloud-init gives a card without addresses DHCP under NetworkManager.
    network
        .interfaces
        .retain(|it| it.is_addressed() || !it.is_card() || carriers.contains(&it.name));
    network
}

/// The links that others are built on.
fn carriers(network: &Network) -> HashSet<InterfaceName> {
    let below = network
        .interfaces
        .iter()
        .flat_map(|link| link.members().iter().chain(link.vlan.as_ref().map(|it| &it.parent)));
    below.cloned().collect()
}

/// What no network-config can say, even with netplan, each with its place.
pub(super) fn unsayable(network: &Network) -> impl Iterator<Item = (Path, &'static str)> {
    let named = network.interfaces.iter().filter(|it| it.is_card() && it.pattern().is_none());
    let last = named.map(|it| &it.name).max();
    network.interfaces.iter().enumerate().flat_map(move |(index, link)| {
        let faults = [
            (networkd::solicits(link), "dhcp6", "a network-config cannot ask for DHCPv6 without router advertisements"),
            (link.rename && link.optional, "rename", "cloud-init applies no network at all if a card that it is to rename is missing"),
            (link.pattern().is_some() && Some(&link.name) < last, "name", "in a network-config this pattern would take the cards of entries whose names sort later"),
        ];
        faults.into_iter().filter(|it| it.0).map(move |(_, key, why)| (at(index).join(key), why))
    })
}

/// cloud-init warns about search domains without servers, and skips what follows them.
fn skips_domains(link: &Interface) -> bool {
    link.dns.servers.is_empty() && !link.dns.search.is_empty()
}

fn has_family(link: &Interface, is_ipv4: bool) -> bool {
    (if is_ipv4 { link.dhcp4 } else { link.dhcp6 })
        || link.addresses.iter().any(|it| it.network().addr().is_ipv4() == is_ipv4)
}

/// cloud-init's writer of keyfiles raises an error at the metric of a default route whose family is not the link's first.
fn stops_keyfiles(link: &Interface, route: &Route) -> bool {
    let first = link.addresses.first().map(|it| it.network().addr().is_ipv4());
    let first_is_ipv4 = link.dhcp4 || !link.dhcp6 && first == Some(true);
    let to = route.network();
    route.metric.is_some() && to.prefix_len() == 0 && to.addr().is_ipv4() != first_is_ipv4
}

pub(super) fn check(
    network: &Network,
    manager: Option<Manager>,
    target: &Target,
    findings: &mut Findings,
) {
    let refusal = |at| match &target.os {
        Some(os) => {
            let message = format!("on {} cloud-init drops this from a network-config", os.name);
            Finding::error(code::UNSUPPORTED, at, message)
                .help(OTHER_WAYS)
                .setting(Setting::Delivery)
        }
        None => Finding::error(
            code::NEEDS_OS,
            at,
            "cloud-init heeds this only on a system with netplan",
        )
        .help("name the system")
        .setting(Setting::Os),
    };
    let refusal_anywhere = |(at, why)| {
        Finding::error(code::UNSUPPORTED, at, why).help(OTHER_WAYS).setting(Setting::Delivery)
    };
    findings.extend(unsayable(network).map(refusal_anywhere));
    let carriers = carriers(network);
    for (index, link) in
        network.interfaces.iter().enumerate().filter(|_| manager != Some(Manager::Netplan))
    {
        findings.extend(lost(link, manager, &at(index)).into_iter().map(refusal));
        // The writer of keyfiles knows neither a link without advertisements nor a card without addresses.
        let is_bare = link.is_card() && !link.is_addressed() && !carriers.contains(&link.name);
        let refuses_ra = link.is_addressed() && link.accept_ra == Some(false) && !link.dhcp6;
        let place = if is_bare { at(index) } else { at(index).join("acceptRa") };
        findings.extend(
            (manager != Some(Manager::Networkd) && (is_bare || refuses_ra)).then(|| refusal(place)),
        );
    }
}

fn lost(link: &Interface, manager: Option<Manager>, at: &Path) -> Vec<Path> {
    let field = |key: &'static str| at.clone().join(key);
    let mut all = Vec::new();
    all.extend(
        link.matching
            .name
            .as_ref()
            .filter(|it| it.as_str() != link.name.as_str())
            .map(|_| field("match").join("name")),
    );
    all.extend((link.optional && link.is_addressed()).then(|| field("optional")));
    let kinds = [
        ("vlan", link.vlan.is_some()),
        ("bond", link.bond.is_some()),
        ("bridge", link.bridge.is_some()),
    ];
    let is_lost = |it: &(_, bool)| it.1 && manager == Some(Manager::Networkd);
    all.extend(kinds.into_iter().filter(is_lost).map(|it| field(it.0)));
    all.extend(skips_domains(link).then(|| field("dns").join("search")));
    for (index, route) in link.routes.iter().enumerate() {
        let place = || field("routes").join(index);
        all.extend(route.on_link.then(|| place().join("onLink")));
        all.extend(route.other_table().map(|_| place().join("table")));
        all.extend((!link.is_addressed()).then(place));
        let stops = manager != Some(Manager::Networkd) && stops_keyfiles(link, route);
        all.extend(stops.then(|| place().join("metric")));
    }
    all
}
