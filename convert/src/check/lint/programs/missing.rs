//! Programs, shells and interpreters that the system lacks.

use std::cell::LazyCell;
use std::collections::{HashMap, HashSet};
use std::ops::Range;

use bootstrap_document::{Finding, Findings, Severity, code, path};
use bootstrap_model::Command;

use super::origin::{self, Way};
use super::runs::{Run, Starter};
use super::shebang;
use super::started::Started;
use super::supply::Supply;
use super::texts::{is_among_programs, is_on_path};
use crate::Os;
use crate::check::lint::call::{Call, Callee, Caller, Word};
use crate::check::lint::later::Later;
use crate::check::lint::text::Text;
use crate::check::lint::view::{File, Runner, Script, View};
use crate::target::paths::{base_name, parent};

/// How far from a call its `||` is looked for.
const LONGEST_LINE: usize = 400;

/// Whether the boot gets to a call.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Reach {
    Sure,
    Likely,
}

struct Lack<'v> {
    program: &'v str,
    /// Whether the machine has it once cloud-init has written files and installed packages.
    comes_later: bool,
    is_of_script: bool,
}

struct Reporter<'r, 'v> {
    supply: &'r Supply<'v>,
    findings: &'r mut Findings,
    /// A file or a unit gets one finding for all the programs that come together. A script gets one for each line,
    /// since each may be an entry that is accepted or skipped by itself.
    reported: HashSet<(*const u8, &'v str, Reach)>,
}

pub(super) fn check<'v>(
    view: &'v View<'v>,
    calls: &'v [Call<'v>],
    runs: &[Run<'v>],
    supply: &Supply<'v>,
    later: &Later<'v>,
    findings: &mut Findings,
) {
    let os = supply.os;
    let (lacked, started) = (|written| lacked(written, os, view), Started::of(view, later));
    // For each file, whether it is surely run, and whether ever by its `#!` line.
    let uses = LazyCell::new(|| {
        let mut all = HashMap::<&str, (bool, bool)>::new();
        // A file's own calls come after the first one that runs it.
        let (by_place, by_call) = (
            runs.iter().filter(|it| it.call.is_none()),
            runs.iter().filter(|it| it.call.is_some()),
        );
        for run in by_place.chain(by_call) {
            let is_reached = match run.call.map(|(_, call, _)| call.caller) {
                Some(Caller::File(file)) => all.get(file.path).is_some_and(|it| it.0),
                Some(Caller::Unit(name) | Caller::ShellOfUnit(name)) => started.has(name),
                _ => true,
            };
            let (is_sure, is_executed) = all.entry(run.file.path).or_default();
            *is_sure |= is_reached && !run.is_optional();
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

    // For a system that the target names, the check of accounts has refused these shells.
    for (index, user) in
        view.sections.machine.users.iter().enumerate().filter(|_| !view.scope.is_os_named)
    {
        if let Some(shell) =
            user.shell.as_deref().and_then(lacked).filter(|it| !supply.may_have(it))
        {
            let message = format!("{} has no `{shell}`, so this user could not log in", os.name);
            let finding =
                Finding::warning(code::MISSING_PROGRAM, path!["users", index, "shell"], message);
            reporter.findings.push(finding.help("use `/bin/bash`"));
        }
    }
    for script in &view.scripts {
        let line = script.interpreter.or_else(|| shebang::line(&script.text.body));
        let program = line.and_then(shebang::interpreter).and_then(lacked);
        if let Some(lack) = program.and_then(|it| Lack::of(it, is_early(script), supply)) {
            reporter.report(lack, &script.text, 0..0, Reach::Sure);
        }
    }
    for file in view.files.iter().filter(|file| file.is_executable() && !file.appends) {
        if let Some(text) = file.text()
            && let Some(written) = shebang::line(&text.body).and_then(shebang::interpreter)
            && let Some(lack) = lacked(written).and_then(|it| Lack::of(it, false, supply))
            && uses.get(file.path).is_none_or(|(_, is_executed)| *is_executed)
            && let Some(reach) = reach_of(file)
        {
            reporter.report(lack, text, text.range_of(written), reach);
        }
    }
    for call in calls.iter().filter(|call| call.callee == Callee::Program) {
        for word in call.layers().filter_map(<[_]>::first).chain(login_shell(call)) {
            let is_early = matches!(call.caller, Caller::Script(script) if is_early(script));
            let program = word.as_str().and_then(lacked).or_else(|| in_vain(call, word, os, later));
            let Some(lack) = program.and_then(|it| Lack::of(it, is_early, supply)) else {
                continue;
            };
            if is_refused_on_import(call) || is_asked_after(call) {
                continue;
            }
            let of_caller = match call.caller {
                Caller::File(file) => reach_of(file),
                Caller::Unit(name) | Caller::ShellOfUnit(name) if !started.has(name) => {
                    Some(Reach::Likely)
                }
                _ => Some(Reach::Sure),
            };
            let own = match call.is_optional {
                false => Some(Reach::Sure),
                true => (!may_fail(call) && !supply.is_adaptive()).then_some(Reach::Likely),
            };
            if let Some((of_caller, own)) = of_caller.zip(own) {
                let lack = Lack { is_of_script: matches!(call.caller, Caller::Script(_)), ..lack };
                reporter.report(lack, call.text, word.range.clone(), of_caller.max(own));
            }
        }
    }
}

impl<'v> Lack<'v> {
    /// How the machine lacks a program that its image lacks, if it does.
    fn of(program: &'v str, is_early: bool, supply: &Supply<'_>) -> Option<Self> {
        let comes_later = supply.may_have(program);
        (!comes_later || is_early && !supply.may_have_early(program)).then_some(Self {
            program,
            comes_later,
            is_of_script: false,
        })
    }
}

impl<'v> Reporter<'_, 'v> {
    fn report(&mut self, lack: Lack<'v>, text: &'v Text<'v>, range: Range<usize>, reach: Reach) {
        let (os, Lack { program, comes_later, is_of_script }) = (self.supply.os, lack);
        let before = &text.body.as_bytes()[..range.start.min(text.body.len())];
        let near = before.iter().rev().take(LONGEST_LINE).take_while(|it| **it != b'\n');
        let line = if is_of_script { before.len() - near.count() } else { 0 };
        if !self.reported.insert((before[line..].as_ptr(), origin::of(program).suite, reach)) {
            return;
        }
        let message = match comes_later {
            true => format!(
                "{} has no `{program}`, and this runs before the machine supplies it",
                os.name
            ),
            false if os.programs.lacks(program) => format!("{} has no `{program}`", os.name),
            false => format!(
                "`{program}` cannot install anything on {}, whose `/usr` is read-only",
                os.name
            ),
        };
        let help = if comes_later { "move this to `runcmd`".into() } else { remedy(program, os) };
        let is_sure = reach == Reach::Sure && !comes_later && !self.supply.may_unpack(program);
        let finding = text.warning(code::MISSING_PROGRAM, range, message).help(help);
        self.findings.push(finding.with_severity(if is_sure {
            Severity::Error
        } else {
            Severity::Warning
        }));
    }
}

/// The package manager that `word` names, if `call` asks it to install into a system that is read-only.
fn in_vain<'v>(call: &Call<'_>, word: &'v Word<'v>, os: &Os, later: &Later<'_>) -> Option<&'v str> {
    let name = word.file_name().filter(|it| matches!(*it, "dnf" | "yum" | "zypper"))?;
    let has = |all: &[&str]| {
        call.arguments()
            .iter()
            .any(|it| all.iter().any(|one| call.spelling(it).split('=').next() == Some(one)))
    };
    let is_unlocked = || {
        has(&["--transient", "--installroot", "--downloadonly", "--root"])
            || ["usroverlay", "usr-overlay", "unlock", "remount"].iter().any(|it| later.says(it))
    };
    (!os.read_only.is_empty() && has(&["install", "in"]) && !is_unlocked()).then_some(name)
}

/// Whether the call asks cloud-init for something, which the reader of cloud-config already refuses for Ignition.
fn is_refused_on_import(call: &Call<'_>) -> bool {
    let is_imported = |it: &Command| it.plain || it.run == bootstrap_model::Run::EveryBoot;
    let is_query = || call.arguments().first().and_then(Word::as_str) == Some("query");
    matches!(call.caller, Caller::Script(script) if script.command.is_some_and(is_imported))
        && (call.words[0].file_name() == Some("cloud-init-per")
            || call.name() == Some("cloud-init") && is_query())
}

/// The program that a name or path stands for, if no image has it.
fn lacked<'w>(written: &'w str, os: &Os, view: &View<'_>) -> Option<&'w str> {
    let name = base_name(written);
    // `python3.12` comes with `python3`.
    let program = match name.split_once('.') {
        Some((major @ ("pip3" | "python3"), _)) => major,
        _ => name,
    };
    // Whoever names a program under `/opt` or `/usr/local` does not expect it of the image.
    let is_looked_up = || name.len() == written.len() || is_among_programs(written);
    (os.lacks_on(program, view.scope.platform) && !os.shells.has(program) && is_looked_up())
        .then_some(program)
}

fn is_early(script: &Script<'_>) -> bool {
    script.runner == Runner::CloudInitEarly
}

/// Whether a script that nothing is seen to run is meant for this system, and not for a container or another host.
fn is_for_this_machine(file: &File<'_>, later: &Later<'_>) -> bool {
    let is_run_by_daemon = file.path.contains("dispatcher");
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

/// Whether the script goes on to look at the call's `$?`.
fn is_asked_after(call: &Call<'_>) -> bool {
    let end = call.words.last().map_or(0, |it| it.range.end);
    let after = call.text.body.as_bytes().get(end..).unwrap_or_default();
    let next = after[..after.len().min(LONGEST_LINE)].split(|it| matches!(it, b';' | b'\n')).nth(1);
    next.is_some_and(|it| it.windows(2).any(|pair| pair == b"$?"))
}

/// The shell that a call gives to a user.
fn login_shell<'v>(call: &'v Call<'v>) -> Option<&'v Word<'v>> {
    matches!(call.name()?, "adduser" | "chsh" | "useradd" | "usermod").then_some(())?;
    let mut arguments = call.arguments().iter().filter(|_| !call.is_for_another_root());
    arguments.find(|it| matches!(it.as_str(), Some("-s" | "--shell")))?;
    arguments.next()
}

fn remedy(program: &str, os: &Os) -> String {
    let origin = origin::of(program);
    let own = match (origin.way, &os.package_manager) {
        _ if origin.suite == "cloud-init" => "do this without cloud-init".into(),
        _ if program.starts_with("update-ca-") => {
            "give the certificate in the model's `caCertificates`".into()
        }
        (Way::OfFamily, _) if !origin::is_package_manager(program) => {
            "leave it out, or use the system's own tool for this job".into()
        }
        _ if !os.read_only.is_empty() => os.instead_of_packages.to_string(),
        (Way::OfFamily, Some(own)) => format!("use `{own}`"),
        _ => "install it first".into(),
    };
    match os.programs.lacks(program) {
        true if os.variants.iter().any(|it| it.programs.has(program)) => {
            format!("{own}; its images for some platforms have it, so name yours")
        }
        true => format!(
            "{own}; if your image has it, add it to `programs` in a description of your system"
        ),
        false => own,
    }
}
