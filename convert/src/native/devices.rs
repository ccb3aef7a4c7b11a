//! Devices and mount points that both a native section and the rest of the machine set up. The engine
//! would do both, so that one's wipe would win over the other's wish to keep the data.

use bootstrap_document::{Finding, Findings, InvalidValue, Path, code, path};
use bootstrap_model::{Device, Machine};
use cloudinit_types::{CloudConfig, FsPartition};
use ignition_types::Config;

use super::under;

pub(super) fn in_ignition(native: &Config, machine: &Machine) -> Findings {
    let (storage, mut findings) = (&native.storage, Findings::new());
    let mut claim = |list: &'static str, index: usize, device: &str| {
        findings.extend(shared(machine, path!["storage", list, index], |it| it == device));
    };
    for (index, disk) in storage.disks.iter().enumerate() {
        // Any other entry only makes Ignition wait for the disk.
        if disk.wipe_table == Some(true) || !disk.partitions.is_empty() {
            claim("disks", index, &disk.device);
        }
    }
    for (index, filesystem) in storage.filesystems.iter().enumerate() {
        claim("filesystems", index, &filesystem.device);
    }
    for (index, raid) in storage.raid.iter().enumerate() {
        raid.devices.iter().for_each(|device| claim("raid", index, device));
    }
    for (index, luks) in storage.luks.iter().enumerate() {
        claim("luks", index, &luks.device);
    }
    for (index, filesystem) in storage.filesystems.iter().enumerate() {
        // Ignition mounts `path` only while it writes files, so the machine may mount the same filesystem there.
        let names = [("label", &filesystem.label), ("uuid", &filesystem.uuid)];
        let links = names.map(|(by, name)| Some(format!("/dev/disk/by-{by}/{}", name.as_ref()?)));
        let is_same = |it: &str| it == &*filesystem.device || links.contains(&Some(it.into()));
        let mut mounts =
            machine.mounts.iter().filter(|it| filesystem.path.as_deref() == Some(it.path.as_str()));
        if let Some(mount) = mounts.find(|it| !is_same(&it.device.path())) {
            findings.push(duplicate(path!["storage", "filesystems", index], &mount.path));
        }
    }
    under(&super::ignition::base(), findings)
}

pub(super) fn in_cloud_config(native: &CloudConfig, machine: &Machine) -> Findings {
    let mut findings = Findings::new();
    for (name, _) in &native.disk_setup {
        let Ok((disk, _)) = resolve(native, name) else { continue };
        findings.extend(shared(machine, path!["disk_setup", name.clone()], |it| it == disk.path()));
    }
    for (index, setup) in native.fs_setup.iter().enumerate() {
        let name = setup.device.as_deref().unwrap_or_default();
        let Ok((disk, dotted)) = resolve(native, name) else { continue };
        let place = dotted.map(FsPartition::Number).or(setup.partition.clone());
        findings.extend(shared(machine, path!["fs_setup", index], |it| match place {
            Some(FsPartition::Number(number)) => it == disk.partition(number).path(),
            Some(FsPartition::Auto | FsPartition::Any) => is_within(it, &disk),
            _ => it == disk.path(),
        }));
    }
    for (index, line) in native.mounts.iter().enumerate() {
        let path = line.mount_point.as_deref().map(|path| path.trim_end_matches('/'));
        let mount = machine.mounts.iter().find(|it| path == Some(it.path.as_str()));
        findings.extend(mount.map(|it| duplicate(path!["mounts", index], &it.path)));
    }
    findings
}

/// Whether `device` is the disk or one of its partitions.
fn is_within(device: &str, disk: &Device) -> bool {
    let number = &device[device.trim_end_matches(|last: char| last.is_ascii_digit()).len()..];
    device == disk.path() || number.parse().is_ok_and(|it| device == disk.partition(it).path())
}

/// A finding if the machine partitions or formats a device that the entry at `at` claims.
fn shared(machine: &Machine, at: Path, is_claimed: impl Fn(&str) -> bool) -> Option<Finding> {
    let disks = machine.disks.iter().map(|it| &it.device);
    let mut devices = disks.chain(machine.filesystems.iter().map(|it| &it.device));
    devices.find(|device| is_claimed(&device.path())).map(|device| duplicate(at, device))
}

fn duplicate(at: Path, name: &str) -> Finding {
    let message = format!("`{}` is also set up for the rest of the machine", name.escape_debug());
    Finding::error(code::DUPLICATE, at, message).help("keep one of the two")
}

/// The device that `name` stands for, and the number after its dot.
pub(crate) fn resolve(
    config: &CloudConfig,
    name: &str,
) -> Result<(Device, Option<u32>), InvalidValue> {
    let numbered = name.rsplit_once('.').and_then(|(disk, n)| Some((disk, n.parse().ok()?)));
    let (name, number) = match numbered.filter(|_| !name.contains([':', '='])) {
        Some((disk, number)) => (disk, Some(number).filter(|number| *number > 0)),
        None => (name, None),
    };
    let name = config.device_aliases.get(name).map_or(name, String::as_str);
    let is_the_platforms = ["ami", "root", "swap"].contains(&name)
        || (name.starts_with("ephemeral") || name.starts_with("ebs")) && !name.contains(':');
    if is_the_platforms {
        let name = name.escape_debug();
        let why = format!("only cloud-init knows which device `{name}` is; give its path");
        return Err(InvalidValue::new(why));
    }
    let is_in_dev = ["sd", "hd", "vd", "xvd", "sr"].iter().any(|start| name.starts_with(start))
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric());
    Ok((Device::new(if is_in_dev { format!("/dev/{name}") } else { name.into() })?, number))
}
