//! `systemd`.

use bootstrap_model::{Dropin, DropinName, Text, Unit, UnitName};
use ignition_types::{self as ign, Systemd};

use super::each;
use crate::import::draft::Draft;
use crate::import::entry::Entry;
use crate::import::helpers;

pub(super) fn convert(systemd: &Systemd, rest: &mut Systemd, draft: &mut Draft<'_>) {
    rest.units = each(&systemd.units, ["systemd", "units"], draft, |_, item, mut entry, draft| {
        let unit = unit(item, &mut entry);
        (!draft.add(entry, unit, "units", |machine| &mut machine.units)).then(|| item.clone())
    });
}

fn unit(item: &ign::Unit, entry: &mut Entry) -> Option<Unit> {
    if helpers::is_unit(&item.name) {
        entry.fault(helpers::refusal(entry.path("")));
    }
    let mut unit = Unit::new(entry.parse::<UnitName>("name", &item.name)?).ok()?;
    (unit.enabled, unit.masked) = (item.enabled, item.mask);
    unit.contents = entry.given("contents", item.contents.as_deref());
    if item.mask == Some(true) {
        // The mask wins over both.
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
