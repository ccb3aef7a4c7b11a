//! Scripts that are run before they are written.

use std::cell::LazyCell;
use std::collections::HashMap;

use bootstrap_document::{Finding, Findings, Severity, code};
use bootstrap_model::Unit;

use super::origin::is_package_manager;
use super::runs::{Run, script_of};
use super::texts::is_among_programs;
use crate::check::lint::call::{Call, Caller, Word};
use crate::check::lint::shell::backgrounds;
use crate::check::lint::view::{File, Runner, View};
use crate::target::paths::base_name;

/// For the name of each file that a call mentions, the first such call, and the first that writes it.
type Mentions<'v> = HashMap<&'v str, (usize, Option<(usize, &'v str)>)>;

pub(super) fn check<'v>(
    view: &'v View<'v>,
    calls: &'v [Call<'v>],
    runs: &[Run<'v>],
    findings: &mut Findings,
) {
    let mentions = LazyCell::new(|| mentions(calls));
    // An earlier mention may make the file or wait for it, or has been reported.
    let is_first = |index, path| mentions.get(base_name(path)).is_none_or(|it| it.0 >= index);
    let has_background =
        LazyCell::new(|| view.scripts.iter().any(|it| !backgrounds(&it.text.body).is_empty()));
    let mut waits = false;
    findings.extend(deferred_source(view, calls));
    for (index, call) in calls.iter().enumerate() {
        let Caller::Script(script) = call.caller else { continue };
        waits = waits || call.name() == Some("sleep") && *has_background;
        if call.is_optional || waits || !findings.has_room_for(Severity::Warning) {
            continue;
        }
        let run = runs.binary_search_by_key(&index, |it| it.call.map_or(usize::MAX, |it| it.0));
        let run = run.ok().and_then(|at| Some((runs[at].call?.2, runs[at].file)));
        if script.runner == Runner::CloudInitEarly
            && let Some((word, file)) = run.or_else(|| needed(call, view))
        {
            if !file.appends && is_first(index, file.path) {
                let message = format!(
                    "cloud-init runs this before it writes `{}`, so it fails at the first boot",
                    file.path
                );
                let finding = call.text.warning(code::NOT_WRITTEN_YET, word.range.clone(), message);
                findings
                    .push(finding.help("move this to `runcmd`, or write the file in this script"));
            }
        } else if run.is_none()
            && let Some((word, _)) = script_of(call)
            && let Some(path) = word.as_str().filter(|it| may_be_own_script(it))
            && let Some(&(first, Some((writer, written)))) = mentions.get(base_name(path))
            && (first, written) == (index, path)
            && writer > index
            && matches!(calls[writer].caller, Caller::Script(_))
            && !calls[writer].is_optional
        {
            let message = format!("only a later command writes `{path}`");
            let finding = call.text.warning(code::NOT_WRITTEN_YET, word.range.clone(), message);
            findings.push(finding.help("write the file before you run it"));
        }
    }
}

/// A source of packages that is written after the packages are installed, and that no command uses either.
fn deferred_source(view: &View<'_>, calls: &[Call<'_>]) -> Option<Finding> {
    let is_source = |path: &str| {
        ["/etc/apt/sources.list", "/etc/yum.repos.d/"].iter().any(|it| path.starts_with(it))
    };
    let file = view.files.iter().find(|file| file.is_deferred && is_source(file.path))?;
    let has_packages = !view.sections.machine.packages.install.is_empty()
        || view.sections.configs.iter().any(|(_, it, _)| !it.packages.is_empty());
    let may_install =
        |call: &Call<'_>| call.name().is_none_or(|it| is_package_manager(it) || it.ends_with("sh"));
    let message = "cloud-init installs the packages before it writes this deferred file";
    (has_packages && !calls.iter().any(may_install)).then(|| {
        Finding::warning(code::NOT_WRITTEN_YET, file.at.clone().join("path"), message)
            .help("do not defer it")
    })
}

/// Whether no image or package is likely to have a script at `path`.
fn may_be_own_script(path: &str) -> bool {
    path.starts_with('/') && !is_among_programs(path) && !path.starts_with("/etc/")
}

/// A script or unit among the machine's files, which `call` fails without. Any other file may be in the image too.
fn needed<'v>(call: &'v Call<'v>, view: &'v View<'v>) -> Option<(&'v Word<'v>, &'v File<'v>)> {
    let mut operands = call.arguments().iter().filter(|it| !call.spelling(it).starts_with('-'));
    let script = |word: &'v Word<'v>| {
        let file = view.file(word.as_str()?)?;
        (file.is_executable() || file.text()?.body.starts_with("#!")).then_some((word, file))
    };
    match call.name()? {
        "chmod" | "chown" => operands.find_map(script),
        "cat" | "cp" | "install" | "mv" => operands.rev().skip(1).find_map(script),
        "systemctl" if matches!(operands.next()?.as_str()?, "enable" | "restart" | "start") => {
            operands.find_map(|word| Some((word, unit_file(word.as_str()?, view)?)))
        }
        _ => None,
    }
}

/// The file that is the unit of this name, with or without its `.service`.
pub(super) fn unit_file<'v>(name: &str, view: &'v View<'v>) -> Option<&'v File<'v>> {
    let file = |ending| view.file(&format!("{}/{name}{ending}", Unit::DIRECTORY));
    file("").or_else(|| file(".service"))
}

fn mentions<'v>(calls: &'v [Call<'v>]) -> Mentions<'v> {
    let mut all = Mentions::new();
    for (index, call) in calls.iter().enumerate() {
        let targets = call.redirects.iter().map(|it| &it.target);
        let values = call.assignments.iter().map(|(_, value)| value);
        for word in call.words.iter().chain(targets).chain(values) {
            let spelling = call.spelling(word).trim_matches(['"', '\'']);
            all.entry(base_name(spelling)).or_insert((index, None));
        }
        for path in written(call).filter_map(Word::as_str) {
            all.entry(base_name(path)).or_insert((index, None)).1.get_or_insert((index, path));
        }
    }
    all
}

/// The words that name the files which `call` makes or adds to.
pub(super) fn written<'v>(call: &'v Call<'v>) -> impl Iterator<Item = &'v Word<'v>> {
    let arguments = call.arguments();
    let after = |letter: char| {
        let is_option = |it: &str| it.starts_with('-') && it.ends_with(letter) || it == "--output";
        arguments.get(arguments.iter().position(|it| it.as_str().is_some_and(is_option))? + 1)
    };
    let operand = match call.name() {
        Some("curl") => after('o'),
        Some("wget") => after('O'),
        Some("cp" | "install" | "ln" | "mv") => arguments.last(),
        _ => None,
    };
    call.written().chain(operand)
}
