//! One entry of a config on its way into a [`Draft`](super::draft::Draft).

use std::collections::HashSet;
use std::str::FromStr;

use bootstrap_document::{Finding, InvalidValue, Path, code};
use bootstrap_model::{References, SshKey};
use cloudinit_types::jinja::{escape, find_tag};

use super::jinja;
pub(super) use crate::native::unsupported;

const MOST_PLACEHOLDERS: usize = 64;

/// One file, user or setting of a config, and what stands against its conversion.
#[derive(Default)]
pub(super) struct Entry {
    pub(super) at: Path,
    /// Whether its text is Jinja source.
    pub(super) is_template: bool,
    pub(super) is_inexact: bool,
    pub(super) faults: Vec<Finding>,
    pub(super) warnings: Vec<Finding>,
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
        self.warnings.push(Finding::warning(code::DIFFERS_FROM_UPSTREAM, self.path(key), how));
    }

    pub(super) fn check<T>(
        &mut self,
        key: &'static str,
        value: Result<T, InvalidValue>,
    ) -> Option<T> {
        let refusal = |error: InvalidValue| {
            Finding::error(code::INVALID_VALUE, self.path(key), error.to_string())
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
                        self.fault(Finding::error(code::INVALID_VALUE, at, error.to_string()));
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
