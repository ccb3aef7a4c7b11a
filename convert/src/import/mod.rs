//! cloud-init's user-data, Ignition and Butane to a machine that remembers where its parts were written.
//!
//! An importer takes bytes and a [`Context`], and gives an [`Imported`]. It knows nothing of other
//! layers, variables or patches, and renders nothing.

pub(crate) mod butane;
mod carry;
pub(crate) mod cloud_init;
mod draft;
mod entry;
pub(crate) mod ignition;
pub(crate) mod jinja;
mod locator;

use std::sync::Arc;

use bootstrap_document::{Findings, Origins, Outcome};
use bootstrap_model::Machine;

pub use self::butane::{LocalEntry, LocalFiles};
pub(crate) use self::carry::carry;
pub(crate) use self::locator::Locator;
use crate::template::skip::Skips;

/// What an importer is told besides its bytes.
#[derive(Clone, Copy)]
pub(crate) struct Context<'c> {
    /// The input's name. Findings that have no `file` get it afterwards.
    pub(crate) name: Option<&'c Arc<str>>,
    /// The local files that a Butane config may name.
    pub(crate) files: Option<&'c dyn LocalFiles>,
    pub(crate) skips: &'c Skips<'c>,
}

/// What an importer gives: a machine that has passed the model's rules if it is alone, and the way back to the text.
pub(crate) struct Imported<'a> {
    pub(crate) machine: Machine,
    /// From paths in the machine to paths in the input.
    pub(crate) origins: Origins,
    /// From paths in the input to lines.
    pub(crate) locator: Locator<'a>,
}

impl<'a> Imported<'a> {
    /// Joins what a conversion gave, if it took place, and what reading had found.
    fn conclude(
        converted: Option<(Machine, Origins, Findings)>,
        found: Findings,
        locator: Locator<'a>,
    ) -> Outcome<Self> {
        let Some((machine, origins, more)) = converted else { return Err(locator.locate(found)) };
        locator.locate(found.into_iter().chain(more)).conclude(Self { machine, origins, locator })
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
