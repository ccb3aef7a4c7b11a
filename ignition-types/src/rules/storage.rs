//! Rules for filesystems and RAID arrays.

use bootstrap_document::code;

use super::{Walk, is_given};
use crate::keyed::{Index, Keyed, keys};
use crate::place::Place;
use crate::{Disk, Filesystem, Format, Raid, Storage, Unit, added};

impl Walk {
    pub(super) fn storage(&mut self, at: Place<'_>, storage: &Storage, units: &[Unit]) {
        self.unique(at.key("disks"), &storage.disks, "device");
        for (at, disk) in at.key("disks").each(&storage.disks) {
            self.partitions(at.key("partitions"), &disk.partitions);
        }
        self.unique(at.key("raid"), &storage.raid, "name");
        for (at, raid) in at.key("raid").each(&storage.raid) {
            self.raid(at, raid);
        }
        self.field(at, "luks", !storage.luks.is_empty());
        self.unique(at.key("luks"), &storage.luks, "name");
        for (at, luks) in at.key("luks").each(&storage.luks) {
            self.luks(at, luks);
        }
        self.unique(at.key("filesystems"), &storage.filesystems, "device");
        let disks = Index::new(keys(&storage.disks));
        for (at, filesystem) in at.key("filesystems").each(&storage.filesystems) {
            self.filesystem(at, filesystem);
            if let Some(disk) = disks.find(filesystem.key()) {
                self.filesystem_on_disk(at.key("device"), filesystem, &storage.disks[disk]);
            }
        }
        self.nodes(at, storage, units);
    }

    fn raid(&mut self, at: Place<'_>, raid: &Raid) {
        self.named(at, &raid.name);
        self.unique(at.key("devices"), &raid.devices, "path");
        if raid.devices.is_empty() {
            self.error(
                code::DEVICES_REQUIRED,
                at.key("devices"),
                "the array has no devices",
                "list its members",
            );
        }
        if raid.spares.is_some_and(|spares| spares != 0) && !raid.level.is_redundant() {
            let message = "this level has no redundancy, so it cannot have spares";
            self.error(
                code::SPARES_UNSUPPORTED,
                at.key("level"),
                message,
                "remove `spares`, or change the level",
            );
        }
    }

    fn filesystem(&mut self, at: Place<'_>, filesystem: &Filesystem) {
        self.field(at, "mountOptions", !filesystem.mount_options.is_empty());
        let label = filesystem.label.as_deref().unwrap_or_default();
        let format = filesystem.format.unwrap_or(Format::Unspecified);
        let longest_label = match format {
            Format::Ext4 => 16,
            Format::Btrfs => 256,
            Format::Xfs => 12,
            Format::Swap => 15,
            Format::Vfat => 11,
            Format::None => return self.needs(at.key("format"), added::FORMAT_NONE),
            Format::Unspecified => return self.filesystem_without_format(at, filesystem),
        };
        if label.len() > longest_label {
            let message = format!("a label for {format} can have at most {longest_label} bytes");
            self.error(code::LABEL_TOO_LONG, at.key("label"), message, "shorten it");
        }
    }

    fn filesystem_without_format(&mut self, at: Place<'_>, filesystem: &Filesystem) {
        const HELP: &str = "set `format`, for example to `ext4` or `xfs`";
        let has_label = is_given(filesystem.label.as_deref());
        if has_label
            || is_given(filesystem.path.as_deref())
            || is_given(filesystem.uuid.as_deref())
            || filesystem.wipe_filesystem == Some(true)
            || !filesystem.options.is_empty()
            || !filesystem.mount_options.is_empty()
        {
            let message = "the filesystem's other fields need a format";
            self.error(code::FORMAT_REQUIRED, at.key("format"), message, HELP);
        }
        if has_label {
            self.error(code::FORMAT_REQUIRED, at.key("label"), "a label needs a format", HELP);
        }
    }

    fn filesystem_on_disk(&mut self, at: Place<'_>, filesystem: &Filesystem, disk: &Disk) {
        if !disk.partitions.is_empty() {
            let message =
                "this filesystem takes the whole disk, and destroys the partitions made on it";
            self.warn(
                code::PARTITIONS_OVERWRITTEN,
                at,
                message,
                "name one of the partitions instead",
            );
        } else if disk.wipe_table == Some(true) && filesystem.wipe_filesystem != Some(true) {
            let message = "the disk's `wipeTable` destroys any filesystem that is here";
            let help = "remove `wipeTable` to keep it, or set `wipeFilesystem`";
            self.warn(code::IMPLICIT_WIPE, at, message, help);
        }
    }
}
