//! File permissions.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::InvalidValue;

/// Permission bits, 0 to 0o7777. JSON has them in decimal, so 0644 is written 420.
///
/// Specs before 3.6 ignore the setuid, setgid and sticky bits.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "i64")]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[cfg_attr(feature = "schemars", schemars(!try_from, extend("maximum" = 0o7777)))]
pub struct Mode(u16);

impl Mode {
    /// Refuses bits above 0o7777.
    pub fn new(bits: u32) -> Result<Self, InvalidValue> {
        i64::from(bits).try_into()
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

impl TryFrom<i64> for Mode {
    type Error = InvalidValue;

    fn try_from(bits: i64) -> Result<Self, InvalidValue> {
        u16::try_from(bits).ok().filter(|bits| *bits <= 0o7777).map(Self).ok_or_else(|| {
            InvalidValue::new(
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
