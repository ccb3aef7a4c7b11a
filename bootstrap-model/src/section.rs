//! Keys and values whose meaning only an engine knows.

use std::borrow::Cow;
use std::collections::HashMap;
use std::fmt;

use bootstrap_document::walk::{Event, walk};
use bootstrap_document::{Document, Finding, Findings, Node, Path, Segment, Value, code};
use serde::de::value::SeqAccessDeserializer;
use serde::de::{Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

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

    /// The keys that `value` is serialized as. Fails past the limits on input.
    #[doc(hidden)]
    pub fn of(value: &impl Serialize) -> Result<Self, Finding> {
        Ok(Document::of(value).map_err(Finding::unplaced)?.root().into())
    }

    /// The fields of a machine. Unlike [`Self::of`] this has no limits, which a machine built in code may pass.
    #[doc(hidden)]
    pub fn of_machine(machine: &crate::Machine) -> Self {
        // The items so far of each list or mapping that has not ended, and whether it is a mapping.
        let mut open = vec![(Vec::new(), false)];
        walk(machine, &mut |event| {
            let data = match event {
                Event::Map | Event::List => {
                    return open.push((Vec::new(), matches!(event, Event::Map)));
                }
                Event::OtherKey => return,
                Event::End => match open.pop().unwrap_or_default() {
                    (items, false) => Data::List(items),
                    (items, true) => {
                        let mut items = items.into_iter();
                        Data::Map(Self(
                            std::iter::from_fn(|| items.next().zip(items.next())).collect(),
                        ))
                    }
                },
                Event::Key(text) | Event::Text(text) => Data::Text(text.into()),
                Event::Bytes(bytes) => Data::Bytes(bytes.into()),
                Event::Null => Data::Null,
                Event::Bool(value) => Data::Bool(value),
                Event::Integer(number) => i64::try_from(number).map_or(Data::Null, Data::Integer),
                Event::Float(number) => Data::Float(number.to_bits()),
            };
            if let Some((items, _)) = open.last_mut() {
                items.push(data);
            }
        });
        match open.pop().and_then(|(mut items, _)| items.pop()) {
            Some(Data::Map(fields)) => fields,
            _ => Self::default(),
        }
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

#[cfg(feature = "schemars")]
impl schemars::JsonSchema for Section {
    fn schema_name() -> Cow<'static, str> {
        "Section".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        // Without the mark, an API server would drop every key.
        schemars::json_schema!({"type": "object", "x-kubernetes-preserve-unknown-fields": true})
    }
}

impl Serialize for Section {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(key, value)| match key.is_collection() {
            true => (Cow::Owned(Data::Text(key.in_flow_style())), value),
            false => (Cow::Borrowed(key), value),
        }))
    }
}

impl Serialize for Data {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Null => serializer.serialize_unit(),
            Self::Bool(value) => serializer.serialize_bool(*value),
            Self::Integer(number) => serializer.serialize_i64(*number),
            Self::Float(bits) => serializer.serialize_f64(f64::from_bits(*bits)),
            Self::Text(text) => serializer.serialize_str(text),
            Self::Bytes(bytes) => serializer.serialize_bytes(bytes),
            Self::List(items) => items.serialize(serializer),
            Self::Map(section) => section.serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for Section {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Data::deserialize(deserializer)? {
            Data::Map(section) => Ok(section),
            Data::Null => Ok(Self::default()),
            _ => Err(Error::custom("expected a mapping")),
        }
    }
}

impl<'de> Deserialize<'de> for Data {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(AnyData)
    }
}

struct AnyData;

macro_rules! visits {
    ($($method:ident($type:ty) => $make:expr;)*) => {
        $(fn $method<E: Error>(self, value: $type) -> Result<Data, E> {
            Ok($make(value.into()))
        })*
    };
}

impl<'de> Visitor<'de> for AnyData {
    type Value = Data;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any value")
    }

    visits! {
        visit_bool(bool) => Data::Bool;
        visit_i64(i64) => whole;
        visit_u64(u64) => whole;
        visit_i128(i128) => whole;
        visit_f64(f64) => |number: f64| Data::Float(number.to_bits());
        visit_str(&str) => Data::Text;
        visit_bytes(&[u8]) => Data::Bytes;
    }

    fn visit_unit<E: Error>(self) -> Result<Data, E> {
        Ok(Data::Null)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Data, A::Error> {
        Deserialize::deserialize(SeqAccessDeserializer::new(items)).map(Data::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Data, A::Error> {
        let entries = std::iter::from_fn(|| entries.next_entry().transpose());
        let entries: Vec<(Data, Data)> = entries.collect::<Result<_, _>>()?;
        match entries.iter().any(|(key, _)| key.is_collection()) {
            true => Err(Error::custom(COMPLEX_KEY)),
            false => Ok(Data::Map(Section(entries))),
        }
    }
}
