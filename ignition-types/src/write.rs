//! A config as compact JSON.
//!
//! serde_json looks for escapes one byte at a time, and most of a config is data URLs that have
//! none. This serializer copies such text whole, and hands serde_json the rest.

use std::fmt::{self, Write};

use serde::Serialize;
use serde::ser::{Impossible, SerializeSeq, SerializeStruct, Serializer};

use crate::Config;

impl Config {
    /// The config as compact JSON, without what is unset. It is not validated.
    #[expect(clippy::expect_used, reason = "a config holds only what the writer takes")]
    pub fn to_json(&self) -> String {
        let sources = self.storage.files.iter().filter_map(|file| file.contents.source.as_ref());
        let estimate: usize = sources.map(|source| source.len() + 128).sum();
        let mut writer = Writer(String::with_capacity(estimate + 4096));
        self.serialize(&mut writer).expect("a config can be written as JSON");
        writer.0
    }
}

struct Writer(String);

impl Writer {
    fn separate(&mut self) {
        if !self.0.ends_with(['{', '[']) {
            self.0.push(',');
        }
    }
}

macro_rules! displayed {
    ($($method:ident($type:ty))*) => {$(
        fn $method(self, value: $type) -> fmt::Result {
            write!(self.0, "{value}")
        }
    )*};
}

macro_rules! in_no_config {
    ($($method:ident($($argument:ty),*) -> $output:ty;)*) => {$(
        fn $method(self, $(_: $argument),*) -> Result<$output, fmt::Error> {
            Err(fmt::Error)
        }
    )*};
}

type Never = Impossible<(), fmt::Error>;

impl Serializer for &mut Writer {
    type Ok = ();
    type Error = fmt::Error;
    type SerializeSeq = Self;
    type SerializeStruct = Self;
    type SerializeMap = Never;
    type SerializeTuple = Never;
    type SerializeTupleStruct = Never;
    type SerializeTupleVariant = Never;
    type SerializeStructVariant = Never;

    displayed! {
        serialize_bool(bool) serialize_i8(i8) serialize_i16(i16) serialize_i32(i32) serialize_i64(i64)
        serialize_u8(u8) serialize_u16(u16) serialize_u32(u32) serialize_u64(u64)
    }

    in_no_config! {
        serialize_f32(f32) -> ();
        serialize_f64(f64) -> ();
        serialize_char(char) -> ();
        serialize_bytes(&[u8]) -> ();
        serialize_none() -> ();
        serialize_unit() -> ();
        serialize_unit_struct(&str) -> ();
        serialize_unit_variant(&str, u32, &str) -> ();
        serialize_map(Option<usize>) -> Never;
        serialize_tuple(usize) -> Never;
        serialize_tuple_struct(&str, usize) -> Never;
        serialize_tuple_variant(&str, u32, &str, usize) -> Never;
        serialize_struct_variant(&str, u32, &str, usize) -> Never;
    }

    fn serialize_newtype_variant<T: ?Sized>(self, _: &str, _: u32, _: &str, _: &T) -> fmt::Result {
        Err(fmt::Error)
    }

    fn serialize_str(self, text: &str) -> fmt::Result {
        // Without branches, so that the compiler can use vector instructions.
        let escapes = |any, byte| any | (byte < b' ') | (byte == b'"') | (byte == b'\\');
        if text.bytes().fold(false, escapes) {
            self.0.push_str(&serde_json::to_string(text).map_err(|_| fmt::Error)?);
        } else {
            self.0.extend(["\"", text, "\""]);
        }
        Ok(())
    }

    fn serialize_some<T: ?Sized + Serialize>(self, value: &T) -> fmt::Result {
        value.serialize(self)
    }

    fn serialize_newtype_struct<T: ?Sized + Serialize>(self, _: &str, value: &T) -> fmt::Result {
        value.serialize(self)
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Self, fmt::Error> {
        self.0.push('[');
        Ok(self)
    }

    fn serialize_struct(self, _: &str, _: usize) -> Result<Self, fmt::Error> {
        self.0.push('{');
        Ok(self)
    }
}

impl SerializeSeq for &mut Writer {
    type Ok = ();
    type Error = fmt::Error;

    fn serialize_element<T: ?Sized + Serialize>(&mut self, item: &T) -> fmt::Result {
        self.separate();
        item.serialize(&mut **self)
    }

    fn end(self) -> fmt::Result {
        self.0.write_char(']')
    }
}

impl SerializeStruct for &mut Writer {
    type Ok = ();
    type Error = fmt::Error;

    fn serialize_field<T: ?Sized + Serialize>(&mut self, key: &str, value: &T) -> fmt::Result {
        self.separate();
        self.0.extend(["\"", key, "\":"]);
        value.serialize(&mut **self)
    }

    fn end(self) -> fmt::Result {
        self.0.write_char('}')
    }
}
