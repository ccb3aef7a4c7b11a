//! How the networks of several layers merge.

use std::borrow::Cow;

use super::{
    Address, Destination, Dns, Domain, Interface, InterfaceName, Ip, Match, Network, Route,
};
use crate::layer::{Entry, LayerPart, Merge, Merger, merge_by_field};

merge_by_field! {
    Network { interfaces }
    Interface by name {
        name, matching as "match", rename, vlan, bond, bridge, set_mac, dhcp4, dhcp6, accept_ra, addresses, routes, dns,
        mtu, optional,
    }
    Match { mac, name }
    Dns { servers, search }
    Route { to, via, on_link, metric, table }
}

impl Merge for Address {}
impl Merge for Domain {}
impl Merge for InterfaceName {}
impl Merge for Ip {}

/// Two layers' gateways therefore conflict, unless their metrics or tables differ.
impl Entry for Route {
    fn key(&self, _: usize) -> Cow<'_, str> {
        let metric = self.metric.map(|it| format!(" metric {it}")).unwrap_or_default();
        let table = self.other_table().map(|it| format!(" table {it}")).unwrap_or_default();
        format!("{}{metric}{table}", self.network()).into()
    }
}

/// The parts of one route lead to the same network, however each spells it.
impl Merge for Destination {
    fn combine(parts: &[LayerPart<'_, Self>], _: &mut Merger) -> Option<Self> {
        parts.iter().find_map(|part| part.value).cloned()
    }
}
