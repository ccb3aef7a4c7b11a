//! Version 1's many spellings of an address and its prefix.

use std::net::IpAddr;

use super::v1::{Entry, Route, Subnet};
use crate::{Mapping, Value};

impl Subnet {
    /// The address and the length of its prefix as cloud-init reads them, unless it cannot.
    ///
    /// ```
    /// use cloudinit_types::network::v1::{Subnet, SubnetKind};
    ///
    /// let subnet = Subnet::new(SubnetKind::Static).address("192.0.2.10").netmask("255.255.255.128");
    /// assert_eq!(subnet.prefixed_address(), Some(([192, 0, 2, 10].into(), 25)));
    /// ```
    pub fn prefixed_address(&self) -> Option<(IpAddr, u8)> {
        let address = self.address.as_deref().or_else(|| self.extra.get("ip_address")?.as_str());
        prefixed(address?, self.netmask.as_deref(), &self.extra)
    }
}

impl Route {
    /// The destination and the length of its prefix as cloud-init reads them, unless it cannot.
    pub fn prefixed_destination(&self) -> Option<(IpAddr, u8)> {
        let destination = match self.destination.as_deref().or(self.network.as_deref())? {
            "default" if self.gateway.as_deref()?.parse::<IpAddr>().ok()?.is_ipv4() => "0.0.0.0/0",
            "default" => "::/0",
            other => other,
        };
        prefixed(destination, self.netmask.as_deref(), &self.extra)
    }
}

impl Entry {
    /// The keys that an entry of the type `route` has, as a route.
    pub fn route(&self) -> Route {
        let Self { network, destination, netmask, gateway, metric, extra, .. } = self.clone();
        Route { network, destination, netmask, gateway, metric, extra, ..Route::default() }
    }
}

/// What follows a slash wins over the key `prefix`, which the schema lacks, and that over the mask.
fn prefixed(text: &str, netmask: Option<&str>, extra: &Mapping) -> Option<(IpAddr, u8)> {
    let (address, after_slash) =
        text.split_once('/').map_or((text, None), |(it, rest)| (it, Some(rest)));
    let address: IpAddr = address.parse().ok()?;
    let prefix = match extra.get("prefix") {
        Some(Value::Integer(length)) => Some(length.to_string()),
        other => other.and_then(Value::as_str).map(Into::into),
    };
    // Only IPv4 takes a mask after the slash.
    if address.is_ipv6() && after_slash.is_some_and(|it| it.contains(':')) {
        return None;
    }
    let length = match after_slash.or(prefix.as_deref()).or(netmask.filter(|it| !it.is_empty())) {
        Some(mask) => prefix_length(mask, address)?,
        None if address.is_ipv4() => 24,
        None => 64,
    };
    Some((address, length))
}

/// The bits of an address of this family.
pub(super) fn width(address: IpAddr) -> u8 {
    if address.is_ipv4() { 32 } else { 128 }
}

fn prefix_length(mask: &str, address: IpAddr) -> Option<u8> {
    let bits = match mask.parse() {
        Ok(IpAddr::V4(mask)) if address.is_ipv4() => u128::from(mask.to_bits()) << 96,
        Ok(IpAddr::V6(mask)) if address.is_ipv6() => mask.to_bits(),
        _ => return mask.parse().ok().filter(|length| *length <= width(address)),
    };
    u8::try_from(bits.leading_ones()).ok().filter(|_| bits.leading_ones() == bits.count_ones())
}
