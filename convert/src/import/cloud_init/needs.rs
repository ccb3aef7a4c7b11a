//! What a script needs of cloud-init, or of its order, that Ignition cannot give.

use std::collections::HashSet;

use bootstrap_model::Machine;

use super::role::Stage;
use crate::import::draft::Draft;
use crate::import::entry::Entry;
use crate::target::paths::{ancestors, is_usual_directory};

const DISK_TOOLS: [&str; 8] =
    ["mdadm", "pvcreate", "lvcreate", "cryptsetup", "parted", "sgdisk", "sfdisk", "wipefs"];
const ACCOUNT_TOOLS: [&str; 4] = ["groupadd", "useradd", "addgroup", "adduser"];
/// Programs that, given a directory, may change or use the files inside it.
const TREE_TOOLS: [&str; 11] =
    ["cd", "chmod", "chown", "cp", "find", "ln", "mount", "mv", "rm", "rsync", "tar"];

/// What the config sets up after a script that runs early. For a late script it is all empty.
#[derive(Default)]
pub(super) struct Needs<'m> {
    is_early: bool,
    has_storage: bool,
    has_accounts: bool,
    files: HashSet<&'m str>,
    /// The directories above the files.
    directories: HashSet<&'m str>,
}

impl<'m> Needs<'m> {
    pub(super) fn of(stage: Stage, draft: &'m Draft) -> Self {
        // On import an early script stays native whatever it does.
        if stage.is_late() || draft.is_import {
            return Self::default();
        }
        let Machine { disks, filesystems, mounts, users, files, .. } = &draft.machine;
        let paths = files.iter().map(|file| file.path.as_str());
        Self {
            is_early: true,
            has_storage: disks.len() + filesystems.len() + mounts.len() > 0,
            has_accounts: !users.is_empty() || files.iter().any(|file| file.owner.is_some()),
            directories: paths.clone().flat_map(|path| ancestors(path).skip(1)).collect(),
            files: paths.collect(),
        }
    }

    pub(super) fn check(&self, script: &str, entry: &mut Entry) {
        let runs = |programs: &[&str]| {
            let mut words = code(script).flat_map(|line| {
                line.split(|c: char| c.is_whitespace() || "'\"`;&|()/".contains(c))
            });
            programs.iter().any(|it| script.contains(it)) && words.any(|it| programs.contains(&it))
        };
        let asks_cloud_init = runs(&["cloud-init-per"])
            || script.contains("cloud-init query")
                && code(script).any(|line| line.contains("cloud-init query"))
            || self.is_early
                && runs(&["$INSTANCE_ID", "${INSTANCE_ID}"])
                && !script.contains("INSTANCE_ID=");
        let advice = "in a model file, use a command's `run` and `metadata`";
        entry.refuse_if(asks_cloud_init, "", "this needs cloud-init on the machine", advice);

        let prepares_disks = self.has_storage && (script.contains("mkfs") || runs(&DISK_TOOLS));
        let why =
            "this prepares a disk for the config, and under Ignition no command runs that early";
        entry.refuse_if(prepares_disks, "", why, "do all the work on the disk in `runcmd`");
        let why =
            "this makes an account for the config, and under Ignition no command runs that early";
        let makes_accounts = self.has_accounts && runs(&ACCOUNT_TOOLS);
        entry.refuse_if(makes_accounts, "", why, "declare it under `groups` or `users`");

        let mut commands = code(script).flat_map(|line| line.split([';', '&', '|']));
        let touches_files =
            !self.files.is_empty() && commands.any(|command| self.touches_files(command));
        let why = "this touches a file of the config before it is written, and under Ignition no command runs that early";
        entry.refuse_if(touches_files, "", why, "move it to `runcmd`");
    }

    fn touches_files(&self, command: &str) -> bool {
        let words = command.split(|c: char| c.is_whitespace() || "'\"`()<>=".contains(c));
        let programs = words.clone().filter_map(|word| word.rsplit('/').next());
        let runs = |tools: &[&str]| programs.clone().any(|program| tools.contains(&program));
        let (walks, enters) = (runs(&TREE_TOOLS), runs(&["cd", "mount"]));
        words.clone().filter(|word| word.starts_with('/')).any(|word| {
            if let Some(glob) = word.find(['*', '?']) {
                let directory = word[..glob].rsplit_once('/').map(|(directory, _)| directory);
                return directory.is_some_and(|directory| self.directories.contains(directory));
            }
            let path = word.trim_end_matches('/');
            self.files.contains(path)
                || self.directories.contains(path) && (enters || walks && !is_usual_directory(path))
        })
    }
}

fn code(script: &str) -> impl Iterator<Item = &str> {
    script.lines().filter(|line| !line.trim_start().starts_with('#'))
}
