//! The texts, lists and mappings that facts are made of. Each borrows in a constant, and owns what it is given.

use std::borrow::{Borrow, Cow};
use std::collections::BTreeMap;
use std::fmt;
use std::ops::Deref;
use std::str::FromStr;

use bootstrap_document::InvalidValue;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// Text in a fact. `"/opt/bin".into()` makes one.
pub type Text = Cow<'static, str>;

pub(super) const fn text(text: &'static str) -> Text {
    Cow::Borrowed(text)
}

/// A list in a fact.
///
/// ```
/// use bootstrap_convert::Os;
///
/// let mut os = Os::UBUNTU;
/// os.groups.push("docker");
/// assert!(os.groups.has("docker"));
/// ```
#[derive(Clone, Debug, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct List<T: Clone + 'static = Text>(Cow<'static, [T]>);

impl<T: Clone> List<T> {
    /// A list without items.
    pub const EMPTY: Self = Self::of(&[]);

    pub(super) const fn of(items: &'static [T]) -> Self {
        Self(Cow::Borrowed(items))
    }

    /// Adds `item` at the end.
    pub fn push(&mut self, item: impl Into<T>) {
        self.0.to_mut().push(item.into());
    }

    /// Keeps only the items that `is_kept` picks.
    pub fn retain(&mut self, is_kept: impl FnMut(&T) -> bool) {
        self.0.to_mut().retain(is_kept);
    }
}

impl List {
    /// Whether `text` is one of the items.
    pub fn has(&self, text: &str) -> bool {
        self.texts().any(|item| item == text)
    }

    /// The items, in order.
    pub fn texts(&self) -> impl Iterator<Item = &str> + Clone {
        self.0.iter().map(|item| &**item)
    }
}

/// Each render compares its target with a constant, whose lists it usually shares.
impl<T: Clone + PartialEq> PartialEq for List<T> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq::<[T]>(&*self.0, &*other.0) || self.0 == other.0
    }
}

impl<T: Clone> Default for List<T> {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl<T: Clone> Deref for List<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<'l, T: Clone> IntoIterator for &'l List<T> {
    type Item = &'l T;
    type IntoIter = std::slice::Iter<'l, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.iter()
    }
}

impl<T: Clone, Item: Into<T>> FromIterator<Item> for List<T> {
    fn from_iter<I: IntoIterator<Item = Item>>(items: I) -> Self {
        Self(items.into_iter().map(Into::into).collect())
    }
}

/// A mapping in a fact. The order of its entries says nothing.
#[derive(Clone, Debug, Eq)]
pub struct Map<K: Clone + Ord + 'static = Text, V: Clone + Eq + 'static = Text>(
    Cow<'static, [(K, V)]>,
);

impl<K: Clone + Ord, V: Clone + Eq> Map<K, V> {
    /// A mapping without entries.
    pub const EMPTY: Self = Self::of(&[]);

    pub(super) const fn of(entries: &'static [(K, V)]) -> Self {
        Self(Cow::Borrowed(entries))
    }

    /// The value of `key`.
    pub fn get<Q: PartialEq + ?Sized>(&self, key: &Q) -> Option<&V>
    where
        K: Borrow<Q>,
    {
        self.iter().find(|(known, _)| (*known).borrow() == key).map(|(_, value)| value)
    }

    /// Gives `key` this value, in place of any that it had.
    pub fn insert(&mut self, key: impl Into<K>, value: impl Into<V>) {
        let key = key.into();
        self.remove(&key);
        self.0.to_mut().push((key, value.into()));
    }

    /// Takes `key` out.
    pub fn remove<Q: PartialEq + ?Sized>(&mut self, key: &Q)
    where
        K: Borrow<Q>,
    {
        self.0.to_mut().retain(|(known, _)| known.borrow() != key);
    }

    /// The keys, with their values.
    pub fn iter(&self) -> impl Iterator<Item = (&K, &V)> + Clone {
        self.0.iter().map(|(key, value)| (key, value))
    }
}

