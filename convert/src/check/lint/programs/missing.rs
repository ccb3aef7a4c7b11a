//! Programs, shells and interpreters that the system lacks.

use std::cell::LazyCell;
use std::collections::{HashMap, HashSet};
use std::ops::Range;

use bootstrap_document::{Findings, Severity, code};

use super::origin::{self, Way};
use super::runs::{Run, Starter};
use super::shebang;
use super::supply::Supply;
use super::texts::{base_name, is_executable, is_on_path, range_of};
use crate::Os;
use crate::check::lint::call::{Call, Callee, Caller, Word};
use crate::check::lint::daemons::Later;
use crate::check::lint::text::Text;
use crate::check::lint::view::{File, Runner, Script, View};
use crate::target::paths::parent;

/// How far from a call its `||` is looked for.
const LONGEST_LINE: usize = 400;

/// Whether the boot gets to a call.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Reach {
    Sure,
    Likely,
}

struct Reporter<'r, 'v> {
    supply: &'r Supply<'v>,
    findings: &'r mut Findings,
    /// A text gets one finding for all the programs that come together.
    reported: HashSet<(*const Text<'v>, &'v str, Reach)>,
}

pub(super) fn check<'v>(
    view: &'v View<'v>,
    calls: &'v [Call<'v>],
    runs: &[Run<'v>],
    supply: &Supply<'v>,
    later: &Later<'_>,
    findings: &mut Findings,
) {
    let lacked = |written| lacked(written, supply.os, view);
    // For each file, whether it is surely run, and whether ever by its `#!` line.
    let uses = LazyCell::new(|| {
        let mut all = HashMap::<&str, (bool, bool)>::new();
        for run in runs {
            let (is_sure, is_executed) = all.entry(run.file.path).or_default();
            *is_sure |= !run.is_optional();
            *is_executed |= run.by != Starter::Interpreter;
        }
        all
    });
    let reach_of = |file: &File<'_>| match uses.get(file.path) {
        Some((true, _)) => Some(Reach::Sure),
        Some(_) => (!supply.is_adaptive()).then_some(Reach::Likely),
        None => is_for_this_machine(file, later).then_some(Reach::Likely),
    };
    let mut reporter = Reporter { supply, findings, reported: HashSet::new() };

    for script in &view.scripts {
        let line = script.interpreter.or_else(|| shebang::line(&script.text.body));
        if let Some(program) = line.and_then(shebang::interpreter).and_then(lacked) {
            reporter.report(program, &script.text, 0..0, Reach::Sure, is_early(script));
        }
    }
    for file in view.files.iter().filter(|file| is_executable(file) && !file.appends) {
        if let Some(text) = file.text()
            && let Some(written) = shebang::line(&text.body).and_then(shebang::interpreter)
            && let Some(program) = lacked(written)
            && uses.get(file.path).is_none_or(|(_, is_executed)| *is_executed)
            && let Some(reach) = reach_of(file)
        {
            reporter.report(program, text, range_of(written, text), reach, false);
        }
    }
    for call in calls.iter().filter(|call| call.callee == Callee::Program) {
        for word in call.layers().filter_map(<[_]>::first).chain(login_shell(call)) {
            let Some(program) = word.as_str().and_then(lacked) else { continue };
            let (of_caller, is_early) = match call.caller {
                Caller::File(file) => (reach_of(file), false),
                Caller::Script(script) => (Some(Reach::Sure), is_early(script)),
                Caller::Unit(_) | Caller::ShellOfUnit(_) => (Some(Reach::Sure), false),
            };
            let own = match call.is_optional {
                false => Some(Reach::Sure),
                true => (!may_fail(call) && !supply.is_adaptive()).then_some(Reach::Likely),
            };
            if let Some((of_caller, own)) = of_caller.zip(own) {
                let reach = of_caller.max(own);
                reporter.report(program, call.text, word.range.clone(), reach, is_early);
            }
        }
    }
}

