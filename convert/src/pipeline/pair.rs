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
    let (sides, mut findings): (_, Findings) = match sides {
        [Ok(first), Ok(second)] => {
            let warnings = first.input.warnings().iter().chain(second.input.warnings());
            let warnings = warnings.cloned().collect();
            (Some([first, second]), warnings)
        }
        failed => {
            (None, failed.into_iter().filter_map(Result::<_, Findings>::err).flatten().collect())
        }
    };
    names.report_unknown(&mut findings);
    let Some(sides) = sides.filter(|_| !findings.has_errors()) else { return Err(findings) };
    findings.extend(skips.unused());
    findings.conclude(sides)
}
