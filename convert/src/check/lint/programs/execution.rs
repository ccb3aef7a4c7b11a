//! Files that are run, and that their mode does not let run.

use std::cell::LazyCell;
use std::collections::{HashMap, HashSet};

use bootstrap_document::{Finding, Findings, code};

use super::runs::{Run, Starter};
use crate::check::lint::call::{Call, Callee, Caller, Word};
use crate::check::lint::later::Later;
use crate::check::lint::text::Text;
use crate::check::lint::view::is_root;
use crate::target::paths::base_name;

pub(super) fn check<'v>(
    calls: &'v [Call<'v>],
    runs: &[Run<'v>],
    later: &Later<'_>,
    findings: &mut Findings,
) {
    let first_chmods = LazyCell::new(|| first_chmods(calls));
    let (mut reported, mut users) = (HashSet::new(), HashMap::new());
    // A mode for which cron passes a file over is that of an ignored file.
    let is_of_cron = |run: &Run<'_>| run.call.is_none() && run.file.path.starts_with("/etc/cron.");
    for run in runs.iter().filter(|run| run.by != Starter::Interpreter && !is_of_cron(run)) {
        let (file, Some(mode)) = (run.file, run.file.mode) else { continue };
        let is_roots =
            || [&file.user, &file.group].iter().all(|it| it.as_deref().is_some_and(is_root));
        let (message, needed) = if !file.is_executable() {
            let runner = if let Starter::Kernel(name) = run.by { name } else { "a command" };
            (format!("{runner} runs this file, and its mode {mode:04o} does not allow that"), 0o111)
        } else if mode & 0o001 == 0
            && is_roots()
            && let Some(user) = run.call.and_then(|(_, call, _)| user_of(call, &mut users))
            && !is_root(user)
            && !later.changes_owner(file.path)
        {
            (
                format!("`{user}` runs this file, and its mode {mode:04o} lets only root do that"),
                0o001,
            )
        } else {
            continue;
        };
        let is_mended = later.mends_mode(file.path, |mode| mode & needed == 0);
        let is_mended_too_late = || {
            let chmod = first_chmods.as_ref().and_then(|all| all.get(base_name(file.path)));
            run.call.zip(chmod).is_some_and(|((index, call, _), &at)| {
                index < at && !call.is_optional && std::ptr::eq(call.text, calls[at].text)
            })
        };
        // An empty file holds the place of one that a command fills.
        let is_empty = || file.text().is_some_and(|text| text.body.is_empty());
        if (!is_mended || is_mended_too_late()) && !is_empty() && reported.insert(file.path) {
            let finding =
                Finding::warning(code::NOT_EXECUTABLE, file.at.clone().join("path"), message);
            let help = if is_mended { ", since `chmod` comes too late" } else { "" };
            findings.push(finding.help(format!("give it the mode 0755{help}")));
        }
    }
}

/// The first `chmod` of each file's name, unless one cannot be placed or may be of any file.
fn first_chmods<'v>(calls: &'v [Call<'v>]) -> Option<HashMap<&'v str, usize>> {
    let mut all = HashMap::new();
    for (index, call) in calls.iter().enumerate() {
        if call.callee == Callee::Unread {
            return None;
        }
        for word in call.arguments().iter().filter(|_| call.name() == Some("chmod")) {
            let name = word.file_name().filter(|it| *it != "-R" && !call.is_in_function)?;
            all.entry(name).or_insert(index);
        }
    }
    Some(all)
}

/// Who makes the call, if it says so. `of_units` keeps the answer for each text of a unit.
fn user_of<'v>(
    call: &'v Call<'v>,
    of_units: &mut HashMap<*const Text<'v>, Option<&'v str>>,
) -> Option<&'v str> {
    let user = match (call.caller, &call.words[..]) {
        (_, [sudo, option, user, ..]) if sudo.as_str() == Some("sudo") => {
            Word::as_str(user).filter(|_| option.as_str() == Some("-u"))
        }
        _ if call.command().len() != call.words.len() => None,
        (Caller::Script(script), _) => script.command?.user.as_deref(),
        // With `+` or `!` before it, a program is run by root.
        (Caller::Unit(_), [program, ..]) if !call.spelling(program).contains(['+', '!']) => {
            *of_units.entry(call.text).or_insert_with(|| {
                let body = &call.text.body;
                let user = body.lines().rev().find_map(|line| line.trim().strip_prefix("User="));
                user.filter(|_| !body.contains("PermissionsStartOnly") && !body.contains("Group"))
            })
        }
        _ => None,
    };
    user.filter(|it| !it.is_empty() && !it.contains(['$', '%', '{']))
}
