//! Kubernetes manifests. Those of all inputs together are one layer: the chosen object, which takes
//! its Secrets and the facts about its cluster from the others.

use std::sync::Arc;

use bootstrap_document::yaml::Dialect;
use bootstrap_document::{Document, Findings, Outcome};

use super::layers::{Read, named};
use super::{Context, ReadOptions, Source, kubeadm};

/// One object, with its variables filled in. Its spans are those of the input as it was written.
pub(super) struct Manifest<'a> {
    pub(super) document: Document<'a>,
    /// The `file` for a finding about this object.
    pub(super) name: Option<Arc<str>>,
    /// The place of its input among all inputs.
    place: usize,
}

/// The layer, and the place of the input that holds its object.
pub(super) fn read<'a>(
    sources: &[(usize, &Source<'a>)],
    options: &ReadOptions,
    is_alone: bool,
) -> Outcome<(usize, Read<'a>)> {
    let (mut manifests, mut findings) = (Vec::new(), Findings::new());
    for &(place, Source { name, bytes }) in sources {
        match parse(bytes) {
            Ok(documents) => manifests.extend(documents.into_iter().map(|document| Manifest {
                document,
                name: name.clone(),
                place,
            })),
            Err(errors) => findings.extend(named(errors, name.as_ref())),
        }
    }
    if findings.has_errors() {
        return Err(findings);
    }
    let first = sources.first().and_then(|(_, source)| source.name.as_ref());
    let chosen =
        kubeadm::choose(&manifests, &options.kubeadm).map_err(|errors| named(errors, first))?;
    let Manifest { document, name, place } = manifests.remove(chosen);
    let context = Context { options, name: name.as_ref(), is_alone };
    let read = Read::imported(kubeadm::import(document, &manifests, context), context)?;
    Ok(read.map(|read| (place, read)))
}

fn parse(bytes: &[u8]) -> Result<Vec<Document<'_>>, Findings> {
    Document::yaml_stream(bootstrap_document::text(bytes)?, Dialect::Kubernetes)
}
