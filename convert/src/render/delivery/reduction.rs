//! What cloud-init loses of a network-config on a system without netplan, by its `net/network_state.py` and its renderers.

use bootstrap_document::{Finding, Findings, Path, Setting, code};
use bootstrap_model::{Interface, Network, Route};

use crate::Target;
use crate::render::features::network::{Manager, at, networkd};

const OTHER_WAYS: &str = "use the user-data alone, or deliver both documents together";

/// The network without what would make cloud-init fail, send packets astray, or wait in vain, before user-data runs.
pub(super) fn harmless(network: &Network) -> Network {
    let mut network = network.clone();
    let carriers = Vec::from_iter(network.interfaces.iter().flat_map(|link| {
        link.members().iter().chain(link.vlan.as_ref().map(|it| &it.parent)).cloned()
    }));
    for link in &mut network.interfaces {
        link.dhcp6 &= !link.optional && !networkd::solicits(link);
        link.dhcp4 &= !link.optional;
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
    for (index, link) in network.interfaces.iter().enumerate() {
        if networkd::solicits(link) {
            let message = "a network-config cannot ask for DHCPv6 without router advertisements";
            let finding = Finding::error(code::UNSUPPORTED, at(index).join("dhcp6"), message);
            findings.push(finding.help(OTHER_WAYS).setting(Setting::Delivery));
        }
        if manager != Some(Manager::Netplan) {
            findings.extend(lost(link, manager, &at(index)).into_iter().map(refusal));
        }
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
