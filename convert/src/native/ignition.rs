//! `native.ignition`.

use std::collections::HashSet;

use bootstrap_document::{
    Document, Finding, Findings, Outcome, Path, Setting, code, map_findings, path,
};
use bootstrap_model::{Data, Machine, Section, is_within};
use ignition_types::{Config, Filesystem, Storage, Version};

use super::{Sections, devices, under};
use crate::{Severity, Target};

const MOST_FILESYSTEMS: usize = 256;

pub(crate) fn base() -> Path {
    path!["native", "ignition"]
}

/// Refuses more filesystems than the model allows, since each path is compared with each of them.
pub(crate) fn check_count(config: &Config) -> Result<(), Finding> {
    if config.storage.filesystems.len() <= MOST_FILESYSTEMS {
        return Ok(());
    }
    let message = format!("there are more than the limit of {MOST_FILESYSTEMS} filesystems");
    Err(Finding::error(code::LIMIT_EXCEEDED, path!["storage", "filesystems"], message))
}

/// What a config says, but for its version. Fails past the limits on input.
pub(crate) fn to_section(config: &Config) -> Result<Section, Finding> {
    if *config == Config::new(config.version()) {
        return Ok(Section::default());
    }
    let mut section = Section::of(config)?;
    if let Some(Data::Map(settings)) = section.get_mut("ignition") {
        settings.remove("version");
    }
    if section.section("ignition").is_empty() {
        section.remove("ignition");
    }
    Ok(section)
}

/// The config that a tree spells. The findings have paths, but no places.
pub(crate) fn read(document: Document<'_>) -> Outcome<Config> {
    let read = map_findings(Config::from_document(document), |it| it.map(Finding::unplaced))?;
    check_count(&read.value)?;
    Ok(read)
}

/// The machine's section as a config, unless it has none or that is not valid.
pub(crate) fn config(machine: &Machine, findings: &mut Findings) -> Option<Config> {
    if machine.native.ignition.is_empty() {
        return None;
    }
    let mut section = machine.native.ignition.clone();
    let version = Section::with("version", Data::Text(Version::LATEST.as_str().into()));
    section.merge(Section::with("ignition", Data::Map(version)));
    let mut found = Findings::new();
    let config = found.absorb(Document::of(&section).map_err(Findings::from).and_then(read));
    // Ignition would pass over a key that it does not know. An importer has given the other warnings.
    let faults = found.into_iter().filter(|it| it.code == code::UNKNOWN_KEY || it.is_error());
    findings.extend(under(&base(), faults.map(|it| it.with_severity(Severity::Error))));
    config
}

/// Lays the section over the rendered config, as Ignition lays a child over its parent.
pub(crate) fn join(
    rendered: Config,
    sections: &Sections<'_>,
    target: &Target,
    findings: &mut Findings,
) -> Config {
    findings.extend(sections.faults.iter().cloned());
    let Some(native) = sections.ignition.clone() else { return rendered };
    let newest = target.newest_spec();
    let version = rendered.version().max(native.lowest_version());
    if let Some(newest) = newest.filter(|&newest| newest < native.lowest_version()) {
        let refused =
            native.retarget(newest).err().unwrap_or_default().into_iter().filter(Finding::is_error);
        let help = "if the image reads a newer spec, say so";
        findings.extend(under(
            &base(),
            refused.map(|finding| finding.help(help).setting(Setting::Spec)),
        ));
        return rendered;
    }
    refuse_overlap(&rendered, &native, findings);
    findings.extend(devices::in_ignition(&native, sections.machine));
    let mut joined = rendered.merge(native);
    joined.ignition.version = version;
    if !findings.has_errors() {
        findings.extend(joined.validate().into_iter().filter(Finding::is_error).map(|finding| {
            let message = format!("together with the rest of the machine: {}", finding.message);
            Finding::error(finding.code, base(), message)
        }));
    }
    joined
}

/// Refuses what both configs write, since Ignition's merge would silently let the native one win.
fn refuse_overlap(rendered: &Config, native: &Config, findings: &mut Findings) {
    if native.ignition.config.replace.source.is_some()
        && *rendered != Config::new(rendered.version())
    {
        let at = path!["native", "ignition", "ignition", "config", "replace"];
        let message = "Ignition would ignore the rest of the machine";
        let finding = Finding::error(code::CONTRADICTION, at, message);
        findings.push(finding.help("put that config under `merge`"));
    }
    let taken: HashSet<_> = written(rendered).map(|(_, _, name)| name).collect();
    for ([section, list], index, name) in written(native).filter(|(.., name)| taken.contains(name))
    {
        let message =
            format!("`{}` is also written for the rest of the machine", name.escape_debug());
        let at = base().join(section).join(list).join(index);
        findings.push(Finding::error(code::DUPLICATE, at, message).help("keep one of the two"));
    }
}

/// Each path and unit that a config writes, with its list and its place there.
fn written(config: &Config) -> impl Iterator<Item = ([&'static str; 2], usize, &str)> {
    let nodes = nodes(&config.storage).map(|(list, at, path)| (["storage", list], at, path));
    let units = config.systemd.units.iter().enumerate().filter(|(_, unit)| unit.contents.is_some());
    nodes.chain(units.map(|(at, it)| (["systemd", "units"], at, &*it.name)))
}

/// The path of each directory, file and link, with its list and its place there.
pub(crate) fn nodes(
    storage: &Storage,
) -> impl Iterator<Item = (&'static str, usize, &str)> + Clone {
    let Storage { directories, files, links, .. } = storage;
    let directories = (0..).zip(directories).map(|(at, it)| ("directories", at, &*it.path));
    let files = (0..).zip(files).map(|(at, it)| ("files", at, &*it.path));
    directories.chain(files).chain((0..).zip(links).map(|(at, it)| ("links", at, &*it.path)))
}

/// Whether `path` lies in a part of the image that the config mounts in order to write there.
pub(crate) fn is_on_the_images_partition(path: &str, storage: &Storage) -> bool {
    ["/boot", "/usr", "/sysroot"].iter().any(|place| is_within(path, place))
        && is_on_any(path, &storage.filesystems)
}

/// Whether `path` lies on one of these filesystems while Ignition has them mounted.
pub(crate) fn is_on_any<'f>(path: &str, all: impl IntoIterator<Item = &'f Filesystem>) -> bool {
    let mut mount_points = all.into_iter().filter_map(|filesystem| filesystem.path.as_deref());
    mount_points.any(|mount_point| !mount_point.is_empty() && is_within(path, mount_point))
}
