//! Version 2 as netplan's parser judges it, which is cloud-init's verdict wherever netplan is installed.

use std::collections::{HashMap, HashSet};
use std::net::IpAddr;

use bootstrap_document::{Finding, Findings, Path, code, path};

use super::check_mac;
use super::netplan_keys::{self as keys, Kind};
use super::params::BOND_MODES;
use crate::Value;
use crate::network::address::width;
use crate::network::v2::{
    Address, Bond, BondParameters, Bridge, BridgeParameters, Config, Device, DhcpOverrides,
    Ethernet, Match, Nameservers, Route, Scope, Vlan,
};
use crate::rules::{conflict, invalid, missing};

const MAC_POLICIES: [&str; 5] = ["permanent", "random", "stable", "stable-ssid", "preserve"];

impl Config {
    /// Checks what netplan would refuse. Reading a config does that too. What lies inside an
    /// untyped key, such as `wifis`, is not checked.
    pub fn validate(&self) -> Findings {
        let mut rules =
            Rules { findings: Findings::new(), ids: HashSet::new(), owners: HashMap::new() };
        keys::check::<Self>(&self.extra, &[keys::CONFIG], &Path::root(), &mut rules.findings);
        rules.ids.extend(self.untyped_ids());
        for (kind, id, device) in self.devices() {
            let at = path![kind, id.to_owned()];
            rules.id(id, &at);
            rules.device(&device, &at);
        }
        self.ethernets
            .iter()
            .for_each(|(id, it)| rules.ethernet(it, path!["ethernets", id.clone()]));
        self.bonds.iter().for_each(|(id, it)| rules.bond(it, id));
        self.bridges.iter().for_each(|(id, it)| rules.bridge(it, id));
        self.vlans.iter().for_each(|(id, it)| rules.vlan(it, path!["vlans", id.clone()]));
        rules.findings
    }

    /// Each typed device: the key of its kind, its own key, and what all kinds have.
    pub fn devices(&self) -> impl Iterator<Item = (&'static str, &str, Device)> {
        (self.ethernets.iter().map(|(id, it)| ("ethernets", id.as_str(), it.device())))
            .chain(self.bonds.iter().map(|(id, it)| ("bonds", id.as_str(), it.device())))
            .chain(self.bridges.iter().map(|(id, it)| ("bridges", id.as_str(), it.device())))
            .chain(self.vlans.iter().map(|(id, it)| ("vlans", id.as_str(), it.device())))
    }

    /// The devices of other kinds, and the patch ports of Open vSwitch.
    fn untyped_ids(&self) -> Vec<&str> {
        let mapping = |key| match self.extra.get(key) {
            Some(Value::Mapping(entries)) => Some(entries),
            _ => None,
        };
        fn items(value: &Value) -> &[Value] {
            if let Value::List(items) = value { items } else { &[] }
        }
        let devices =
            keys::OTHER_DEVICES.iter().copied().filter_map(mapping).flat_map(|it| it.keys());
        let pairs = mapping("openvswitch").and_then(|it| it.get("ports")).map_or(&[][..], items);
        devices.chain(pairs.iter().flat_map(items)).filter_map(Value::as_str).collect()
    }
}

struct Rules<'c> {
    findings: Findings,
    ids: HashSet<&'c str>,
    /// The bond or bridge that each member belongs to.
    owners: HashMap<&'c str, &'c str>,
}

impl<'c> Rules<'c> {
    fn require(&mut self, holds: bool, at: Path, message: &'static str) {
        self.findings.extend((!holds).then(|| invalid(at, message)));
    }

    fn id(&mut self, id: &'c str, at: &Path) {
        if !is_name(id) || id.contains(['*', '?', '[', ']']) {
            let finding = invalid(
                at.clone(),
                "netplan takes no pattern, space or letter beyond ASCII in a device's key",
            );
            self.findings.push(finding.help("a pattern belongs in `match.name`"));
        } else if !self.ids.insert(id) {
            self.findings.push(Finding::error(
                code::DUPLICATE,
                at.clone(),
                "a device of another kind has this key",
            ));
        }
    }

