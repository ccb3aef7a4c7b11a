//! One spelling for each link.

use super::{Bond, Destination, HashPolicy, Interface, LacpRate, Match, Route};
use crate::canonical::drop_repeats;

pub(super) fn rewrite(link: &mut Interface) {
    let accepts_ra = link.accepts_ra();
    link.accept_ra = None;
    link.accept_ra = Some(accepts_ra).filter(|it| *it != link.accepts_ra());
    let is_awaited = link.is_awaited();
    link.optional = false;
    link.optional = is_awaited != link.is_awaited();
    if link.matching.mac.is_none() && link.matching.name.as_deref() == Some(&link.name) {
        link.matching = Match::new();
    }
    for mac in link.matching.mac.iter_mut().chain(&mut link.set_mac) {
        *mac = mac.to_lowercase();
    }
    // The first address of a network is the source of its packets, so only the families are sorted.
    link.addresses.sort_by_key(|it| it.network().addr().is_ipv6());
    link.addresses.iter_mut().for_each(|it| respell(it.network(), it));
    link.dns.servers.iter_mut().for_each(|it| respell(it.addr(), it));
    drop_repeats(&mut link.dns.servers);
    drop_repeats(&mut link.dns.search);
    link.routes.iter_mut().for_each(route);
    link.routes.sort_by_key(Route::identity);
    link.bond.iter_mut().for_each(bond);
    if let Some(bridge) = &mut link.bridge {
        bridge.members.sort();
        bridge.forward_delay.take_if(|delay| *delay == 15 || !bridge.stp);
    }
}

fn respell<From, To: TryFrom<From>>(value: From, text: &mut To) {
    To::try_from(value).into_iter().for_each(|it| *text = it);
}

fn route(route: &mut Route) {
    let (network, table, metric) = route.identity();
    match network.prefix_len() {
        0 if route.via.is_some() => respell(Destination::DEFAULT, &mut route.to),
        _ => respell(network, &mut route.to),
    }
    route.via.iter_mut().for_each(|it| respell(it.addr(), it));
    (route.table, route.metric) = (table, None);
    route.metric = Some(metric).filter(|it| *it != route.effective_metric());
}

fn bond(bond: &mut Bond) {
    bond.members.sort();
    let monitor_ms = bond.effective_monitor_ms();
    bond.monitor_ms = None;
    bond.monitor_ms = Some(monitor_ms).filter(|it| *it != bond.effective_monitor_ms());
    for delay in [&mut bond.up_delay_ms, &mut bond.down_delay_ms] {
        delay.take_if(|it| *it == 0);
    }
    bond.lacp_rate = bond.effective_lacp_rate().filter(|it| *it != LacpRate::Slow);
    bond.hash_policy.take_if(|it| *it == HashPolicy::Layer2);
}
