//! A machine reduced to accounts, files and units, in the same way for both engines.

pub(crate) mod accounts;
pub(super) mod certificates;
pub(crate) mod commands;
pub(crate) mod mounts;
pub(crate) mod ntp;
pub(super) mod overrides;
pub(super) mod places;
mod reboot;
pub(crate) mod references;
pub(crate) mod values;

use std::borrow::Cow;
use std::collections::HashSet;

use bootstrap_document::{Finding, Findings, InvalidValue, Path, code, path};
use bootstrap_model::{Dropin, File, Machine, Method, Unit};

use self::accounts::Accounts;
use self::overrides::sshd::Sshd;
use self::values::Values;
use super::zone;
use crate::Target;

/// Where our own scripts and records are kept.
pub(crate) const STATE: &str = "/var/lib/firstboot";
/// What the names of our own units and scripts start with.
pub(crate) const OWN_PREFIX: &str = "firstboot-";
/// The drop-in that unties a unit from the end of cloud-init.
pub(crate) const ORDER_DROPIN: &str = "firstboot-order.conf";
/// cloud-init runs the scripts in this directory at every boot.
pub(super) const PER_BOOT: &str = "/var/lib/cloud/scripts/per-boot";
/// Units that start only once everything else has, and that wait for our scripts.
pub(crate) const CLOUD_INIT_END: [&str; 2] = ["cloud-final.service", "cloud-init.target"];

pub(super) struct Plan<'m> {
    pub(super) machine: &'m Machine,
    pub(super) target: &'m Target,
    pub(super) accounts: Accounts<'m>,
    pub(super) values: Values<'m>,
    pub(super) sshd: Sshd,
    /// The machine's files, in their places, and then our own.
    pub(super) files: Vec<Cow<'m, File>>,
    /// Likewise its units.
    pub(super) units: Vec<Cow<'m, Unit>>,
}

impl<'m> Plan<'m> {
    pub(super) fn new(
        machine: &'m Machine,
        target: &'m Target,
        findings: &mut Findings,
    ) -> Result<Self, InvalidValue> {
        check_paths(machine, findings);
        check_unit_names(machine, findings);
        if let Some(os) = &target.os {
            places::check(machine, os, findings);
        }
        let mut plan = Self {
            machine,
            target,
            accounts: Accounts::of(machine, target, findings),
            values: Values::of(machine, target, findings),
            sshd: Sshd::default(),
            files: machine.files.iter().map(Cow::Borrowed).collect(),
            units: machine.units.iter().map(untied_from_cloud_init).collect::<Result<_, _>>()?,
        };
        overrides::resolve(&mut plan, findings);
        references::resolve_units(&mut plan, findings)?;
        Ok(plan)
    }

    /// The method of one of [`Self::files`]. Only the machine's own are borrowed.
    #[expect(clippy::ptr_arg)]
    pub(super) fn method_of(&self, file: &Cow<'_, File>) -> Method {
        match file {
            Cow::Borrowed(file) => self.machine.method_of(file),
            Cow::Owned(file) => file.method,
        }
    }

    /// Adds a file under [`STATE`], where the machine can have none.
    pub(super) fn add_private(&mut self, file: File) {
        self.files.push(Cow::Owned(file));
    }

    /// Adds the file that carries out the machine's `setting`, unless the machine has its own there.
    pub(super) fn add_for(&mut self, setting: &str, file: File, findings: &mut Findings) {
        if self.check_free(setting, &file.path, findings) {
            self.files.push(Cow::Owned(file));
        }
    }

    /// Whether the machine leaves `wanted` to its `setting`. If not, that is reported.
    pub(super) fn check_free(&self, setting: &str, wanted: &str, findings: &mut Findings) -> bool {
        let is_in_the_way = |(list, _, path): &(_, _, &str)| match *list {
            "directories" => *path == wanted,
            _ => zone::is_within(wanted, path),
        };
        let Some((list, index, _)) = paths(self.machine).find(is_in_the_way) else { return true };
        let message = format!("`{wanted}` is also written for `{setting}`");
        findings.push(
            Finding::error(code::DUPLICATE, path![list, index, "path"], message)
                .help("keep one of the two"),
        );
        false
    }

    /// Adds a unit of our own that starts at boot.
    pub(super) fn add_enabled(&mut self, name: &str, contents: String) -> Result<(), InvalidValue> {
        let unit = self.unit_mut(name)?;
        (unit.contents, unit.enabled) = (Some(contents.try_into()?), Some(true));
        Ok(())
    }

