//! Partitions, and the filesystems that spec 2 knows by name.

use std::collections::{HashMap, HashSet};

use bootstrap_document::{Path, code, path};
use serde::Deserialize;

use super::{Spec, Translation};
use crate::{AbsolutePath, Finding, Format, Guid, MountPath, PartitionLabel};

/// Sectors of 512 bytes in one MiB.
const SECTORS: i64 = 2048;

/// Where each filesystem is mounted, by its name. That of `root` is empty.
pub(super) type Mounts = HashMap<String, String>;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Disk {
    device: AbsolutePath,
    wipe_table: Option<bool>,
    #[serde(default)]
    partitions: Vec<Partition>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Partition {
    number: i64,
    label: Option<PartitionLabel>,
    start: Option<i64>,
    size: Option<i64>,
    #[serde(rename = "startMiB")]
    start_mib: Option<i64>,
    #[serde(rename = "sizeMiB")]
    size_mib: Option<i64>,
    type_guid: Option<Guid>,
    guid: Option<Guid>,
    wipe_partition_entry: Option<bool>,
    should_exist: Option<bool>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Filesystem {
    name: String,
    mount: Option<Mount>,
    path: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Mount {
    device: AbsolutePath,
    format: Format,
    label: Option<String>,
    uuid: Option<String>,
    wipe_filesystem: Option<bool>,
    #[serde(default)]
    options: Vec<String>,
    create: Option<Create>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Create {
    force: bool,
    options: Vec<String>,
}

impl Translation<'_> {
    pub(super) fn disks(&mut self, disks: Vec<Disk>) {
        for (index, old) in disks.into_iter().enumerate() {
            let mut disk = crate::Disk::new(old.device);
            disk.wipe_table = old.wipe_table;
            for (place, partition) in old.partitions.into_iter().enumerate() {
                let at = path!["storage", "disks", index, "partitions", place];
                disk.partitions.push(self.partition(&at, partition));
            }
            self.config.storage.disks.push(disk);
        }
    }

    fn partition(&mut self, at: &Path, old: Partition) -> crate::Partition {
        crate::Partition {
            number: old.number,
            label: old.label,
            start_mib: old.start_mib.or(self.sectors(at, "start", old.start)),
            size_mib: old.size_mib.or(self.sectors(at, "size", old.size)),
            type_guid: old.type_guid,
            guid: old.guid,
            wipe_partition_entry: old.wipe_partition_entry,
            should_exist: old.should_exist,
            resize: None,
        }
    }

    /// A number of sectors in MiB. Only 0 is the same on every disk.
    fn sectors(&mut self, at: &Path, key: &'static str, sectors: Option<i64>) -> Option<i64> {
        let sectors = sectors?;
        if sectors != 0 {
            let why = "spec 3 counts in MiB, and only the disk knows how large a sector is";
            let mebibytes = sectors.unsigned_abs().div_ceil(SECTORS.unsigned_abs());
            let spec = if self.spec < Spec::V2_3 { ", which needs spec 2.3.0" } else { "" };
            let help = format!("for sectors of 512 bytes, write `\"{key}MiB\": {mebibytes}`{spec}");
            self.findings
                .push(Finding::error(code::UNSUPPORTED, at.clone().join(key), why).help(help));
        }
        (sectors == 0).then_some(0)
    }

    /// Mounts the filesystems whose names are `used` by a file, directory or link.
    pub(super) fn filesystems(&mut self, all: Vec<Filesystem>, used: &HashSet<String>) -> Mounts {
        let mut mounts = Mounts::from([("root".into(), String::new())]);
        // Of two filesystems with one name, the later gets the files.
        let last: HashMap<_, _> = all.iter().map(|it| it.name.clone()).zip(0..).collect();
        for (index, old) in all.into_iter().enumerate() {
            let (at, name) = (path!["storage", "filesystems", index], old.name.clone());
            let filesystem = self.filesystem(&at, old);
            if used.contains(&name) && name != "root" && last.get(&name) == Some(&index) {
                let device = filesystem.as_ref().map_or("", |it| &it.device);
                mounts.insert(name.clone(), mount_point(&name, device, index + 1));
            }
            let Some(mut filesystem) = filesystem else { continue };
            let path = mounts.get(&name).filter(|_| last.get(&name) == Some(&index));
            filesystem.path = path.and_then(|path| MountPath::new(path.as_str()).ok());
            let made = path!["storage", "filesystems", self.config.storage.filesystems.len()];
            self.origins.add(made.clone().join("path"), at.clone().join("name"));
            self.origins.add(made, at.join("mount"));
            self.config.storage.filesystems.push(filesystem);
        }
        mounts
    }

    fn filesystem(&mut self, at: &Path, old: Filesystem) -> Option<crate::Filesystem> {
        let field = |key: &'static str| at.clone().join(key);
        if old.name == "root" {
            let formats = |mount: Mount| mount.wipe_filesystem.is_some() || mount.create.is_some();
            if old.mount.is_some_and(formats) {
                let why =
                    "Flatcar leaves out a filesystem named `root`, so this is never formatted";
                let help = "give it another name, or remove it to keep the image's root";
                self.refuse(code::UNSUPPORTED, field("name"), why, help);
            } else {
                let message = "a filesystem named `root` is left out, since that is the image's";
                let finding = Finding::warning(code::NO_EFFECT, at.clone(), message);
                self.findings.push(finding.help("remove it"));
            }
            return None;
        }
        if old.path.is_some() {
            let why = "spec 3 cannot write to a filesystem that something else has mounted";
            self.refuse(code::UNSUPPORTED, field("path"), why, "name its device under `mount`");
            return None;
        }
        let Some(mount) = old.mount else {
            self.refuse(code::MISSING_KEY, at.clone(), "`mount` is required", "name the device");
            return None;
        };
        let mut new = crate::Filesystem::new(mount.device);
        (new.label, new.uuid) = (mount.label, mount.uuid);
        (new.wipe_filesystem, new.options) = (mount.wipe_filesystem, mount.options);
        if let Some(create) = mount.create {
            let at = field("mount").join("create");
            if new.wipe_filesystem.is_some() || !new.options.is_empty() {
                let why = "`create` cannot go with `wipeFilesystem` or `options` beside it";
                self.refuse(code::CONFLICTING_FIELDS, at, why, "move its fields out");
            } else if !create.force {
                let why = "Flatcar does not translate `create` without `force`";
                let help = "to reuse a filesystem that is there, remove `create`; to format the \
                            device whatever it holds, set `force`";
                self.refuse(code::UNSUPPORTED, at, why, help);
            }
            (new.wipe_filesystem, new.options) = (Some(true), create.options);
        }
        // Flatcar's OEM partition was ext4 when these configs were written.
        let is_oem = old.name.eq_ignore_ascii_case("oem") && new.wipe_filesystem.is_none();
        new.format = Some(if is_oem { Format::Btrfs } else { mount.format });
        Some(new)
    }
}

/// Spec 2 mounts a filesystem where nobody sees it, just to write to it.
fn mount_point(name: &str, device: &str, number: usize) -> String {
    match (name, device) {
        // Newer releases mount this pair at `/oem`, which older ones do not have.
        ("oem", "/dev/disk/by-label/OEM") => "/usr/share/oem".into(),
        ("oem", _) => "/oem".into(),
        _ => format!("/tmp/{}-ign{number}", name.trim_matches('/').replace('/', "-")),
    }
}
