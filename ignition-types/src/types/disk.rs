//! Partition tables.

use crate::{AbsolutePath, Guid, PartitionLabel};

record! {
    /// A disk with a GPT partition table.
    pub struct Disk {
        /// The block device. The links under `/dev/disk` are steadier than kernel names.
        pub device: AbsolutePath;
        /// Whether the partition table is erased first. By default it is kept.
        pub wipe_table: Option<bool>,
        /// Partitions to make, keep or delete. Those that are not named are left alone.
        pub partitions: Vec<Partition>,
    }
}

record! {
    /// A partition, known by its number or, without one, by its label.
    pub struct Partition {
        /// Its place in the table, from 1. The default, 0, takes the next free one.
        pub number: i64,
        /// Its name under `/dev/disk/by-partlabel`. By default there is none.
        pub label: Option<PartitionLabel>,
        /// Where it starts, in MiB. 0, the default for a new one, is the start of the largest gap.
        #[serde(rename = "startMiB")]
        pub start_mib: Option<i64>,
        /// Its size in MiB. 0, the default for a new one, fills the gap.
        #[serde(rename = "sizeMiB")]
        pub size_mib: Option<i64>,
        /// Its type. The default is that of a Linux filesystem.
        pub type_guid: Option<Guid>,
        /// Its own GUID. By default it is random.
        pub guid: Option<Guid>,
        /// Whether a partition of this number that differs may be deleted. By default it fails the boot.
        pub wipe_partition_entry: Option<bool>,
        /// With `false` the partition must be absent, or is deleted under `wipePartitionEntry`, and
        /// only its number may describe it. The default is `true`.
        pub should_exist: Option<bool>,
        /// Whether a partition that differs only in size is resized. By default it is not. Since spec 3.2.
        pub resize: Option<bool>,
    }
}
