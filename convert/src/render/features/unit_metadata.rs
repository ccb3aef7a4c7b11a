//! Placeholders in units, as variables that systemd expands.

use std::borrow::Cow;
use std::collections::BTreeSet;

use bootstrap_document::{InvalidValue, Path, path};
use bootstrap_model::{Piece, References, Text};

use crate::render::plan::metadata::{HOSTNAMES, NeededMetadata, Variables, refuse_localhost};
use crate::render::plan::{Origin, Plan, Report};
use crate::render::script::{Helper, Script, Word};

const HOSTNAME_SCRIPT: &str = "/var/lib/firstboot/hostname.sh";
const HOSTNAME_FILE: &str = "/run/firstboot/hostname";
/// The settings that expand variables, and that run only after our check has passed.
const COMMAND_KEYS: [&str; 5] =
    ["ExecStartPre", "ExecStart", "ExecStartPost", "ExecReload", "ExecStop"];
/// Programs that take code after `-c`.
const SHELLS: [&str; 10] =
    ["sh", "ash", "bash", "dash", "fish", "ksh", "zsh", "flock", "runuser", "su"];
/// The most bytes that systemd reads as one setting, the lines that continue it included.
const LONGEST_SETTING: usize = 1 << 20;
/// An empty setting clears those before it.
const RESETS: [&str; 2] = ["ExecStartPre=", "EnvironmentFile="];

pub(super) fn lower(plan: &mut Plan<'_>) -> Result<(), InvalidValue> {
    if plan.variables.are_unused() {
        return Ok(());
    }
    let mut uses_hostnames = false;
    for (index, unit) in plan.machine.units.iter().enumerate() {
        // systemd reads the unit, and then its drop-ins in the order of their names.
        let resetting =
            unit.dropins.iter().filter(|it| ends_of(&it.contents, &RESETS).next().is_some());
        let last_reset = resetting.map(|it| it.name.as_str()).max();
        let mut resolve = |text: &Text, references: &References, dropin: Option<&str>, at: Path| {
            if let Some(name) = last_reset.filter(|_| last_reset > dropin) {
                let message = format!(
                    "the drop-in `{name}` clears `EnvironmentFile` or `ExecStartPre`, which bring and check the values"
                );
                let help =
                    "move the line with the placeholder into that drop-in, or into a later one";
                plan.findings.unsupported(at.clone(), message, help);
            }
            let mut needs = NeededMetadata::default();
            let mut in_code = BTreeSet::new();
            let resolved =
                with_variables(text, references, &plan.variables, &mut needs, &mut in_code);
            uses_hostnames |= needs.hostnames;
            let resolved = resolved.filter(|_| unit.name.ends_with(".service"));
            check_resolved(resolved.as_deref(), at, &plan.findings);
            Text::new(wired(resolved.unwrap_or_default(), &plan.variables, &needs, &in_code))
        };
        if let Some(contents) = unit.contents.as_ref().filter(|_| !unit.metadata.is_empty()) {
            let text = resolve(contents, &unit.metadata, None, path!["units", index, "contents"])?;
            plan.units[index].to_mut().contents = Some(text);
        }
        for (place, dropin) in
            unit.dropins.iter().enumerate().filter(|(_, it)| !it.metadata.is_empty())
        {
            let at = path!["units", index, "dropins", place, "contents"];
            plan.units[index].to_mut().dropins[place].contents =
                resolve(&dropin.contents, &dropin.metadata, Some(dropin.name.as_str()), at)?;
        }
    }
    if uses_hostnames {
        let (mut script, needs) =
            (Script::default(), NeededMetadata { hostnames: true, ..NeededMetadata::default() });
        plan.variables.check(&needs, &mut script);
        script.call(Helper::SAVE, [HOSTNAME_FILE].into_iter().chain(HOSTNAMES));
        plan.add_script(Origin::Field("units"), HOSTNAME_SCRIPT, script.finish("#!/bin/sh\n", ""))?;
    }
    Ok(())
}

