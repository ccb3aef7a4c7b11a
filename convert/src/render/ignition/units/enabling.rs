//! Where Ignition's preset does not do what `enabled` says.
//!
//! It has one rule for a template and all its instances, and systemd matches rules against a unit's
//! real name alone. MicroOS runs the preset's lines as commands, and fails at one for instances.

use std::collections::{BTreeMap, HashSet};

use bootstrap_document::InvalidValue;
use bootstrap_model::{File, Unit};

use crate::render::catch_up::{template_of, written_units};
use crate::render::plan::Plan;
use crate::render::script::{Helper, Script};

const INSTANCES_UNIT: &str = "firstboot-instances.target";
const DISABLE_UNIT: &str = "firstboot-disable.service";
const DISABLE_SCRIPT: &str = "/var/lib/firstboot/disable.sh";

/// The units and files that make up for it.
#[derive(Default)]
pub(super) struct Enabling<'p> {
    /// Instances that one of `units` enables or disables, and that Ignition must leave alone.
    pub(super) instances: HashSet<&'p str>,
    pub(super) units: Vec<Unit>,
    pub(super) files: Vec<File>,
}

impl<'p> Enabling<'p> {
    pub(super) fn of(plan: &'p Plan<'_>) -> Result<Self, InvalidValue> {
        // Enabling a unit that is no instance needs nothing of ours, and is all that most machines do.
        let is_simple = |unit: &Unit| {
            unit.enabled != Some(false) && unit.masked != Some(true) && !unit.name.contains('@')
        };
        if plan.units.iter().all(|unit| is_simple(unit)) {
            return Ok(Self::default());
        }
        let unmasked = plan.units.iter().filter(|unit| unit.masked != Some(true));
        let stated = unmasked.filter_map(|it| Some((it.name.as_str(), it.enabled?)));
        let stated: BTreeMap<_, _> = stated.collect();
        let names = |state| stated.iter().filter(move |it| *it.1 == state).map(|(name, _)| *name);
        let mut enabling = Self::default();

        let has_no_rule = plan.target.systems().any(|os| os.ignition_setup.runs_preset_as_commands);
        let lacks_own_rule = |name: &&str| {
            template_of(name)
                .is_some_and(|it| it != *name && (has_no_rule || stated.contains_key(it.as_str())))
        };
        if has_no_rule {
            enabling.instances.extend(names(false).filter(lacks_own_rule));
        }
        let also: String =
            names(true).filter(lacks_own_rule).flat_map(|it| ["Also=", it, "\n"]).collect();
        if !also.is_empty() {
            enabling.instances.extend(names(true).filter(lacks_own_rule));
            let text = format!("[Unit]\nDescription=firstboot instances\n\n[Install]\n{also}");
            enabling.units.push(Unit::new(INSTANCES_UNIT)?.contents(text)?.enabled(true));
        }

        let own = written_units(plan);
        let aliased = |name: &str| plan.target.os.as_ref()?.aliased_by(name);
        let escapes = |name: &&str| match template_of(name) {
            Some(template) => !own.contains(template.as_str()),
            None => {
                !own.contains(name) && (name.starts_with("dbus-org.") || aliased(name).is_some())
            }
        };
        let masked = plan.units.iter().filter(|unit| unit.masked == Some(true));
        let behind_masks = masked.filter_map(|unit| aliased(&unit.name));
        let escaping: Vec<_> = names(false).filter(escapes).chain(behind_masks).collect();
        if !escaping.is_empty() {
            enabling.disable_at_boot(&escaping, names(true))?;
        }
        Ok(enabling)
    }

    /// Adds a service that disables units once the presets are applied, and before they can start.
    fn disable_at_boot<'n>(
        &mut self,
        disabled: &[&str],
        enabled: impl Iterator<Item = &'n str>,
    ) -> Result<(), InvalidValue> {
        let mut script = Script::default();
        script.call(Helper::DISABLE_UNITS, disabled);
        // Disabling a template takes the links of all its instances.
        let templates: HashSet<_> = disabled.iter().copied().collect();
        let lost = enabled.filter(|it| template_of(it).is_some_and(|it| templates.contains(&*it)));
        for name in lost {
            script.run("systemctl enable --now --no-block --", [name]);
        }
        self.files.push(File::new(DISABLE_SCRIPT, script.finish_as_setup())?.mode(0o400)?);
        let text = format!(
            "[Unit]\nDescription=firstboot disabled units\nDefaultDependencies=no\nConditionPathExists={DISABLE_SCRIPT}\n\
             After=local-fs.target\nBefore=sysinit.target\n\n\
             [Service]\nType=oneshot\nExecStart=/bin/sh {DISABLE_SCRIPT}\n\n[Install]\nWantedBy=sysinit.target\n"
        );
        self.units.push(Unit::new(DISABLE_UNIT)?.contents(text)?.enabled(true));
        Ok(())
    }
}
