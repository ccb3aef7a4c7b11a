//! A unit with all its texts, whether they come as an entry for it or as files.

use std::collections::BTreeMap;

use super::exec::{self, Command};
use super::fragment::{Fragment, Setting};
use crate::check::lint::view::{self, File, View};

/// All that the machine says of one unit, or of all units of a type or prefix, as in `service.d`.
pub(super) struct Unit<'v> {
    /// For a quadlet, the name of its file.
    pub(super) name: &'v str,
    pub(super) manager: Manager<'v>,
    pub(super) is_quadlet: bool,
    pub(super) entry: Option<&'v view::Unit<'v>>,
    /// The first file that is the unit or one of its drop-ins.
    pub(super) file: Option<&'v File<'v>>,
    /// Whether the machine has the unit's own file, even one that cannot be read here.
    pub(super) is_written: bool,
    pub(super) contents: Option<Fragment<'v>>,
    /// In the order in which they apply, each with its name.
    pub(super) dropins: Vec<(&'v str, Fragment<'v>)>,
    /// Whether one of its files cannot be read here, or is written twice.
    pub(super) has_unread: bool,
    /// Those that no empty assignment clears, in the order in which they run.
    pub(super) commands: Vec<Command<'v>>,
}

/// The systemd that reads a unit.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Manager<'v> {
    System,
    /// That of the user with this home, or of every user if it is empty.
    User(&'v str),
}

/// The directories of systemd.unit(5) and podman-systemd.unit(5) that hold `systemd` or `containers`.
const ROOTS: [&str; 6] = ["/etc", "/run", "/usr/local/lib", "/usr/lib", "/lib", "/usr/share"];
const QUADLETS: [&str; 8] =
    ["artifact", "build", "container", "image", "kube", "network", "pod", "volume"];

/// Each type of unit, with its own section.
#[rustfmt::skip]
pub(super) const TYPES: [(&str, &str); 11] = [
    ("service", "Service"), ("target", "Target"), ("timer", "Timer"), ("mount", "Mount"), ("socket", "Socket"),
    ("path", "Path"), ("automount", "Automount"), ("swap", "Swap"), ("slice", "Slice"), ("scope", "Scope"),
    ("device", "Device"),
];

/// `service` for `app.service`, and for the `service` of `service.d`.
pub(super) fn suffix(name: &str) -> &str {
    name.rsplit('.').next().unwrap_or(name)
}

/// The section for the type of the unit of this name, if it has a type.
pub(super) fn section_of(name: &str) -> Option<&'static str> {
    let suffix = suffix(name);
    TYPES.iter().find(|(it, _)| *it == suffix).map(|(_, section)| *section)
}

/// For a path in a directory of units: who reads it, whether that is by way of Podman, and the rest of the path.
pub(super) fn place(path: &str) -> Option<(Manager<'_>, bool, &str)> {
    let (above, rest) = path.split_once("/systemd/")?;
    let (root, is_quadlet) =
        above.strip_suffix("/containers").map_or((above, false), |it| (it, true));
    let home = root.strip_suffix("/.config").or_else(|| root.strip_suffix("/.local/share"));
    if home.is_none() && !ROOTS.contains(&root) {
        return None;
    }
    let user = Manager::User(home.unwrap_or_default());
    match rest.split_once('/') {
        _ if is_quadlet && (home.is_some() || rest.starts_with("users/")) => {
            Some((user, true, rest))
        }
        _ if is_quadlet => Some((Manager::System, true, rest)),
        Some(("system", rest)) if home.is_none() => Some((Manager::System, false, rest)),
        Some(("user", rest)) => Some((user, false, rest)),
        _ => None,
    }
}

