//! An input's text, with its name and its patches.

use std::fmt;
use std::sync::Arc;

use bootstrap_document::{Findings, Outcome, map_findings};

use super::patch;

/// An input's bytes, and what findings call it.
#[derive(Clone)]
pub struct Source<'a> {
    pub(crate) name: Option<Arc<str>>,
    pub(crate) bytes: &'a [u8],
    pub(crate) patches: Vec<Source<'a>>,
}

impl<'a> Source<'a> {
    /// These bytes or this text, under a name such as that of its file.
    pub fn new(name: impl Into<Arc<str>>, bytes: &'a (impl AsRef<[u8]> + ?Sized)) -> Self {
        Self { name: Some(name.into()), bytes: bytes.as_ref(), patches: Vec::new() }
    }

    /// Adds an RFC 6902 patch in JSON or YAML, which applies before the input is read; for
    /// manifests, to the chosen object. Adding at `/0` or `/-` of an absent list creates it.
    ///
    /// ```
    /// use bootstrap_convert::{Input, ReadOptions, Source};
    ///
    /// let patch = Source::new("patch.yaml", "- {op: add, path: /files/-, value: {path: /etc/ci}}");
    /// let node = Source::new("node.yaml", "firstboot: v1").patch(patch);
    /// assert_eq!(Input::read_layers(&[node], &ReadOptions::new())?.machine().files.len(), 1);
    /// # Ok::<(), bootstrap_convert::Findings>(())
    /// ```
    #[must_use]
    pub fn patch(mut self, patch: Self) -> Self {
        self.patches.push(patch);
        self
    }

    /// Gives the findings that name no file this input's name, or that of the patch that they are about.
    pub(crate) fn claim(&self, findings: Findings) -> Findings {
        patch::claim(self, findings).map(|mut finding| {
            finding.file = finding.file.take().or_else(|| self.name.clone());
            finding
        })
    }

    /// Like [`Self::claim`], for errors and warnings alike.
    pub(crate) fn claim_all<T>(&self, outcome: Outcome<T>) -> Outcome<T> {
        map_findings(outcome, |findings| self.claim(findings))
    }
}

/// Only the size, since any input may hold a secret.
impl fmt::Debug for Source<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Source({:?}, {} bytes)", self.name, self.bytes.len())
    }
}
