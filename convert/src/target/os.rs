//! What a renderer needs to know of an operating system.

use std::str::FromStr;

use bootstrap_document::InvalidValue;
use ignition_types::Version;

use super::{Engine, Platform};

/// An operating system, as data. To describe an image of your own, change a copy of the closest one.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Os {
    /// The name that `--os` takes.
    pub name: &'static str,
    /// The engine that its images usually have.
    pub engine: Engine,
    /// The newest Ignition spec that its oldest supported release reads, if it can have Ignition.
    pub ignition: Option<Version>,
    /// The names that its default user has under `engine`, on one platform or another.
    pub default_users: &'static [&'static str],
    /// The groups of its default user that Ignition takes away when it is given others.
    pub default_user_groups: &'static [&'static str],
    /// The other accounts that every image has.
    pub users: &'static [&'static str],
    /// The groups that every image has.
    pub groups: &'static [&'static str],
    /// The groups that it keeps under `/usr`, which Ignition can neither create nor add a user to.
    pub fixed_groups: &'static [&'static str],
    /// The time daemons of which an image runs one.
    pub time_daemons: &'static [TimeDaemon],
    /// Whether its cloud-init has an `ntp` module that knows the system.
    pub has_ntp_module: bool,
    /// What is known better once the platform is. The first that names it counts.
    pub variants: &'static [Variant],
    /// Where it keeps the certificate authorities that it trusts.
    pub ca_store: CaStore,
    /// Whether its cloud-init has a `ca_certs` module that knows the system.
    pub has_ca_module: bool,
    /// The directory from which sshd takes further settings.
    pub sshd_dropins: &'static str,
    /// A file that names the time zone, beside the link `/etc/localtime`.
    pub timezone_file: Option<&'static str>,
    /// The directories that cannot be written to.
    pub read_only: &'static [&'static str],
    /// The directories inside those that can.
    pub writable: &'static [&'static str],
    /// Files and links that every image has, and that configs are known to replace. Ignition stops at
    /// one unless it is told to overwrite it.
    pub files: &'static [&'static str],
    /// Its symbolic links to directories, each with the absolute path that it leads to.
    pub links: &'static [(&'static str, &'static str)],
    /// Where programs of one's own go.
    pub programs: &'static str,
    /// What fetches the instance's metadata under Ignition.
    pub afterburn: Option<Afterburn>,
    /// Whether its Ignition can change the kernel's arguments.
    pub has_kernel_arguments: bool,
    /// What to advise someone who asks Ignition for packages.
    pub instead_of_packages: &'static str,
}

/// What a system's images for some platforms have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Variant {
    /// The names of the platforms.
    pub platforms: &'static [&'static str],
    /// In place of [`Os::default_users`].
    pub default_users: &'static [&'static str],
    /// In place of [`Os::time_daemons`].
    pub time_daemons: &'static [TimeDaemon],
}

/// A system's store of certificate authorities.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CaStore {
    /// Where further certificates go.
    pub directory: &'static str,
    /// How their names end, without the dot.
    pub extension: &'static str,
    /// The shell command that takes them in, unless the first boot does so by itself.
    pub refresh: Option<&'static str>,
}

/// How a system runs Afterburn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Afterburn {
    /// Its unit.
    pub unit: &'static str,
    /// The environment file that it writes.
    pub file: &'static str,
    /// What the names of the variables start with.
    pub prefix: &'static str,
    /// Starts of [Afterburn's names](Platform::afterburn) that the system changes, and what to.
    pub renames: &'static [(&'static str, &'static str)],
}

impl Afterburn {
    pub(crate) fn variable(&self, name: &str) -> String {
        let renamed =
            self.renames.iter().find_map(|(from, to)| Some((*to, name.strip_prefix(from)?)));
        let (start, rest) = renamed.unwrap_or(("", name));
        [self.prefix, start, rest].concat()
    }
}

/// A program that keeps the clock in step, and the file from which it takes its servers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TimeDaemon {
    /// `systemd-timesyncd`, through a drop-in.
    Timesyncd,
    /// chrony, whose main configuration is replaced.
    Chrony {
        /// Its unit.
        unit: &'static str,
        /// Its configuration file.
        config: &'static str,
    },
    /// chrony, where its main configuration is read-only and names no pool.
    ChronySources,
    /// `ntpd`, whose configuration is replaced.
    Ntpd,
}

impl Os {
    /// Whether its images can have `engine`.
    pub fn has_engine(&self, engine: Engine) -> bool {
        engine == self.engine || (engine == Engine::Ignition && self.ignition.is_some())
    }

    /// The names that its default user may have on `platform`.
    pub fn default_users_on(&self, platform: Option<&Platform>) -> &'static [&'static str] {
        self.variant(platform).map_or(self.default_users, |variant| variant.default_users)
    }

    /// The time daemons of which an image for `platform` runs one.
    pub(crate) fn time_daemons_on(&self, platform: Option<&Platform>) -> &'static [TimeDaemon] {
        self.variant(platform).map_or(self.time_daemons, |variant| variant.time_daemons)
    }

    fn variant(&self, platform: Option<&Platform>) -> Option<&Variant> {
        let name = platform?.name;
        self.variants.iter().find(|variant| variant.platforms.contains(&name))
    }
}

impl FromStr for Os {
    type Err = InvalidValue;

    fn from_str(name: &str) -> Result<Self, InvalidValue> {
        super::by_name(Self::ALL, |os| os.name, name)
    }
}
