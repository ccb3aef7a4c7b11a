//! Faultless JSON straight into a type, with no tree between.
//!
//! serde_json alone takes more than the tree's reader does: a list for a struct, and any number of
//! values. The wrappers here give up on whatever is not plainly right, and leave it to the tree.

use std::fmt;

use serde::de::value::BorrowedStrDeserializer;
use serde::de::{self, DeserializeOwned, DeserializeSeed, Deserializer, Error, Visitor};

use crate::limits;

/// Reads JSON as a `T` at serde_json's own speed, showing `on_key` each key.
///
/// `on_key` answers whether the key's value is text without control characters, such as a URL. The
/// end of such text can be found several times faster.
///
/// `None` means only that the text needs a [`Document`](crate::Document), which can say what is
/// wrong, if anything: nulls, derived enums and keys with escapes are left to it too. For unknown
/// keys to be noticed, `T` must deny them.
pub fn read_direct<T: DeserializeOwned>(text: &str, on_key: impl FnMut(&str) -> bool) -> Option<T> {
    limits::check_size(text.as_bytes()).ok()?;
    let mut parser = serde_json::Deserializer::from_str(text);
    let value = T::deserialize(Strict(
        &mut parser,
        &mut Run { values: 1, on_key, expects_one_line: false },
    ))
    .ok()?;
    parser.end().ok().map(|()| value)
}

struct Run<K> {
    values: usize,
    on_key: K,
    expects_one_line: bool,
}

impl<K> Run<K> {
    fn count<E: Error>(&mut self) -> Result<(), E> {
        self.values += 1;
        if self.values > limits::VALUES { Err(give_up()) } else { Ok(()) }
    }
}

#[cold]
fn give_up<E: Error>() -> E {
    E::custom("this needs the tree")
}

/// serde_json finds the end of bytes with vector instructions, but then lets through the raw control
/// characters that JSON forbids. Refusing escaped ones as well makes up for that.
struct OneLine<V>(V);

impl<'de, V: Visitor<'de>> Visitor<'de> for OneLine<V> {
    type Value = V::Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.expecting(f)
    }

    fn visit_bytes<E: Error>(self, bytes: &[u8]) -> Result<V::Value, E> {
        let lowest = bytes.iter().fold(u8::MAX, |lowest, &byte| lowest.min(byte));
        match str::from_utf8(bytes) {
            Ok(text) if lowest >= b' ' => self.0.visit_str(text),
            _ => Err(give_up()),
        }
    }
}

/// Wraps each of serde's roles in turn, so that the rules reach every level.
struct Strict<'r, T, K>(T, &'r mut Run<K>);

macro_rules! pass_on {
    ($($method:ident)*) => {$(
        #[inline]
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, D::Error> {
            self.0.$method(visitor)
        }
    )*};
}

impl<'de, D: Deserializer<'de>, K: FnMut(&str) -> bool> Deserializer<'de> for Strict<'_, D, K> {
    type Error = D::Error;

    pass_on! {
        deserialize_bool deserialize_str deserialize_i32 deserialize_i64
        deserialize_u16 deserialize_u32 deserialize_u64
    }

    #[inline]
    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, D::Error> {
        if self.1.expects_one_line {
            self.0.deserialize_bytes(OneLine(visitor))
        } else {
            self.0.deserialize_string(visitor)
        }
    }

    #[inline]
    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, D::Error> {
        self.0.deserialize_option(Strict(visitor, self.1))
    }

    #[inline]
    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, D::Error> {
        self.0.deserialize_seq(Strict(visitor, self.1))
    }

    #[inline]
    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, D::Error> {
        self.0.deserialize_map(Strict(visitor, self.1))
    }

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, D::Error> {
        Err(give_up())
    }

    serde::forward_to_deserialize_any! {
        i8 i16 i128 u8 u128 f32 f64 char bytes byte_buf unit unit_struct newtype_struct tuple
        tuple_struct map enum identifier ignored_any
    }
}

impl<'de, V: Visitor<'de>, K: FnMut(&str) -> bool> Visitor<'de> for Strict<'_, V, K> {
    type Value = V::Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.expecting(f)
    }

    #[inline]
    fn visit_some<D: Deserializer<'de>>(self, value: D) -> Result<V::Value, D::Error> {
        self.0.visit_some(Strict(value, self.1))
    }

    #[inline]
    fn visit_seq<A: de::SeqAccess<'de>>(self, items: A) -> Result<V::Value, A::Error> {
        self.0.visit_seq(Items { list: Strict(items, self.1), asked_for: 0 })
    }

    #[inline]
    fn visit_map<A: de::MapAccess<'de>>(self, entries: A) -> Result<V::Value, A::Error> {
        self.0.visit_map(Strict(entries, self.1))
    }
}

impl<'de, S: DeserializeSeed<'de>, K: FnMut(&str) -> bool> DeserializeSeed<'de>
    for Strict<'_, S, K>
{
    type Value = S::Value;

    #[inline]
    fn deserialize<D: Deserializer<'de>>(self, value: D) -> Result<S::Value, D::Error> {
        self.1.count()?;
        self.0.deserialize(Strict(value, self.1))
    }
}

struct Items<'r, A, K> {
    list: Strict<'r, A, K>,
    asked_for: usize,
}

impl<'de, A: de::SeqAccess<'de>, K: FnMut(&str) -> bool> de::SeqAccess<'de> for Items<'_, A, K> {
    type Error = A::Error;

    #[inline]
    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, A::Error> {
        self.asked_for += 1;
        if self.asked_for > limits::ITEMS {
            return Err(give_up());
        }
        self.list.0.next_element_seed(Strict(seed, self.list.1))
    }
}

impl<'de, A: de::MapAccess<'de>, K: FnMut(&str) -> bool> de::MapAccess<'de> for Strict<'_, A, K> {
    type Error = A::Error;

    #[inline]
    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, A::Error> {
        let Some(key) = self.0.next_key::<&str>()? else { return Ok(None) };
        self.1.count()?;
        self.1.expects_one_line = (self.1.on_key)(key);
        seed.deserialize(BorrowedStrDeserializer::new(key)).map(Some)
    }

    #[inline]
    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, A::Error> {
        self.0.next_value_seed(Strict(seed, self.1))
    }
}