/// Refuses a text in which systemd would not fill the placeholders, or that it would not read.
fn check_resolved(resolved: Option<&str>, at: Path, findings: &Report) {
    let Some(text) = resolved else {
        let message = "systemd fills a placeholder only among the arguments of a service's `ExecStart`, \
            `ExecStartPre`, `ExecStartPost`, `ExecReload` or `ExecStop`";
        let help =
            "move it there, or into a file that the unit reads, such as its `EnvironmentFile`";
        return findings.unsupported(at, message, help);
    };
    if text.replace("\\\n", " ").lines().any(|line| line.len() >= LONGEST_SETTING) {
        let message = "with variables for its placeholders, a line is longer than the 1 MiB that systemd reads";
        findings.unsupported(at, message, "move the text into a file that the unit reads");
    }
}

/// `text` with `${VARIABLE}` for each placeholder, unless one is where systemd would not expand that.
/// The variables that a shell may take for code are added to `in_code`.
fn with_variables(
    text: &str,
    references: &References,
    variables: &Variables<'_>,
    needs: &mut NeededMetadata,
    in_code: &mut BTreeSet<String>,
) -> Option<String> {
    let mut resolved = String::with_capacity(text.len() + 256);
    // The key of the setting that the last line left open.
    let mut continued = None;
    // The lines of that setting so far, and its variables.
    let (mut setting, mut names) = (String::new(), BTreeSet::new());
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
        for word in variables.resolve(line, references, needs) {
            names.extend(word.variable().map(String::from));
            let dollars = resolved.len() - resolved.trim_end_matches('$').len();
            resolved += &match word {
                Word::Text(text) => text,
                // A lone `$` before ours would escape it.
                Word::Variable(name) => {
                    Cow::Owned(format!("{}${{{name}}}", "$".repeat(dollars % 2)))
                }
            };
        }
        setting += line;
        if continued.is_none() {
            if runs_shell_code(&std::mem::take(&mut setting)) {
                in_code.extend(names.iter().cloned());
            }
            names.clear();
        }
    }
    in_code.extend(runs_shell_code(&setting).then_some(names).into_iter().flatten());
    Some(resolved)
}

/// Whether a setting runs a shell with `-c`, also by way of another program such as `env`.
fn runs_shell_code(setting: &str) -> bool {
    let mut words = setting.split(|it: char| it.is_whitespace() || "=\"'\\".contains(it));
    let is_shell = |word: &str| {
        let program = word.trim_start_matches(['@', '-', ':', '+', '!']).rsplit('/').next();
        program.is_some_and(|it| SHELLS.contains(&it))
    };
    let takes_code = |word: &str| {
        word == "--command"
            || word.starts_with('-') && !word.starts_with("--") && word.contains('c')
    };
    words.any(is_shell) && words.any(takes_code)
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

/// Adds the dependency, the environment file, and first commands that fail if a value is missing or unfit.
fn wired(
    mut text: String,
    variables: &Variables<'_>,
    needs: &NeededMetadata,
    in_code: &BTreeSet<String>,
) -> String {
    let (unit, mut files) = variables.wiring(needs);
    let mut commands = String::new();
    if !needs.required.is_empty() {
        let checks: String =
            needs.required.iter().map(|name| format!(" \"$${{{name}:?}}\"")).collect();
        commands += &format!("ExecStartPre=+/bin/sh -c ':{checks}'\n");
    }
    if needs.hostnames {
        files += &format!("EnvironmentFile=-{HOSTNAME_FILE}\n");
        commands += &format!("ExecStartPre=+/bin/sh {HOSTNAME_SCRIPT}\n");
    } else if let Some(name) = variables.told_hostname(needs) {
        let check = refuse_localhost(&format!("$${{{name}}}"));
        commands += &format!("ExecStartPre=+/bin/sh -c '{check}'\n");
    }
    for name in in_code {
        commands += &format!(
            "ExecStartPre=+/bin/sh -c 'case \"$${{{name}}}\" in *[!A-Za-z0-9._:/@+,=-]*) \
            echo {name} is not fit to be written into a script >&2; exit 1;; esac'\n"
        );
    }
    for (resets, lines) in [(&RESETS[..1], commands), (&RESETS[..], files)] {
        let start = ends_of(&text, resets).last().or(ends_of(&text, &["[Service]"]).next());
        if let Some(end) = start {
            insert_lines(&mut text, end, &lines);
        }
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
