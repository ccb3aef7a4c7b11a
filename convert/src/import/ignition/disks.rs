//! Partitions, filesystems, and the layers between them that only Ignition has.
//!
//! What Ignition does with these depends on what it finds on each disk, and the model is more careful
//! of data. So they return to Ignition as they are.

use bootstrap_document::path;
use bootstrap_model::{Device, Disk, Filesystem, Format, Partition, Size};
use ignition_types::{self as ign, Storage};

use super::mounts::Mounts;
use crate::import::draft::Draft;
use crate::import::entry::Entry;

pub(super) fn convert(storage: &Storage, rest: &mut Storage, draft: &mut Draft) {
    if draft.is_import {
        (rest.disks, rest.filesystems) = (storage.disks.clone(), storage.filesystems.clone());
        (rest.raid, rest.luks) = (storage.raid.clone(), storage.luks.clone());
        return;
    }
    for (index, item) in storage.disks.iter().enumerate() {
        let mut entry = draft.entry(path!["storage", "disks", index]);
        let disk = disk(item, &mut entry);
        draft.add(entry, disk, "disks", |machine| &mut machine.disks);
    }
    for index in 0..storage.raid.len() {
        let at = path!["storage", "raid", index];
        draft.refuse(at, "only Ignition makes RAID arrays", "run `mdadm` in a command");
    }
    for index in 0..storage.luks.len() {
        let at = path!["storage", "luks", index];
        draft.refuse(at, "only Ignition encrypts volumes", "run `cryptsetup` in a command");
    }
    let mounts = Mounts::of(&draft.machine);
    for (index, item) in storage.filesystems.iter().enumerate() {
        let at = path!["storage", "filesystems", index];
        let mut entry = draft.entry(at.clone());
        let filesystem = filesystem(item, &mut entry);
        if draft.add(entry, filesystem, "filesystems", |machine| &mut machine.filesystems) {
            mounts.carry(item, draft.entry(at), draft);
        }
    }
}

fn disk(item: &ign::Disk, entry: &mut Entry) -> Option<Disk> {
    let mut disk = Disk::new(entry.parse::<Device>("device", &item.device)?).ok()?;
    disk.wipe = item.wipe_table == Some(true);
    for (index, item) in item.partitions.iter().enumerate() {
        let at = entry.path("partitions").join(index);
        disk.partitions.push(entry.within(at, |entry| partition(item, disk.wipe, entry)));
    }
    Some(disk)
}

fn partition(item: &ign::Partition, is_wiped: bool, entry: &mut Entry) -> Partition {
    let not_zero = |number: Option<i64>| number.filter(|number| *number != 0);
    let mut partition = Partition::new().resize(item.resize == Some(true));
    partition.number = entry.number("number", not_zero(Some(item.number)));
    partition.label = entry.given("label", item.label.as_deref());
    partition.start_mib = entry.number("startMiB", not_zero(item.start_mib));
    partition.size = entry.number("sizeMiB", not_zero(item.size_mib)).map(Size::Mib);
    partition.kind = entry.given("typeGuid", item.type_guid.as_deref());
    partition.guid = entry.given("guid", item.guid.as_deref());

    let grows = partition.resize && item.size_mib == Some(0) && !is_wiped;
    let why = "only Ignition grows a partition into the free space";
    entry.refuse_if(grows, "resize", why, "give its size");
    let replaces = item.wipe_partition_entry == Some(true);
    let why = "only Ignition replaces a single partition";
    entry.refuse_if(replaces && !is_wiped, "wipePartitionEntry", why, "wipe the whole table");
    let why = "only Ignition removes a single partition";
    entry.refuse_if(item.should_exist == Some(false), "", why, "wipe the whole table");
    partition
}

fn filesystem(item: &ign::Filesystem, entry: &mut Entry) -> Option<Filesystem> {
    let format = match item.format {
        Some(ign::Format::Ext4) => Format::Ext4,
        Some(ign::Format::Btrfs) => Format::Btrfs,
        Some(ign::Format::Xfs) => Format::Xfs,
        Some(ign::Format::Vfat) => Format::Vfat,
        Some(ign::Format::Swap) => Format::Swap,
        _ => {
            let why = "only Ignition leaves a device without a format";
            entry.refuse_if(true, "", why, "give it one");
            return None;
        }
    };
    let mut filesystem =
        Filesystem::new(entry.parse::<Device>("device", &item.device)?, format).ok()?;
    filesystem.label = entry.given("label", item.label.as_deref());
    filesystem.uuid = entry.given("uuid", item.uuid.as_deref());
    filesystem.wipe = item.wipe_filesystem == Some(true);
    filesystem.options = entry.each("options", &item.options);
    Some(filesystem)
}
