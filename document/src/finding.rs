//! What is wrong with an input, where, and what to do about it.

use std::borrow::Cow;
use std::fmt;
use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::inside::Inside;
use crate::{Path, Position, Setting, Span};

/// Whether a finding refuses the input.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// The input is refused.
    Error,
    /// The input is accepted, but may not do what its author meant.
    Warning,
}

/// One fault. Its text never repeats a value that could be a secret.
///
/// Two findings are equal if they are stored alike, so one that comes back from a status equals its original.
#[derive(Clone, Debug, Eq)]
pub struct Finding(Box<Details>);

impl PartialEq for Finding {
    fn eq(&self, other: &Self) -> bool {
        let place = |it: &Self| (it.file.clone(), it.position, it.path.to_string());
        (self.severity, self.code, &self.message, &self.help)
            == (other.severity, other.code, &other.message, &other.help)
            && place(self) == place(other)
            && self.other.as_ref().map(place) == other.other.as_ref().map(place)
    }
}

/// The fields of a [`Finding`], which dereferences to them.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Details {
    /// Whether the input is refused.
    pub severity: Severity,
    /// A stable name for this kind of fault, such as [`UNKNOWN_KEY`](crate::code::UNKNOWN_KEY).
    pub code: &'static str,
    /// The value at fault.
    pub path: Path,
    /// What is wrong.
    pub message: Cow<'static, str>,
    /// What to do instead.
    pub help: Option<Cow<'static, str>>,
    /// The caller's own choice that the last words of `help` are about.
    pub setting: Option<Setting>,
    /// The name that the caller gave the input.
    pub file: Option<Arc<str>>,
    /// The bytes at fault. Values that were built in code have none.
    pub span: Option<Span>,
    /// Where `span` starts.
    pub position: Option<Position>,
    /// The other place, where two layers disagree. Only its path, file, span and position count.
    pub other: Option<Finding>,
    /// The line of the value's own text, until that is found in an input.
    pub(crate) inside: Option<Inside>,
}

impl Finding {
    /// A finding of the given severity.
    pub fn new(
        severity: Severity,
        code: &'static str,
        path: Path,
        message: impl Into<Cow<'static, str>>,
    ) -> Self {
        let message = message.into();
        Self(Box::new(Details {
            severity,
            code,
            path,
            message,
            help: None,
            setting: None,
            file: None,
            span: None,
            position: None,
            other: None,
            inside: None,
        }))
    }

    /// A fault that refuses the input.
    pub fn error(code: &'static str, path: Path, message: impl Into<Cow<'static, str>>) -> Self {
        Self::new(Severity::Error, code, path, message)
    }

    /// A fault that does not refuse the input.
    pub fn warning(code: &'static str, path: Path, message: impl Into<Cow<'static, str>>) -> Self {
        Self::new(Severity::Warning, code, path, message)
    }

    /// Adds the remedy, in place of any other and its setting.
    #[must_use]
    pub fn help(mut self, help: impl Into<Cow<'static, str>>) -> Self {
        (self.help, self.setting) = (Some(help.into()), None);
        self
    }

    /// Says which choice of the caller the remedy ends with.
    #[must_use]
    pub fn setting(mut self, setting: impl Into<Option<Setting>>) -> Self {
        self.setting = setting.into();
        self
    }

    /// Points at these bytes, rather than at the value that the path leads to.
    #[must_use]
    pub fn at(mut self, span: Span) -> Self {
        self.span = Some(span);
        self
    }

    /// Names the other place that takes part in the fault.
    #[must_use]
    pub fn other(mut self, path: Path) -> Self {
        self.other = Some(Self::new(self.severity, self.code, path, ""));
        self
    }

    /// The same finding about an input that has this one's input at `base`.
    #[doc(hidden)]
    #[must_use]
    pub fn under(mut self, base: &Path) -> Self {
        self.path = base.concat(self.path.segments());
        self
    }

    /// The same finding without its span and line, which are in a text that the author never sees.
    #[doc(hidden)]
    #[must_use]
    pub fn unplaced(mut self) -> Self {
        (self.span, self.position) = (None, None);
        self
    }

    /// The same finding about the value at `path`.
    #[doc(hidden)]
    #[must_use]
    pub fn with_path(mut self, path: Path) -> Self {
        self.path = path;
        self
    }

    /// The same finding as an error or as a warning.
    #[doc(hidden)]
    #[must_use]
    pub fn with_severity(mut self, severity: Severity) -> Self {
        self.severity = severity;
        self
    }

    /// Whether this finding refuses the input.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

impl Deref for Finding {
    type Target = Details;

    fn deref(&self) -> &Details {
        &self.0
    }
}

impl DerefMut for Finding {
    fn deref_mut(&mut self) -> &mut Details {
        &mut self.0
    }
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Error => "error",
            Self::Warning => "warning",
        })
    }
}

/// One line: `node.yaml:4:11: error[invalid-value]: files.0.path: message; help`.
impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.file, self.position) {
            (Some(file), Some(position)) => write!(f, "{file}:{position}: ")?,
            (Some(file), None) => write!(f, "{file}: ")?,
            (None, Some(position)) => write!(f, "{position}: ")?,
            (None, None) => {}
        }
        write!(f, "{}[{}]: ", self.severity, self.code)?;
        if !self.path.segments().is_empty() {
            write!(f, "{}: ", self.path)?;
        }
        f.write_str(&self.message)?;
        if let Some(other) = &self.other {
            match (&other.file, other.position) {
                (Some(file), Some(position)) => write!(f, " (see {file}:{position})")?,
                (Some(file), None) => write!(f, " (see {} in {file})", other.path)?,
                (None, _) => write!(f, " (see {})", other.path)?,
            }
        }
        self.help.iter().try_for_each(|help| write!(f, "; {help}"))
    }
}

impl std::error::Error for Finding {}
