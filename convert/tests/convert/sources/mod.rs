//! Code beside text, as a provider joins them: values, formats, restrictions, overriding and parts.

mod overriding;
mod parts;
mod restrictions;
mod values;

use bootstrap_convert::{Findings, Input, ReadOptions, Source};

fn read<'a>(sources: &[Source<'a>]) -> Result<Input<'a>, Findings> {
    Input::read_layers(sources, &ReadOptions::new())
}

/// Each finding as `code file:line:column path`.
fn found(findings: &Findings) -> Vec<String> {
    let places = crate::places(findings).into_iter().zip(findings);
    places.map(|(place, finding)| format!("{place} {}", finding.path).trim_end().into()).collect()
}
