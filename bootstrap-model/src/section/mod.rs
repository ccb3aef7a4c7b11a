//! Keys and values whose meaning only an engine knows.

mod serialization;

use std::collections::HashMap;
use std::fmt;

use bootstrap_document::{Finding, Findings, Node, Path, Segment, Value, code};

const COMPLEX_KEY: &str = "a list or mapping cannot be a key";

/// A mapping, in the order written, whose keys are scalars. Any serde format gives one. `Debug` shows only its size.
///
/// If code makes a list or mapping a key, [`Machine::validate`](crate::Machine::validate) refuses it,
/// and it is serialized as text, such as `["a", 1]`.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Section(pub Vec<(Data, Data)>);

/// A value in a [`Section`]. `Debug` shows nothing of it, since any may be a secret.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Data {
    /// `null`.
    Null,
    /// True or false.
    Bool(bool),
    /// A whole number.
    Integer(i64),
    /// Any other number, as [`f64::to_bits`] gives it.
    Float(u64),
    /// Text.
    Text(String),
    /// YAML's `!!binary`.
    Bytes(Vec<u8>),
    /// A list.
    List(Vec<Data>),
    /// A mapping.
    Map(Section),
}

impl Section {
    /// Whether it has no keys.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The value under `key`.
    pub fn get(&self, key: &str) -> Option<&Data> {
        self.0.iter().find(|(name, _)| name.as_str() == Some(key)).map(|(_, value)| value)
    }

    /// A mapping of one key.
    #[doc(hidden)]
    pub fn with(key: &str, value: Data) -> Self {
        Self(vec![(Data::Text(key.into()), value)])
    }

    /// The same entries in the order of their keys, at every depth.
    #[doc(hidden)]
    #[must_use]
    pub fn sorted(self) -> Self {
        let mut entries: Vec<_> = self.0.into_iter().map(|(key, it)| (key, it.sorted())).collect();
        entries.sort_by_cached_key(|(key, _)| key.key_text());
        Self(entries)
    }

    /// The value under `key`, to change.
    #[doc(hidden)]
    pub fn get_mut(&mut self, key: &str) -> Option<&mut Data> {
        self.0.iter_mut().find(|(name, _)| name.as_str() == Some(key)).map(|(_, value)| value)
    }

    /// Takes out the value under `key`.
    #[doc(hidden)]
    pub fn remove(&mut self, key: &str) -> Option<Data> {
        let place = self.0.iter().position(|(name, _)| name.as_str() == Some(key))?;
        Some(self.0.remove(place).1)
    }

    /// Sets `key`. A new key comes last.
    #[doc(hidden)]
    pub fn insert(&mut self, key: &str, value: Data) {
        match self.get_mut(key) {
            Some(earlier) => *earlier = value,
            None => self.0.push((Data::Text(key.into()), value)),
        }
    }

    /// The text under `key`.
    #[doc(hidden)]
    pub fn text(&self, key: &str) -> Option<&str> {
        self.get(key)?.as_str()
    }

    /// The mapping under `key`. Anything else counts as an empty one.
    #[doc(hidden)]
    pub fn section(&self, key: &str) -> &Self {
        static EMPTY: Section = Section(Vec::new());
        self.get(key).and_then(Data::as_section).unwrap_or(&EMPTY)
    }

    /// The list under `key`. Anything else counts as an empty one.
    #[doc(hidden)]
    pub fn list(&self, key: &str) -> &[Data] {
        self.get(key).map_or(&[], Data::items)
    }

    /// The mappings in the list under `key`, each with its index.
    #[doc(hidden)]
    pub fn records<'s>(&'s self, key: &str) -> impl Iterator<Item = (usize, &'s Self)> + use<'s> {
        let items = self.list(key).iter().enumerate();
        items.filter_map(|(index, item)| Some((index, item.as_section()?)))
    }

    /// The entries whose key is text.
    #[doc(hidden)]
    pub fn named(&self) -> impl Iterator<Item = (&str, &Data)> {
        self.0.iter().filter_map(|(key, value)| Some((key.as_str()?, value)))
    }

    /// Adds `later`: mappings merge by key and lists add up. Gives the paths at which the two have
    /// different values; there `later` has won. Unlike between layers, a null gives way to a value.
    pub fn merge(&mut self, later: Self) -> Vec<Path> {
        let mut conflicts = Vec::new();
        self.merge_at(later, &Path::root(), &mut conflicts);
        conflicts
    }

    /// Reports each mapping, from this one at `at` down, that has a list or mapping as a key.
    pub(crate) fn check_keys(&self, at: &mut Vec<Segment>, findings: &mut Findings) {
        if self.0.iter().any(|(key, _)| key.is_collection()) {
            let finding = Finding::error(code::INVALID_VALUE, Path::root().concat(at), COMPLEX_KEY);
            findings.push(finding);
        }
        for (key, value) in self.0.iter().filter(|(_, value)| value.is_collection()) {
            value.check_keys(key.key_text().into(), at, findings);
        }
    }

    fn merge_at(&mut self, later: Self, at: &Path, conflicts: &mut Vec<Path>) {
        let places: HashMap<_, _> =
            self.0.iter().enumerate().map(|(place, (key, _))| (key.clone(), place)).collect();
        for (key, value) in later.0 {
            let Some(&place) = places.get(&key) else {
                self.0.push((key, value));
                continue;
            };
            let here = || at.clone().join(key.key_text());
            match (&mut self.0[place].1, value) {
                (Data::Map(ours), Data::Map(theirs)) => ours.merge_at(theirs, &here(), conflicts),
                (Data::List(ours), Data::List(theirs)) => ours.extend(theirs),
                (ours, theirs) if *ours == theirs => {}
                (_, Data::Null) => {}
                (ours, theirs) => {
                    conflicts.extend((*ours != Data::Null).then(here));
                    *ours = theirs;
                }
            }
        }
    }
}

