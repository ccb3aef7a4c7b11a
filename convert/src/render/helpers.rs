//! Telling our helpers from an author's entries.

use std::collections::HashSet;

use bootstrap_document::{Finding, Path, code, path};
use bootstrap_model::{Data, Machine, Section};
use cloudinit_types::CloudConfig;
use cloudinit_types::user_data::Part;
use ignition_types::Config;

use super::script::SETUP;
use crate::native;
use crate::native::reserved::{EARLY_MARK, has_helpers, is_own_path, is_own_unit};
use crate::target::paths::MACHINE_ID;

/// Whether the config that `machine` was rendered as, without its native section, would read as less
/// than the machine: it has a helper, an entry that stands for some other setting, or disks, which
/// an import leaves native.
pub(super) fn is_lowered(config: &Config, machine: &Machine) -> bool {
    let Config { storage, systemd, .. } = config;
    let dropins: usize = systemd.units.iter().map(|unit| unit.dropins.len()).sum();
    storage.files.len() > machine.files.len()
        || storage.links.len() > machine.links.len()
        || systemd.units.len() > machine.units.len()
        || dropins > machine.units.iter().map(|unit| unit.dropins.len()).sum()
        || !(storage.disks.is_empty() && storage.filesystems.is_empty())
        || machine.has_references()
        // An empty machine ID is left out.
        || machine.files.iter().any(|file| file.path.as_str() == MACHINE_ID)
            && storage.files.iter().all(|file| file.path.as_str() != MACHINE_ID)
        // The machine's entries come first, and a script may have taken the place of some.
        || storage.files.last().is_some_and(|file| is_own_path(&file.path))
        || systemd.units.iter().any(|unit| is_own_unit(&unit.name))
}

/// The paths below `base` of the entries in `list` whose text under `key` is wanted.
fn entries(
    base: &Path,
    section: &Section,
    [list, key]: [&'static str; 2],
    is_wanted: impl Fn(&str) -> bool,
) -> Vec<Path> {
    let wanted = section.records(list).filter(|(_, entry)| entry.text(key).is_some_and(&is_wanted));
    wanted.map(|(index, _)| base.clone().join(list).join(index)).collect()
}

/// Refuses what cannot join helpers in a native section, which came from user-data without a valid receipt.
/// Those helpers know nothing of later layers, so no command can follow them and no helper can share their names.
pub(super) fn check_ignition(rendered: &Config, machine: &Machine) -> Vec<Finding> {
    let [storage, systemd] = ["storage", "systemd"].map(|key| machine.native.ignition.section(key));
    let has_file = storage.records("files").any(|(_, it)| it.text("path").is_some_and(is_own_path));
    let has_unit = systemd.records("units").any(|(_, it)| it.text("name").is_some_and(is_own_unit));
    if !has_file && !has_unit {
        return Vec::new();
    }
    if !machine.commands.is_empty() {
        return refuse_commands(machine);
    }
    let paths = rendered.storage.files.iter().map(|file| file.path.as_str());
    let ours: HashSet<_> = paths.filter(|path| is_own_path(path)).collect();
    let base = native::ignition::base().join("storage");
    entries(&base, storage, ["files", "path"], |path| ours.contains(path))
        .into_iter()
        .map(twice)
        .collect()
}

/// As [`check_ignition`]. Under cloud-init a second set of helpers would find the marks of the first, and not run.
pub(super) fn check_cloud_init(
    rendered: &CloudConfig,
    machine: &Machine,
    parts: &[Part],
) -> Vec<Finding> {
    let kept = &machine.native;
    let (mut scripts, mut setups, mut others) = (Vec::new(), Vec::new(), Vec::new());
    for (name, section) in
        [("cloudConfig", &kept.cloud_config), ("jinjaConfig", &kept.jinja_config)]
    {
        if section.is_empty() {
            continue;
        }
        let base = path!["native", name];
        let is_script =
            |(_, line): &(_, &Data)| line.as_str().is_some_and(|it| it.contains(EARLY_MARK));
        let lines = section.list("bootcmd").iter().enumerate().filter(is_script);
        scripts.extend(lines.map(|(index, _)| base.clone().join("bootcmd").join(index)));
        setups.extend(entries(&base, section, ["write_files", "path"], |path| path == SETUP));
        others.extend(entries(&base, section, ["write_files", "path"], is_own_path));
    }
    for (index, part) in parts.iter().enumerate() {
        let text = str::from_utf8(&part.body).unwrap_or_default();
        let is_marked = text.contains(EARLY_MARK) || text.contains(SETUP);
        if is_marked && !part.body.starts_with(b"#!") {
            scripts.push(path!["native", "parts", index]);
        }
    }
    let Some(first) = scripts.first().or(others.first()) else { return Vec::new() };
    if !machine.commands.is_empty() {
        return refuse_commands(machine);
    }
    let second = scripts.get(1).or(setups.get(1));
    Vec::from_iter(second.or(has_helpers(rendered).then_some(first)).cloned().map(twice))
}

fn refuse_commands(machine: &Machine) -> Vec<Finding> {
    let message = "a command cannot join user-data whose helpers have no valid receipt";
    let refusal =
        |index| Finding::error(code::UNSUPPORTED, path!["commands", index], message).help(ADVICE);
    (0..machine.commands.len()).map(refusal).collect()
}

const ADVICE: &str = "give the file that the user-data was rendered from in its place";

/// The refusal of a native helper, when another layer needs helpers too.
fn twice(at: Path) -> Finding {
    let message = "this helper has no valid receipt, so it cannot be joined with those that the rest of the machine needs";
    Finding::error(code::UNSUPPORTED, at, message).help(ADVICE)
}
