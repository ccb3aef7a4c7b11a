//! Files and units for a manager that the system does not run.

use std::cell::LazyCell;
use std::collections::HashSet;

use bootstrap_document::{Finding, Findings, Severity, code};

use super::order::unit_file;
use super::origin::{self, Way};
use super::supply::{EXTENSIONS, Supply};
use super::texts::{code, statements};
use crate::Os;
use crate::check::lint::call::{Call, Caller, Word};
use crate::check::lint::later::Later;
use crate::check::lint::units::is_quadlet;
use crate::check::lint::view::{File, View};
use crate::target::paths::{ancestors, base_name, parent};

/// A program that acts on files or has a service.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Manager {
    Netplan,
    Ifupdown,
    Keyfiles,
    Ifcfg,
    Networkd,
    Apt,
    Dnf,
    Zypper,
    Ufw,
    Firewalld,
    Zincati,
    UpdateEngine,
    Extensions,
    Cron,
    Podman,
    Docker,
    Rsyslog,
    CloudInitScripts,
    CloudInitSettings,
}

/// What a manager is for. A machine may have files for several of one kind, to suit several systems.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Job {
    Network,
    Packages,
    Firewall,
    Updates,
    Other,
}

use Manager::*;

impl Manager {
    /// The manager that reads the file at `path`.
    fn of_file(path: &str) -> Option<Self> {
        let ends = |endings: &[&str]| endings.iter().any(|it| path.ends_with(it));
        let Some(rest) = path.strip_prefix("/etc/") else {
            return match path {
                _ if path.starts_with("/var/spool/cron/") => Some(Cron),
                _ if path.starts_with("/var/lib/cloud/scripts/") => Some(CloudInitScripts),
                _ => is_quadlet(path).then_some(Podman),
            };
        };
        let (first, below) = rest.split_once('/').unwrap_or((rest, ""));
        Some(match (first, below.split('/').next()?) {
            ("netplan", _) if ends(&[".yaml", ".yml"]) => Netplan,
            ("network", "interfaces" | "interfaces.d") => Ifupdown,
            ("NetworkManager", "system-connections") => Keyfiles,
            ("sysconfig", "network-scripts") if base_name(path).contains("ifcfg-") => Ifcfg,
            // It is udev that reads a `.link`.
            ("systemd", "network") if ends(&[".network", ".netdev"]) => Networkd,
            ("apt", _) => Apt,
            ("yum.repos.d" | "yum.conf" | "dnf", _) => Dnf,
            ("zypp", _) => Zypper,
            ("ufw", _) | ("default", "ufw") => Ufw,
            ("firewalld", _) => Firewalld,
            ("zincati", _) => Zincati,
            ("flatcar" | "coreos", "update.conf") => UpdateEngine,
            _ if path == EXTENSIONS => Extensions,
            ("crontab" | "cron.d" | "cron.hourly" | "cron.daily" | "cron.weekly", _) => Cron,
            ("cron.monthly", _) => Cron,
            ("containers", "systemd") if is_quadlet(path) => Podman,
            ("rsyslog.d" | "rsyslog.conf", _) => Rsyslog,
            ("cloud", "cloud.cfg.d") => CloudInitSettings,
            _ => return None,
        })
    }

    /// The manager whose unit has this name, if something is lost without that unit.
    fn of_unit(name: &str) -> Option<Self> {
        let stem = [".service", ".socket", ".timer"].iter().find_map(|it| name.strip_suffix(it));
        Some(match stem.unwrap_or(name) {
            "cron" | "crond" | "cronie" => Cron,
            "docker" => Docker,
            "firewalld" => Firewalld,
            "NetworkManager" => Keyfiles,
            "podman" | "podman-auto-update" | "podman-restart" => Podman,
            "ufw" => Ufw,
            _ => return None,
        })
    }

