//! Units and commands.

use std::collections::BTreeMap;

use super::nodes::plain_text;
use super::{as_set, renamed};
use crate::{
    Command, Dropin, File, Machine, OnFailure, Piece, References, Run, Text, Unit, UnitName,
};

pub(super) fn respell(machine: &mut Machine) {
    let Machine { units, files, commands, .. } = machine;
    units.sort_by(|a, b| a.name.cmp(&b.name));
    // Two units of one name are not ours to settle.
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
    if let Some(last) = commands.last_mut().filter(|it| it.run == Run::EveryBoot) {
        // With nothing to hold back and nothing to try again, `stop` means no more than `-e`.
        let invocation = last.invocation();
        let stopping = last.clone().on_failure(OnFailure::Stop).invoked_as(&invocation);
        *last = stopping.unwrap_or_else(|| last.clone());
    }
    commands.iter_mut().for_each(command);
}

fn take_unit_file(file: &File, units: &mut BTreeMap<UnitName, Unit>) -> Option<()> {
    // cloud-init's own way starts no unit for a file.
    let (name, dropin) = Unit::at_path(&file.path).filter(|_| !file.method.is_plain())?;
    // Only as a unit is it untied from `cloud-final.service`, and an empty one is a mask.
    let text = plain_text(file).filter(|text| !text.contains("cloud-"))?;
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

fn command(command: &mut Command) {
    command.after.retain(|unit| unit.as_str() != "network-online.target");
    as_set(&mut command.after);
    command.plain = false;
    let mut invocation = command.invocation();
    if invocation.split(' ').next() == Some("sh") {
        invocation.insert_str(0, "/bin/");
    }
    if !command.metadata.is_empty() {
        let values = command.environment.values().map(|value| value.as_str());
        let texts: Vec<_> = values.chain([command.script.as_str()]).collect();
        let mut references = command.metadata.clone();
        let mut texts = renamed(&texts, &mut references).into_iter();
        let names = command.environment.keys().cloned();
        let environment = names.map(|name| Some((name, texts.next()?.parse().ok()?)));
        if let Some(environment) = environment.collect()
            && let Some(Ok(script)) = texts.next().map(Text::new)
        {
            (command.environment, command.script) = (environment, script);
            command.metadata = references;
        }
    }
    // `runcmd` ends every line. After a backslash that would join it to nothing.
    if invocation.starts_with("/bin/sh") && !command.script.ends_with(['\n', '\\']) {
        let ended = Text::new([&command.script, "\n"].concat());
        command.script = ended.unwrap_or_else(|_| command.script.clone());
    }
    *command = command.clone().invoked_as(&invocation).unwrap_or_else(|| command.clone());
}