/// The unit that the file at `path` belongs to, and the file's name if it is a drop-in.
fn owner(path: &str) -> Option<(Unit<'_>, Option<&str>)> {
    let (manager, is_quadlet, rest) = place(path)?;
    let mut names = rest.rsplit('/');
    let (last, directory) = (names.next()?, names.next());
    let (name, dropin) = match directory.and_then(|it| it.strip_suffix(".d")) {
        Some(unit) if last.ends_with(".conf") && !last.starts_with('.') => (unit, Some(last)),
        None if last.contains('.') && (is_quadlet || directory.is_none()) => (last, None),
        _ => return None,
    };
    let is_unit = match is_quadlet {
        true => QUADLETS.contains(&suffix(name)),
        false => section_of(name).is_some() && names.next().is_none(),
    };
    is_unit.then(|| (Unit::new(name, manager, is_quadlet), dropin))
}

/// The units of the machine, in the order of their managers and names.
pub(super) fn all<'v>(view: &'v View<'v>) -> Vec<Unit<'v>> {
    let mut all = BTreeMap::new();
    for entry in &view.units {
        let new = || Unit::new(entry.name, Manager::System, false);
        let unit = all.entry((Manager::System, entry.name)).or_insert_with(new);
        unit.has_unread |= unit.entry.replace(entry).is_some();
        if let Some(text) = &entry.contents {
            (unit.is_written, unit.contents) = (true, Some(Fragment::read(text, false)));
        }
        let dropins = entry.dropins.iter().map(|(name, text)| (*name, Fragment::read(text, false)));
        unit.dropins.extend(dropins);
    }
    for file in &view.files {
        let Some((new, dropin)) = owner(file.path) else { continue };
        let unit = all.entry((new.manager, new.name)).or_insert(new);
        unit.file.get_or_insert(file);
        let fragment = file.text().map(|text| Fragment::read(text, file.appends));
        unit.has_unread |= fragment.is_none();
        match dropin {
            Some(name) => unit.dropins.extend(fragment.map(|it| (name, it))),
            None => {
                unit.has_unread |= std::mem::replace(&mut unit.is_written, true);
                unit.contents = unit.contents.take().or(fragment);
            }
        }
    }
    all.into_values().map(Unit::finish).collect()
}

impl<'v> Unit<'v> {
    fn new(name: &'v str, manager: Manager<'v>, is_quadlet: bool) -> Self {
        let (entry, file, is_written, contents, dropins, has_unread, commands) = Default::default();
        Self {
            name,
            manager,
            is_quadlet,
            entry,
            file,
            is_written,
            contents,
            dropins,
            has_unread,
            commands,
        }
    }

    fn finish(mut self) -> Self {
        self.dropins.sort_by_key(|(name, _)| *name);
        self.has_unread |= self.dropins.windows(2).any(|pair| pair[0].0 == pair[1].0);
        let (section, mut lines) = (self.section(), Vec::new());
        let mut cleared = [0; exec::KEYS.len()];
        for it in self.settings().filter(|it| it.key.starts_with("Exec") && it.section == section) {
            let Some(key) = exec::KEYS.iter().position(|key| *key == it.key) else { continue };
            lines.push((key, lines.len(), it));
            if it.value.is_empty() {
                cleared[key] = lines.len();
            }
        }
        lines.retain(|&(key, place, _)| place >= cleared[key]);
        lines.sort_by_key(|(key, ..)| *key);
        self.commands = lines.into_iter().flat_map(|(.., it)| Command::all(it)).collect();
        self
    }

    /// The section for its type.
    pub(super) fn section(&self) -> &'static str {
        if self.is_quadlet { "Service" } else { section_of(self.name).unwrap_or_default() }
    }

    pub(super) fn is_masked(&self) -> bool {
        self.entry.is_some_and(|entry| entry.is_masked)
    }

    pub(super) fn fragments(&self) -> impl DoubleEndedIterator<Item = &Fragment<'v>> + Clone {
        self.contents.iter().chain(self.dropins.iter().map(|(_, it)| it))
    }

    /// In the order in which they apply.
    pub(super) fn settings(&self) -> impl DoubleEndedIterator<Item = Setting<'v>> + Clone {
        self.fragments().flat_map(Fragment::settings)
    }

    /// The line that decides a key with one value.
    pub(super) fn last(&self, section: &str, key: &str) -> Option<Setting<'v>> {
        self.settings().rfind(|it| it.key == key && it.section == section)
    }
}
