//! Values that check themselves once, however they are made.

use std::borrow::Cow;
use std::convert::Infallible;

use crate::{Finding, Path, code};

/// Why a value was refused. It says what is expected, and does not repeat the value.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{reason}")]
pub struct InvalidValue {
    reason: Cow<'static, str>,
    is_past_limit: bool,
}

impl InvalidValue {
    /// A refusal for this reason.
    pub fn new(reason: impl Into<Cow<'static, str>>) -> Self {
        Self { reason: reason.into(), is_past_limit: false }
    }

    /// The refusal of a value that is past one of the [limits](crate::limits).
    pub fn past_limit(reason: impl Into<Cow<'static, str>>) -> Self {
        Self { is_past_limit: true, ..Self::new(reason) }
    }

    /// The error for the value at `path`. Its code is `code`, unless a limit was passed.
    pub fn finding(&self, code: &'static str, path: Path) -> Finding {
        let code = if self.is_past_limit { code::LIMIT_EXCEEDED } else { code };
        Finding::error(code, path, self.reason.clone())
    }

    /// Refuses for `reason` unless `holds`.
    pub fn unless(holds: bool, reason: &'static str) -> Result<(), Self> {
        if holds { Ok(()) } else { Err(Self::new(reason)) }
    }
}

/// Lets one `TryInto` bound take both a checked value and the text for one.
impl From<Infallible> for InvalidValue {
    fn from(never: Infallible) -> Self {
        match never {}
    }
}

/// Declares a string type whose `new`, `parse`, `try_from` and `Deserialize` share one check.
///
/// The check is a `fn(&str) -> Result<(), InvalidValue>`. With `secret`, `Debug` hides the text and
/// there is no `Display`. Attributes, such as further derives, pass through. The calling crate
/// must depend on serde.
///
/// ```
/// use bootstrap_document::{InvalidValue, checked_string};
///
/// checked_string! {
///     /// One word.
///     pub struct Word: |text: &str| InvalidValue::unless(!text.contains(' '), "expected one word");
/// }
/// assert!("two words".parse::<Word>().is_err());
/// ```
#[macro_export]
macro_rules! checked_string {
    ($(#[$attribute:meta])* $visibility:vis struct $name:ident: $check:expr;) => {
        $crate::checked_string!(@common $(#[$attribute])* $visibility $name $check);

        impl ::std::fmt::Debug for $name {
            fn fmt(&self, f: &mut ::std::fmt::Formatter<'_>) -> ::std::fmt::Result {
                ::std::fmt::Debug::fmt(&self.0, f)
            }
        }

        impl ::std::fmt::Display for $name {
            fn fmt(&self, f: &mut ::std::fmt::Formatter<'_>) -> ::std::fmt::Result {
                f.pad(&self.0)
            }
        }
    };
    ($(#[$attribute:meta])* $visibility:vis secret struct $name:ident: $check:expr;) => {
        $crate::checked_string!(@common $(#[$attribute])* $visibility $name $check);

        impl ::std::fmt::Debug for $name {
            fn fmt(&self, f: &mut ::std::fmt::Formatter<'_>) -> ::std::fmt::Result {
                f.write_str(concat!(stringify!($name), "(..)"))
            }
        }
    };
    (@common $(#[$attribute:meta])* $visibility:vis $name:ident $check:expr) => {
        $(#[$attribute])*
        #[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
        $visibility struct $name(String);

        impl $name {
            /// Checks `text`, and says what was expected if it does not pass.
            pub fn new(text: impl Into<String>) -> Result<Self, $crate::InvalidValue> {
                let text = text.into();
                ($check)(text.as_str())?;
                Ok(Self(text))
            }

            /// The text.
            pub fn as_str(&self) -> &str {
                &self.0
            }
        }

        impl ::std::ops::Deref for $name {
            type Target = str;

            fn deref(&self) -> &str {
                &self.0
            }
        }

        impl ::std::borrow::Borrow<str> for $name {
            fn borrow(&self) -> &str {
                &self.0
            }
        }

        impl ::std::str::FromStr for $name {
            type Err = $crate::InvalidValue;

            fn from_str(text: &str) -> Result<Self, Self::Err> {
                Self::new(text)
            }
        }

        impl TryFrom<&str> for $name {
            type Error = $crate::InvalidValue;

            fn try_from(text: &str) -> Result<Self, Self::Error> {
                Self::new(text)
            }
        }

        impl TryFrom<String> for $name {
            type Error = $crate::InvalidValue;

            fn try_from(text: String) -> Result<Self, Self::Error> {
                Self::new(text)
            }
        }

        impl From<$name> for String {
            fn from(value: $name) -> String {
                value.0
            }
        }

        impl ::serde::Serialize for $name {
            fn serialize<S: ::serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.serialize_str(&self.0)
            }
        }

        impl<'de> ::serde::Deserialize<'de> for $name {
            fn deserialize<D: ::serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let text = <String as ::serde::Deserialize>::deserialize(deserializer)?;
                Self::new(text).map_err(::serde::de::Error::custom)
            }
        }
    };
}