impl<K: Clone + Ord, V: Clone + Eq> Default for Map<K, V> {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl<K: Clone + Ord, V: Clone + Eq> PartialEq for Map<K, V> {
    fn eq(&self, other: &Self) -> bool {
        let has = |(key, value)| other.get(key) == Some(value);
        std::ptr::eq::<[(K, V)]>(&*self.0, &*other.0)
            || self.0 == other.0
            || self.0.len() == other.0.len() && self.iter().all(has)
    }
}

impl<K: Clone + Ord + Serialize, V: Clone + Eq + Serialize> Serialize for Map<K, V> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.iter().collect::<BTreeMap<_, _>>().serialize(serializer)
    }
}

impl<'de, K, V> Deserialize<'de> for Map<K, V>
where
    K: Clone + Ord + Deserialize<'de>,
    V: Clone + Eq + Deserialize<'de>,
{
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let entries = BTreeMap::deserialize(deserializer)?;
        Ok(Self(entries.into_iter().collect()))
    }
}

/// Gives a type the schema of another, which serde writes in the same way.
macro_rules! schema_as {
    ([$($generics:tt)*] $type:ty => $other:ty) => {
        #[cfg(feature = "schemars")]
        impl<$($generics)*> schemars::JsonSchema for $type {
            fn inline_schema() -> bool {
                true
            }

            fn schema_name() -> Text {
                <$other>::schema_name()
            }

            fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
                <$other>::json_schema(generator)
            }
        }
    };
}

schema_as!([T: Clone + schemars::JsonSchema] List<T> => Vec<T>);
schema_as!([K: Clone + Ord + schemars::JsonSchema, V: Clone + Eq + schemars::JsonSchema] Map<K, V> => BTreeMap<K, V>);
schema_as!([] Release => String);

/// A constant [`List`] of texts.
macro_rules! texts {
    ($($text:expr),* $(,)?) => {
        $crate::target::List::of(const { &[$(std::borrow::Cow::Borrowed($text)),*] })
    };
}

/// A constant [`List`] of anything else.
macro_rules! list {
    ($($item:expr),* $(,)?) => {
        $crate::target::List::of(const { &[$($item),*] })
    };
}

/// A constant [`Map`] to texts, whose keys are literal texts or constants.
macro_rules! map {
    ($($key:literal => $value:expr),* $(,)?) => {
        $crate::target::Map::of(const {
            &[$((std::borrow::Cow::Borrowed($key), std::borrow::Cow::Borrowed($value))),*]
        })
    };
    ($($key:path => $value:expr),* $(,)?) => {
        $crate::target::Map::of(const { &[$(($key, std::borrow::Cow::Borrowed($value))),*] })
    };
}

pub(super) use {list, map, texts};

/// A release of cloud-init, Ignition or Afterburn, such as `22.4`. Later ones compare as greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Release {
    major: u16,
    minor: u16,
}

impl Release {
    /// The release `major`.`minor`.
    pub const fn new(major: u16, minor: u16) -> Self {
        Self { major, minor }
    }
}

impl fmt::Display for Release {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.major, self.minor)
    }
}

/// Takes `22.4`, and `22.4.2` as the same.
impl FromStr for Release {
    type Err = InvalidValue;

    fn from_str(text: &str) -> Result<Self, InvalidValue> {
        let numbers: Result<Vec<_>, _> = text.splitn(4, '.').map(str::parse).collect();
        match numbers.as_deref() {
            Ok(&[major, minor] | &[major, minor, _]) => Ok(Self { major, minor }),
            _ => Err(InvalidValue::new("expected a release, such as \"22.4\"")),
        }
    }
}

impl TryFrom<String> for Release {
    type Error = InvalidValue;

    fn try_from(text: String) -> Result<Self, InvalidValue> {
        text.parse()
    }
}

impl From<Release> for String {
    fn from(release: Release) -> Self {
        release.to_string()
    }
}
