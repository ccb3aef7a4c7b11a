//! How each type of the model merges. A record is built from all of its fields, so one that is
//! missing here does not compile.

use std::borrow::Cow;
use std::collections::HashSet;

use bootstrap_document::{Finding, Segment, code};

use super::list::Entry;
use super::merge::{Merge, Merger, Part, Way};
use super::{Layer, Position, placeholders, plain};
use crate::*;

/// Records, which merge field by field. `by` names the field that is the key in a list, and
/// `as` gives a spelling in files that is not simply camelCase. `=>` names a last step on the result.
macro_rules! records {
    ($($type:ident $(by $key:ident)? { $($field:ident $(as $name:literal)?),* $(,)? } $(=> $check:path;)?)*) => {$(
        impl Merge for $type {
            fn is_set(&self) -> bool {
                let Self { $($field),* } = self;
                $($field.is_set())||*
            }

            fn combine(parts: &[Part<'_, Self>], merger: &mut Merger) -> Option<Self> {
                $(let $field = merger.field([$($name,)? stringify!($field)][0], parts, |it| &it.$field, &Way::OF_TYPE);)*
                #[allow(unused_mut)]
                let mut merged = Self { $($field: $field?),* };
                $($check(&mut merged, parts, merger);)?
                Some(merged)
            }
        }

        $(impl Entry for $type {
            fn key(&self, _: usize) -> Cow<'_, str> {
                self.$key.as_str().into()
            }
        })?
    )*};
}

/// Values that are always given, and on which layers must agree.
macro_rules! required {
    ($($type:ty),* $(,)?) => {$(
        impl Merge for $type {
            fn is_set(&self) -> bool {
                true
            }

            fn combine(parts: &[Part<'_, Self>], merger: &mut Merger) -> Option<Self> {
                merger.agreed(parts, |part, _| part.is_written() != Some(false)).cloned()
            }
        }
    )*};
}

/// Required values that a list holds, where each is its own key.
macro_rules! listed {
    ($($type:ty),* $(,)?) => {$(
        required!($type);

        impl Entry for $type {
            fn key(&self, _: usize) -> Cow<'_, str> {
                self.as_str().into()
            }
        }
    )*};
}

/// Values whose default says nothing, unless a file spells it out.
macro_rules! choices {
    ($($(<$inner:ident>)? for $type:ty),* $(,)?) => {$(
        impl$(<$inner: Clone + PartialEq>)? Merge for $type {
            fn is_set(&self) -> bool {
                *self != Self::default()
            }

            fn combine(parts: &[Part<'_, Self>], merger: &mut Merger) -> Option<Self> {
                let agreed = merger.agreed(parts, |part, it| it.is_set() || part.is_written() == Some(true));
                Some(agreed.cloned().unwrap_or_default())
            }
        }
    )*};
}

records! {
    Machine {
        hostname, timezone, ca_certificates, ssh_password_login, kernel_arguments, disks,
        filesystems, mounts, swap, groups, users, default_user, directories, files, links, ntp,
        packages, units, commands, native,
    }
    KernelArguments { present, absent }
    Disk { device, table, wipe, early, partitions }
    Partition { number, label, start_mib, size, kind as "type", guid, resize }
    Filesystem { device, format, label, uuid, wipe, early, options }
    Mount by path { device, path, kind as "type", options }
    Swap { device, size_mib, options }
    Packages { update, upgrade, install }
    Package by name { name, version }
    Group by name { name, gid, system, existing, plain } => plain::group;
    User by name {
        name, gecos, uid, home_dir, create_home, shell, primary_group, groups, password_hash,
        lock_password, inactive, system, sudo, ssh_authorized_keys, absent, cloud_config, plain,
    } => plain::user;
    DefaultUser { keep, ssh_authorized_keys }
    Directory by path { path, mode, owner }
    Link by path { path, target, hard, owner, method }
    Ntp { enabled, servers }
    Unit by name { name, enabled, masked, contents, metadata, dropins }
        => placeholders::in_unit;
    Dropin by name { name, contents, metadata } => placeholders::in_dropin;
    Command { name, unit, run, on_failure, after, user, environment, interpreter, metadata, plain, script }
        => plain::command;
}

required!(AbsolutePath, CommandName, DropinName, EnvValue, Format, LinkTarget, Metadata);
required!(PackageWord, Text);
listed!(AccountName, Certificate, Host, KernelArgument, MountOption, SshKey, SudoRule, UnitName);

choices!(<T> for Option<T>, for bool, for Run, for Table, for OnFailure, for Method);

/// `LABEL=a` and `/dev/disk/by-label/a` are one device.
macro_rules! by_device {
    ($($type:ty),*) => {$(
        impl Entry for $type {
            fn key(&self, _: usize) -> Cow<'_, str> {
                self.device.path()
            }
        }
    )*};
}

