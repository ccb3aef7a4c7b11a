//! Which findings a caller accepts.

use std::fmt;
use std::str::FromStr;

use bootstrap_document::{
    Finding, Findings, IntoChecked, InvalidValue, Outcome, Severity, code, did_you_mean, from_text,
};

/// Which findings are accepted, and whether the remaining warnings refuse the input.
///
/// ```
/// use bootstrap_convert::model::{Machine, Unit};
/// use bootstrap_convert::{Os, Policy, Target, render};
///
/// let unit = Unit::new("app.service")?.enabled(true).contents("[Service]\nExecStart=/opt/app\n")?;
/// let (machine, target) = (Machine::new().unit(unit), Target::for_os(Os::FLATCAR));
///
/// let strict = Policy::new().strict(true);
/// assert!(render(&machine, &target.clone().policy(strict.clone())).is_err());
/// assert!(render(&machine, &target.policy(strict.allow("never-starts:units.0")?)).is_ok());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Policy {
    /// The findings that are accepted, and so not reported: any warning, the checks' refusal of a conversion, and
    /// `initramfs-network`. Other errors cannot be accepted.
    pub allowed: Vec<Allowance>,
    /// Whether every other warning is an error.
    pub strict: bool,
}

impl Policy {
    /// Reports every finding, and refuses only errors.
    pub const fn new() -> Self {
        Self { allowed: Vec::new(), strict: false }
    }

    /// Adds to [`allowed`](field@Self::allowed).
    ///
    /// # Errors
    ///
    /// If a text is not `CODE` or `CODE:PATH` with a code that exists.
    pub fn allow(mut self, allowance: impl IntoChecked<Allowance>) -> Result<Self, InvalidValue> {
        self.allowed.push(allowance.into_checked()?);
        Ok(self)
    }

    /// Sets [`strict`](field@Self::strict).
    #[must_use]
    pub fn strict(self, strict: bool) -> Self {
        Self { strict, ..self }
    }

    /// The findings without the accepted warnings, and with the others as errors if this is strict. A call that has a
    /// [target](crate::Target) applies the target's policy by itself.
    pub fn apply(&self, findings: impl IntoIterator<Item = Finding>) -> Findings {
        let kept = findings.into_iter().filter(|it| it.is_error() || !self.accepts(it));
        kept.map(|it| if self.strict { it.with_severity(Severity::Error) } else { it }).collect()
    }

    /// Like [`Self::apply`], for an outcome that may become a refusal.
    pub fn apply_to<T>(&self, outcome: Outcome<T>) -> Outcome<T> {
        let accepted = outcome.map_err(|findings| self.apply(findings))?;
        self.apply(accepted.warnings).conclude(accepted.value)
    }

    pub(crate) fn accepts(&self, finding: &Finding) -> bool {
        // It stands for errors that nobody has seen.
        let hides_errors = finding.is_error() && finding.code == code::TOO_MANY_FINDINGS;
        !hides_errors && self.allowed.iter().any(|allowance| allowance.covers(finding))
    }
}

/// One kind of finding that is accepted: `CODE` anywhere, or `CODE:PATH` at the path that findings show and below it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Allowance {
    code: &'static str,
    path: String,
}

impl Allowance {
    /// Whether `finding` is of this kind.
    pub fn covers(&self, finding: &Finding) -> bool {
        let is_within = || {
            let path = finding.path.to_string();
            path.strip_prefix(&self.path).is_some_and(|it| it.is_empty() || it.starts_with('.'))
        };
        finding.code == self.code && (self.path.is_empty() || is_within())
    }
}

impl FromStr for Allowance {
    type Err = InvalidValue;

    fn from_str(text: &str) -> Result<Self, InvalidValue> {
        let (name, path) = text.split_once(':').unwrap_or((text, ""));
        let Some(code) = code::ALL.iter().find(|code| **code == name) else {
            let guess = did_you_mean(name, code::ALL.iter().copied());
            let guess = guess.map_or_else(String::new, |guess| format!("; {guess}"));
            return Err(
                InvalidValue::new(format!("no finding has this code{guess}")).of("allowance")
            );
        };
        if path.is_empty() && text.ends_with(':') {
            return Err(InvalidValue::new("expected a path after the colon").of("allowance"));
        }
        Ok(Self { code, path: path.into() })
    }
}

from_text!(Allowance);

impl fmt::Display for Allowance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}{}", self.code, if self.path.is_empty() { "" } else { ":" }, self.path)
    }
}
