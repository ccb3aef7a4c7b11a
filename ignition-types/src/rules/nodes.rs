//! Rules for files, directories and links.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};

use bootstrap_document::code;

use super::{Walk, is_given};
use crate::keyed::{find_repeats, keys};
use crate::place::Place;
use crate::{File, Link, Mode, Owner, Storage, Unit, Version, added};

const UNIT_FOLDER: &str = "/etc/systemd/system/";

type UnitFiles<'a> = HashMap<&'a str, HashSet<&'a str>>;

/// The paths that links and units take up.
struct Taken<'a> {
    /// The path of each outermost link and a slash, sorted.
    under_links: Vec<String>,
    units: &'a [Unit],
    unit_files: OnceCell<UnitFiles<'a>>,
}

impl<'a> Taken<'a> {
    fn new(links: &[Link], units: &'a [Unit]) -> Self {
        let mut under_links: Vec<_> = links.iter().map(|link| [&link.path, "/"].concat()).collect();
        under_links.sort_unstable();
        under_links.dedup_by(|later, earlier| later.starts_with(&*earlier));
        Self { under_links, units, unit_files: OnceCell::new() }
    }

    fn is_under_link(&self, path: &str) -> bool {
        let before = self.under_links.partition_point(|prefix| prefix.as_str() <= path);
        self.under_links[..before].last().is_some_and(|prefix| path.starts_with(prefix))
    }

    fn is_unit_file(&self, path: &str) -> bool {
        let Some(name) = path.strip_prefix(UNIT_FOLDER) else { return false };
        let (unit, dropin) = name.split_once(".d/").unwrap_or((name, ""));
        self.unit_files
            .get_or_init(|| unit_files(self.units))
            .get(unit)
            .is_some_and(|files| files.contains(dropin))
    }
}

/// For each unit, the drop-ins that are written, and an empty name if the unit itself is.
fn unit_files(units: &[Unit]) -> UnitFiles<'_> {
    let mut files = UnitFiles::new();
    for unit in units {
        let dropins = unit.dropins.iter().map(|dropin| (dropin.name.as_str(), &dropin.contents));
        let written =
            dropins.chain([("", &unit.contents)]).filter(|(_, text)| is_given(text.as_deref()));
        files.entry(&unit.name).or_default().extend(written.map(|(name, _)| name));
    }
    files
}

impl Walk {
    pub(super) fn nodes(&mut self, at: Place<'_>, storage: &Storage, units: &[Unit]) {
        let Storage { directories, files, links, .. } = storage;
        find_repeats(keys(directories).chain(keys(files)).chain(keys(links)), |index| {
            let (list, index) = match index.checked_sub(directories.len()) {
                None => ("directories", index),
                Some(index) if index < files.len() => ("files", index),
                Some(index) => ("links", index - files.len()),
            };
            self.duplicate(at.key(list).item(index), "path");
        });

        let taken = Taken::new(links, units);
        for (at, directory) in at.key("directories").each(directories) {
            self.node(at, &directory.path, [&directory.user, &directory.group], &taken);
            self.mode(at.key("mode"), directory.mode);
        }
        for (at, file) in at.key("files").each(files) {
            self.node(at, &file.path, [&file.user, &file.group], &taken);
            self.file(at, file);
        }
        let paths = OnceCell::<HashSet<_>>::new();
        let is_directory = |path: &str| {
            paths
                .get_or_init(|| directories.iter().map(|it| it.path.as_str()).collect())
                .contains(path)
        };
        for (at, link) in at.key("links").each(links) {
            self.node(at, &link.path, [&link.user, &link.group], &taken);
            self.link(at, link, is_directory);
        }
    }

    #[inline]
    fn node(&mut self, at: Place<'_>, path: &str, [user, group]: [&Owner; 2], taken: &Taken<'_>) {
        for (key, owner) in [("user", user), ("group", group)] {
            if owner.id.is_some() && is_given(owner.name.as_deref()) {
                self.error(
                    code::CONFLICTING_FIELDS,
                    at.key(key),
                    "`id` cannot go with `name`",
                    "keep one of them",
                );
            }
        }
        if taken.is_under_link(path) {
            let message = "this path leads through a link that the config makes";
            self.error(
                code::PATH_THROUGH_LINK,
                at,
                message,
                "use the path that the link points at",
            );
        }
        if taken.is_unit_file(path) {
            let message = "a unit or drop-in of the config is written to this path too";
            self.error(code::PATH_OF_UNIT, at.key("path"), message, "keep one of them");
        }
    }

    #[inline]
    fn mode(&mut self, at: Place<'_>, mode: Option<Mode>) {
        if !mode.is_some_and(Mode::has_special_bits) {
            return;
        }
        if self.written_for >= added::SPECIAL_BITS.since {
            self.needs(at, added::SPECIAL_BITS);
        } else {
            let message = "the setuid, setgid and sticky bits have no effect in a config written before spec 3.6.0";
            let help = "write it for 3.6.0 if they are meant; a mode is decimal, so 0644 is 420";
            self.warn(code::SPECIAL_BITS_IGNORED, at, message, help);
        }
    }

    fn file(&mut self, at: Place<'_>, file: &File) {
        self.mode(at.key("mode"), file.mode);
        if file.overwrite == Some(true) && file.contents.source.is_none() {
            let (message, help) =
                ("overwriting needs `contents.source`", "for an empty file, use `data:,`");
            self.error(code::SOURCE_REQUIRED, at.key("overwrite"), message, help);
        }
        self.resource(at.key("contents"), &file.contents);
        for (at, piece) in at.key("append").each(&file.append) {
            self.resource(at, piece);
        }
    }

    fn link(&mut self, at: Place<'_>, link: &Link, is_directory: impl Fn(&str) -> bool) {
        let target = link.target.as_deref().unwrap_or_default();
        if target.is_empty() && self.target >= Version::V3_3 {
            return self.error(
                code::TARGET_REQUIRED,
                at.key("target"),
                "the link has no target",
                "say what it points at",
            );
        }
        if link.hard != Some(true) {
            return;
        }
        if is_directory(&resolve_path(&link.path, target)) {
            let message = "a hard link cannot point at a directory";
            self.error(code::HARD_LINK_TO_DIRECTORY, at, message, "make it a symbolic link");
        }
        for (key, owner) in [("user", &link.user), ("group", &link.group)] {
            for (field, is_set) in [("id", owner.id.is_some()), ("name", owner.name.is_some())] {
                if is_set {
                    let message = "a hard link shares its target's owner, so this is ignored";
                    self.warn(
                        code::HARD_LINK_OWNER,
                        at.key(key).key(field),
                        message,
                        "set it on the target",
                    );
                }
            }
        }
    }
}

/// `target` in its simplest form. Ignition's rule starts a relative one from the link itself.
pub(crate) fn resolve_path(link: &str, target: &str) -> String {
    let start = if target.starts_with('/') { "" } else { link };
    let mut names = Vec::new();
    for name in start.split('/').chain(target.split('/')) {
        match name {
            "" | "." => {}
            ".." => drop(names.pop()),
            name => names.push(name),
        }
    }
    format!("/{}", names.join("/"))
}
