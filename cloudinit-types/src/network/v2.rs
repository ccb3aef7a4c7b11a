//! Version 2: netplan's format, with the devices in a mapping for each kind.
//!
//! Where the system has netplan, cloud-init hands it the document unread. Keys of netplan that have
//! no field here are kept in each record's `extra`.

use bootstrap_document::{Finding, Node, Path, code};

use super::forms::{Mac, Version};
use crate::form::{Boolean, Form, Printed, misread, respelled, whole_number};
use crate::{Item, Map, Mapping, Value};

record! {
    /// A network-config of version 2.
    pub struct Config: open {
        /// Always 2.
        version: Version<2> [required] => fixed,
        /// The service that netplan configures. The default is networkd.
        renderer: Option<Renderer> [null_fails],
        /// Network cards. The key is the card's name, or with `match` only an id within this document.
        ethernets: Map<Ethernet> as Devices<Ethernet> [null_fails],
        /// Bonds, by name.
        bonds: Map<Bond> as Devices<Bond> [null_fails],
        /// Bridges, by name.
        bridges: Map<Bridge> as Devices<Bridge> [null_fails],
        /// VLANs, by name.
        vlans: Map<Vlan> as Devices<Vlan> [null_fails],
    }
}

type Devices<T> = indexmap::IndexMap<Text, T>;

choice! {
    /// A service that netplan can configure.
    pub enum Renderer {
        /// systemd-networkd.
        Networkd = "networkd",
        /// NetworkManager.
        NetworkManager = "NetworkManager",
    }
}

