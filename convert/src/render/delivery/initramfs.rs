//! The network for Ignition's own downloads, which run before the files that it writes can count.

use std::net::IpAddr;

use bootstrap_document::{Finding, code};
use bootstrap_model::ipnet::IpNet;
use bootstrap_model::{Content, Interface, Network, Route};
use cloudinit_types::network::{NetworkConfig, v1};

use crate::native::Sections;
use crate::render::features::network::{Manager, at};
use crate::{Delivery, Engine, Target};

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

/// The first address of each family, on a link without DHCP.
fn static_addresses(link: &Interface) -> impl Iterator<Item = IpNet> {
    let first = |is_ipv4| {
        link.addresses.iter().map(|it| it.network()).find(|it| it.addr().is_ipv4() == is_ipv4)
    };
    [true, false].map(first).into_iter().flatten().filter(|_| !link.dhcp4 && !link.dhcp6)
}

/// The links that a download would use, and that the initramfs' own DHCP cannot bring up.
fn needed<'m>(sections: &Sections<'m>) -> Vec<(usize, &'m Interface)> {
    let links = &sections.machine.network.interfaces;
    if links.is_empty() || downloads(sections).next().is_none() {
        return Vec::new();
    }
    let mut servers = Vec::from_iter(downloads(sections).filter_map(address_in));
    servers.sort_unstable();
    let has_server = |network: IpNet| {
        servers
            .get(servers.partition_point(|it| *it < network.network()))
            .is_some_and(|it| network.contains(it))
    };
    let is_needed = |link: &Interface| {
        // DHCP runs on the cards alone, which for a bridge is as good.
        let is_stacked = link.vlan.is_some() || link.bond.is_some();
        let mut reached = static_addresses(link)
            .chain(link.routes.iter().map(Route::network).filter(|it| it.prefix_len() > 0));
        is_stacked
            && link.dhcp4
            && !links.iter().any(|it| it.dhcp4 && it.vlan.is_none() && it.bond.is_none())
            || static_addresses(link).any(|it| gateway(link, it).is_some())
            || static_addresses(link).next().is_some() && reached.any(has_server)
    };
    links.iter().enumerate().filter(|(_, link)| is_needed(link)).collect()
}

/// Whether the target hands the link's addresses to the initramfs.
fn is_carried(link: &Interface, target: &Target) -> bool {
    let Some(os) = target.os.as_ref().filter(|os| os.oldest.afterburn.is_some()) else {
        return false;
    };
    // Flatcar's initramfs has networkd, and knows a card only by the name that it starts with.
    let has_network_manager = Manager::of(os) == Some(Manager::Keyfiles);
    let is_named = link.kernel_name().is_some() && !link.rename;
    let is_plain = has_network_manager || !link.routes.iter().any(|it| it.on_link);
    let has_way = match target.delivery {
        Delivery::Guestinfo => is_named || has_network_manager && link.matching.mac.is_some(),
        Delivery::NoCloud | Delivery::NetworkConfig => {
            has_network_manager
                && target.platform.as_ref().is_some_and(|it| it.afterburn_reads_seed)
        }
        Delivery::UserData => false,
    };
    link.is_card() && is_plain && has_way
}

/// The refusals of links that a download needs, and that the target cannot give the initramfs.
pub(crate) fn check(sections: &Sections<'_>, target: &Target) -> Vec<Finding> {
    if target.engine != Engine::Ignition {
        return Vec::new();
    }
    let message = "Ignition downloads before this link is configured, and would try for ever";
    let help = match target.delivery {
        Delivery::UserData => {
            "download in a command, or use guestinfo or Proxmox's seed; allow this if the kernel gets `ip=`"
        }
        _ => {
            "download in a command, or use a card that is matched by its name; allow this if the kernel gets `ip=`"
        }
    };
    let refused = needed(sections).into_iter().filter(|(_, link)| !is_carried(link, target));
    refused
        .map(|(index, _)| Finding::error(code::INITRAMFS_NETWORK, at(index), message).help(help))
        .collect()
}

/// The arguments of dracut.cmdline(7), if a download needs any.
pub(super) fn arguments(sections: &Sections<'_>, target: &Target) -> Option<String> {
    let bracketed = |it: IpAddr| if it.is_ipv4() { it.to_string() } else { format!("[{it}]") };
    let mut all = Vec::new();
    for (_, link) in needed(sections).into_iter().filter(|(_, link)| is_carried(link, target)) {
        let by_mac = link.matching.mac.as_ref().map(|it| it.to_lowercase().replace(':', "-"));
        let card = link
            .kernel_name()
            .filter(|_| !link.rename)
            .map(String::from)
            .or(by_mac)
            .unwrap_or_default();
        let mtu = link.mtu.map(|it| format!(":{it}")).unwrap_or_default();
        for address in static_addresses(link) {
            let via = gateway(link, address)
                .and_then(|it| Some(bracketed(it.via.as_ref()?.addr())))
                .unwrap_or_default();
            let mask = if address.addr().is_ipv4() {
                address.netmask().to_string()
            } else {
                address.prefix_len().to_string()
            };
            all.push(format!("ip={}::{via}:{mask}::{card}:none{mtu}", bracketed(address.addr())));
        }
        all.extend(
            link.dns.servers.iter().map(|it| format!("nameserver={}", bracketed(it.addr()))),
        );
    }
    (!all.is_empty()).then(|| all.join(" "))
}

/// The cards with static addresses in version 1, which is all that Afterburn reads.
pub(super) fn network_config(network: &Network) -> NetworkConfig {
    let subnet = |link: &Interface, address: IpNet| {
        let mut subnet = match address {
            IpNet::V4(it) => v1::Subnet::new(v1::SubnetKind::Static)
                .address(it.addr().to_string())
                .netmask(it.netmask().to_string()),
            IpNet::V6(it) => v1::Subnet::new(v1::SubnetKind::Static6).address(it.to_string()),
        };
        subnet.gateway = gateway(link, address).and_then(|it| Some(it.via.as_ref()?.to_string()));
        subnet
    };
    let (mut config, mut servers) = (v1::Config::default(), Vec::new());
    for link in
        network.interfaces.iter().filter(|it| it.is_card() && static_addresses(it).next().is_some())
    {
        let mut entry = v1::Entry::physical(link.kernel_name().unwrap_or(&link.name));
        entry.mac_address = link.matching.mac.as_ref().map(|it| it.to_lowercase().to_string());
        entry.subnets = static_addresses(link).map(|it| subnet(link, it)).collect();
        config.config.push(entry);
        servers.extend(link.dns.servers.iter().map(|it| it.as_str()));
    }
    config.config.extend((!servers.is_empty()).then(|| v1::Entry::nameserver(servers)));
    config.into()
}
