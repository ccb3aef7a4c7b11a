//! A machine reduced to accounts, files and units, in the same way for both engines.

pub(crate) mod accounts;
pub(super) mod certificates;
pub(crate) mod commands;
pub(crate) mod mounts;
pub(crate) mod ntp;
pub(super) mod overrides;
mod reboot;
pub(crate) mod references;
pub(crate) mod values;

use std::borrow::Cow;
use std::collections::HashSet;

use bootstrap_document::{Finding, Findings, InvalidValue, code, path};
use bootstrap_model::{Dropin, File, Machine, Method, Unit};

use self::accounts::Accounts;
use self::overrides::sshd::Sshd;
use self::values::Values;
use crate::Target;
use crate::target::paths;
use crate::target::paths::nodes;
use crate::target::systemd::CLOUD_INIT_END;

/// The drop-in that unties a unit from the end of cloud-init.
pub(crate) const ORDER_DROPIN: &str = "firstboot-order.conf";
pub(crate) struct Plan<'m> {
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
            _ => paths::is_within(wanted, path),
        };
        let Some((list, index, _)) = nodes(self.machine).find(is_in_the_way) else { return true };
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

/// The items in order, without repeats.
pub(super) fn distinct(items: impl ExactSizeIterator<Item = String>) -> Vec<String> {
    let (is_alone, mut seen) = (items.len() < 2, HashSet::new());
    items.filter(|item| is_alone || seen.insert(item.clone())).collect()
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
