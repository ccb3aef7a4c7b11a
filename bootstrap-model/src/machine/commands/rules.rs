//! The rules for commands.

use std::collections::HashSet;

use bootstrap_document::{Finding, Findings, code, path};

use crate::rules::{contradiction, unique};
use crate::{Interpreter, Machine};

pub(crate) fn check(machine: &Machine, findings: &mut Findings) {
    let commands = &machine.commands;
    if commands.is_empty() {
        return;
    }
    unique(
        commands.iter().map(|command| Some(&command.name)),
        |index| path!["commands", index, "name"],
        findings,
    );
    check_units(machine, findings);
    let masked: HashSet<_> = machine
        .units
        .iter()
        .filter(|unit| unit.masked == Some(true))
        .map(|unit| &unit.name)
        .collect();
    for (index, command) in commands.iter().enumerate() {
        if let Err(error) = Interpreter::new(command.program()) {
            let finding = Finding::error(
                code::INVALID_VALUE,
                path!["commands", index, "script"],
                format!("in the `#!` line: {}", error.reason()),
            );
            findings.push(finding);
        }
        for (place, unit) in command.after.iter().enumerate() {
            let at = || path!["commands", index, "after", place];
            if unit.is_template() {
                findings.push(
                    Finding::error(code::INVALID_VALUE, at(), "a template never runs")
                        .help("name an instance of it"),
                );
            } else if masked.contains(unit) {
                findings.push(Finding::warning(
                    code::NEVER_STARTS,
                    at(),
                    "this unit is masked, so there is nothing to wait for",
                ));
            }
        }
    }
}

/// A unit that a command names is written for it, so the machine can only add drop-ins.
fn check_units(machine: &Machine, findings: &mut Findings) {
    let names = machine.commands.iter().map(|command| command.unit.as_ref());
    let at = |index: usize| path!["commands", index, "unit"];
    unique(names.clone(), at, findings);
    for (index, name) in names.clone().enumerate() {
        let is_fit = |name: &str| {
            name.ends_with(".service") && !name.contains('@') && !name.starts_with("firstboot-")
        };
        if name.is_some_and(|name| !is_fit(name)) {
            let message = "expected the name of a service, without `@` or `firstboot-`";
            findings.push(Finding::error(code::INVALID_VALUE, at(index), message));
        }
    }
    let named: HashSet<_> = names.flatten().collect();
    for (index, unit) in machine.units.iter().enumerate() {
        let is_replaced =
            unit.contents.is_some() || unit.enabled == Some(false) || unit.masked == Some(true);
        if is_replaced && named.contains(&unit.name) {
            let message = "this unit runs a command, so it takes only drop-ins";
            findings.push(contradiction(path!["units", index], message));
        }
    }
}
