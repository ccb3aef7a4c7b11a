//! Numbers for partitions that have only a label, on the disk that the system boots from.
//!
//! Ignition takes such a partition for a new one, even if it is to be resized. Releases 2.20 to 2.26 also stop
//! at it if another partition of the disk is in use, since they pass the number 0 on to `partx`.

use bootstrap_document::{Finding, Findings, code};
use ignition_types::{Config, Disk, Partition};

use crate::native::ignition;
use crate::{IgnitionSetup, Target};

/// The names that the boot disk usually has.
#[rustfmt::skip]
const FIRST_DISKS: [&str; 8] = [
    "/dev/sda", "/dev/vda", "/dev/xvda", "/dev/nvme0n1", "/dev/mmcblk0", "/dev/disk/azure/root", "/dev/disk/azure/os",
    "/dev/disk/by-id/google-persistent-disk-0",
];

/// Numbers the partitions in `config`, of which `native` is the part that the author wrote for Ignition.
pub(crate) fn number_partitions(
    config: &mut Config,
    native: Option<&Config>,
    target: &Target,
    findings: &mut Findings,
) {
    for index in 0..config.storage.disks.len() {
        let disk = &config.storage.disks[index];
        let is_boot_disk = |image: &&IgnitionSetup| {
            is_surely_boot_disk(disk, image)
                || target.os.is_some() && is_probably_boot_disk(disk, image, config)
        };
        let image = target.systems().map(|os| &os.ignition_setup).find(is_boot_disk);
        let Some(image) = image.filter(|_| disk.wipe_table != Some(true)) else { continue };
        let disk = &mut config.storage.disks[index];
        let mut authors = native.iter().flat_map(|native| &native.storage.disks);
        if number(disk, image)
            && let Some(place) = authors.position(|it| it.device == disk.device)
        {
            let at = ignition::base().join("storage").join("disks").join(place).join("partitions");
            let message = "on the boot disk Ignition would go wrong at a partition that has only a label, so it gets a number";
            let finding = Finding::warning(code::DIFFERS_FROM_UPSTREAM, at, message);
            findings.push(finding.help("give each partition a `number`"));
        }
    }
}

/// The number of the image's partition that has the same label.
fn number_in_image(partition: &Partition, image: &IgnitionSetup) -> Option<i64> {
    image.boot_partitions.get::<str>(partition.label.as_deref()?).map(|&number| number.into())
}

/// Whether the partition is to be resized, and so exists, though it has no number.
fn is_known_by_label(partition: &Partition) -> bool {
    partition.number == 0 && partition.resize == Some(true)
}

fn is_surely_boot_disk(disk: &Disk, image: &IgnitionSetup) -> bool {
    image.boot_disk.as_deref() == Some(&*disk.device)
        || disk.partitions.iter().any(|it| number_in_image(it, image) == Some(it.number))
}

/// Whether it has a label of the image's, or is the first disk and nothing in the config expects it to be empty.
fn is_probably_boot_disk(disk: &Disk, image: &IgnitionSetup, config: &Config) -> bool {
    if let Some(existing) = disk.partitions.iter().find(|it| is_known_by_label(it)) {
        return number_in_image(existing, image).is_some();
    }
    let is_first_partition =
        |device: &str| matches!(device.strip_prefix(&*disk.device), Some("1" | "p1" | "-part1"));
    let storage = &config.storage;
    let mut devices = (storage.filesystems.iter().map(|it| &*it.device))
        .chain(storage.luks.iter().map(|it| &*it.device))
        .chain(storage.raid.iter().flat_map(|it| &it.devices).map(|it| &**it));
    image.is_boot_disk_in_use
        && FIRST_DISKS.contains(&&*disk.device)
        && disk.partitions.iter().all(|it| it.number != 1)
        && !devices.any(is_first_partition)
}

/// Gives each partition the number that Ignition should have found, and tells whether any has changed.
fn number(disk: &mut Disk, image: &IgnitionSetup) -> bool {
    let unnumbered = |disk: &Disk| disk.partitions.iter().filter(|it| it.number == 0).count();
    let before = unnumbered(disk);
    for partition in disk.partitions.iter_mut().filter(|it| is_known_by_label(it)) {
        partition.number = number_in_image(partition, image).unwrap_or_default();
    }
    if image.is_boot_disk_in_use {
        let of_image = image.boot_partitions.iter().map(|(_, &number)| number.into());
        let taken: Vec<_> = of_image.chain(disk.partitions.iter().map(|it| it.number)).collect();
        let free = (1..).filter(|number| !taken.contains(number));
        // Ignition makes the partitions without a number last, which decides where they start.
        disk.partitions.sort_by_key(|it| it.number == 0);
        for (partition, number) in disk.partitions.iter_mut().filter(|it| it.number == 0).zip(free)
        {
            // Without a number this had no effect, and with one it could delete a partition.
            (partition.number, partition.wipe_partition_entry) = (number, None);
        }
    }
    unnumbered(disk) < before
}
