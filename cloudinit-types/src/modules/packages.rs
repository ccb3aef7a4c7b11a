//! Packages, snaps, and the repositories of package managers other than APT.

use indexmap::IndexMap;

use super::Command;
use crate::form::{Printed, Worded, wants_list};
use crate::{Mapping, Value};

union! {
    /// One item of `packages`.
    pub enum PackageEntry {;
        /// A package, from whichever manager has it.
        Name(String),
        /// A package's name, then its version.
        Versioned(Vec<String> as Vec<Printed>),
        /// Packages from particular managers.
        ByManager(Box<PackagesByManager>),
    }
}

impl From<&str> for PackageEntry {
    fn from(name: &str) -> Self {
        Self::Name(name.into())
    }
}

either! {
    pub(crate) struct Packages: Vec<PackageEntry> {
        Vec<PackageEntry> => Ok,
        String [Tolerated(wants_list)] => |name| Ok(vec![PackageEntry::Name(name)]),
    }
}

record! {
    /// Packages from particular managers.
    pub struct PackagesByManager {
        /// From APT.
        apt: Vec<Package>,
        /// From the Snap Store.
        snap: Vec<Package>,
    }
}

union! {
    /// A package from a known manager.
    pub enum Package {;
        /// Its name.
        Name(String),
        /// Its name, then its version or, for a snap, an option such as `--classic`.
        Versioned(Vec<String> as Vec<Printed>),
    }
}

record! {
    /// Sets up snapd.
    pub struct Snap {
        /// Signed assertions to acknowledge, before the commands run.
        assertions: Option<SnapAssertions> [filled, unique],
        /// Commands to run. `snap` is put before a list of arguments that lacks it.
        commands: Option<SnapCommands> [filled],
    }
}

union! {
    /// Signed snap assertions.
    pub enum SnapAssertions [secret] {;
        /// In a list.
        List(Vec<String>),
        /// Under any keys, which lets a later part replace one.
        Keyed(IndexMap<Value, String>),
    }
}

union! {
    /// Commands that set up snaps.
    pub enum SnapCommands {;
        /// In the order given.
        List(Vec<Command>),
        /// In the order of their keys.
        Keyed(IndexMap<Value, Command>),
    }
}

record! {
    /// A repository for yum or dnf. Other keys are written to its file as they are.
    pub struct YumRepo: open {
        /// A name for people.
        name: Option<String> as Option<Printed>,
        /// Its address. This, `metalink` or `mirrorlist` is needed.
        baseurl: Option<String> [secret],
        /// The address of a metalink file that names its mirrors.
        metalink: Option<String> [secret],
        /// The address of a list of its mirrors.
        mirrorlist: Option<String> [secret],
        /// Whether it is used. The default is true.
        enabled: Option<bool> as Option<Worded>,
    }
}

record! {
    /// Zypper's repositories and settings.
    pub struct Zypper: open {
        /// Repositories to add.
        repos: Vec<ZypperRepo> [filled],
        /// Settings to add to zypp.conf.
        config: Mapping,
    }
}

record! {
    /// A repository for Zypper. Other keys are written to its file as they are.
    pub struct ZypperRepo(
        /// The name of its file and section.
        id: String,
        /// Its address.
        baseurl: String [secret],
    ): open {}
}

record! {
    /// Alpine's /etc/apk/repositories.
    pub struct ApkRepos {
        /// Whether to leave the file as it is, whatever else is set here.
        preserve_repositories: Option<bool> as Option<Worded>,
        /// Alpine's own repositories.
        alpine_repo: Option<AlpineRepo> [nullable],
        /// The address of a further repository.
        local_repo_base_url: Option<String> [secret],
    }
}

record! {
    /// Alpine's own repositories.
    pub struct AlpineRepo(
        /// The release, such as `v3.20` or `edge`.
        version: String,
    ) {
        /// The mirror. The default is Alpine's CDN.
        base_url: Option<String> [secret],
        /// Whether to add the community repository.
        community_enabled: Option<bool>,
        /// Whether to add the testing repository.
        testing_enabled: Option<bool>,
    }
}
