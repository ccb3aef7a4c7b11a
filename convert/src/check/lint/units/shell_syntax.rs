//! What only a shell understands, in a command that systemd runs itself.

use std::cell::OnceCell;
use std::collections::HashSet;

use bootstrap_document::{Finding, code};

use super::exec::{Command, is_variable};
use super::fragment::{is_filled, warning};
use super::unit::Unit;
use super::values::comment;
use super::words::{Word, words};

pub(super) const USE_SHELL: &str = "put the whole command in `/bin/sh -c '...'`, or into a script";

const SHELLS: [&str; 6] = ["sh", "bash", "dash", "ash", "zsh", "ksh"];
/// Programs that hand their arguments to a shell, or whose own language has the same signs.
#[rustfmt::skip]
const TAKE_OPERATORS: [&str; 12] = [
    "autossh", "dumpcap", "eval", "expr", "nft", "parallel", "screen", "ssh", "tcpdump", "tmux", "tshark", "watch",
];
/// Programs that take paths, and expand neither `*` nor `~` in them.
#[rustfmt::skip]
const TAKE_PATHS: [&str; 12] =
    ["cat", "chcon", "chgrp", "chmod", "chown", "cp", "install", "ln", "mkdir", "mv", "rm", "touch"];

/// The variables that a unit gives its commands.
pub(super) struct Variables<'u, 'v> {
    unit: &'u Unit<'v>,
    /// Their names, and whether a file may set others.
    read: OnceCell<(HashSet<String>, bool)>,
}

impl<'u, 'v> Variables<'u, 'v> {
    pub(super) fn of(unit: &'u Unit<'v>) -> Self {
        Self { unit, read: OnceCell::new() }
    }

    fn read(&self) -> &(HashSet<String>, bool) {
        self.read.get_or_init(|| {
            let section = self.unit.section();
            let all = self.unit.all(section, "Environment").flat_map(|it| words(it.value, false));
            let names = all.filter_map(|it| Some(it.plain().split_once('=')?.0.to_owned()));
            (names.collect(), self.unit.last(section, "EnvironmentFile").is_some())
        })
    }

    /// Whether `name` is surely meant as one of them, and not for a template.
    fn has(&self, name: &str, has_braces: bool) -> bool {
        let (names, has_file) = self.read();
        let may_be_in_file = *has_file && !has_braces && !name.contains(char::is_lowercase);
        is_variable(name) && (names.contains(name) || may_be_in_file || name == "HOME")
    }
}

/// The name at the start of `text`.
fn name_at(text: &str) -> &str {
    text.split(|it: char| !it.is_ascii_alphanumeric() && it != '_').next().unwrap_or_default()
}

fn file_name(word: &str) -> &str {
    word.rsplit('/').next().unwrap_or(word)
}

pub(super) fn find(command: &Command<'_>, variables: &Variables<'_, '_>) -> Option<Finding> {
    let (setting, first) = (command.setting, command.words[0].raw);
    if let [option, script, next, ..] = command.arguments()
        && option.raw == "-c"
        && SHELLS.contains(&file_name(&command.program))
        && !script.raw.contains(['"', '\'', '\\', '$', '{'])
        && !next.raw.starts_with('#')
    {
        let message = "the shell takes only the first word after `-c` for its command";
        let finding = warning(setting.text, code::NEEDS_SHELL, next.raw, message);
        return Some(finding.help("put the whole command in quotes"));
    }
    let is_special =
        |byte| matches!(byte, b'<' | b'>' | b'|' | b'&' | b';' | b'$' | b'`' | b'*' | b'~' | b'#');
    if !command.words.iter().any(|word| word.raw.bytes().any(is_special)) {
        return None;
    }
    let finding =
        |part, message: &'static str| warning(setting.text, code::NEEDS_SHELL, part, message);
    if let Some((_, rest)) = command.program.split_once('$') {
        let name = name_at(rest.trim_start_matches('{'));
        return variables.has(name, rest.starts_with('{')).then(|| {
            finding(first, "systemd expands no variable in the program's own path")
                .help("write the path out, or put `/usr/bin/env` before it and the name in braces")
        });
    }
    let program = file_name(&command.program);
    // An argument may be a further program, as after `sudo` or `docker exec`.
    let arguments = command.arguments().iter().filter(|it| {
        !matches!(program, "echo" | "printf") && (!it.raw.contains('/') || it.raw.contains("bin/"))
    });
    let names = || arguments.clone().map(|it| file_name(it.raw)).chain([program]);
    let takes_operators = names().any(|it| TAKE_OPERATORS.contains(&it));
    let has_shell = takes_operators
        || names().any(|it| SHELLS.contains(&it) || matches!(it, "su" | "runuser" | "-c"));
    let all = command.words.iter().enumerate();
    all.filter(|(_, word)| !is_filled(word.raw, setting.text) && !word.is_unclosed).find_map(
        |(index, word)| {
            let (raw, next) = (word.raw, command.words.get(index + 1));
            if raw.starts_with('#') && index > 0 {
                // These pass over further arguments.
                let is_harmless = has_shell || matches!(program, "true" | "false" | "echo");
                return Some((!is_harmless).then(|| comment(setting, raw)));
            }
            let (message, help) = match () {
                () if !takes_operators && has_operator(word, next) => (
                    "no shell reads this line, so the program gets this operator as an argument",
                    USE_SHELL,
                ),
                () if !takes_operators && has_substitution(word, has_shell) => {
                    ("no shell reads this line, so this command is never run", USE_SHELL)
                }
                () if TAKE_PATHS.contains(&program) && is_pattern(word) => {
                    ("no shell reads this line, so neither `*` nor `~` is expanded", USE_SHELL)
                }
                () if command.has(':') || !raw.contains('$') => return None,
                () if !has_shell && lacks_braces(word, variables) => (
                    "within a word, systemd expands a variable only if it has braces",
                    "write `${NAME}`",
                ),
                () if has_shell && raw.trim_start_matches(['\'', '"']).starts_with("$(") => (
                    "systemd takes this whole word for a variable, and drops it",
                    "write `$$` for the first `$`",
                ),
                () if has_shell => {
                    return emptied(raw, variables).map(|part| {
                        let message =
                            "systemd replaces this with nothing before the shell sets the variable";
                        Some(
                            warning(setting.text, code::UNIT_VALUE, part, message)
                                .help("write `$${NAME}`"),
                        )
                    });
                }
                () => return None,
            };
            Some(Some(finding(raw, message).help(help)))
        },
    )?
}

