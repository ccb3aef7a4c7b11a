//! The network for Ignition's own downloads, which run before the files that it writes can count.

use std::net::IpAddr;

use bootstrap_document::{Finding, code};
use bootstrap_model::ipnet::IpNet;
use bootstrap_model::{Content, Interface, Route};
use cloudinit_types::network::{NetworkConfig, v1};

use crate::native::Sections;
use crate::render::features::network::{Manager, at};
use crate::{Delivery, Engine, Release, Target};

/// The first Afterburn that makes arguments of a seed.
const READS_SEED: Release = Release::new(5, 8);

/// The URLs that Ignition fetches.
fn downloads<'s>(sections: &'s Sections<'_>) -> impl Iterator<Item = &'s str> {
    let own = sections.machine.files.iter().filter_map(|file| match &file.content {
        Content::Remote(remote) => Some(remote.url.as_str()),
        _ => None,
    });
    let native = sections.ignition.iter().flat_map(|config| {
        let (settings, storage) = (&config.ignition, &config.storage);
        let files = storage.files.iter().flat_map(|it| it.append.iter().chain([&it.contents]));
        let tang = storage.luks.iter().flat_map(|it| &it.clevis.tang).map(|it| it.url.as_str());
        let resources = files
            .chain(storage.luks.iter().map(|it| &it.key_file))
            .chain([&settings.config.replace]);
        let resources = resources
            .chain(&settings.config.merge)
            .chain(&settings.security.tls.certificate_authorities);
        resources.filter_map(|it| it.source.as_deref()).chain(tang)
    });
    own.chain(native).filter(|url| !url.starts_with("data:") && !url.starts_with("oem:"))
}

/// The server's address, if the URL has it in place of a name.
fn address_in(url: &str) -> Option<IpAddr> {
    let host = url.split_once("://")?.1.split('/').next()?.rsplit('@').next()?;
    match host.strip_prefix('[') {
        Some(rest) => rest.split(']').next()?.parse().ok(),
        None => host.split(':').next()?.parse().ok(),
    }
}

/// The default route of the main table that wins, among those of one family.
fn gateway(link: &Interface, address: IpNet) -> Option<&Route> {
    let is_default = |it: &&Route| {
        let network = it.network();
        network.prefix_len() == 0
            && network.addr().is_ipv4() == address.addr().is_ipv4()
            && it.other_table().is_none()
    };
    link.routes.iter().filter(is_default).min_by_key(|it| it.effective_metric())
}

/// A link that a download would use, and that the initramfs' own DHCP cannot bring up.
struct Need<'m> {
    index: usize,
    link: &'m Interface,
    /// The address and gateway that alone would serve every download, if there are such.
    enough: Option<(IpNet, Option<&'m Route>)>,
}

fn needs<'m>(sections: &Sections<'m>) -> Vec<Need<'m>> {
    let links = &sections.machine.network.interfaces;
    if links.is_empty() || downloads(sections).next().is_none() {
        return Vec::new();
    }
    let has_names = downloads(sections).any(|url| address_in(url).is_none());
    let mut servers = Vec::from_iter(downloads(sections).filter_map(address_in));
    servers.sort_unstable();
    let within = |network: IpNet| {
        servers.partition_point(|it| *it <= network.broadcast())
            - servers.partition_point(|it| *it < network.network())
    };
    // The initramfs runs DHCP on the cards alone, which for a bridge is as good.
    let is_stacked = |link: &Interface| link.vlan.is_some() || link.bond.is_some();
    let has_dhcp = links.iter().any(|it| it.dhcp4 && !is_stacked(it));
    let need = |(index, link): (usize, &'m Interface)| {
        if link.dhcp4 {
            return (!has_dhcp).then_some(Need { index, link, enough: None });
        }
        let mut own = Vec::from_iter(link.addresses.iter().map(|it| it.network()));
        own.retain(|it| it.addr().is_ipv4() || !link.dhcp6);
        own.sort_by_key(|it| it.addr().is_ipv6());
        let is_routed =
            link.routes.iter().any(|it| it.network().prefix_len() > 0 && within(it.network()) > 0);
        let resolves = has_names && !has_dhcp && !link.dns.servers.is_empty();
        let is_used =
            |it: &IpNet| is_routed || resolves || gateway(link, *it).is_some() || within(*it) > 0;
        let serves_all = |it: &&IpNet| match gateway(link, **it) {
            Some(route) => within(route.network()) == servers.len() && !is_routed,
            None => within(**it) == servers.len() && !has_names,
        };
        let enough = own.iter().find(serves_all).map(|it| (*it, gateway(link, *it)));
        own.iter().any(is_used).then_some(Need { index, link, enough })
    };
    links.iter().enumerate().filter_map(need).collect()
}

/// The one card that serves every download, with its address and gateway. Arguments turn DHCP off for every other.
fn sole_card<'m>(sections: &Sections<'m>) -> Option<(&'m Interface, IpNet, Option<&'m Route>)> {
    let [Need { link, enough: Some((address, gateway)), .. }] = needs(sections)[..] else {
        return None;
    };
    link.is_card().then_some((link, address, gateway))
}

