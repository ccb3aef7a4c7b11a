//! Kubernetes manifests. Those of all inputs together are one layer: the chosen object, which takes
//! its Secrets and the facts about its cluster from the others.

use std::sync::Arc;

use bootstrap_document::{Document, Finding, Findings, Node, Outcome, Path, Span, Value, code};

use super::format::wrapped;
use super::layers::Read;
use super::skip::Skips;
use super::variables::Names;
use super::{Context, ReadOptions, Source, kubeadm, patch, substitution};

/// One object, with its variables filled in. Its spans are those of the input as it was written.
pub(super) struct Manifest<'a> {
    pub(super) document: Document<'a>,
    name: Option<Arc<str>>,
    /// Which of the manifests' inputs holds it.
    input: usize,
}

impl Manifest<'_> {
    /// Gives a finding about this object its file, line and column.
    pub(super) fn locate(&self, mut finding: Finding) -> Findings {
        finding.file.clone_from(&self.name);
        self.document.locate([finding])
    }

    /// Gives findings about this object, which have their lines, its file.
    pub(super) fn claim(&self, findings: Findings) -> impl Iterator<Item = Finding> {
        findings.into_iter().map(|mut finding| {
            finding.file.clone_from(&self.name);
            finding
        })
    }
}

/// The object that is meant, patched, and the manifests around it.
pub(super) struct Chosen<'a> {
    pub(super) document: Document<'a>,
    pub(super) others: Vec<Manifest<'a>>,
    /// The input that holds the object, with the patches of all inputs.
    source: Source<'a>,
    /// The place of that input among the layers.
    place: usize,
}

/// The layer, and the place of the input that holds its object.
pub(super) fn read<'a>(
    sources: &[(usize, &Source<'a>)],
    options: &ReadOptions,
    is_alone: bool,
    names: &mut Names<'_>,
    skips: &Skips<'_>,
) -> Outcome<(usize, Read<'a>)> {
    let Chosen { mut document, others, source, place } = choose(sources, options, names)?;
    let skipped = skips.apply(document.root_mut());
    let context = Context { options, name: source.name.as_ref(), is_alone, skips };
    let imported = skipped.restore_in(kubeadm::import(document, &others, context));
    let read = Read::imported(imported, &source, is_alone)?;
    Ok(read.map(|read| (place, read)))
}

/// Parses the manifests, of which there is at least one input, and finds the object that is meant.
pub(super) fn choose<'a>(
    sources: &[(usize, &Source<'a>)],
    options: &ReadOptions,
    names: &mut Names<'_>,
) -> Result<Chosen<'a>, Findings> {
    let (mut manifests, mut findings) = (Vec::new(), Findings::new());
    for (input, (_, source)) in sources.iter().enumerate() {
        let manifest = |document| Manifest { document, name: source.name.clone(), input };
        match bootstrap_document::text(source.bytes)
            .and_then(|it| substitution::documents(it, names))
        {
            Ok(documents) => {
                manifests.extend(documents.into_iter().flat_map(objects).map(manifest))
            }
            Err(errors) => findings.extend(source.claim(errors)),
        }
    }
    let patches = sources.iter().flat_map(|(_, source)| &source.patches);
    if findings.has_errors() {
        // All that is missing is told in one run.
        for patch in patches {
            let read = bootstrap_document::text(patch.bytes).and_then(|it| parse_patch(it, names));
            findings.extend(read.err().into_iter().flat_map(|errors| patch.claim(errors)));
        }
        return Err(findings);
    }
    let chosen = kubeadm::choose(&manifests, &options.kubeadm)
        .map_err(|errors| in_secret(&manifests).unwrap_or_else(|| sources[0].1.claim(errors)))?;
    let Manifest { mut document, input, .. } = manifests.remove(chosen);
    let (place, source) = sources[input];
    let source = Source { patches: patches.cloned().collect(), ..source.clone() };
    if !source.patches.is_empty() {
        let within = kubeadm::configuration(&document).map_err(|errors| source.claim(errors))?;
        patch::apply(&source, &mut document, &within, names, parse_patch)?;
    }
    Ok(Chosen { document, others: manifests, source, place })
}

/// The remedy for someone who gives a bootstrap Secret, and no object that it was made from.
fn in_secret(manifests: &[Manifest<'_>]) -> Option<Findings> {
    let mut kinds = manifests.iter().filter_map(|it| it.document.root().get("kind")?.as_str());
    if kinds.any(|kind| kind.starts_with("Kubeadm")) {
        return None;
    }
    manifests.iter().find_map(|it| Some(it.locate(wrapped::in_secret(it.document.root())?)))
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
    match (documents.pop(), documents.is_empty()) {
        (Some(only), true) => Ok(only),
        _ => {
            Err(Finding::error(code::SYNTAX, Path::root(), "expected one list of operations")
                .into())
        }
    }
}
