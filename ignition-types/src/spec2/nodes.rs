//! Files, directories and links, whose paths in spec 2 start at a named filesystem.

use std::collections::HashSet;

use bootstrap_document::{Path, code, path};
use serde::Deserialize;

use super::disks::Mounts;
use super::{Spec, Translation, simplified};
use crate::{AbsolutePath, Finding, InvalidValue, Mode, Owner, Resource, Source};

/// An absolute path on one filesystem, made simple.
#[derive(Deserialize)]
#[serde(try_from = "String")]
struct NodePath(AbsolutePath);

impl TryFrom<String> for NodePath {
    type Error = InvalidValue;

    fn try_from(path: String) -> Result<Self, InvalidValue> {
        AbsolutePath::new(if path.starts_with('/') { simplified(&path) } else { path }).map(Self)
    }
}

#[derive(Deserialize)]
pub(super) struct Directory {
    filesystem: String,
    path: NodePath,
    overwrite: Option<bool>,
    #[serde(default)]
    user: Owner,
    #[serde(default)]
    group: Owner,
    mode: Option<Mode>,
}

#[derive(Deserialize)]
pub(super) struct File {
    filesystem: String,
    path: NodePath,
    overwrite: Option<bool>,
    #[serde(default)]
    user: Owner,
    #[serde(default)]
    group: Owner,
    mode: Option<Mode>,
    #[serde(default)]
    contents: Resource,
    #[serde(default)]
    append: bool,
}

#[derive(Deserialize)]
pub(super) struct Link {
    filesystem: String,
    path: NodePath,
    overwrite: Option<bool>,
    #[serde(default)]
    user: Owner,
    #[serde(default)]
    group: Owner,
    target: String,
    hard: Option<bool>,
}

pub(super) fn filesystems_of(
    directories: &[Directory],
    files: &[File],
    links: &[Link],
) -> HashSet<String> {
    let names = directories.iter().map(|it| &it.filesystem);
    let names = names.chain(files.iter().map(|it| &it.filesystem));
    names.chain(links.iter().map(|it| &it.filesystem)).cloned().collect()
}

impl Translation<'_> {
    pub(super) fn directories(&mut self, directories: Vec<Directory>, mounts: &Mounts) {
        for (index, old) in directories.into_iter().enumerate() {
            let at = path!["storage", "directories", index];
            let Directory { filesystem, path, overwrite, user, group, mode } = old;
            let (path, mode) = (self.path(&at, &filesystem, path, mounts), self.mode(&at, mode));
            let new = crate::Directory { path, overwrite, user, group, mode };
            self.config.storage.directories.push(new);
        }
    }

    pub(super) fn files(&mut self, files: Vec<File>, mounts: &Mounts) {
        for (index, mut old) in files.into_iter().enumerate() {
            let at = path!["storage", "files", index];
            let mut new = crate::File::new(self.path(&at, &old.filesystem, old.path, mounts));
            if self.spec == Spec::V2_0 {
                old.user.id.get_or_insert(0);
                old.group.id.get_or_insert(0);
            }
            (new.user, new.group, new.mode) = (old.user, old.group, self.mode(&at, old.mode));
            old.contents.source.get_or_insert_with(|| Source::percent_encoded(b""));
            if old.append {
                if old.overwrite == Some(true) {
                    let (at, why) = (at.clone().join("append"), "this cannot go with `overwrite`");
                    self.refuse(code::CONFLICTING_FIELDS, at, why, "keep one of them");
                }
                (new.overwrite, new.append) = (Some(false), vec![old.contents]);
                self.origins.add(at.clone().join("append").join(0), at.join("contents"));
            } else {
                (new.overwrite, new.contents) = (old.overwrite.or(Some(true)), old.contents);
            }
            self.config.storage.files.push(new);
        }
    }

    pub(super) fn links(&mut self, links: Vec<Link>, mounts: &Mounts) {
        for (index, old) in links.into_iter().enumerate() {
            let at = path!["storage", "links", index];
            let Link { filesystem, path, overwrite, user, group, mut target, hard } = old;
            // A hard link and its target are on one filesystem.
            if hard.is_some() && target.starts_with('/') {
                target.insert_str(0, mounts.get(&filesystem).map_or("", String::as_str));
            }
            let (path, target) = (self.path(&at, &filesystem, path, mounts), Some(target));
            let new = crate::Link { path, overwrite, user, group, target, hard };
            self.config.storage.links.push(new);
        }
    }

    fn path(&mut self, at: &Path, name: &str, path: NodePath, mounts: &Mounts) -> AbsolutePath {
        let Some(mount_point) = mounts.get(name) else {
            // Flatcar would write to the root filesystem instead, without a word.
            let why = "this config has no filesystem of this name";
            let help = "list it in `storage.filesystems`, or write `root`";
            self.refuse(code::NOT_THERE, at.clone().join("filesystem"), why, help);
            return path.0;
        };
        AbsolutePath::new(simplified(&format!("{mount_point}{}", path.0))).unwrap_or(path.0)
    }

    fn mode(&mut self, at: &Path, mode: Option<Mode>) -> Option<Mode> {
        if mode.is_some() || self.spec >= Spec::V2_2 {
            return mode;
        }
        let message = "before spec 2.2.0 an absent mode is 0000, so only root has access";
        let finding = Finding::warning(code::MISSING_KEY, at.clone().join("mode"), message);
        self.findings.push(finding.help("set `mode`, which is decimal: 0644 is 420"));
        Mode::new(0).ok()
    }
}
