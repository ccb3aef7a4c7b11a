//! The machine's services, any of which may read a file with placeholders.

use std::collections::{BTreeSet, HashMap, HashSet};

use bootstrap_model::{Unit, UnitName};

use crate::render::catch_up::{UnitFile, default_instances, template_of, unit_in};
use crate::render::plan::{Entries, commands};

/// What the names of the units that fetch the metadata start with, or that they need.
const FOR_METADATA: [&str; 4] = ["afterburn", "coreos-metadata", "dbus.", "dbus-broker."];
/// What the names of the image's units that the network waits for start with.
#[rustfmt::skip]
const BEFORE_NETWORK: [&str; 13] = [
    "basic.", "cryptsetup", "dbus", "local-fs", "network", "Network", "nss-", "paths.", "sockets.", "swap.", "sysinit.",
    "systemd-", "wicked",
];
/// The settings by which a unit starts another.
#[rustfmt::skip]
const STARTS: [&str; 9] = ["Unit", "Service", "Wants", "Requires", "BindsTo", "Upholds", "OnFailure", "OnSuccess", "Also"];

pub(super) struct Readers {
    /// The services that can wait for the files.
    pub(super) waiting: BTreeSet<String>,
    /// Templates that have to wait themselves, since the names of their instances are made at boot.
    pub(super) templates: BTreeSet<String>,
    /// The units that name one of the files, but that the network waits for.
    pub(super) early: BTreeSet<String>,
}

impl Readers {
    pub(super) fn of(machine: Entries<'_>, paths: &BTreeSet<&str>) -> Self {
        let from_files: Vec<_> = machine.files.iter().filter_map(unit_in).collect();
        let units: Vec<_> =
            machine.units.iter().filter(|it| it.masked != Some(true)).chain(&from_files).collect();
        let linked = machine.nodes().filter_map(|(.., path)| Some(UnitFile::at(path)?.name));
        let mut names: BTreeSet<_> =
            linked.chain(units.iter().map(|unit| unit.name.as_str())).map(String::from).collect();
        let mut templates = BTreeSet::new();
        for started in units.iter().flat_map(|unit| started_by(unit)) {
            if started.contains('%') {
                templates.extend(template_of(&started));
            } else if template_of(&started).is_some_and(|template| names.contains(&template)) {
                names.insert(started);
            }
        }
        let triggered = units.iter().flat_map(|unit| triggered_by(unit));
        names.extend(triggered.filter(|name| !name.contains('%')));

        let early = before_network(&units, &names);
        let is_early = |name: &str| {
            early.contains(name) || template_of(name).is_some_and(|it| early.contains(it.as_str()))
        };
        let is_command = commands::own_names(machine);
        let is_service = |name: &str| {
            name.ends_with(".service") && UnitName::new(name).is_ok_and(|it| !it.is_template())
        };
        templates.retain(|name| !is_early(name));
        let waiting = names.iter().filter(|it| is_service(it) && !is_command(it) && !is_early(it));
        let too_early = units.iter().filter(|unit| is_early(&unit.name) && names_any(unit, paths));
        Self {
            waiting: waiting.cloned().collect(),
            templates,
            early: too_early.map(|unit| unit.name.as_str().to_owned()).collect(),
        }
    }
}

/// The units that `unit` starts, with specifiers such as `%i` where their names are made at boot.
fn started_by(unit: &Unit) -> impl Iterator<Item = String> {
    let named = STARTS.into_iter().flat_map(|key| unit.setting(key)).map(String::from);
    named.chain(default_instances(unit)).chain(triggered_by(unit))
}

/// The service of a timer, path or socket.
fn triggered_by(unit: &Unit) -> Option<String> {
    let (stem, "timer" | "path" | "socket") = unit.name.rsplit_once('.')? else { return None };
    let named = unit.setting("Unit").chain(unit.setting("Service")).last().map(String::from);
    let is_per_connection = unit.setting("Accept").last().is_some_and(|it| !is_false(it));
    named.or(Some(match (is_per_connection, unit.name.is_template()) {
        (true, _) => format!("{stem}@%i.service"),
        (_, true) => format!("{stem}%i.service"),
        _ => format!("{stem}.service"),
    }))
}

fn is_false(word: &str) -> bool {
    ["no", "n", "false", "f", "0", "off"].iter().any(|it| word.eq_ignore_ascii_case(it))
}

/// The units that would make a cycle if they waited for the metadata.
fn before_network<'u>(units: &[&'u Unit], names: &'u BTreeSet<String>) -> HashSet<&'u str> {
    let mut earlier: HashMap<&str, Vec<&str>> = HashMap::new();
    for unit in units {
        earlier.entry(&unit.name).or_default().extend(unit.setting("After"));
        unit.setting("Before").for_each(|later| earlier.entry(later).or_default().push(&unit.name));
    }
    // An author's own unit may have a name like one of the image's, and is judged by its text.
    let own: HashSet<_> =
        units.iter().filter(|it| it.contents.is_some()).map(|it| it.name.as_str()).collect();
    let is_known = |name: &&str| {
        let is_own = own.contains(name) || template_of(name).is_some_and(|it| own.contains(&*it));
        FOR_METADATA.iter().any(|start| name.starts_with(start))
            || (!is_own && BEFORE_NETWORK.iter().any(|start| name.starts_with(start)))
    };
    let all = earlier.keys().copied().chain(names.iter().map(String::as_str));
    let mut pending: Vec<_> = all.filter(is_known).collect();
    let has_no_defaults = |unit: &&&Unit| unit.setting("DefaultDependencies").any(is_false);
    pending.extend(units.iter().filter(has_no_defaults).map(|unit| unit.name.as_str()));
    let mut early = HashSet::new();
    while let Some(name) = pending.pop() {
        if early.insert(name) {
            pending.extend(earlier.get(name).into_iter().flatten());
        }
    }
    early
}

/// Whether one of `paths` is a word of the unit's text.
fn names_any(unit: &Unit, paths: &BTreeSet<&str>) -> bool {
    let is_gap = |it: char| it.is_whitespace() || "=\"'<>;()".contains(it);
    let mut words = unit.texts().flat_map(|text| text.split(is_gap));
    words.any(|word| paths.contains(word.trim_start_matches('-')))
}