fn has_operator(word: &Word<'_>, next: Option<&Word<'_>>) -> bool {
    let raw = word.raw;
    // `<name>/file` is a placeholder.
    let has_opening = raw.contains('<');
    word.bare().any(|(at, byte)| {
        let (before, after) = (&raw.as_bytes()[..at], &raw.as_bytes()[at + 1..]);
        match byte {
            b'>' => {
                matches!(before, [] | [b'1' | b'2' | b'&'])
                    || (after.starts_with(b"/") && !has_opening)
            }
            b'<' => before.is_empty() && matches!(after, [] | [b'<' | b'/' | b'(', ..]),
            b'|' => raw == "|" || raw == "||" || raw == "|&",
            b'&' => raw == "&" || after.starts_with(b"&"),
            b';' => after.is_empty() && next.is_some_and(|it| !it.raw.starts_with('-')),
            _ => false,
        }
    })
}

/// `$(command)` or backticks. In quotes they count only as a whole value, and if no shell may get them.
fn has_substitution(word: &Word<'_>, has_shell: bool) -> bool {
    let is_command = |text: &str| text.starts_with(|it: char| it.is_ascii_lowercase() || it == '/');
    let opens = |text: &str| text.strip_prefix("$(").is_some_and(is_command);
    let is_bare = word.bare().any(|(at, byte)| match byte {
        b'$' => opens(&word.raw[at..]),
        b'`' => (at == 0 || word.raw[..at].ends_with('=')) && is_command(&word.raw[at + 1..]),
        _ => false,
    });
    let quoted = word.raw.split_once('"').map(|(_, rest)| {
        rest.split_once('=').filter(|it| is_variable(it.0)).map_or(rest, |it| it.1)
    });
    is_bare || (!has_shell && !word.raw.contains('\'') && quoted.is_some_and(opens))
}

fn is_pattern(word: &Word<'_>) -> bool {
    word.raw.starts_with("~/")
        || (!word.raw.starts_with('-') && word.bare().any(|(_, byte)| byte == b'*'))
}

/// `--name=$NAME` or `$NAME/file`.
fn lacks_braces(word: &Word<'_>, variables: &Variables<'_, '_>) -> bool {
    let plain = word.plain();
    let is_lost = |(at, _): (usize, &str)| {
        let name = name_at(&plain[at + 1..]);
        let is_inside =
            plain[..at].ends_with(['=', '/', ':']) || (at == 0 && name.len() + 1 < plain.len());
        is_inside && variables.has(name, false)
    };
    !word.raw.contains('\'') && plain.match_indices('$').any(is_lost)
}

/// `${name}` for a variable that only the script itself sets.
fn emptied<'v>(script: &'v str, variables: &Variables<'_, '_>) -> Option<&'v str> {
    if !script.contains("${") || !variables.unit.is_whole() || variables.read().1 {
        return None;
    }
    let (mut own, mut previous) = (HashSet::new(), "");
    script.split([' ', '\t', '\n', ';', '\'', '"']).filter(|it| !it.is_empty()).find_map(|word| {
        let used = word.match_indices("${").find_map(|(at, _)| {
            let name = name_at(&word[at + 2..]);
            let part = word.get(at..at + name.len() + 3).filter(|it| it.ends_with('}'))?;
            let is_lost =
                own.contains(name) && !word[..at].ends_with('$') && !variables.has(name, true);
            is_lost.then_some(part)
        });
        let name = name_at(word);
        // The system sets `PATH` and its like too, and `a=${a}` is how a template's value is taken.
        let is_set = (previous == "for" || word[name.len()..].starts_with('='))
            && is_variable(name)
            && !matches!(name, "PATH" | "USER" | "LANG")
            && !word.contains("${");
        own.extend(is_set.then_some(name));
        previous = word;
        used
    })
}
