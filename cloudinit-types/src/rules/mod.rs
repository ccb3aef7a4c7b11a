//! What would fail on the machine though every value has the right type.

mod accounts;
mod files;
mod services;

use std::borrow::Cow;

use bootstrap_document::{Finding, Findings, Path, code, path};

use crate::form::record::Record;
use crate::{CloudConfig, merge};

impl CloudConfig {
    /// Checks the rules across values, for a config that was built or changed in code. Reading a
    /// config applies them too.
    pub fn validate(&self) -> Findings {
        let mut findings = Findings::new();
        accounts::check(self, &mut findings);
        files::check(self, &mut findings);
        services::check(self, &mut findings);
        for (key, how) in [("merge_how", &self.merge_how), ("merge_type", &self.merge_type)] {
            if let Some(Err(reason)) = how.as_ref().map(merge::Rules::new) {
                findings.push(invalid(path![key], reason.to_string()));
            }
        }
        for key in self.extra.keys().filter_map(|key| key.as_str()) {
            if Self::RECORD.find(key).is_some() {
                let message = "this key has a field of its own, and `extra` would repeat it";
                findings.push(Finding::error(code::DUPLICATE_KEY, path![key.to_owned()], message));
            }
        }
        findings
    }
}

pub(crate) fn invalid(path: Path, message: impl Into<Cow<'static, str>>) -> Finding {
    Finding::error(code::INVALID_VALUE, path, message)
}

pub(crate) fn missing(path: Path, message: impl Into<Cow<'static, str>>) -> Finding {
    Finding::error(code::MISSING_KEY, path, message)
}

pub(crate) fn conflict(path: Path, message: &'static str) -> Finding {
    Finding::error(code::CONFLICTING_KEYS, path, message)
}

pub(crate) fn ignored(path: Path, message: &'static str) -> Finding {
    Finding::warning(code::IGNORED_VALUE, path, message)
}

pub(crate) fn off_schema(path: Path, message: impl Into<Cow<'static, str>>) -> Finding {
    Finding::warning(code::SCHEMA_VIOLATION, path, message)
}