    /// The unit called `name`, added if the machine does not mention it.
    pub(super) fn unit_mut(&mut self, name: &str) -> Result<&mut Unit, InvalidValue> {
        let index = self
            .units
            .iter()
            .position(|unit| unit.name.as_str() == name)
            .unwrap_or(self.units.len());
        if index == self.units.len() {
            self.units.push(Cow::Owned(Unit::new(name)?));
        }
        Ok(self.units[index].to_mut())
    }
}

/// The path of each directory, file and link, with its list and its place there.
pub(super) fn paths(machine: &Machine) -> impl Iterator<Item = (&'static str, usize, &str)> {
    let directories = machine
        .directories
        .iter()
        .enumerate()
        .map(|(at, it)| ("directories", at, it.path.as_str()));
    let files = machine.files.iter().enumerate().map(|(at, it)| ("files", at, it.path.as_str()));
    let links = machine.links.iter().enumerate().map(|(at, it)| ("links", at, it.path.as_str()));
    directories.chain(files).chain(links)
}

/// Whether we may give `name` to a unit of ours. Other names with our prefix are free for authors.
pub(crate) fn is_own_unit(name: &str) -> bool {
    const STEMS: [&str; 8] =
        ["disable", "disks", "gate", "instances", "metadata", "reload", "scripts", "setup"];
    name.strip_prefix(OWN_PREFIX).is_some_and(|rest| {
        rest.starts_with("command-")
            || rest.starts_with("swap-")
            || rest == "commands.target"
            || rest
                .split_once('.')
                .is_some_and(|(stem, suffix)| STEMS.contains(&stem) && !suffix.contains('.'))
    })
}

/// Whether only we write to `path`, so that no image has anything there.
pub(crate) fn is_own_path(path: &str) -> bool {
    let entry_in = |directory| path.strip_prefix(directory)?.strip_prefix('/')?.split('/').next();
    // A unit's drop-ins and links lie in directories that are named after it.
    let is_of_own_unit = |entry: &str| {
        let unit = [".d", ".wants", ".requires"].iter().find_map(|end| entry.strip_suffix(end));
        is_own_unit(unit.unwrap_or(entry))
    };
    zone::is_within(path, STATE)
        || entry_in(Unit::DIRECTORY).is_some_and(is_of_own_unit)
        || entry_in(PER_BOOT) == Some("firstboot-commands")
}

/// The items in order, without repeats.
pub(super) fn distinct(items: impl ExactSizeIterator<Item = String>) -> Vec<String> {
    let (is_alone, mut seen) = (items.len() < 2, HashSet::new());
    items.filter(|item| is_alone || seen.insert(item.clone())).collect()
}

fn reserved(at: Path, what: String) -> Finding {
    Finding::error(code::RESERVED, at, format!("{what} kept for firstboot's own use"))
        .help("choose another")
}

fn check_paths(machine: &Machine, findings: &mut Findings) {
    for (list, index, path) in paths(machine) {
        if zone::is_within(path, STATE) {
            findings.push(reserved(path![list, index, "path"], format!("`{STATE}` is")));
        } else if zone::is_kernel(path) {
            let is_setting = list == "files"
                && machine.files[index].mode.is_none()
                && machine.files[index].owner.is_none();
            if !is_setting {
                let message = "under `/proc` and `/sys` only the content of a file can be set";
                findings.push(Finding::error(code::UNSUPPORTED, path![list, index], message));
            }
        }
    }
}

fn check_unit_names(machine: &Machine, findings: &mut Findings) {
    for (index, unit) in machine.units.iter().enumerate() {
        if is_own_unit(&unit.name)
            && (unit.contents.is_some() || unit.enabled.is_some() || unit.masked.is_some())
        {
            findings.push(reserved(
                path!["units", index, "name"],
                format!("the name `{}` is", unit.name),
            ));
        }
    }
}

/// Adds a drop-in to a unit that ties itself to the end of cloud-init.
fn untied_from_cloud_init(unit: &Unit) -> Result<Cow<'_, Unit>, InvalidValue> {
    let names = |key, others: &[&str]| unit.setting(key).any(|other| others.contains(&other));
    let mut dropin = String::new();
    // Under Ignition nothing would start it.
    if names("WantedBy", &CLOUD_INIT_END) && !names("WantedBy", &["multi-user.target"]) {
        dropin += "[Install]\nWantedBy=multi-user.target\n";
    }
    // cloud-init ends after `multi-user.target`, which waits for the units that it wants unless they
    // say that they follow it. systemd would drop a job at the second boot.
    if names("After", &CLOUD_INIT_END) && !names("After", &["multi-user.target"]) {
        dropin += "[Unit]\nAfter=multi-user.target\n";
    }
    if dropin.is_empty() {
        return Ok(Cow::Borrowed(unit));
    }
    Ok(Cow::Owned(unit.clone().dropin(Dropin::new(ORDER_DROPIN, dropin)?)))
}
