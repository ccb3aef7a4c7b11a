//! Values that check themselves once, however they are made.

use std::borrow::Cow;
use std::convert::Infallible;
use std::fmt;

use crate::{Finding, Findings, Path, code};

/// Why a value was refused. It says what kind of value that was and what is expected, and does not
/// repeat the value. `?` turns it into [`Findings`].
///
/// ```
/// use bootstrap_document::{Findings, InvalidValue};
///
/// let error = InvalidValue::new("expected a number").of("port");
/// assert_eq!(error.to_string(), "invalid port: expected a number");
/// assert_eq!(Findings::from(error).to_string(), "error[invalid-value]: invalid port: expected a number");
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InvalidValue {
    kind: Option<Cow<'static, str>>,
    reason: Cow<'static, str>,
    is_past_limit: bool,
}

impl InvalidValue {
    /// A refusal for this reason.
    pub fn new(reason: impl Into<Cow<'static, str>>) -> Self {
        Self { kind: None, reason: reason.into(), is_past_limit: false }
    }

    /// The refusal of a value that is past one of the [limits](crate::limits).
    pub fn past_limit(reason: impl Into<Cow<'static, str>>) -> Self {
        Self { is_past_limit: true, ..Self::new(reason) }
    }

    /// Says what kind of value was refused, such as `user name`, in place of any kind that it had.
    #[must_use]
    pub fn of(self, kind: impl Into<Cow<'static, str>>) -> Self {
        Self { kind: Some(kind.into()), ..self }
    }

    /// Like [`Self::of`], with the words of a type's name: `unit name` for `UnitName`.
    #[doc(hidden)]
    #[must_use]
    pub fn of_type(self, name: &str) -> Self {
        let mut words = String::new();
        for letter in name.chars() {
            if letter.is_ascii_uppercase() && !words.is_empty() {
                words.push(' ');
            }
            words.push(letter.to_ascii_lowercase());
        }
        self.of(words)
    }

    /// What kind of value was refused.
    pub fn kind(&self) -> Option<&str> {
        self.kind.as_deref()
    }

    /// What is wrong, without the kind of value. It suits a message that names the value's place.
    pub fn reason(&self) -> &str {
        &self.reason
    }

    /// The error for the value at `path`. Its code is `code`, unless a limit was passed. It names the
    /// kind of value only if the path is empty.
    pub fn finding(&self, code: &'static str, path: Path) -> Finding {
        let code = if self.is_past_limit { code::LIMIT_EXCEEDED } else { code };
        let message = match &self.kind {
            Some(_) if path.segments().is_empty() => self.to_string().into(),
            _ => self.reason.clone(),
        };
        Finding::error(code, path, message)
    }

    /// Refuses for `reason` unless `holds`.
    pub fn unless(holds: bool, reason: &'static str) -> Result<(), Self> {
        if holds { Ok(()) } else { Err(Self::new(reason)) }
    }
}

impl fmt::Display for InvalidValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.kind.iter().try_for_each(|kind| write!(f, "invalid {kind}: "))?;
        f.write_str(&self.reason)
    }
}

impl std::error::Error for InvalidValue {}

impl From<InvalidValue> for Finding {
    fn from(error: InvalidValue) -> Self {
        error.finding(code::INVALID_VALUE, Path::root())
    }
}

impl From<InvalidValue> for Findings {
    fn from(error: InvalidValue) -> Self {
        Finding::from(error).into()
    }
}

/// A value that cannot be written is refused like any other.
#[cfg(feature = "yaml")]
impl From<crate::yaml::WriteError> for Findings {
    fn from(error: crate::yaml::WriteError) -> Self {
        InvalidValue::new(error.to_string()).into()
    }
}

/// Lets one `TryInto` bound take both a checked value and the text for one.
impl From<Infallible> for InvalidValue {
    fn from(never: Infallible) -> Self {
        match never {}
    }
}

/// Gives a type that is `Clone` and `FromStr` the conversions of an argument: from a reference to
/// itself, and from every usual kind of text. With `borrowed`, the one from `String` is left to the caller.
#[doc(hidden)]
#[macro_export]
macro_rules! from_text {
    ($name:ident) => {
        $crate::from_text!(borrowed $name);
        $crate::from_text!(@each $name: String);
    };
    (borrowed $name:ident) => {
        impl From<&$name> for $name {
            fn from(value: &$name) -> Self {
                value.clone()
            }
        }

        $crate::from_text!(
            @each $name: &str, &&str, &String, Box<str>, ::std::borrow::Cow<'_, str>, &::std::borrow::Cow<'_, str>
        );
    };
    (@each $name:ident: $($text:ty),+) => {
        $(impl TryFrom<$text> for $name {
            type Error = $crate::InvalidValue;

            fn try_from(text: $text) -> Result<Self, $crate::InvalidValue> {
                text.parse()
            }
        })+
    };
}

/// Declares a string type whose `new`, `parse`, `try_from` and `Deserialize` share one check.
///
/// The check is a `fn(&str) -> Result<(), InvalidValue>`. With `secret`, `Debug` hides the text and
/// there is no `Display`. Attributes, such as further derives, pass through. The calling crate
/// must depend on serde. Errors call the value by the words of the type's name, or by those after `as`.
///
/// ```
/// use bootstrap_document::{InvalidValue, checked_string};
///
/// checked_string! {
///     /// One word.
///     pub struct Word as "keyword": |text: &str| InvalidValue::unless(!text.contains(' '), "expected one word");
/// }
/// let error = "two words".parse::<Word>().unwrap_err();
/// assert_eq!(error.to_string(), "invalid keyword: expected one word");
/// ```
#[macro_export]
macro_rules! checked_string {
    ($(#[$attribute:meta])* $visibility:vis struct $name:ident $(as $kind:literal)?: $check:expr;) => {
        $crate::checked_string!(@common $(#[$attribute])* $visibility $name [$($kind)?] $check);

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
    ($(#[$attribute:meta])* $visibility:vis secret struct $name:ident $(as $kind:literal)?: $check:expr;) => {
        $crate::checked_string!(@common $(#[$attribute])* $visibility $name [$($kind)?] $check);

        impl ::std::fmt::Debug for $name {
            fn fmt(&self, f: &mut ::std::fmt::Formatter<'_>) -> ::std::fmt::Result {
                f.write_str(concat!(stringify!($name), "(..)"))
            }
        }
    };
    (@named $error:ident $name:ident) => { $error.of_type(stringify!($name)) };
    (@named $error:ident $name:ident $kind:literal) => { $error.of($kind) };
    (@common $(#[$attribute:meta])* $visibility:vis $name:ident [$($kind:literal)?] $check:expr) => {
        $(#[$attribute])*
        #[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
        $visibility struct $name(String);

        impl $name {
            /// Checks `text`, and says what was expected if it does not pass.
            pub fn new(text: impl Into<String>) -> Result<Self, $crate::InvalidValue> {
                let text = text.into();
                let checked: Result<(), $crate::InvalidValue> = ($check)(text.as_str());
                checked.map_err(|error| $crate::checked_string!(@named error $name $($kind)?))?;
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

        impl<T: ?Sized> AsRef<T> for $name
        where
            str: AsRef<T>,
        {
            fn as_ref(&self) -> &T {
                self.as_str().as_ref()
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

        $crate::from_text!(borrowed $name);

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

        impl From<&$name> for String {
            fn from(value: &$name) -> String {
                value.0.clone()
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
                Self::new(text).map_err(|error| ::serde::de::Error::custom(error.reason()))
            }
        }
    };
}
