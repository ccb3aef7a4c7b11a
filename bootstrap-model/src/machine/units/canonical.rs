//! The canonical form of units.

use std::collections::BTreeMap;

use crate::{Dropin, File, Machine, Piece, References, Text, Unit, UnitName};

pub(crate) fn canonicalize(machine: &mut Machine) {
    let Machine { units, files, .. } = machine;
    units.sort_by(|a, b| a.name.cmp(&b.name));
    // Two units of one name are an error for the rules to report, so both stay.
    if units.windows(2).all(|pair| pair[0].name != pair[1].name) {
        let mut by_name = units.drain(..).map(|unit| (unit.name.clone(), unit)).collect();
        files.retain(|file| take_unit_file(file, &mut by_name).is_none());
        units.extend(by_name.into_values());
    }
    for unit in units.iter_mut() {
        if unit.enabled == Some(true) && !unit.can_be_enabled() {
            unit.enabled = None;
        }
        unit.contents.iter_mut().for_each(|text| placeholders(text, &mut unit.metadata));
        unit.dropins.iter_mut().for_each(|it| placeholders(&mut it.contents, &mut it.metadata));
        unit.dropins.sort_by(|a, b| a.name.cmp(&b.name));
    }
    units.retain(|unit| !unit.is_unchanged());
}

fn take_unit_file(file: &File, units: &mut BTreeMap<UnitName, Unit>) -> Option<()> {
    // A unit file that cloud-init's `write_files` writes is not started, unlike an entry of `units`.
    let (name, dropin) = Unit::at_path(&file.path).filter(|_| !file.method.is_plain())?;
    // Only an entry of `units` is untied from `cloud-final.service`. An empty unit file is a mask.
    let text = file.plain_text().filter(|text| !text.contains("cloud-"))?;
    let text = Text::new(text).ok().filter(|text| dropin.is_some() || !text.is_empty())?;
    let unit = units.entry(name.clone()).or_insert(Unit::new(name).ok()?);
    match dropin {
        Some(name) => unit.dropins.push(Dropin::new(name, text).ok()?),
        None if unit.contents.is_none() && unit.masked != Some(true) => unit.contents = Some(text),
        None => return None,
    }
    Some(())
}

fn placeholders(text: &mut Text, references: &mut References) {
    if references.is_empty() {
        return;
    }
    let mut pieces = Vec::new();
    for piece in Piece::split(text, references) {
        // To systemd `$$` is one `$`, and a lone one before a value is taken for that too.
        if let (Some(Piece::Text(before)), Piece::Value(_)) = (pieces.last(), piece)
            && (before.len() - before.trim_end_matches('$').len()) % 2 == 1
        {
            pieces.push(Piece::Text("$"));
        }
        pieces.push(piece);
    }
    let (texts, renamed) = Piece::join(&[pieces]);
    if let Ok(new) = Text::new(texts.concat()) {
        (*text, *references) = (new, renamed);
    }
}
