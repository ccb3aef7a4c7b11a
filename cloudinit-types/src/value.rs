//! Any YAML value, for the keys that have no type.

use std::fmt;
use std::hash::{Hash, Hasher};

use bootstrap_document::{Node, TIMESTAMP};
use indexmap::{Equivalent, IndexMap};
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// Named values, in the order written.
pub type Map<T> = IndexMap<String, T>;

/// Untyped keys and values, in the order written. `mapping.get("key")` finds a key that is text.
pub type Mapping = IndexMap<Value, Value>;

/// A value as cloud-init's YAML loader gives it. `Debug` shows no text, which may be a secret.
#[derive(Clone, Default)]
pub enum Value {
    /// `null`, `~` or nothing.
    #[default]
    Null,
    /// True or false.
    Bool(bool),
    /// A whole number.
    Integer(i128),
    /// Any other number.
    Float(f64),
    /// Text.
    Text(String),
    /// `!!binary` data. `serde_yaml` can neither read nor write it.
    Bytes(Vec<u8>),
    /// An unquoted date or time, as written. Other serde formats take it for text.
    Timestamp(String),
    /// A list.
    List(Vec<Value>),
    /// A mapping.
    Mapping(Box<Mapping>),
}

impl Value {
    /// The text, if this is text.
    pub fn as_str(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            _ => None,
        }
    }
}

macro_rules! conversions {
    ($($type:ty => $variant:ident),*) => {
        $(impl From<$type> for Value {
            fn from(value: $type) -> Self {
                Self::$variant(value.into())
            }
        })*
    };
}

conversions!(bool => Bool, i64 => Integer, f64 => Float, &str => Text, String => Text);
conversions!(Vec<Value> => List, Mapping => Mapping);

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Null, Self::Null) => true,
            (Self::Bool(left), Self::Bool(right)) => left == right,
            (Self::Integer(left), Self::Integer(right)) => left == right,
            (Self::Float(left), Self::Float(right)) => left.total_cmp(right).is_eq(),
            (Self::Text(left), Self::Text(right))
            | (Self::Timestamp(left), Self::Timestamp(right)) => left == right,
            (Self::Bytes(left), Self::Bytes(right)) => left == right,
            (Self::List(left), Self::List(right)) => left == right,
            (Self::Mapping(left), Self::Mapping(right)) => left == right,
            _ => false,
        }
    }
}

impl Eq for Value {}

/// Text hashes as `str` does, so that a `str` can look it up.
impl Hash for Value {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Self::Null => {}
            Self::Bool(value) => value.hash(state),
            Self::Integer(value) => value.hash(state),
            Self::Float(value) => value.to_bits().hash(state),
            Self::Text(text) | Self::Timestamp(text) => text.hash(state),
            Self::Bytes(bytes) => bytes.hash(state),
            Self::List(items) => items.hash(state),
            Self::Mapping(entries) => entries.len().hash(state),
        }
    }
}

impl Equivalent<Value> for str {
    fn equivalent(&self, key: &Value) -> bool {
        key.as_str() == Some(self)
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Null => f.write_str("Null"),
            Self::Bool(value) => value.fmt(f),
            Self::List(items) => items.fmt(f),
            Self::Mapping(entries) => write!(f, "{{{} keys}}", entries.len()),
            _ => f.write_str(".."),
        }
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Null => serializer.serialize_unit(),
            Self::Bool(value) => serializer.serialize_bool(*value),
            Self::Integer(value) => match i64::try_from(*value) {
                Ok(value) => serializer.serialize_i64(value),
                Err(_) => serializer.serialize_i128(*value),
            },
            Self::Float(value) => serializer.serialize_f64(*value),
            Self::Text(text) => serializer.serialize_str(text),
            Self::Bytes(bytes) => serializer.serialize_bytes(bytes),
            Self::Timestamp(date) => serializer.serialize_newtype_struct(TIMESTAMP, date),
            Self::List(items) => items.serialize(serializer),
            Self::Mapping(entries) => entries.serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_newtype_struct(TIMESTAMP, AnyValue { text: date_or_text })
    }
}

/// Some deserializers hand over all text, and not only dates, when asked for a newtype struct.
fn date_or_text(text: String) -> Value {
    if bootstrap_document::yaml::is_timestamp(&text) { Value::Timestamp(text) } else { text.into() }
}

struct AnyValue {
    text: fn(String) -> Value,
}

macro_rules! visits {
    ($($method:ident($type:ty) => $variant:ident),*) => {
        $(fn $method<E: Error>(self, value: $type) -> Result<Value, E> {
            Ok(Value::$variant(value.into()))
        })*
    };
}

impl<'de> Visitor<'de> for AnyValue {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any value")
    }

    visits! {
        visit_bool(bool) => Bool, visit_i64(i64) => Integer, visit_u64(u64) => Integer,
        visit_i128(i128) => Integer, visit_f64(f64) => Float, visit_bytes(&[u8]) => Bytes
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Value, E> {
        Ok((self.text)(text.into()))
    }

    fn visit_unit<E: Error>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_none<E: Error>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, inner: D) -> Result<Value, D::Error> {
        inner.deserialize_any(AnyValue { text: Value::Text })
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Value, A::Error> {
        Deserialize::deserialize(SeqAccessDeserializer::new(items)).map(Value::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, entries: A) -> Result<Value, A::Error> {
        Deserialize::deserialize(MapAccessDeserializer::new(entries)).map(Value::Mapping)
    }
}

impl From<&Node<'_>> for Value {
    fn from(node: &Node<'_>) -> Self {
        use bootstrap_document::Value as Written;
        match &node.value {
            Written::Null => Self::Null,
            Written::Bool(value) => Self::Bool(*value),
            Written::Integer(value) => Self::Integer(*value),
            Written::Float(value) => Self::Float(*value),
            Written::String(text) => Self::Text(text.to_string()),
            Written::Bytes(bytes) => Self::Bytes(bytes.clone()),
            Written::Timestamp(date) => Self::Timestamp(date.to_string()),
            Written::List(items) => Self::List(items.iter().map(Self::from).collect()),
            Written::Map(entries) => Self::Mapping(Box::new(
                entries.iter().map(|(key, value)| (key.into(), value.into())).collect(),
            )),
        }
    }
}
