//! Where in the input each part of a machine that was read back stands.

use std::collections::HashMap;

use bootstrap_document::{Origins, Path, path};
use bootstrap_model::{Machine, Unit};

use crate::render::plan::commands::file_of;
use crate::render::plan::mounts::unit_name;

/// The input's entries.
#[derive(Default)]
pub(in crate::import) struct Written {
    /// Files, directories, links and units, by their path on the machine.
    pub(in crate::import) paths: HashMap<String, Path>,
    pub(in crate::import) users: HashMap<String, Path>,
    /// What stands for everything that has no entry: a helper script, if there is one.
    pub(in crate::import) rest: Path,
}

impl Written {
    pub(in crate::import) fn add_origins(&self, machine: &Machine, origins: &mut Origins) {
        let mut add = |list: &'static str, known: &HashMap<String, Path>, keys: Vec<String>| {
            for (index, key) in keys.iter().enumerate() {
                origins.add(path![list, index], known.get(key).unwrap_or(&self.rest).clone());
            }
        };
        let Machine { directories, files, links, units, users, commands, mounts, .. } = machine;
        add("directories", &self.paths, directories.iter().map(|it| it.path.to_string()).collect());
        add("files", &self.paths, files.iter().map(|it| it.path.to_string()).collect());
        add("links", &self.paths, links.iter().map(|it| it.path.to_string()).collect());
        add("units", &self.paths, units.iter().map(Unit::path).collect());
        add("users", &self.users, users.iter().map(|it| it.name.to_string()).collect());
        add("commands", &self.paths, commands.iter().map(|it| file_of(it, "script")).collect());
        let unit_path = |mount| format!("{}/{}", Unit::DIRECTORY, unit_name(mount));
        add("mounts", &self.paths, mounts.iter().map(unit_path).collect());
    }
}