    /// Its name, its program, its job, and what to do where it is missing.
    #[rustfmt::skip]
    fn facts(self) -> (&'static str, &'static str, Job, &'static str) {
        const UPDATES: &str = "leave it out, and configure the system's own updates";
        const FIREWALL: &str = "load the rules with `nft` or `iptables-restore` from a unit";
        const PACKAGES: &str = "leave it out, or write it for the system's own package manager";
        match self {
            Netplan => ("netplan", "netplan", Job::Network, ""),
            Ifupdown => ("ifupdown", "ifup", Job::Network, ""),
            Keyfiles => ("NetworkManager", "nmcli", Job::Network, ""),
            Ifcfg => ("program that reads ifcfg files", "nmcli", Job::Network, ""),
            Networkd => ("systemd-networkd", "networkctl", Job::Network, ""),
            Apt => ("apt", "apt-get", Job::Packages, PACKAGES),
            Dnf => ("dnf", "dnf", Job::Packages, PACKAGES),
            Zypper => ("zypper", "zypper", Job::Packages, PACKAGES),
            Ufw => ("ufw", "ufw", Job::Firewall, FIREWALL),
            Firewalld => ("firewalld", "firewall-cmd", Job::Firewall, FIREWALL),
            Zincati => ("Zincati", "zincati", Job::Updates, UPDATES),
            UpdateEngine => ("update_engine", "update_engine_client", Job::Updates, UPDATES),
            Extensions => ("extensions of Flatcar", "update_engine_client", Job::Other, "get the software in the system's own way"),
            Cron => ("cron", "crontab", Job::Other, "use a systemd timer"),
            Podman => ("Podman", "podman", Job::Other, "run the container from a service"),
            Docker => ("Docker", "docker", Job::Other, "use another container runtime"),
            Rsyslog => ("rsyslog", "rsyslogd", Job::Other, "use the journal"),
            CloudInitScripts => ("cloud-init", "cloud-init", Job::Other, "run the script from a unit"),
            CloudInitSettings => ("cloud-init", "cloud-init", Job::Other, "leave it out"),
        }
    }

    /// Whether the system's images surely do not run it.
    fn is_missing(self, os: &Os) -> bool {
        let has_other =
            |own: &[&str]| os.network_manager.as_deref().is_some_and(|it| !own.contains(&it));
        let (_, program, ..) = self.facts();
        match self {
            Ifupdown => has_other(&["ifupdown"]) && !os.programs.has(program),
            Keyfiles => has_other(&["NetworkManager"]) && !os.programs.has(program),
            Ifcfg => {
                Keyfiles.is_missing(os) || os.packages.lacks("NetworkManager-initscripts-ifcfg-rh")
            }
            // It is what netplan writes for.
            Networkd => has_other(&["networkd", "netplan"]),
            // rpm-ostree reads the same repositories.
            Dnf => os.programs.lacks(program) && os.programs.lacks("rpm-ostree"),
            Zincati => !os.packages.has(program),
            _ => os.programs.lacks(program),
        }
    }

    /// Whether the machine may install or start it.
    fn is_supplied<'v>(self, view: &'v View<'v>, supply: &Supply<'_>) -> bool {
        let is_started = || {
            view.units.iter().any(|unit| unit.name.starts_with("systemd-networkd."))
                || code(view).any(|text| text.body.contains("systemd-networkd"))
        };
        let is_in_image = !supply.os.packages.lacks("systemd-networkd");
        supply.may_have(self.facts().1)
            || self == Networkd && is_in_image && is_started()
            || self == Ifcfg && code(view).any(|text| text.body.contains("ifcfg-rh"))
    }

    /// Whether the file asks for nothing that would be missed.
    fn is_harmless(self, file: &File<'_>) -> bool {
        let Some(text) = file.text() else { return false };
        let says = |all: &[&str]| all.iter().any(|it| text.body.contains(it));
        statements(&text.body).next().is_none()
            || match self {
                Networkd => says(&["Unmanaged"]),
                Ufw => says(&["ENABLED=no"]),
                CloudInitSettings => says(&["disabled"]),
                _ => false,
            }
    }

    /// A finding that `os` does not run it, with what follows from that.
    fn finding(self, os: &Os, result: &str, at: impl FnOnce(String) -> Finding) -> Finding {
        let (name, program, job, remedy) = self.facts();
        let finding = at(format!("{} has no {name}, so {result}", os.name));
        let can_install = os.package_manager.is_some() && origin::of(program).way != Way::OfFamily;
        let help = match os.network_manager.as_deref().filter(|_| job == Job::Network) {
            Some("netplan") => "write a file in `/etc/netplan`".into(),
            Some("networkd") => "write a `.network` file in `/etc/systemd/network`".into(),
            Some("NetworkManager") => {
                "write a keyfile in `/etc/NetworkManager/system-connections`".into()
            }
            _ if job == Job::Network => "write it for the system's own network manager".into(),
            _ if can_install => format!("install {name}, or {remedy}"),
            _ => remedy.to_owned(),
        };
        let is_lost = !matches!(job, Job::Packages | Job::Updates)
            && !matches!(self, Rsyslog | CloudInitSettings);
        finding.help(help).with_severity(if is_lost { Severity::Error } else { Severity::Warning })
    }
}

