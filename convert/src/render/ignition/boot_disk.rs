//! Numbers for partitions that have only a label, on the disk that the system boots from.
//!
//! Ignition takes such a partition for a new one, even if it is to be resized. Releases 2.20 to 2.26 also stop
//! at it if another partition of the disk is in use, since they pass the number 0 on to `partx`.

use bootstrap_document::{Finding, Findings, Path, code, path};
use ignition_types::{Config, Disk, Partition};

use super::partition_references::References;
use crate::native::{Sections, ignition};
use crate::{IgnitionSetup, Target};

/// The names that the boot disk usually has. After a boot from the network or from another bus, they are a data disk's.
#[rustfmt::skip]
const FIRST_DISKS: [&str; 6] = [
    "/dev/sda", "/dev/vda", "/dev/xvda", "/dev/nvme0n1", "/dev/mmcblk0", "/dev/disk/by-id/google-persistent-disk-0",
];
/// The links that a platform gives to no other disk.
const BOOT_LINKS: [&str; 2] = ["/dev/disk/azure/root", "/dev/disk/azure/os"];

/// What to do with a disk's partitions that have no number.
enum Action {
    Number,
    Keep,
    Refuse,
}

/// Numbers the partitions in `config`, which is what `sections` render as.
pub(crate) fn number_partitions(
    config: &mut Config,
    sections: &Sections<'_>,
    target: &Target,
    findings: &mut Findings,
) {
    for index in 0..config.storage.disks.len() {
        let disk = &config.storage.disks[index];
        let mut images = target.systems().map(|os| &os.ignition_setup);
        let sure = images.find(|image| is_surely_boot_disk(disk, image));
        let named = target.os.as_ref().map(|os| &os.ignition_setup);
        let Some(image) = sure.or(named.filter(|image| may_be_boot_disk(disk, image))) else {
            continue;
        };
        let mut numbered = disk.clone();
        if disk.wipe_table == Some(true) || !number(&mut numbered, image) {
            continue;
        }
        let action = match sure.is_some() || BOOT_LINKS.contains(&&*disk.device) {
            true => Action::Number,
            false => {
                let references = References::to(disk, &FIRST_DISKS, config, sections.machine);
                action_in_doubt(disk, image, references)
            }
        };
        let mut authors = sections.ignition.iter().flat_map(|native| &native.storage.disks);
        let native = (authors.position(|it| it.device == disk.device))
            .map(|at| ignition::base().join("storage").join("disks").join(at).join("partitions"));
        let finding = match action {
            Action::Keep => None,
            Action::Number => {
                config.storage.disks[index] = numbered;
                let message = "on the boot disk Ignition would go wrong at a partition that has only a label, so it gets a number";
                native.map(|at| Finding::warning(code::DIFFERS_FROM_UPSTREAM, at, message))
            }
            Action::Refuse => {
                let at = native.unwrap_or_else(|| place_in_model(disk, sections));
                let message = "this may be the boot disk, where Ignition would go wrong at a partition that has only a label; \
                    no number can be chosen, since the machine may name this disk's partitions by theirs";
                Some(Finding::error(code::UNSUPPORTED, at, message))
            }
        };
        findings.extend(finding.map(|it| it.help("give each partition a `number`")));
    }
}

fn place_in_model(disk: &Disk, sections: &Sections<'_>) -> Path {
    let index = sections.machine.disks.iter().position(|it| it.device.path() == *disk.device);
    index.map_or(path!["disks"], |index| path!["disks", index, "partitions"])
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

/// Whether it has a label of the image's, or is the first disk and leaves the image's first partition alone.
fn may_be_boot_disk(disk: &Disk, image: &IgnitionSetup) -> bool {
    if let Some(existing) = disk.partitions.iter().find(|it| is_known_by_label(it)) {
        return number_in_image(existing, image).is_some();
    }
    image.is_boot_disk_in_use
        && FIRST_DISKS.iter().chain(&BOOT_LINKS).any(|name| **name == *disk.device)
        && disk.partitions.iter().all(|it| it.number != 1)
}

/// For a disk that may be the boot disk or not. Numbers are given only if nothing can depend on them.
fn action_in_doubt(disk: &Disk, image: &IgnitionSetup, references: References) -> Action {
    let References { mut numbers, is_unclear } = references;
    let settled = |it: &Partition| match is_known_by_label(it) {
        true => number_in_image(it, image),
        false => Some(it.number),
    };
    let taken: Vec<_> = disk.partitions.iter().filter_map(settled).collect();
    numbers.retain(|number| !taken.contains(number));

    // `/dev/sda1` beside one new partition expects an empty disk, since the image has a partition 1 of its own.
    let new = disk.partitions.iter().filter(|it| it.number == 0).count();
    let if_empty: Vec<_> = (1..).filter(|number| !taken.contains(number)).take(new).collect();
    let is_data_disk = !disk.partitions.iter().any(is_known_by_label)
        && numbers.iter().all(|number| if_empty.contains(number))
        && image.boot_partitions.iter().any(|(_, &number)| numbers.contains(&number.into()));
    match (is_data_disk, numbers.is_empty() && !is_unclear) {
        (true, _) => Action::Keep,
        (_, true) => Action::Number,
        _ => Action::Refuse,
    }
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
