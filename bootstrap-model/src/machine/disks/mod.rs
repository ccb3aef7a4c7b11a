//! Partitions, filesystems, mounts and swap. Nothing that holds data is overwritten without `wipe`.

pub(super) mod canonical;
#[cfg(feature = "arbitrary")]
pub(super) mod generate;
pub(super) mod merge;
pub(super) mod rules;
mod values;
pub(super) mod wipes;

use std::collections::HashSet;
use std::fmt;

use serde::{Deserialize, Serialize};

pub use self::values::{Argument, Device, Guid, Label, MountOption, PartitionType};
use crate::setter::{is_default, setters};
use crate::{AbsolutePath, IntoChecked, InvalidValue, Machine};

/// A disk to partition.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Disk {
    /// The whole disk.
    pub device: Device,
    /// The kind of partition table.
    #[serde(default, skip_serializing_if = "is_default")]
    pub table: Table,
    /// Whether the table that the disk has is erased first, and with it all partitions.
    #[serde(default, skip_serializing_if = "is_default")]
    pub wipe: bool,
    /// Whether Ignition itself partitions it, before the system starts, as the boot disk and `/var`
    /// need. Ignition takes a disk for empty even if a filesystem fills it whole.
    #[serde(default, skip_serializing_if = "is_default")]
    pub early: bool,
    /// Partitions, each created unless the disk has it. Others that the disk has stay.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub partitions: Vec<Partition>,
}

impl Disk {
    /// The disk at `device`, with no partitions so far.
    pub fn new(device: impl IntoChecked<Device>) -> Result<Self, InvalidValue> {
        let device = device.into_checked()?;
        Ok(Self {
            device,
            table: Table::default(),
            wipe: false,
            early: false,
            partitions: Vec::new(),
        })
    }

    setters! {
        set table(Table);
        set wipe(bool);
        set early(bool);
        add partition(Partition) to partitions;
    }

    /// The partitions in the order in which they are created, each with its number. One that has only
    /// a label gets a number only if the disk is wiped, since the free ones are not known otherwise.
    pub fn numbered(&self) -> Vec<(Option<u32>, &Partition)> {
        let mut partitions: Vec<_> =
            self.partitions.iter().enumerate().map(|(at, it)| (it.number_at(at), it)).collect();
        partitions.sort_by_key(|(number, _)| number.is_none());
        let taken: HashSet<_> = partitions.iter().filter_map(|(number, _)| *number).collect();
        let mut free = (1..).filter(|number| !taken.contains(number));
        for (number, _) in partitions.iter_mut().filter(|(it, _)| it.is_none() && self.wipe) {
            *number = free.next();
        }
        partitions
    }
}

/// A kind of partition table.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Table {
    /// The GUID partition table.
    #[default]
    Gpt,
    /// The table of DOS, with four partitions at most and no labels.
    Mbr,
}

/// A partition.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Partition {
    /// Its number, from 1. If not given, it is known by its label and gets the next free one; without
    /// a label either, its number is its place in the list.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub number: Option<u32>,
    /// Its name under `/dev/disk/by-partlabel`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<Label>,
    /// Where it starts, in MiB: at the start of the largest free space if not given.
    #[serde(rename = "startMiB", skip_serializing_if = "Option::is_none")]
    pub start_mib: Option<u32>,
    /// How large it is. If not given, a new one fills the free space and an existing one stays as it is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub size: Option<Size>,
    /// What it is for: Linux data if not given.
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    pub kind: Option<PartitionType>,
    /// Its own GUID: a random one if not given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub guid: Option<Guid>,
    /// Whether an existing partition that differs only in size is given this one.
    #[serde(skip_serializing_if = "is_default")]
    pub resize: bool,
}

impl Partition {
    /// A partition that fills the free space.
    pub fn new() -> Self {
        Self::default()
    }

    setters! {
        set number(u32) and maybe_number;
        check label(Label);
        set start_mib(u32) and maybe_start_mib;
        set size(Size) and maybe_size;
        check kind(PartitionType);
        check guid(Guid);
        set resize(bool);
    }

    /// The number of this partition, which is at `index` in its list, unless only its label tells.
    fn number_at(&self, index: usize) -> Option<u32> {
        self.number.or(u32::try_from(index + 1).ok().filter(|_| self.label.is_none()))
    }
}

