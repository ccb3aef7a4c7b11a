//! What to read, and how.

use std::fmt;
use std::sync::Arc;

use bootstrap_document::{Accepted, Finding, Findings, Outcome};

#[cfg(feature = "kubernetes")]
use super::kubeadm;
use super::{Format, Values, patch};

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
    pub(super) fn claim(&self, findings: Findings) -> Findings {
        let name = |mut finding: Finding| {
            finding.file = finding.file.take().or_else(|| self.name.clone());
            finding
        };
        patch::claim(self, findings).into_iter().map(name).collect()
    }

    /// Like [`Self::claim`], for errors and warnings alike.
    pub(super) fn claim_all<T>(&self, outcome: Outcome<T>) -> Outcome<T> {
        let Accepted { value, warnings } = outcome.map_err(|findings| self.claim(findings))?;
        Ok(Accepted { value, warnings: self.claim(warnings) })
    }
}

/// Only the size, since any input may hold a secret.
impl fmt::Debug for Source<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Source({:?}, {} bytes)", self.name, self.bytes.len())
    }
}

/// How to read inputs.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReadOptions {
    /// What findings call the input of [`Input::read`](crate::Input::read), such as its file's name.
    pub name: Option<Arc<str>>,
    /// The format of a lone input, or of those layers that have no marker. Otherwise the marker tells.
    pub format: Option<Format>,
    /// Values for the variables of templates. With these, even if empty, manifests get clusterctl's
    /// substitution; without, `${NAME}` in them is text.
    pub values: Option<Values>,
    /// Values to leave out of the inputs, by the paths that findings show: `packages`, `write_files.2`.
    pub skip: Vec<String>,
    /// The local files that a Butane config may name.
    pub files: Option<Arc<dyn super::LocalFiles>>,
    /// What to take from Cluster API's manifests.
    #[cfg(feature = "kubernetes")]
    pub kubeadm: kubeadm::Options,
    /// Whether our own output is read like anyone's, helpers and all.
    pub(crate) ignores_receipts: bool,
}

impl ReadOptions {
    /// Options for an input without a name, whose marker tells its format.
    pub fn new() -> Self {
        Self::default()
    }

    /// The format in which each of these inputs is read, or nothing for one that has no marker.
    ///
    /// ```
    /// use bootstrap_convert::{Format, ReadOptions, Source};
    ///
    /// let sources = [Source::new("a", "firstboot: v1"), Source::new("b", "packages: [jq]")];
    /// let formats = ReadOptions::new().format(Format::CloudInit).formats_of(&sources);
    /// assert_eq!(formats, [Some(Format::Model), Some(Format::CloudInit)]);
    /// ```
    pub fn formats_of(&self, sources: &[Source<'_>]) -> Vec<Option<Format>> {
        sources.iter().map(|source| super::format_of(source, sources.len(), self).ok()).collect()
    }

    /// Sets [`name`](field@Self::name).
    #[must_use]
    pub fn name(self, name: impl Into<Arc<str>>) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    /// Sets [`format`](field@Self::format).
    #[must_use]
    pub fn format(self, format: Format) -> Self {
        Self { format: Some(format), ..self }
    }

    /// Sets [`values`](field@Self::values).
    #[must_use]
    pub fn values(self, values: Values) -> Self {
        Self { values: Some(values), ..self }
    }

    /// Adds to [`skip`](field@Self::skip).
    #[must_use]
    pub fn skip(mut self, path: impl Into<String>) -> Self {
        self.skip.push(path.into());
        self
    }

    /// Sets [`files`](field@Self::files).
    #[must_use]
    pub fn files(self, files: impl super::LocalFiles + 'static) -> Self {
        Self { files: Some(Arc::new(files)), ..self }
    }

    /// Sets [`kubeadm`](field@Self::kubeadm).
    #[cfg(feature = "kubernetes")]
    #[must_use]
    pub fn kubeadm(self, kubeadm: kubeadm::Options) -> Self {
        Self { kubeadm, ..self }
    }
}