/// Declares [`Device`] with the fields in square brackets, and a record for each kind of device that
/// has them after its own. serde's `flatten` would lose the positions.
macro_rules! devices {
    ($shared:tt $($(#[doc = $doc:literal])* pub struct $name:ident { $($own:tt)* })+) => {
        devices!(@record [
            /// What all kinds of device have. Each kind converts from it, and gives it with `device`.
        ] Device [] $shared);
        $(devices!(@record [$(#[doc = $doc])*] $name [$($own)*] $shared);
        devices!(@conversions $name $shared);)+
    };
    (@record [$($doc:tt)*] $name:ident [$($own:tt)*] [$($(#[doc = $field_doc:literal])* $field:ident: {$($rest:tt)*})*]) => {
        record! { $($doc)* pub struct $name: open { $($own)* $($(#[doc = $field_doc])* $field: $($rest)*,)* } }
    };
    (@conversions $name:ident [$($(#[doc = $field_doc:literal])* $field:ident: $rest:tt)*]) => {
        impl From<Device> for $name {
            fn from(device: Device) -> Self {
                Self { $($field: device.$field,)* extra: device.extra, ..Self::blank() }
            }
        }

        impl $name {
            /// A copy of the keys that all kinds of device have, and of `extra`.
            pub fn device(&self) -> Device {
                Device { $($field: Clone::clone(&self.$field),)* extra: self.extra.clone(), ..Device::blank() }
            }
        }
    };
}

devices! {
    [
        /// The service that netplan configures for this device.
        renderer: { Option<Renderer> [null_fails] }
        /// The MAC address that the device is given. To find a card by its address, use `match`.
        macaddress: { Option<String> as Option<Mac> [null_fails] }
        /// The size of the largest packet, in bytes.
        mtu: { Option<u32> as Option<Number> [null_fails] }
        /// Whether the boot goes on without waiting for this device. Only networkd heeds it.
        optional: { Option<bool> as Option<Flag> [null_fails] }
        /// Whether to ask for an IPv4 address by DHCP. The default is false.
        dhcp4: { Option<bool> as Option<DhcpFlag> [null_fails] }
        /// Whether to ask for an IPv6 address by DHCP. The default is false.
        dhcp6: { Option<bool> as Option<DhcpFlag> [null_fails] }
        /// What to take from a lease for IPv4.
        dhcp4_overrides: { Option<DhcpOverrides> = "dhcp4-overrides" [null_fails] }
        /// What to take from a lease for IPv6.
        dhcp6_overrides: { Option<DhcpOverrides> = "dhcp6-overrides" [null_fails] }
        /// Whether IPv6 router advertisements count. Without it, the system decides.
        accept_ra: { Option<bool> as Option<Flag> = "accept-ra" [null_fails] }
        /// The families that get a link-local address. The default is IPv6 alone, and an empty list means none.
        link_local: { Option<Vec<Family>> = "link-local" [null_fails] }
        /// Static addresses, each with its prefix.
        addresses: { Vec<Address> [null_fails] }
        /// The next hop of the default route for IPv4.
        gateway4: { Option<String> [null_fails, deprecated("add a route with `to: 0.0.0.0/0` and this address as `via`")] }
        /// The next hop of the default route for IPv6.
        gateway6: { Option<String> [null_fails, deprecated("add a route with `to: \"::/0\"` and this address as `via`")] }
        /// Routes through this device.
        routes: { Vec<Route> [null_fails] }
        /// Name servers and search domains.
        nameservers: { Option<Nameservers> [null_fails] }
    ]

    /// A network card.
    pub struct Ethernet {
        /// How the card is found, if not by its key. The document's key is `match`.
        matches: Option<Match> = "match" [null_fails],
        /// A new name for the card that `match` finds.
        set_name: Option<String> as Option<Text> = "set-name",
        /// Whether a packet can wake the machine. The default is false.
        wakeonlan: Option<bool> as Option<Flag> [null_fails],
    }

    /// Several cards that act as one.
    pub struct Bond {
        /// The keys of its members.
        interfaces: Option<Vec<String>> as Option<Vec<Text>> [null_fails],
        /// How it uses and watches them.
        parameters: Option<BondParameters> [null_fails],
    }

    /// A switch in software.
    pub struct Bridge {
        /// The keys of its ports. Without netplan, cloud-init needs the list even if it is empty.
        interfaces: Option<Vec<String>> as Option<Vec<Text>> [null_fails],
        /// Its timers and its spanning tree.
        parameters: Option<BridgeParameters> [null_fails],
    }

    /// Tagged traffic on another device.
    pub struct Vlan {
        /// The tag, up to 4094. It is required.
        id: Option<u32> as Option<Number>,
        /// The key of the device that carries it. It is required.
        link: Option<String> as Option<Text>,
    }
}

record! {
    /// What a card must have, all at once.
    pub struct Match: open {
        /// Its present name, which under netplan may hold `*` and `?`.
        name: Option<String> as Option<Text>,
        /// Its permanent MAC address.
        macaddress: Option<String> as Option<Mac> [null_fails],
        /// The name of its kernel driver, or under netplan a list of names.
        driver: Option<Value>,
    }
}

record! {
    /// Which parts of a DHCP lease are used. By default all are, but for the domains.
    pub struct DhcpOverrides: open {
        /// The cost of the lease's routes.
        route_metric: Option<u32> as Option<Number> = "route-metric" [null_fails],
        /// Whether its name servers are used.
        use_dns: Option<bool> as Option<Flag> = "use-dns" [null_fails],
        /// Whether its routes are used.
        use_routes: Option<bool> as Option<Flag> = "use-routes" [null_fails],
        /// Whether its time servers are used.
        use_ntp: Option<bool> as Option<Flag> = "use-ntp" [null_fails],
        /// Whether its MTU is used.
        use_mtu: Option<bool> as Option<Flag> = "use-mtu" [null_fails],
        /// Whether its host name is used.
        use_hostname: Option<bool> as Option<Flag> = "use-hostname" [null_fails],
        /// Whether its domain is searched: `true`, `false`, or `route` to only send that domain's queries here.
        use_domains: Option<Value> = "use-domains",
        /// Whether the server is told the host name.
        send_hostname: Option<bool> as Option<Flag> = "send-hostname" [null_fails],
        /// The name that the server is told, if it is not the machine's.
        hostname: Option<String> as Option<Text>,
    }
}

choice! {
    /// A version of IP.
    pub enum Family {
        /// IPv4.
        Ipv4 = "ipv4",
        /// IPv6.
        Ipv6 = "ipv6",
    }
}

union! {
    /// A static address.
    pub enum Address {;
        /// The address with its prefix, such as `192.0.2.10/24`.
        Plain(String),
        /// A mapping from that to netplan's options for it, such as `label`.
        WithOptions(Mapping),
    }
}

impl Item<Address> for &str {
    fn into_item(self) -> Address {
        Address::Plain(self.into())
    }
}

impl Item<Address> for String {
    fn into_item(self) -> Address {
        Address::Plain(self)
    }
}

record! {
    /// A route.
    pub struct Route(
        /// The network that it leads to. Without netplan, `default` needs cloud-init 25.3.
        to: String,
    ): open {
        /// The next hop. Without it, the network is on the link itself.
        via: Option<String> [null_fails],
        /// Its cost. The lowest wins.
        metric: Option<u32> as Option<Number> [null_fails],
        /// The number of its routing table, if that is not the main one.
        table: Option<u32> as Option<Number> [null_fails],
        /// Whether the next hop is on the link though no address reaches it. Only netplan heeds it.
        on_link: Option<bool> as Option<Flag> = "on-link" [null_fails],
        /// How far away the network is. Only netplan heeds it.
        scope: Option<Scope> [null_fails],
    }
}

choice! {
    /// How far away a route's network is.
    pub enum Scope {
        /// Beyond a next hop.
        Global = "global",
        /// On the link.
        Link = "link",
        /// On this machine.
        Host = "host",
    }
}

record! {
    /// How names are resolved.
    pub struct Nameservers: open {
        /// The addresses of name servers.
        addresses: Vec<String> [null_fails],
        /// Domains to try short names in.
        search: Vec<String> as Vec<Text> [null_fails],
    }
}

union! {
    /// A length of time.
    pub enum Interval {;
        /// In milliseconds for a bond, and in seconds for a bridge.
        Number(u32),
        /// Digits, which under netplan may end in `ms` or `s`.
        Text(String),
    }
}

impl Item<Interval> for u32 {
    fn into_item(self) -> Interval {
        Interval::Number(self)
    }
}

record! {
    /// The options of a bond. Those that are left out have the kernel's defaults.
    pub struct BondParameters: open {
        /// How traffic is spread, such as `active-backup` or `802.3ad`. The default is `balance-rr`.
        mode: Option<String> as Option<Text> [null_fails],
        /// The key of the member that is used whenever it works.
        primary: Option<String> as Option<Text> [null_fails],
        /// How often the members' carriers are checked. cloud-init's own schema wants it as text.
        mii_monitor_interval: Option<Interval> = "mii-monitor-interval",
        /// How often the switch is asked to send LACP packets: `slow` or `fast`.
        lacp_rate: Option<String> as Option<Text> = "lacp-rate" [null_fails],
        /// The headers that pick a packet's member, such as `layer3+4`.
        transmit_hash_policy: Option<String> as Option<Text> = "transmit-hash-policy",
        /// How many members must work for the bond to be up.
        min_links: Option<u32> as Option<Number> = "min-links" [null_fails],
        /// How long a member must have its carrier before it is used.
        up_delay: Option<Interval> = "up-delay",
        /// How long a member may lack its carrier before it is given up.
        down_delay: Option<Interval> = "down-delay",
    }
}

record! {
    /// The options of a bridge.
    pub struct BridgeParameters: open {
        /// Whether it takes part in the spanning tree protocol. Under netplan, `parameters` without it mean true.
        stp: Option<bool> as Option<Flag> [null_fails],
        /// How long a new port listens before it forwards.
        forward_delay: Option<Interval> = "forward-delay",
        /// Its rank in the choice of the tree's root. The lowest wins.
        priority: Option<u32> as Option<Number> [null_fails],
        /// The time between its announcements.
        hello_time: Option<Interval> = "hello-time",
        /// How long another bridge's announcement counts.
        max_age: Option<Interval> = "max-age",
        /// How long it remembers which port a MAC address is on.
        ageing_time: Option<Interval> = "ageing-time",
    }
}

/// netplan reads every scalar as text, so these spellings are no mistake where it is the judge.
fn same_to_netplan(_: &Node<'_>) -> Option<Finding> {
    None
}

fn respelled_flag(node: &Node<'_>) -> Option<Finding> {
    let is_kept = matches!(node.bare, None | Some("true" | "false"));
    misread("YAML takes this for a boolean, which cloud-init spells another way")
        .filter(|_| !is_kept)
}

either! {
    /// Text, or a scalar that reaches netplan as text.
    struct Text: String {
        String => Ok,
        i64 [Tolerated(respelled)] => |number| Ok(number.to_string()),
        Boolean [Tolerated(respelled_flag)] => |value| Ok(value.to_string()),
        Printed => Ok,
    }
}

either! {
    /// A whole number, with or without quotes.
    struct Number: u32 {
        u32 => Ok,
        String [Tolerated(same_to_netplan)] => |text| whole_number(&text),
    }
}

either! {
    /// A boolean, or one of netplan's words for it.
    struct Flag: bool {
        Boolean => Ok,
        String [Tolerated(same_to_netplan)] => |text| flag_word(&text),
    }
}

either! {
    /// A flag that cloud-init itself tests as Python does, to which any text is true.
    struct DhcpFlag: bool {
        Boolean => Ok,
        String [Tolerated(true_without_netplan)] => |text| flag_word(&text),
    }
}

pub(super) fn flag_word(text: &str) -> Result<bool, &'static str> {
    match text.to_ascii_lowercase().as_str() {
        "true" | "on" | "yes" | "y" => Ok(true),
        "false" | "off" | "no" | "n" => Ok(false),
        _ => Err("expected `true` or `false`"),
    }
}

fn true_without_netplan(node: &Node<'_>) -> Option<Finding> {
    let message = "on a system without netplan, cloud-init takes any text here for true";
    let finding = Finding::warning(code::MISREAD_VALUE, Path::root(), message);
    (flag_word(node.as_str()?) == Ok(false)).then(|| finding.help("write `false`, unquoted"))
}
