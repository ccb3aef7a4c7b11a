use std::collections::HashSet;

use bootstrap_document::{Finding, Findings, path};

use super::unique;
use crate::{Interpreter, Machine};

pub(super) fn check(machine: &Machine, findings: &mut Findings) {
    let commands = &machine.commands;
    if commands.is_empty() {
        return;
    }
    unique(
        commands.iter().map(|command| Some(&command.name)),
        |index| path!["commands", index, "name"],
        findings,
    );
    let masked: HashSet<_> = machine
        .units
        .iter()
        .filter(|unit| unit.masked == Some(true))
        .map(|unit| &unit.name)
        .collect();
    for (index, command) in commands.iter().enumerate() {
        if let Err(error) = Interpreter::new(command.program()) {
            let finding = Finding::error(
                "invalid-value",
                path!["commands", index, "script"],
                format!("in the `#!` line: {error}"),
            );
            findings.push(finding);
        }
        for (place, unit) in command.after.iter().enumerate() {
            let at = || path!["commands", index, "after", place];
            if unit.is_template() {
                findings.push(
                    Finding::error("invalid-value", at(), "a template never runs")
                        .help("name an instance of it"),
                );
            } else if masked.contains(unit) {
                findings.push(Finding::warning(
                    "never-starts",
                    at(),
                    "this unit is masked, so there is nothing to wait for",
                ));
            }
        }
    }
}
