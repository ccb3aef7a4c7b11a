//! The scripts of several layers, in the order of those layers.

use std::collections::HashMap;

use bootstrap_document::{Finding, Findings, Path, code, path};
use bootstrap_model::{self as model, CommandName, Machine};
use cloudinit_types::user_data::PartKind;

use super::layers::{Read, Text};
use crate::native::parts::{self, RUNCMD, ScriptNames, Stage};
use crate::native::{self, reserved};

/// Two cloud-configs each have a `runcmd`, and both must run: a name that an importer made up gets
/// a number if an earlier layer has it.
pub(super) fn keep_commands_apart(layers: &mut [Read<'_>]) {
    let mut taken: HashMap<CommandName, usize> = HashMap::new();
    for Read { layer, has_own_names, .. } in layers {
        let mut renamed = HashMap::new();
        for command in &mut layer.machine.commands {
            let wanted = command.name.clone();
            while !*has_own_names && taken.contains_key(&command.name) {
                let number = taken.entry(wanted.clone()).and_modify(|it| *it += 1).or_insert(2);
                let Ok(numbered) = CommandName::new(format!("{wanted}-{number}")) else { break };
                command.name = numbered;
            }
            taken.entry(command.name.clone()).or_insert(1);
            renamed.insert(wanted, command.name.clone());
        }
        for name in layer.machine.native.parts.iter_mut().filter_map(|it| it.command.as_mut()) {
            *name = renamed.get(name).unwrap_or(name).clone();
        }
    }
}

/// Native scripts, such as those with Jinja, run after all of a machine's commands. So the imported
/// scripts of later layers become native too, under names that sort after them.
pub(super) fn follow_native_scripts(layers: &mut [Read<'_>], findings: &mut Findings) {
    let (mut names, mut offset, mut has_native) = (ScriptNames::default(), 0, false);
    let mut first_native: Option<(&Text<'_>, Path)> = None;
    // A model file's native sections follow the whole machine, whichever layer has them.
    for Read { layer, text, has_own_names, .. } in layers {
        let machine = &mut layer.machine;
        let refused = has_native.then(|| make_native(machine, !*has_own_names).err()).flatten();
        if let (Some(_), Some((earlier, at)), true) = (refused, &first_native, text.is_value()) {
            // The author of the text cannot change the order of the layers.
            let message = "only cloud-init itself can run this, and so not before the commands that have to follow it";
            let help =
                "of Jinja, use only the host name, instance id, zone, region or an IPv4 address";
            findings.extend(
                earlier
                    .locate(vec![Finding::error(code::CONFLICT, at.clone(), message).help(help)]),
            );
        } else if let Some(index) = refused {
            let message = "this would run before the scripts of an earlier layer, which only cloud-init itself can run";
            let finding = Finding::error(code::CONFLICT, path!["commands", index], message);
            findings.extend(text.locate(vec![finding.help("give that layer last")]));
        }
        let decoded = native::cloud_init::parts(&machine.native, &mut Findings::new());
        let mut scripts: Vec<_> = parts::native_scripts(&decoded, offset)
            .into_iter()
            .filter(|((stage, _), _)| *stage == Stage::User)
            .map(|((_, name), place)| (name, Some(place)))
            .collect();
        scripts.extend(parts::has_runcmd(&machine.native).then(|| (RUNCMD.into(), None)));
        scripts.sort();
        has_native |= !*has_own_names && !scripts.is_empty() && !has_helpers(machine);
        if let Some((_, place)) = scripts.first().filter(|_| has_native && first_native.is_none()) {
            let section = if machine.native.jinja_config.get(RUNCMD).is_some() {
                "jinjaConfig"
            } else {
                "cloudConfig"
            };
            let at =
                place.map_or(path!["native", section, RUNCMD], |at| path!["native", "parts", at]);
            first_native = Some((text, at));
        }
        for (name, place) in scripts.into_iter().filter(|_| has_native) {
            let Some(place) = place else {
                names.place_runcmd();
                continue;
            };
            let given = names.next(Stage::User, name.clone()).map(|(_, given)| given);
            let part = &mut machine.native.parts[place];
            part.name = given.filter(|given| *given != name).or(part.name.take());
        }
        offset += machine.native.parts.len();
    }
}

/// Whether it is our own output without its receipt, beside which rendering refuses any command.
fn has_helpers(machine: &Machine) -> bool {
    let configs = native::cloud_init::configs(&machine.native, &mut Findings::new());
    configs.iter().any(|(_, config, _)| reserved::has_helpers(config))
}

/// The place of the first command that cannot become a part.
pub(super) fn first_service(machine: &Machine, is_imported: bool) -> Option<usize> {
    machine.commands.iter().position(|command| !(is_imported && command.plain))
}

/// Turns each command into a part, or gives the place of one that cannot be.
fn make_native(machine: &mut Machine, is_imported: bool) -> Result<(), usize> {
    if let Some(index) = first_service(machine, is_imported) {
        return Err(index);
    }
    let parts = &mut machine.native.parts;
    let places: HashMap<_, _> =
        parts.iter().enumerate().filter_map(|(at, it)| Some((it.command.clone()?, at))).collect();
    for command in std::mem::take(&mut machine.commands) {
        let script = command.script.as_str();
        if let Some(&place) = places.get(&command.name) {
            (parts[place].command, parts[place].content) = (None, script.to_owned().into());
        } else {
            let mut part = model::Part::new(format!("#!/bin/sh\n{script}"));
            part.kind = Some(PartKind::Script.mime_type().into());
            part.name = Some(RUNCMD.into());
            parts.push(part);
        }
    }
    Ok(())
}
