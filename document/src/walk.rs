//! Any serialisable value as a series of events, without building its tree.

use std::fmt;

use serde::Serialize;
use serde::ser::{self, Impossible};

use crate::limits;

/// One step of a walk. It has no `Debug`, since any text may be a secret.
#[derive(Clone, Copy)]
#[expect(missing_debug_implementations)]
pub enum Event<'a> {
    /// The start of a mapping, whose keys and values then alternate.
    Map,
    List,
    /// The end of the innermost mapping or list.
    End,
    Key(&'a str),
    /// The next event is a key that is not text.
    OtherKey,
    Text(&'a str),
    Bytes(&'a [u8]),
    Null,
    Bool(bool),
    Integer(i128),
    Float(f64),
}

/// Hands each event of `value` to `sink`, in the order in which a writer would write them. Fails
/// on a tuple struct, and on a variant with several fields: neither the model nor an engine's types have one.
pub fn walk(value: &impl Serialize, sink: &mut impl FnMut(Event<'_>)) -> Option<()> {
    value.serialize(&mut Walker { sink, is_key: false }).ok()
}

/// The limit on input that the text of `value` would pass, if any.
pub fn passed_limit(value: &impl Serialize) -> Option<String> {
    let (mut values, mut most_items, mut open) = (0, 0, Vec::<(bool, usize)>::new());
    walk(value, &mut |event| match event {
        Event::OtherKey => {}
        Event::End => {
            let (is_map, count) = open.pop().unwrap_or_default();
            most_items = most_items.max(if is_map { count / 2 } else { count });
        }
        _ => {
            values += 1;
            open.last_mut().into_iter().for_each(|(_, count)| *count += 1);
            if matches!(event, Event::Map | Event::List) {
                open.push((matches!(event, Event::Map), 0));
            }
        }
    });
    if most_items > limits::ITEMS {
        return Some(format!("{} entries in one list", limits::ITEMS));
    }
    (values > limits::VALUES).then(|| format!("{} values", limits::VALUES))
}

struct Walker<'s, S> {
    sink: &'s mut S,
    is_key: bool,
}

impl<S: FnMut(Event<'_>)> Walker<'_, S> {
    fn emit(&mut self, event: Event<'_>) -> fmt::Result {
        match (std::mem::take(&mut self.is_key), event) {
            (true, Event::Text(key)) => (self.sink)(Event::Key(key)),
            (true, _) => [Event::OtherKey, event].into_iter().for_each(&mut *self.sink),
            (false, _) => (self.sink)(event),
        }
        Ok(())
    }

    fn open(&mut self, event: Event<'_>) -> Result<&mut Self, fmt::Error> {
        self.emit(event).map(|()| self)
    }
}

macro_rules! scalars {
    ($($event:ident: $($method:ident($type:ty)),*;)*) => {
        $($(fn $method(self, value: $type) -> fmt::Result {
            self.emit(Event::$event(value.into()))
        })*)*
    };
}

impl<S: FnMut(Event<'_>)> ser::Serializer for &mut Walker<'_, S> {
    type Ok = ();
    type Error = fmt::Error;
    type SerializeSeq = Self;
    type SerializeTuple = Self;
    type SerializeMap = Self;
    type SerializeStruct = Self;
    type SerializeTupleStruct = Impossible<(), fmt::Error>;
    type SerializeTupleVariant = Impossible<(), fmt::Error>;
    type SerializeStructVariant = Impossible<(), fmt::Error>;

    scalars! {
        Bool: serialize_bool(bool);
        Integer: serialize_i8(i8), serialize_i16(i16), serialize_i32(i32), serialize_i64(i64), serialize_i128(i128);
        Integer: serialize_u8(u8), serialize_u16(u16), serialize_u32(u32), serialize_u64(u64);
        Float: serialize_f32(f32), serialize_f64(f64);
        Text: serialize_str(&str);
        Bytes: serialize_bytes(&[u8]);
    }

    fn serialize_char(self, value: char) -> fmt::Result {
        self.serialize_str(value.encode_utf8(&mut [0; 4]))
    }

    fn serialize_none(self) -> fmt::Result {
        self.emit(Event::Null)
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> fmt::Result {
        value.serialize(self)
    }

    fn serialize_unit(self) -> fmt::Result {
        self.emit(Event::Null)
    }

    fn serialize_unit_struct(self, _: &str) -> fmt::Result {
        self.emit(Event::Null)
    }

    fn serialize_unit_variant(self, _: &str, _: u32, variant: &str) -> fmt::Result {
        self.serialize_str(variant)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &str, value: &T) -> fmt::Result {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &str,
        _: u32,
        variant: &str,
        value: &T,
    ) -> fmt::Result {
        self.open(Event::Map)?.emit(Event::Key(variant))?;
        value.serialize(&mut *self)?;
        self.emit(Event::End)
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Self, fmt::Error> {
        self.open(Event::List)
    }

    fn serialize_tuple(self, _: usize) -> Result<Self, fmt::Error> {
        self.open(Event::List)
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Self, fmt::Error> {
        self.open(Event::Map)
    }

    fn serialize_struct(self, _: &str, _: usize) -> Result<Self, fmt::Error> {
        self.open(Event::Map)
    }

    fn serialize_tuple_struct(self, _: &str, _: usize) -> Refused {
        Err(fmt::Error)
    }

    fn serialize_tuple_variant(self, _: &str, _: u32, _: &str, _: usize) -> Refused {
        Err(fmt::Error)
    }

    fn serialize_struct_variant(self, _: &str, _: u32, _: &str, _: usize) -> Refused {
        Err(fmt::Error)
    }
}

type Refused = Result<Impossible<(), fmt::Error>, fmt::Error>;

macro_rules! compounds {
    ($($name:ident { $($method:item)* })*) => {
        $(impl<S: FnMut(Event<'_>)> ser::$name for &mut Walker<'_, S> {
            type Ok = ();
            type Error = fmt::Error;

            $($method)*

            fn end(self) -> fmt::Result {
                self.emit(Event::End)
            }
        })*
    };
}

compounds! {
    SerializeSeq {
        fn serialize_element<T: Serialize + ?Sized>(&mut self, item: &T) -> fmt::Result {
            item.serialize(&mut **self)
        }
    }
    SerializeTuple {
        fn serialize_element<T: Serialize + ?Sized>(&mut self, item: &T) -> fmt::Result {
            item.serialize(&mut **self)
        }
    }
    SerializeMap {
        fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> fmt::Result {
            self.is_key = true;
            key.serialize(&mut **self)
        }

        fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> fmt::Result {
            value.serialize(&mut **self)
        }
    }
    SerializeStruct {
        fn serialize_field<T: Serialize + ?Sized>(&mut self, key: &'static str, value: &T) -> fmt::Result {
            self.emit(Event::Key(key))?;
            value.serialize(&mut **self)
        }
    }
}
