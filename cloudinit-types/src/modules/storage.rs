//! Partitions, filesystems, mounts and swap.

use bootstrap_document::{Finding, Node, Path, code};
use serde::{Serialize, Serializer};

use super::Command;
use crate::form::{Boolean, Digits, Printed, Worded, off_schema, whole_number};

record! {
    /// How one disk is partitioned.
    pub struct DiskSetup {
        /// The kind of partition table. The default is MBR.
        table_type: Option<PartitionTable>,
        /// The partitions. By default the disk is left alone.
        layout: Option<DiskLayout>,
        /// Whether to go ahead on a disk that is in use, and so destroy its data.
        overwrite: Option<bool>,
    }
}

choice! {
    /// A kind of partition table.
    pub enum PartitionTable {
        /// The MS-DOS table.
        Mbr = "mbr",
        /// The GUID partition table.
        Gpt = "gpt",
    }
}

union! {
    /// The partitions of a disk.
    pub enum DiskLayout {
        /// None: the table is wiped.
        Remove = "remove",;
        /// `true` makes one partition of the whole disk, and `false` does nothing.
        Whole(bool as Boolean),
        /// These, in order.
        Partitions(Vec<Partition>),
    }
}

/// One partition.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Partition {
    /// Its share of the disk.
    pub percent: u32,
    /// Its type, such as `82` for swap or a GUID. The default is Linux data.
    pub kind: Option<String>,
}

impl Partition {
    /// A Linux data partition.
    pub fn new(percent: u32) -> Self {
        Self { percent, kind: None }
    }
}

either!(impl Partition: Partition = Partition::default(); {
    u32 => |percent| Ok(Partition::new(percent)),
    Vec<Digits> => |fields| match <[String; 2]>::try_from(fields) {
        Ok([percent, kind]) => Ok(Partition { percent: whole_number(&percent)?, kind: Some(kind) }),
        Err(_) => Err("expected a percentage and a partition type"),
    },
});
public_form!(Partition);

impl Serialize for Partition {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        match &self.kind {
            Some(kind) => (self.percent, kind).serialize(to),
            None => self.percent.serialize(to),
        }
    }
}

record! {
    /// One filesystem to make.
    pub struct FsSetup {
        /// The disk, or `DISK.N` for its partition N.
        device: Option<String>,
        /// Where on the disk. The default is `any`.
        partition: Option<FsPartition>,
        /// The kind of filesystem, such as `ext4`.
        filesystem: Option<String>,
        /// Its label.
        label: Option<String>,
        /// Whether to format over a filesystem that is there, and so destroy its data.
        overwrite: Option<bool>,
        /// With `auto` or `any`: a kind of filesystem that may be formatted over.
        replace_fs: Option<String>,
        /// Further arguments for mkfs.
        extra_opts: Vec<String> as MkfsOptions,
        /// A command in place of mkfs, with `%(device)s`, `%(filesystem)s` and `%(label)s`.
        cmd: Option<Command>,
    }
}

either! {
    struct MkfsOptions: Vec<String> {
        Vec<String> => Ok,
        String => |option| Ok(vec![option]),
    }
}

union! {
    /// Where on a disk a filesystem goes.
    pub enum FsPartition {
        /// Nowhere if one of this kind and label exists, or else in the first free place.
        Auto = "auto",
        /// Nowhere if one of this kind exists, or else in the first free place.
        Any = "any",
        /// On the disk itself.
        None = "none",;
        /// On this partition, counted from 1.
        Number(u32) [Checked(numbered)],
    } also {
        String [Tolerated(numbered)] => |text| {
            let number = whole_number(&text).map(FsPartition::Number);
            number.map_err(|_| "expected `auto`, `any`, `none` or a whole number")
        },
    }
}

fn numbered(_: &Node<'_>) -> Option<Finding> {
    off_schema("cloud-init's schema allows no number here", "it works all the same")
}

/// One line of /etc/fstab. Fields that are left out come from `mount_default_fields`.
#[derive(Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mount {
    /// The device, or an alias such as `ephemeral0`.
    pub device: String,
    /// Where to mount it. Without one, earlier and default lines for the device are removed.
    pub mount_point: Option<String>,
    /// The kind of filesystem, `auto` by default.
    pub filesystem: Option<String>,
    /// Mount options. The default ones include `nofail`.
    pub options: Option<String>,
    /// The field for dump, `0` by default.
    pub dump: Option<String>,
    /// The order of checking, `2` by default.
    pub pass: Option<String>,
}

impl Mount {
    /// A mount with default settings.
    pub fn new(device: impl Into<String>, mount_point: impl Into<String>) -> Self {
        Self { device: device.into(), mount_point: Some(mount_point.into()), ..Self::default() }
    }

