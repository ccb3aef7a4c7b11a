//! One node as a serde `Deserializer`.

use serde::de::{self, Deserialize, Deserializer, Visitor};
use serde::forward_to_deserialize_any;

use super::access::{Entries, Items, Variant};
use super::error::Error;
use super::probe::Wanted;
use super::{Run, TIMESTAMP};
use crate::{Finding, Node, Path, Severity, Value, code};

/// Where a node stands. It lives on the stack, and becomes a [`Path`] only for a finding.
#[derive(Clone, Copy)]
pub(super) enum Place<'p> {
    Base(&'p Path),
    Item(&'p Place<'p>, usize),
    Entry(&'p Place<'p>, &'p Node<'p>),
}

impl Place<'_> {
    pub(super) fn path(&self) -> Path {
        match self {
            Self::Base(path) => (*path).clone(),
            Self::Item(list, index) => list.path().join(*index),
            Self::Entry(map, key) => map.path().join(key.key_text().into_owned()),
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Reader<'de, 'p> {
    pub(super) node: &'de Node<'de>,
    pub(super) place: Place<'p>,
    pub(super) run: &'p Run,
}

impl<'de> Reader<'de, '_> {
    /// Reads the node, again each time that a child is left out.
    pub(super) fn read<T: Deserialize<'de>>(self) -> Result<T, Error> {
        loop {
            match T::deserialize(self) {
                Err(Error::ChildLeftOut) if !self.is_full() => {}
                Err(Error::ChildLeftOut) => return Err(self.leave_out(Error::Reported)),
                result => return result.map_err(|error| self.leave_out(error)),
            }
        }
    }

    /// Reports why the node cannot be read, and gives the error that its parent should see.
    #[cold]
    pub(super) fn leave_out(self, error: Error) -> Error {
        let finding = match error {
            // Without the means to read this node again, the nearest reader above does it.
            Error::ChildLeftOut => return error,
            Error::Reported => None,
            Error::Missing(field) if self.node.get(field).is_some() => None,
            Error::Missing(_) => {
                Some(Finding::error(code::MISSING_KEY, Path::root(), error.to_string()))
            }
            Error::Here(finding) => Some(self.suggest_quotes(finding)),
        };
        if !self.run.left_out.borrow_mut().insert(self.node) {
            return Error::Reported;
        }
        if let Some(mut finding) = finding {
            finding.path = self.place.path();
            self.run.findings.borrow_mut().push(finding);
        }
        Error::ChildLeftOut
    }

    pub(super) fn is_full(&self) -> bool {
        !self.run.findings.borrow().has_room_for(Severity::Error)
    }

    pub(super) fn is_left_out(&self, node: &Node<'_>) -> bool {
        self.run.left_out.borrow().contains(node)
    }

    /// The spelling of a bare scalar, in a dialect where the field decides what it is.
    fn adaptable(&self) -> Option<&'de str> {
        self.node.bare.filter(|_| self.run.typed_by_field && !self.node.is_null())
    }

    /// Adds the remedy where text was expected and missing quotes may have made it something else.
    fn suggest_quotes(self, finding: Finding) -> Finding {
        if finding.help.is_some() || !finding.message.starts_with("expected text") {
            return finding;
        }
        match &self.node.value {
            Value::Map(entries) if entries.len() == 1 => {
                finding.help("if this is text that holds `: `, put it in quotes")
            }
            Value::Bool(_) | Value::Integer(_) | Value::Float(_) | Value::Timestamp(_) => {
                finding.help("put it in quotes")
            }
            _ => finding,
        }
    }

    fn mapping<V: Visitor<'de>>(
        self,
        fields: Option<&'static [&'static str]>,
        visitor: V,
    ) -> Result<V::Value, Error> {
        match &self.node.value {
            Value::Map(_) | Value::Null => visitor.visit_map(Entries::new(&self, fields)),
            other => {
                self.run.wanted.set(Some(fields.map_or(Wanted::Map, Wanted::Record)));
                Err(Error::wrong_type(other.kind(), &visitor))
            }
        }
    }
}

impl<'de> Deserializer<'de> for Reader<'de, '_> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match &self.node.value {
            Value::Null => visitor.visit_unit(),
            Value::Bool(value) => visitor.visit_bool(*value),
            Value::Integer(value) => match (u64::try_from(*value), i64::try_from(*value)) {
                (Ok(value), _) => visitor.visit_u64(value),
                (_, Ok(value)) => visitor.visit_i64(value),
                _ => visitor.visit_i128(*value),
            },
            Value::Float(value) => visitor.visit_f64(*value),
            Value::String(text) | Value::Timestamp(text) => visitor.visit_borrowed_str(text),
            Value::Bytes(bytes) => visitor.visit_borrowed_bytes(bytes),
            Value::List(_) => visitor.visit_seq(Items::new(&self)),
            Value::Map(_) => visitor.visit_map(Entries::new(&self, None)),
        }
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.adaptable().and_then(crate::node::old_boolean) {
            Some(value) => visitor.visit_bool(value),
            None => self.deserialize_any(visitor),
        }
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match (&self.node.value, self.adaptable()) {
            (Value::String(_) | Value::Bytes(_), _) => self.deserialize_any(visitor),
            (_, Some(spelling)) => visitor.visit_borrowed_str(spelling),
            // One that was computed has no spelling of its own.
            (Value::Bool(_) | Value::Integer(_), _) if self.run.typed_by_field => {
                visitor.visit_str(&self.node.key_text())
            }
            _ => Err(Error::wrong_type(self.node.value.kind(), &visitor)),
        }
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        self.deserialize_str(visitor)
    }

    fn deserialize_identifier<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_str(&self.node.key_text())
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        if self.node.is_null() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> Result<V::Value, Error> {
        match &self.node.value {
            Value::Timestamp(date) if name == TIMESTAMP => visitor.visit_borrowed_str(date),
            _ => visitor.visit_newtype_struct(self),
        }
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        if matches!(self.node.value, Value::Null | Value::List(_)) {
            return visitor.visit_seq(Items::new(&self));
        }
        self.run.wanted.set(Some(Wanted::List));
        self.deserialize_any(visitor)
    }

    fn deserialize_tuple<V: Visitor<'de>>(
        self,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, Error> {
        match self.node.items().len() {
            found if found > length => Err(de::Error::invalid_length(found, &visitor)),
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.deserialize_tuple(length, visitor)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        self.mapping(None, visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.mapping(Some(fields), visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        visitor.visit_enum(Variant::new(&self, variants)?)
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_unit()
    }

    forward_to_deserialize_any! {
        i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char bytes byte_buf unit unit_struct
    }
}
