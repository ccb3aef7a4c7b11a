//! The versions of the spec.

use std::str::FromStr;

use crate::InvalidValue;
use crate::spec2::Spec;

/// A stable version of Ignition's spec. Later versions compare as greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Version {
    /// 3.0.0, read by Ignition 2.0 and later.
    V3_0,
    /// 3.1.0, read by Ignition 2.3 and later.
    V3_1,
    /// 3.2.0, read by Ignition 2.7 and later.
    V3_2,
    /// 3.3.0, read by Ignition 2.11 and later.
    V3_3,
    /// 3.4.0, read by Ignition 2.15 and later.
    V3_4,
    /// 3.5.0, read by Ignition 2.20 and later.
    V3_5,
    /// 3.6.0, read by Ignition 2.26 and later.
    V3_6,
}

impl Version {
    /// Every version, oldest first.
    pub const ALL: &[Self] =
        &[Self::V3_0, Self::V3_1, Self::V3_2, Self::V3_3, Self::V3_4, Self::V3_5, Self::V3_6];
    /// The newest version.
    pub const LATEST: Self = Self::V3_6;
    const NAMES: &[&str] = &["3.0.0", "3.1.0", "3.2.0", "3.3.0", "3.4.0", "3.5.0", "3.6.0"];

    /// The version as a config spells it, such as `3.4.0`.
    pub fn as_str(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    /// The version 3.`minor`, if there is one.
    pub(crate) fn from_minor(minor: usize) -> Option<Self> {
        Self::ALL.get(minor).copied()
    }
}

/// Takes three numbers, as in `3.4.0`. The error says what a 2.x or experimental version is.
impl FromStr for Version {
    type Err = InvalidValue;

    fn from_str(text: &str) -> Result<Self, InvalidValue> {
        let (release, label) = text.split_once('-').unwrap_or((text, ""));
        let number = |digits: &str| digits.parse::<usize>().ok().filter(|_| !digits.contains('+'));
        let mut numbers = release.split('.').map(number);
        let reason = match [numbers.next(), numbers.next(), numbers.next(), numbers.next()] {
            _ if Spec::named(text).is_some() => {
                "this is spec 2, made for Container Linux; Flatcar translates it at boot, and any \
                 other Ignition refuses it"
            }
            [Some(Some(1 | 2)), ..] => {
                "this spec was made for Container Linux, and of those only 2.0.0 to 2.4.0 can be \
                 translated; expected one of them, or 3.0.0 to 3.6.0"
            }
            _ if label == "experimental" => {
                "an experimental spec changes without notice, and Ignition refuses it once it has \
                 become stable; use a stable one, 3.0.0 to 3.6.0"
            }
            [Some(Some(major)), Some(Some(minor)), Some(Some(patch)), None] => {
                match Self::from_minor(minor) {
                    Some(version) if (major, patch, label) == (3, 0, "") => return Ok(version),
                    _ => "this is not a known spec; expected 3.0.0 to 3.6.0",
                }
            }
            _ => "expected a spec version of three numbers, 3.0.0 to 3.6.0",
        };
        Err(InvalidValue::new(reason))
    }
}

written_as_text!(Version, "A stable version of Ignition's spec.", Self::NAMES);
