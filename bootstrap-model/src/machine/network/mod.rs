//! The machine's links, with their addresses, routes and name servers.

mod canonical;
#[cfg(feature = "arbitrary")]
mod generate;
mod kinds;
mod merge;
mod route;
mod rules;
mod values;

use bootstrap_document::Findings;
use serde::{Deserialize, Serialize};

pub use self::kinds::{Bond, BondMode, Bridge, HashPolicy, LacpRate, Match, Vlan};
pub use self::route::Route;
pub use self::values::{Address, Destination, Domain, InterfaceName, Ip, Mac, NamePattern};
use crate::feature::Feature;
use crate::setter::{is_default, setters};
use crate::{IntoChecked, InvalidValue, Machine};

/// The links that the machine configures. Any other stays as the image has it.
///
/// ```
/// use bootstrap_model::{Dns, Interface, Machine, Match, Network};
///
/// let uplink = Interface::new("uplink")?
///     .matching(Match::new().mac("52:54:00:12:34:56")?)
///     .address("192.0.2.10/24")?
///     .gateway("192.0.2.1")?
///     .dns(Dns::new().server("192.0.2.53")?);
/// let machine = Machine::new().network(Network::new().interface(uplink));
/// assert!(machine.validate().is_empty());
/// # Ok::<(), bootstrap_model::InvalidValue>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Network {
    /// Network cards, VLANs, bonds and bridges, in any order.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub interfaces: Vec<Interface>,
}

impl Network {
    /// The image's own network.
    pub fn new() -> Self {
        Self::default()
    }

    setters! {
        add interface(Interface) to interfaces;
    }

    /// Whether it configures no link.
    pub fn is_empty(&self) -> bool {
        self.interfaces.is_empty()
    }
}

/// One link. It is a network card unless it has `vlan`, `bond` or `bridge`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct Interface {
    /// Its name on the machine. With `match` and without `rename`, only other entries know it by this name.
    pub name: InterfaceName,
    /// Which card it is, if that is not the one called `name`.
    #[serde(rename = "match", default, skip_serializing_if = "is_default")]
    pub matching: Match,
    /// Whether the card with the matching MAC address is given `name`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub rename: bool,
    /// Makes it a VLAN.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub vlan: Option<Vlan>,
    /// Makes it a bond.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bond: Option<Bond>,
    /// Makes it a bridge.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bridge: Option<Bridge>,
    /// The MAC address that a VLAN, a bond or a bridge is given. Without one, each system chooses its own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub set_mac: Option<Mac>,
    /// Whether it asks for an IPv4 address by DHCP.
    #[serde(default, skip_serializing_if = "is_default")]
    pub dhcp4: bool,
    /// Whether it asks for an IPv6 address by DHCP.
    #[serde(default, skip_serializing_if = "is_default")]
    pub dhcp6: bool,
    /// Whether it takes IPv6 addresses and routes from router advertisements. If not given, it does if it has an
    /// IPv4 address or uses DHCP.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub accept_ra: Option<bool>,
    /// Static addresses of either family, each with the length of its prefix.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub addresses: Vec<Address>,
    /// Static routes. The gateway is the route to `default`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub routes: Vec<Route>,
    /// Name servers and search domains, beside any that DHCP gives.
    #[serde(default, skip_serializing_if = "is_default")]
    pub dns: Dns,
    /// The largest packet, in bytes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mtu: Option<u16>,
    /// Whether the boot goes on without this link.
    #[serde(default, skip_serializing_if = "is_default")]
    pub optional: bool,
}

impl Interface {
    /// The kernel turns IPv6 off on a link with a smaller MTU.
    const IPV6_MTU: u16 = 1280;

    /// The card called `name`, which is brought up without addresses.
    pub fn new(name: impl IntoChecked<InterfaceName>) -> Result<Self, InvalidValue> {
        Ok(Self {
            name: name.into_checked()?,
            matching: Match::new(),
            rename: false,
            vlan: None,
            bond: None,
            bridge: None,
            set_mac: None,
            dhcp4: false,
            dhcp6: false,
            accept_ra: None,
            addresses: Vec::new(),
            routes: Vec::new(),
            dns: Dns::new(),
            mtu: None,
            optional: false,
        })
    }