impl<'v> Reporter<'_, 'v> {
    fn report(
        &mut self,
        program: &'v str,
        text: &'v Text<'v>,
        range: Range<usize>,
        reach: Reach,
        is_early: bool,
    ) {
        let (os, is_supplied) = (self.supply.os, self.supply.may_have(program));
        if is_supplied && (!is_early || self.supply.may_have_early(program))
            || !self.reported.insert((text, origin::of(program).suite, reach))
        {
            return;
        }
        let (when, help, severity) = match (is_supplied, reach) {
            (true, _) => (
                " yet, since this runs before packages, files and other commands",
                "move this to `runcmd`".into(),
                Severity::Warning,
            ),
            (false, Reach::Sure) => ("", remedy(program, os), Severity::Error),
            (false, Reach::Likely) => ("", remedy(program, os), Severity::Warning),
        };
        let message = format!("{} has no `{program}`{when}", os.name);
        let finding = text.warning(code::MISSING_PROGRAM, range, message);
        self.findings.push(finding.help(help).with_severity(severity));
    }
}

/// The program that a name or path stands for, if no image has it.
fn lacked<'w>(written: &'w str, os: &Os, view: &View<'_>) -> Option<&'w str> {
    let name = base_name(written);
    // `python3.12` comes with `python3`.
    let program = match name.split_once('.') {
        Some((major @ ("pip3" | "python3"), _)) => major,
        _ => name,
    };
    let is_looked_up = || name.len() == written.len() || is_on_path(written);
    (os.lacks_on(program, view.scope.platform) && !os.shells.has(program) && is_looked_up())
        .then_some(program)
}

fn is_early(script: &Script<'_>) -> bool {
    script.runner == Runner::CloudInitEarly
}

/// Whether a script that nothing is seen to run is meant for this system, and not for a container or another host.
fn is_for_this_machine(file: &File<'_>, later: &Later<'_>) -> bool {
    let is_run_by_daemon = file.path.starts_with("/etc/cron.") || file.path.contains("dispatcher");
    let is_passed_on =
        || later.names(file.path) || parent(file.path).is_some_and(|it| later.says(it));
    is_run_by_daemon || is_on_path(file.path) && !is_passed_on()
}

/// Whether the author expects that an optional call may fail, by a unit's `-` or by `||` in its line.
fn may_fail(call: &Call<'_>) -> bool {
    let (body, at) = (call.text.body.as_bytes(), call.words[0].range.start);
    let (before, after) = body.split_at(at.min(body.len()));
    let is_in_line = |byte: &&u8| **byte != b'\n';
    let before = before.iter().rev().take(LONGEST_LINE).take_while(is_in_line).count();
    let after = after.iter().take(LONGEST_LINE).take_while(is_in_line).count();
    let line = body.get(at - before..at + after).unwrap_or_default();
    !matches!(call.caller, Caller::Script(_) | Caller::File(_))
        || line.ends_with(b"\\")
        || line.windows(2).any(|pair| pair == b"||")
}

/// The shell that a call gives to a user.
fn login_shell<'v>(call: &'v Call<'v>) -> Option<&'v Word<'v>> {
    matches!(call.name()?, "adduser" | "chsh" | "useradd" | "usermod").then_some(())?;
    let mut arguments = call.arguments().iter();
    arguments.find(|it| matches!(it.as_str(), Some("-s" | "--shell")))?;
    arguments.next()
}

fn remedy(program: &str, os: &Os) -> String {
    let origin = origin::of(program);
    let own = match (origin.way, &os.package_manager) {
        _ if origin.suite == "cloud-init" => "do this without cloud-init".into(),
        (Way::OfFamily, _) if !origin::is_package_manager(program) => {
            "do this in the system's own way".into()
        }
        _ if !os.read_only.is_empty() => os.instead_of_packages.to_string(),
        (Way::OfFamily, Some(own)) => format!("use `{own}`"),
        _ => "install it first".into(),
    };
    format!("{own}; if your image has it, list it among the `programs` of a system of your own")
}
