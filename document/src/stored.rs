//! Findings in serde's data model, for a status or a log.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::{Finding, Findings, Path, Position, Segment, Severity};

/// One fault of an input.
#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
struct Stored<'a> {
    /// Whether the input is refused.
    severity: Severity,
    /// A stable name for this kind of fault.
    code: Cow<'a, str>,
    /// What is wrong.
    message: Cow<'a, str>,
    /// What to do instead.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    help: Option<Cow<'a, str>>,
    #[serde(flatten)]
    place: Place<'a>,
    /// The other place, where two layers disagree.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    other: Option<Place<'a>>,
}

/// Where a fault is.
#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
struct Place<'a> {
    /// The keys and indices that lead to the value, joined by dots.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    path: String,
    /// The name of the input.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    file: Option<Cow<'a, str>>,
    /// The line in the input, from 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    line: Option<usize>,
    /// The character in that line, from 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    column: Option<usize>,
}

impl<'a> Place<'a> {
    fn of(finding: &'a Finding) -> Self {
        Self {
            // As it is shown, since the rest of a key may be a secret that its author misplaced.
            path: finding.path.to_string(),
            file: finding.file.as_deref().map(Cow::Borrowed),
            line: finding.position.map(|position| position.line),
            column: finding.position.map(|position| position.column),
        }
    }

    fn onto(self, mut finding: Finding) -> Finding {
        let segment = |text: &str| match text.parse::<usize>() {
            Ok(index) if index.to_string() == text => Segment::Index(index),
            _ => text.to_owned().into(),
        };
        if !self.path.is_empty() {
            finding.path = self.path.split('.').map(segment).collect();
        }
        finding.file = self.file.map(Into::into);
        finding.position =
            self.line.zip(self.column).map(|(line, column)| Position { line, column });
        finding
    }
}

/// A mapping of `severity`, `code`, `message`, `help`, `path`, `file`, `line`, `column` and `other`,
/// without those that are empty. The span and the setting are only for the caller that got the finding.
impl Serialize for Finding {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let stored = Stored {
            severity: self.severity,
            code: self.code.into(),
            message: Cow::Borrowed(&self.message),
            help: self.help.as_deref().map(Cow::Borrowed),
            place: Place::of(self),
            other: self.other.as_ref().map(Place::of),
        };
        stored.serialize(to)
    }
}

/// Takes any code, also one of the caller's own or of a later release.
impl<'de> Deserialize<'de> for Finding {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let Stored { severity, code, message, help, place, other } = Stored::deserialize(from)?;
        let code = intern(&code).map_err(de::Error::custom)?;
        let new = |message: String| Self::new(severity, code, Path::root(), message);
        let mut finding = place.onto(new(message.into_owned()));
        finding.help = help.map(|help| help.into_owned().into());
        finding.other = other.map(|other| other.onto(new(String::new())));
        Ok(finding)
    }
}

/// A list.
impl Serialize for Findings {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_seq(self)
    }
}

impl<'de> Deserialize<'de> for Findings {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        Vec::<Finding>::deserialize(from).map(Self::from_iter)
    }
}

#[cfg(feature = "schemars")]
impl schemars::JsonSchema for Finding {
    fn schema_name() -> Cow<'static, str> {
        "Finding".into()
    }

    fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        Stored::json_schema(generator)
    }
}

/// A code is `&'static`, so each one that is read is kept for good. The bounds cap that at 256 KiB.
fn intern(code: &str) -> Result<&'static str, &'static str> {
    static CODES: Mutex<BTreeSet<&str>> = Mutex::new(BTreeSet::new());
    let mut codes = CODES.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(known) = codes.get(code) {
        return Ok(known);
    }
    if code.len() > 64 || codes.len() >= 4096 {
        return Err(
            "a code has at most 64 bytes, and a program reads at most 4,096 different ones",
        );
    }
    let kept = &*String::leak(code.into());
    codes.insert(kept);
    Ok(kept)
}