/// The refusals of links that a download needs, and that the target cannot give the initramfs.
pub(crate) fn check(sections: &Sections<'_>, target: &Target) -> Vec<Finding> {
    let needs = if target.engine == Engine::Ignition { needs(sections) } else { Vec::new() };
    let Some(why) = needs.first().and_then(|_| obstacle(sections, target)) else {
        return Vec::new();
    };
    let message =
        format!("Ignition would download for ever before this link is configured, and {why}");
    let help =
        "download in a command instead; allow this if the initramfs gets an address in another way";
    let refusal = |need: &Need<'_>| {
        Finding::error(code::INITRAMFS_NETWORK, at(need.index), message.clone()).help(help)
    };
    needs.iter().map(refusal).collect()
}

fn obstacle(sections: &Sections<'_>, target: &Target) -> Option<&'static str> {
    let afterburn = target.os.as_ref().and_then(|os| os.oldest.afterburn);
    let has_seed = target.delivery != Delivery::UserData
        && target.platform.as_ref().is_some_and(|it| it.afterburn_reads_seed);
    let is_by_guestinfo = target.delivery == Delivery::Guestinfo;
    if afterburn.is_none() || !is_by_guestinfo && !has_seed {
        Some(
            "only guestinfo and Proxmox's seed take an address to the initramfs of a system with Afterburn",
        )
    } else if sole_card(sections).is_none() {
        Some(
            "the initramfs can be given only one card, whose own network or gateway reaches every server",
        )
    } else if is_by_guestinfo {
        let why =
            "this initramfs takes only an IPv4 address for a card that is matched by its name";
        arguments(sections, target).is_none().then_some(why)
    } else if !has_network_manager(target) {
        Some("this system's initramfs does not read the seed's network")
    } else if seeded(sections).is_none() {
        Some(
            "the seed gives the initramfs an address only by IPv4, and only on a machine with one card",
        )
    } else {
        (afterburn < Some(READS_SEED))
            .then_some("only an image with Afterburn 5.8 or later takes the address from the seed")
    }
}

fn has_network_manager(target: &Target) -> bool {
    target.os.as_ref().and_then(Manager::of) == Some(Manager::Keyfiles)
}

/// The arguments of dracut.cmdline(7), if a download needs any and the system's initramfs can take them.
pub(super) fn arguments(sections: &Sections<'_>, target: &Target) -> Option<String> {
    let (link, address, gateway) = sole_card(sections)?;
    let bracketed = |it: IpAddr| if it.is_ipv4() { it.to_string() } else { format!("[{it}]") };
    let via = gateway.and_then(|it| Some(bracketed(it.via.as_ref()?.addr()))).unwrap_or_default();
    let is_ipv4 = address.addr().is_ipv4();
    let mask =
        if is_ipv4 { address.netmask().to_string() } else { address.prefix_len().to_string() };
    let servers = link.dns.servers.iter().map(|it| it.addr()).filter(|it| it.is_ipv4() == is_ipv4);
    let name = link.kernel_name().filter(|_| !link.rename).map(String::from);
    let (card, rest): (_, String) = if has_network_manager(target) {
        let by_mac = || Some(link.matching.mac.as_ref()?.to_lowercase().replace(':', "-"));
        let servers = servers.map(|it| format!(" nameserver={}", bracketed(it)));
        (
            name.or_else(by_mac)?,
            link.mtu.map(|it| format!(":{it}")).into_iter().chain(servers).collect(),
        )
    } else {
        // Flatcar has a parser of its own, which takes two name servers in the place of the MTU.
        let is_plain = is_ipv4 && gateway.is_none_or(|it| !it.on_link);
        (name.filter(|_| is_plain)?, servers.take(2).map(|it| format!(":{it}")).collect())
    };
    Some(format!("ip={}::{via}:{mask}::{card}:none{rest}", bracketed(address.addr())))
}

/// Afterburn names no card in its arguments, and writes an IPv6 address so that it is not understood.
fn seeded<'m>(sections: &Sections<'m>) -> Option<(&'m Interface, IpNet, Option<&'m Route>)> {
    let cards = sections.machine.network.interfaces.iter().filter(|it| it.is_card());
    sole_card(sections).filter(|(_, address, _)| address.addr().is_ipv4() && cards.count() == 1)
}

/// What Afterburn makes the initramfs' arguments of. It reads only version 1, and any address there turns DHCP off.
pub(super) fn network_config(sections: &Sections<'_>) -> NetworkConfig {
    let mut config = v1::Config::default();
    if let Some((link, address, gateway)) = seeded(sections) {
        let subnet = v1::Subnet::new(v1::SubnetKind::Static).address(address.addr().to_string());
        let mut subnet = subnet.netmask(address.netmask().to_string());
        subnet.gateway = gateway.and_then(|it| Some(it.via.as_ref()?.to_string()));
        let mut entry = v1::Entry::physical(link.kernel_name().unwrap_or(&link.name));
        entry.mac_address = link.matching.mac.as_ref().map(|it| it.to_lowercase().to_string());
        entry.subnets = vec![subnet];
        // It would join several servers with commas, which the initramfs does not take.
        let server = link.dns.servers.iter().find(|it| it.addr().is_ipv4());
        config.config = [entry]
            .into_iter()
            .chain(server.map(|it| v1::Entry::nameserver([it.as_str()])))
            .collect();
    }
    config.into()
}
