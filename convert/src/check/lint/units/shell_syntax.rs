//! What only a shell understands, in a command that systemd runs itself.

use std::cell::OnceCell;
use std::collections::HashSet;

use bootstrap_document::{Finding, code};

use super::exec::{Command, is_variable};
use super::fragment::{is_filled, warning};
use super::unit::Unit;
use super::values::comment;
use super::words::{Word, words};
use crate::target::paths::base_name;

pub(super) const USE_SHELL: &str = "put the whole command in `/bin/sh -c '...'`, or into a script";

const SHELLS: [&str; 6] = ["sh", "bash", "dash", "ash", "zsh", "ksh"];
/// Programs that hand their arguments to a shell.
const TAKE_SCRIPTS: [&str; 7] = ["autossh", "eval", "parallel", "screen", "ssh", "tmux", "watch"];
/// Programs whose own language has a shell's operators.
const TAKE_OPERATORS: [&str; 5] = ["dumpcap", "expr", "nft", "tcpdump", "tshark"];
/// Programs that take only paths and plain options, and expand nothing in them.
#[rustfmt::skip]
const TAKE_PATHS: [&str; 18] = [
    "cat", "chcon", "chgrp", "chmod", "chown", "cp", "gunzip", "gzip", "install", "ln", "ls", "mkdir", "mv", "rm", "rmdir",
    "tail", "tee", "touch",
];
/// Further programs to which no sign of a shell means anything.
const TAKE_WORDS: [&str; 6] = ["date", "echo", "hostname", "hostnamectl", "sleep", "systemctl"];

/// What the program of a command makes of a shell's signs.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Reader {
    /// It passes them on.
    OfScripts,
    /// Some have a meaning for it.
    OfOperators,
    /// It is a shell or starts one, which gets only what is in quotes.
    Shell,
    /// None has a meaning for it.
    Plain,
    Unknown,
}

impl Reader {
    fn of(command: &Command<'_>) -> Self {
        let program = base_name(&command.program);
        // An argument may be a further program, as after `sudo` or `docker exec`.
        let arguments = command.arguments().iter().map(|it| it.raw);
        let arguments =
            arguments.filter(|it| !it.contains('/') || it.contains("bin/")).map(base_name);
        let has = |all: &[&str]| arguments.clone().chain([program]).any(|it| all.contains(&it));
        match () {
            () if TAKE_PATHS.contains(&program) || TAKE_WORDS.contains(&program) => Self::Plain,
            () if has(&TAKE_SCRIPTS) => Self::OfScripts,
            () if has(&TAKE_OPERATORS) => Self::OfOperators,
            () if has(&SHELLS) || has(&["su", "runuser", "-c"]) => Self::Shell,
            () => Self::Unknown,
        }
    }

    fn may_expand(self) -> bool {
        !matches!(self, Self::Plain | Self::Unknown)
    }
}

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
        is_variable(name)
            && (names.contains(name) || may_be_in_file || matches!(name, "HOME" | "PWD"))
    }
}

/// The name at the start of `text`.
fn name_at(text: &str) -> &str {
    text.split(|it: char| !it.is_ascii_alphanumeric() && it != '_').next().unwrap_or_default()
}

pub(super) fn find(command: &Command<'_>, variables: &Variables<'_, '_>) -> Option<Finding> {
    let (setting, first) = (command.setting, command.words[0].raw);
    if SHELLS.contains(&base_name(&command.program))
        && let Some(finding) = misses_script(command)
    {
        return Some(finding);
    }
    let is_special = |byte| {
        matches!(byte, b'<' | b'>' | b'|' | b'&' | b';' | b'$' | b'`' | b'*' | b'~' | b'#' | b'{')
    };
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
    let reader = Reader::of(command);
    let is_judged = |word: &Word<'_>| !is_filled(word.raw, setting.text) && !word.is_unclosed;
    for (index, word) in command.words.iter().enumerate().filter(|(_, word)| is_judged(word)) {
        // After an option it is a value, such as a colour or a channel.
        let is_value = || word.raw.len() > 1 && command.words[index - 1].raw.starts_with('-');
        if word.raw.starts_with('#') && index > 0 && !is_value() {
            // These pass over further arguments.
            let is_harmless = reader.may_expand()
                || matches!(base_name(&command.program), "true" | "false" | "echo");
            return (!is_harmless).then(|| comment(setting, word.raw));
        }
        let mistake = in_signs(command, index, reader)
            .or_else(|| in_variables(command, word, reader, variables));
        if mistake.is_some() {
            return mistake;
        }
    }
    None
}

/// An operator, a substitution or a pattern in the word at `index`.
fn in_signs(command: &Command<'_>, index: usize, reader: Reader) -> Option<Finding> {
    let word = &command.words[index];
    let what = match () {
        () if has_operator(word, command.words.get(index + 1), reader) => {
            "the program gets this operator as an argument"
        }
        () if has_substitution(word, reader) => "this command is never run",
        () if is_pattern(word) && TAKE_PATHS.contains(&base_name(&command.program)) => {
            "none of `*`, `~` and braces is expanded"
        }
        () => return None,
    };
    let message = format!("no shell reads this line, so {what}");
    Some(warning(command.setting.text, code::NEEDS_SHELL, word.raw, message).help(USE_SHELL))
}

