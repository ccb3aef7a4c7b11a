//! The entries for units.

use bootstrap_document::{Path, path};

use super::LONGEST_TEXT;
use crate::check::lint::text::{Holes, Text};
use crate::native::{Sections, ignition, reserved};

/// What the machine says of one unit, new or of the image.
pub(crate) struct Unit<'m> {
    pub(crate) name: &'m str,
    pub(crate) at: Path,
    pub(crate) enabled: Option<bool>,
    pub(crate) is_masked: bool,
    pub(crate) contents: Option<Text<'m>>,
    /// Each with its name.
    pub(crate) dropins: Vec<(&'m str, Text<'m>)>,
}

pub(super) fn all<'m>(sections: &'m Sections<'m>) -> Vec<Unit<'m>> {
    let text =
        |body: &'m str, at: &Path, holes| Text::new(body, at.clone().join("contents"), holes);
    let dropin = |at: &Path, index: usize| at.clone().join("dropins").join(index);
    let own = sections.machine.units.iter().enumerate().map(|(index, unit)| {
        let at = path!["units", index];
        let dropins = unit.dropins.iter().enumerate().map(|(index, it)| {
            (it.name.as_str(), text(&it.contents, &dropin(&at, index), Holes::from(&it.metadata)))
        });
        Unit {
            name: &unit.name,
            enabled: unit.enabled,
            is_masked: unit.masked == Some(true),
            contents: unit.contents.as_deref().map(|it| text(it, &at, (&unit.metadata).into())),
            dropins: dropins.collect(),
            at,
        }
    });
    let native = sections.ignition.iter().flat_map(|it| it.systemd.units.iter().enumerate());
    let native = native.map(|(index, unit)| {
        let at = ignition::base().concat(path!["systemd", "units", index].segments());
        let dropins = unit.dropins.iter().enumerate().filter_map(|(index, it)| {
            Some((
                it.name.as_str(),
                text(it.contents.as_deref()?, &dropin(&at, index), Holes::None),
            ))
        });
        let contents = unit.contents.as_deref().filter(|it| !it.is_empty());
        Unit {
            name: &unit.name,
            enabled: unit.enabled,
            is_masked: unit.mask == Some(true),
            contents: contents.map(|it| text(it, &at, Holes::None)),
            dropins: dropins.collect(),
            at,
        }
    });
    let is_looked_at = |unit: &Unit<'_>| {
        let mut texts = unit.contents.iter().chain(unit.dropins.iter().map(|(_, text)| text));
        !reserved::is_own_unit(unit.name) && texts.all(|text| text.body.len() <= LONGEST_TEXT)
    };
    own.chain(native).filter(is_looked_at).collect()
}
