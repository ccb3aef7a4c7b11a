//! Values that have more than one spelling, or that must not be shown.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::{Deref, DerefMut};

use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::{Deserialize, Deserializer, Serialize, de};

use super::record::settings;

/// Text that may hold a secret, and that `Debug` therefore hides.
#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Sensitive(String);

impl Deref for Sensitive {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl<T: Into<String>> From<T> for Sensitive {
    fn from(text: T) -> Self {
        Self(text.into())
    }
}

impl fmt::Debug for Sensitive {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Sensitive({} bytes)", self.0.len())
    }
}

settings! {
    /// One option of a program.
    pub struct Arg {} required {
        /// Its name, without dashes in front.
        name: String,
        /// Its value, which may be empty.
        value: Sensitive,
    }
}

impl Arg {
    /// The option `--name=value`.
    pub fn new(name: impl Into<String>, value: impl Into<Sensitive>) -> Self {
        Self { name: name.into(), value: value.into() }
    }
}

/// A program's options. Up to v1beta1 they are written as a mapping, which is read in name order.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(transparent)]
pub struct Args(Vec<Arg>);

impl Deref for Args {
    type Target = Vec<Arg>;

    fn deref(&self) -> &Vec<Arg> {
        &self.0
    }
}

impl DerefMut for Args {
    fn deref_mut(&mut self) -> &mut Vec<Arg> {
        &mut self.0
    }
}

impl<'de> Deserialize<'de> for Args {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        struct Visitor;

        impl<'de> de::Visitor<'de> for Visitor {
            type Value = Vec<Arg>;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a list of names with values, or a mapping")
            }

            fn visit_seq<A: de::SeqAccess<'de>>(self, list: A) -> Result<Vec<Arg>, A::Error> {
                Vec::deserialize(SeqAccessDeserializer::new(list))
            }

            fn visit_map<A: de::MapAccess<'de>>(self, map: A) -> Result<Vec<Arg>, A::Error> {
                let sorted: BTreeMap<String, Option<Sensitive>> =
                    Deserialize::deserialize(MapAccessDeserializer::new(map))?;
                // The API server drops a key whose value is null.
                let args = sorted.into_iter();
                Ok(args.filter_map(|(name, value)| Some(Arg { name, value: value? })).collect())
            }
        }

        from.deserialize_any(Visitor).map(Self)
    }
}

/// One of Go's durations, such as `1h30m`, in whole seconds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Duration(pub(crate) u64);

impl Duration {
    const UNITS: [(&str, f64); 7] = [
        ("h", 3600.0),
        ("m", 60.0),
        ("s", 1.0),
        ("ms", 1e-3),
        ("us", 1e-6),
        ("\u{b5}s", 1e-6),
        ("ns", 1e-9),
    ];

    fn parse(text: &str) -> Option<Self> {
        if text == "0" {
            return Some(Self(0));
        }
        let in_number = |c: char| c.is_ascii_digit() || c == '.';
        let (mut rest, mut seconds) = (text, 0.0);
        loop {
            let (number, tail) = rest.split_at(rest.find(|c| !in_number(c))?);
            let (unit, tail) = tail.split_at(tail.find(in_number).unwrap_or(tail.len()));
            let (_, scale) = Self::UNITS.iter().find(|(name, _)| *name == unit)?;
            seconds += number.parse::<f64>().ok()? * scale;
            rest = tail;
            if rest.is_empty() {
                return (seconds <= f64::from(i32::MAX)).then_some(Self(seconds as u64));
            }
        }
    }

    pub(super) fn seconds(self) -> u32 {
        u32::try_from(self.0).unwrap_or(u32::MAX)
    }
}

impl fmt::Display for Duration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.0 / 3600, self.0 / 60 % 60, self.0 % 60) {
            (0, 0, seconds) => write!(f, "{seconds}s"),
            (0, minutes, seconds) => write!(f, "{minutes}m{seconds}s"),
            (hours, minutes, seconds) => write!(f, "{hours}h{minutes}m{seconds}s"),
        }
    }
}

impl<'de> Deserialize<'de> for Duration {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        Self::parse(&String::deserialize(from)?)
            .ok_or_else(|| de::Error::custom("expected a duration such as `90s`, `20m` or `1h30m`"))
    }
}
