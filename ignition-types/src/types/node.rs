//! Files, directories and links, which share one space of paths.

use crate::{AbsolutePath, Mode, Resource};

record! {
    /// A regular file. Missing parent directories are made for root, with mode 0755.
    pub struct File {
        /// Where the file is on the booted machine.
        pub path: AbsolutePath;
        /// Whether whatever is at the path is deleted first, which needs `contents`. By default it
        /// is not, and a file that exists then fails the boot if `contents` is given.
        pub overwrite: Option<bool>,
        /// The owner. The default is root for a new file; one that exists keeps its own.
        pub user: Owner,
        /// The group. The default is root for a new file; one that exists keeps its own.
        pub group: Owner,
        /// The permissions. The default is 0644 for a new file; one that exists keeps its own.
        pub mode: Option<Mode>,
        /// What the file holds. Without a source, a file that exists is kept and a new one is empty.
        pub contents: Resource,
        /// Pieces added to the end of the file, in order.
        pub append: Vec<Resource>,
    }
}

record! {
    /// A directory. Missing parent directories are made for root, with mode 0755.
    pub struct Directory {
        /// Where the directory is on the booted machine.
        pub path: AbsolutePath;
        /// Whether whatever is at the path is deleted first, with all that it holds. By default a
        /// directory is kept, and anything else fails the boot.
        pub overwrite: Option<bool>,
        /// The owner. The default is root for a new directory.
        pub user: Owner,
        /// The group. The default is root for a new directory.
        pub group: Owner,
        /// The permissions. The default is 0755 for a new directory; one that exists keeps its own.
        pub mode: Option<Mode>,
    }
}

record! {
    /// A symbolic or hard link. No other path of the config may lead through it.
    pub struct Link {
        /// Where the link is on the booted machine.
        pub path: AbsolutePath;
        /// Whether whatever is at the path is deleted first. By default the same link is kept, and
        /// anything else fails the boot.
        pub overwrite: Option<bool>,
        /// The owner of a symbolic link. The default is root.
        pub user: Owner,
        /// The group of a symbolic link. The default is root.
        pub group: Owner,
        /// What the link points at. Validation requires it from spec 3.3 on.
        pub target: Option<String>,
        /// Whether this is a hard link. By default it is symbolic.
        pub hard: Option<bool>,
    }
}

record! {
    /// A user or group, by number or by name. Both at once is an error, which a merge can bring about.
    pub struct Owner {
        /// The numeric id, which need not belong to any account.
        pub id: Option<i64>,
        /// The name of an account of the image or of this config.
        pub name: Option<String>,
    }
}

impl Owner {
    /// The user or group with this numeric id.
    pub fn with_id(id: impl Into<i64>) -> Self {
        Self { id: Some(id.into()), name: None }
    }

    /// The user or group with this name.
    pub fn named(name: impl Into<String>) -> Self {
        Self { id: None, name: Some(name.into()) }
    }
}
