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
    let taken = nodes(storage).map(|(list, at, path)| (path.to_owned(), (list, at))).collect();
    let mut walk = Walk { storage, taken, folder, generated, at: Path::root() };
    for (index, tree) in trees.iter().enumerate() {
        walk.at = path!["storage", "trees", index];
        if let Err(error) = walk.tree(tree) {
            findings.push(error.finding(code::INVALID_VALUE, walk.at.clone()));
        }
    }
}

struct Walk<'w, 'o> {
    storage: &'w mut Storage,
    /// The list and the place of the entry at each path.
    taken: HashMap<String, (&'static str, usize)>,
    folder: &'w mut Folder<'o>,
    generated: &'w mut Generated,
    at: Path,
}

impl Walk<'_, '_> {
    fn tree(&mut self, tree: &Tree) -> Result<(), InvalidValue> {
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
                    self.directory(tree, path)?;
                }
                LocalEntry::File => self.file(tree, path, &local, 0o644)?,
                LocalEntry::Executable => self.file(tree, path, &local, 0o755)?,
                LocalEntry::Link(target) => self.link(tree, path, target)?,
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

    fn directory(&mut self, tree: &Tree, path: AbsolutePath) -> Result<(), InvalidValue> {
        if tree.dir_mode.is_none() && tree.user.is_empty() && tree.group.is_empty() {
            return Ok(());
        }
        let next = self.storage.directories.len();
        if self.place(&path, "directories", next)? != next {
            return Err(taken(&path));
        }
        let mut directory = Directory::new(path);
        (directory.user, directory.group) = (tree.user.clone(), tree.group.clone());
        directory.mode = Some(tree.dir_mode.map_or(Mode::new(0o755), Ok)?);
        self.storage.directories.push(directory);
        Ok(())
    }

    /// An entry of the config without contents gives the file its settings.
    fn file(
        &mut self,
        tree: &Tree,
        path: AbsolutePath,
        local: &str,
        mode: u32,
    ) -> Result<(), InvalidValue> {
        let place = self.place(&path, "files", self.storage.files.len())?;
        if place == self.storage.files.len() {
            let mut file = File::new(path);
            (file.user, file.group) = (tree.user.clone(), tree.group.clone());
            self.storage.files.push(file);
        }
        let file = &mut self.storage.files[place];
        if file.contents.source.as_ref().is_some_and(|source| !source.is_empty()) {
            return Err(taken(&file.path));
        }
        file.contents.source = Some(Source::base64(&self.folder.read(local)?));
        file.mode = Some(file.mode.or(tree.file_mode).map_or(Mode::new(mode), Ok)?);
        Ok(())
    }

    fn link(
        &mut self,
        tree: &Tree,
        path: AbsolutePath,
        target: String,
    ) -> Result<(), InvalidValue> {
        let place = self.place(&path, "links", self.storage.links.len())?;
        if place == self.storage.links.len() {
            let mut link = Link::new(path);
            (link.user, link.group) = (tree.user.clone(), tree.group.clone());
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
