//! A file's permissions.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize, de};

use crate::InvalidValue;

const EXPECTED: &str = "expected a mode in octal, such as \"0644\" or \"4755\"";

/// Permissions, with the setuid, setgid and sticky bits. A document gives them as octal text.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[cfg_attr(feature = "schemars", schemars(with = "String", extend("pattern" = "^(0o)?0*[0-7]{1,4}$")))]
pub struct Mode(u16);

impl Mode {
    /// What a file has if no mode is given.
    pub const FILE: Self = Self(0o644);

    /// The mode with these bits: `Mode::new(0o644)`.
    pub fn new(bits: u32) -> Result<Self, InvalidValue> {
        u16::try_from(bits)
            .ok()
            .filter(|&bits| bits <= 0o7777)
            .map(Self)
            .ok_or(InvalidValue::new(EXPECTED))
    }

    /// The bits.
    pub fn bits(self) -> u16 {
        self.0
    }
}

impl FromStr for Mode {
    type Err = InvalidValue;

    fn from_str(text: &str) -> Result<Self, InvalidValue> {
        let digits = text.strip_prefix("0o").unwrap_or(text);
        let bits = u32::from_str_radix(digits, 8).ok().filter(|_| !digits.starts_with('+'));
        Self::new(bits.ok_or(InvalidValue::new(EXPECTED))?)
    }
}

impl TryFrom<u32> for Mode {
    type Error = InvalidValue;

    fn try_from(bits: u32) -> Result<Self, InvalidValue> {
        Self::new(bits)
    }
}

/// Four octal digits.
impl fmt::Display for Mode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:04o}", self.0)
    }
}

impl fmt::Debug for Mode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "0o{:o}", self.0)
    }
}

impl Serialize for Mode {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Mode {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Visitor;

        impl de::Visitor<'_> for Visitor {
            type Value = Mode;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a mode in octal, such as \"0644\"")
            }

            fn visit_str<E: de::Error>(self, text: &str) -> Result<Mode, E> {
                text.parse().map_err(E::custom)
            }

            // 420 is 0644 to Ignition and 0420 to chmod, so no guess is safe.
            fn visit_u64<E: de::Error>(self, _: u64) -> Result<Mode, E> {
                Err(E::custom(
                    "a bare number could be octal or decimal; write the mode in octal and in quotes: \"0644\"",
                ))
            }
        }

        deserializer.deserialize_any(Visitor)
    }
}
