//! Rules for partitions.

use std::collections::HashSet;

use bootstrap_document::code;

use super::{Walk, is_given};
use crate::Partition;
use crate::place::Place;

impl Walk {
    pub(super) fn partitions(&mut self, at: Place<'_>, partitions: &[Partition]) {
        let (mut numbers, mut labels) = (HashSet::new(), HashSet::new());
        for (at, partition) in at.each(partitions) {
            self.partition(at, partition);
            if partition.number != 0 && !numbers.insert(partition.number) {
                self.duplicate(at, "number");
            }
            if partition.label.as_ref().is_some_and(|label| !labels.insert(label)) {
                self.duplicate(at, "label");
            }
        }
        for index in overlapping(partitions) {
            let message = "this partition overlaps another";
            self.error(
                code::PARTITIONS_OVERLAP,
                at.item(index),
                message,
                "change `startMiB` or `sizeMiB`",
            );
        }
    }

    fn partition(&mut self, at: Place<'_>, partition: &Partition) {
        self.field(at, "resize", partition.resize.is_some());
        if partition.number == 0 && partition.label.is_none() {
            let message = "nothing says which partition this is";
            self.error(
                code::PARTITION_UNIDENTIFIED,
                at,
                message,
                "give it a `label`, or a `number` from 1",
            );
        }
        let is_described = partition.label.is_some()
            || partition.start_mib.is_some()
            || partition.size_mib.is_some()
            || is_given(partition.guid.as_deref())
            || is_given(partition.type_guid.as_deref());
        if partition.should_exist == Some(false) && is_described {
            let message =
                "a partition that should not exist cannot have a label, start, size or GUID";
            self.error(code::CONFLICTING_FIELDS, at, message, "name it by `number` alone");
        }
    }
}

/// The partitions that share space with another, of those whose start and size are fixed.
fn overlapping(partitions: &[Partition]) -> Vec<usize> {
    let extent = |(index, partition): (usize, &Partition)| {
        let start = partition.start_mib.filter(|start| *start != 0)?;
        // One that fills its gap is known to have its first MiB only.
        let last = match partition.size_mib? {
            0 => start,
            size => start.saturating_add(size).saturating_sub(1),
        };
        Some((start.min(last), start.max(last), index))
    };
    let mut extents: Vec<_> = partitions.iter().enumerate().filter_map(extent).collect();
    extents.sort_unstable();
    let mut found = Vec::new();
    let mut reached = None;
    for (place, &(first, last, index)) in extents.iter().enumerate() {
        if reached >= Some(first) || extents.get(place + 1).is_some_and(|next| next.0 <= last) {
            found.push(index);
        }
        reached = reached.max(Some(last));
    }
    found.sort_unstable();
    found
}
