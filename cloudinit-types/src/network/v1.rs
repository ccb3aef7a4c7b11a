//! Version 1: a list of entries, each with a `type`.

use super::forms::{Mac, Version};
use crate::Mapping;
use crate::form::{Count, Listed, Printed, Worded, wants_list};

record! {
    /// A network-config of version 1.
    pub struct Config {
        /// Always 1.
        version: Version<1> [required] => fixed,
        /// The interfaces, and the name servers and routes that belong to none of them.
        config: Vec<Entry> [required, null_fails],
    }
}

choice! {
    /// What an entry describes.
    pub enum EntryKind {
        /// A network card.
        Physical = "physical",
        /// Several cards that act as one.
        Bond = "bond",
        /// A switch in software.
        Bridge = "bridge",
        /// Tagged traffic on another interface.
        Vlan = "vlan",
        /// Name servers and search domains.
        Nameserver = "nameserver",
        /// A route that names no interface.
        Route = "route",
        /// An InfiniBand card. cloud-init applies it, though its schema lacks it.
        Infiniband = "infiniband",
        /// The loopback interface. cloud-init applies it, though its schema lacks it.
        Loopback = "loopback",
    }
}

record! {
    /// One entry. Its `type` decides which other keys it takes.
    pub struct Entry(
        /// What the entry describes.
        kind: EntryKind = "type",
    ) {
        /// The interface's name. A card that has `mac_address` is renamed to it.
        name: Option<String> as Option<Printed> [null_fails],
        /// For a card, the address that it is found by. A bond or a VLAN is given this address.
        mac_address: Option<String> as Option<Mac>,
        /// The size of the largest packet, in bytes.
        mtu: Option<u32> as Option<Count> [nullable],
        /// Whether IPv6 router advertisements count. Without it, the system decides.
        accept_ra: Option<bool> as Option<Worded> = "accept-ra",
        /// Whether a card keeps its addresses when the network service stops, as a root on iSCSI needs.
        keep_configuration: Option<bool>,
        /// The names of a bond's members.
        bond_interfaces: Option<Vec<String>> [null_fails],
        /// The names of a bridge's ports.
        bridge_interfaces: Option<Vec<String>> [null_fails],
        /// The options of a bond or a bridge, such as `bond-mode` and `bridge_stp`.
        params: Option<Mapping> [null_fails],
        /// The name of the interface that carries a VLAN.
        vlan_link: Option<String> [null_fails],
        /// A VLAN's tag.
        vlan_id: Option<u32> as Option<Count> [null_fails],
        /// How the interface gets its addresses.
        subnets: Vec<Subnet>,
        /// The addresses of name servers.
        address: Option<Vec<String>> as Option<OneOrMore>,
        /// Domains to try short names in.
        search: Vec<String> as Listed,
        /// The one interface that the name servers are for.
        interface: Option<String> [null_fails],
        /// The network that a route leads to.
        destination: Option<String> [null_fails],
        /// Another name for `destination`, which a subnet's routes take and an entry does not.
        network: Option<String>,
        /// The destination's mask, if it has no prefix.
        netmask: Option<String> as Option<Printed>,
        /// A route's next hop.
        gateway: Option<String>,
        /// A route's cost. The lowest wins.
        metric: Option<u32> as Option<Count>,
    }
}

impl Entry {
    /// The network card of this name.
    pub fn physical(name: impl Into<String>) -> Self {
        Self::new(EntryKind::Physical).name(name.into())
    }

    /// Name servers for the whole machine.
    pub fn nameserver(addresses: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let address = Some(addresses.into_iter().map(Into::into).collect());
        Self { address, ..Self::new(EntryKind::Nameserver) }
    }
}

choice! {
    /// How a subnet gets its address.
    pub enum SubnetKind {
        /// By DHCP for IPv4.
        Dhcp4 = "dhcp4",
        /// The same as `dhcp4`.
        Dhcp = "dhcp",
        /// By DHCP for IPv6.
        Dhcp6 = "dhcp6",
        /// From `address`, of either family.
        Static = "static",
        /// From `address`, for IPv6.
        Static6 = "static6",
        /// By DHCP for IPv6, with routes from router advertisements.
        Dhcp6Stateful = "ipv6_dhcpv6-stateful",
        /// From router advertisements, with other settings by DHCP.
        Dhcp6Stateless = "ipv6_dhcpv6-stateless",
        /// From router advertisements alone.
        Slaac = "ipv6_slaac",
        /// It gets none.
        Manual = "manual",
        /// The loopback's own. cloud-init applies it, though its schema lacks it.
        Loopback = "loopback",
    }
}

choice! {
    /// When a subnet is brought up.
    pub enum Control {
        /// At boot.
        Auto = "auto",
        /// When its device appears.
        Hotplug = "hotplug",
        /// When someone asks for it.
        Manual = "manual",
    }
}

record! {
    /// One address of an interface, or one way to get some.
    pub struct Subnet(
        /// Where the address comes from.
        kind: SubnetKind = "type",
    ) {
        /// When it is brought up. The default is at boot.
        control: Option<Control>,
        /// A static address. Without a prefix or `netmask`, it is in a /24, or for IPv6 a /64.
        address: Option<String>,
        /// The address's mask, such as `255.255.255.0`.
        netmask: Option<String> as Option<Printed>,
        /// The broadcast address, if it is not the network's last.
        broadcast: Option<String>,
        /// The next hop of the default route.
        gateway: Option<String>,
        /// The cost of the default route.
        metric: Option<u32> as Option<Count>,
        /// The addresses of name servers.
        dns_nameservers: Vec<String> as Spaced,
        /// Domains to try short names in.
        dns_search: Vec<String> as Spaced,
        /// Routes through this interface.
        routes: Vec<Route> [null_fails],
        /// A note from OpenStack that the subnet is for IPv4.
        ipv4: Option<bool>,
        /// A note from OpenStack that the subnet is for IPv6.
        ipv6: Option<bool>,
    }
}

record! {
    /// A route of a subnet.
    pub struct Route {
        /// The network that it leads to.
        network: Option<String>,
        /// The same as `network`, over which it wins.
        destination: Option<String>,
        /// That network's mask, if it has no prefix.
        netmask: Option<String> as Option<Printed>,
        /// The next hop.
        gateway: Option<String>,
        /// Its cost. The lowest wins.
        metric: Option<u32> as Option<Count>,
        /// `route`, which says nothing here.
        kind: Option<String> = "type",
    }
}

either! {
    /// A list of text, or one item alone.
    struct OneOrMore: Vec<String> {
        Vec<String> => Ok,
        String => |item| Ok(vec![item]),
    }
}

either! {
    /// A list of words, which cloud-init also takes as one text with spaces.
    struct Spaced: Vec<String> {
        Vec<String> => Ok,
        String [Tolerated(wants_list)] => |text| Ok(text.split_whitespace().map(Into::into).collect()),
    }
}
