//! The places in `native.ignition` that would stop the boot of the target's system.

use bootstrap_document::{Findings, Origins, path};
use bootstrap_model::{Directory, File, Link, Machine, Mount};
use ignition_types::Config;

use super::places;
use crate::Os;
use crate::native::ignition::is_on_the_images_partition;

/// Judges the section's paths as if they were the model's. The findings have paths in the section.
pub(crate) fn check(native: &Config, machine: &Machine, os: &Os) -> Findings {
    let (storage, mut probe, mut origins) = (&native.storage, Machine::new(), Origins::default());
    let mut note = |ours: &'static str, place: usize, list: &'static str, index: usize| {
        origins.add(path![ours, place], path!["storage", list, index]);
    };
    let plain = |path: &str| (!is_on_the_images_partition(path, storage)).then(|| path.to_owned());
    for (index, file) in storage.files.iter().enumerate() {
        note("files", probe.files.len(), "files", index);
        probe.files.extend(plain(&file.path).and_then(|path| File::new(path, "").ok()));
    }
    for (index, directory) in storage.directories.iter().enumerate() {
        note("directories", probe.directories.len(), "directories", index);
        probe.directories.extend(plain(&directory.path).and_then(|it| Directory::new(it).ok()));
    }
    for (index, link) in storage.links.iter().enumerate() {
        note("links", probe.links.len(), "links", index);
        probe.links.extend(plain(&link.path).and_then(|path| Link::new(path, "/").ok()));
    }
    let units = machine.units.iter().filter(|unit| unit.name.ends_with(".mount"));
    let lasting: std::collections::HashSet<_> = units.flat_map(|it| it.setting("Where")).collect();
    for (index, filesystem) in storage.filesystems.iter().enumerate() {
        let path = filesystem.path.as_deref().filter(|path| lasting.contains(path));
        note("mounts", probe.mounts.len(), "filesystems", index);
        probe.mounts.extend(path.and_then(|path| Mount::new("/dev/null", path).ok()));
    }
    let mut found = Findings::new();
    places::check(&probe, os, &mut found);
    found.into_iter().map(|finding| origins.trace(finding)).collect()
}
