//! Kubernetes manifests. Those of all inputs together are one layer: the chosen object, which takes
//! its Secrets and the facts about its cluster from the others.

use bootstrap_document::{Document, Finding, Findings, Node, Outcome, Path, Span, Value, code};

use super::format::wrapped;
use super::layers::{OfManifests, Read};
use super::render::mistakes_without_target;
use crate::cluster_api::{self, Manifest};
use crate::import::Imported;
use crate::template::skip::Skips;
use crate::template::variables::Names;
use crate::template::{patch, substitution};
use crate::{ReadOptions, Source};

/// The layer, and the place of the input that holds its object.
pub(super) fn read<'a>(
    sources: &[(usize, &Source<'a>)],
    options: &ReadOptions,
    is_alone: bool,
    names: &mut Names<'_>,
    skips: &Skips<'_>,
) -> Outcome<(usize, Read<'a>)> {
    let mut manifests = parse(sources, names)?;
    let chosen = cluster_api::choose(&manifests, &options.kubeadm)
        .map_err(|errors| in_secret(&manifests).unwrap_or_else(|| sources[0].1.claim(errors)))?;
    let chosen = manifests.remove(chosen);
    let providers = cluster_api::providers(&chosen, &manifests);
    let Manifest { mut document, input, name } = chosen;
    let (place, source) = sources[input];
    // The patches of every input apply to the chosen object.
    let patches = sources.iter().flat_map(|(_, source)| source.patches.clone()).collect();
    let source = Source { patches, ..source.clone() };
    if !source.patches.is_empty() {
        let object = cluster_api::examine(&document).map_err(|errors| source.claim(errors))?;
        patch::apply(&source, &mut document, &object.base, names, parse_patch)?;
    }
    let restricted = source.restrictions.apply(document.root_mut());
    let mut findings = document.locate(restricted);
    let skipped = skips.apply(document.root_mut());
    let secret_files = cluster_api::secret_files(&document);
    if options.kubeadm.only_rules {
        let chosen = Manifest { document: document.clone(), input, name };
        for (manifest, draft) in cluster_api::drafts(&chosen, &manifests, &options.kubeadm) {
            let found =
                draft.locator.locate(mistakes_without_target(&draft.machine, draft.written_for));
            let is_chosen = std::ptr::eq(manifest, &chosen);
            findings.extend(
                manifest.claim(found.map(|it| if is_chosen { skipped.restore(it) } else { it })),
            );
        }
    }
    let imported = cluster_api::import(document, &manifests, &options.kubeadm, is_alone);
    let imported = skipped.restore_all(imported).map(|accepted| {
        accepted.map(|it| (Imported { locator: it.locator.restoring(skipped), ..it }, None))
    });
    let imported = findings.absorb(imported);
    let mut read = Read::imported(findings.conclude_some(imported), &source, is_alone)?;
    read.value.text.manifests = Some(OfManifests { secret_files, providers });
    Ok(read.map(|read| (place, read)))
}

/// The objects of all inputs, with their variables filled in.
fn parse<'a>(
    sources: &[(usize, &Source<'a>)],
    names: &mut Names<'_>,
) -> Result<Vec<Manifest<'a>>, Findings> {
    let (mut manifests, mut findings) = (Vec::new(), Findings::new());
    for (input, (_, source)) in sources.iter().enumerate() {
        let manifest = |document| Manifest { document, name: source.name.clone(), input };
        let text = bootstrap_document::text(source.bytes);
        match text.and_then(|text| substitution::documents(text, names)) {
            Ok(stream) => manifests.extend(stream.into_iter().flat_map(objects).map(manifest)),
            Err(errors) => findings.extend(source.claim(errors)),
        }
    }
    if !findings.has_errors() {
        return Ok(manifests);
    }
    // The variables that the patches lack are reported in the same run.
    for patch in sources.iter().flat_map(|(_, source)| &source.patches) {
        let read = bootstrap_document::text(patch.bytes).and_then(|it| parse_patch(it, names));
        findings.extend(read.err().into_iter().flat_map(|errors| patch.claim(errors)));
    }
    Err(findings)
}

/// The remedy for someone who gives a bootstrap Secret, and no object that it was made from.
fn in_secret(manifests: &[Manifest<'_>]) -> Option<Findings> {
    let mut kinds = manifests.iter().filter_map(|it| it.root().get("kind")?.as_str());
    if kinds.any(|kind| kind.starts_with("Kubeadm")) {
        return None;
    }
    manifests.iter().find_map(|it| Some(it.locate(wrapped::in_secret(it.root())?)))
}

/// The items of a `List`, which is how `kubectl get` writes several objects, or else the one object.
fn objects<'a>(mut document: Document<'a>) -> Vec<Document<'a>> {
    if document.root().get("kind").and_then(Node::as_str) != Some("List") {
        return vec![document];
    }
    let list = std::mem::replace(document.root_mut(), Node::new(Value::Null, Span::default()));
    let object = |item: &Node<'a>| {
        let mut object = document.clone();
        object.root_mut().clone_from(item);
        object
    };
    list.get("items").map_or(&[][..], Node::items).iter().map(object).collect()
}

/// kustomize patches a template before clusterctl fills it in, so a patch has variables too.
fn parse_patch<'a>(text: &'a str, names: &mut Names<'_>) -> Result<Document<'a>, Findings> {
    let mut documents = substitution::documents(text, names)?;
    documents.retain(|document| !document.root().is_null());
    let message = "expected one list of operations";
    let only = documents.pop().filter(|_| documents.is_empty());
    only.ok_or_else(|| Finding::error(code::SYNTAX, Path::root(), message).into())
}
