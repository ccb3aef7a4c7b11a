//! The addresses, routes and MTU of one link.

use std::collections::HashMap;
use std::net::IpAddr;

use bootstrap_document::{Finding, Findings, Path, code};
use ipnet::IpNet;

use super::invalid;
use crate::rules::contradiction;
use crate::{Interface, Ip, Route};

pub(super) fn is_link_local(address: IpAddr) -> bool {
    matches!(address, IpAddr::V6(it) if it.is_unicast_link_local())
}

pub(super) fn check(link: &Interface, at: &Path, findings: &mut Findings) {
    let own = Vec::from_iter(link.addresses.iter().map(|it| it.network()));
    let direct = link.routes.iter().filter(|it| it.via.is_none()).map(Route::network);
    let reached = Vec::from_iter(own.iter().copied().chain(direct));
    let mut firsts = HashMap::new();
    for (index, route) in link.routes.iter().enumerate() {
        let place = |index: usize| at.clone().join("routes").join(index);
        findings.extend(check_route(route, place(index), link, &own, &reached));
        let first =
            *firsts.entry((route.identity(), route.via.as_ref().map(Ip::addr))).or_insert(index);
        if first != index {
            let message = "an earlier route of this link is the same";
            let finding =
                Finding::error(code::DUPLICATE, place(index), message).other(place(first));
            findings.push(finding.help("keep one of the two"));
        }
    }
    for (index, address) in own.iter().enumerate() {
        let is_broadcast = address.addr().is_ipv4() && address.addr() == address.broadcast();
        if is_broadcast && address.prefix_len() < 31 {
            let at = at.clone().join("addresses").join(index);
            findings.push(invalid(
                at,
                "this is its network's broadcast address",
                "give that of a host",
            ));
        }
    }
    let uses_ipv6 = link.dhcp6
        || link.accepts_ra()
        || own
            .iter()
            .copied()
            .chain(link.routes.iter().map(Route::network))
            .any(|it| it.addr().is_ipv6());
    if link.mtu.is_some_and(|mtu| mtu < 68) || uses_ipv6 && !link.can_have_ipv6() {
        let help = "IPv4 needs at least 68 bytes, and IPv6 1280";
        findings.push(invalid(at.clone().join("mtu"), "this MTU is too small", help));
    }
    if link.dns != Default::default() && !link.is_addressed() && !link.accepts_ra() {
        let message = "a link without addresses asks no name server";
        findings.push(invalid(
            at.clone().join("dns"),
            message,
            "move this to a link that has an address",
        ));
    }
}

/// `own` are the link's addresses, and `reached` all networks that are on it.
fn check_route(
    route: &Route,
    at: Path,
    link: &Interface,
    own: &[IpNet],
    reached: &[IpNet],
) -> Option<Finding> {
    let is_ipv4 = route.network().addr().is_ipv4();
    // A server may give the link any network.
    let is_dynamic = if is_ipv4 { link.dhcp4 } else { link.dhcp6 || link.accept_ra == Some(true) };
    let has_family = is_dynamic || own.iter().any(|it| it.addr().is_ipv4() == is_ipv4);
    let lacks_address = || {
        let message = "this link has no address of the route's family";
        invalid(at.clone().join("to"), message, "give it one, or turn on DHCP")
    };
    let Some(via) = route.via.as_ref().map(|it| it.addr()) else {
        return match route.to.network() {
            None => Some(invalid(at, "a route to `default` needs a gateway", "give it as `via`")),
            _ if route.on_link => {
                Some(contradiction(at.join("onLink"), "this route has no gateway"))
            }
            _ => (!has_family).then(lacks_address),
        };
    };
    let gateway = at.clone().join("via");
    if via.is_ipv4() != is_ipv4 {
        Some(invalid(
            gateway,
            "the gateway and the destination are of different families",
            "use one for both",
        ))
    } else if !(has_family || is_link_local(via) && link.accepts_ra()) {
        Some(lacks_address())
    } else if own.iter().any(|it| it.addr() == via) {
        Some(invalid(
            gateway,
            "this is the link's own address",
            "give the router's, or leave `via` out",
        ))
    } else if route.on_link
        || is_dynamic
        || is_link_local(via)
        || reached.iter().any(|it| it.contains(&via))
    {
        None
    } else {
        let help = "correct it or the address's prefix, or set `onLink` if the gateway is on the link all the same";
        Some(invalid(gateway, "no address of this link reaches this gateway", help))
    }
}
