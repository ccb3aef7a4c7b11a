//! A machine in the making, and what becomes of the entries that do not fit it.
//!
//! One conversion serves twice. On import it takes what the model says exactly, and leaves the rest
//! for the native section. For the other engine it runs again over that section, takes what gives
//! the same machine there, and refuses the rest.

use std::borrow::Cow;
use std::collections::HashSet;

use bootstrap_document::{Finding, Findings, Origins, Path, Severity, code, path};
use bootstrap_model::Machine;

use super::entry::{Entry, unsupported};
use crate::Target;

/// Setting aside what broke a rule seldom breaks another, and each round takes linear time.
const ROUNDS: usize = 3;
/// No entry of either engine lies deeper than `storage.files.0`.
const ENTRY_DEPTH: usize = 3;

#[derive(Default)]
pub(super) struct Draft<'t> {
    pub(super) machine: Machine,
    /// From paths in the machine to paths in the config.
    pub(super) origins: Origins,
    /// About the config.
    pub(super) findings: Findings,
    /// The other engine's target. There is none on import.
    pub(super) target: Option<&'t Target>,
    /// Where the config that is being converted lies.
    pub(super) base: Path,
    /// Whether its text is Jinja source.
    pub(super) is_template: bool,
    /// Places in the config whose conversion broke a rule of the model in an earlier round.
    set_aside: HashSet<Path>,
}

impl<'t> Draft<'t> {
    /// Imports with `convert`. What its engine takes but the model's rules do not goes native too.
    pub(super) fn import<Rest>(convert: impl Fn(&mut Self) -> Rest) -> (Self, Rest) {
        let (mut set_aside, mut round) = (HashSet::new(), 1);
        loop {
            let mut draft = Self { set_aside, ..Self::default() };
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

    /// A draft that adds to `machine` what is carried over to `target`.
    pub(super) fn carrying(machine: Machine, target: &'t Target) -> Self {
        Self { machine, target: Some(target), ..Self::default() }
    }

    pub(super) fn is_import(&self) -> bool {
        self.target.is_none()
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

    /// Whether the entry goes into the machine.
    pub(super) fn takes(&self, entry: &Entry) -> bool {
        entry.faults.is_empty() && !(self.is_import() && entry.is_inexact)
    }

    /// Like [`Self::takes`], and reports on the entry.
    pub(super) fn settle(&mut self, entry: Entry) -> bool {
        let is_taken = self.takes(&entry);
        if is_taken {
            self.findings.extend(entry.warnings);
        } else if !self.is_import() {
            self.findings.extend(entry.faults);
        } else {
            self.keep_native(entry);
        }
        is_taken
    }

    /// A value that the model refuses is passed on to its engine, but is most likely a mistake.
    pub(super) fn keep_native(&mut self, entry: Entry) {
        for mut finding in entry.faults.into_iter().filter(|it| it.code == code::INVALID_VALUE) {
            finding.severity = Severity::Warning;
            self.findings.push(finding.help("only its own engine gets this, as it is"));
        }
    }

    /// Like [`Self::settle`], but an entry of which the other engine refuses only some keys is taken
    /// too. Nothing is rendered then, and what the target says of its other keys is heard in this run.
    fn settle_or_keep(&mut self, entry: Entry) -> bool {
        let is_kept = !self.is_import() && entry.faults.iter().all(|fault| fault.path != entry.at);
        self.settle(entry) || is_kept
    }

    /// Settles an entry, and if it is taken adds `value` to the machine's list called `name`.
    pub(super) fn add<T>(
        &mut self,
        entry: Entry,
        value: Option<T>,
        name: &'static str,
        list: fn(&mut Machine) -> &mut Vec<T>,
    ) -> bool {
        let at = entry.at.clone();
        let is_taken =
            if value.is_some() { self.settle_or_keep(entry) } else { self.settle(entry) };
        if let Some(value) = value.filter(|_| is_taken) {
            let list = list(&mut self.machine);
            self.origins.add(path![name, list.len()], at);
            list.push(value);
        }
        is_taken
    }

    /// Likewise for a field that holds one value.
    pub(super) fn set<T: PartialEq>(
        &mut self,
        mut entry: Entry,
        value: Option<T>,
        name: &'static str,
        field: fn(&mut Machine) -> &mut Option<T>,
    ) -> bool {
        let (at, earlier) = (entry.at.clone(), field(&mut self.machine));
        if earlier.is_some() && value.is_some() && *earlier != value {
            entry.fault(crate::native::contradiction(at.clone()));
        }
        let is_taken = self.settle(entry);
        if is_taken && value.is_some() {
            *field(&mut self.machine) = value;
            self.origins.add(path![name], at);
        }
        is_taken
    }

    /// Refuses what is at `at`, unless this is an import.
    pub(super) fn only_native(
        &mut self,
        at: Path,
        why: impl Into<Cow<'static, str>>,
        advice: &str,
    ) {
        if !self.is_import() {
            self.findings.push(unsupported(self.at(at), why, advice));
        }
    }
}
