//! Two inputs that are read as two machines, with one set of options between them.

use bootstrap_document::{Findings, Outcome};

use super::format::detect_all;
use super::layers;
use crate::template::skip::Skips;
use crate::template::variables::Names;
use crate::{Input, ReadOptions, Source};

/// A value or a path to skip applies to each input that has it, and is an error only if neither does.
pub(crate) fn read_pair<'a>(
    sources: [&Source<'a>; 2],
    options: &ReadOptions,
) -> Outcome<[Input<'a>; 2]> {
    let (mut names, skips) = (Names::new(options.values.as_ref()), Skips::new(&options.skip));
    let mut findings = Findings::new();
    let detected = detect_all(&sources.map(Source::clone), options);
    let [first, second] = [&detected[..1], &detected[1..]].map(|alone| {
        let (layers, found) = layers::read_each(alone, options, &mut names, &skips);
        let input = found.conclude(layers).and_then(|layers| Input::merge(layers, alone));
        input.map_err(|errors| findings.extend(errors)).ok()
    });
    let inputs = first.zip(second).map(<[Input<'_>; 2]>::from);
    findings.extend(inputs.iter().flatten().flat_map(|input| input.warnings().clone()));
    names.report_unknown(&mut findings);
    if !findings.has_errors() {
        findings.extend(skips.unused());
    }
    findings.conclude_some(inputs)
}
