//! Telling our helpers from an author's entries.

use std::collections::HashSet;

use bootstrap_document::{Finding, Findings, Path, code, path};
use bootstrap_model::{Data, Machine, Section};
use cloudinit_types::CloudConfig;
use ignition_types::Config;

use super::script::SETUP;
use crate::native;
use crate::native::reserved::{EARLY_MARK, has_helpers, is_own_path, is_own_unit};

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
        // The machine's entries come first, and a script may have taken the place of some.
        || storage.files.last().is_some_and(|file| is_own_path(&file.path))
        || systemd.units.iter().any(|unit| is_own_unit(&unit.name))
}

/// The entries of the list at `steps` that `is_wanted` picks, by their paths below `base`.
fn entries(
    (base, section): (Path, &Section),
    steps: &[&'static str],
    is_wanted: impl Fn(&Data) -> bool,
) -> Vec<Path> {
    let list = steps[1..].iter().fold(section.get(steps[0]), |data, key| field(data?, key));
    let Some(Data::List(items)) = list else { return Vec::new() };
    let at = steps.iter().fold(base, |path, step| path.join(*step));
    let wanted = items.iter().enumerate().filter(|(_, item)| is_wanted(item));
    wanted.map(|(index, _)| at.clone().join(index)).collect()
}

fn field<'d>(data: &'d Data, key: &str) -> Option<&'d Data> {
    let Data::Map(section) = data else { return None };
    section.get(key)
}

fn has(key: &'static str, holds: impl Fn(&str) -> bool) -> impl Fn(&Data) -> bool {
    move |entry| field(entry, key).and_then(Data::as_str).is_some_and(&holds)
}

/// Helpers in a native section were written for all that their user-data held then, and know nothing
/// of what has joined it since. So no command can follow theirs, and no helper can share a name with one.
pub(super) fn check_ignition(rendered: &Config, machine: &Machine) -> Vec<Finding> {
    if machine.native.ignition.is_empty() {
        return Vec::new();
    }
    let section = || (native::ignition::base(), &machine.native.ignition);
    let files = |is_wanted: &dyn Fn(&str) -> bool| {
        entries(section(), &["storage", "files"], has("path", is_wanted))
    };
    let units = |is_wanted: &dyn Fn(&str) -> bool| {
        entries(section(), &["systemd", "units"], has("name", is_wanted))
    };
    if files(&is_own_path).is_empty() && units(&is_own_unit).is_empty() {
        return Vec::new();
    }
    if !machine.commands.is_empty() {
        return refuse_commands(machine);
    }
    let paths = rendered.storage.files.iter().map(|file| file.path.as_str());
    let ours: HashSet<_> = paths.filter(|path| is_own_path(path)).collect();
    files(&|path| ours.contains(path)).into_iter().map(twice).collect()
}

/// Likewise for cloud-init, where a second set of helpers would find the marks of the first, and not run.
pub(super) fn check_cloud_init(rendered: &CloudConfig, machine: &Machine) -> Vec<Finding> {
    let kept = &machine.native;
    let (mut scripts, mut setups, mut others) = (Vec::new(), Vec::new(), Vec::new());
    for (name, section) in
        [("cloudConfig", &kept.cloud_config), ("jinjaConfig", &kept.jinja_config)]
    {
        if section.is_empty() {
            continue;
        }
        let section = || (path!["native", name], section);
        let is_script = |line: &Data| line.as_str().is_some_and(|it| it.contains(EARLY_MARK));
        scripts.extend(entries(section(), &["bootcmd"], is_script));
        setups.extend(entries(section(), &["write_files"], has("path", |path| path == SETUP)));
        others.extend(entries(section(), &["write_files"], has("path", is_own_path)));
    }
    for (index, part) in native::cloud_init::parts(kept, &mut Findings::new()).iter().enumerate() {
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
