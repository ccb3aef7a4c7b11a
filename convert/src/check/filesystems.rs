//! Filesystems that the system has no program to make.
//!
//! A package cannot supply one: both engines prepare disks before they install any.

use bootstrap_document::{Finding, Findings, Path, code, path};
use cloudinit_types::Command;

use crate::Os;
use crate::native::{Sections, ignition};

pub(super) fn check(sections: &Sections<'_>, os: &Os, findings: &mut Findings) {
    if os.filesystems.absent.is_empty() {
        return;
    }
    let mut check = |format: &str, at: Path| {
        if os.filesystems.lacks(format) {
            findings.push(refusal(format, os, at));
        }
    };
    for (index, filesystem) in sections.machine.filesystems.iter().enumerate() {
        check(&filesystem.format.to_string(), path!["filesystems", index, "format"]);
    }
    let native = sections.ignition.iter().flat_map(|config| &config.storage.filesystems);
    for (index, format) in native.enumerate().filter_map(|(index, it)| Some((index, it.format?))) {
        let at = ignition::base().join("storage").join("filesystems").join(index).join("format");
        check(&format.to_string(), at);
    }
    for (base, config, _) in &sections.configs {
        for (index, setup) in config.fs_setup.iter().enumerate() {
            let format = setup.filesystem.as_deref().unwrap_or_default();
            // With a `cmd`, the author says what makes the filesystem.
            if setup.cmd.is_none() && !is_installed_by_bootcmd(format, sections) {
                check(format, base.clone().join("fs_setup").join(index).join("filesystem"));
            }
        }
    }
}

/// Whether a `bootcmd`, which runs before `fs_setup`, names a package such as `xfsprogs` or `btrfs-progs`.
fn is_installed_by_bootcmd(format: &str, sections: &Sections<'_>) -> bool {
    let packages = [format!("{format}progs"), format!("{format}-progs")];
    let names_one = |text: &String| packages.iter().any(|package| text.contains(package));
    let mut commands = sections.configs.iter().flat_map(|(_, config, _)| &config.bootcmd);
    commands.any(|command| match command {
        Command::Shell(text) => names_one(text),
        Command::Args(words) => words.iter().any(names_one),
    })
}

fn refusal(format: &str, os: &Os, at: Path) -> Finding {
    let message = format!(
        "{} has no `mkfs.{format}`, and disks are prepared before any package is installed",
        os.name
    );
    let other = ["xfs", "ext4"].into_iter().find(|other| os.filesystems.has(other));
    let other = other.map_or("another format".into(), |other| format!("`{other}`"));
    let help = format!(
        "use {other}; if your image has the program, add `{format}` to the system's `filesystems.present`"
    );
    Finding::error(code::UNSUPPORTED, at, message).help(help)
}
