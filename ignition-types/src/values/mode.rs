//! File permissions.

use std::fmt;
use std::str::FromStr;

use bootstrap_document::{from_text, mode};
use serde::{Deserialize, Deserializer, Serialize, de};

use crate::InvalidValue;

/// Permission bits, 0 to 0o7777. JSON has them in decimal, so 0644 is written 420.
///
/// Specs before 3.6 ignore the setuid, setgid and sticky bits.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[cfg_attr(feature = "schemars", schemars(extend("maximum" = 0o7777)))]
pub struct Mode(u16);

impl Mode {
    /// Exactly these bits, unless they are above 0o7777.
    pub fn new(bits: u32) -> Result<Self, InvalidValue> {
        mode::from_bits(bits).map(Self)
    }

    /// The bits.
    pub fn bits(self) -> u32 {
        self.0.into()
    }

    /// Whether the setuid, setgid or sticky bit is set.
    pub(crate) fn has_special_bits(self) -> bool {
        self != self.without_special_bits()
    }

    /// The mode as a spec before 3.6 applies it.
    #[must_use]
    pub(crate) fn without_special_bits(self) -> Self {
        Self(self.0 & 0o777)
    }
}

/// Takes octal text, such as `0640`.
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

impl<'de> Deserialize<'de> for Mode {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let bits = u32::try_from(i64::deserialize(from)?).ok();
        bits.and_then(|bits| Self::new(bits).ok()).ok_or_else(|| {
            de::Error::custom(
                "expected a mode from 0 to 4095, in decimal: 0644 is 420, 0755 is 493",
            )
        })
    }
}

impl fmt::Debug for Mode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:#o}", self.0)
    }
}