    setter!(filesystem: Option<String>);
    setter!(options: Option<String>);
    setter!(dump: Option<String>);
    setter!(pass: Option<String>);

    fn from_fields(fields: Vec<Option<String>>) -> Result<Self, &'static str> {
        let mut fields = fields.into_iter();
        let [device, mount_point, filesystem, options, dump, pass] =
            std::array::from_fn(|_| fields.next().flatten());
        match (device, fields.next()) {
            (Some(device), None) => {
                Ok(Self { device, mount_point, filesystem, options, dump, pass })
            }
            _ => Err("expected a device, then at most five more fields"),
        }
    }
}

/// Without the options, which may hold a password.
impl std::fmt::Debug for Mount {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Mount")
            .field("device", &self.device)
            .field("mount_point", &self.mount_point)
            .field("filesystem", &self.filesystem)
            .finish_non_exhaustive()
    }
}

either! {
    struct MountField: Option<String> {
        Printed => |field| Ok(Some(field)),
        () [Tolerated(|_| off_schema("cloud-init's schema wants text here", "end the list before it"))]
            => |()| Ok(None),
    }
}

either!(impl Mount: Mount = Mount::default(); { Vec<MountField> => Mount::from_fields, });
public_form!(Mount);

impl Serialize for Mount {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let rest = [&self.mount_point, &self.filesystem, &self.options, &self.dump, &self.pass];
        let given = rest.iter().rposition(|field| field.is_some()).map_or(0, |last| last + 1);
        let rest = rest[..given].iter().map(|field| field.as_ref());
        to.collect_seq(std::iter::once(Some(&self.device)).chain(rest))
    }
}

either! {
    struct DefaultField: Option<String> {
        String => |field| Ok(Some(field)),
        () => |()| Ok(None),
    }
}

either! {
    pub(crate) struct MountDefaults: Option<Box<[Option<String>; 6]>> {
        Vec<DefaultField> => |fields| fields.try_into().map(Some).map_err(|_| "expected six fields"),
    }
}

record! {
    /// A swap file.
    pub struct Swap {
        /// Its path, /swap.img by default.
        filename: Option<String>,
        /// Its size. Without one, no file is made.
        size: Option<SwapSize>,
        /// The most that `auto` may choose.
        maxsize: Option<SwapSize>,
    }
}

union! {
    /// The size of a swap file.
    pub enum SwapSize {
        /// One that suits the memory and the free space.
        Auto = "auto",;
        /// In bytes.
        Bytes(u64),
        /// With a unit of `B`, `K`, `M`, `G` or `T`, each 1,024 of the last: `1.5G`.
        WithUnit(String) [Checked(plain_unit)],
    }
}

const UNITS: [char; 5] = ['B', 'K', 'M', 'G', 'T'];

/// Whether cloud-init can read this as a size.
pub(crate) fn is_size(text: &str) -> bool {
    let text = text.strip_suffix("iB").or_else(|| text.strip_suffix('B')).unwrap_or(text);
    let number = text.strip_suffix(UNITS).unwrap_or(text).trim().parse::<f64>();
    number.is_ok_and(|number| number.is_finite() && number >= 0.0)
}

fn plain_unit(node: &Node<'_>) -> Option<Finding> {
    let text = node.as_str().filter(|text| is_size(text))?;
    let is_number = |number: &str| number.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.');
    let message = "cloud-init's schema wants a number and a one-letter unit";
    let finding = Finding::warning(code::SCHEMA_VIOLATION, Path::root(), message);
    (!text.strip_suffix(UNITS).is_some_and(is_number)).then_some(finding)
}

record! {
    /// Grows partitions to fill their disks, at every boot.
    pub struct Growpart {
        /// The tool to use. The default is whichever is there.
        mode: Option<GrowpartMode>,
        /// Devices or mount points to grow. The default is `/`.
        devices: Option<Vec<String>>,
        /// Whether to go ahead even if /etc/growroot-disabled exists.
        ignore_growroot_disabled: Option<bool> as Option<Worded>,
    }
}

choice! {
    /// The tool that grows partitions.
    pub enum GrowpartMode {
        /// Whichever is there.
        Auto = "auto",
        /// growpart.
        Growpart = "growpart",
        /// BSD's gpart.
        Gpart = "gpart",
        /// None: nothing is grown.
        Off = "off",
    } also {
        Boolean [Old("write \"off\", in quotes")] => |on| match on {
            true => Err("expected `auto`, `growpart`, `gpart` or `off`"),
            false => Ok(GrowpartMode::Off),
        },
    }
}

union! {
    /// Whether the root filesystem is grown to fill its partition.
    pub enum ResizeRootfs {
        /// It is, while the boot goes on.
        Background = "noblock",;
        /// It is, before the boot goes on, or it is not.
        Enabled(bool as Worded),
    }
}
