//! The way back from a path in an input to its line.

use bootstrap_document::{Document, Finding, Findings, Origins};

use crate::template::skip::Skipped;

/// Gives findings their line and column.
pub(crate) struct Locator<'a>(Box<dyn Fn(Vec<Finding>) -> Findings + Send + Sync + 'a>);

impl<'a> Locator<'a> {
    /// For text that is not the input's own bytes, such as a decompressed one. `locate` can own that
    /// text and parse it again, since it runs only if there are findings. It must give each finding
    /// back, and set a `file` of its own if the span is not one of the input's bytes.
    pub(crate) fn new(locate: impl Fn(Vec<Finding>) -> Findings + Send + Sync + 'a) -> Self {
        Self(Box::new(locate))
    }

    /// For a document from which values were left out: findings get the paths of the whole input.
    pub(crate) fn restoring(self, skipped: Skipped) -> Self {
        Self::new(move |found| self.locate(found).map(|finding| skipped.restore(finding)))
    }

    /// For findings about a machine, whose paths `origins` leads to those of the input.
    pub(crate) fn tracing(self, origins: Origins) -> Self {
        Self::new(move |found| self.locate(found.into_iter().map(|it| origins.trace(it))))
    }

    pub(crate) fn locate(&self, findings: impl IntoIterator<Item = Finding>) -> Findings {
        let findings = Vec::from_iter(findings);
        if findings.is_empty() { Findings::new() } else { self.0(findings) }
    }
}

impl<'a> From<Document<'a>> for Locator<'a> {
    fn from(document: Document<'a>) -> Self {
        Self::new(move |findings| document.locate(findings))
    }
}
