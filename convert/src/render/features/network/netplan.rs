//! Version 2 of network-config, which is also the format of netplan's files.

use std::collections::HashMap;

use bootstrap_document::yaml::Writer;
use bootstrap_document::{Finding, InvalidValue, Path, Setting, code, path};
use bootstrap_model::{Data, File, Interface, InterfaceName, Network};
use cloudinit_types::network::{NetworkConfig, v2};

use super::{file, networkd};
use crate::Engine;
use crate::render::plan::Plan;

pub(crate) const DIRECTORY: &str = "/etc/netplan";
pub(super) const FILE: &str = "/etc/netplan/90-firstboot.yaml";

/// What the id of a link starts with in our own file. netplan names networkd's files after the ids, and the first to match a
/// card wins. The image may have an entry for any card. The id of any other link has to be its name.
fn rank(link: &Interface) -> &'static str {
    match link.pattern() {
        Some(_) => "01-",
        None if link.is_card() => "00-",
        None => "",
    }
}

pub(super) fn files(network: &Network, plan: &Plan<'_>) -> Result<Vec<File>, InvalidValue> {
    let native = &plan.machine.native.network_config;
    let text = if native.is_empty() {
        NetworkConfig::from(with_ids(network, rank)).to_wrapped_yaml()
    } else {
        if native.get("version") != Some(&Data::Integer(2))
            && plan.target.engine == Engine::CloudInit
        {
            let message =
                "only cloud-init itself can apply a network-config that is not of version 2".into();
            plan.findings.push(needs_seed(path!["native", "networkConfig"], message));
        }
        Writer::new().to_string(&std::collections::BTreeMap::from([("network", native)]))
    };
    let text = text.map_err(|error| InvalidValue::new(error.to_string()))?;
    let dropins = network.interfaces.iter().filter(|link| networkd::solicits(link)).map(dropin);
    [file(FILE.into(), 0o600, text)].into_iter().chain(dropins).collect()
}

/// netplan has no key for DHCPv6 without router advertisements, so the file that it makes for networkd is amended.
fn dropin(link: &Interface) -> Result<File, InvalidValue> {
    let id = [rank(link), &link.name].concat();
    file(dropin_of(&id), 0o644, "[DHCPv6]\nWithoutRA=solicit\n".into())
}

pub(super) fn dropin_of(id: &str) -> String {
    format!("{}/10-netplan-{id}.network.d/firstboot.conf", networkd::DIRECTORY)
}

pub(super) fn needs_seed(at: Path, message: String) -> Finding {
    Finding::error(code::UNSUPPORTED, at, message)
        .help("deliver it beside the user-data")
        .setting(Setting::Delivery)
}

/// The network-config in which each link's id is its name.
pub(crate) fn config(network: &Network) -> NetworkConfig {
    with_ids(network, |_| "").into()
}

fn with_ids(network: &Network, prefix: fn(&Interface) -> &'static str) -> v2::Config {
    let prefixes: HashMap<_, _> =
        network.interfaces.iter().map(|it| (&it.name, prefix(it))).collect();
    let id =
        |name: &InterfaceName| [prefixes.get(name).copied().unwrap_or_default(), name].concat();
    let ids = |link: &Interface| Some(link.members().iter().map(id).collect());
    let mut config = v2::Config::default();
    for link in &network.interfaces {
        let (name, device) = (id(&link.name), device(link));
        if let Some(vlan) = &link.vlan {
            let entry = v2::Vlan::from(device).id(u32::from(vlan.id)).link(id(&vlan.parent));
            config.vlans.insert(name, entry);
        } else if let Some(bond) = &link.bond {
            let mut parameters = v2::BondParameters::default().mode(bond.mode.as_str());
            parameters.primary = bond.primary.as_ref().map(id);
            parameters.mii_monitor_interval =
                Some(v2::Interval::Number(bond.effective_monitor_ms()));
            parameters.up_delay = bond.up_delay_ms.map(v2::Interval::Number);
            parameters.down_delay = bond.down_delay_ms.map(v2::Interval::Number);
            parameters.lacp_rate = bond.effective_lacp_rate().map(|it| it.as_str().into());
            parameters.transmit_hash_policy = bond.hash_policy.map(|it| it.as_str().into());
            let mut entry = v2::Bond::from(device).parameters(parameters);
            entry.interfaces = ids(link);
            config.bonds.insert(name, entry);
        } else if let Some(bridge) = &link.bridge {
            let mut parameters = v2::BridgeParameters::default().stp(bridge.stp);
            let delay = bridge.forward_delay.filter(|_| bridge.stp);
            parameters.forward_delay = delay.map(|it| v2::Interval::Number(it.into()));
            let mut entry = v2::Bridge::from(device).parameters(parameters);
            entry.interfaces = ids(link);
            config.bridges.insert(name, entry);
        } else {
            config.ethernets.insert(name, card(link, !prefix(link).is_empty(), device));
        }
    }
    config
}

fn card(link: &Interface, has_other_id: bool, device: v2::Device) -> v2::Ethernet {
    let mut wanted = v2::Match::default();
    wanted.macaddress = link.matching.mac.as_ref().map(|it| it.to_lowercase().to_string());
    let own = Some(link.name.as_str()).filter(|_| has_other_id && wanted.macaddress.is_none());
    wanted.name = link.matching.name.as_deref().or(own).map(String::from);
    let mut card = v2::Ethernet::from(device);
    card.matches = Some(wanted).filter(|it| *it != v2::Match::default());
    card.set_name = link.rename.then(|| link.name.to_string());
    card
}

fn device(link: &Interface) -> v2::Device {
    let mut device = v2::Device::default();
    device.macaddress = link.set_mac.as_ref().map(|it| it.to_lowercase().to_string());
    device.mtu = link.mtu.map(u32::from);
    device.optional = (!link.is_awaited()).then_some(true);
    (device.dhcp4, device.dhcp6) = (link.dhcp4.then_some(true), link.dhcp6.then_some(true));
    // NetworkManager always searches a lease's domain, and no manager lets a lease change a given MTU.
    let mut lease = v2::DhcpOverrides::default();
    (lease.use_domains, lease.use_mtu) = (Some(true.into()), link.mtu.map(|_| false));
    device.dhcp4_overrides = link.dhcp4.then(|| lease.clone());
    device.dhcp6_overrides = link.dhcp6.then_some(lease);
    device.accept_ra = Some(link.accepts_ra());
    device.link_local = (!link.can_have_ipv6()).then(Vec::new);
    device.addresses =
        link.addresses.iter().map(|it| v2::Address::Plain(it.network().to_string())).collect();
    // Without netplan, cloud-init before 25.3 stops at `default`.
    device.routes = Vec::from_iter(link.routes.iter().map(|it| {
        let mut route = v2::Route::new(it.network().to_string());
        route.via = it.via.as_ref().map(ToString::to_string);
        route.scope = it.via.is_none().then_some(v2::Scope::Link);
        (route.metric, route.table, route.on_link) =
            (it.metric, it.other_table(), it.on_link.then_some(true));
        route
    }));
    let mut dns = v2::Nameservers::default();
    dns.addresses = link.dns.servers.iter().map(ToString::to_string).collect();
    dns.search = link.dns.search.iter().map(ToString::to_string).collect();
    device.nameservers = Some(dns).filter(|it| *it != v2::Nameservers::default());
    device
}