    fn reference(&mut self, id: &str, at: Path) {
        if !self.ids.contains(id) {
            let finding =
                Finding::error(code::NOT_THERE, at, "no device of this document has this key");
            self.findings
                .push(finding.help("add it to `ethernets`, with `{}` if it needs no settings"));
        }
    }

    fn device(&mut self, device: &Device, at: &Path) {
        let field = |key: &'static str| at.clone().join(key);
        let mac = device.macaddress.as_ref().filter(|it| !MAC_POLICIES.contains(&it.as_str()));
        self.findings.extend(mac.and_then(|it| check_mac(it, field("macaddress"))));
        for (index, address) in device.addresses.iter().enumerate() {
            let text = match address {
                Address::Plain(text) => Some(text.as_str()),
                Address::WithOptions(options) => options.keys().next().and_then(Value::as_str),
            };
            let has_prefix =
                text.and_then(network).is_some_and(|(_, length)| length.is_some_and(|it| it > 0));
            let message =
                "expected an address with the length of its prefix, such as `192.0.2.10/24`";
            self.require(has_prefix, field("addresses").join(index), message);
        }
        let is_family = |text: &Option<String>, is_ipv4| {
            text.as_ref()
                .is_none_or(|it| it.parse::<IpAddr>().is_ok_and(|it| it.is_ipv4() == is_ipv4))
        };
        self.require(
            is_family(&device.gateway4, true),
            field("gateway4"),
            "expected an IPv4 address without a prefix",
        );
        self.require(
            is_family(&device.gateway6, false),
            field("gateway6"),
            "expected an IPv6 address without a prefix",
        );
        for (index, route) in device.routes.iter().enumerate() {
            self.route(route, field("routes").join(index));
        }
        if let Some(dns) = &device.nameservers {
            keys::check::<Nameservers>(&dns.extra, &[], &field("nameservers"), &mut self.findings);
            for (index, server) in dns.addresses.iter().enumerate() {
                let at = field("nameservers").join("addresses").join(index);
                self.require(server.parse::<IpAddr>().is_ok(), at, "expected one IP address");
            }
        }
        for (key, overrides) in [
            ("dhcp4-overrides", &device.dhcp4_overrides),
            ("dhcp6-overrides", &device.dhcp6_overrides),
        ] {
            let Some(overrides) = overrides else { continue };
            keys::check::<DhcpOverrides>(&overrides.extra, &[], &field(key), &mut self.findings);
            let domains = overrides.use_domains.as_ref();
            self.findings.extend(
                domains.and_then(|it| Kind::Scalar.check(it, field(key).join("use-domains"))),
            );
        }
    }

    fn route(&mut self, route: &Route, at: Path) {
        keys::check::<Route>(&route.extra, &[keys::ROUTE], &at, &mut self.findings);
        let to = network(&route.to);
        let message = "expected a network such as `198.51.100.0/24`, or `default`";
        self.require(to.is_some() || route.to == "default", at.clone().join("to"), message);
        let is_unicast = route.extra.get("type").is_none_or(|it| it.as_str() == Some("unicast"));
        match route.via.as_deref().map(network) {
            Some(None) => self.findings.push(invalid(at.join("via"), "expected an IP address")),
            Some(Some((via, _))) if to.is_some_and(|(to, _)| to.is_ipv4() != via.is_ipv4()) => {
                self.findings.push(conflict(at.join("via"), "this is of another family than `to`"));
            }
            None if is_unicast && route.scope == Some(Scope::Global) => {
                self.findings.push(missing(at, "a route of the scope `global` needs `via`"));
            }
            _ => {}
        }
    }

