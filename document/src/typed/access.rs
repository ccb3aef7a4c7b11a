//! The insides of lists, mappings and enums, handed to serde without the nodes that were left out.
//!
//! The methods that take a type rather than a seed are overridden on purpose: a type can be read
//! twice, which is what lets a reading go on.

use std::iter::Enumerate;
use std::slice::Iter;

use serde::de::{
    self, Deserialize, DeserializeSeed, Deserializer, EnumAccess, MapAccess, SeqAccess,
    VariantAccess, Visitor,
};

use super::UnknownKeys;
use super::deserializer::{Place, Reader};
use super::error::Error;
use crate::suggest::{did_you_mean, expected_one_of};
use crate::{Finding, Node, Severity, Value, code};

type Entry<'de> = &'de (Node<'de>, Node<'de>);

/// With more fields than this, a list of them all hides the message.
const LISTED_FIELDS: usize = 25;

impl<'de, 'p> Reader<'de, 'p> {
    fn seeded<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Error> {
        seed.deserialize(self).map_err(|error| self.leave_out(error))
    }

    /// The key or the value of one of this mapping's entries.
    fn part(&'p self, entry: Entry<'de>, node: &'de Node<'de>) -> Self {
        Reader { node, place: Place::Entry(&self.place, &entry.0), run: self.run }
    }
}

pub(super) struct Items<'de, 'p> {
    list: &'p Reader<'de, 'p>,
    rest: Enumerate<Iter<'de, Node<'de>>>,
}

impl<'de, 'p> Items<'de, 'p> {
    pub(super) fn new(list: &'p Reader<'de, 'p>) -> Self {
        Self { list, rest: list.node.items().iter().enumerate() }
    }

    fn advance(&mut self) -> Option<Reader<'de, 'p>> {
        let list = self.list;
        let (index, node) = self.rest.find(|(_, item)| !list.is_left_out(item))?;
        Some(Reader { node, place: Place::Item(&list.place, index), run: list.run })
    }
}

impl<'de> SeqAccess<'de> for Items<'de, '_> {
    type Error = Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Error> {
        self.advance().map(|item| item.seeded(seed)).transpose()
    }

    fn next_element<T: Deserialize<'de>>(&mut self) -> Result<Option<T>, Error> {
        while let Some(item) = self.advance() {
            match item.read() {
                Ok(value) => return Ok(Some(value)),
                Err(_) if self.list.is_full() => return Err(Error::Reported),
                Err(_) => {}
            }
        }
        Ok(None)
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.rest.len())
    }
}

pub(super) struct Entries<'de, 'p> {
    map: &'p Reader<'de, 'p>,
    /// The keys of the struct being read. A map takes any key.
    fields: Option<&'static [&'static str]>,
    rest: Iter<'de, (Node<'de>, Node<'de>)>,
    current: Option<Entry<'de>>,
}

impl<'de, 'p> Entries<'de, 'p> {
    pub(super) fn new(map: &'p Reader<'de, 'p>, fields: Option<&'static [&'static str]>) -> Self {
        Self { map, fields, rest: map.node.entries().iter(), current: None }
    }

    fn advance(&mut self) -> Option<Entry<'de>> {
        self.current = loop {
            let entry @ (key, value) = self.rest.next()?;
            if self.map.is_left_out(key) || self.map.is_left_out(value) {
                continue;
            }
            match self.fields {
                Some(fields) if !fields.contains(&&*key.key_text()) => {
                    self.report_unknown(entry, fields)
                }
                _ => break Some(entry),
            }
        };
        self.current
    }

    #[cold]
    fn report_unknown(&self, entry @ (key, _): Entry<'de>, fields: &[&str]) {
        let run = self.map.run;
        let severity = match run.unknown_keys {
            UnknownKeys::Refuse => Severity::Error,
            UnknownKeys::Warn => Severity::Warning,
            UnknownKeys::Ignore => return,
        };
        if !run.findings.borrow().has_room_for(severity) {
            return;
        }
        run.left_out.borrow_mut().insert(key);
        let path = self.map.part(entry, key).place.path();
        let mut finding =
            Finding::new(severity, code::UNKNOWN_KEY, path, "unknown key").at(key.span);
        finding.help = did_you_mean(&key.key_text(), fields.iter().copied())
            .or_else(|| (fields.len() <= LISTED_FIELDS).then(|| expected_one_of(fields)))
            .map(Into::into);
        run.findings.borrow_mut().push(finding);
    }

    fn value(&mut self) -> Result<Reader<'de, 'p>, Error> {
        let entry = self
            .current
            .take()
            .ok_or_else(|| de::Error::custom("a value was asked for before its key"));
        entry.map(|entry| self.map.part(entry, &entry.1))
    }
}

impl<'de> MapAccess<'de> for Entries<'de, '_> {
    type Error = Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Error> {
        self.advance().map(|entry| self.map.part(entry, &entry.0).seeded(seed)).transpose()
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Error> {
        self.value()?.seeded(seed)
    }

    fn next_value<T: Deserialize<'de>>(&mut self) -> Result<T, Error> {
        self.value()?.read()
    }

    fn next_entry<K: Deserialize<'de>, V: Deserialize<'de>>(
        &mut self,
    ) -> Result<Option<(K, V)>, Error> {
        while let Some(entry @ (key, value)) = self.advance() {
            match (self.map.part(entry, key).read(), self.map.part(entry, value).read()) {
                (Ok(key), Ok(value)) => return Ok(Some((key, value))),
                _ if self.map.is_full() => return Err(Error::Reported),
                _ => {}
            }
        }
        Ok(None)
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.rest.len())
    }
}

/// An enum's variant: a bare name, or a mapping whose one key is the name.
pub(super) struct Variant<'de, 'p> {
    name: Reader<'de, 'p>,
    data: Option<Reader<'de, 'p>>,
}

impl<'de, 'p> Variant<'de, 'p> {
    pub(super) fn new(of: &'p Reader<'de, 'p>, variants: &[&str]) -> Result<Self, Error> {
        match (&of.node.value, of.node.entries()) {
            (_, [(_, data)]) if of.is_left_out(data) => Err(Error::Reported),
            (_, [entry]) => {
                Ok(Self { name: of.part(entry, &entry.0), data: Some(of.part(entry, &entry.1)) })
            }
            (Value::Map(_) | Value::List(_) | Value::Null, _) => {
                Err(de::Error::custom(expected_one_of(variants)))
            }
            _ => Ok(Self { name: *of, data: None }),
        }
    }

    fn data(self) -> Result<Reader<'de, 'p>, Error> {
        self.data.ok_or_else(|| {
            Error::wrong_type("only a name", &"a mapping from this name to its value")
        })
    }
}

impl<'de> EnumAccess<'de> for Variant<'de, '_> {
    type Error = Error;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self), Error> {
        Ok((seed.deserialize(self.name)?, self))
    }
}

impl<'de> VariantAccess<'de> for Variant<'de, '_> {
    type Error = Error;

    fn unit_variant(self) -> Result<(), Error> {
        self.data.map_or(Ok(()), |data| data.read())
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Error> {
        self.data()?.seeded(seed)
    }

    fn tuple_variant<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value, Error> {
        let data = self.data()?;
        data.deserialize_tuple(length, visitor).map_err(|error| data.leave_out(error))
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        let data = self.data()?;
        data.deserialize_struct("", fields, visitor).map_err(|error| data.leave_out(error))
    }
}
