//! How the disks, filesystems, mounts and swap of several layers merge.

use std::borrow::Cow;
use std::collections::HashSet;

use bootstrap_document::{Finding, Segment, code};

use super::rules::MAX_ENTRIES;
use crate::layer::{Choice, Entry, LayerPart, Merge, Merger, merge_by_field};
use crate::{
    Argument, Device, Disk, Filesystem, Format, Machine, Mount, MountOption, Partition, Swap, Table,
};

merge_by_field! {
    Disk { device, table, wipe, early, partitions }
    Partition { number, label, start_mib, size, kind as "type", guid, resize }
    Filesystem { device, format, label, uuid, wipe, early, options }
    Mount by path { device, path, kind as "type", options }
    Swap { device, size_mib, options }
}

impl Merge for Format {}
impl Merge for MountOption {}
impl Choice for Table {}

impl Entry for Disk {
    fn key(&self, _: usize) -> Cow<'_, str> {
        self.device.path()
    }
}

impl Entry for Filesystem {
    fn key(&self, _: usize) -> Cow<'_, str> {
        self.device.path()
    }
}

impl Entry for Swap {
    fn key(&self, _: usize) -> Cow<'_, str> {
        self.device.path()
    }
}

/// Spells the device in a selector as the keys above do, so that `filesystems[LABEL=a]` finds its entry.
pub(crate) fn normalize_selector(steps: &mut [String]) {
    if let [list, key, ..] = steps
        && ["disks", "filesystems", "swap"].contains(&list.as_str())
        && let Ok(device) = Device::new(key.as_str())
    {
        *key = device.path().into_owned();
    }
}

/// `LABEL=a` and `/dev/disk/by-label/a` are one device, so the two spellings do not conflict.
impl Merge for Device {
    fn combine(parts: &[LayerPart<'_, Self>], merger: &mut Merger) -> Option<Self> {
        let is_given = |part: &LayerPart<'_, Self>| part.is_written() != Some(false);
        let first = parts.iter().filter(|part| is_given(part)).find_map(|part| part.value)?;
        let is_respelled = |it: &Self| it != first && it.path() == first.path();
        merger.agreed(parts, |part, it| is_given(part) && !is_respelled(it)).cloned()
    }
}

impl Entry for Partition {
    fn key(&self, index: usize) -> Cow<'_, str> {
        let number = || self.number_at(index).unwrap_or_default().to_string().into();
        self.label.as_deref().map_or_else(number, Cow::Borrowed)
    }

    /// A layer's `/dev/sdb1` must not come to mean another layer's partition.
    fn check_place(&self, index: usize, parts: &[LayerPart<'_, Self>], merger: &mut Merger) {
        let Some(now) = self.number.or(u32::try_from(index + 1).ok()) else { return };
        for part in parts {
            let Some(own) = part.value.filter(|it| it.number.is_none()) else { continue };
            let [.., Segment::Index(disk), _, Segment::Index(place)] = part.at.segments() else {
                continue;
            };
            let Machine { disks, filesystems, mounts, swap, .. } = &part.layer.machine;
            let before = u32::try_from(place + 1).ok().filter(|&before| before != now);
            let Some((disk, before)) = disks.get(*disk).zip(before) else { continue };
            let device = disk.device.partition(before);
            let devices = filesystems.iter().map(|it| &it.device);
            let devices = devices.chain(mounts.iter().map(|it| &it.device));
            let devices = devices.chain(swap.iter().map(|it| &it.device));
            // The rules refuse a machine with more devices than this.
            if own.label.is_none() || devices.take(3 * MAX_ENTRIES).any(|it| *it == device) {
                let message = format!(
                    "with the other layers, partition {before} would become partition {now}"
                );
                let finding = Finding::error(code::CONFLICT, part.at.clone(), message);
                merger.report(finding.help("give each partition of this disk its `number`"));
            }
        }
    }
}

/// A program's arguments mean something only together, so each layer's stay whole: `-E a`, `-E b`.
impl Merge for Vec<Argument> {
    fn is_set(&self) -> bool {
        !self.is_empty()
    }

    fn combine(parts: &[LayerPart<'_, Self>], _: &mut Merger) -> Option<Self> {
        let mut seen = HashSet::new();
        let lists = parts.iter().filter_map(|part| part.value).filter(|&list| seen.insert(list));
        Some(lists.flatten().cloned().collect())
    }
}
