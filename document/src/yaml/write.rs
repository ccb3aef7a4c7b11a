//! Any serde value as block-style YAML.

use std::fmt::{self, Write};
use std::ops::Range;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::ser::{self, Serialize};

use super::{number, quote};
use crate::TIMESTAMP;

/// Parsers look no further than 1,024 characters for the colon after a key.
const LONGEST_SIMPLE_KEY: usize = 1000;

/// Why a value could not be written.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct WriteError(String);

impl ser::Error for WriteError {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self(message.to_string())
    }
}

/// Writes YAML that every [`Dialect`](super::Dialect) reads as the same value.
///
/// ```
/// use bootstrap_document::yaml::Writer;
///
/// let value = serde_json::json!({"content": "two\nlines\n", "permissions": "0644"});
/// assert_eq!(Writer::new().to_string(&value)?, "content: |\n  two\n  lines\npermissions: \"0644\"\n");
/// # Ok::<(), bootstrap_document::yaml::WriteError>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Writer<'h> {
    pub(super) hidden: &'h [&'h str],
    pub(super) find_tag: Option<FindTag>,
    pub(super) is_ascii: bool,
}

/// Gives the place of a text's first template tag.
pub(super) type FindTag = fn(&str) -> Option<Range<usize>>;

impl<'h> Writer<'h> {
    /// A writer that escapes only what YAML needs it to.
    pub fn new() -> Self {
        Self::default()
    }

    /// Escapes these words wherever a string holds them, in any case, so that a program that scans
    /// the raw text, as Jinja does for `{{`, never sees them.
    #[must_use]
    pub fn hiding(self, hidden: &'h [&'h str]) -> Self {
        Self { hidden, ..self }
    }

    /// Escapes every character beyond ASCII, for a way of transport that would damage it.
    #[must_use]
    pub fn in_ascii(self) -> Self {
        Self { is_ascii: true, ..self }
    }

    /// Leaves the tags of a template unescaped, for a program that replaces them in the raw text
    /// before the YAML is parsed. A string with a tag becomes a block scalar where it can, since no
    /// one-line replacement can break out of that.
    #[must_use]
    pub fn keeping_tags(self, find_tag: FindTag) -> Self {
        Self { find_tag: Some(find_tag), ..self }
    }

    /// The document for `value`.
    pub fn to_string<T: Serialize + ?Sized>(self, value: &T) -> Result<String, WriteError> {
        let mut out = String::new();
        self.append(&mut out, value).map(|()| out)
    }

    /// Adds the document for `value` to `out`, which must be empty or end in a line break.
    pub fn append<T: Serialize + ?Sized>(
        self,
        out: &mut String,
        value: &T,
    ) -> Result<(), WriteError> {
        value.serialize(Slot { out, writer: &self, after: After::Nothing, indent: 0 })?;
        out.push('\n');
        Ok(())
    }
}

/// What stands just before the value on its line.
#[derive(Clone, Copy, PartialEq)]
enum After {
    Nothing,
    Dash,
    Colon,
    /// The value is itself a key.
    Indentation,
}

/// The place for one value, whose own lines are indented by `indent`.
struct Slot<'o> {
    out: &'o mut String,
    writer: &'o Writer<'o>,
    after: After,
    indent: usize,
}

impl<'o> Slot<'o> {
    fn start_scalar(&mut self) {
        if self.after == After::Colon {
            self.out.push(' ');
        }
    }

    fn scalar(mut self, value: impl fmt::Display) -> Result<(), WriteError> {
        self.start_scalar();
        write!(self.out, "{value}").map_err(ser::Error::custom)
    }

    fn collection(self, empty: &'static str) -> Result<Collection<'o>, WriteError> {
        match self.after {
            After::Indentation => Err(WriteError("a list or mapping cannot be a key".into())),
            _ => Ok(Collection { slot: self, empty: Some(empty) }),
        }
    }

    /// Opens a mapping with the one key `name`, and gives the place for its value.
    fn variant(self, name: &str) -> Result<Self, WriteError> {
        let mut map = self.collection("{}")?;
        map.key(name)?;
        Ok(Slot { after: After::Colon, indent: map.slot.indent + 2, ..map.slot })
    }
}

struct Collection<'o> {
    slot: Slot<'o>,
    /// What to write at the end, until there is a first entry.
    empty: Option<&'static str>,
}

impl Collection<'_> {
    fn start_entry(&mut self) {
        if self.empty.take().is_none() || self.slot.after == After::Colon {
            quote::new_line(self.slot.out, self.slot.indent);
        }
    }

    fn put<T: Serialize + ?Sized>(&mut self, after: After, value: &T) -> Result<(), WriteError> {
        value.serialize(Slot {
            out: self.slot.out,
            writer: self.slot.writer,
            after,
            indent: self.slot.indent + 2,
        })
    }

    fn item<T: Serialize + ?Sized>(&mut self, item: &T) -> Result<(), WriteError> {
        self.start_entry();
        self.slot.out.push_str("- ");
        self.put(After::Dash, item)
    }

    fn key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<(), WriteError> {
        self.start_entry();
        let start = self.slot.out.len();
        self.put(After::Indentation, key)?;
        if self.slot.out.len() - start > LONGEST_SIMPLE_KEY {
            self.slot.out.insert_str(start, "? ");
            quote::new_line(self.slot.out, self.slot.indent);
        }
        self.slot.out.push(':');
        Ok(())
    }

    fn field<T: Serialize + ?Sized>(&mut self, key: &str, value: &T) -> Result<(), WriteError> {
        self.key(key)?;
        self.put(After::Colon, value)
    }

    fn close(self) -> Result<(), WriteError> {
        self.empty.map_or(Ok(()), |empty| self.slot.scalar(empty))
    }
}

