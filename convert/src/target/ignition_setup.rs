//! What a system's initramfs gives Ignition, and how its Ignition was built.

use serde::{Deserialize, Serialize};

use super::values::text;
use super::{Map, Text};

/// How a system runs Ignition.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct IgnitionSetup {
    /// The link to the disk that the system boots from, if there is one.
    pub boot_disk: Option<Text>,
    /// The label and number of each partition on that disk, as far as every image has the same.
    pub boot_partitions: Map<Text, u32>,
    /// Whether one of those partitions is in use while Ignition changes the table.
    pub is_boot_disk_in_use: bool,
    /// The writable directories that are not mounted while Ignition runs.
    pub subvolumes: Option<Subvolumes>,
    /// The file in a user's home to which Ignition writes SSH keys.
    pub keys_file: Text,
    /// Whether each line of Ignition's preset is run as a `systemctl` command, which misreads the line for
    /// instances of a template.
    pub runs_preset_as_commands: bool,
    /// Whether it also reads configs of spec 2, such as the pointer that Cluster API's AWS provider writes.
    #[serde(default)]
    pub reads_spec2: bool,
}

impl IgnitionSetup {
    /// Ignition as its makers ship it.
    pub const UPSTREAM: Self = Self {
        boot_disk: None,
        boot_partitions: Map::EMPTY,
        is_boot_disk_in_use: false,
        subvolumes: None,
        keys_file: text(KEYS_FRAGMENT),
        runs_preset_as_commands: false,
        reads_spec2: false,
    };
}

/// Where Ignition writes a user's keys, unless it was built otherwise.
pub(crate) const KEYS_FRAGMENT: &str = ".ssh/authorized_keys.d/ignition";

/// Subvolumes of a Btrfs root that the system mounts only after Ignition.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Subvolumes {
    /// The device that holds them.
    pub device: Text,
    /// Each mount point, with the subvolume that is mounted there.
    pub mounts: Map,
}
