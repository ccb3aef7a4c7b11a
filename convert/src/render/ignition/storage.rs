//! Files, directories and links as Ignition's `storage` section, and the work that it leaves for the boot.

use std::collections::HashSet;

use bootstrap_document::{InvalidValue, limits};
use bootstrap_model::{Account, File, Link, Machine, Mode, Owner};
use ignition_types::{self as ign, Config, Resource, Source, Version};

use crate::render::plan::Plan;
use crate::render::script::FileWork;
use crate::render::zone;

const SETGID: u16 = 0o2000;

/// Whether Ignition would lose the setuid, setgid or sticky bit.
fn loses_bits(mode: Option<Mode>, spec: Version) -> bool {
    spec < Version::V3_6 && mode.is_some_and(|mode| mode.bits() > 0o777)
}

fn is_volatile_link(link: &Link) -> bool {
    zone::is_volatile(&link.path) || (link.hard && zone::is_volatile(&link.target))
}

/// What has to wait for the boot: places that are not mounted yet, and special mode bits.
pub(super) fn leftovers(machine: &Machine, spec: Version) -> FileWork<'_> {
    let mut work = FileWork::default();
    for directory in &machine.directories {
        let is_volatile = zone::is_volatile(&directory.path);
        if is_volatile {
            work.make_directory(directory);
            work.set_owner(&directory.path, directory.owner.as_ref());
        }
        if is_volatile || loses_bits(directory.mode, spec) {
            work.set_directory_mode(directory);
        }
    }
    for file in &machine.files {
        if zone::is_volatile(&file.path) {
            let is_private_so_far = !file.append && !zone::is_kernel(&file.path);
            work.write(file);
            work.set_owner(&file.path, file.owner.as_ref());
            work.set_file_mode(&file.path, file.mode.or(is_private_so_far.then_some(Mode::FILE)));
        } else if loses_bits(file.mode, spec) {
            work.set_file_mode(&file.path, file.mode);
        }
    }
    for link in machine.links.iter().filter(|link| is_volatile_link(link)) {
        work.link(link);
        work.set_owner(&link.path, link.owner.as_ref());
    }
    work
}

pub(super) fn add(plan: &Plan<'_>, config: &mut Config) -> Result<(), InvalidValue> {
    let (machine, spec) = (plan.machine, config.version());
    let mode = |mode: Option<Mode>| {
        let bits =
            mode.map(|it| if loses_bits(mode, spec) { it.bits() & 0o777 } else { it.bits() });
        bits.map(|bits| ign::Mode::new(bits.into())).transpose()
    };
    for directory in
        machine.directories.iter().filter(|directory| !zone::is_volatile(&directory.path))
    {
        let mut entry = ign::Directory::new(ign::AbsolutePath::new(directory.path.as_str())?);
        (entry.user, entry.group) = owner(directory.owner.as_ref());
        entry.mode = mode(directory.mode)?;
        config.storage.directories.push(entry);
    }
    let setgid: HashSet<_> = machine
        .directories
        .iter()
        .filter(|directory| {
            spec >= Version::V3_6 && directory.mode.is_some_and(|mode| mode.bits() & SETGID != 0)
        })
        .map(|directory| directory.path.as_str())
        .collect();
    let inherits_group = |path: &str| {
        zone::inherits_group(path)
            || (!setgid.is_empty() && zone::ancestors(path).any(|it| setgid.contains(it)))
    };
    config.storage.files.reserve(plan.files.len());
    for file in plan.files.iter().filter(|file| !zone::is_volatile(&file.path)) {
        let mut entry = file_entry(file)?;
        entry.mode = mode(file.mode)?;
        if !file.append && entry.group.is_empty() && inherits_group(&file.path) {
            entry.group = ign::Owner::with_id(0);
        }
        config.storage.files.push(entry);
    }
    for link in machine.links.iter().filter(|link| !is_volatile_link(link)) {
        let mut entry = ign::Link::new(ign::AbsolutePath::new(link.path.as_str())?);
        (entry.user, entry.group) = owner(link.owner.as_ref());
        entry.target = Some(link.target.to_string());
        entry.hard = link.hard.then_some(true);
        entry.overwrite = Some(true);
        config.storage.links.push(entry);
    }
    Ok(())
}

/// The entry for a file, without its mode.
pub(super) fn file_entry(file: &File) -> Result<ign::File, InvalidValue> {
    let mut entry = ign::File::new(ign::AbsolutePath::new(file.path.as_str())?);
    (entry.user, entry.group) = owner(file.owner.as_ref());
    let content =
        Resource::from(Source::from_bytes(&file.content.bytes(limits::DECOMPRESSED_BYTES)?));
    if file.append {
        entry.append.push(content);
    } else {
        (entry.contents, entry.overwrite) = (content, Some(true));
    }
    Ok(entry)
}

fn owner(owner: Option<&Owner>) -> (ign::Owner, ign::Owner) {
    let part = |account: Option<&Account>| match account {
        Some(Account::Name(name)) => ign::Owner::named(name.as_str()),
        Some(Account::Id(id)) => ign::Owner::with_id(*id),
        None => ign::Owner::default(),
    };
    (part(owner.and_then(Owner::user)), part(owner.and_then(Owner::group)))
}
