//! What a renderer needs to know of an operating system.

use ignition_types::Version;
use serde::{Deserialize, Serialize};

use super::description::described;
use super::{
    Engine, IgnitionSetup, List, Map, Platform, Release, Sudo, SystemUser, Text, TimeDaemon,
};

described! {
    /// An operating system, as data. To describe an image of your own, change a copy of the closest one.
    ///
    /// With serde it is the name of a known system, and any differences from that.
    ///
    /// ```
    /// use bootstrap_convert::Os;
    ///
    /// let mut os = Os::UBUNTU;
    /// os.name = "my-image".into();
    /// os.groups.push("nginx");
    /// let json = r#"{"name":"my-image","base":"ubuntu","groups":["nginx"]}"#;
    /// assert_eq!(serde_json::to_string(&os)?, json);
    /// assert_eq!(Os::from_yaml(json)?.value, os);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub struct Os {
        /// The name that the system goes by, such as `ubuntu`.
        pub name: Text,
        /// The name of the known system that this is, or is a changed copy of.
        pub(crate) base: Text,
        /// The systems whose packages and habits it shares: `debian`, `fedora`, `flatcar` or `suse`.
        pub family: Text,
        /// The engine that its images usually have.
        pub engine: Engine,
        /// The newest Ignition spec that its oldest supported release reads, if it can have Ignition. In a copy
        /// that leaves this as it is, the spec follows from a changed `oldest.ignition`.
        pub ignition: Option<Version>,
        /// The programs of its oldest supported release.
        pub oldest: Releases,

        /// The names that its default user has under `engine`, on one platform or another.
        pub default_users: List,
        /// The groups of its default user that Ignition takes away when it is given others.
        pub default_user_groups: List,
        /// What sudo allows its default user.
        pub default_user_sudo: Option<Sudo>,
        /// The accounts that every image has. The default user is among them only if no engine creates it.
        pub users: List<SystemUser>,
        /// The groups that every image has in `/etc/group`.
        pub groups: List,
        /// The groups that it keeps under `/usr` alone, which Ignition can neither create nor add a user to.
        pub fixed_groups: List,
        /// The groups to whose members sudo gives root, whether or not the image has them.
        pub sudo_groups: Map<Text, Sudo>,
        /// Whether sudo lets everyone run anything with root's password, and never asks for the user's own.
        pub sudo_asks_for_root_password: bool,
        /// The shells that a user can be given, by their names in `/usr/bin` or `/usr/sbin`, or else by their paths.
        pub shells: List,
        /// Whether `/bin/sh` is dash, which has none of bash's additions. Otherwise it is bash.
        pub sh_is_dash: bool,

        /// The programs on root's `PATH`.
        pub programs: Inventory,
        /// The packages, by the names that its package manager knows.
        pub packages: Inventory,
        /// The program that installs packages on the running system, such as `apt`.
        pub package_manager: Option<Text>,
        /// What configures its network: `netplan`, `networkd`, `NetworkManager` or `ifupdown`.
        pub network_manager: Option<Text>,
        /// What runs containers: `podman`, `docker`, `containerd` or `cri-o`.
        pub container_runtimes: List,
        /// The filesystems that it can make, such as `ext4` or `swap`.
        pub filesystems: Inventory,
        /// Whether SELinux may be enforcing.
        pub has_selinux: bool,

        /// The time daemons of which an image runs one.
        pub time_daemons: List<TimeDaemon>,
        /// Whether its cloud-init has an `ntp` module that knows the system.
        pub has_ntp_module: bool,
        /// What is known better once the platform is. The first that names it counts, or else the first that
        /// names the known platform that it is a copy of.
        pub variants: List<Variant>,
        /// Where it keeps the certificate authorities that it trusts.
        pub ca_store: CaStore,
        /// Whether its cloud-init has a `ca_certs` module that knows the system.
        pub has_ca_module: bool,
        /// The directory from which sshd takes further settings.
        pub sshd_dropins: Text,
        /// What its images set for sshd: the keywords and values of each drop-in by its name, and those of the
        /// main file under `sshd_config`. Settings that differ between images are left out.
        pub sshd_settings: Map<Text, Map>,
        /// Whether systemd listens for sshd, on the ports that sshd's configuration names.
        pub has_ssh_socket: bool,
        /// Whether cloud-init writes its files before `sysinit.target`, and so before ordinary services start.
        pub has_early_cloud_init: bool,
        /// The second names that its packages give to units with `Alias=`, and the unit that each stands for.
        pub unit_aliases: Map,
        /// The units that cannot simply be restarted in the first boot, and the shell command that each needs first.
        pub before_restart: Map,
        /// A file that names the time zone, beside the link `/etc/localtime`.
        pub timezone_file: Option<Text>,

        /// The directories that cannot be written to.
        pub read_only: List,
        /// The directories inside those that can.
        pub writable: List,
        /// Files and links that every image has, and that configs are known to replace. Ignition stops at
        /// one unless it is told to overwrite it.
        pub files: List,
        /// Its symbolic links to directories, each with the absolute path that it leads to.
        pub links: Map,
        /// Where programs of one's own go.
        pub program_directory: Text,

        /// What Ignition finds when it runs, if the system can have Ignition.
        pub ignition_setup: IgnitionSetup,
        /// What fetches the instance's metadata under Ignition.
        pub afterburn: Option<Afterburn>,
        /// Whether its images for VMware have `vmtoolsd`, which reads guestinfo. Only Ignition needs it.
        pub has_vmtoolsd: bool,
        /// Whether its Ignition can change the kernel's arguments.
        pub has_kernel_arguments: bool,
        /// What to advise someone who asks Ignition for packages.
        pub instead_of_packages: Text,
    }
}

