//! Which files of a machine hold what its manifests keep in Secrets. The machine does not tell.

use bootstrap_document::{Findings, Node};
use bootstrap_model::Machine;

use super::format_of;
use super::manifests::{self, Chosen};
use crate::import::Format;
use crate::template::skip::Skips;
use crate::template::variables::Names;
use crate::{ReadOptions, Source};

/// If there are manifests among `sources`: their machine before any other layer, in which certificates
/// and kubeadm's files are private by mode, and the paths of its files that have `contentFrom`.
pub(crate) fn secret_files(
    sources: &[Source<'_>],
    options: &ReadOptions,
) -> Result<Option<(Machine, Vec<String>)>, Findings> {
    let is_manifest = |source| format_of(source, sources.len(), options) == Ok(Format::Kubernetes);
    let inputs: Vec<_> = sources.iter().enumerate().filter(|(_, it)| is_manifest(it)).collect();
    if inputs.is_empty() {
        return Ok(None);
    }
    let mut names = Names::new(options.values.as_ref());
    let Chosen { mut document, others, .. } = manifests::choose(&inputs, options, &mut names)?;
    let skips = Skips::new(&options.skip);
    skips.apply(document.root_mut());
    let files = document
        .root()
        .find(crate::cluster_api::configuration(&document)?.join("files").segments());
    let from_secrets = files
        .map_or(&[][..], Node::items)
        .iter()
        .filter(|file| file.get("contentFrom").is_some_and(|source| !source.is_null()))
        .filter_map(|file| Some(file.get("path")?.key_text().into_owned()))
        .collect();
    let is_alone = inputs.len() == sources.len();
    Ok(Some((
        crate::cluster_api::import(document, &others, &options.kubeadm, is_alone)?.value.machine,
        from_secrets,
    )))
}
