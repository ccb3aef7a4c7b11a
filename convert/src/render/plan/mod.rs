//! A machine reduced to accounts, files, units, disks and commands, which is all that a back end knows.

pub(crate) mod accounts;
pub(crate) mod commands;
mod entries;
mod lazy;
pub(crate) mod metadata;
mod metadata_keys;
pub(super) mod mounts;
mod reboot;
pub(super) mod replacement;
mod report;

use std::collections::HashSet;

use bootstrap_document::{Findings, InvalidValue, limits, path};
use bootstrap_model::{File, Link, Machine, Unit};
use ignition_types::{Config, Version};

use self::accounts::Accounts;
pub(crate) use self::entries::{Entries, Origin, Planned};
use self::lazy::LazyConfig;
use self::metadata::Variables;
pub(crate) use self::report::Report;
use super::script::{Script, is_private};
use crate::native::Sections;
use crate::native::cloud_init::has_sections;
use crate::target::paths;
use crate::{Engine, Os, Target};

/// The drop-in by which we change the order of a unit.
pub(super) const ORDER_DROPIN: &str = "firstboot-order.conf";

pub(crate) struct Plan<'m> {
    pub(super) machine: Entries<'m>,
    pub(super) sections: &'m Sections<'m>,
    pub(super) target: &'m Target,
    pub(super) accounts: Accounts<'m>,
    pub(super) variables: Variables<'m>,
    /// The machine's units in their order, and then those that were added for it.
    pub(super) units: Vec<Planned<'m, Unit>>,
    /// The machine's files in their order, and then those that were added for it.
    pub(super) files: Vec<Planned<'m, File>>,
    /// Shell that runs once in the first boot, before the machine's units and commands.
    pub(super) setup: Script,
    /// Shell for cloud-init alone, which runs first of all, since even a mount may need the network.
    pub(super) before_disks: Script,
    /// Shell for cloud-init alone, which runs before its modules have done anything.
    pub(super) before_files: Script,
    /// Shell for cloud-init alone, which runs as soon as `write_files` is done and before ordinary services.
    /// It makes up for what the boot has done without the plan's files.
    pub(super) before_services: Script,
    /// Shell for cloud-init alone, which runs after the packages and the last file, and before the machine's units.
    pub(super) after_files: Script,
    /// cloud-init's own keys. The back end adds to them.
    pub(super) cloud_config: LazyConfig,
    /// The units that cloud-init may start because of those keys.
    pub(super) started_by_cloud_init: Vec<&'m str>,
    /// Ignition's own keys. The back end adds to them.
    pub(super) ignition: Config,
    /// The top-level keys among those that an older spec lacks, each with its origin.
    pub(super) ignition_origins: Vec<(&'static str, Origin)>,
    /// Whether another platform might give another plan.
    pub(super) depends_on_platform: bool,
    pub(super) findings: Report,
    /// For bootstrap data, the machine's links, and its directories that not everyone may enter. A file below one
    /// has to follow it.
    pub(super) enclosures: HashSet<&'m str>,
}

impl<'m> Plan<'m> {
    /// The machine's own entries, without any feature. Each of its files must have its own method.
    pub(crate) fn new(
        machine: &'m Machine,
        sections: &'m Sections<'m>,
        target: &'m Target,
        findings: Findings,
    ) -> Self {
        let findings = Report(findings.into());
        let platform = target.platform.as_ref();
        let has_other_user = |os: &Os| *os.default_users_on(platform) != os.default_users;
        let default = &machine.default_user;
        let may_lose_sudo = target.renaming_platform(default).is_some()
            && machine.users.iter().any(|user| target.has_default_user(&user.name, default));
        Self {
            machine: Entries::of(machine),
            sections,
            target,
            accounts: Accounts::of(Entries::of(machine), target, &findings),
            variables: Variables::of(machine, target, &findings),
            files: Planned::all("files", &machine.files),
            units: Planned::all("units", &machine.units),
            before_disks: Script::default(),
            before_files: Script::default(),
            before_services: Script::default(),
            after_files: Script::default(),
            setup: Script::default(),
            cloud_config: LazyConfig::default(),
            started_by_cloud_init: Vec::new(),
            ignition: Config::new(target.spec.unwrap_or(Version::V3_0)),
            ignition_origins: Vec::new(),
            depends_on_platform: machine.has_references()
                || may_lose_sudo
                || target.systems().any(has_other_user),
            findings,
            enclosures: target.provider.map(|_| enclosures(machine)).unwrap_or_default(),
        }
    }

    /// Whether the output is Cluster API's bootstrap data.
    pub(super) fn is_bootstrap_data(&self) -> bool {
        self.target.provider.is_some()
    }

    /// Whether the target is cloud-init, and its system is not known to lack a module.
    pub(super) fn has_module(&self, has_it: fn(&Os) -> bool) -> bool {
        self.target.engine == Engine::CloudInit && self.target.os.as_ref().is_none_or(has_it)
    }

    /// Whether the machine's settings may come from a cloud-config. They do not record that, so its entries
    /// have to tell.
    pub(super) fn may_be_cloud_config(&self) -> bool {
        let machine = self.machine;
        let marks = || {
            (machine.files.iter().map(|file| file.method.is_plain()))
                .chain(machine.users.iter().map(|user| user.plain))
                .chain(machine.groups.iter().map(|group| group.plain))
                .chain(machine.commands.iter().map(|command| command.plain))
                .chain(machine.units.iter().map(|_| false))
        };
        has_sections(self.sections.machine) || marks().next().is_none() || marks().any(|it| it)
    }

