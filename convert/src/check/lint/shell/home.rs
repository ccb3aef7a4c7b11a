//! Commands that need `HOME`, which systemd sets only for a service with `User=`. cloud-init's services have none.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use bootstrap_document::{Finding, Findings, code};

use super::interpreter::Shell;
use super::parser::{Parsed, Syntax};
use super::reader::Run;
use super::source::Source;
use super::system::Sh;
use crate::check::lint::call::{Call, Callee, Caller, Word};
use crate::check::lint::text::Text;
use crate::check::lint::view::{Script, View};
use crate::target::paths::base_name;

/// Whether a process has `HOME`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Home<'v> {
    /// It has, or may have.
    Set,
    Unset,
    /// As the unit of this name has it.
    OfUnit(&'v str),
}

/// What needs `HOME`.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Need {
    Variable,
    /// Bash looks the directory up in the user database, and dash does not.
    Tilde,
    /// A command, and the variables that it takes in the place of `HOME`.
    Program(&'static str, &'static [&'static str]),
}

/// A place that needs `HOME`, and may not have it.
pub(super) struct Homeless<'v> {
    need: Need,
    text: &'v Text<'v>,
    range: Range<usize>,
}

impl<'v> Home<'v> {
    pub(super) fn of_script(script: &Script<'_>) -> Self {
        let is_set = script.command.is_some_and(|it| {
            it.user.is_some() || it.environment.keys().any(|name| name.as_str() == "HOME")
        });
        if is_set { Self::Set } else { Self::Unset }
    }

    /// What the program of a call gets from a process that has `self`.
    pub(super) fn passed_by(self, call: &Call<'_>) -> Self {
        let sets = |word: &Word<'_>| {
            matches!(word.file_name(), Some("sudo" | "su" | "runuser" | "-l" | "-lc" | "--login"))
                || call.spelling(word).trim_start_matches(['"', '\'']).starts_with("HOME=")
        };
        if self == Self::Set || call.words.iter().any(sets) { Self::Set } else { self }
    }
}

/// From which offset of its text on a script may have set `HOME`, itself or by a file that it reads.
pub(super) fn set_from(source: &Source<'_>, parsed: &Parsed<'_>, view: &View<'_>) -> usize {
    let by_call = parsed.calls.iter().find(|call| {
        let is_harmless = |path| {
            path == "/etc/os-release"
                || view
                    .file(path)
                    .and_then(|it| it.text())
                    .is_some_and(|it| it.body.len() < 4096 && !it.body.contains("HOME"))
        };
        call.callee == Callee::Unread
            || call.assignments.iter().any(|(name, _)| name == "HOME")
            || match call.words[0].as_str() {
                Some("." | "source") => {
                    !call.words.get(1).and_then(Word::as_str).is_some_and(is_harmless)
                }
                Some("eval") => true,
                Some("export" | "read") => call.arguments().iter().any(|it| {
                    it.as_str().map_or(!call.spelling(it).contains('='), |name| name == "HOME")
                }),
                _ => false,
            }
    });
    // The path of a file is expanded before the file is read.
    let end = |call: &Call<'_>| match (call.assignments.first(), call.words.last()) {
        (Some((_, value)), _) => value.range.start,
        (_, Some(word)) if call.callee != Callee::Unread => word.range.end,
        _ => 0,
    };
    let by_default = source.script.contains("{HOME:=") || source.script.contains("{HOME=");
    if by_default { 0 } else { by_call.map_or(usize::MAX, end) }
}

impl<'v> Homeless<'v> {
    /// The first `$HOME`, and else the first `~`, before the offset `set_from`.
    pub(super) fn in_script(
        source: &Source<'v>,
        parsed: &Parsed<'v>,
        set_from: usize,
    ) -> Option<Self> {
        let first = |syntax, need| {
            let note =
                parsed.notes.iter().find(|it| it.syntax == syntax && it.range.start < set_from)?;
            let call = parsed.calls.get(note.calls);
            let is_test = call.is_some_and(|it| {
                matches!(it.name(), Some("[" | "[[" | "test"))
                    && it.words.iter().any(|it| matches!(it.as_str(), Some("-z" | "-n")))
            });
            // A script that asks whether it is set, or that sets it before it calls the function, knows.
            let knows = is_test || note.is_in_function && set_from != usize::MAX;
            (!knows).then(|| Self { need, text: source.text, range: note.range.clone() })
        };
        first(Syntax::Home, Need::Variable).or_else(|| first(Syntax::Tilde, Need::Tilde))
    }

