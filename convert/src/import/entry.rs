//! One entry of a config on its way into a [`Draft`](super::draft::Draft).

use std::collections::HashSet;
use std::str::FromStr;

use bootstrap_document::{Finding, InvalidValue, Path, code};
use bootstrap_model::{References, SshKey};
use cloudinit_types::jinja::escape;
use serde::Serialize;

use super::jinja;
use crate::native::cloud_init::has_tags;
use crate::native::{reserved, unsupported};

const MOST_PLACEHOLDERS: usize = 64;

/// A value of the model that checks its text.
pub(super) trait Checked: FromStr<Err = InvalidValue> {}
impl<T: FromStr<Err = InvalidValue>> Checked for T {}

/// One file, user or setting of a config, and what stands against its conversion.
#[derive(Default)]
pub(super) struct Entry {
    pub(super) at: Path,
    /// Whether its text is Jinja source.
    pub(super) is_template: bool,
    /// Whether its Jinja becomes metadata references for cloud-init too.
    pub(super) takes_references: bool,
    /// Whether it has to stay native on import, though the other engine can take it.
    pub(super) is_inexact: bool,
    /// Why the model cannot hold it. On import it stays native, and the other engine refuses it.
    pub(super) faults: Vec<Finding>,
    pub(super) warnings: Vec<Finding>,
}

impl Entry {
    /// The path of one of its keys, or for `""` its own.
    pub(super) fn path(&self, key: &'static str) -> Path {
        if key.is_empty() { self.at.clone() } else { self.at.clone().join(key) }
    }

    /// Keeps the entry native on import, because its own engine would treat the converted one differently.
    pub(super) fn inexact_if(&mut self, holds: bool) {
        self.is_inexact |= holds;
    }

    /// Converts the part of this entry at `at`, such as one partition of a disk. Findings point there.
    pub(super) fn within<T>(&mut self, at: Path, convert: impl FnOnce(&mut Self) -> T) -> T {
        let whole = std::mem::replace(&mut self.at, at);
        let converted = convert(self);
        self.at = whole;
        converted
    }

    pub(super) fn fault(&mut self, finding: Finding) {
        self.faults.push(finding);
    }

    /// Refuses `key` for the other engine, if the condition `holds`.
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

    /// Refuses `key` for Ignition, if the entry is a template and `value` has a Jinja tag.
    pub(super) fn refuse_jinja(&mut self, key: &'static str, value: &impl Serialize) -> bool {
        let has_tags = self.is_template && has_tags(value);
        let why = "only cloud-init can fill in Jinja here";
        self.refuse_if(has_tags, key, why, "write the value itself");
        has_tags
    }

    /// Refuses the entry for the other engine, if it is one of our helpers.
    pub(super) fn refuse_if_helper(&mut self, is_helper: bool) -> bool {
        self.faults.extend(is_helper.then(|| reserved::refusal(self.at.clone())));
        is_helper
    }

    /// Warns, if the entry is taken, that the output is not quite what its own engine would do.
    pub(super) fn differs(&mut self, key: &'static str, how: &'static str) {
        self.warnings.push(Finding::warning(code::DIFFERS_FROM_UPSTREAM, self.path(key), how));
    }

    /// The value of `key`, or else a fault that says why it is not valid.
    pub(super) fn check<T>(
        &mut self,
        key: &'static str,
        value: Result<T, InvalidValue>,
    ) -> Option<T> {
        value.map_err(|error| self.refuse_value(self.path(key), &error)).ok()
    }

    fn refuse_value(&mut self, at: Path, error: &InvalidValue) {
        self.fault(Finding::error(code::INVALID_VALUE, at, error.reason().to_owned()));
    }

    /// The value that `text` spells.
    pub(super) fn parse<T: Checked>(&mut self, key: &'static str, text: &str) -> Option<T> {
        if self.refuse_jinja(key, &text) { None } else { self.check(key, text.parse()) }
    }

    /// Like [`Self::parse`], where empty text counts as absent.
    pub(super) fn given<T: Checked>(&mut self, key: &'static str, text: Option<&str>) -> Option<T> {
        self.parse(key, text.filter(|text| !text.is_empty())?)
    }

    pub(super) fn each<T: Checked>(&mut self, key: &'static str, texts: &[String]) -> Vec<T> {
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
            if self.refuse_jinja(key, text) {
                continue;
            }
            let lines = text.lines().map(str::trim);
            for line in lines.filter(|line| !line.is_empty() && !line.starts_with('#')) {
                match SshKey::new(line) {
                    Ok(key) => keys.push(key),
                    Err(error) => self.refuse_value(self.path(key).join(index), &error),
                }
            }
        }
        keys
    }

    /// The text without Jinja's escapes. Its metadata references stay, and are added to `references`.
    pub(super) fn with_references(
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
        self.inexact_if(!tags.references.is_empty() && !self.takes_references);
        let mut seen = HashSet::new();
        for tag in
            tags.others.iter().filter(|tag| **tag != brace && seen.insert(jinja::describe(tag)))
        {
            self.fault(jinja::refusal(tag, self.path(key)));
        }
        let plain = text.replace(&*brace, "{");
        // Each search reads the whole text, and the model refuses more placeholders than these anyway.
        let mut placeholders = tags.references.keys().take(MOST_PLACEHOLDERS);
        let is_ambiguous =
            placeholders.any(|tag| plain.matches(&**tag).count() != text.matches(&**tag).count());
        let why = "one expression is both filled in and kept as text here";
        self.refuse_if(is_ambiguous, key, why, "spell the two differently");
        references.extend(tags.references);
        plain
    }
}
