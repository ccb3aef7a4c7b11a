//! The rules that span several values. They speak in paths, and know no target.

use std::collections::HashMap;
use std::fmt::Display;
use std::hash::Hash;

use bootstrap_document::{Finding, Findings, Path, code};

use crate::Machine;
use crate::machine::concepts;

impl Machine {
    /// Everything that is wrong with this machine on any target, such as two files at one path.
    pub fn validate(&self) -> Findings {
        // Only layers, which are separate texts, need the other place named.
        let without_other = |mut finding: Finding| {
            finding.other = None;
            finding
        };
        let mut findings = check(self).into_iter().map(without_other).collect();
        concepts::check_keys(self, &mut findings);
        findings
    }
}

pub(crate) fn check(machine: &Machine) -> Findings {
    if let Err(too_large) = concepts::check_size(machine) {
        return too_large;
    }
    let mut findings = Findings::new();
    concepts::check(machine, &mut findings);
    machine.features().for_each(|feature| feature.check(&mut findings));
    findings
}

/// An error for a setting that cannot hold together with another.
pub(crate) fn contradiction(at: Path, message: &'static str) -> Finding {
    Finding::error(code::CONTRADICTION, at, message).help("remove one of the two")
}

/// Reports each key that an earlier entry has too. `at` gives the path for an entry's index.
pub(crate) fn unique<K: Copy + Eq + Hash + Display>(
    keys: impl ExactSizeIterator<Item = Option<K>>,
    at: impl Fn(usize) -> Path,
    findings: &mut Findings,
) {
    if keys.len() < 2 {
        return;
    }
    let mut seen = HashMap::with_capacity(keys.len());
    for (index, key) in keys.enumerate().filter_map(|(index, key)| Some((index, key?))) {
        let first = *seen.entry(key).or_insert(index);
        if first != index {
            let message = format!("an earlier entry has `{key}` too");
            findings.push(Finding::error(code::DUPLICATE, at(index), message).other(at(first)));
        }
    }
}
