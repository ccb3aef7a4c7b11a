//! The findings of one render.

use std::borrow::Cow;
use std::cell::RefCell;
use std::fmt;

use bootstrap_document::{Finding, Findings, Path, Setting, code};

type Sentence = Cow<'static, str>;

/// Takes findings through a shared reference, so that code which only reads a plan can report.
#[derive(Default)]
pub(crate) struct Report(pub(crate) RefCell<Findings>);

impl Report {
    pub(crate) fn push(&self, finding: Finding) {
        self.0.borrow_mut().push(finding);
    }

    pub(crate) fn extend(&self, findings: impl IntoIterator<Item = Finding>) {
        findings.into_iter().for_each(|finding| self.push(finding));
    }

    /// Refuses something that the target cannot do.
    pub(crate) fn unsupported(
        &self,
        at: Path,
        message: impl Into<Sentence>,
        help: impl Into<Sentence>,
    ) {
        self.push(Finding::error(code::UNSUPPORTED, at, message).help(help));
    }

    /// Refuses something that would undo another part of the machine.
    pub(crate) fn contradiction(
        &self,
        at: Path,
        message: impl Into<Sentence>,
        help: impl Into<Sentence>,
    ) {
        self.push(Finding::error(code::CONTRADICTION, at, message).help(help));
    }

    /// Refuses a file or unit that another part of the machine writes too.
    pub(crate) fn duplicate(&self, at: Path, message: String) {
        self.push(Finding::error(code::DUPLICATE, at, message).help("keep one of the two"));
    }

    /// Refuses something that differs from system to system, when none is named.
    pub(crate) fn needs_os(&self, at: Path, what: impl fmt::Display) {
        let message = format!("{what} depends on the system");
        self.push(
            Finding::error(code::NEEDS_OS, at, message)
                .help("name the system")
                .setting(Setting::Os),
        );
    }

    /// Warns that an imported entry does not get what its engine alone would do.
    pub(crate) fn differs_from_upstream(&self, at: Path, message: &'static str) {
        self.push(Finding::warning(code::DIFFERS_FROM_UPSTREAM, at, message));
    }
}
