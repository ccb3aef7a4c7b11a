//! Units as Ignition's `systemd` section.

mod enabling;

use bootstrap_document::InvalidValue;
use bootstrap_model::File;
use ignition_types::{self as ign, Config};

use self::enabling::Enabling;
use super::storage::file_entry;
use crate::render::plan::Plan;

pub(super) fn add(plan: &Plan<'_>, config: &mut Config) -> Result<(), InvalidValue> {
    let enabling = Enabling::of(plan)?;
    for file in &enabling.files {
        let mut entry = file_entry(file, plan)?;
        entry.mode = file.mode.map(|mode| ign::Mode::new(mode.bits().into())).transpose()?;
        config.storage.files.push(entry);
    }
    for unit in plan.units.iter().map(|unit| &**unit).chain(&enabling.units) {
        let mut entry = ign::Unit::new(ign::UnitName::new(unit.name.as_str())?);
        entry.enabled = unit.enabled.filter(|&enabled| !enabled || unit.can_be_enabled());
        entry.enabled.take_if(|_| enabling.instances.contains(unit.name.as_str()));
        entry.mask = unit.masked;
        if let Some(contents) = &unit.contents {
            entry.contents = inline(contents, || unit.path(), plan, config)?;
        }
        for dropin in &unit.dropins {
            if let Some(contents) =
                inline(&dropin.contents, || unit.dropin_path(dropin), plan, config)?
            {
                let mut dropin = ign::Dropin::new(ign::DropinName::new(dropin.name.as_str())?);
                dropin.contents = Some(contents);
                entry.dropins.push(dropin);
            }
        }
        config.systemd.units.push(entry);
    }
    Ok(())
}

/// The text, if Ignition takes it as a unit. If not, it is written as a plain file instead.
fn inline(
    text: &str,
    path: impl Fn() -> String,
    plan: &Plan<'_>,
    config: &mut Config,
) -> Result<Option<ign::Secret>, InvalidValue> {
    if ign::Unit::accepts_contents(text) {
        return Ok(Some(text.into()));
    }
    config.storage.files.push(file_entry(&File::new(path(), text)?, plan)?);
    Ok(None)
}
