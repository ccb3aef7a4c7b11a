//! `#!` lines that are missing, late or wrong. The kernel reads them in `fs/binfmt_script.c`.

use std::cell::LazyCell;
use std::collections::HashMap;

use bootstrap_document::{Finding, Findings, code, did_you_mean};

use super::runs::{Run, Starter};
use super::texts::is_among_programs;
use crate::check::lint::later::Later;
use crate::check::lint::text::Text;
use crate::check::lint::view::{Runner, View};
use crate::target::paths::base_name;

/// The interpreters that every system has among its own programs.
const USUAL: [&str; 3] = ["bash", "env", "sh"];
/// How many links are searched for one that is the interpreter.
const MOST_LINKS: usize = 1000;
/// How many lines are searched for one that comes late.
const LONGEST_HEADING: usize = 40;

/// What follows the `#!` at the start of a script.
pub(super) fn line(script: &str) -> Option<&str> {
    Some(script.strip_prefix("#!")?.lines().next().unwrap_or_default().trim())
}

/// The program that a `#!` [`line`] leads to, behind any `env`.
pub(super) fn interpreter(line: &str) -> Option<&str> {
    let mut words = line.split_ascii_whitespace();
    words.find(|it| base_name(it) != "env" && !it.starts_with('-') && !it.contains('='))
}

pub(super) fn check(view: &View<'_>, runs: &[Run<'_>], later: &Later<'_>, findings: &mut Findings) {
    for script in &view.scripts {
        let is_heeded =
            script.command.map_or(script.interpreter.is_none(), |it| it.interpreter.is_none());
        // A service of ours splits the line into words itself.
        let is_split = script.runner == Runner::Service;
        let line = line(&script.text.body).filter(|_| is_heeded);
        findings.extend(line.and_then(|it| check_line(it, &script.text, is_split, view, later)));
    }
    // The strictest starter of each file.
    let starters = LazyCell::new(|| {
        let mut all = HashMap::<&str, Starter>::new();
        for run in runs {
            let known = all.entry(run.file.path).or_insert(run.by);
            if *known == Starter::Interpreter || matches!(run.by, Starter::Kernel(_)) {
                *known = run.by;
            }
        }
        all
    });
    let is_run_without_bit = runs.iter().any(|run| !run.file.is_executable());
    for file in
        view.files.iter().filter(|file| !file.appends && !file.path.starts_with("/etc/profile.d/"))
    {
        let starter = || starters.get(file.path).copied();
        let is_program = file.is_executable() || is_run_without_bit && starter().is_some();
        let Some(text) = is_program.then(|| file.text()).flatten() else { continue };
        let finding = match line(&text.body) {
            Some(line) => check_line(line, text, false, view, later),
            None => check_start(text, starter(), view),
        };
        // Only the last entry for a path counts.
        let is_last = || view.file(file.path).is_some_and(|it| std::ptr::eq(it, file));
        findings.extend(finding.filter(|_| starter() != Some(Starter::Interpreter) && is_last()));
    }
}

/// The fault of a script that starts with `#!` and `line`.
fn check_line(
    line: &str,
    text: &Text<'_>,
    is_split: bool,
    view: &View<'_>,
    later: &Later<'_>,
) -> Option<Finding> {
    let (path, argument) = line.split_once([' ', '\t']).unwrap_or((line, ""));
    let (name, argument) = (base_name(path.trim_end_matches('/')), argument.trim());
    let is_shell = matches!(name, "bash" | "dash" | "sh");
    let is_misplaced = USUAL.contains(&name) && !is_among_programs(path) || path.ends_with('/');
    let (part, message, help) = if line.is_empty() {
        (&text.body[..2], "this `#!` names no interpreter".into(), "write `#!/bin/sh`".into())
    } else if !path.starts_with('/') {
        let message = format!("the kernel looks for `{path}` only in the working directory");
        (path, message, format!("write `#!/usr/bin/env {name}`, or an absolute path"))
    } else if is_misplaced {
        (path, format!("there is no `{path}`"), format!("write `#!/usr/bin/{name}`"))
    } else if let Some(guess) = misspelt(name) {
        (path, format!("there is no `{path}`"), guess)
    } else if is_split || !argument.contains([' ', '\t']) {
        let guess = misspelt(argument).filter(|_| name == "env")?;
        (argument, format!("there is no `{argument}`"), guess)
    } else if is_shell || name == "env" && !is_split_by_env(argument) {
        let message = format!("`{name}` gets all of this as one argument, and fails");
        (argument, message, "give the options to `set` in the next line".into())
    } else {
        return None;
    };
    let is_supplied = view.file(path).is_some()
        || path.starts_with('/') && later.says(path)
        || view.links.iter().take(MOST_LINKS).any(|link| link.path == path);
    (!is_supplied && !text.is_open(line) && !line.contains('$'))
        .then(|| text.warning(code::SHEBANG, text.range_of(part), message).help(help))
}