/// The releases of the programs that provision an image. One that it lacks has none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct Releases {
    /// That of cloud-init.
    pub cloud_init: Option<Release>,
    /// That of Ignition.
    pub ignition: Option<Release>,
    /// That of Afterburn.
    pub afterburn: Option<Release>,
}

/// What is known to be in a system's images. Whatever neither list names may be there or not.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Inventory {
    /// What every image has.
    pub present: List,
    /// What none has, unless `present` names it too. A description that lists a name here takes it out of
    /// the base's `present`.
    pub absent: List,
}

impl Inventory {
    /// Whether every image has `name`.
    pub fn has(&self, name: &str) -> bool {
        self.present.has(name)
    }

    /// Whether no image has `name`.
    pub fn lacks(&self, name: &str) -> bool {
        self.absent.has(name) && !self.has(name)
    }
}

/// What a system's images for some platforms have.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct Variant {
    /// The names of the platforms.
    pub platforms: List,
    /// In place of the system's default users.
    pub default_users: List,
    /// In place of the system's time daemons.
    pub time_daemons: List<TimeDaemon>,
    /// Programs that these images have, although the system's others lack them.
    #[serde(default)]
    pub programs: List,
}

/// A system's store of certificate authorities.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct CaStore {
    /// Where further certificates go.
    pub directory: Text,
    /// How their names end, without the dot.
    pub extension: Text,
    /// The shell command that takes them in, unless the first boot does so by itself.
    pub refresh: Option<Text>,
}

/// How a system runs Afterburn.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Afterburn {
    /// Its unit.
    pub unit: Text,
    /// The environment file that it writes.
    pub file: Text,
    /// What the names of the variables start with.
    pub prefix: Text,
    /// Starts of Afterburn's names that the system changes, and what to.
    pub renames: Map,
    /// If its unit runs on some platforms only, the starts of Afterburn's names on those. Each has the
    /// release whose attributes the system's first image for that platform had.
    pub providers: Option<Map<Text, Release>>,
    /// Whether the system updates it in step with Ignition, so that an image's Ignition tells how new it is.
    #[serde(default)]
    pub follows_ignition: bool,
}

impl Afterburn {
    /// Afterburn with the unit that its makers ship.
    pub const UPSTREAM: Self = Self {
        unit: Text::Borrowed("afterburn.service"),
        file: Text::Borrowed("/run/metadata/afterburn"),
        prefix: Text::Borrowed("AFTERBURN_"),
        renames: Map::EMPTY,
        providers: None,
        follows_ignition: false,
    };

    pub(crate) fn variable(&self, name: &str) -> String {
        let renamed =
            self.renames.iter().filter_map(|(from, to)| Some((&**to, name.strip_prefix(&**from)?)));
        let (start, rest) = renamed.min_by_key(|(_, rest)| rest.len()).unwrap_or(("", name));
        [&self.prefix, start, rest].concat()
    }
}

impl Os {
    pub(crate) const NETWORK_MANAGERS: &[&str] =
        &["netplan", "networkd", "NetworkManager", "ifupdown"];
    pub(crate) const CONTAINER_RUNTIMES: &[&str] = &["podman", "docker", "containerd", "cri-o"];
    /// The formats of the model and of Ignition, and others that cloud-init's `fs_setup` may name.
    pub(crate) const FILESYSTEMS: &[&str] =
        &["btrfs", "exfat", "ext2", "ext3", "ext4", "f2fs", "ntfs", "swap", "vfat", "xfs"];

    /// The known system whose own subvolumes are on `device`.
    pub(crate) fn with_subvolumes_on(device: &str) -> Option<&'static Self> {
        let has_them =
            |os: &&Self| os.ignition_setup.subvolumes.iter().any(|it| it.device == device);
        Self::ALL.iter().find(has_them)
    }

    /// The families of the known systems.
    pub(crate) fn families() -> Vec<&'static str> {
        let all: std::collections::BTreeSet<_> = Self::ALL.iter().map(|os| &*os.family).collect();
        all.into_iter().collect()
    }

    /// Whether its images can have `engine`.
    pub fn has_engine(&self, engine: Engine) -> bool {
        engine == self.engine || (engine == Engine::Ignition && self.ignition.is_some())
    }

    /// The unit that `name` is an alias of. Neither a preset nor a mask reaches a unit by such a name.
    pub(crate) fn aliased_by(&self, name: &str) -> Option<&str> {
        self.unit_aliases.get(name).map(|unit| &**unit)
    }

    /// The names that its default user may have on `platform`.
    pub fn default_users_on<'t>(&'t self, platform: Option<&'t Platform>) -> &'t List {
        match platform.map(|platform| &platform.default_users) {
            Some(names) if self.engine == Engine::CloudInit && !names.is_empty() => names,
            _ => self.variant(platform).map_or(&self.default_users, |it| &it.default_users),
        }
    }

    /// The time daemons of which an image for `platform` runs one.
    pub(crate) fn time_daemons_on(&self, platform: Option<&Platform>) -> &List<TimeDaemon> {
        self.variant(platform).map_or(&self.time_daemons, |variant| &variant.time_daemons)
    }

    /// Whether no image for `platform` has `program`. Without a platform, the images for some may have it.
    #[cfg(feature = "checks")]
    pub(crate) fn lacks_on(&self, program: &str, platform: Option<&Platform>) -> bool {
        self.programs.lacks(program)
            && !self.variant(platform).is_some_and(|variant| variant.programs.has(program))
    }

    fn variant(&self, platform: Option<&Platform>) -> Option<&Variant> {
        let Platform { name, base, .. } = platform?;
        let naming = |name| self.variants.iter().find(|variant| variant.platforms.has(name));
        naming(name).or_else(|| naming(base))
    }
}
