//! The files that scripts may make or change.
//!
//! This reads words, not calls, so that it also sees `$dir/app.service`, and scripts in other languages.

use std::collections::HashSet;

use super::context::Context;
use super::files::{place, stray};
use crate::target::paths::base_name;

/// Commands that name a file and leave its text alone.
#[rustfmt::skip]
const READERS: [&str; 14] = [
    "#", "[", "cat", "chmod", "chown", "echo", "grep", "ls", "restorecon", "rm", "stat", "systemctl", "systemd-analyze", "test",
];
const COPIERS: [&str; 4] = ["cp", "install", "ln", "mv"];

/// Each part of a path in a script, and the words of each command that edits a file or makes a unit.
pub(super) fn names<'v>(context: &Context<'_, 'v>) -> HashSet<&'v str> {
    let view = context.view;
    let strays: HashSet<_> =
        view.files.iter().filter(|it| stray(it).is_some()).map(|it| it.path).collect();
    let documents: HashSet<_> = context.documents.iter().map(|it| it.path.as_ptr()).collect();
    let files =
        view.files.iter().filter(|it| place(it.path).is_none() && !strays.contains(it.path));
    let texts = view.scripts.iter().map(|it| &it.text).chain(files.filter_map(|it| it.text()));
    let settings = context.units.iter().flat_map(|it| it.settings());
    let lines = settings.filter(|it| it.key.starts_with("Exec")).map(|it| it.value);
    let lines = texts.map(|it| &*it.body).chain(lines).flat_map(str::lines);
    let mut names = HashSet::new();
    for command in lines.flat_map(|line| line.split("&&")).flat_map(|part| part.split("; ")) {
        let words = command.split(|it: char| it.is_whitespace() || "'\"=<>;&|(){},".contains(it));
        let words = words.filter(|word| !word.is_empty() && !documents.contains(&word.as_ptr()));
        let program = words.clone().find(|word| *word != "sudo").unwrap_or_default();
        let program = base_name(program).trim_start_matches('-');
        let copies = COPIERS.contains(&program);
        if (READERS.contains(&program) && !command.contains(['>', ';', '|']))
            || (copies && words.clone().any(|word| strays.contains(word)))
        {
            continue;
        }
        let takes_all = copies || matches!(program, "sed" | "systemd-run");
        for word in words.filter(|word| takes_all || word.contains('/')) {
            let parts = word.split('/').filter(|part| takes_all || part.contains('.'));
            names.extend(parts.map(|part| part.strip_suffix(".d").unwrap_or(part)));
        }
    }
    names
}
