//! What a back end sees of a machine, and where each entry of a plan came from.

use std::borrow::Cow;
use std::ops::Deref;

use bootstrap_document::{Path, path};
use bootstrap_model::{
    Command, DefaultUser, Directory, Disk, File, Filesystem, Group, Link, Machine, Mount, Native,
    Swap, Unit, User,
};

use crate::target::paths;

/// The machine's own disks, accounts, files, units and commands. Every other field reaches a back end
/// only as what its feature has added to the plan.
#[derive(Clone, Copy)]
pub(crate) struct Entries<'m> {
    pub(crate) disks: &'m [Disk],
    pub(crate) filesystems: &'m [Filesystem],
    pub(crate) mounts: &'m [Mount],
    pub(crate) swap: &'m [Swap],
    pub(crate) groups: &'m [Group],
    pub(crate) users: &'m [User],
    pub(crate) default_user: &'m DefaultUser,
    pub(crate) directories: &'m [Directory],
    pub(crate) files: &'m [File],
    pub(crate) links: &'m [Link],
    pub(crate) units: &'m [Unit],
    pub(crate) commands: &'m [Command],
    pub(crate) native: &'m Native,
}

impl<'m> Entries<'m> {
    pub(crate) fn of(machine: &'m Machine) -> Self {
        Self {
            disks: &machine.disks,
            filesystems: &machine.filesystems,
            mounts: &machine.mounts,
            swap: &machine.swap,
            groups: &machine.groups,
            users: &machine.users,
            default_user: &machine.default_user,
            directories: &machine.directories,
            files: &machine.files,
            links: &machine.links,
            units: &machine.units,
            commands: &machine.commands,
            native: &machine.native,
        }
    }

    /// The path of each directory, file and link, with its list and its place there.
    pub(crate) fn nodes(self) -> impl Iterator<Item = (&'static str, usize, &'m str)> {
        paths::nodes(self.directories, self.files, self.links)
    }
}

/// The part of the machine that asked for a file or unit.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Origin {
    /// An entry of one of its lists, such as `files`.
    Entry(&'static str, usize),
    /// A whole field, as a model file spells it.
    Field(&'static str),
    /// No single part: a helper that finishes the engine's work on several.
    Setup,
}

impl Origin {
    pub(crate) fn field(self) -> &'static str {
        match self {
            Self::Entry(field, _) | Self::Field(field) => field,
            Self::Setup => "",
        }
    }

    pub(crate) fn path(self) -> Path {
        match self {
            Self::Entry(list, index) => path![list, index],
            Self::Field(field) => path![field],
            Self::Setup => Path::root(),
        }
    }
}

/// A file or unit of a plan. The machine's own are borrowed until something changes them.
pub(crate) struct Planned<'m, T: Clone> {
    pub(crate) value: Cow<'m, T>,
    pub(crate) origin: Origin,
}

impl<'m, T: Clone> Planned<'m, T> {
    pub(crate) fn new(origin: Origin, value: T) -> Self {
        Self { value: Cow::Owned(value), origin }
    }

    /// The entries of the machine's list called `name`.
    pub(super) fn all(name: &'static str, list: &'m [T]) -> Vec<Self> {
        let planned = |(index, value)| Self {
            value: Cow::Borrowed(value),
            origin: Origin::Entry(name, index),
        };
        list.iter().enumerate().map(planned).collect()
    }

    pub(crate) fn to_mut(&mut self) -> &mut T {
        self.value.to_mut()
    }
}

impl<T: Clone> Deref for Planned<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}