impl Data {
    /// The text, if this is text.
    pub fn as_str(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            _ => None,
        }
    }

    /// The mapping, if this is one.
    #[doc(hidden)]
    pub fn as_section(&self) -> Option<&Section> {
        match self {
            Self::Map(section) => Some(section),
            _ => None,
        }
    }

    /// The items of a list. Anything else has none.
    #[doc(hidden)]
    pub fn items(&self) -> &[Data] {
        match self {
            Self::List(items) => items,
            _ => &[],
        }
    }

    /// The value under `key`, if this is a mapping.
    #[doc(hidden)]
    pub fn get(&self, key: &str) -> Option<&Data> {
        self.as_section()?.get(key)
    }

    /// How this appears in a path when it is a key.
    pub fn key_text(&self) -> String {
        match self {
            Self::Text(text) => text.clone(),
            Self::Integer(number) => number.to_string(),
            Self::Bool(value) => value.to_string(),
            _ => "?".into(),
        }
    }

    fn sorted(self) -> Self {
        match self {
            Self::Map(section) => Self::Map(section.sorted()),
            Self::List(items) => Self::List(items.into_iter().map(Self::sorted).collect()),
            scalar => scalar,
        }
    }

    fn is_collection(&self) -> bool {
        matches!(self, Self::List(_) | Self::Map(_))
    }

    fn check_keys(&self, step: Segment, at: &mut Vec<Segment>, findings: &mut Findings) {
        at.push(step);
        match self {
            Self::Map(section) => section.check_keys(at, findings),
            Self::List(items) => {
                (0..)
                    .zip(items)
                    .for_each(|(index, it): (usize, _)| it.check_keys(index.into(), at, findings));
            }
            _ => {}
        }
        at.pop();
    }

    /// All of it on one line, much as JSON would have it.
    fn in_flow_style(&self) -> String {
        match self {
            Self::Null => "null".into(),
            Self::Bool(_) | Self::Integer(_) => self.key_text(),
            Self::Float(bits) => format!("{:?}", f64::from_bits(*bits)),
            Self::Text(text) => format!("{text:?}"),
            Self::Bytes(bytes) => format!("b\"{}\"", bytes.escape_ascii()),
            Self::List(items) => {
                format!(
                    "[{}]",
                    items.iter().map(Self::in_flow_style).collect::<Vec<_>>().join(", ")
                )
            }
            Self::Map(Section(entries)) => {
                let entry = |(key, value): &(Self, Self)| {
                    format!("{}: {}", key.in_flow_style(), value.in_flow_style())
                };
                format!("{{{}}}", entries.iter().map(entry).collect::<Vec<_>>().join(", "))
            }
        }
    }
}

/// A date becomes text, and so does a number that takes more than 64 bits.
impl From<&Node<'_>> for Data {
    fn from(node: &Node<'_>) -> Self {
        match &node.value {
            Value::Null => Self::Null,
            Value::Bool(value) => Self::Bool(*value),
            Value::Integer(number) => whole(*number),
            Value::Float(number) => Self::Float(number.to_bits()),
            Value::String(text) | Value::Timestamp(text) => Self::Text(text.to_string()),
            Value::Bytes(bytes) => Self::Bytes(bytes.clone()),
            Value::List(items) => Self::List(items.iter().map(Self::from).collect()),
            Value::Map(_) => Self::Map(node.into()),
        }
    }
}

/// The entries of a mapping. Anything else has none.
impl From<&Node<'_>> for Section {
    fn from(node: &Node<'_>) -> Self {
        Self(node.entries().iter().map(|(key, value)| (key.into(), value.into())).collect())
    }
}

fn whole(number: i128) -> Data {
    number.try_into().map_or_else(|_| Data::Text(number.to_string()), Data::Integer)
}

impl fmt::Debug for Section {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Section({} keys)", self.0.len())
    }
}

impl fmt::Debug for Data {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Data(..)")
    }
}