/// The size of a partition.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Size {
    /// So many MiB.
    Mib(u32),
    /// So many hundredths of the disk.
    Percent(u8),
}

/// A filesystem or swap area. One that is there already, with this format, label and UUID, is kept.
/// Any other data on the device is a failure, unless it is wiped.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Filesystem {
    /// The disk or partition.
    pub device: Device,
    /// The format.
    pub format: Format,
    /// Its name under `/dev/disk/by-label`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<Label>,
    /// Its UUID: a random one if not given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub uuid: Option<Label>,
    /// Whether the device is formatted whatever it holds.
    #[serde(default, skip_serializing_if = "is_default")]
    pub wipe: bool,
    /// Whether Ignition itself formats it, before the system starts, as `/var` and homes need.
    /// Ignition takes a whole disk for empty even if it has partitions.
    #[serde(default, skip_serializing_if = "is_default")]
    pub early: bool,
    /// Further arguments for `mkfs` or `mkswap`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub options: Vec<Argument>,
}

impl Filesystem {
    /// A filesystem of `format` on `device`.
    pub fn new(device: impl IntoChecked<Device>, format: Format) -> Result<Self, InvalidValue> {
        let device = device.into_checked()?;
        Ok(Self {
            device,
            format,
            label: None,
            uuid: None,
            wipe: false,
            early: false,
            options: Vec::new(),
        })
    }

    setters! {
        check label(Label);
        check uuid(Label) as "UUID";
        set wipe(bool);
        set early(bool);
        check_add option(Argument) to options;
    }
}

/// The format of a filesystem.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Format {
    /// ext4.
    Ext4,
    /// ext3.
    Ext3,
    /// XFS.
    Xfs,
    /// Btrfs.
    Btrfs,
    /// FAT.
    Vfat,
    /// A swap area, which an entry of `swap` turns on.
    Swap,
}

/// As `mount` and `blkid` spell it.
impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// Something that is mounted at every boot. The machine's files under its path land on it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Mount {
    /// What is mounted: a device, or whatever else the type takes, such as `server:/export`.
    pub device: Device,
    /// Where.
    pub path: AbsolutePath,
    /// The type, as `mount -t` takes it. If not given, it is what the device holds.
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    pub kind: Option<MountOption>,
    /// Options of `mount`. Without `nofail`, the boot stops if the mount fails.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub options: Vec<MountOption>,
}

impl Mount {
    /// `device`, mounted at `path`.
    pub fn new(
        device: impl IntoChecked<Device>,
        path: impl IntoChecked<AbsolutePath>,
    ) -> Result<Self, InvalidValue> {
        let (device, path) = (device.into_checked()?, path.into_checked()?);
        Ok(Self { device, path, kind: None, options: Vec::new() })
    }

    setters! {
        check kind(MountOption) as "mount type";
        check_add option(MountOption) to options;
    }

    /// The one of `filesystems` that this mounts, whether it names its device, its label or its UUID.
    pub fn filesystem<'f>(&self, filesystems: &'f [Filesystem]) -> Option<&'f Filesystem> {
        let device = self.device.path();
        filesystems.iter().find(|it| {
            let tags = [("LABEL", &it.label), ("UUID", &it.uuid)].into_iter();
            let names =
                tags.filter_map(|(tag, name)| format!("{tag}={}", name.as_ref()?).parse().ok());
            names.chain([it.device.clone()]).any(|name| name.path() == device)
        })
    }
}

/// Swap that is turned on at every boot.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Swap {
    /// A device that holds a swap area, or the path of a swap file.
    pub device: Device,
    /// The size in MiB of a swap file, which is created unless it exists.
    #[serde(rename = "sizeMiB", skip_serializing_if = "Option::is_none")]
    pub size_mib: Option<u32>,
    /// Options of `swapon`, such as `pri=10` or `nofail`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub options: Vec<MountOption>,
}

impl Swap {
    /// Swap on `device`.
    pub fn new(device: impl IntoChecked<Device>) -> Result<Self, InvalidValue> {
        Ok(Self { device: device.into_checked()?, size_mib: None, options: Vec::new() })
    }

    setters! {
        set size_mib(u32) and maybe_size_mib;
        check_add option(MountOption) to options;
    }
}

impl Machine {
    setters! {
        add disk(Disk) to disks;
        add filesystem(Filesystem) to filesystems;
        add mount(Mount) to mounts;
        add swap(Swap) and swaps;
    }
}