fn is_split_by_env(argument: &str) -> bool {
    let option = argument.split([' ', '\t']).next().unwrap_or_default();
    option.starts_with("--s") || option.starts_with('-') && option.contains('S')
}

/// A guess, if `name` is a slip for `bash`. Most names of four letters that end in `sh` are real shells.
fn misspelt(name: &str) -> Option<String> {
    let is_real =
        name.ends_with("sh") && (name.len() == 4 || !name.starts_with('b')) || name == "bats";
    (!is_real && !name.ends_with(|it: char| it.is_ascii_digit()))
        .then(|| did_you_mean(name, ["bash"]))?
}

/// The fault of a program whose first bytes are not `#!`.
fn check_start(text: &Text<'_>, starter: Option<Starter>, view: &View<'_>) -> Option<Finding> {
    let lines = text.body.trim_start_matches('\u{feff}').lines().take(LONGEST_HEADING);
    let mut lines = lines.map(str::trim).filter(|line| !line.is_empty());
    let first = lines.clone().next()?;
    if text.is_open(first) || first.starts_with('$') {
        return None;
    }
    let meant = lines.find(|it| !it.starts_with('#') || attempt(it).is_some());
    let meant = meant.and_then(|line| Some((line, attempt(line)?)));
    let result = match (starter, meant) {
        (Some(Starter::Kernel(name)), _) => format!("{name} cannot run this script"),
        (_, None) => return None,
        (_, Some((_, line))) => {
            let name = base_name(interpreter(line)?);
            let is_sh =
                name == "sh" || name == "bash" && view.scope.os.is_some_and(|it| !it.sh_is_dash);
            if is_sh && starter == Some(Starter::Shell) {
                return None;
            }
            format!("this script is not given to `{name}`")
        }
    };
    let (part, fault, help) = match meant {
        Some((line, _)) if line.starts_with("#!") => (
            line,
            "`#!` counts only as the very first bytes of a file",
            "remove all that comes before it",
        ),
        Some((line, _)) => {
            (line, "this line does not start with `#!`", "write `#!` before the path")
        }
        None => (first, "there is no `#!` line", "start the file with `#!/bin/sh` or the like"),
    };
    let message = format!("{fault}, so {result}");
    Some(text.warning(code::SHEBANG, text.range_of(part), message).help(help))
}

/// The interpreter's path and options, if the line is `#!/bin/sh` or a slip such as `#/bin/sh` or `!#/bin/sh`.
fn attempt(line: &str) -> Option<&str> {
    let rest = line.trim_start_matches(['#', '!', ' ']);
    let marks = &line[..line.len() - rest.len()];
    let path = rest.split([' ', '\t']).next()?;
    let is_interpreter = USUAL.contains(&base_name(path)) || base_name(path).starts_with("python");
    let is_alone = rest.len() == path.len() || base_name(path) == "env";
    (path.starts_with('/')
        && (marks.starts_with("#!")
            || is_interpreter && (marks.contains('!') || marks == "#" && is_alone)))
        .then_some(rest)
}
