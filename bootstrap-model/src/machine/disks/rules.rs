//! The rules for disks, filesystems, mounts and swap.

use std::collections::HashSet;

use bootstrap_document::{Finding, Findings, Path, code, path};

use crate::rules::{contradiction, unique};
use crate::{Device, Disk, Filesystem, Format, Machine, Size, Table};

/// The most entries in each list, since every entry is compared with every path of the machine.
pub(super) const MAX_ENTRIES: usize = 256;

pub(crate) fn check(machine: &Machine, findings: &mut Findings) {
    let Machine { disks, filesystems, mounts, swap, .. } = machine;
    let partitions = disks.iter().map(|disk| disk.partitions.len().max(1)).sum();
    for (list, count) in [
        ("disks", partitions),
        ("filesystems", filesystems.len()),
        ("mounts", mounts.len()),
        ("swap", swap.len()),
    ] {
        if count > MAX_ENTRIES {
            let message = format!(
                "a machine has at most {MAX_ENTRIES} partitions, and as many filesystems, mounts and swap areas"
            );
            findings.push(Finding::error(code::LIMIT_EXCEEDED, path![list], message));
        }
    }
    check_devices("disks", disks.iter().map(|disk| &disk.device), findings);
    check_devices("filesystems", filesystems.iter().map(|it| &it.device), findings);
    unique(
        mounts.iter().map(|it| Some(&it.path)),
        |index| path!["mounts", index, "path"],
        findings,
    );
    unique_devices("swap", swap.iter().map(|it| &it.device), findings);
    for (index, disk) in disks.iter().enumerate() {
        check_disk(disk, index, findings);
    }
    let partitioned: HashSet<_> = disks
        .iter()
        .filter(|disk| !disk.partitions.is_empty())
        .map(|disk| disk.device.path())
        .collect();
    for (index, filesystem) in filesystems.iter().enumerate() {
        if partitioned.contains(&filesystem.device.path()) {
            let message = "a filesystem on the whole disk would overwrite its partitions";
            let help = format!("name a partition, such as `{}`", filesystem.device.partition(1));
            let at = path!["filesystems", index, "device"];
            findings.push(Finding::error(code::CONTRADICTION, at, message).help(help));
        }
        check_label(filesystem, index, findings);
    }
    for (index, _) in mounts.iter().enumerate().filter(|(_, mount)| mount.path.as_str() == "/") {
        findings.push(invalid(path!["mounts", index, "path"], "the image mounts the root itself"));
    }
    for (index, swap) in swap.iter().enumerate() {
        let is_file = !swap.device.is_block();
        if is_file && !swap.device.starts_with('/') {
            findings.push(invalid(
                path!["swap", index, "device"],
                "expected a device, or a file's absolute path",
            ));
        } else if is_file != swap.size_mib.is_some() || swap.size_mib == Some(0) {
            findings.push(invalid(
                path!["swap", index],
                "a swap file needs a `sizeMiB` above 0, and a device takes none",
            ));
        }
    }
}

fn invalid(at: Path, message: impl Into<String>) -> Finding {
    Finding::error(code::INVALID_VALUE, at, message.into())
}

fn unique_devices<'m>(
    list: &'static str,
    devices: impl Iterator<Item = &'m Device>,
    findings: &mut Findings,
) {
    let paths: Vec<_> = devices.map(Device::path).collect();
    unique(paths.iter().map(Some), |index| path![list, index, "device"], findings);
}

fn check_devices<'m>(
    list: &'static str,
    devices: impl ExactSizeIterator<Item = &'m Device> + Clone,
    findings: &mut Findings,
) {
    let at = |index: usize| path![list, index, "device"];
    unique_devices(list, devices.clone(), findings);
    for (index, _) in devices.enumerate().filter(|(_, device)| !device.is_block()) {
        findings.push(invalid(at(index), "expected a device under `/dev`"));
    }
}

fn check_disk(disk: &Disk, index: usize, findings: &mut Findings) {
    let at = |place: usize, field: &'static str| path!["disks", index, "partitions", place, field];
    let partitions = disk.partitions.iter().enumerate();
    unique(
        partitions.clone().map(|(place, it)| it.number_at(place)),
        |place| at(place, "number"),
        findings,
    );
    let unnumbered =
        disk.partitions.iter().map(|it| it.label.as_ref().filter(|_| it.number.is_none()));
    unique(unnumbered, |place| at(place, "label"), findings);
    let (is_mbr, mut percent) = (disk.table == Table::Mbr, 0_u64);
    let most = if is_mbr { 4 } else { 128 };
    for (place, partition) in partitions {
        if partition.number_at(place).is_some_and(|number| !(1..=most).contains(&number)) {
            findings
                .push(invalid(at(place, "number"), format!("expected a number from 1 to {most}")));
        }
        if let Some(Size::Percent(share)) = partition.size {
            percent += u64::from(share);
        }
        match partition.size {
            Some(Size::Mib(0) | Size::Percent(0)) => {
                findings
                    .push(invalid(at(place, "size"), "leave `size` out to fill the free space"));
            }
            Some(Size::Percent(_)) if percent > 100 => {
                findings
                    .push(invalid(at(place, "size"), "the sizes add up to more than 100 percent"));
            }
            _ => {}
        }
        if partition
            .label
            .as_ref()
            .is_some_and(|it| it.encode_utf16().count() > 36 || it.contains(':'))
        {
            findings
                .push(invalid(at(place, "label"), "expected at most 36 characters, without `:`"));
        }
        if is_mbr && (partition.label.is_some() || partition.guid.is_some()) {
            let field = if partition.label.is_some() { "label" } else { "guid" };
            findings.push(contradiction(at(place, field), "an MBR has no labels or GUIDs"));
        }
        if partition
            .kind
            .as_ref()
            .is_some_and(|it| if is_mbr { it.code() } else { it.guid() }.is_none())
        {
            findings.push(invalid(at(place, "type"), "this kind of table has no such type"));
        }
    }
}

fn check_label(filesystem: &Filesystem, index: usize, findings: &mut Findings) {
    let longest = match filesystem.format {
        Format::Vfat => 11,
        Format::Xfs => 12,
        Format::Swap => 15,
        Format::Ext3 | Format::Ext4 => 16,
        Format::Btrfs => 255,
    };
    if filesystem.label.as_ref().is_some_and(|label| label.len() > longest) {
        let message = format!("a label of {} has at most {longest} bytes", filesystem.format);
        findings.push(invalid(path!["filesystems", index, "label"], message));
    }
}
