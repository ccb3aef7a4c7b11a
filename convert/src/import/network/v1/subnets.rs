//! A subnet's address, routes and name servers.

use bootstrap_document::Path;
use bootstrap_model::Route;
use bootstrap_model::ipnet::IpNet;
use cloudinit_types::network::v1::{self, Control, Subnet, SubnetKind};

use crate::import::network::link::{Inert, Link, Report};

/// The address has taken in `prefix` and `ip_address`, and cloud-init reads neither of the others.
const OF_SUBNET: &[Inert] = &[("prefix", &[]), ("ip_address", &[]), ("name", &[]), ("id", &[])];

pub(super) fn add(subnet: &Subnet, link: &mut Link, at: Path, report: &mut Report) {
    let field = |key: &'static str| at.clone().join(key);
    report.rest(&subnet.extra, OF_SUBNET, &at);
    if subnet.control.is_some_and(|it| it != Control::Auto) {
        report.lacks(field("control"));
    }
    let metric = subnet.metric.filter(|it| *it > 0);
    let (interface, mut own) = (&mut link.interface, None);
    match subnet.kind {
        SubnetKind::Dhcp | SubnetKind::Dhcp4 => interface.dhcp4 = true,
        SubnetKind::Dhcp6 | SubnetKind::Dhcp6Stateful => interface.dhcp6 = true,
        // An advertisement itself says whether a server has further settings.
        SubnetKind::Slaac | SubnetKind::Dhcp6Stateless => {
            interface.accept_ra = interface.accept_ra.or(Some(true))
        }
        SubnetKind::Static | SubnetKind::Static6 => {
            own = subnet.prefixed_address().and_then(network)
        }
        SubnetKind::Manual => {}
        _ => report.lacks(field("type")),
    }
    match own {
        Some(own) => link.address(&own.to_string(), field("address"), report),
        None => {
            let given = [("address", subnet.address.is_some()), ("metric", metric.is_some())];
            given.into_iter().filter(|it| it.1).for_each(|(key, _)| report.lacks(field(key)));
        }
    }
    if subnet.broadcast.as_ref().is_some_and(|it| it.parse().ok() != own.map(|it| it.broadcast())) {
        report.lacks(field("broadcast"));
    }
    if let Some(gateway) = subnet.gateway.as_ref().filter(|it| !it.is_empty()) {
        let complete = |route: &mut Route| {
            route.metric = metric;
            // cloud-init makes such a gateway reachable by itself.
            route.on_link =
                own.zip(route.via.as_ref()).is_some_and(|(own, via)| !own.contains(&via.addr()));
        };
        link.gateway(gateway, field("gateway"), complete, report);
    }
    for (index, written) in subnet.routes.iter().enumerate() {
        route(written, metric, link, field("routes").join(index), report);
    }
    link.servers(&subnet.dns_nameservers, field("dns_nameservers"), report);
    link.search(&subnet.dns_search, field("dns_search"), report);
}

fn network((address, length): (std::net::IpAddr, u8)) -> Option<IpNet> {
    IpNet::new(address, length).ok()
}

/// Adds a route, which has `metric` unless it has its own.
pub(super) fn route(
    written: &v1::Route,
    metric: Option<u32>,
    link: &mut Link,
    at: Path,
    report: &mut Report,
) {
    report.rest(&written.extra, &[("prefix", &[])], &at);
    let to_at =
        at.clone().join(if written.destination.is_some() { "destination" } else { "network" });
    let via_at = at.clone().join("gateway");
    let to = written.prefixed_destination().and_then(network);
    let Some(mut route) = to.and_then(|it| report.destination(&it.to_string(), &to_at)) else {
        return;
    };
    let via = written.gateway.as_deref().filter(|it| !matches!(*it, "" | "0.0.0.0" | "::"));
    (route.via, route.metric) =
        (via.and_then(|it| report.ip(it, &via_at)), written.metric.or(metric));
    link.route(route, at, to_at, via_at);
}
