//! Placeholders apply to a whole entry, so one layer's must not catch another's ordinary text.

use std::collections::BTreeMap;

use bootstrap_document::{Finding, Path, code};

use super::merge::{Merger, Part};
use crate::rules::MOST_REFERENCES;
use crate::{Command, Dropin, File, References, Unit};

/// Where a layer gives an entry, the placeholders that it declares, and its texts in the result.
type Piece<'p> = (&'p Path, &'p References, Vec<&'p str>);

pub(super) fn in_file<'p>(
    files: impl Iterator<Item = (&'p Part<'p, File>, &'p File, &'p str)>,
    merger: &mut Merger,
) {
    let pieces = files.map(|(part, file, text)| (&part.at, &file.metadata, vec![text]));
    check(&pieces.collect::<Vec<_>>(), None, merger);
}

pub(super) fn in_command(merged: &Command, parts: &[Part<'_, Command>], merger: &mut Merger) {
    let pieces = pieces(parts, |it| {
        let kept = it
            .environment
            .iter()
            .filter(|(name, value)| merged.environment.get(*name) == Some(*value));
        let script = (it.script == merged.script).then_some(it.script.as_str());
        (&it.metadata, kept.map(|(_, value)| value.as_str()).chain(script).collect())
    });
    check(&pieces, Some(&merged.metadata), merger);
}

pub(super) fn in_unit(merged: &Unit, parts: &[Part<'_, Unit>], merger: &mut Merger) {
    let pieces = pieces(parts, |it| {
        let kept = it.contents.as_deref().filter(|_| it.contents == merged.contents);
        (&it.metadata, Vec::from_iter(kept))
    });
    check(&pieces, Some(&merged.metadata), merger);
}

pub(super) fn in_dropin(merged: &Dropin, parts: &[Part<'_, Dropin>], merger: &mut Merger) {
    let pieces = pieces(parts, |it| {
        let kept = (it.contents == merged.contents).then_some(it.contents.as_str());
        (&it.metadata, Vec::from_iter(kept))
    });
    check(&pieces, Some(&merged.metadata), merger);
}

fn pieces<'p, T>(
    parts: &'p [Part<'p, T>],
    read: impl Fn(&'p T) -> (&'p References, Vec<&'p str>),
) -> Vec<Piece<'p>> {
    let piece = |part: &'p Part<'p, T>| {
        let (declared, texts) = read(part.value?);
        Some((&part.at, declared, texts))
    };
    parts.iter().filter_map(piece).collect()
}

/// `kept` has the placeholders that no later layer removes.
fn check(pieces: &[Piece<'_>], kept: Option<&References>, merger: &mut Merger) {
    let declared =
        pieces.iter().flat_map(|(at, names, _)| names.keys().map(move |name| (name, *at)));
    let declared = declared.filter(|(name, _)| kept.is_none_or(|kept| kept.contains_key(*name)));
    // More than the rules allow are refused by them.
    for (name, declaring) in declared.collect::<BTreeMap<_, _>>().into_iter().take(MOST_REFERENCES)
    {
        for (at, own, texts) in pieces {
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
