//! Stand-ins for bad values that other rules depend on.
//!
//! A file without a valid path cannot be made, so the rest of its faults would stay hidden until
//! the next run; and a source that is left out would be missed by the rules that need one. Such a
//! value is reported, and a harmless one takes its place. The config is refused either way.

use std::str::FromStr;

use crate::{
    AbsolutePath, DropinName, Format, HeaderName, HttpUrl, InvalidValue, LuksName, PartitionLabel,
    RaidLevel, Source, UnitName,
};

pub(super) struct StandIn {
    /// The keys of the mappings that have the field, or of their lists.
    within: &'static [&'static str],
    pub(super) key: &'static str,
    pub(super) is_required: bool,
    pub(super) check: fn(&str) -> Option<InvalidValue>,
    /// A valid value, in which `#` is to be replaced by something unique.
    pub(super) pattern: &'static str,
}

const fn required<T: FromStr<Err = InvalidValue>>(
    within: &'static [&'static str],
    key: &'static str,
    pattern: &'static str,
) -> StandIn {
    StandIn { within, key, is_required: true, check: |text| text.parse::<T>().err(), pattern }
}

const fn optional<T: FromStr<Err = InvalidValue>>(
    within: &'static [&'static str],
    key: &'static str,
    pattern: &'static str,
) -> StandIn {
    StandIn { is_required: false, ..required::<T>(within, key, pattern) }
}

const STAND_INS: &[StandIn] = &[
    required::<AbsolutePath>(&["files", "directories", "links"], "path", "/#"),
    required::<AbsolutePath>(&["disks", "filesystems", "luks"], "device", "/#"),
    required::<UnitName>(&["units"], "name", "#.service"),
    required::<DropinName>(&["dropins"], "name", "#.conf"),
    required::<HeaderName>(&["httpHeaders"], "name", "#"),
    required::<RaidLevel>(&["raid"], "level", "raid1"),
    required::<HttpUrl>(&["tang"], "url", "http://#"),
    StandIn {
        within: &["tang"],
        key: "thumbprint",
        is_required: true,
        check: |_| None,
        pattern: "#",
    },
    optional::<Source>(crate::added::RESOURCES, "source", "data:,#"),
    optional::<Format>(&["filesystems"], "format", "btrfs"),
    optional::<PartitionLabel>(&["partitions"], "label", "#"),
    optional::<LuksName>(&["luks"], "name", "#"),
];

/// For an item of a RAID array's `devices`.
pub(super) const DEVICE: StandIn = optional::<AbsolutePath>(&[], "", "/#");

pub(super) fn within(name: &str) -> impl Iterator<Item = &'static StandIn> {
    STAND_INS.iter().filter(move |stand_in| stand_in.within.contains(&name))
}