struct Managers<'m, 'v> {
    view: &'v View<'v>,
    supply: &'m Supply<'v>,
    /// The answers of [`Self::lacks`] so far.
    verdicts: Vec<(Manager, bool)>,
}

impl Managers<'_, '_> {
    /// Whether the image lacks `manager`, and the machine neither installs it nor provides for its absence.
    fn lacks(&mut self, manager: Manager) -> bool {
        if let Some((_, verdict)) = self.verdicts.iter().find(|(it, _)| *it == manager) {
            return *verdict;
        }
        let verdict = manager.is_missing(self.supply.os)
            && !manager.is_supplied(self.view, self.supply)
            && !self.has_counterpart(manager);
        self.verdicts.push((manager, verdict));
        verdict
    }

    /// Whether the machine has a file for a manager of the same job that the system does run.
    fn has_counterpart(&self, manager: Manager) -> bool {
        let job = manager.facts().2;
        let mut all = self.view.files.iter().filter_map(|file| Manager::of_file(file.path));
        job != Job::Other && all.any(|it| it.facts().2 == job && !it.is_missing(self.supply.os))
    }
}

pub(super) fn check<'v>(
    view: &'v View<'v>,
    calls: &[Call<'_>],
    supply: &Supply<'v>,
    later: &Later<'_>,
    findings: &mut Findings,
) {
    let (mut managers, os) = (Managers { view, supply, verdicts: Vec::new() }, supply.os);
    for file in &view.files {
        let Some(manager) = Manager::of_file(file.path).filter(|it| managers.lacks(*it)) else {
            continue;
        };
        // It may be handed to a container, or copied to another root.
        let is_passed_on = || {
            ancestors(file.path).take(4).filter(|it| parent(it).is_some()).any(|it| later.says(it))
        };
        if !manager.is_harmless(file) && !is_passed_on() {
            let at = file.at.clone().join("path");
            let at = |message| Finding::warning(code::MISSING_MANAGER, at, message);
            findings.push(manager.finding(os, "nothing reads this file", at));
        }
    }
    let own_units = LazyCell::new(|| {
        let written = view.units.iter().filter(|unit| unit.contents.is_some());
        HashSet::<_>::from_iter(written.filter_map(|unit| unit.name.split('.').next()))
    });
    let mut of_unit = |name: &str| {
        let is_own = || {
            own_units.contains(name.split('.').next().unwrap_or(name))
                || unit_file(name, view).is_some()
        };
        Manager::of_unit(name).filter(|it| managers.lacks(*it) && !is_own())
    };
    for unit in view.units.iter().filter(|unit| unit.enabled == Some(true) && !unit.is_masked) {
        if let Some(manager) = of_unit(unit.name) {
            let at = unit.at.clone().join("name");
            let at = |message| Finding::warning(code::MISSING_MANAGER, at, message);
            findings.push(manager.finding(os, "there is no such unit to enable", at));
        }
    }
    // A unit does not start without one that it requires.
    let enabled = view.units.iter().filter(|unit| unit.enabled == Some(true) && !unit.is_masked);
    for text in enabled.filter_map(|unit| unit.contents.as_ref()) {
        let lists = text
            .body
            .lines()
            .filter_map(|it| it.strip_prefix("Requires=").or(it.strip_prefix("BindsTo=")));
        // A call of the manager's program has a finding of its own.
        let is_unused = |it: &Manager| !text.body.contains(&format!("{} ", it.facts().1));
        let mut lacked =
            lists.flat_map(str::split_whitespace).filter_map(|it| Some((it, of_unit(it)?)));
        if let Some((name, manager)) = lacked.next().filter(|(_, it)| is_unused(it)) {
            let at = |message| text.warning(code::MISSING_MANAGER, text.range_of(name), message);
            findings.push(manager.finding(os, "a unit that requires it does not start", at));
        }
    }
    let is_sure = |call: &&Call<'_>| !call.is_optional && !matches!(call.caller, Caller::File(_));
    for call in calls
        .iter()
        .filter(is_sure)
        .filter(|call| call.name() == Some("systemctl") && !call.is_for_another_root())
    {
        let mut operands = call.arguments().iter().filter(|it| !call.spelling(it).starts_with('-'));
        if matches!(operands.next().and_then(Word::as_str), Some("enable" | "restart" | "start"))
            && findings.has_room_for(Severity::Error)
            && let Some((word, manager)) =
                operands.find_map(|it| Some((it, of_unit(it.as_str()?)?)))
        {
            let at =
                |message| call.text.warning(code::MISSING_MANAGER, word.range.clone(), message);
            findings.push(manager.finding(os, "there is no such unit", at));
        }
    }
}
