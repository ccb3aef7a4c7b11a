//! Which files of a machine hold what its manifests keep in Secrets. The machine does not tell.

use bootstrap_document::{Findings, Node};
use bootstrap_model::Machine;

use crate::import::manifests::{self, Chosen};
use crate::import::skip::Skips;
use crate::import::variables::Names;
use crate::import::{Context, Format, ReadOptions, Source, format_of};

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
    let files = document.root().find(super::configuration(&document)?.join("files").segments());
    let from_secrets = files
        .map_or(&[][..], Node::items)
        .iter()
        .filter(|file| file.get("contentFrom").is_some_and(|source| !source.is_null()))
        .filter_map(|file| Some(file.get("path")?.key_text().into_owned()))
        .collect();
    let is_alone = inputs.len() == sources.len();
    let context = Context { options, name: None, is_alone, skips: &skips };
    Ok(Some((super::import(document, &others, context)?.value.machine, from_secrets)))
}
