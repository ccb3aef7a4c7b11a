//! Sections to and from any serde format, and from typed values.

use std::borrow::Cow;
use std::fmt;

use bootstrap_document::walk::{Event, walk};
use bootstrap_document::{Document, Finding};
use serde::de::value::SeqAccessDeserializer;
use serde::de::{Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{COMPLEX_KEY, Data, Section, whole};

impl Section {
    /// The keys that `value` is serialized as. Fails past the limits on input.
    #[doc(hidden)]
    pub fn of(value: &impl Serialize) -> Result<Self, Finding> {
        Ok(Document::of(value).map_err(Finding::unplaced)?.root().into())
    }

    /// The fields of a machine. Unlike [`Self::of`] this has no limits, which a machine built in code may pass.
    #[doc(hidden)]
    pub fn of_machine(machine: &crate::Machine) -> Self {
        // For each list or mapping that has not ended: where its items start, and whether it is a mapping.
        let (mut items, mut open) = (Vec::new(), Vec::new());
        walk(machine, &mut |event| {
            let data = match event {
                Event::Map | Event::List => {
                    return open.push((items.len(), matches!(event, Event::Map)));
                }
                Event::OtherKey => return,
                Event::End => match open.pop().unwrap_or_default() {
                    (start, false) => Data::List(items.split_off(start)),
                    (start, true) => {
                        let mut own = items.drain(start..);
                        let mut entries = Vec::with_capacity(own.len() / 2);
                        entries.extend(std::iter::from_fn(|| own.next().zip(own.next())));
                        Data::Map(Self(entries))
                    }
                },
                Event::Key(text) | Event::Text(text) => Data::Text(text.into()),
                Event::Bytes(bytes) => Data::Bytes(bytes.into()),
                Event::Null => Data::Null,
                Event::Bool(value) => Data::Bool(value),
                Event::Integer(number) => whole(number),
                Event::Float(number) => Data::Float(number.to_bits()),
            };
            items.push(data);
        });
        match items.pop() {
            Some(Data::Map(fields)) => fields,
            _ => Self::default(),
        }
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