    /// The call, if its program refuses to work without `HOME`, or systemd is to fill that into its arguments.
    pub(super) fn in_call(call: &Call<'v>, home: Home<'v>) -> Option<Self> {
        if home == Home::Set {
            return None;
        }
        let at = |need, word: &Word<'_>| Self { need, text: call.text, range: word.range.clone() };
        let has_variable = |word: &&Word<'_>| {
            let written = call.spelling(word);
            word.value.is_none() && (written == "$HOME" || written.contains("${HOME}"))
        };
        if matches!(call.caller, Caller::Unit(_))
            && let Some(word) = call.words.iter().find(has_variable)
        {
            return Some(at(Need::Variable, word));
        }
        let mut arguments = call.arguments().iter().map(Word::as_str);
        let need = match (call.name()?, arguments.next()) {
            ("cd", None) => Need::Program("cd", &[]),
            ("composer", Some(_)) => Need::Program("composer", &["COMPOSER_HOME"]),
            ("git", Some(Some("config"))) if arguments.any(|it| it == Some("--global")) => {
                Need::Program("git config --global", &["GIT_CONFIG", "XDG_CONFIG_HOME"])
            }
            ("go", Some(Some("build" | "install" | "run"))) => {
                Need::Program("go", &["GOCACHE", "XDG_CACHE_HOME"])
            }
            _ => return None,
        };
        let may_be_set = call.is_in_function
            || call.callee == Callee::Function
            || home.passed_by(call) == Home::Set;
        (!may_be_set).then(|| at(need, &call.command()[0]))
    }

    fn finding(&self, home: Home<'_>) -> Option<Finding> {
        let (who, remedy) = match home {
            Home::OfUnit(_) => ("a service without `User=`", "add `User=root` to the service"),
            _ => ("commands at boot", "put `export HOME=/root` before it"),
        };
        let (effect, other_remedy) = match self.need {
            Need::Variable => ("it is empty here".into(), ", or write the path out"),
            Need::Tilde => ("dash leaves this `~` as it is".into(), ", or write the path out"),
            Need::Program(_, others) if others.iter().any(|it| self.text.body.contains(it)) => {
                return None;
            }
            Need::Program(name, _) => (format!("`{name}` does not work"), ""),
        };
        let message = format!("`HOME` is not set for {who}, so {effect}");
        let finding = self.text.warning(code::HOME_UNSET, self.range.clone(), message);
        Some(finding.help(format!("{remedy}{other_remedy}")))
    }
}

/// Reports the first of the `places` in each text that surely has no `HOME`, since one line mends the later ones too.
pub(super) fn report<'v>(
    view: &'v View<'v>,
    places: &[(Homeless<'_>, Run<'_>)],
    sh: Sh,
    found: &mut Findings,
) {
    let Some(units) = (!places.is_empty()).then(|| homeless_units(view)).flatten() else { return };
    let mut texts = BTreeSet::new();
    for (place, run) in places {
        let is_unset = match run.home {
            Home::OfUnit(name) => units.contains(name),
            home => home == Home::Unset,
        };
        let is_dash =
            run.shell == Some(Shell::Dash) || run.shell == Some(Shell::Sh) && sh != Sh::Other;
        if is_unset
            && (place.need != Need::Tilde || is_dash)
            && texts.insert(std::ptr::from_ref(place.text))
        {
            found.extend(place.finding(run.home));
        }
    }
}

/// The system's services that the machine defines whole, and that surely have no `HOME`.
///
/// There is no answer if a file may give one to every service, or to cloud-init's.
fn homeless_units<'v>(view: &'v View<'v>) -> Option<BTreeSet<&'v str>> {
    let may_set = |text: Option<&Text<'_>>| {
        let keys = [
            "HOME=",
            "User",
            "EnvironmentFile",
            "PAMName",
            "SetLoginEnvironment",
            "PassEnvironment",
        ];
        text.is_none_or(|text| keys.iter().any(|key| text.body.contains(key)))
    };
    // For each name, whether it has a unit file, and whether anything may set the variable.
    let mut units = BTreeMap::<&str, (bool, bool)>::new();
    let mut add = |name, is_whole, text| {
        let entry = units.entry(name).or_default();
        *entry = (entry.0 || is_whole, entry.1 || may_set(text));
    };
    for unit in &view.units {
        unit.contents.iter().for_each(|text| add(unit.name, true, Some(text)));
        unit.dropins.iter().for_each(|(_, text)| add(unit.name, false, Some(text)));
    }
    for file in &view.files {
        let Some((_, rest)) = file.path.split_once("/systemd/") else { continue };
        match rest.strip_prefix("system/").map(|it| it.split_once(".d/").ok_or(it)) {
            Some(Ok((name, _))) => add(name, false, file.text()),
            Some(Err(name)) => add(name, !file.appends, file.text()),
            None if rest.starts_with("system.conf") => add("service", false, file.text()),
            // A user's manager sets it.
            None => add(base_name(rest), false, None),
        }
    }
    let is_shared =
        |name: &str| name == "service" || name.starts_with("cloud-") || name.ends_with("-.service");
    if units.iter().any(|(name, (_, may_set))| *may_set && is_shared(name)) {
        return None;
    }
    Some(units.into_iter().filter(|(_, it)| *it == (true, false)).map(|(name, _)| name).collect())
}