macro_rules! displayed {
    ($($method:ident: $type:ty),*) => {
        $(fn $method(self, value: $type) -> Result<(), WriteError> {
            self.scalar(value)
        })*
    };
}

impl<'o> ser::Serializer for Slot<'o> {
    type Ok = ();
    type Error = WriteError;
    type SerializeSeq = Collection<'o>;
    type SerializeTuple = Collection<'o>;
    type SerializeTupleStruct = Collection<'o>;
    type SerializeTupleVariant = Collection<'o>;
    type SerializeMap = Collection<'o>;
    type SerializeStruct = Collection<'o>;
    type SerializeStructVariant = Collection<'o>;

    displayed! {
        serialize_bool: bool, serialize_i8: i8, serialize_i16: i16, serialize_i32: i32, serialize_i64: i64,
        serialize_i128: i128, serialize_u8: u8, serialize_u16: u16, serialize_u32: u32, serialize_u64: u64,
        serialize_u128: u128
    }

    fn serialize_f32(self, value: f32) -> Result<(), WriteError> {
        self.serialize_f64(value.into())
    }

    fn serialize_f64(self, value: f64) -> Result<(), WriteError> {
        // YAML 1.1 needs the point, and Rust never writes an exponent here.
        match value {
            f64::INFINITY => self.scalar(".inf"),
            f64::NEG_INFINITY => self.scalar("-.inf"),
            _ if value.is_nan() => self.scalar(".nan"),
            _ if value.fract() == 0.0 => self.scalar(format_args!("{value}.0")),
            _ => self.scalar(value),
        }
    }

    fn serialize_char(self, value: char) -> Result<(), WriteError> {
        self.serialize_str(value.encode_utf8(&mut [0; 4]))
    }

    fn serialize_str(mut self, text: &str) -> Result<(), WriteError> {
        self.start_scalar();
        let block_indent = matches!(self.after, After::Dash | After::Colon).then_some(self.indent);
        quote::write(self.out, text, block_indent, self.writer);
        Ok(())
    }

    fn serialize_bytes(mut self, bytes: &[u8]) -> Result<(), WriteError> {
        self.start_scalar();
        self.out.push_str("!!binary \"");
        STANDARD.encode_string(bytes, self.out);
        self.out.push('"');
        Ok(())
    }

    fn serialize_none(self) -> Result<(), WriteError> {
        self.serialize_unit()
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<(), WriteError> {
        value.serialize(self)
    }

    fn serialize_unit(self) -> Result<(), WriteError> {
        self.scalar("null")
    }

    fn serialize_unit_struct(self, _: &str) -> Result<(), WriteError> {
        self.serialize_unit()
    }

    fn serialize_unit_variant(self, _: &str, _: u32, name: &str) -> Result<(), WriteError> {
        self.serialize_str(name)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        self,
        name: &str,
        value: &T,
    ) -> Result<(), WriteError> {
        match (name == TIMESTAMP).then(|| serde_json::to_value(value)) {
            Some(Ok(serde_json::Value::String(date))) if number::is_timestamp(&date) => {
                self.scalar(date)
            }
            _ => value.serialize(self),
        }
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &str,
        _: u32,
        name: &str,
        value: &T,
    ) -> Result<(), WriteError> {
        value.serialize(self.variant(name)?)
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Collection<'o>, WriteError> {
        self.collection("[]")
    }

    fn serialize_tuple(self, _: usize) -> Result<Collection<'o>, WriteError> {
        self.collection("[]")
    }

    fn serialize_tuple_struct(self, _: &str, _: usize) -> Result<Collection<'o>, WriteError> {
        self.collection("[]")
    }

    fn serialize_tuple_variant(
        self,
        _: &str,
        _: u32,
        name: &str,
        _: usize,
    ) -> Result<Collection<'o>, WriteError> {
        self.variant(name)?.collection("[]")
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Collection<'o>, WriteError> {
        self.collection("{}")
    }

    fn serialize_struct(self, _: &str, _: usize) -> Result<Collection<'o>, WriteError> {
        self.collection("{}")
    }

    fn serialize_struct_variant(
        self,
        _: &str,
        _: u32,
        name: &str,
        _: usize,
    ) -> Result<Collection<'o>, WriteError> {
        self.variant(name)?.collection("{}")
    }
}

/// serde has a trait for each kind of collection; they differ only in names.
macro_rules! collections {
    ($($kind:ident::$method:ident($($key:ident)?) => $write:ident;)*) => {
        $(impl ser::$kind for Collection<'_> {
            type Ok = ();
            type Error = WriteError;

            fn $method<T: Serialize + ?Sized>(&mut self, $($key: &'static str,)? value: &T) -> Result<(), WriteError> {
                self.$write($($key,)? value)
            }

            fn end(self) -> Result<(), WriteError> {
                self.close()
            }
        })*
    };
}

collections! {
    SerializeSeq::serialize_element() => item;
    SerializeTuple::serialize_element() => item;
    SerializeTupleStruct::serialize_field() => item;
    SerializeTupleVariant::serialize_field() => item;
    SerializeStruct::serialize_field(key) => field;
    SerializeStructVariant::serialize_field(key) => field;
}

impl ser::SerializeMap for Collection<'_> {
    type Ok = ();
    type Error = WriteError;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<(), WriteError> {
        self.key(key)
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), WriteError> {
        self.put(After::Colon, value)
    }

    fn end(self) -> Result<(), WriteError> {
        self.close()
    }
}
