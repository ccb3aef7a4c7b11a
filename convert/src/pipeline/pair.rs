//! Two inputs that are read apart, with one set of options between them.

use std::collections::HashSet;

use bootstrap_document::{Finding, Findings};

use super::format_of;
use super::variables;
use crate::import::Format;
use crate::template::skip::Skips;
use crate::{Input, ReadOptions, Source};

/// One of the two.
pub(crate) struct Side<'a> {
    pub(crate) input: Input<'a>,
    pub(crate) format: Format,
    pub(crate) bytes: &'a [u8],
}

/// A value or a path to skip applies to each input that has it, and is an error only if neither does.
pub(crate) fn read_pair<'a>(
    sources: [&Source<'a>; 2],
    options: &ReadOptions,
) -> Result<[Side<'a>; 2], Findings> {
    let names = sources.map(|source| variable_names(source, options));
    let [(first, unused), (second, also_unused)] = [0, 1].map(|at| {
        let mut own = options.clone();
        if let Some(values) = &mut own.values {
            // The first input reports what neither has, unless the second could not tell its names.
            let is_others =
                |name: &String| at == 1 || names[1].as_ref().is_none_or(|it| it.contains(name));
            values.0.retain(|name, _| {
                names[at].as_ref().is_none_or(|it| it.contains(name)) || !is_others(name)
            });
        }
        read(sources[at], own)
    });
    let unused: Vec<_> = unused.into_iter().filter(|skip| also_unused.contains(skip)).collect();
    match (first, second) {
        (Ok(first), Ok(second)) if unused.is_empty() => Ok([first, second]),
        (first, second) => {
            let faults = first.err().into_iter().chain(second.err()).flatten();
            Err(faults.chain(Skips::new(&unused).unused()).collect())
        }
    }
}

fn variable_names(source: &Source<'_>, options: &ReadOptions) -> Option<HashSet<String>> {
    options.values.as_ref()?;
    let mut options = options.clone();
    options.format = format_of(source, 2, &options).ok();
    let found = variables(std::slice::from_ref(source), &options).ok()?;
    Some(found.value.into_iter().map(|variable| variable.name).collect())
}

/// The input, and the paths to skip that it does not have.
fn read<'a>(
    source: &Source<'a>,
    mut options: ReadOptions,
) -> (Result<Side<'a>, Findings>, Vec<String>) {
    let format = match format_of(source, 2, &options) {
        Ok(format) => format,
        Err(findings) => return (Err(source.claim(findings)), Vec::new()),
    };
    options.format = Some(format);
    let attempt = |options: &ReadOptions| {
        Input::read_layers(std::slice::from_ref(source), options).map(|input| Side {
            input,
            format,
            bytes: source.bytes,
        })
    };
    let findings = match attempt(&options) {
        Ok(side) => return (Ok(side), Vec::new()),
        Err(findings) => findings,
    };
    let is_unused = |skip: &String| {
        let complaint: Option<Finding> = Skips::new(std::slice::from_ref(skip)).unused().next();
        complaint.is_some_and(|complaint| findings.contains(&complaint))
    };
    let unused: Vec<_>;
    (unused, options.skip) = std::mem::take(&mut options.skip).into_iter().partition(is_unused);
    (if unused.is_empty() { Err(findings) } else { attempt(&options) }, unused)
}
