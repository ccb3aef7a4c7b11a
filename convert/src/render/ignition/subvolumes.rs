//! Writable directories, such as `/home` on MicroOS, that are not mounted while Ignition runs.
//!
//! An entry in `storage.filesystems` has Ignition mount one. The spec allows a device only one entry, so the
//! setup script writes the machine's files on the others.

use bootstrap_document::{InvalidValue, Path, path};
use ignition_types::{self as ign, Config};

use crate::Os;
use crate::native::ignition;
use crate::render::catch_up::is_read_early;
use crate::render::plan::Plan;
use crate::target::paths::{self, is_within};

/// Has Ignition mount the subvolume that it needs most, and returns the mount points that it will not see.
pub(super) fn mount<'m>(
    plan: &Plan<'m>,
    config: &mut Config,
) -> Result<Vec<&'m str>, InvalidValue> {
    let Some(os) = &plan.target.os else { return Ok(Vec::new()) };
    let Some(subvolumes) = &os.ignition_setup.subvolumes else { return Ok(Vec::new()) };
    let (machine, native) = (plan.machine, plan.sections.ignition.as_ref());
    let native_filesystems = || native.iter().flat_map(|it| &it.storage.filesystems);
    let is_authors = |point: &str| {
        machine.mounts.iter().any(|it| it.path.as_str() == point)
            || native_filesystems().any(|it| it.path.as_deref() == Some(point))
    };
    let points = subvolumes.mounts.iter().map(|(point, _)| &**point);
    let mut unmounted: Vec<_> = points.filter(|point| !is_authors(point)).collect();

    let needs = needs(plan, config, os);
    let is_device_free = native_filesystems().all(|it| *it.device != *subvolumes.device)
        && machine.filesystems.iter().all(|it| it.device.path() != subvolumes.device);
    let nodes = paths::nodes(machine.directories, machine.files, machine.links);
    let mut wanted = needs.iter().map(|(path, _)| path.as_str()).chain(nodes.map(|(.., it)| it));
    let chosen = wanted.find_map(|path| unmounted.iter().position(|point| is_within(path, point)));
    if let Some(index) = chosen.filter(|_| is_device_free) {
        let point = unmounted.remove(index);
        let mut entry = ign::Filesystem::new(ign::AbsolutePath::new(&*subvolumes.device)?);
        (entry.format, entry.path) = (Some(ign::Format::Btrfs), Some(point.parse()?));
        entry.mount_options.extend(subvolumes.mounts.get(point).map(|it| format!("subvol={it}")));
        config.storage.filesystems.push(entry);
    }
    for (path, at) in needs {
        if let Some(point) = unmounted.iter().find(|point| is_within(&path, point)) {
            let message = format!(
                "Ignition has to write `{path}`, but on {} it does not see `{point}`, and it mounts another part of `{}` already",
                os.name, subvolumes.device
            );
            plan.findings.unsupported(at, message, "use a path under `/etc` or `/var`");
        }
    }
    Ok(unmounted)
}

/// The paths that cannot be left to the setup script, each with the entry that names it.
fn needs(plan: &Plan<'_>, config: &Config, os: &Os) -> Vec<(String, Path)> {
    let (machine, mut needs) = (plan.machine, Vec::new());
    for user in &config.passwd.users {
        let index = machine.users.iter().position(|it| it.name.as_str() == user.name);
        let at = index.map_or(path!["users"], |index| path!["users", index]);
        needs.extend(written_home(user, os).map(|home| (home, at)));
    }
    let nodes = paths::nodes(machine.directories, machine.files, machine.links);
    for (list, index, path) in nodes.filter(|(.., path)| is_read_early(path)) {
        needs.push((path.into(), path![list, index, "path"]));
    }
    let Some(native) = &plan.sections.ignition else { return needs };
    for (index, user) in native.passwd.users.iter().enumerate() {
        let at = ignition::base().join("passwd").join("users").join(index);
        needs.extend(written_home(user, os).map(|home| (home, at)));
    }
    let filesystems = native.storage.filesystems.iter().enumerate();
    let mounts = filesystems.filter_map(|(at, it)| Some(("filesystems", at, it.path.as_deref()?)));
    for (list, index, path) in ignition::nodes(&native.storage).chain(mounts) {
        let at = ignition::base().join("storage").join(list).join(index).join("path");
        needs.push((path.into(), at));
    }
    needs
}

/// The user's home, if Ignition makes it or puts keys there.
fn written_home(user: &ign::User, os: &Os) -> Option<String> {
    let is_written = user.no_create_home != Some(true) || !user.ssh_authorized_keys.is_empty();
    let home = user.home_dir.as_deref().or(os.user(&user.name).map(|it| &*it.home));
    (is_written && user.should_exist != Some(false))
        .then(|| home.map_or_else(|| format!("/home/{}", user.name), String::from))
}
