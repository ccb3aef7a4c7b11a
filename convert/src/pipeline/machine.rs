//! Machines that were built in code, as layers.

use bootstrap_document::yaml::Dialect;
use bootstrap_document::{Document, Findings, Outcome, Path, UnknownKeys};
use bootstrap_model::Layer;

use super::layers::{Read, Text};
use crate::Source;
use crate::import::Locator;
use crate::template::patch;
use crate::template::skip::{Skipped, Skips};
use crate::template::variables::Names;

/// The layer of `source`, after any patches and without what is to be left out.
pub(super) fn read<'a>(
    source: &Source<'a>,
    layer: &Layer,
    names: &mut Names<'_>,
    skips: &Skips<'_>,
) -> Outcome<Read<'a>> {
    let (mut layer, mut findings, mut skipped) =
        (layer.clone(), Findings::new(), Skipped::default());
    if !(source.patches.is_empty() && source.restrictions.is_empty() && skips.is_empty()) {
        let mut tree = Document::of(&layer.machine)?;
        patch::apply(source, &mut tree, &Path::root(), names, |text, _| {
            Document::yaml_or_json(text, Dialect::Firstboot)
        })?;
        findings = source.restrictions.for_machine().apply(tree.root_mut());
        skipped = skips.apply(tree.root_mut());
        let read = skipped.restore_all(tree.read(UnknownKeys::Refuse).finish());
        layer.machine = findings.absorb(read).unwrap_or_default();
    }
    let text = Text::new(source, Locator::new(Findings::from_iter).restoring(skipped));
    findings.conclude(Read { layer, text, has_own_names: true, is_checked: false })
}
