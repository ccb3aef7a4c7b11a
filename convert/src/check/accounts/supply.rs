//! What in a machine may make an account or a program that it does not declare.
//!
//! A script or a package can do anything, so it is enough that one has the name in it. Each set of
//! words is gathered only once a name is in doubt.

use std::cell::OnceCell;
use std::collections::HashSet;

use bootstrap_document::{Finding, Path, code, limits};
use bootstrap_model::{Data, File, Section};
use cloudinit_types::user_data::PartKind;

use crate::native::Sections;
use crate::target::paths::nodes;

/// The keys of cloud-config that act before `write_files`, or make accounts.
const EARLY_KEYS: [&str; 5] = ["bootcmd", "groups", "system_info", "user", "users"];
const ACCOUNT_FILES: [&str; 2] = ["/etc/passwd", "/etc/group"];
/// A package's account has its name, or the start of that: `postgres` for `postgresql`.
const SHORTEST_START: usize = 4;
/// That of an account's name.
const LONGEST_NAME: usize = 32;

#[derive(Default)]
struct Words(HashSet<String>);

impl Words {
    fn add(&mut self, text: &str) {
        let words = text.split(|c: char| !c.is_ascii_alphanumeric() && !"_.-".contains(c));
        self.0.extend(words.map(String::from));
    }

    fn add_file(&mut self, file: &File) {
        let bytes = file.content.bytes(limits::DECOMPRESSED_BYTES).unwrap_or_default();
        self.add(&String::from_utf8_lossy(&bytes));
    }

    fn add_package(&mut self, name: &str) {
        for part in name.split(['-', '.', '=']).chain([name]) {
            let ends = SHORTEST_START.min(part.len())..=part.len().min(LONGEST_NAME);
            self.0.extend(ends.filter_map(|end| part.get(..end)).map(String::from));
        }
    }
}

/// Calls `visit` with each text in `data`, its keys included.
fn walk(data: &Data, visit: &mut impl FnMut(&str)) {
    match data {
        Data::Text(text) => visit(text),
        Data::List(items) => items.iter().for_each(|item| walk(item, visit)),
        Data::Map(section) => {
            section.0.iter().flat_map(|(key, it)| [key, it]).for_each(|it| walk(it, visit));
        }
        _ => {}
    }
}

pub(super) struct Supply<'s> {
    sections: &'s Sections<'s>,
    before_files: OnceCell<Words>,
    after_packages: OnceCell<Words>,
    at_last: OnceCell<Words>,
    is_unseen: OnceCell<bool>,
}

impl<'s> Supply<'s> {
    pub(super) fn of(sections: &'s Sections<'s>) -> Self {
        let (before_files, after_packages, at_last, is_unseen) = Default::default();
        Self { sections, before_files, after_packages, at_last, is_unseen }
    }

    /// The native cloud-configs, if the target reads them.
    fn cloud_configs(&self) -> impl Iterator<Item = &'s Section> {
        let (native, is_read) = (&self.sections.machine.native, !self.sections.configs.is_empty());
        [&native.cloud_config, &native.jinja_config].into_iter().filter(move |_| is_read)
    }

    /// Whether the engine fetches further config, which may hold anything.
    fn is_unseen(&self) -> bool {
        let Sections { ignition, parts, .. } = self.sections;
        *self.is_unseen.get_or_init(|| {
            ignition.as_ref().is_some_and(|it| !it.ignition.config.merge.is_empty())
                || parts
                    .iter()
                    .any(|it| matches!(it.kind(), Some(PartKind::Include | PartKind::IncludeOnce)))
        })
    }

    pub(super) fn has_before_files(&self, name: &str) -> bool {
        let gather = || {
            let (mut words, machine) = (Words::default(), self.sections.machine);
            let early = self.cloud_configs().flat_map(|it| EARLY_KEYS.map(|key| it.get(key)));
            let passwd =
                machine.native.ignition.get("passwd").filter(|_| self.sections.ignition.is_some());
            early.chain([passwd]).flatten().for_each(|it| walk(it, &mut |text| words.add(text)));
            for part in &self.sections.parts {
                words.add(&String::from_utf8_lossy(&part.body));
            }
            let files = machine.files.iter().filter(|it| ACCOUNT_FILES.contains(&it.path.as_str()));
            files.for_each(|file| words.add_file(file));
            words
        };
        self.is_unseen() || self.before_files.get_or_init(gather).0.contains(name)
    }

    pub(super) fn has_after_packages(&self, name: &str) -> bool {
        let gather = || {
            let (mut words, machine) = (Words::default(), self.sections.machine);
            machine.packages.install.iter().for_each(|package| words.add_package(&package.name));
            for packages in self.cloud_configs().filter_map(|it| it.get("packages")) {
                walk(packages, &mut |name| words.add_package(name));
            }
            let files = machine.files.iter().filter(|file| file.path.contains("/sysusers.d/"));
            files.for_each(|file| words.add_file(file));
            words
        };
        self.after_packages.get_or_init(gather).0.contains(name)
    }

    /// Whether a command, a unit or a script among the files has the name, or a file or link has it as its path.
    fn has_at_last(&self, name: &str) -> bool {
        let gather = || {
            let (mut words, machine) = (Words::default(), self.sections.machine);
            machine.commands.iter().for_each(|command| words.add(&command.script));
            machine.units.iter().flat_map(|unit| unit.texts()).for_each(|text| words.add(text));
            let is_script = |file: &&File| file.mode.is_some_and(|mode| mode.bits() & 0o111 != 0);
            machine.files.iter().filter(is_script).for_each(|file| words.add_file(file));
            for commands in self.cloud_configs().filter_map(|it| it.get("runcmd")) {
                walk(commands, &mut |text| words.add(text));
            }
            let native = self.sections.ignition.iter().flat_map(|it| nodes_of(&it.storage));
            let own = nodes(&[], &machine.files, &machine.links).map(|(.., path)| path);
            words.0.extend(own.chain(native).map(String::from));
            words
        };
        self.at_last.get_or_init(gather).0.contains(name)
    }

    /// Whether the machine writes the program at `path`, or may install one that is called `name`.
    pub(super) fn has_program(&self, path: &str, name: &str) -> bool {
        self.has_at_last(path)
            || self.has_at_last(name)
            || self.has_after_packages(name)
            || self.is_unseen()
    }

    /// An error, unless this is cloud-config's own entry after packages: they may supply anything under
    /// any name, and cloud-config has no way to say so.
    pub(super) fn refusal(&self, follows_packages: bool, at: Path, message: String) -> Finding {
        let has_packages = !self.sections.machine.packages.install.is_empty()
            || self.cloud_configs().any(|it| it.get("packages").is_some());
        match follows_packages && has_packages {
            true => Finding::warning(code::NOT_ON_SYSTEM, at, message),
            false => Finding::error(code::NOT_ON_SYSTEM, at, message),
        }
    }
}

fn nodes_of(storage: &ignition_types::Storage) -> impl Iterator<Item = &str> {
    crate::native::ignition::nodes(storage).map(|(.., path)| path)
}
