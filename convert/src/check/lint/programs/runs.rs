//! Which of the machine's files are run, and by what.

use std::collections::BTreeMap;

use super::texts::{is_on_path, statements};
use crate::check::lint::call::{Call, Callee, Caller, Word};
use crate::check::lint::shell::Use;
use crate::check::lint::view::{File, View};
use crate::target::paths::base_name;

/// One place from which a file is run.
pub(super) struct Run<'v> {
    pub(super) file: &'v File<'v>,
    pub(super) by: Starter,
    /// The call with its place among all calls, and the word that names the file.
    pub(super) call: Option<(usize, &'v Call<'v>, &'v Word<'v>)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Starter {
    /// The program of this name hands the file to the kernel, and does nothing else if that fails.
    Kernel(&'static str),
    /// A shell or `execvp`, which gives a file that the kernel does not know to a shell.
    Shell,
    /// An interpreter reads the file, so that neither its mode nor its `#!` line counts.
    Interpreter,
}

impl Run<'_> {
    pub(super) fn is_optional(&self) -> bool {
        self.call.is_some_and(|(_, call, _)| call.is_optional)
    }
}

/// The word that names the script which `call` runs, and how it is run.
pub(super) fn script_of<'v>(call: &'v Call<'v>) -> Option<(&'v Word<'v>, Starter)> {
    let program = call.command().first()?;
    match Use::of(call) {
        Some(Use::Inline(..)) => None,
        Some(Use::Given(_, path) | Use::Sourced(path)) => Some((path, Starter::Interpreter)),
        _ if call.callee != Callee::Program => None,
        _ if matches!(program.file_name()?, "node" | "perl" | "python" | "python3" | "ruby") => {
            let mut operands = call.arguments().iter().filter(|it| it.as_str() != Some("-u"));
            Some((operands.next()?, Starter::Interpreter))
        }
        _ if matches!(call.caller, Caller::Unit(_)) && call.words[0].range == program.range => {
            Some((program, Starter::Kernel("systemd")))
        }
        _ => Some((program, Starter::Shell)),
    }
}

/// Those of the calls in their order, and then those of cron's tables and of directories of scripts.
pub(super) fn all<'v>(view: &'v View<'v>, calls: &'v [Call<'v>]) -> Vec<Run<'v>> {
    let mut all = Vec::new();
    if view.files.is_empty() {
        return all;
    }
    // A name that the image has too may lead to the image's program.
    let is_new = |name: &str| view.scope.os.is_none_or(|os| !os.programs.has(name));
    let on_path = view.files.iter().filter(|it| is_on_path(it.path) && is_new(base_name(it.path)));
    let by_name = BTreeMap::from_iter(on_path.map(|file| (base_name(file.path), file)));
    for (index, call) in calls.iter().enumerate() {
        let Some((word, by)) = script_of(call) else { continue };
        let file = match word.as_str() {
            Some(name) if by != Starter::Interpreter && !name.contains('/') => {
                by_name.get(name).copied()
            }
            _ => call.file(word, view),
        };
        all.extend(file.map(|file| Run { file, by, call: Some((index, call, word)) }));
    }
    for file in &view.files {
        if let Some(by) = by_place(file.path, view) {
            all.push(Run { file, by, call: None });
        } else if file.path.starts_with("/etc/cron.d/") || file.path == "/etc/crontab" {
            let jobs = file.text().into_iter().flat_map(|text| statements(&text.body));
            let files = jobs.filter_map(|job| view.file(program_of_job(job)?));
            all.extend(files.map(|file| Run { file, by: Starter::Shell, call: None }));
        }
    }
    all
}

/// What runs every file in the place of `path`.
fn by_place(path: &str, view: &View<'_>) -> Option<Starter> {
    let (directory, name) = path.rsplit_once('/')?;
    Some(match directory {
        "/etc" | "/etc/rc.d" if name == "rc.local" => Starter::Kernel("systemd"),
        "/etc/systemd/system-generators" => Starter::Kernel("systemd"),
        "/var/lib/cloud/scripts/per-boot"
        | "/var/lib/cloud/scripts/per-instance"
        | "/var/lib/cloud/scripts/per-once" => Starter::Kernel("cloud-init"),
        // Only Debian's `run-parts` is not itself a script.
        "/etc/cron.hourly" | "/etc/cron.daily" | "/etc/cron.weekly" | "/etc/cron.monthly" => {
            if view.is_like_debian() == Some(true) {
                Starter::Kernel("run-parts")
            } else {
                Starter::Shell
            }
        }
        _ => return None,
    })
}

/// The first word after the times and the user.
fn program_of_job(line: &str) -> Option<&str> {
    line.split_ascii_whitespace().nth(if line.starts_with('@') { 2 } else { 6 })
}
