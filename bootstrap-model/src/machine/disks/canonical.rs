//! The canonical form of disks, filesystems, mounts and swap.

use crate::{Device, Disk, Machine, MountOption, Partition, Size, Table};

pub(crate) fn canonicalize(machine: &mut Machine) {
    let Machine { disks, filesystems, mounts, swap, .. } = machine;
    let devices = disks.iter_mut().map(|it| &mut it.device);
    let devices = devices.chain(filesystems.iter_mut().map(|it| &mut it.device));
    let devices = devices.chain(mounts.iter_mut().map(|it| &mut it.device));
    for device in devices.chain(swap.iter_mut().map(|it| &mut it.device)) {
        *device = Device::new(device.path()).unwrap_or_else(|_| device.clone());
    }
    disks.retain(|disk| disk.wipe || disk.early || !disk.partitions.is_empty());
    disks.iter_mut().for_each(partitions);
    for mount in mounts.iter_mut() {
        let format = mount.filesystem(filesystems).map(|it| it.format.to_string());
        mount.kind.take_if(|kind| kind.as_str() == format.as_deref().unwrap_or("auto"));
        options(&mut mount.options);
    }
    swap.iter_mut().for_each(|swap| options(&mut swap.options));
    disks.sort_by(|a, b| a.device.cmp(&b.device));
    filesystems.sort_by(|a, b| a.device.cmp(&b.device));
    mounts.sort_by(|a, b| a.path.cmp(&b.path));
    swap.sort_by(|a, b| a.device.cmp(&b.device));
}

fn partitions(disk: &mut Disk) {
    let mut share = 0;
    let canonical = |(number, partition): (Option<u32>, &Partition)| {
        let mut partition = Partition { number, ..partition.clone() };
        partition.start_mib.take_if(|start| *start == 0);
        if let Some(Size::Percent(percent)) = partition.size {
            share += u32::from(percent);
            partition.size.take_if(|_| share >= 100);
        }
        let kind = partition.kind.as_ref().and_then(|kind| match disk.table {
            Table::Gpt => kind.guid()?.to_ascii_uppercase().parse().ok(),
            Table::Mbr => kind.code()?.to_ascii_lowercase().parse().ok(),
        });
        partition.kind = kind.or(partition.kind);
        partition.guid = partition.guid.and_then(|guid| guid.to_ascii_uppercase().parse().ok());
        partition
    };
    disk.partitions = disk.numbered().into_iter().map(canonical).collect();
    if disk.partitions.is_empty() {
        disk.table = Table::default();
    }
}

/// Splits `a,b` into two entries, unless a piece would not be a valid option.
fn options(options: &mut Vec<MountOption>) {
    let joined = options.iter().map(|option| option.as_str()).collect::<Vec<_>>().join(",");
    let split: Result<_, _> = joined.split(',').map(str::parse).collect();
    if let Ok(split) = split.or_else(|_| joined.parse().map(|whole| vec![whole])) {
        *options = split;
    }
}
