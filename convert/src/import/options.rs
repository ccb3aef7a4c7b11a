//! What to read, and how.

use std::fmt;
use std::sync::Arc;

use super::Format;
#[cfg(feature = "kubernetes")]
use super::kubeadm;

/// An input's bytes, and what findings call it.
#[derive(Clone)]
pub struct Source<'a> {
    pub(super) name: Option<Arc<str>>,
    pub(super) bytes: &'a [u8],
}

impl<'a> Source<'a> {
    /// These bytes or this text, under a name such as that of its file.
    pub fn new(name: impl Into<Arc<str>>, bytes: &'a (impl AsRef<[u8]> + ?Sized)) -> Self {
        Self { name: Some(name.into()), bytes: bytes.as_ref() }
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
    /// What to take from Cluster API's manifests.
    #[cfg(feature = "kubernetes")]
    pub kubeadm: kubeadm::Options,
}

impl ReadOptions {
    /// Options for an input without a name, whose marker tells its format.
    pub fn new() -> Self {
        Self::default()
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

    /// Sets [`kubeadm`](field@Self::kubeadm).
    #[cfg(feature = "kubernetes")]
    #[must_use]
    pub fn kubeadm(self, kubeadm: kubeadm::Options) -> Self {
        Self { kubeadm, ..self }
    }
}
