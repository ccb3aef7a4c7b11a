//! `systemd`.

use std::collections::HashSet;

use bootstrap_model::{Dropin, DropinName, Text, Unit, UnitName};
use ignition_types::{self as ign, Systemd};

use super::each;
use crate::import::draft::Draft;
use crate::import::entry::Entry;
use crate::native::reserved;
use crate::target::systemd::CLOUD_INIT_END;

pub(super) fn convert(systemd: &Systemd, rest: &mut Systemd, draft: &mut Draft) {
    let stated = systemd.units.iter().filter(|unit| unit.enabled.is_some());
    let templates: HashSet<_> =
        stated.filter_map(|unit| Some(unit.name.split_once("@.")?.0)).collect();
    rest.units = each(&systemd.units, ["systemd", "units"], draft, |_, item, mut entry, draft| {
        let unit = unit(item, &mut entry);
        entry.inexact_if(unit.as_ref().is_some_and(|unit| gets_a_helper(unit, &templates)));
        (!draft.add(entry, unit, "units", |machine| &mut machine.units)).then(|| item.clone())
    });
}

/// Whether the model would do more for the unit than Ignition's preset does. `templates` has the stem
/// of each that sets `enabled`.
fn gets_a_helper(unit: &Unit, templates: &HashSet<&str>) -> bool {
    let stem = unit.name.split_once('@').map(|(stem, _)| stem);
    let is_past_the_preset = match unit.enabled {
        Some(true) => !unit.name.is_template() && stem.is_some_and(|stem| templates.contains(stem)),
        Some(false) => stem.is_some() || unit.name.starts_with("dbus-org."),
        None => false,
    };
    let mut others = unit.setting("After").chain(unit.setting("WantedBy"));
    is_past_the_preset || others.any(|other| CLOUD_INIT_END.contains(&other))
}

fn unit(item: &ign::Unit, entry: &mut Entry) -> Option<Unit> {
    entry.refuse_if_helper(reserved::is_own_unit(&item.name));
    let mut unit = Unit::new(entry.parse::<UnitName>("name", &item.name)?).ok()?;
    (unit.enabled, unit.masked) = (item.enabled, item.mask);
    unit.contents = entry.given("contents", item.contents.as_deref());
    if item.mask == Some(true) {
        // Ignition lets the mask win over the contents and over `enabled`.
        entry.inexact_if(unit.contents.take().is_some() | unit.enabled.take_if(|on| *on).is_some());
    }
    for dropin in &item.dropins {
        let Some(contents) = &dropin.contents else { continue };
        let name = entry.parse::<DropinName>("dropins", &dropin.name);
        let parts = name.zip(entry.parse::<Text>("dropins", contents));
        unit.dropins.extend(parts.and_then(|(name, contents)| Dropin::new(name, contents).ok()));
    }
    Some(unit)
}