    fn ethernet(&mut self, card: &Ethernet, at: Path) {
        keys::check::<Ethernet>(
            &card.extra,
            &[keys::DEVICE, keys::ETHERNET],
            &at,
            &mut self.findings,
        );
        let Some(matches) = &card.matches else {
            let finding =
                missing(at.join("set-name"), "netplan renames only a card that `match` finds");
            return self.findings.extend(card.set_name.as_ref().map(|_| finding));
        };
        let at = at.join("match");
        keys::check::<Match>(&matches.extra, &[], &at, &mut self.findings);
        let mac = matches.macaddress.as_ref();
        self.findings.extend(mac.and_then(|it| check_mac(it, at.clone().join("macaddress"))));
        self.require(
            matches.name.as_deref().is_none_or(is_name),
            at.clone().join("name"),
            "expected one name or pattern",
        );
        let is_driver = |it: &Value| {
            !matches!(it, Value::List(_) | Value::Mapping(_)) && !it.key_text().contains(' ')
        };
        let are_drivers = match &matches.driver {
            Some(Value::List(drivers)) => !drivers.is_empty() && drivers.iter().all(is_driver),
            other => other.as_ref().is_none_or(is_driver),
        };
        self.require(
            are_drivers,
            at.join("driver"),
            "expected one driver's name, or a list of names",
        );
    }

    fn members(&mut self, members: &'c Option<Vec<String>>, owner: &'c str, at: &Path) {
        for (index, member) in members.iter().flatten().enumerate() {
            let at = at.clone().join("interfaces").join(index);
            self.reference(member, at.clone());
            if *self.owners.entry(member).or_insert(owner) != owner {
                self.findings
                    .push(conflict(at, "this is a member of another bond or bridge already"));
            }
        }
    }

    fn bond(&mut self, bond: &'c Bond, id: &'c str) {
        let at = path!["bonds", id.to_owned()];
        keys::check::<Bond>(&bond.extra, &[keys::DEVICE], &at, &mut self.findings);
        self.members(&bond.interfaces, id, &at);
        let (Some(parameters), at) = (&bond.parameters, at.join("parameters")) else { return };
        keys::check::<BondParameters>(&parameters.extra, &[keys::BOND], &at, &mut self.findings);
        let choices = [
            ("mode", &parameters.mode, &BOND_MODES[..]),
            ("lacp-rate", &parameters.lacp_rate, &["slow", "fast"]),
        ];
        for (key, word, words) in choices {
            let check = |it: &str| Kind::Word(words).check(&it.into(), at.clone().join(key));
            self.findings.extend(word.as_deref().and_then(check));
        }
        parameters.primary.iter().for_each(|it| self.reference(it, at.clone().join("primary")));
    }

    fn bridge(&mut self, bridge: &'c Bridge, id: &'c str) {
        let at = path!["bridges", id.to_owned()];
        keys::check::<Bridge>(&bridge.extra, &[keys::DEVICE], &at, &mut self.findings);
        self.members(&bridge.interfaces, id, &at);
        let (Some(parameters), at) = (&bridge.parameters, at.join("parameters")) else { return };
        keys::check::<BridgeParameters>(
            &parameters.extra,
            &[keys::BRIDGE],
            &at,
            &mut self.findings,
        );
    }

    fn vlan(&mut self, vlan: &Vlan, at: Path) {
        keys::check::<Vlan>(&vlan.extra, &[keys::DEVICE], &at, &mut self.findings);
        match vlan.id {
            Some(id) => {
                self.require(id <= 4094, at.clone().join("id"), "expected a tag of at most 4094")
            }
            None => self.findings.push(missing(at.clone(), "a VLAN needs its `id`")),
        }
        match &vlan.link {
            Some(link) => self.reference(link, at.join("link")),
            None => self.findings.push(missing(at, "a VLAN needs its `link`")),
        }
    }
}

fn is_name(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_graphic())
}

/// An address, and the length of its prefix if it has one.
fn network(text: &str) -> Option<(IpAddr, Option<u8>)> {
    let Some((address, length)) = text.split_once('/') else {
        return Some((text.parse().ok()?, None));
    };
    let address = address.parse().ok()?;
    Some((address, Some(length.parse().ok().filter(|it| *it <= width(address))?)))
}
