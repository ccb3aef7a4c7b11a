//! The commands of `Exec` lines, as `config_parse_exec` in systemd's src/core/load-fragment.c splits them.

use std::borrow::Cow;

use super::fragment::{Setting, is_filled};
use super::unit::Unit;
use super::words::{Word, words};
use crate::check::lint::call::{self, Call, Caller};
use crate::check::lint::text::{Holes, Text};

/// The keys that hold commands, in the order in which those run.
pub(super) const KEYS: [&str; 9] = [
    "ExecCondition",
    "ExecStartPre",
    "ExecStart",
    "ExecStartPost",
    "ExecReload",
    "ExecReloadPost",
    "ExecStopPre",
    "ExecStop",
    "ExecStopPost",
];

/// What only a shell has, and no system as a program that does the same.
#[rustfmt::skip]
const BUILTINS: [&str; 22] = [
    ".", "[[", "alias", "case", "cd", "declare", "eval", "exec", "exit", "export", "for", "if", "local", "popd", "pushd", "set",
    "source", "ulimit", "umask", "unset", "until", "while",
];

/// One command. A line has several if a lone `;` divides them.
pub(super) struct Command<'v> {
    pub(super) setting: Setting<'v>,
    /// The first one has the prefixes.
    pub(super) words: Vec<Word<'v>>,
    pub(super) prefixes: &'v str,
    pub(super) program: Cow<'v, str>,
}

/// What keeps systemd from running the program of a command.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Fault {
    Unclosed,
    Relative,
    Directory,
    /// There is no name, or one with a quote, a backslash or a control character.
    BadName,
    Builtin,
    Assignment,
}

impl<'v> Command<'v> {
    /// The commands of one line.
    pub(super) fn all(setting: Setting<'v>) -> impl Iterator<Item = Self> {
        let mut rest = words(setting.value, matches!(setting.text.holes, Holes::Jinja));
        std::iter::from_fn(move || {
            let first = rest.find(|word| word.raw != ";")?;
            let mut words = Vec::with_capacity(8);
            words.push(first);
            words.extend(rest.by_ref().take_while(|word| word.raw != ";"));
            let prefixes = prefixes(first.raw);
            let program = match first.plain() {
                Cow::Borrowed(plain) => plain[prefixes.len()..].into(),
                Cow::Owned(plain) => plain[prefixes.len()..].to_owned().into(),
            };
            Some(Self { setting, words, prefixes, program })
        })
    }

    pub(super) fn has(&self, prefix: char) -> bool {
        self.prefixes.contains(prefix)
    }

    /// The words after the program, and after the name that `@` gives it.
    pub(super) fn arguments(&self) -> &[Word<'v>] {
        self.words.get(1 + usize::from(self.has('@'))..).unwrap_or_default()
    }

    pub(super) fn fault(&self) -> Option<Fault> {
        let program = &*self.program;
        let is_special = |it: char| it.is_ascii_control() || matches!(it, '"' | '\'' | '\\');
        Some(match program.split_once('=') {
            _ if self.words.last().is_some_and(|word| word.is_unclosed) => Fault::Unclosed,
            _ if self.has('|') => return None,
            Some((name, _)) if is_variable(name) => Fault::Assignment,
            _ if BUILTINS.contains(&program) => Fault::Builtin,
            _ if program.is_empty() || program.contains(is_special) => Fault::BadName,
            _ if program.ends_with('/') => Fault::Directory,
            // A specifier may stand for an absolute path.
            _ if program.contains('/') && !program.starts_with(['/', '%']) => Fault::Relative,
            _ => return None,
        })
    }

    fn call(&self, unit: &Unit<'v>) -> Call<'v> {
        let (text, has_variables) = (self.setting.text, !self.has(':'));
        let word = |word: &Word<'v>, plain, has_variables| call::Word {
            value: value(plain, has_variables).filter(|_| !is_filled(word.raw, text)),
            range: text.range_of(word.raw),
        };
        let program = word(&self.words[0], self.program.clone(), true);
        let arguments = self.arguments().iter().map(|it| match it.raw {
            "\\;" => word(it, ";".into(), false),
            _ => word(it, it.plain(), has_variables),
        });
        let words = [program].into_iter().chain(arguments).collect();
        let is_optional = self.has('-') || self.setting.key == "ExecCondition";
        Call::new(words, text, Caller::Unit(unit.name), is_optional)
    }
}

