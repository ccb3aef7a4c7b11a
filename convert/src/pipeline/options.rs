//! How to read inputs.

use std::sync::Arc;

#[cfg(feature = "kubernetes")]
use crate::kubeadm;
use crate::{Format, Source, Values};

/// How to read inputs.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReadOptions {
    /// What findings call the input of [`Input::read`](crate::Input::read), such as its file's name.
    pub name: Option<Arc<str>>,
    /// The format of a lone input, or of those layers that have no marker. Otherwise the marker tells.
    /// An input's [own format](Source::format) comes before both.
    pub format: Option<Format>,
    /// Values for the variables of templates. With these, even if empty, manifests get clusterctl's
    /// substitution; without, `${NAME}` in them is text.
    pub values: Option<Values>,
    /// Values to leave out of the inputs, by the paths that findings show: `packages`, `write_files.2`.
    pub skip: Vec<String>,
    /// The local files that a Butane config may name.
    pub files: Option<Arc<dyn crate::import::LocalFiles>>,
    /// The MIME types of parts that other programs than cloud-init read, such as `application/node.eks.aws`.
    /// Such a part passes through in its place either way, but one of any other type gets a warning.
    pub part_types: Vec<String>,
    /// What to take from Cluster API's manifests.
    #[cfg(feature = "kubernetes")]
    pub kubeadm: kubeadm::Options,
    /// Whether our own output is read like anyone's, helpers and all.
    pub(crate) ignores_receipts: bool,
    /// Whether a receipt counts only if its target is known, or is the caller's. The facts of another can
    /// hold commands and paths that its machine does not show.
    pub(crate) doubts_custom_targets: bool,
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
        super::format::detect_all(sources, self).into_iter().map(|it| it.format.ok()).collect()
    }

    /// Sets [`name`](field@Self::name).
    #[must_use]
    pub fn name(self, name: impl AsRef<str>) -> Self {
        Self { name: Some(name.as_ref().into()), ..self }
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

    /// Adds to [`part_types`](field@Self::part_types).
    #[must_use]
    pub fn part_type(mut self, mime_type: impl Into<String>) -> Self {
        self.part_types.push(mime_type.into());
        self
    }

    /// Sets [`files`](field@Self::files).
    #[must_use]
    pub fn files(self, files: impl crate::import::LocalFiles + 'static) -> Self {
        Self { files: Some(Arc::new(files)), ..self }
    }

    /// Sets [`kubeadm`](field@Self::kubeadm).
    #[cfg(feature = "kubernetes")]
    #[must_use]
    pub fn kubeadm(self, kubeadm: kubeadm::Options) -> Self {
        Self { kubeadm, ..self }
    }
}
