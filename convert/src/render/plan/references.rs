//! Placeholders in units, as variables that systemd expands.

use std::borrow::Cow;

use bootstrap_document::{Finding, Findings, InvalidValue, Path, path};
use bootstrap_model::{File, Piece, References, Text};

use super::Plan;
use super::values::{HOSTNAMES, Needs, Values};
use crate::render::script::{Helper, Script, Word};

const HOSTNAME_SCRIPT: &str = "/var/lib/firstboot/hostname.sh";
const HOSTNAME_FILE: &str = "/run/firstboot/hostname";
/// The settings that expand variables, and that run only after our check has passed.
const COMMAND_KEYS: [&str; 5] =
    ["ExecStartPre", "ExecStart", "ExecStartPost", "ExecReload", "ExecStop"];

pub(super) fn resolve_units(
    plan: &mut Plan<'_>,
    findings: &mut Findings,
) -> Result<(), InvalidValue> {
    if plan.values.are_unused() {
        return Ok(());
    }
    let mut uses_hostnames = false;
    for (index, unit) in plan.machine.units.iter().enumerate() {
        let mut resolve = |text: &Text, references: &References, at: Path| {
            let mut needs = Needs::default();
            let resolved = with_variables(text, references, &plan.values, &mut needs);
            uses_hostnames |= needs.hostnames;
            let resolved =
                resolved.filter(|_| unit.name.ends_with(".service")).unwrap_or_else(|| {
                    findings.push(misplaced(at));
                    String::new()
                });
            Text::new(wired(resolved, &plan.values, &needs))
        };
        if let Some(contents) = unit.contents.as_ref().filter(|_| !unit.metadata.is_empty()) {
            let text = resolve(contents, &unit.metadata, path!["units", index, "contents"])?;
            plan.units[index].to_mut().contents = Some(text);
        }
        for (place, dropin) in
            unit.dropins.iter().enumerate().filter(|(_, it)| !it.metadata.is_empty())
        {
            let at = path!["units", index, "dropins", place, "contents"];
            plan.units[index].to_mut().dropins[place].contents =
                resolve(&dropin.contents, &dropin.metadata, at)?;
        }
    }
    if uses_hostnames {
        let (mut script, needs) =
            (Script::default(), Needs { hostnames: true, ..Needs::default() });
        plan.values.check(&needs, &mut script);
        script.call(Helper::SAVE, [HOSTNAME_FILE].into_iter().chain(HOSTNAMES));
        plan.add_private(
            File::new(HOSTNAME_SCRIPT, script.finish("#!/bin/sh\n", ""))?.mode(0o400)?,
        );
    }
    Ok(())
}

fn misplaced(at: Path) -> Finding {
    let message = "systemd fills a placeholder only among the arguments of a service's `ExecStart`, \
        `ExecStartPre`, `ExecStartPost`, `ExecReload` or `ExecStop`";
    Finding::error("unsupported", at, message)
        .help("move it there, or into a file that the unit reads, such as its `EnvironmentFile`")
}

/// `text` with `${VARIABLE}` for each placeholder, unless one is where systemd would not expand that.
fn with_variables(
    text: &str,
    references: &References,
    values: &Values<'_>,
    needs: &mut Needs,
) -> Option<String> {
    let mut resolved = String::with_capacity(text.len() + 256);
    // The key of the setting that the last line left open.
    let mut continued = None;
    for line in text.split_inclusive('\n') {
        if line.trim_start().starts_with(['#', ';']) {
            resolved += line;
            continue;
        }
        let (expands, arguments) =
            continued.map_or_else(|| command_arguments(line), |expands| (expands, 0));
        continued = line.trim_end().ends_with('\\').then_some(expands);
        let unexpanded = if expands { &line[..arguments] } else { line };
        if Piece::split(unexpanded, references).iter().any(|piece| matches!(piece, Piece::Value(_)))
        {
            return None;
        }
        for word in values.resolve(line, references, needs) {
            let dollars = resolved.len() - resolved.trim_end_matches('$').len();
            resolved += &match word {
                Word::Text(text) => text,
                // A lone `$` before ours would escape it.
                Word::Variable(name) => {
                    Cow::Owned(format!("{}${{{name}}}", "$".repeat(dollars % 2)))
                }
            };
        }
    }
    Some(resolved)
}

/// Whether the line is a command whose arguments are expanded, and where they start.
fn command_arguments(line: &str) -> (bool, usize) {
    let Some((key, command)) = line.split_once('=') else { return (false, 0) };
    let command = command.trim_start();
    let prefixes =
        &command[..command.len() - command.trim_start_matches(['@', '-', ':', '+', '!']).len()];
    let program = command.find(char::is_whitespace).unwrap_or(command.len());
    (
        COMMAND_KEYS.contains(&key.trim()) && !prefixes.contains(':'),
        line.len() - command.len() + program,
    )
}

/// Adds the dependency, the environment file, and a first command that fails if a value is missing.
fn wired(mut text: String, values: &Values<'_>, needs: &Needs) -> String {
    let (unit, mut service) = values.wiring(needs);
    if !needs.required.is_empty() {
        let checks: String =
            needs.required.iter().map(|name| format!(" \"$${{{name}:?}}\"")).collect();
        service += &format!("ExecStartPre=+/bin/sh -c ':{checks}'\n");
    }
    if needs.hostnames {
        service +=
            &format!("EnvironmentFile=-{HOSTNAME_FILE}\nExecStartPre=+/bin/sh {HOSTNAME_SCRIPT}\n");
    }
    // An empty setting clears those before it.
    let reset = ends_of(&text, &["ExecStartPre=", "EnvironmentFile="]).last();
    let start = reset.or(ends_of(&text, &["[Service]"]).next());
    if let Some(end) = start {
        insert_lines(&mut text, end, &service);
    }
    let header = ends_of(&text, &["[Unit]"]).next();
    match header {
        Some(end) => insert_lines(&mut text, end, &unit),
        None if unit.is_empty() => {}
        None => text.insert_str(0, &format!("[Unit]\n{unit}\n")),
    }
    text
}

/// Where each line that is one of `lines` ends.
fn ends_of<'t>(text: &'t str, lines: &'t [&str]) -> impl Iterator<Item = usize> {
    let mut end = 0;
    text.split_inclusive('\n').filter_map(move |line| {
        end += line.len();
        lines.contains(&line.split_whitespace().collect::<String>().as_str()).then_some(end)
    })
}

fn insert_lines(text: &mut String, end: usize, lines: &str) {
    let gap = if text[..end].ends_with('\n') { "" } else { "\n" };
    text.insert_str(end, &[gap, lines].concat());
}
