//! A tree as a typed value, with the findings of reading, of the rules and of spelling.

use std::collections::HashSet;

use bootstrap_document::{Document, Findings, Path, UnknownKeys};
use serde::de::DeserializeOwned;

use super::Form;
use super::spelling::{self, Explain};

/// Reads the value at `base`, and adds to `findings`. The rules speak in paths within that value.
pub(crate) fn read<T: Form + DeserializeOwned>(
    document: &Document<'_>,
    base: &Path,
    rules: impl FnOnce(&T) -> Findings,
    explain: Explain,
    findings: &mut Findings,
) -> Option<T> {
    let reading = document.read_at::<T>(base, UnknownKeys::Ignore).check(rules);
    let value = findings.absorb(reading.finish().map_err(|found| found.map(explain)));
    // How a value is spelt matters little once it is refused.
    let errors = findings.iter().filter(|finding| finding.is_error());
    let refused: HashSet<_> = errors.map(|finding| finding.path.clone()).collect();
    let node = document.root().find(base.segments());
    let spelling = node.into_iter().flat_map(|node| spelling::check(node, &T::SHAPE, explain));
    let spelling = spelling.map(|finding| finding.under(base));
    findings.extend(spelling.filter(|it| it.is_error() || !refused.contains(&it.path)));
    value
}