/// The marks before the program in the first word. Each counts once, but for `!!`, and `+` and `!` exclude each other.
fn prefixes(first: &str) -> &str {
    let word = first.strip_prefix(['"', '\'']).unwrap_or(first);
    let is_prefix = |&(at, byte): &(usize, u8)| match byte {
        b'-' | b'@' | b':' | b'|' => !word[..at].contains(char::from(byte)),
        b'+' => !word[..at].contains(['+', '!']),
        b'!' => !word[..at].contains('+') && word[..at].matches('!').count() < 2,
        _ => false,
    };
    &word[..word.bytes().enumerate().take_while(is_prefix).count()]
}

pub(super) fn is_variable(name: &str) -> bool {
    name.starts_with(|it: char| !it.is_ascii_digit())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

/// What the program gets for a word, unless that depends on a specifier or a variable.
fn value(plain: Cow<'_, str>, has_variables: bool) -> Option<Cow<'_, str>> {
    if !plain.bytes().any(|byte| matches!(byte, b'%' | b'$')) {
        return Some(plain);
    }
    let expanded = expand(plain.char_indices(), has_variables)?;
    expanded.is_known.then(|| expanded.text.into())
}

/// An argument after systemd has put in its specifiers and variables.
pub(in crate::check::lint) struct Argument {
    /// A specifier reads `${_}` here, and a variable stays `${NAME}`, so that a shell's parser takes both for unknown.
    pub(in crate::check::lint) text: String,
    /// For each byte of the text, where it is written in the unit.
    pub(in crate::check::lint) offsets: Vec<usize>,
    /// Whether it has no such stand-in.
    pub(in crate::check::lint) is_known: bool,
}

impl Argument {
    /// The word at `index` of a call that a unit makes. There is none if it has a hole, or is one `$NAME`.
    pub(in crate::check::lint) fn of(call: &Call<'_>, index: usize) -> Option<Self> {
        let (text, range): (&Text<'_>, _) = (call.text, call.words.get(index)?.range.clone());
        let raw = text.body.get(range.clone()).filter(|raw| !is_filled(raw, text))?;
        let has_variables = !prefixes(text.body.get(call.words[0].range.clone())?).contains(':');
        let characters = Word { raw, is_unclosed: false }.characters();
        expand(characters.map(|(at, character)| (range.start + at, character)), has_variables)
    }
}

/// Follows `specifier_printf` and `replace_env_argv`. In a longer word, `$NAME` without braces is left alone.
fn expand(
    characters: impl Iterator<Item = (usize, char)>,
    has_variables: bool,
) -> Option<Argument> {
    let mut all = Argument { text: String::new(), offsets: Vec::new(), is_known: true };
    let mut characters = characters.peekable();
    while let Some((at, character)) = characters.next() {
        let next = characters.peek().map(|(_, next)| *next);
        match (character, next) {
            ('%', Some(next)) if next.is_ascii_alphanumeric() => {
                characters.next();
                all.is_known = false;
                all.text += "${_}";
            }
            ('%' | '$', _) if next == Some(character) && (character == '%' || has_variables) => {
                characters.next();
                all.text.push(character);
            }
            ('$', Some('{')) if has_variables => {
                all.is_known = false;
                all.text.push('$');
            }
            ('$', _) if has_variables && all.text.is_empty() => return None,
            _ => all.text.push(character),
        }
        all.offsets.resize(all.text.len(), at);
    }
    Some(all)
}

/// Adds the commands that systemd can run for `unit`.
pub(super) fn add_calls<'v>(unit: &Unit<'v>, calls: &mut Vec<Call<'v>>) {
    let tests = |it: &Setting<'_>| it.key.starts_with("Condition") && !it.value.starts_with('!');
    // These may find that the system is another, or give the unit programs of its own.
    let is_guarded = unit.settings().any(|it| match it.key {
        "ExecCondition" | "ConditionOSRelease" | "ConditionFileIsExecutable" => true,
        "RootDirectory" | "RootImage" | "ExtensionImages" | "ExecSearchPath" => true,
        _ => tests(&it) && it.value.contains("bin/"),
    });
    let runs = |it: &&Command<'_>| it.fault().is_none() && !it.has('|');
    for call in unit.commands.iter().filter(runs).map(|it| it.call(unit)) {
        calls.push(Call { is_optional: call.is_optional || is_guarded, ..call });
    }
}
