//! The storage section, with its filesystems and RAID arrays.

use crate::{AbsolutePath, Directory, Disk, File, Link, Luks, MountPath, RaidLevel};

record! {
    /// Block devices and what goes on them, set up in the order of these fields.
    pub struct Storage {
        /// Disks to partition, each device once.
        pub disks: Vec<Disk>,
        /// Software RAID arrays, each name once.
        pub raid: Vec<Raid>,
        /// Encrypted volumes, each name once. Since spec 3.2.
        pub luks: Vec<Luks>,
        /// Filesystems, each device once.
        pub filesystems: Vec<Filesystem>,
        /// Directories. No two directories, files or links may have the same path.
        pub directories: Vec<Directory>,
        /// Regular files.
        pub files: Vec<File>,
        /// Symbolic and hard links.
        pub links: Vec<Link>,
    }
}

record! {
    /// A filesystem to make, or to reuse if its format, label and UUID are as asked.
    pub struct Filesystem {
        /// The block device. The links under `/dev/disk` are steadier than kernel names.
        pub device: AbsolutePath;
        /// The kind of filesystem. Every other optional field needs it.
        pub format: Option<Format>,
        /// Where it is mounted while Ignition writes files. Only a mount unit mounts it on the
        /// booted machine. By default it is not mounted.
        pub path: Option<MountPath>,
        /// The label: at most 16 bytes for ext4, 256 for btrfs, 12 for xfs, 15 for swap and 11 for
        /// vfat. By default there is none.
        pub label: Option<String>,
        /// The UUID. By default it is random.
        pub uuid: Option<String>,
        /// Whether the device is formatted whatever it holds. By default it is not, and a
        /// filesystem other than the one asked for fails the boot.
        pub wipe_filesystem: Option<bool>,
        /// Further arguments for `mkfs`.
        pub options: Vec<String>,
        /// Options for Ignition's own mount at `path`. Since spec 3.1.
        pub mount_options: Vec<String>,
    }
}

names! {
    /// The kind of a filesystem. `none` needs spec 3.3.
    pub enum Format {
        /// ext4.
        Ext4 = "ext4",
        /// Btrfs.
        Btrfs = "btrfs",
        /// XFS.
        Xfs = "xfs",
        /// FAT.
        Vfat = "vfat",
        /// Swap space, which only a swap unit turns on.
        Swap = "swap",
        /// No filesystem: the device must be blank, or is wiped if that is allowed. Since spec 3.3.
        None = "none",
        /// The device is left alone. Unlike an absent value, this overrides a parent's in a merge.
        Unspecified = "",
    }
}

record! {
    /// A software RAID array, which `mdadm` creates anew over whatever its devices hold.
    pub struct Raid {
        /// The array appears under `/dev/md` by this name.
        #[serde(default)]
        pub name: String,
        /// How data is spread over the devices.
        pub level: RaidLevel;
        /// The members, spares included. There must be at least one.
        pub devices: Vec<AbsolutePath>,
        /// How many of the devices stand by, which needs a level with redundancy. The default is 0.
        pub spares: Option<i64>,
        /// Further arguments for `mdadm`.
        pub options: Vec<String>,
    }
}
