//! All the findings of one run.

use std::fmt;
use std::ops::Deref;

use crate::{Finding, Path, Severity, code, limits};

/// A result that may carry warnings. The error holds every finding, warnings included.
pub type Outcome<T> = Result<Accepted<T>, Findings>;

/// A value whose input had no errors.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Accepted<T> {
    /// What was read or made.
    pub value: T,
    /// What its author should still hear of.
    pub warnings: Findings,
}

/// Changes the findings of an outcome, whether it is accepted or not.
#[doc(hidden)]
pub fn map_findings<T>(outcome: Outcome<T>, change: impl Fn(Findings) -> Findings) -> Outcome<T> {
    let Accepted { value, warnings } = outcome.map_err(&change)?;
    Ok(Accepted { value, warnings: change(warnings) })
}

impl<T> Accepted<T> {
    /// Changes the value and keeps the warnings.
    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Accepted<U> {
        Accepted { value: change(self.value), warnings: self.warnings }
    }
}

/// The findings of one run: at most [`limits::FINDINGS`] errors and as many warnings, and then one
/// more that says so.
#[derive(Clone, Default, PartialEq, Eq)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema), schemars(with = "Vec<Finding>"))]
pub struct Findings {
    list: Vec<Finding>,
    errors: usize,
}

impl Findings {
    /// No findings.
    pub fn new() -> Self {
        Self::default()
    }

    /// The findings of an outcome, whether it is accepted or not.
    #[doc(hidden)]
    pub fn of<T>(outcome: Outcome<T>) -> Self {
        outcome.map_or_else(|errors| errors, |accepted| accepted.warnings)
    }

    /// Adds a finding.
    pub fn push(&mut self, finding: Finding) {
        let alike = self.count(finding.severity);
        if alike > limits::FINDINGS {
            return;
        }
        self.errors += usize::from(finding.is_error());
        self.list.push(if alike < limits::FINDINGS {
            finding
        } else {
            let message =
                format!("only the first {} {}s are reported", limits::FINDINGS, finding.severity);
            Finding::new(finding.severity, code::TOO_MANY_FINDINGS, Path::root(), message)
        });
    }

    fn count(&self, severity: Severity) -> usize {
        match severity {
            Severity::Error => self.errors,
            Severity::Warning => self.list.len() - self.errors,
        }
    }

    /// Whether one more such finding would be reported. If not, looking for it is no use.
    pub fn has_room_for(&self, severity: Severity) -> bool {
        self.count(severity) <= limits::FINDINGS
    }

    /// Whether any finding refuses the input.
    pub fn has_errors(&self) -> bool {
        self.errors > 0
    }

    /// Accepts `value` unless there are errors.
    pub fn conclude<T>(self, value: T) -> Outcome<T> {
        if self.has_errors() { Err(self) } else { Ok(Accepted { value, warnings: self }) }
    }

    /// Accepts `value`, if there is one and there are no errors.
    #[doc(hidden)]
    pub fn conclude_some<T>(self, value: Option<T>) -> Outcome<T> {
        match value {
            Some(value) => self.conclude(value),
            None => Err(self),
        }
    }

    /// Changes each finding.
    #[doc(hidden)]
    #[must_use]
    pub fn map(self, change: impl FnMut(Finding) -> Finding) -> Self {
        self.into_iter().map(change).collect()
    }

    /// Takes over the findings of one step, and gives its value if it has one.
    pub fn absorb<T>(&mut self, outcome: Outcome<T>) -> Option<T> {
        let (value, findings) = match outcome {
            Ok(accepted) => (Some(accepted.value), accepted.warnings),
            Err(findings) => (None, findings),
        };
        self.extend(findings);
        value
    }
}

impl Deref for Findings {
    type Target = [Finding];

    fn deref(&self) -> &[Finding] {
        &self.list
    }
}

impl From<Finding> for Findings {
    fn from(finding: Finding) -> Self {
        Self::from_iter([finding])
    }
}

impl Extend<Finding> for Findings {
    fn extend<I: IntoIterator<Item = Finding>>(&mut self, findings: I) {
        findings.into_iter().for_each(|finding| self.push(finding));
    }
}

impl FromIterator<Finding> for Findings {
    fn from_iter<I: IntoIterator<Item = Finding>>(findings: I) -> Self {
        let mut all = Self::new();
        all.extend(findings);
        all
    }
}

impl IntoIterator for Findings {
    type Item = Finding;
    type IntoIter = std::vec::IntoIter<Finding>;

    fn into_iter(self) -> Self::IntoIter {
        self.list.into_iter()
    }
}

impl<'a> IntoIterator for &'a Findings {
    type Item = &'a Finding;
    type IntoIter = std::slice::Iter<'a, Finding>;

    fn into_iter(self) -> Self::IntoIter {
        self.list.iter()
    }
}

/// One finding a line.
impl fmt::Display for Findings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, finding) in self.iter().enumerate() {
            write!(f, "{}{finding}", if index == 0 { "" } else { "\n" })?;
        }
        Ok(())
    }
}

/// Readable, because this is what `unwrap` and a `main` that returns an error print.
impl fmt::Debug for Findings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter().map(ToString::to_string)).finish()
    }
}

impl std::error::Error for Findings {}
