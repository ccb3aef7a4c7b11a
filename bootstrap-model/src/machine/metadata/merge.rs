//! Placeholders apply to a whole entry, so one layer's must not catch another's ordinary text.

use std::collections::{BTreeMap, BTreeSet};

use bootstrap_document::{Finding, Path, code};

use super::MAX_REFERENCES;
use crate::layer::{LayerPart, Merge, Merger};
use crate::{Command, Dropin, File, Metadata, References, Unit};

/// Where a layer gives an entry, the placeholders that it declares, and its texts in the result.
type LayerTexts<'p> = (&'p Path, &'p References, Vec<&'p str>);

fn layer_texts<'p, T>(
    parts: &'p [LayerPart<'p, T>],
    read: impl Fn(&'p T) -> (&'p References, Vec<&'p str>),
) -> Vec<LayerTexts<'p>> {
    let texts = |part: &'p LayerPart<'p, T>| {
        let (declared, texts) = read(part.value?);
        Some((&part.at, declared, texts))
    };
    parts.iter().filter_map(texts).collect()
}

/// `kept` has the placeholders that no later layer removes.
fn check(layers: &[LayerTexts<'_>], kept: Option<&References>, merger: &mut Merger) {
    let declared =
        layers.iter().flat_map(|(at, names, _)| names.keys().map(move |name| (name, *at)));
    let declared = declared.filter(|(name, _)| kept.is_none_or(|kept| kept.contains_key(*name)));
    // The rules refuse an entry with more placeholders than this.
    for (name, declaring) in declared.collect::<BTreeMap<_, _>>().into_iter().take(MAX_REFERENCES) {
        for (at, own, texts) in layers {
            if !own.contains_key(name) && texts.iter().any(|text| text.contains(name.as_str())) {
                let message = "this text holds another layer's placeholder";
                let finding = Finding::error(code::CONFLICT, (*at).clone(), message);
                merger.report(
                    finding
                        .other(declaring.clone())
                        .help("declare it in both layers, or rename it"),
                );
            }
        }
    }
}

/// Checks the placeholders of a merged entry, without those that went with an overridden text.
fn finish<T>(
    layers: &[LayerTexts<'_>],
    parts: &[LayerPart<'_, T>],
    merged: &References,
    merger: &mut Merger,
) -> References {
    let mut kept = merged.clone();
    let given = parts.iter().filter(|part| part.value.is_some());
    if let Some(last) =
        given.enumerate().filter(|(_, it)| it.layer.overrides).map(|(at, _)| at).last()
    {
        let mut used = BTreeSet::new();
        for (index, (_, declared, texts)) in layers.iter().enumerate() {
            let is_used =
                |name: &str| index >= last || texts.iter().any(|text| text.contains(name));
            used.extend(declared.keys().take(MAX_REFERENCES).filter(|name| is_used(name)));
        }
        kept.retain(|name, _| used.contains(name));
    }
    check(layers, Some(&kept), merger);
    kept
}

pub(crate) fn check_file<'p>(
    files: impl Iterator<Item = (&'p LayerPart<'p, File>, &'p File, &'p str)>,
    merger: &mut Merger,
) {
    let layers = files.map(|(part, file, text)| (&part.at, &file.metadata, vec![text]));
    check(&layers.collect::<Vec<_>>(), None, merger);
}

pub(crate) fn check_command(
    merged: &mut Command,
    parts: &[LayerPart<'_, Command>],
    merger: &mut Merger,
) {
    let layers = layer_texts(parts, |it| {
        let kept = it
            .environment
            .iter()
            .filter(|(name, value)| merged.environment.get(*name) == Some(*value));
        let script = (it.script == merged.script).then_some(it.script.as_str());
        (&it.metadata, kept.map(|(_, value)| value.as_str()).chain(script).collect())
    });
    merged.metadata = finish(&layers, parts, &merged.metadata, merger);
}

pub(crate) fn check_unit(merged: &mut Unit, parts: &[LayerPart<'_, Unit>], merger: &mut Merger) {
    let layers = layer_texts(parts, |it| {
        let kept = it.contents.as_deref().filter(|_| it.contents == merged.contents);
        (&it.metadata, Vec::from_iter(kept))
    });
    merged.metadata = finish(&layers, parts, &merged.metadata, merger);
}

pub(crate) fn check_dropin(
    merged: &mut Dropin,
    parts: &[LayerPart<'_, Dropin>],
    merger: &mut Merger,
) {
    let layers = layer_texts(parts, |it| {
        let kept = (it.contents == merged.contents).then_some(it.contents.as_str());
        (&it.metadata, Vec::from_iter(kept))
    });
    merged.metadata = finish(&layers, parts, &merged.metadata, merger);
}

impl Merge for Metadata {}
