//! Two inputs that are read as two machines, with one set of options between them.

use bootstrap_document::{Findings, Outcome};

use super::format::{Detected, Format, detect_all};
use super::layers;
use crate::template::skip::Skips;
use crate::template::variables::Names;
use crate::{Input, ReadOptions, Source, Target};

/// A value or a path to skip applies to each input that has it, and is an error only if neither does.
/// A template sees `target`, completed by the other input's engine and receipt.
pub(crate) fn read_pair<'a>(
    sources: [&Source<'a>; 2],
    options: &ReadOptions,
    target: Option<&Target>,
) -> Outcome<[Input<'a>; 2]> {
    let options = &ReadOptions { doubts_custom_targets: true, ..options.clone() };
    let (mut names, skips) = (Names::new(options.values.as_ref()), Skips::new(&options.skip));
    let mut findings = Findings::new();
    let detected = detect_all(&sources.map(Source::clone), options);
    let mut read = |alone: &[Detected<'a>], other: Option<&Input<'_>>| {
        let target = other.map_or_else(|| target.cloned(), |other| other.compared_on(target));
        let (layers, found) =
            layers::read_each(alone, options, target.as_ref(), &mut names, &skips);
        found.conclude(layers).and_then(|layers| Input::merge(layers, alone))
    };
    let (before, after) = detected.split_at(1);
    let both = if matches!(before[0].format, Ok(Format::Model)) {
        let second = read(after, None);
        [read(before, second.as_ref().ok()), second]
    } else {
        let first = read(before, None);
        let second = read(after, first.as_ref().ok());
        [first, second]
    };
    let [first, second] = both.map(|input| input.map_err(|errors| findings.extend(errors)).ok());
    let inputs = first.zip(second).map(<[Input<'_>; 2]>::from);
    findings.extend(inputs.iter().flatten().flat_map(|input| input.warnings().clone()));
    names.report_unknown(&mut findings);
    if !findings.has_errors() {
        findings.extend(skips.unused());
    }
    findings.conclude_some(inputs)
}
