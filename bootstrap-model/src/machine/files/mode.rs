//! A file's permissions.

use std::fmt;
use std::str::FromStr;

use bootstrap_document::{from_text, mode};
use serde::{Deserialize, Serialize, de};

use crate::InvalidValue;

/// Permissions, with the setuid, setgid and sticky bits. A document gives them as octal text.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[cfg_attr(feature = "schemars", schemars(with = "String", extend("pattern" = "^(0o)?0*[0-7]{1,4}$")))]
pub struct Mode(u16);

impl Mode {
    /// What a file has if no mode is given.
    pub const FILE: Self = Self(0o644);

    /// The mode with exactly these bits: `Mode::new(0o644)`.
    ///
    /// Setters and `try_from` take text or a number, and refuse a number that seems to lack its `0o`.
    /// Text and this function can state any mode.
    ///
    /// ```
    /// use bootstrap_model::{File, Mode};
    ///
    /// let file = File::new("/etc/app/token", "s3cret")?;
    /// assert_eq!(file.clone().mode("0640")?, file.clone().mode(0o640)?);
    /// assert!(file.clone().mode(600).is_err());
    ///
    /// // 0o620 is 400, which far more often stands for 0o400.
    /// assert!(file.clone().mode(0o620).is_err());
    /// assert_eq!(file.mode("0620")?.mode, Some(Mode::new(0o620)?));
    /// # Ok::<(), bootstrap_model::InvalidValue>(())
    /// ```
    pub fn new(bits: u32) -> Result<Self, InvalidValue> {
        mode::from_bits(bits).map(Self)
    }

    /// The bits.
    pub fn bits(self) -> u16 {
        self.0
    }
}

impl FromStr for Mode {
    type Err = InvalidValue;

    fn from_str(text: &str) -> Result<Self, InvalidValue> {
        mode::from_text(text).map(Self)
    }
}

from_text!(Mode);

/// Refuses a number that seems to lack its `0o`, such as `644`. [`Mode::new`] does not.
impl TryFrom<u32> for Mode {
    type Error = InvalidValue;

    fn try_from(number: u32) -> Result<Self, InvalidValue> {
        mode::from_number(number).map(Self)
    }
}

impl TryFrom<&u32> for Mode {
    type Error = InvalidValue;

    fn try_from(number: &u32) -> Result<Self, InvalidValue> {
        Self::try_from(*number)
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
                text.parse().map_err(|error: InvalidValue| E::custom(error.reason()))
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
