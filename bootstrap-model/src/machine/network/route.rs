//! Static routes.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use ipnet::IpNet;
use serde::{Deserialize, Serialize};

use super::{Destination, Ip};
use crate::setter::{is_default, setters};
use crate::{IntoChecked, InvalidValue};

/// A route over one link.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct Route {
    /// Where it leads: a network such as `198.51.100.0/24`, one address, or `default`.
    pub to: Destination,
    /// The gateway. Without one, the destination is on the link itself.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub via: Option<Ip>,
    /// Whether the gateway is on the link although it is in none of the link's networks.
    #[serde(default, skip_serializing_if = "is_default")]
    pub on_link: bool,
    /// Of two routes to one destination, the lower wins. It is 0 for IPv4 and 1024 for IPv6 if not given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub metric: Option<u32>,
    /// The number of its routing table: the main one if not given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub table: Option<u32>,
}

impl Route {
    const MAIN_TABLE: u32 = 254;

    /// A route to a destination on the link itself.
    pub fn new(to: impl IntoChecked<Destination>) -> Result<Self, InvalidValue> {
        Ok(Self { to: to.into_checked()?, via: None, on_link: false, metric: None, table: None })
    }

    setters! {
        check via(Ip) as "gateway";
        set on_link(bool);
        set metric(u32) and maybe_metric;
        set table(u32) and maybe_table;
    }

    /// The destination as a network. `default` is of the gateway's family.
    pub fn network(&self) -> IpNet {
        self.to.network().unwrap_or_else(|| match self.via.as_ref().map(Ip::addr) {
            Some(IpAddr::V6(_)) => IpNet::new_assert(Ipv6Addr::UNSPECIFIED.into(), 0),
            _ => IpNet::new_assert(Ipv4Addr::UNSPECIFIED.into(), 0),
        })
    }

    /// The metric that the kernel gives it. For IPv6 it takes 0 for none.
    pub fn effective_metric(&self) -> u32 {
        match self.metric.unwrap_or(0) {
            0 if self.network().addr().is_ipv6() => 1024,
            metric => metric,
        }
    }

    /// Its table, unless that is the main one, for which 0 stands too.
    pub fn other_table(&self) -> Option<u32> {
        self.table.filter(|table| ![0, Self::MAIN_TABLE].contains(table))
    }

    /// Its destination, table and metric. Routes that agree in these are alternatives.
    pub(super) fn identity(&self) -> (IpNet, Option<u32>, u32) {
        (self.network(), self.other_table(), self.effective_metric())
    }
}
