//! Two inputs that are read as two machines, with one set of options between them.

use bootstrap_document::{Findings, Outcome};

use super::format::format_of;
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
    let [first, second] = sources.map(|source| {
        let (sources, formats) = (std::slice::from_ref(source), [format_of(source, 2, options)]);
        let (layers, found) = layers::read_each(sources, &formats, options, &mut names, &skips);
        let input = found.conclude(layers).and_then(|layers| Input::merge(layers, &formats));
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
