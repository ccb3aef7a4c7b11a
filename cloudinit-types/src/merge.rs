//! Merging one config into another, by cloud-init's rules.

use bootstrap_document::yaml::{Dialect, Writer};
use bootstrap_document::{
    Document, Finding, Findings, InvalidValue, Outcome, Path, UnknownKeys, code, limits, path,
};
use serde::de::IntoDeserializer;
use serde::{Deserialize, Serialize};

use crate::MergeSetting::{self, *};
use crate::{CloudConfig, Mapping, MergeHow, MergeKind, MergeRule, Value};

impl MergeHow {
    /// The usual rule for adding to earlier parts: lists are joined, mappings are merged, and of
    /// two other values the earlier stays.
    pub fn appending() -> Self {
        Self::Text("list(append)+dict(no_replace,recurse_list)+str()".into())
    }
}

impl CloudConfig {
    /// What cloud-init makes of this config when `later` follows it as another part: by default a
    /// key of `later` replaces ours whole, and its `merge_how` may say otherwise. The result is
    /// validated, and a value that is lost is warned of.
    ///
    /// ```
    /// use cloudinit_types::{CloudConfig, MergeHow};
    ///
    /// let (mut first, mut second) = (CloudConfig::default(), CloudConfig::default());
    /// first.runcmd.push("echo one".into());
    /// second.runcmd.push("echo two".into());
    /// second.merge_how = Some(MergeHow::appending());
    /// assert_eq!(first.merge(&second)?.value.runcmd, ["echo one".into(), "echo two".into()]);
    /// # Ok::<(), cloudinit_types::Findings>(())
    /// ```
    pub fn merge(&self, later: &Self) -> Outcome<Self> {
        let mut merged = Merged::default();
        let mut findings = merged.add(retype(self)?.value, None);
        findings.extend(merged.add(retype(later)?.value, None));
        let config = merged.into_config()?;
        findings.extend(config.validate());
        findings.conclude(config)
    }
}

/// Converts between a config and its untyped value, through the one writer and the one reader.
fn retype<T: serde::de::DeserializeOwned>(value: &impl Serialize) -> Outcome<T> {
    let text = Writer::new()
        .to_string(value)
        .map_err(|error| Finding::error(code::INVALID_VALUE, Path::root(), error.to_string()))?;
    let unplaced = |findings: Findings| findings.map(Finding::unplaced);
    let document = Document::yaml(&text, Dialect::CloudInit).map_err(unplaced)?;
    document.read(UnknownKeys::Ignore).finish().map_err(unplaced)
}

/// The parts so far. They are merged untyped, as cloud-init merges them.
#[derive(Default)]
pub(crate) struct Merged {
    keys: Mapping,
    /// What all parts have brought in, since aliases let a small part expand to the limits.
    values: usize,
    bytes: usize,
    /// What [`names::count`](crate::names::count) gave for all parts.
    pub(crate) names: usize,
}

impl Merged {
    /// Merges in one part, which came with this `Merge-Type` header.
    pub(crate) fn add(&mut self, mut part: Mapping, header: Option<&str>) -> Findings {
        part.keys().chain(part.values()).for_each(|value| self.count(value));
        if self.values > limits::VALUES || self.bytes > limits::INPUT_BYTES {
            let message = "together, the parts are past the limits on one input";
            return Finding::error(code::LIMIT_EXCEEDED, Path::root(), message).into();
        }
        let rules = match Rules::of_part(&mut part, header) {
            Ok(rules) => rules,
            Err(reason) => {
                return Finding::error(code::INVALID_VALUE, Path::root(), reason.to_string())
                    .into();
            }
        };
        let mut findings = Findings::new();
        for key in part.keys().filter(|_| rules.is_default) {
            let is_collection = |old: &&Value| matches!(old, Value::List(_) | Value::Mapping(_));
            if self.keys.get(key).filter(is_collection).is_some_and(|old| *old != part[key]) {
                let path = path![key.as_str().unwrap_or_default().to_owned()];
                let message = "this replaces all that an earlier part gave for this key";
                let help = "say what is meant with `merge_how`";
                findings.push(Finding::warning(code::REPLACED_KEY, path, message).help(help));
            }
        }
        if let Err(reason) = rules.mappings(&mut self.keys, part) {
            findings.push(Finding::error(code::MERGE_FAILED, Path::root(), reason));
        }
        findings
    }

    fn count(&mut self, value: &Value) {
        self.values += 1;
        match value {
            Value::Text(text) => self.bytes += text.len(),
            Value::Bytes(bytes) => self.bytes += bytes.len(),
            Value::List(items) => items.iter().for_each(|item| self.count(item)),
            Value::Mapping(entries) => {
                entries.keys().chain(entries.values()).for_each(|it| self.count(it));
            }
            _ => {}
        }
    }

    pub(crate) fn into_config(self) -> Result<CloudConfig, Findings> {
        retype(&self.keys).map(|read| read.value)
    }
}

/// The settings for each kind of value. Of two rules for one kind, the first counts.
pub(crate) struct Rules {
    rules: Vec<MergeRule>,
    is_default: bool,
}

const NOT_RULES: &str = "expected merge rules such as `list(append)+dict(no_replace)+str()`";
const MISMATCH: &str = "these rules join a list or text with another kind of value";