by_device!(Disk, Filesystem, Swap);

impl Merge for Device {
    fn is_set(&self) -> bool {
        true
    }

    fn combine(parts: &[Part<'_, Self>], merger: &mut Merger) -> Option<Self> {
        let is_given = |part: &Part<'_, Self>| part.is_written() != Some(false);
        let first = parts.iter().filter(|part| is_given(part)).find_map(|part| part.value)?;
        let is_respelled = |it: &Self| it != first && it.path() == first.path();
        merger.agreed(parts, |part, it| is_given(part) && !is_respelled(it)).cloned()
    }
}

impl Entry for File {
    fn key(&self, _: usize) -> Cow<'_, str> {
        self.path.as_str().into()
    }
}

impl Entry for Command {
    fn key(&self, _: usize) -> Cow<'_, str> {
        self.name.as_str().into()
    }

    fn position<'l>(&self, layer: &'l Layer) -> Option<&'l Position> {
        layer.positions.get(self.name.as_str())
    }
}

impl Entry for Partition {
    fn key(&self, index: usize) -> Cow<'_, str> {
        let number = || self.number_at(index).unwrap_or_default().to_string().into();
        self.label.as_deref().map_or_else(number, Cow::Borrowed)
    }

    /// A layer's `/dev/sdb1` must not come to mean another layer's partition.
    fn check_place(&self, index: usize, parts: &[Part<'_, Self>], merger: &mut Merger) {
        let Some(now) = self.number.or(u32::try_from(index + 1).ok()) else { return };
        for part in parts {
            let Some(own) = part.value.filter(|it| it.number.is_none()) else { continue };
            let [.., Segment::Index(disk), _, Segment::Index(place)] = part.at.segments() else {
                continue;
            };
            let Machine { disks, filesystems, mounts, swap, .. } = &part.layer.machine;
            let before = u32::try_from(place + 1).ok().filter(|&before| before != now);
            let Some((disk, before)) = disks.get(*disk).zip(before) else { continue };
            let device = disk.device.partition(before);
            let devices = filesystems.iter().map(|it| &it.device);
            let devices = devices.chain(mounts.iter().map(|it| &it.device));
            let devices = devices.chain(swap.iter().map(|it| &it.device));
            // More than the rules allow are refused by them.
            if own.label.is_none() || devices.take(3 * rules::MOST_ENTRIES).any(|it| *it == device)
            {
                let message = format!(
                    "with the other layers, partition {before} would become partition {now}"
                );
                let finding = Finding::error(code::CONFLICT, part.at.clone(), message);
                merger.report(finding.help("give each partition of this disk its `number`"));
            }
        }
    }
}

/// A program's arguments mean something only together, so each layer's stay whole: `-E a`, `-E b`.
impl Merge for Vec<Argument> {
    fn is_set(&self) -> bool {
        !self.is_empty()
    }

    fn combine(parts: &[Part<'_, Self>], _: &mut Merger) -> Option<Self> {
        let mut seen = HashSet::new();
        let lists = parts.iter().filter_map(|part| part.value).filter(|&list| seen.insert(list));
        Some(lists.flatten().cloned().collect())
    }
}
