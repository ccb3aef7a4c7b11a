//! What travels beside the user-data, and the forms that carry it all.

#[cfg(feature = "seed-image")]
mod image;
pub(crate) mod initramfs;
mod reduction;
mod seed;

use std::borrow::Cow;

use bootstrap_document::yaml::Writer;
use bootstrap_document::{Finding, Findings, Path, Setting, code, path};
use bootstrap_model::{Hostname, Machine, Network, Section};

pub use self::seed::{InstanceId, Seed};
use super::features::network::{Manager, netplan};
use crate::native::Sections;
use crate::{Delivery, Engine, Target};

/// What a seed holds beside the user-data.
#[derive(Clone, Default, PartialEq, Eq)]
pub(crate) struct Beside {
    pub(super) network_config: Option<String>,
    hostname: Option<Hostname>,
    /// The initramfs' arguments for the network.
    kernel_arguments: Option<String>,
}

/// What goes beside the user-data, and the machine that is left for that.
pub(crate) fn divide<'m>(
    sections: &Sections<'m>,
    target: &Target,
    findings: &mut Findings,
) -> (Beside, Cow<'m, Machine>) {
    let machine = sections.machine;
    if target.delivery == Delivery::UserData {
        return (Beside::default(), Cow::Borrowed(machine));
    }
    findings.extend(check_way(machine, target));
    let mut beside = Beside { hostname: machine.hostname.clone(), ..Beside::default() };
    let native = &machine.native.network_config;
    let manager = target.os.as_ref().and_then(Manager::of);
    // The renderer holds those against the network.
    let has_own_files = || {
        let is_its = |path: &str| path.starts_with(netplan::DIRECTORY);
        machine.files.iter().any(|it| is_its(&it.path)) || !sections.texts(is_its).is_empty()
    };
    // Where cloud-init would drop some settings, the user-data of a seed goes on to write the system's own files.
    let is_finished_later = native.is_empty()
        && target.delivery != Delivery::NetworkConfig
        && manager.is_some_and(|it| {
            it != Manager::Netplan
                || reduction::unsayable(&machine.network).next().is_some()
                || has_own_files()
        });
    let document = match target.engine {
        Engine::Ignition if target.delivery == Delivery::Guestinfo => {
            beside.kernel_arguments = initramfs::arguments(sections, target);
            None
        }
        Engine::Ignition => Some(initramfs::network_config(sections).to_yaml()),
        Engine::CloudInit if !native.is_empty() => Some(Writer::new().to_string(native)),
        Engine::CloudInit if machine.network.is_empty() => None,
        Engine::CloudInit if is_finished_later => {
            let network = reduction::harmless(&machine.network);
            Some(netplan::config(&network).to_yaml())
        }
        Engine::CloudInit => Some(netplan::config(&machine.network).to_yaml()),
    };
    match document.transpose() {
        Ok(document) => beside.network_config = document,
        Err(error) => {
            findings.push(Finding::error(code::UNSUPPORTED, path!["network"], error.to_string()))
        }
    }
    if target.engine == Engine::Ignition || beside.network_config.is_none() || is_finished_later {
        return (beside, Cow::Borrowed(machine));
    }
    if native.is_empty() {
        reduction::check(&machine.network, manager, target, findings);
    }
    let mut rest = machine.clone();
    (rest.network, rest.native.network_config) = (Network::new(), Section::default());
    (beside, Cow::Owned(rest))
}

/// The refusal of a delivery that the engine would not read, and so would boot unconfigured.
fn check_way(machine: &Machine, target: &Target) -> Option<Finding> {
    let refusal = |message: String, help: &'static str| {
        Finding::error(code::UNSUPPORTED, Path::root(), message).help(help)
    };
    let platform = target.platform.as_ref();
    match (target.delivery, target.engine) {
        (Delivery::Guestinfo, _) => {
            let platform = platform.filter(|it| !it.has_guestinfo)?;
            Some(refusal(format!("{} has no guestinfo", platform.name), "choose another form"))
        }
        (Delivery::NetworkConfig, Engine::CloudInit) => {
            let is_empty = machine.network.is_empty() && machine.native.network_config.is_empty();
            is_empty
                .then(|| refusal("the machine has no network to write".into(), "give it `network`"))
        }
        (Delivery::NetworkConfig, Engine::Ignition) => {
            let message = "Ignition reads no network-config".into();
            let help =
                "its own config holds the network; only Proxmox wants this document beside it";
            (!platform.is_some_and(|it| it.afterburn_reads_seed)).then(|| refusal(message, help))
        }
        (Delivery::NoCloud, Engine::Ignition) => {
            let Some(platform) = platform else {
                let message = "whether Ignition reads a NoCloud drive depends on the platform";
                let finding = Finding::error(code::NEEDS_PLATFORM, Path::root(), message);
                return Some(finding.help("name the platform").setting(Setting::Platform));
            };
            let Some(since) = platform.ignition_seed_since else {
                let message = format!("on {} Ignition reads no NoCloud drive", platform.name);
                return Some(refusal(message, "hand it the user-data in the platform's own way"));
            };
            let oldest =
                target.systems().map(|os| os.oldest.ignition.max(platform.ignition_since)).min()?;
            let message =
                format!("on {} Ignition reads a NoCloud drive only from {since}", platform.name);
            let help = "if your image has that, give it as `oldest.ignition` in a description of your system";
            (oldest < Some(since)).then(|| refusal(message, help))
        }
        _ => None,
    }
}
