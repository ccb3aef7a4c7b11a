//! Commands from their units and scripts.

use std::collections::{HashMap, HashSet};

use bootstrap_model::{Command, File, Machine, OnFailure, Run};

use super::{clear_units, facts, parse, shell, text_of, values};
use crate::Engine;
use crate::render::plan::commands::{TARGET, THROUGH_PIPE, UNIT_PREFIX, file_of};

/// Each command's `after` starts with the machine's mounts, and may end with latecomers.
pub(super) fn restore(machine: &mut Machine, own: &[File]) -> Option<()> {
    let units = machine.units.iter().filter_map(|it| Some((&*it.name, it.contents.as_deref()?)));
    let units: HashMap<_, _> = units.collect();
    let Some(target) = units.get(TARGET) else { return Some(()) };
    let files = own.iter().filter_map(|file| Some((file.path.as_str(), text_of(file)?))).collect();
    let names: Vec<_> = values(target, "Wants=").collect();
    let mut made: HashSet<_> = names.iter().map(ToString::to_string).collect();
    if made.len() < names.len() {
        return None;
    }
    let mut commands = Vec::with_capacity(names.len());
    for (index, &name) in names.iter().enumerate() {
        let previous = index.checked_sub(1).map(|index| names[index]);
        let next = names.get(index + 1).and_then(|next| units.get(next));
        let is_required = next.map(|next| values(next, "Requires=").any(|it| it == name));
        let mut command = command(units.get(name)?, &files, is_required)?;
        command.after = stated(units.get(name)?, previous).map(parse).collect::<Option<_>>()?;
        if !name.starts_with(UNIT_PREFIX) {
            command.unit = Some(parse(name)?);
        }
        commands.push(command);
    }
    machine.commands.extend(commands);
    made.insert(TARGET.into());
    // These are always written last, so they need not keep their places.
    clear_units(machine, Engine::Ignition, |unit| made.contains(unit.name.as_str()));
    Some(())
}

/// `is_required` tells whether the next command, if there is one, waits for this one's success.
fn command(unit: &str, files: &HashMap<&str, &str>, is_required: Option<bool>) -> Option<Command> {
    let value = |start| values(unit, start).next();
    let mut command = Command::new(value("Description=")?.rsplit(' ').next()?, "").ok()?;
    if let Some(user) = value("User=") {
        command.user = Some(parse(user)?);
    }
    add_texts(&mut command, files)?;
    let start = value("ExecStart=")?.strip_prefix(THROUGH_PIPE)?;
    let invocation = start.strip_suffix(&file_of(&command, "script"))?.trim();
    let may_stop = if value("ConditionPathExists=").is_some() {
        value("ExecStartPost=").is_some()
    } else {
        command.run = Run::EveryBoot;
        is_required != Some(false)
    };
    let stopping = may_stop.then(|| command.clone().invoked_as(invocation)).flatten();
    stopping.or_else(|| command.on_failure(OnFailure::Continue).invoked_as(invocation))
}

/// The units under `After=`, but for those that every command has.
fn stated<'u>(unit: &'u str, previous: Option<&str>) -> impl Iterator<Item = &'u str> {
    let lines = unit
        .lines()
        .skip_while(|line| !line.starts_with("Requires=") && !line.starts_with("After="));
    let required = lines.clone().map_while(|line| line.strip_prefix("Requires="));
    let earlier =
        required.clone().filter(|&it| Some(it) != previous).count() + previous.iter().len();
    // The first is the network.
    lines.skip(required.count()).map_while(|line| line.strip_prefix("After=")).skip(1 + earlier)
}

/// Adds the script and the environment, which are files or else what a script writes.
fn add_texts(command: &mut Command, files: &HashMap<&str, &str>) -> Option<()> {
    let paths = ["script", "environment"].map(|part| file_of(command, part));
    let fill = files.get(&*file_of(command, "fill")).map(|script| shell::statements(script));
    let [script, environment] = paths.map(|path| {
        let Some(fill) = &fill else { return files.get(&*path).map(ToString::to_string) };
        let words = shell::words(fill.iter().find(|words| words.last() == Some(&path))?);
        let printed = shell::printed(&words[..words.iter().rposition(|it| *it == "|")?])?;
        String::from_utf8(printed).ok()
    });
    let (names, mut texts): (Vec<_>, Vec<_>) =
        variables(environment.as_deref().unwrap_or_default())?.into_iter().unzip();
    texts.push(script?);
    if fill.is_some() {
        (texts, command.metadata) = facts::in_script(&texts);
    }
    command.script = texts.pop()?.try_into().ok()?;
    for (name, value) in names.into_iter().zip(texts) {
        command.environment.insert(parse(name)?, value.try_into().ok()?);
    }
    Some(())
}

/// The assignments of an environment file, whose values stand between double quotes.
fn variables(mut text: &str) -> Option<Vec<(&str, String)>> {
    let mut variables = Vec::new();
    while let Some((name, rest)) = text.split_once("=\"") {
        let (mut characters, mut value) = (rest.chars(), String::new());
        loop {
            match characters.next()? {
                '"' => break,
                '\\' => value.push(characters.next()?),
                other => value.push(other),
            }
        }
        variables.push((name, value));
        text = characters.as_str().strip_prefix('\n')?;
    }
    Some(variables)
}

/// Under cloud-init, a command that follows the boot also waits for `count` of the machine's units.
pub(super) fn drop_latecomers(count: usize, machine: &mut Machine) {
    for Command { after, .. } in &mut machine.commands {
        if after.iter().any(|unit| unit.as_str() == "multi-user.target") {
            after.truncate(after.len().saturating_sub(count));
        }
    }
}
