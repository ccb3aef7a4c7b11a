//! Two inputs that are read as two machines, with one set of options between them.

use bootstrap_document::{Findings, Outcome};

use super::{Format, format_of, layers};
use crate::template::skip::Skips;
use crate::template::variables::Names;
use crate::{Input, ReadOptions, Source};

/// One of the two inputs.
pub(crate) struct Side<'a> {
    pub(crate) input: Input<'a>,
    pub(crate) format: Format,
}

/// A value or a path to skip applies to each input that has it, and is an error only if neither does.
pub(crate) fn read_pair<'a>(
    sources: [&Source<'a>; 2],
    options: &ReadOptions,
) -> Outcome<[Side<'a>; 2]> {
    let (mut names, skips) = (Names::new(options.values.as_ref()), Skips::new(&options.skip));
    let sides = sources.map(|source| {
        let format = format_of(source, 2, options).inspect_err(|_| names.is_partial = true);
        let format = format.map_err(|unknown| source.claim(unknown))?;
        let (sources, formats) = (std::slice::from_ref(source), [Ok(format)]);
        let (layers, findings) = layers::read_each(sources, &formats, options, &mut names, &skips);
        Ok(Side { input: Input::merge(findings.conclude(layers)?)?, format })
    });
    let mut findings = Findings::new();
    let [first, second] =
        sides.map(|side: Result<_, Findings>| side.map_err(|errors| findings.extend(errors)).ok());
    let sides = first.zip(second).map(<[Side<'_>; 2]>::from);
    findings.extend(sides.iter().flatten().flat_map(|side| side.input.warnings().clone()));
    names.report_unknown(&mut findings);
    if !findings.has_errors() {
        findings.extend(skips.unused());
    }
    findings.conclude_some(sides)
}
