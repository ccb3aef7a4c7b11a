//! A machine in the making, and what becomes of the entries that do not fit it.
//!
//! One conversion serves twice. On import it takes what the model says exactly, and leaves the rest
//! for the native section. For the other engine it runs again over that section, takes what gives
//! the same machine there, and refuses the rest.

use std::borrow::Cow;
use std::collections::HashSet;

use bootstrap_document::{Finding, Findings, Origins, Path, Severity, code, path};
use bootstrap_model::Machine;

use super::entry::Entry;
use crate::native::{contradiction, unsupported};

/// Setting aside what broke a rule seldom breaks another, and each round takes linear time.
const ROUNDS: usize = 3;
/// No entry of either engine lies deeper than `storage.files.0`.
const ENTRY_DEPTH: usize = 3;

#[derive(Default)]
pub(crate) struct Draft {
    pub(crate) machine: Machine,
    /// From paths in the machine to paths in the config.
    pub(super) origins: Origins,
    /// About the config.
    pub(crate) findings: Findings,
    /// Whether a config is being imported, rather than a native section converted for the other engine.
    pub(super) is_import: bool,
    /// Where the config that is being converted lies.
    pub(super) base: Path,
    /// Whether its text is Jinja source.
    pub(super) is_template: bool,
    /// Whether a later layer's commands follow its scripts, whose Jinja then has to become metadata references.
    pub(super) is_followed: bool,
    /// Places in the config whose conversion broke a rule of the model in an earlier round.
    set_aside: HashSet<Path>,
}

impl Draft {
    /// Imports with `convert`. What its engine takes but the model's rules do not goes native too.
    pub(super) fn import<Rest>(convert: impl Fn(&mut Self) -> Rest) -> (Self, Rest) {
        let (mut set_aside, mut round) = (HashSet::new(), 1);
        loop {
            let mut draft = Self { set_aside, is_import: true, ..Self::default() };
            let rest = convert(&mut draft);
            let broken = draft.machine.validate();
            let is_last = !broken.has_errors() || draft.findings.has_errors() || round == ROUNDS;
            let traced = broken.into_iter().map(|finding| draft.origins.trace(finding));
            if is_last {
                draft.findings.extend(traced);
                return (draft, rest);
            }
            for finding in traced.filter(Finding::is_error) {
                let steps = finding.path.segments();
                let lengths = 1..=steps.len().min(ENTRY_DEPTH);
                draft.set_aside.extend(lengths.map(|length| Path::root().concat(&steps[..length])));
            }
            (set_aside, round) = (draft.set_aside, round + 1);
        }
    }

    /// A draft that adds to `machine` what the native section at `base` can give the other engine.
    pub(super) fn carrying(machine: Machine, base: Path) -> Self {
        Self { machine, base, ..Self::default() }
    }

    pub(super) fn entry(&self, at: Path) -> Entry {
        let is_inexact = !self.set_aside.is_empty() && self.set_aside.contains(&at);
        let is_template = self.is_template;
        Entry { at: self.at(at), is_inexact, is_template, ..Entry::default() }
    }

    /// The whole path for one in the config.
    pub(super) fn at(&self, path: Path) -> Path {
        if self.base.segments().is_empty() { path } else { self.base.concat(path.segments()) }
    }

    /// Notes that the value at `in_machine` came from `in_config`.
    pub(super) fn note_origin(&mut self, in_machine: Path, in_config: Path) {
        self.origins.add(in_machine, self.at(in_config));
    }

    /// Whether the entry goes into the machine.
    pub(super) fn takes(&self, entry: &Entry) -> bool {
        entry.faults.is_empty() && !(self.is_import && entry.is_inexact)
    }

    /// Reports the entry's findings, and tells whether the machine [takes](Self::takes) it.
    pub(super) fn accept(&mut self, entry: Entry) -> bool {
        let is_taken = self.takes(&entry);
        if is_taken {
            self.findings.extend(entry.warnings);
        } else if !self.is_import {
            self.findings.extend(entry.faults);
        } else {
            self.keep_native(entry);
        }
        is_taken
    }

    /// A value that the model refuses is passed on to its engine, but is most likely a mistake.
    pub(super) fn keep_native(&mut self, entry: Entry) {
        let invalid = entry.faults.into_iter().filter(|it| it.code == code::INVALID_VALUE);
        let help = "only its own engine gets this, as it is";
        self.findings.extend(invalid.map(|it| it.with_severity(Severity::Warning).help(help)));
    }

    /// Like [`Self::accept`], and adds the entry's `value` to the machine's list called `name`.
    pub(super) fn add<T>(
        &mut self,
        entry: Entry,
        value: Option<T>,
        name: &'static str,
        list: fn(&mut Machine) -> &mut Vec<T>,
    ) -> bool {
        let at = entry.at.clone();
        // If the other engine refuses only some keys, nothing is rendered anyway. The value is added all
        // the same, so that this run also reports what the target says of its other keys.
        let is_partly_refused = !self.is_import && entry.faults.iter().all(|it| it.path != at);
        let is_taken = self.accept(entry) || is_partly_refused && value.is_some();
        if let Some(value) = value.filter(|_| is_taken) {
            let list = list(&mut self.machine);
            self.origins.add(path![name, list.len()], at);
            list.push(value);
        }
        is_taken
    }

    /// Like [`Self::add`], for a field that holds one value.
    pub(super) fn set<T: PartialEq>(
        &mut self,
        mut entry: Entry,
        value: Option<T>,
        name: &'static str,
        field: fn(&mut Machine) -> &mut Option<T>,
    ) -> bool {
        let (at, earlier) = (entry.at.clone(), field(&mut self.machine));
        if earlier.is_some() && value.is_some() && *earlier != value {
            entry.fault(contradiction(at.clone()));
        }
        let is_taken = self.accept(entry);
        if is_taken && value.is_some() {
            *field(&mut self.machine) = value;
            self.origins.add(path![name], at);
        }
        is_taken
    }

    /// Refuses what is at `at` for the other engine. On import it stays native without a word.
    pub(super) fn refuse(&mut self, at: Path, why: impl Into<Cow<'static, str>>, advice: &str) {
        if !self.is_import {
            self.findings.push(unsupported(self.at(at), why, advice));
        }
    }
}
