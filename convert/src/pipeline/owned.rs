//! Copies of the inputs, from which findings are placed once the caller's own texts are gone.

use bootstrap_document::Findings;

use super::format::detect_all;
use super::layers::{self, Text};
use crate::{ReadOptions, Source, Target};

/// All that a reading depends on.
pub(super) struct Given<Source> {
    pub(super) sources: Vec<Source>,
    pub(super) options: ReadOptions,
    pub(super) target: Option<Target>,
}

/// A source without its bytes and patches, and those beside it.
pub(super) struct OwnedSource {
    rest: Source<'static>,
    bytes: Box<[u8]>,
    patches: Vec<Self>,
}

impl OwnedSource {
    fn of(source: Source<'_>) -> Self {
        let Source { name, bytes, value, patches, format, restrictions, overrides, .. } = source;
        // The other fields are filled in by each reading.
        let rest = Source { value, format, restrictions, overrides, ..Source::of_text(name, &[]) };
        Self { rest, bytes: bytes.into(), patches: patches.into_iter().map(Self::of).collect() }
    }

    fn borrow(&self) -> Source<'_> {
        let patches = self.patches.iter().map(Self::borrow).collect();
        Source { bytes: &self.bytes, patches, ..self.rest.clone() }
    }
}

impl Given<Source<'_>> {
    pub(super) fn into_owned(self) -> Given<OwnedSource> {
        let Self { sources, options, target } = self;
        Given { sources: sources.into_iter().map(OwnedSource::of).collect(), options, target }
    }
}

impl Given<OwnedSource> {
    /// Reads the copies, for the ways back to their text. Those borrow it, so they cannot be kept beside it.
    /// The reading fails only if a Butane config's local files have changed.
    pub(super) fn with_texts(
        &self,
        place: impl FnOnce(&[Text<'_>]) -> Findings,
    ) -> Option<Findings> {
        let sources = Vec::from_iter(self.sources.iter().map(OwnedSource::borrow));
        let inputs = detect_all(&sources, &self.options);
        let read = layers::read(&inputs, &self.options, self.target.as_ref()).ok()?.value;
        Some(place(&Vec::from_iter(read.into_iter().map(|read| read.text))))
    }
}
