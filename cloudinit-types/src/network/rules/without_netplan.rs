//! Version 2 on a system without netplan, where cloud-init reduces it to version 1.

use bootstrap_document::{Finding, Findings, Path, code, path};

use super::key_path;
use crate::network::v2::{Address, Config, Device, Scope};
use crate::rules::{ignored, missing};
use crate::{Mapping, Value};

/// The untyped parameters that have a counterpart in version 1. cloud-init fails on any other.
#[rustfmt::skip]
const REDUCED_PARAMETERS: [&str; 14] = [
    "ad-select", "all-slaves-active", "arp-all-targets", "arp-interval", "arp-ip-target", "arp-validate",
    "fail-over-mac-policy", "learn-packet-interval", "gratuitous-arp", "gratuitious-arp", "packets-per-slave",
    "primary-reselect-policy", "path-cost", "port-priority",
];

impl Config {
    /// What cloud-init fails on, as errors, and what it drops, as warnings, on a system without netplan
    /// such as Fedora or RHEL. These come on top of what [`Self::validate`] finds.
    ///
    /// ```
    /// use cloudinit_types::network::v2::{Config, Ethernet, Route};
    ///
    /// let card = Ethernet::default().dhcp4(true).routes(Route::new("0.0.0.0/0").via("192.0.2.1").on_link(true));
    /// let findings = Config::default().ethernets([("eth0", card)]).without_netplan();
    /// assert_eq!(findings[0].path.to_string(), "ethernets.eth0.routes.0.on-link");
    /// ```
    pub fn without_netplan(&self) -> Findings {
        let mut findings = Findings::new();
        for key in self.extra.keys() {
            let report = if key.as_str() == Some("wifis") { dropped } else { fails };
            findings.push(report(key_path(&Path::root(), key)));
        }
        for (kind, id, device) in self.devices() {
            check_device(&device, &path![kind, id.to_owned()], &mut findings);
        }
        let bonds = self.bonds.iter().map(|(id, it)| {
            ("bonds", id, &it.interfaces, it.parameters.as_ref().map(|it| &it.extra))
        });
        let bridges = self.bridges.iter().map(|(id, it)| {
            ("bridges", id, &it.interfaces, it.parameters.as_ref().map(|it| &it.extra))
        });
        for (kind, id, members, parameters) in bonds.chain(bridges) {
            let at = path![kind, id.clone()];
            if members.is_none() {
                let finding = missing(
                    at.clone(),
                    "without netplan, cloud-init fails unless this has `interfaces`",
                );
                findings.push(finding.help("add `interfaces: []`"));
            }
            let is_lost = |key: &&Value| !REDUCED_PARAMETERS.contains(&&*key.key_text());
            let lost = parameters.into_iter().flat_map(Mapping::keys).filter(is_lost);
            findings.extend(lost.map(|key| fails(key_path(&at.clone().join("parameters"), key))));
        }
        findings
    }
}

fn check_device(device: &Device, at: &Path, findings: &mut Findings) {
    findings.extend(device.extra.keys().map(|key| dropped(key_path(at, key))));
    if device.nameservers.as_ref().is_some_and(|it| it.addresses.is_empty()) {
        let message = "without netplan and without `addresses`, cloud-init skips this and later devices' name servers";
        findings.push(ignored(at.clone().join("nameservers"), message));
    }
    for (index, address) in device.addresses.iter().enumerate() {
        if let Address::WithOptions(_) = address {
            findings.push(fails(at.clone().join("addresses").join(index)));
        }
    }
    let is_addressed =
        device.dhcp4 == Some(true) || device.dhcp6 == Some(true) || !device.addresses.is_empty();
    for (index, route) in device.routes.iter().enumerate() {
        let at = at.clone().join("routes").join(index);
        if route.to == "default" && route.via.is_none() {
            findings.push(fails(at.join("to")));
        } else if !is_addressed {
            findings.push(dropped(at));
        } else {
            let typed = [
                ("on-link", route.on_link == Some(true)),
                ("scope", route.scope == Some(Scope::Host)),
            ];
            findings.extend(
                typed.into_iter().filter(|it| it.1).map(|(key, _)| dropped(at.clone().join(key))),
            );
            let untyped = route.extra.keys().filter(|key| key.as_str() != Some("mtu"));
            findings.extend(untyped.map(|key| dropped(key_path(&at, key))));
        }
    }
}

fn dropped(at: Path) -> Finding {
    ignored(at, "without netplan, cloud-init ignores this")
}

fn fails(at: Path) -> Finding {
    Finding::error(
        code::UNSUPPORTED,
        at,
        "without netplan, cloud-init fails on this and configures no network",
    )
}
