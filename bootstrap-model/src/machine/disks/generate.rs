//! Generated disks, filesystems, mounts and swap.

use crate::generate::Draw;
use crate::{Device, Disk, Filesystem, Format, Machine, Mount, Partition, Size, Swap, Table};

const DISKS: &[&str] = &["/dev/sdb", "/dev/nvme1n1", "/dev/disk/by-id/virtio-data"];
#[rustfmt::skip]
const DEVICES: &[&str] = &["/dev/sdb1", "/dev/sdb2", "/dev/sdc", "/dev/nvme1n1p1", "PARTLABEL=data", "LABEL=a'b$c%d"];
const FORMATS: &[Format] =
    &[Format::Ext4, Format::Ext3, Format::Xfs, Format::Btrfs, Format::Vfat, Format::Swap];
const GUID: &str = "0FC63DAF-8483-4772-8E79-3D69D8477DE4";

pub(crate) fn generate(draw: &mut Draw<'_, '_>, machine: &mut Machine) {
    if !draw.one_in(4) {
        return;
    }
    machine.disks = draw.some_of(2, DISKS).into_iter().map(|it| disk(draw, it)).collect();
    machine.filesystems =
        draw.some_of(2, DEVICES).into_iter().map(|it| filesystem(draw, it)).collect();
    machine.mounts = draw.many(2, |draw| mount(draw, machine));
    machine.swap = draw.many(1, swap);
}

fn disk(draw: &mut Draw<'_, '_>, device: Device) -> Disk {
    let table = if draw.one_in(4) { Table::Mbr } else { Table::Gpt };
    let partitions = draw.many(3, |draw| {
        let is_gpt = table == Table::Gpt;
        Some(Partition {
            number: draw.sometimes(3, |draw| Some(1 + draw.up_to(3))),
            label: draw.sometimes(2, |draw| draw.around("data", "")).filter(|_| is_gpt),
            start_mib: draw.sometimes(5, |draw| Some(draw.up_to(4096))),
            size: draw.pick(&[None, Some(Size::Mib(512)), Some(Size::Percent(25))]),
            kind: draw.maybe_one_of(4, &["83", "8e", GUID]),
            guid: draw.maybe_one_of(6, &[GUID]).filter(|_| is_gpt),
            resize: draw.one_in(10),
        })
    });
    Disk { device, table, wipe: draw.one_in(2), early: draw.one_in(4), partitions }
}

fn filesystem(draw: &mut Draw<'_, '_>, device: Device) -> Filesystem {
    Filesystem {
        device,
        format: draw.pick(FORMATS),
        label: draw.sometimes(2, |draw| draw.around("l", "")),
        uuid: draw.maybe_one_of(5, &[GUID, "A1B2-C3D4"]),
        wipe: draw.one_in(2),
        early: draw.one_in(4),
        options: draw.many(2, |draw| draw.around("-", "")),
    }
}

fn mount(draw: &mut Draw<'_, '_>, machine: &Machine) -> Option<Mount> {
    let made = draw.sometimes(2, |draw| draw.0.choose(&machine.filesystems).ok());
    let (device, kind) = match made {
        Some(made) => (made.device.clone(), draw.maybe_one_of(2, &[&made.format.to_string()])),
        None => {
            let (device, kind) = draw.pick(&[
                ("LABEL=data", ""),
                ("tmpfs", "tmpfs"),
                ("nfs.example.net:/export", "nfs"),
            ]);
            (device.parse().ok()?, kind.parse().ok())
        }
    };
    let path = match draw.one_in(2) {
        true => draw.around("/var/mnt/m", "")?,
        false => draw.one_of(&["/var/data", "/var/data/n", "/srv"])?,
    };
    let mut options = draw.some_of(2, &["nofail", "noatime", "ro", "_netdev"]);
    options.extend(draw.sometimes(4, |draw| draw.around("x-note=", "")));
    Some(Mount { device, path, kind, options })
}

fn swap(draw: &mut Draw<'_, '_>) -> Option<Swap> {
    let (device, size_mib) = match draw.one_in(2) {
        true => (draw.around("/var/swap", "")?, Some(1 + draw.up_to(255))),
        false => (draw.one_of(DEVICES)?, None),
    };
    Some(Swap { device, size_mib, options: draw.some_of(2, &["nofail", "pri=10"]) })
}