impl Rules {
    pub(crate) fn new(how: &MergeHow) -> Result<Self, InvalidValue> {
        let rules = match how {
            MergeHow::Text(text) => parse(text).ok_or_else(|| InvalidValue::new(NOT_RULES))?,
            MergeHow::Rules(rules) => rules.clone(),
        };
        Ok(Self { rules, is_default: false })
    }

    /// Takes the part's own rules out of it. They come before those of its header.
    fn of_part(part: &mut Mapping, header: Option<&str>) -> Result<Self, InvalidValue> {
        let mut take = |key| part.shift_remove(key).filter(|how| *how != Value::Null);
        let own = take("merge_how").or_else(|| take("merge_type")).map(|how| retype(&how));
        let own = own.transpose().map_err(|_| InvalidValue::new(NOT_RULES))?;
        let mut rules = Vec::new();
        for how in own
            .map(|read| read.value)
            .into_iter()
            .chain(header.map(|text| MergeHow::Text(text.into())))
        {
            rules.extend(Self::new(&how)?.rules);
        }
        let is_default = rules.is_empty();
        if is_default {
            rules.push(MergeRule::new(MergeKind::Dict, [Replace]));
        }
        // Each setting once, so that a long list of them cannot slow every step of the merge.
        let first = |kind| rules.iter().find(|rule| rule.name == kind).map(distinct);
        let rules = [MergeKind::Dict, MergeKind::List, MergeKind::Str].map(first);
        Ok(Self { rules: rules.into_iter().flatten().collect(), is_default })
    }

    fn settings(&self, kind: MergeKind) -> Option<&[MergeSetting]> {
        self.rules.iter().find(|rule| rule.name == kind).map(|rule| rule.settings.as_slice())
    }

    /// The kind of the earlier value picks the rule. Without one, that value stays.
    fn values(&self, old: &mut Value, new: Value) -> Result<(), &'static str> {
        match (old, new) {
            (Value::Mapping(old), Value::Mapping(new)) => return self.mappings(old, *new),
            (old @ Value::List(_), new) => return self.lists(old, new),
            (old @ Value::Text(_), new) => match (self.settings(MergeKind::Str), old, new) {
                (None, ..) => {}
                (Some(settings), old, new) if !settings.contains(&Append) => *old = new,
                (_, Value::Text(old), Value::Text(new)) => old.push_str(&new),
                _ => return Err(MISMATCH),
            },
            _ => {}
        }
        Ok(())
    }

    fn mappings(&self, old: &mut Mapping, new: Mapping) -> Result<(), &'static str> {
        let Some(settings) = self.settings(MergeKind::Dict) else { return Ok(()) };
        let mut deleted = std::collections::HashSet::new();
        for (key, new) in new {
            match old.get_mut(&key) {
                None => drop(old.insert(key, new)),
                Some(_) if new == Value::Null && settings.contains(&AllowDelete) => {
                    deleted.insert(key);
                }
                Some(old) if settings.contains(&Replace) => *old = new,
                Some(old) if matches!(new, Value::Mapping(_)) || recurses(settings, &new) => {
                    self.values(old, new)?;
                }
                Some(_) => {}
            }
        }
        if !deleted.is_empty() {
            old.retain(|key, _| !deleted.contains(key));
        }
        Ok(())
    }

    fn lists(&self, old: &mut Value, new: Value) -> Result<(), &'static str> {
        let Some(settings) = self.settings(MergeKind::List) else { return Ok(()) };
        let method =
            [Append, Prepend, Replace, NoReplace].into_iter().find(|it| settings.contains(it));
        match (method.unwrap_or(Replace), old, new) {
            (Append, Value::List(old), Value::List(new)) => old.extend(new),
            (Prepend, Value::List(old), Value::List(new)) => drop(old.splice(..0, new)),
            (Replace, Value::List(old), Value::List(new)) => {
                for (old, new) in old.iter_mut().zip(new) {
                    if recurses(settings, &new) { self.values(old, new)? } else { *old = new }
                }
            }
            (Replace, old, new) => *old = new,
            (NoReplace, ..) => {}
            _ => return Err(MISMATCH),
        }
        Ok(())
    }
}

fn distinct(rule: &MergeRule) -> MergeRule {
    let mut settings = Vec::new();
    for setting in &rule.settings {
        if !settings.contains(setting) {
            settings.push(*setting);
        }
    }
    MergeRule::new(rule.name, settings)
}

fn recurses(settings: &[MergeSetting], new: &Value) -> bool {
    match new {
        Value::List(_) => settings.contains(&RecurseList),
        Value::Text(_) => settings.contains(&RecurseStr),
        Value::Mapping(_) => settings.contains(&RecurseDict),
        _ => false,
    }
}

fn parse(text: &str) -> Option<Vec<MergeRule>> {
    fn word<T: for<'de> Deserialize<'de>>(text: &str) -> Option<T> {
        T::deserialize(IntoDeserializer::<serde::de::value::Error>::into_deserializer(text)).ok()
    }
    let rule = |rule: &str| {
        let (kind, settings) = rule.strip_suffix(')')?.split_once('(')?;
        let settings = settings.split(',').map(str::trim).filter(|setting| !setting.is_empty());
        let settings: Vec<MergeSetting> = settings.map(word).collect::<Option<_>>()?;
        Some(MergeRule::new(word::<MergeKind>(kind)?, settings))
    };
    let text = text.to_lowercase().replace('-', "_");
    text.split('+').map(str::trim).filter(|rule| !rule.is_empty()).map(rule).collect()
}
