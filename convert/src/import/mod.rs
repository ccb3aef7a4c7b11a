//! cloud-init's user-data and network-config, Ignition and Butane to a machine that remembers where its parts were written.
//!
//! An importer takes bytes and the paths to skip, and gives an [`Imported`]. It knows nothing of other
//! layers, variables or patches, and renders nothing.

pub(crate) mod butane;
mod carry;
pub(crate) mod cloud_init;
mod default_user;
mod draft;
mod entry;
pub(crate) mod ignition;
pub(crate) mod jinja;
mod locator;
mod mentions;
pub(crate) mod network;

use bootstrap_document::{Findings, Outcome};
use bootstrap_model::Machine;

pub use self::butane::{LocalEntry, LocalFiles};
pub(crate) use self::carry::carry;
use self::draft::Draft;
pub(crate) use self::locator::Locator;
use crate::target::WrittenFor;

/// What an importer gives: a machine that has passed the model's rules if it is alone, and the way back to the text.
pub(crate) struct Imported<'a> {
    pub(crate) machine: Machine,
    /// From paths in the machine to lines of the input.
    pub(crate) locator: Locator<'a>,
    pub(crate) written_for: WrittenFor,
}

impl<'a> Imported<'a> {
    /// Joins what a conversion gave, if it took place, and what reading had found.
    fn conclude(
        draft: Option<Draft>,
        found: Findings,
        locator: Locator<'a>,
        written_for: WrittenFor,
    ) -> Outcome<Self> {
        let Some(draft) = draft else { return Err(locator.locate(found)) };
        let findings = locator.locate(found.into_iter().chain(draft.findings));
        findings.conclude(Self {
            machine: draft.machine,
            locator: locator.tracing(draft.origins),
            written_for,
        })
    }
}

/// A path without `.`, `..` or a `/` at either end, unless it climbs above its start.
pub(crate) fn normalize_path(path: &str) -> Option<String> {
    let mut names = Vec::new();
    for name in path.split('/') {
        match name {
            "" | "." => {}
            ".." => drop(names.pop()?),
            _ => names.push(name),
        }
    }
    Some(names.join("/"))
}