/// A `$` that systemd reads otherwise than a shell would.
fn in_variables(
    command: &Command<'_>,
    word: &Word<'_>,
    reader: Reader,
    variables: &Variables<'_, '_>,
) -> Option<Finding> {
    let raw = Some(word.raw).filter(|raw| raw.contains('$') && !command.has(':'))?;
    let finding =
        |code, part, message: &'static str| warning(command.setting.text, code, part, message);
    if !reader.may_expand() {
        let message = "within a word, systemd expands a variable only if it has braces";
        return lacks_braces(word, variables)
            .then(|| finding(code::NEEDS_SHELL, raw, message).help("write `${NAME}`"));
    }
    if raw.trim_start_matches(['\'', '"']).starts_with("$(") {
        let message = "systemd takes this whole word for a variable, and drops it";
        return Some(finding(code::NEEDS_SHELL, raw, message).help("write `$$` for the first `$`"));
    }
    let message = "systemd replaces this with nothing before the shell sets the variable";
    Some(finding(code::UNIT_VALUE, emptied(raw, variables)?, message).help("write `$${NAME}`"))
}

/// A shell that does not get its command as the one word after `-c`.
fn misses_script(command: &Command<'_>) -> Option<Finding> {
    let arguments = command.arguments();
    let (options, rest) =
        arguments.split_at(arguments.iter().position(|it| !it.raw.starts_with('-'))?);
    let (script, is_inline) = (rest[0], options.iter().any(|it| it.raw.contains('c')));
    let (word, message, help) = match rest.get(1) {
        _ if script.raw.contains(['$', '{'])
            || options.iter().any(|it| it.raw.ends_with(['o', 'O'])) =>
        {
            return None;
        }
        Some(next)
            if options.last().is_some_and(|it| it.raw == "-c")
                && script.plain() == script.raw
                && !next.raw.starts_with('#') =>
        {
            (
                next,
                "the shell takes only the first word after `-c` for its command",
                "put the whole command in quotes",
            )
        }
        _ if !is_inline
            && script.plain().contains(' ')
            && (!script.plain().starts_with('/') || script.raw.contains(['|', '>', '&', ';'])) =>
        {
            (&script, "the shell takes this command for the name of a file", "put `-c` before it")
        }
        _ => return None,
    };
    Some(warning(command.setting.text, code::NEEDS_SHELL, word.raw, message).help(help))
}

fn has_operator(word: &Word<'_>, next: Option<&Word<'_>>, reader: Reader) -> bool {
    let raw = word.raw;
    // `<name>/file` is a placeholder.
    let has_opening = raw.contains('<');
    let starts_program =
        |text: &str| ["/usr/", "/bin/", "/sbin/"].iter().any(|it| text.starts_with(it));
    let mut signs = word.bare().filter(|(_, byte)| b"<>|&;".contains(byte));
    signs.any(|(at, byte)| {
        let (before, after) = (&raw[..at], &raw[at + 1..]);
        match (reader, byte) {
            (Reader::OfScripts, _) => false,
            (Reader::OfOperators, _) => {
                let path = if after.is_empty() { next.map_or("", |it| it.raw) } else { after };
                byte == b'>' && path.starts_with('/')
            }
            (Reader::Plain, _) if !has_opening => true,
            // The value of a setting may have any sign, as `kernel.core_pattern=|/bin/false` has.
            (_, b'|' | b'&') if before.contains('=') => false,
            (_, b'>') => {
                matches!(before, "" | "1" | "2" | "&") || (after.starts_with('/') && !has_opening)
            }
            (_, b'<') => {
                before.is_empty() && (after.is_empty() || after.starts_with(['<', '/', '(']))
            }
            (_, b'|') => {
                before.is_empty()
                    || (starts_program(after) && !raw.starts_with(['-', '/', '^', '(']))
            }
            (_, b'&') => raw == "&" || after.starts_with('&'),
            _ => {
                starts_program(after)
                    || (after.is_empty() && next.is_some_and(|it| !it.raw.starts_with('-')))
            }
        }
    })
}

/// `$(command)` or backticks. Single quotes show that they are meant to stay.
fn has_substitution(word: &Word<'_>, reader: Reader) -> bool {
    let raw = word.raw;
    let is_command = |text: &str| text.starts_with(|it: char| it.is_ascii_lowercase() || it == '/');
    let opens = |text: &str| text.strip_prefix("$(").is_some_and(is_command);
    let is_bare = || {
        word.bare().any(|(at, byte)| match byte {
            b'$' => opens(&raw[at..]),
            b'`' => (at == 0 || raw[..at].ends_with('=')) && is_command(&raw[at + 1..]),
            _ => false,
        })
    };
    let is_whole_value = |(_, rest): (&str, &str)| {
        opens(rest.split_once('=').filter(|it| is_variable(it.0)).map_or(rest, |it| it.1))
    };
    match reader {
        Reader::OfScripts | Reader::OfOperators => false,
        Reader::Plain if !raw.contains('\'') => raw.contains("$(") || raw.contains('`'),
        Reader::Unknown if !raw.contains('\'') => {
            is_bare() || raw.split_once('"').is_some_and(is_whole_value)
        }
        _ => is_bare(),
    }
}

fn is_pattern(word: &Word<'_>) -> bool {
    let raw = word.raw;
    let is_sign = |(at, byte)| {
        byte == b'*'
            || (byte == b'{' && raw[..at].ends_with(['/', '.']) && !raw[at..].starts_with("{{"))
    };
    raw.starts_with("~/")
        || (!raw.starts_with('-')
            && word.bare().any(is_sign)
            && (raw.contains('*') || raw.contains(',')))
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
