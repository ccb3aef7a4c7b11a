//! serde's complaints as findings. Unlike serde's own texts, they never quote the value.

use std::fmt;

use serde::de::{self, Expected, Unexpected};

use crate::suggest::{did_you_mean, expected_one_of};
use crate::{Finding, Path, code};

#[derive(Debug, thiserror::Error)]
pub(super) enum Error {
    /// The node being read is at fault. The path is filled in by whoever knows it.
    #[error(transparent)]
    Here(Finding),
    #[error("`{0}` is required")]
    Missing(&'static str),
    /// A child was reported and left out, so reading its parent again will get further.
    #[error("a value was left out")]
    ChildLeftOut,
    /// The node cannot be read, for a reason that has been reported.
    #[error("the value was left out")]
    Reported,
}

impl Error {
    pub(super) fn wrong_type(found: &str, expected: &dyn Expected) -> Self {
        let message = format!("expected {}, found {found}", in_plain_words(expected));
        Self::Here(Finding::error(code::WRONG_TYPE, Path::root(), message))
    }

    fn invalid(message: String) -> Self {
        Self::Here(Finding::error(code::INVALID_VALUE, Path::root(), message))
    }
}

/// Rewords what serde's own visitors expect, for readers who do not know Rust.
fn in_plain_words(expected: &dyn Expected) -> String {
    let expected = expected.to_string();
    let range = |low: i128, high: i128| format!("a whole number from {low} to {high}");
    match expected.as_str() {
        "a string" | "a borrowed string" => "text".into(),
        "a sequence" => "a list".into(),
        "a map" => "a mapping".into(),
        "a boolean" => "`true` or `false`".into(),
        "u8" => range(0, u8::MAX.into()),
        "u16" => range(0, u16::MAX.into()),
        "u32" => range(0, u32::MAX.into()),
        "i32" => range(i32::MIN.into(), i32::MAX.into()),
        "u64" | "usize" => "a whole number that is not negative".into(),
        "i64" => "a whole number".into(),
        "f32" | "f64" => "a number".into(),
        other if other.starts_with("struct ") => "a mapping".into(),
        _ => expected,
    }
}

impl de::Error for Error {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self::invalid(message.to_string())
    }

    fn invalid_type(found: Unexpected<'_>, expected: &dyn Expected) -> Self {
        let found = match found {
            Unexpected::Bool(_) => "a boolean",
            Unexpected::Unsigned(_) | Unexpected::Signed(_) => "a number",
            Unexpected::Float(_) => "a number with a fraction or exponent",
            Unexpected::Char(_) | Unexpected::Str(_) => "text",
            Unexpected::Bytes(_) => "binary data",
            Unexpected::Unit | Unexpected::Option => "nothing",
            Unexpected::Seq => "a list",
            Unexpected::Map => "a mapping",
            // serde's own uses of `Other` put the value in backticks.
            Unexpected::Other(kind) if !kind.contains('`') => kind,
            _ => "something else",
        };
        Self::wrong_type(found, expected)
    }

    fn invalid_value(_: Unexpected<'_>, expected: &dyn Expected) -> Self {
        Self::invalid(format!("expected {}", in_plain_words(expected)))
    }

    fn unknown_variant(variant: &str, known: &'static [&'static str]) -> Self {
        let mut finding = Finding::error(code::INVALID_VALUE, Path::root(), expected_one_of(known));
        finding.help = did_you_mean(variant, known.iter().copied()).map(Into::into);
        Self::Here(finding)
    }

    fn missing_field(field: &'static str) -> Self {
        Self::Missing(field)
    }
}
