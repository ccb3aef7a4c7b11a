//! A unit with all its texts, whether they come as an entry for it or as files.

use super::exec::{self, Command};
use super::fragment::{Fragment, Setting};
use crate::check::lint::view::{self, File};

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
    /// Whether it has `Type=oneshot`, if its lines tell.
    pub(super) is_oneshot: Option<bool>,
    /// Whether it surely has an `ExecStart=`, and is no oneshot.
    pub(super) is_daemon: bool,
}

/// The systemd that reads a unit.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Manager<'v> {
    System,
    /// That of the user with this home, or of every user if it is empty.
    User(&'v str),
}

/// The types of podman-systemd.unit(5).
pub(super) const QUADLETS: [&str; 8] =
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

/// `app@.service` for `app@one.service`.
pub(super) fn template_of(name: &str) -> Option<String> {
    Some(format!("{}@.{}", name.split_once('@')?.0, suffix(name)))
}

/// Whether systemd takes `name` for a unit's, as `unit_name_is_valid` in src/basic/unit-name.c does.
pub(super) fn is_name(name: &str) -> bool {
    let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || b":-_.\\@".contains(&byte);
    let has_stem = name.len() > suffix(name).len() + 1 && !name.starts_with('@');
    has_stem && name.len() < 256 && section_of(name).is_some() && name.bytes().all(is_allowed)
}

/// The section for the type of the unit of this name, if it has a type.
pub(super) fn section_of(name: &str) -> Option<&'static str> {
    let suffix = suffix(name);
    TYPES.iter().find(|(it, _)| *it == suffix).map(|(_, section)| *section)
}

impl<'v> Unit<'v> {
    pub(super) fn new(name: &'v str, manager: Manager<'v>, is_quadlet: bool) -> Self {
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
            is_oneshot: None,
            is_daemon: false,
        }
    }

    /// Adds the unit's own file, or the drop-in of this name. There is no fragment if the file cannot be read here.
    pub(super) fn add(&mut self, dropin: Option<&'v str>, fragment: Option<Fragment<'v>>) {
        self.has_unread |= fragment.is_none();
        match dropin {
            Some(name) => self.dropins.extend(fragment.map(|it| (name, it))),
            None => {
                self.has_unread |= std::mem::replace(&mut self.is_written, true);
                self.contents = self.contents.take().or(fragment);
            }
        }
    }

    /// Works out what follows from all its files together.
    pub(super) fn finish(mut self) -> Self {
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
        self.is_oneshot = match self.last("Service", "Type") {
            Some(it) => (!it.has_hole()).then_some(it.value == "oneshot"),
            None => self.is_whole().then_some(false),
        };
        self.is_daemon = self.is_oneshot == Some(false) && self.starts().next().is_some();
        self
    }

    /// The commands of `ExecStart=`.
    pub(super) fn starts(&self) -> impl Iterator<Item = &Command<'v>> {
        self.commands.iter().filter(|it| it.setting.key == "ExecStart")
    }

    /// The section for its type.
    pub(super) fn section(&self) -> &'static str {
        if self.is_quadlet { "Service" } else { section_of(self.name).unwrap_or_default() }
    }

    /// Whether it stands for all units of a type or prefix.
    pub(super) fn is_shared(&self) -> bool {
        !self.name.contains('.') || self.name.contains("-.")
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

    /// The lines for `key`.
    pub(super) fn all(
        &self,
        section: &'static str,
        key: &'static str,
    ) -> impl Iterator<Item = Setting<'v>> + Clone {
        self.settings().filter(move |it| it.key == key && it.section == section)
    }

    /// Whether every line of the machine's files for it is known.
    pub(super) fn is_readable(&self) -> bool {
        !self.has_unread && self.fragments().all(|it| it.is_whole)
    }

    /// Whether the machine has its own file, and all its lines are known. An empty file is a mask.
    pub(super) fn is_whole(&self) -> bool {
        self.contents.as_ref().is_some_and(|it| !it.lines.is_empty()) && self.is_readable()
    }

    /// The service that Podman makes of a quadlet, as podman-systemd.unit(5) names it.
    pub(super) fn generated_name(&self) -> Option<String> {
        let (stem, kind) = self.name.rsplit_once('.').filter(|_| self.is_quadlet)?;
        Some(match (self.settings().rfind(|it| it.key == "ServiceName"), kind) {
            (Some(chosen), _) => format!("{}.service", chosen.value),
            (None, "container" | "kube") => format!("{stem}.service"),
            (None, _) => format!("{stem}-{kind}.service"),
        })
    }

    /// The line that decides a key with one value.
    pub(super) fn last(&self, section: &str, key: &str) -> Option<Setting<'v>> {
        self.settings().rfind(|it| it.key == key && it.section == section)
    }
}
