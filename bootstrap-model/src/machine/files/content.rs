//! What a file holds, and the encodings in which a document can give it.

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use bootstrap_document::{from_text, gzip};
use serde::de::value::StrDeserializer;
use serde::{Deserialize, Serialize, de};

use crate::{InvalidValue, Remote};

/// What a file holds. It arrives byte for byte, but for the placeholders that the file declares.
#[derive(Clone, PartialEq, Eq)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[cfg_attr(feature = "schemars", schemars(inline, with = "String"))]
#[non_exhaustive]
pub enum Content {
    /// Text.
    Text(String),
    /// Bytes that are not UTF-8.
    Bytes(Vec<u8>),
    /// Gzip data, which the file gets decompressed.
    Gzip(Vec<u8>),
    /// What the machine downloads.
    Remote(Box<Remote>),
}

/// How a document spells a file's content.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub enum Encoding {
    /// Base64, in which white space is ignored.
    #[serde(rename = "base64")]
    Base64,
    /// Gzip data, given with YAML's `!!binary`.
    #[serde(rename = "gzip")]
    Gzip,
    /// Gzip data in base64.
    #[serde(rename = "gzip+base64")]
    GzipBase64,
}

/// As a document spells it, which is also how Cluster API does.
impl FromStr for Encoding {
    type Err = InvalidValue;

    fn from_str(text: &str) -> Result<Self, InvalidValue> {
        Self::deserialize(StrDeserializer::<de::value::Error>::new(text)).map_err(|_| {
            InvalidValue::new("expected `base64`, `gzip` or `gzip+base64`").of("encoding")
        })
    }
}

from_text!(Encoding);

impl Content {
    /// The content that this one spells in `encoding`.
    pub fn decode(self, encoding: Encoding) -> Result<Self, InvalidValue> {
        let mut bytes = match self {
            Self::Text(text) => text.into_bytes(),
            Self::Bytes(bytes) | Self::Gzip(bytes) => bytes,
            Self::Remote(_) => return Err(not_here()),
        };
        if encoding != Encoding::Gzip {
            bytes.retain(|byte| !byte.is_ascii_whitespace());
            bytes = STANDARD
                .decode(bytes)
                .map_err(|_| InvalidValue::new("`content` is not valid base64"))?;
        }
        match encoding {
            Encoding::Base64 => Ok(bytes.into()),
            _ if gzip::is_gzip(&bytes) => Ok(Self::Gzip(bytes)),
            Encoding::Gzip => Err(InvalidValue::new(
                "`content` is not gzip data; base64 text needs `gzip+base64`",
            )),
            _ => Err(InvalidValue::new("`content` is base64, but not of gzip data")),
        }
    }

    /// The bytes of the file. Gzip data is refused if it is damaged, or gives more than `limit` bytes.
    /// So is remote content.
    pub fn bytes(&self, limit: usize) -> Result<Cow<'_, [u8]>, InvalidValue> {
        match self {
            Self::Text(text) => Ok(text.as_bytes().into()),
            Self::Bytes(bytes) => Ok(bytes.into()),
            Self::Gzip(data) => gzip::decompress(data, limit).map(Cow::Owned),
            Self::Remote(_) => Err(not_here()),
        }
    }

    /// The inverse of [`Self::decode`], as text that JSON can hold.
    pub(crate) fn encode(self) -> (Self, Option<Encoding>) {
        match self {
            Self::Text(_) | Self::Remote(_) => (self, None),
            Self::Bytes(bytes) => (Self::Text(STANDARD.encode(bytes)), Some(Encoding::Base64)),
            Self::Gzip(data) => (Self::Text(STANDARD.encode(data)), Some(Encoding::GzipBase64)),
        }
    }
}

fn not_here() -> InvalidValue {
    InvalidValue::new("remote content is known only once the machine has fetched it")
}

impl From<Remote> for Content {
    fn from(remote: Remote) -> Self {
        Self::Remote(Box::new(remote))
    }
}

impl Default for Content {
    fn default() -> Self {
        Self::Text(String::new())
    }
}

impl From<String> for Content {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl From<Box<str>> for Content {
    fn from(text: Box<str>) -> Self {
        Self::Text(text.into())
    }
}

impl From<Cow<'_, str>> for Content {
    fn from(text: Cow<'_, str>) -> Self {
        Self::Text(text.into())
    }
}

/// Bytes that are UTF-8 become text, so that equal content compares equal.
impl From<Vec<u8>> for Content {
    fn from(bytes: Vec<u8>) -> Self {
        String::from_utf8(bytes).map_or_else(|error| Self::Bytes(error.into_bytes()), Self::Text)
    }
}

impl<const N: usize> From<[u8; N]> for Content {
    fn from(bytes: [u8; N]) -> Self {
        Vec::from(bytes).into()
    }
}

impl From<Cow<'_, [u8]>> for Content {
    fn from(bytes: Cow<'_, [u8]>) -> Self {
        bytes.into_owned().into()
    }
}

/// Any borrowed text or bytes: `&str`, `&String`, `&[u8]`, `&[u8; N]`, `&Vec<u8>` or a checked text.
impl<T: AsRef<[u8]> + ?Sized> From<&T> for Content {
    fn from(bytes: &T) -> Self {
        bytes.as_ref().to_vec().into()
    }
}

impl From<&Content> for Content {
    fn from(content: &Content) -> Self {
        content.clone()
    }
}

impl From<&Remote> for Content {
    fn from(remote: &Remote) -> Self {
        remote.clone().into()
    }
}

/// Only the size, since any file may hold a secret.
impl fmt::Debug for Content {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => write!(f, "Text({} bytes)", text.len()),
            Self::Bytes(bytes) => write!(f, "Bytes({} bytes)", bytes.len()),
            Self::Gzip(data) => write!(f, "Gzip({} bytes)", data.len()),
            Self::Remote(remote) => remote.fmt(f),
        }
    }
}

/// As a document spells it: text or binary data, with any [`Encoding`] given beside it.
impl Serialize for Content {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Text(text) => serializer.serialize_str(text),
            Self::Bytes(bytes) | Self::Gzip(bytes) => serializer.serialize_bytes(bytes),
            Self::Remote(remote) => remote.serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for Content {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Visitor;

        impl de::Visitor<'_> for Visitor {
            type Value = Content;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("text")
            }

            fn visit_str<E>(self, text: &str) -> Result<Content, E> {
                Ok(text.into())
            }

            fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Content, E> {
                Ok(bytes.into())
            }
        }

        deserializer.deserialize_str(Visitor)
    }
}
