//! A machine in the making, and what becomes of the entries that do not fit it.
//!
//! One conversion serves twice. On import it takes what the model says exactly, and leaves the rest
//! for the native section. For the other engine it runs again over that section, takes what gives
//! the same machine there, and refuses the rest.

use std::borrow::Cow;
use std::collections::HashSet;
use std::str::FromStr;

use bootstrap_document::{Finding, Findings, InvalidValue, Origins, Path, Severity, path};
use bootstrap_model::{Machine, References, SshKey};
use cloudinit_types::jinja::{escape, find_tag};

use super::jinja;
use crate::Target;

/// Setting aside what broke a rule seldom breaks another, and each round takes linear time.
const ROUNDS: usize = 3;
/// No entry of either engine lies deeper than `storage.files.0`.
const ENTRY_DEPTH: usize = 3;
const MOST_PLACEHOLDERS: usize = 64;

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
    /// Whether we may have written the config, so that a proof will judge what is taken.
    pub(super) is_ours: bool,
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

    pub(super) fn reading_back() -> Self {
        Self { is_ours: true, ..Self::default() }
    }

    pub(super) fn is_import(&self) -> bool {
        self.target.is_none()
    }

    pub(super) fn entry(&self, at: Path) -> Entry {
        let is_inexact = !self.set_aside.is_empty() && self.set_aside.contains(&at);
        let Self { is_template, is_ours, .. } = *self;
        Entry { at: self.at(at), is_inexact, is_template, is_ours, ..Entry::default() }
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
        for mut finding in entry.faults.into_iter().filter(|it| it.code == "invalid-value") {
            finding.severity = Severity::Warning;
            self.findings.push(finding.help("only its own engine gets this, as it is"));
        }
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
        let is_taken = self.settle(entry);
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

pub(super) fn unsupported(at: Path, why: impl Into<Cow<'static, str>>, advice: &str) -> Finding {
    let help = match advice {
        "" => "`--skip` with this path leaves it out".into(),
        _ => format!("{advice}, or leave it out with `--skip`"),
    };
    Finding::error("unsupported", at, why).help(help)
}

/// One file, user or setting of a config, and what stands against its conversion.
#[derive(Default)]
pub(super) struct Entry {
    pub(super) at: Path,
    /// Whether its text is Jinja source.
    pub(super) is_template: bool,
    pub(super) is_ours: bool,
    is_inexact: bool,
    faults: Vec<Finding>,
    warnings: Vec<Finding>,
}

impl Entry {
    /// The path of one of its keys, or for `""` its own.
    pub(super) fn path(&self, key: &'static str) -> Path {
        if key.is_empty() { self.at.clone() } else { self.at.clone().join(key) }
    }

    /// Notes that the model's words would mean something else to the entry's own engine.
    pub(super) fn inexact_if(&mut self, holds: bool) {
        self.is_inexact |= holds;
    }

    /// An entry for a part of this one, to [absorb](Self::absorb) afterwards.
    pub(super) fn part(&self, at: Path) -> Self {
        Self { at, is_template: self.is_template, ..Self::default() }
    }

    /// Takes over what stands against a part of this entry.
    pub(super) fn absorb(&mut self, part: Self) {
        self.is_inexact |= part.is_inexact;
        self.faults.extend(part.faults);
        self.warnings.extend(part.warnings);
    }

    pub(super) fn fault(&mut self, finding: Finding) {
        self.faults.push(finding);
    }

    pub(super) fn refuse_if(
        &mut self,
        holds: bool,
        key: &'static str,
        why: &'static str,
        advice: &str,
    ) {
        if holds {
            self.fault(unsupported(self.path(key), why, advice));
        }
    }

    /// Warns, if the entry is taken, that the output is not quite what its own engine would do.
    pub(super) fn differs(&mut self, key: &'static str, how: &'static str) {
        self.warnings.push(Finding::warning("differs-from-upstream", self.path(key), how));
    }

    pub(super) fn check<T>(
        &mut self,
        key: &'static str,
        value: Result<T, InvalidValue>,
    ) -> Option<T> {
        let refusal = |error: InvalidValue| {
            Finding::error("invalid-value", self.path(key), error.to_string())
        };
        value.map_err(refusal).map_err(|finding| self.fault(finding)).ok()
    }

    /// The value that `text` spells.
    pub(super) fn parse<T>(&mut self, key: &'static str, text: &str) -> Option<T>
    where
        T: FromStr<Err = InvalidValue>,
    {
        let text = self.literal(key, text)?;
        self.check(key, text.parse())
    }

    /// Likewise, where empty text says nothing.
    pub(super) fn given<T>(&mut self, key: &'static str, text: Option<&str>) -> Option<T>
    where
        T: FromStr<Err = InvalidValue>,
    {
        self.parse(key, text.filter(|text| !text.is_empty())?)
    }

    pub(super) fn each<T>(&mut self, key: &'static str, texts: &[String]) -> Vec<T>
    where
        T: FromStr<Err = InvalidValue>,
    {
        texts.iter().filter_map(|text| self.parse(key, text)).collect()
    }

    pub(super) fn number<T: TryFrom<i64>>(
        &mut self,
        key: &'static str,
        number: Option<i64>,
    ) -> Option<T> {
        let number =
            T::try_from(number?).map_err(|_| InvalidValue::new("this number is out of range"));
        self.check(key, number)
    }

    /// Lines of `authorized_keys`, of which one text may hold several.
    pub(super) fn ssh_keys(&mut self, key: &'static str, texts: &[String]) -> Vec<SshKey> {
        let mut keys = Vec::with_capacity(texts.len());
        for (index, text) in texts.iter().enumerate() {
            let Some(text) = self.literal(key, text) else { continue };
            let lines = text.lines().map(str::trim);
            for line in lines.filter(|line| !line.is_empty() && !line.starts_with('#')) {
                match SshKey::new(line) {
                    Ok(key) => keys.push(key),
                    Err(error) => {
                        let at = self.path(key).join(index);
                        self.fault(Finding::error("invalid-value", at, error.to_string()));
                    }
                }
            }
        }
        keys
    }

    /// The text without Jinja's escapes. Its metadata expressions stay, and are added to `references`.
    pub(super) fn filled(
        &mut self,
        key: &'static str,
        text: &str,
        references: &mut References,
    ) -> String {
        if !self.is_template {
            return text.into();
        }
        let (brace, tags) = (escape("{"), jinja::tags(text));
        // Jinja that returns to cloud-init stays as it was written.
        self.inexact_if(!tags.references.is_empty());
        let mut seen = HashSet::new();
        for tag in
            tags.others.iter().filter(|tag| **tag != brace && seen.insert(jinja::describe(tag)))
        {
            self.fault(jinja::refusal(tag, self.path(key)));
        }
        let plain = text.replace(&*brace, "{");
        // Each search reads the whole text, and the model refuses more placeholders than these anyway.
        let is_ambiguous = tags
            .references
            .keys()
            .take(MOST_PLACEHOLDERS)
            .any(|tag| plain.matches(&**tag).count() != text.matches(&**tag).count());
        let why = "one expression is both filled in and kept as text here";
        self.refuse_if(is_ambiguous, key, why, "spell the two differently");
        references.extend(tags.references);
        plain
    }

    /// The text, unless Jinja has a say in it.
    pub(super) fn literal<'x>(&mut self, key: &'static str, text: &'x str) -> Option<&'x str> {
        let has_tag = self.is_template && find_tag(text).is_some();
        self.refuse_if(
            has_tag,
            key,
            "only cloud-init can fill in Jinja here",
            "write the value itself",
        );
        (!has_tag).then_some(text)
    }
}
