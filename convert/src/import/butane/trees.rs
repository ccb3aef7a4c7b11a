//! `storage.trees`: local directories, as files and links.

use std::collections::HashMap;

use bootstrap_document::{Findings, InvalidValue, Path, code, path};
use ignition_types::{AbsolutePath, Config, Directory, File, Link, Mode, Owner, Source, Storage};
use serde::Deserialize;

use super::Generated;
use super::local::{Folder, LocalEntry};
use crate::import::normalize_path;
use crate::native::ignition::nodes;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Tree {
    local: String,
    #[serde(default)]
    path: String,
    #[serde(default)]
    user: Owner,
    #[serde(default)]
    group: Owner,
    file_mode: Option<Mode>,
    dir_mode: Option<Mode>,
}

pub(super) fn add(
    config: &mut Config,
    trees: &[Tree],
    folder: &mut Folder<'_>,
    generated: &mut Generated,
    findings: &mut Findings,
) {
    if trees.is_empty() {
        return;
    }
    let storage = &mut config.storage;
    let mut taken = nodes(storage).map(|(list, at, path)| (path.to_owned(), (list, at))).collect();
    for (index, tree) in trees.iter().enumerate() {
        let at = path!["storage", "trees", index];
        let mut walk = Walk { tree, at, storage, taken: &mut taken, folder, generated };
        findings.extend(walk.run().err().map(|error| error.finding(code::INVALID_VALUE, walk.at)));
    }
}

/// The walk through one tree.
struct Walk<'w, 'o> {
    tree: &'w Tree,
    at: Path,
    storage: &'w mut Storage,
    /// The list and the place of the entry at each path.
    taken: &'w mut HashMap<String, (&'static str, usize)>,
    folder: &'w mut Folder<'o>,
    generated: &'w mut Generated,
}

impl Walk<'_, '_> {
    fn run(&mut self) -> Result<(), InvalidValue> {
        let tree = self.tree;
        InvalidValue::unless(!tree.local.is_empty(), "`local` must name a directory")?;
        InvalidValue::unless(
            tree.path.is_empty() || tree.path.starts_with('/'),
            "`path` must start with `/`",
        )?;
        let mut pending = vec![(String::new(), LocalEntry::Directory)];
        while let Some((inner, kind)) = pending.pop() {
            let local = [&*tree.local, &inner].concat();
            let path = normalize_path(&[&*tree.path, &inner].concat()).unwrap_or_default();
            let path = AbsolutePath::new(format!("/{path}"))?;
            match kind {
                LocalEntry::Directory => {
                    let inside = self.folder.list(&local)?.into_iter().rev();
                    pending.extend(inside.map(|(name, kind)| (format!("{inner}/{name}"), kind)));
                    self.directory(path)?;
                }
                LocalEntry::File => self.file(path, &local, 0o644)?,
                LocalEntry::Executable => self.file(path, &local, 0o755)?,
                LocalEntry::Link(target) => self.link(path, target)?,
            }
        }
        Ok(())
    }

    /// The place in `list` for `path`: that of the config's own entry, or else `next`.
    fn place(
        &mut self,
        path: &AbsolutePath,
        list: &'static str,
        next: usize,
    ) -> Result<usize, InvalidValue> {
        let &mut (found, place) = self.taken.entry(path.to_string()).or_insert((list, next));
        if place == next {
            self.generated.insert(path!["storage", list, next], self.at.clone());
        }
        if found == list { Ok(place) } else { Err(taken(path)) }
    }

    fn directory(&mut self, path: AbsolutePath) -> Result<(), InvalidValue> {
        if self.tree.dir_mode.is_none() && self.tree.user.is_empty() && self.tree.group.is_empty() {
            return Ok(());
        }
        let next = self.storage.directories.len();
        if self.place(&path, "directories", next)? != next {
            return Err(taken(&path));
        }
        let mut directory = Directory::new(path);
        (directory.user, directory.group) = (self.tree.user.clone(), self.tree.group.clone());
        directory.mode = Some(self.tree.dir_mode.map_or(Mode::new(0o755), Ok)?);
        self.storage.directories.push(directory);
        Ok(())
    }

    /// An entry of the config without contents gives the file its settings.
    fn file(&mut self, path: AbsolutePath, local: &str, mode: u32) -> Result<(), InvalidValue> {
        let place = self.place(&path, "files", self.storage.files.len())?;
        if place == self.storage.files.len() {
            let mut file = File::new(path);
            (file.user, file.group) = (self.tree.user.clone(), self.tree.group.clone());
            self.storage.files.push(file);
        }
        let file = &mut self.storage.files[place];
        if file.contents.source.as_ref().is_some_and(|source| !source.is_empty()) {
            return Err(taken(&file.path));
        }
        file.contents.source = Some(Source::base64(&self.folder.read(local)?));
        file.mode = Some(file.mode.or(self.tree.file_mode).map_or(Mode::new(mode), Ok)?);
        Ok(())
    }

    fn link(&mut self, path: AbsolutePath, target: String) -> Result<(), InvalidValue> {
        let place = self.place(&path, "links", self.storage.links.len())?;
        if place == self.storage.links.len() {
            let mut link = Link::new(path);
            (link.user, link.group) = (self.tree.user.clone(), self.tree.group.clone());
            self.storage.links.push(link);
        }
        let link = &mut self.storage.links[place];
        match link.target.replace(target) {
            Some(earlier) if !earlier.is_empty() => Err(taken(&link.path)),
            _ => Ok(()),
        }
    }
}

fn taken(path: &str) -> InvalidValue {
    let path = path.escape_debug();
    InvalidValue::new(format!("`{path}` is in this tree and has another entry too"))
}
