//! The files, units and scripts of a machine, whether the model has them or a native section does.

mod files;
mod scripts;
mod units;

use std::cell::OnceCell;
use std::collections::HashMap;

use bootstrap_document::Origins;
use cloudinit_types::user_data::PartKind;

pub(super) use self::files::{File, Link, is_root, name_of};
pub(super) use self::scripts::{Runner, Script};
pub(super) use self::units::Unit;
use crate::check::Scope;
use crate::native::Sections;
use crate::target::paths::real_path;

/// What the checks look at. It has none of our own helpers, and no text that is longer than [`LONGEST_TEXT`].
pub(super) struct View<'m> {
    pub(super) sections: &'m Sections<'m>,
    pub(super) scope: Scope<'m>,
    pub(super) files: Vec<File<'m>>,
    pub(super) links: Vec<Link<'m>>,
    /// The entries for units. A unit can also be among the files.
    pub(super) units: Vec<Unit<'m>>,
    /// In the order in which they run.
    pub(super) scripts: Vec<Script<'m>>,
    /// From the lines of a script that was joined here to the entries that they came from.
    pub(super) origins: Origins,
    by_path: OnceCell<HashMap<String, usize>>,
}

/// Nobody writes a longer unit or script by hand.
const LONGEST_TEXT: usize = 1 << 20;

impl<'m> View<'m> {
    pub(super) fn of(sections: &'m Sections<'m>, scope: Scope<'m>) -> Self {
        let mut origins = Origins::default();
        Self {
            sections,
            scope,
            files: files::all(sections),
            links: files::links(sections),
            units: units::all(sections),
            scripts: scripts::all(sections, scope, &mut origins),
            origins,
            by_path: OnceCell::new(),
        }
    }

    /// The last entry for the file at `path`, which may go through one of the system's links.
    pub(super) fn file(&self, path: &str) -> Option<&File<'m>> {
        let real = |path| self.scope.os.and_then(|os| real_path(path, os));
        let by_path = self.by_path.get_or_init(|| {
            let paths = self.files.iter().map(|it| real(it.path).unwrap_or_else(|| it.path.into()));
            paths.zip(0..).collect()
        });
        by_path.get(real(path).as_deref().unwrap_or(path)).map(|&index| &self.files[index])
    }

    /// Whether the system is known to be of Debian's family, or known not to be.
    pub(super) fn is_like_debian(&self) -> Option<bool> {
        self.scope.os.map(|os| os.family == "debian")
    }

    /// Whether the engine reads further config that cannot be seen here, and that may hold anything.
    pub(super) fn is_partial(&self) -> bool {
        let Sections { ignition, parts, .. } = self.sections;
        let fetches = ignition.iter().map(|it| &it.ignition.config);
        let mut kinds =
            parts.iter().filter(|part| !part.body.is_empty()).map(|it| it.rendered_kind());
        fetches.into_iter().any(|it| !it.merge.is_empty() || it.replace.source.is_some())
            || kinds.any(|kind| {
                matches!(
                    kind,
                    Some(PartKind::Include | PartKind::IncludeOnce | PartKind::CloudConfig)
                )
            })
    }
}