    /// The systems for which a script has to do the work of a module that they lack. A cloud-config
    /// keeps its form unless its system is named.
    pub(super) fn systems_without(&self, has_module: fn(&Os) -> bool) -> Vec<&'m Os> {
        let keeps_form = self.target.os.is_none() && self.may_be_cloud_config();
        self.target.systems().filter(|os| !keeps_form && !has_module(os)).collect()
    }

    /// Adds the file that carries out the machine's `field`, unless the machine has its own there.
    pub(super) fn add_file(&mut self, field: &'static str, file: File) {
        // cloud-init would write a native file over it. Under Ignition, joining the section refuses that.
        for (at, config, _) in &self.sections.configs {
            if let Some(index) = config
                .write_files
                .iter()
                .position(|it| it.path == *file.path && it.append != Some(true))
            {
                let message = format!("`{}` is also written for `{field}`", file.path);
                self.findings.duplicate(at.clone().join("write_files").join(index), message);
            }
        }
        if self.check_free(field, &file.path) {
            self.files.push(Planned::new(Origin::Field(field), file));
        }
    }

    /// The path and text of each wanted file that the author writes, in the machine or in its native sections.
    pub(super) fn authors_texts(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<(&'m str, String)> {
        let files = self.machine.files.iter().filter(|file| is_wanted(&file.path));
        let files = files.filter_map(|file| Some((file.path.as_str(), lossy_text(file).ok()?)));
        files.chain(self.sections.texts(&is_wanted)).collect()
    }

    /// Refuses the machine's `field` if the machine masks the `unit` that carries it out.
    pub(super) fn check_unmasked(&self, field: &'static str, unit: &str) {
        let is_mask = |link: &Link| {
            link.target.as_str() == "/dev/null" && link.path.rsplit('/').next() == Some(unit)
        };
        let mut native = self.sections.ignition.iter().flat_map(|config| &config.systemd.units);
        if self.machine.units.iter().any(|it| it.name.as_str() == unit && it.masked == Some(true))
            || self.machine.links.iter().any(is_mask)
            || native.any(|it| it.name.as_str() == unit && it.mask == Some(true))
        {
            let message = format!("this needs `{unit}`, which the machine masks");
            self.findings.contradiction(path![field], message, "keep one of the two");
        }
    }

    /// Adds a script that only root can read, at a path that is reserved for us.
    pub(super) fn add_script(
        &mut self,
        origin: Origin,
        path: &str,
        text: String,
    ) -> Result<(), InvalidValue> {
        self.files.push(Planned::new(origin, File::new(path, text)?.mode(0o400)?));
        Ok(())
    }

    /// Whether the machine leaves `wanted` to its `field`. If not, that is reported.
    pub(super) fn check_free(&self, field: &str, wanted: &str) -> bool {
        let is_in_the_way = |(list, _, path): &(_, _, &str)| match *list {
            "directories" => *path == wanted,
            _ => paths::is_within(wanted, path),
        };
        let Some((list, index, _)) = self.machine.nodes().find(is_in_the_way) else { return true };
        let message = format!("`{wanted}` is also written for `{field}`");
        self.findings.duplicate(path![list, index, "path"], message);
        false
    }

    /// Adds a unit of our own that starts at boot.
    pub(super) fn add_enabled(
        &mut self,
        origin: Origin,
        name: &str,
        contents: String,
    ) -> Result<(), InvalidValue> {
        let unit = self.unit_mut(origin, name)?;
        (unit.contents, unit.enabled) = (Some(contents.try_into()?), Some(true));
        Ok(())
    }

    /// The unit called `name`, which is added for `origin` if the plan lacks it.
    pub(super) fn unit_mut(
        &mut self,
        origin: Origin,
        name: &str,
    ) -> Result<&mut Unit, InvalidValue> {
        let place = self.units.iter().position(|unit| unit.name.as_str() == name);
        let place = place.unwrap_or(self.units.len());
        if place == self.units.len() {
            self.units.push(Planned::new(origin, Unit::new(name)?));
        }
        Ok(self.units[place].to_mut())
    }

    /// Puts the files and units in the order in which they are written. No engine minds that order,
    /// but it is fixed, since other bytes replace a fleet's nodes.
    pub(super) fn sort(&mut self) {
        let is_ignition = self.target.engine == Engine::Ignition;
        let rank = |origin: Origin| match (origin.field(), is_ignition) {
            ("files" | "units", _) => 0,
            ("disks" | "mounts" | "swap", _) => 1,
            ("users", false) => 2,
            ("", _) => 4,
            ("users", true) => 5,
            ("ntp", true) => 6,
            _ => 3,
        };
        // The machine's own come first already.
        let own_files = self.files.partition_point(|file| file.origin.field() == "files");
        self.files[own_files..].sort_by_key(|file| rank(file.origin));
        self.units[self.machine.units.len()..].sort_by_key(|unit| rank(unit.origin));
    }
}

fn enclosures(machine: &Machine) -> HashSet<&str> {
    let closed = machine.directories.iter().filter(|it| is_private(it.mode, 0o011));
    let links = machine.links.iter().map(|link| link.path.as_str());
    closed.map(|directory| directory.path.as_str()).chain(links).collect()
}

/// The items in order, without repeats.
pub(crate) fn distinct(items: impl ExactSizeIterator<Item = String>) -> Vec<String> {
    let (is_alone, mut seen) = (items.len() < 2, HashSet::new());
    items.filter(|item| is_alone || seen.insert(item.clone())).collect()
}

/// The text of a file, unless it is downloaded.
pub(crate) fn lossy_text(file: &File) -> Result<String, InvalidValue> {
    Ok(String::from_utf8_lossy(&file.content.bytes(limits::DECOMPRESSED_BYTES)?).into_owned())
}
