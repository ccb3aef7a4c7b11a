//! Units that come as files or links.

use std::collections::HashSet;

use bootstrap_model::{Dropin, File, Unit};

use super::{below_root, is_among, place_of};
use crate::render::plan::{Plan, lossy_text};

/// Where Podman's generator finds the system's containers.
pub(super) const QUADLETS: [&str; 2] = ["containers/systemd", "/usr/share/containers/systemd"];

/// A file or link in one of systemd's directories of units.
pub(crate) struct UnitFile<'p> {
    /// What it is about, which need not be the name of a unit.
    pub(crate) name: &'p str,
    pub(crate) role: Role,
}

/// What a [`UnitFile`] is to its unit.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Contents,
    Dropin,
    /// A link by which another unit pulls it in.
    Dependency,
}

impl<'p> UnitFile<'p> {
    pub(crate) fn at(path: &'p str) -> Option<Self> {
        let rest = below_root(path)?.strip_prefix("systemd/system/")?;
        let (first, inner) = rest.split_once('/').unwrap_or((rest, ""));
        let (name, role) = match first.rsplit_once('.') {
            Some((_, "wants" | "requires" | "upholds")) => (inner, Role::Dependency),
            Some((unit, "d")) => (unit, Role::Dropin),
            _ => (first, Role::Contents),
        };
        Some(Self { name, role })
    }
}

/// The unit that a file is or adds to, with as much of its text as is known before the boot.
pub(crate) fn unit_in(file: &File) -> Option<Unit> {
    let text = || lossy_text(file).unwrap_or_default();
    let Some(UnitFile { name, role }) = UnitFile::at(&file.path) else {
        return quadlet(&file.path, text);
    };
    let unit = Unit::new(name).ok()?;
    match role {
        Role::Contents => unit.contents(text()).ok(),
        Role::Dropin => Some(unit.dropin(Dropin::new(file.path.rsplit('/').next()?, text()).ok()?)),
        Role::Dependency => None,
    }
}

/// The service that Podman makes of a file, which has the file's `[Unit]` section.
fn quadlet(path: &str, text: impl Fn() -> String) -> Option<Unit> {
    if !is_among(place_of(path), &QUADLETS) || path.contains("/systemd/users/") {
        return None;
    }
    let name = match path.rsplit('/').next()?.rsplit_once('.')? {
        (stem, "container" | "kube") => format!("{stem}.service"),
        (stem, kind @ ("pod" | "volume" | "network" | "image" | "build")) => {
            format!("{stem}-{kind}.service")
        }
        _ => return None,
    };
    let mut unit = Unit::new(name).ok()?.contents(text()).ok()?;
    if let Some(stem) = unit.setting("ServiceName").last() {
        unit.name = format!("{stem}.service").parse().ok()?;
    }
    Some(unit)
}

/// `app@.service` for `app@one.service`, and for itself.
pub(crate) fn template_of(name: &str) -> Option<String> {
    let ((stem, _), (_, kind)) = name.split_once('@').zip(name.rsplit_once('.'))?;
    Some(format!("{stem}@.{kind}"))
}

/// The instances that enabling a template enables.
pub(crate) fn default_instances(unit: &Unit) -> impl Iterator<Item = String> {
    unit.setting("DefaultInstance").map(|name| unit.name.replacen("@.", &format!("@{name}."), 1))
}

/// The names of the units that the plan has a text or a file for.
pub(crate) fn written_units<'p>(plan: &'p Plan<'_>) -> HashSet<&'p str> {
    let in_files = plan.files.iter().filter_map(|file| Some(UnitFile::at(&file.path)?.name));
    let with_text = plan.units.iter().filter(|unit| unit.contents.is_some());
    with_text.map(|unit| unit.name.as_str()).chain(in_files).collect()
}