    setters! {
        set matching(Match);
        set rename(bool);
        set vlan(Vlan);
        set bond(Bond);
        set bridge(Bridge);
        check set_mac(Mac);
        set dhcp4(bool);
        set dhcp6(bool);
        set accept_ra(bool) and maybe_accept_ra;
        check_add address(Address) to addresses;
        add route(Route) to routes;
        set dns(Dns);
        set mtu(u16) and maybe_mtu;
        set optional(bool);
    }

    /// Adds the route to `default` through this address.
    pub fn gateway(self, via: impl IntoChecked<Ip>) -> Result<Self, InvalidValue> {
        Ok(self
            .route(Route { via: Some(via.into_checked()?), ..Route::new(Destination::DEFAULT)? }))
    }

    /// Whether it is a network card, and no VLAN, bond or bridge.
    pub fn is_card(&self) -> bool {
        self.vlan.is_none() && self.bond.is_none() && self.bridge.is_none()
    }

    /// The name that it has on the machine, unless that is up to the machine.
    pub fn kernel_name(&self) -> Option<&str> {
        match &self.matching {
            Match { mac: None, name: None } => Some(&self.name),
            _ if self.rename => Some(&self.name),
            Match { name, .. } => name.as_ref().filter(|it| it.is_exact()).map(|it| it.as_str()),
        }
    }

    /// Its pattern, if that is all that chooses its cards. A card that another entry names belongs to that one.
    pub fn pattern(&self) -> Option<&NamePattern> {
        self.matching.name.as_ref().filter(|it| !it.is_exact() && self.matching.mac.is_none())
    }

    /// The members of a bond or a bridge.
    pub fn members(&self) -> &[InterfaceName] {
        let of_bond = self.bond.as_ref().map(|it| &it.members[..]);
        of_bond.or(self.bridge.as_ref().map(|it| &it.members[..])).unwrap_or_default()
    }

    /// Whether it has an address or uses DHCP.
    pub fn is_addressed(&self) -> bool {
        self.dhcp4 || self.dhcp6 || !self.addresses.is_empty()
    }

    /// [`accept_ra`](field@Self::accept_ra), or its default.
    pub fn accepts_ra(&self) -> bool {
        // NetworkManager gives up a link with only static IPv6 addresses if it waits for an advertisement in vain.
        let has_ipv4 = self.addresses.iter().any(|it| it.network().addr().is_ipv4());
        self.accept_ra.unwrap_or((self.dhcp4 || self.dhcp6 || has_ipv4) && self.can_have_ipv6())
    }

    /// Whether the boot waits for it. It does not for a link without addresses, or for a bridge without ports.
    pub fn is_awaited(&self) -> bool {
        let has_no_port = self.bridge.as_ref().is_some_and(|it| it.members.is_empty());
        !self.optional && (self.is_addressed() || self.accepts_ra()) && !has_no_port
    }

    /// Whether its MTU leaves room for IPv6.
    pub fn can_have_ipv6(&self) -> bool {
        self.mtu.is_none_or(|mtu| mtu >= Self::IPV6_MTU)
    }
}

/// How a link resolves names.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Dns {
    /// The addresses of name servers, in the order in which they are asked.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub servers: Vec<Ip>,
    /// Domains that are tried after a short name.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub search: Vec<Domain>,
}

impl Dns {
    /// No servers and no domains.
    pub fn new() -> Self {
        Self::default()
    }

    setters! {
        check_add server(Ip) to servers as "name server";
        check_add search(Domain);
    }
}

impl Machine {
    setters! {
        set network(Network);
    }
}

impl Feature for Network {
    fn check(&self, findings: &mut Findings) {
        rules::check(self, findings);
    }

    fn canonicalize(&mut self) {
        self.interfaces.iter_mut().for_each(canonical::rewrite);
        self.interfaces.sort_by(|a, b| a.name.cmp(&b.name));
    }

    #[cfg(feature = "arbitrary")]
    fn generate(&mut self, draw: &mut crate::Draw<'_, '_>) {
        if draw.one_in(12) {
            *self = generate::network(draw);
        }
    }

    /// A target without a system refuses it.
    #[cfg(feature = "arbitrary")]
    fn is_for_one_engine(&self) -> bool {
        true
    }
}
