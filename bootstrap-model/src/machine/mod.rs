//! The whole description.
//!
//! A small feature is one file here, which implements [`Feature`](crate::feature::Feature) for the type
//! of its field. A large concept is a folder, whose rules read several fields; [`concepts`] calls those.

mod accounts;
mod ca_certificates;
mod commands;
pub(crate) mod concepts;
mod disks;
mod files;
mod hostname;
mod kernel_arguments;
mod kernel_modules;
mod metadata;
mod native;
mod network;
mod ntp;
mod packages;
mod sysctl;
mod timezone;
mod units;

use serde::{Deserialize, Serialize};

pub use self::accounts::{
    AccountName, DefaultUser, Gecos, Group, PasswordHash, SshKey, Sudo, SudoRule, User,
};
pub use self::ca_certificates::Certificate;
pub use self::commands::{Command, CommandName, EnvName, EnvValue, Interpreter, OnFailure, Run};
pub use self::disks::{
    Argument, Device, Disk, Filesystem, Format, Guid, Label, Mount, MountOption, Partition,
    PartitionType, Size, Swap, Table,
};
pub use self::files::{
    AbsolutePath, Account, Content, Directory, Encoding, File, Hash, HeaderName, HeaderValue, Link,
    LinkTarget, Method, Mode, Owner, Remote, Url, is_within, zone,
};
pub use self::hostname::Hostname;
pub use self::kernel_arguments::{KernelArgument, KernelArguments};
pub use self::kernel_modules::KernelModule;
pub use self::metadata::{Metadata, Piece, Placeholder, References};
pub use self::native::{Native, Part, SpecVersion};
pub use self::network::{
    Address, Bond, BondMode, Bridge, Destination, Dns, Domain, HashPolicy, Interface,
    InterfaceName, Ip, LacpRate, Mac, Match, NamePattern, Network, Route, Vlan,
};
pub use self::ntp::{Host, Ntp};
pub use self::packages::{Package, PackageWord, Packages};
pub use self::sysctl::{Sysctl, SysctlName, SysctlValue};
pub use self::timezone::Timezone;
pub use self::units::{Dropin, DropinName, Unit, UnitName};
use crate::feature::fields;
use crate::setter::is_default;

/// What a machine should be after its first boot. The default leaves the image as it is.
///
/// Disks come first, then groups and users, then directories, files and links, then packages, then
/// units, then commands.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct Machine {
    /// The machine's name, in place of the one that the platform gives.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hostname: Option<Hostname>,
    /// The time zone, such as `Europe/Paris`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub timezone: Option<Timezone>,
    /// Certificate authorities that the system trusts, beside its own.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub ca_certificates: Vec<Certificate>,
    /// Whether sshd takes passwords.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ssh_password_login: Option<bool>,
    /// Changes to the kernel's command line. Only Ignition makes them.
    #[serde(skip_serializing_if = "is_default")]
    pub kernel_arguments: KernelArguments,
    /// Modules that the kernel loads at every boot, the first included. One that it lacks is passed over.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub kernel_modules: Vec<KernelModule>,
    /// Variables of the kernel, such as `vm.swappiness`. They are set at every boot, the first included,
    /// once the modules are loaded.
    #[serde(skip_serializing_if = "Sysctl::is_empty")]
    pub sysctl: Sysctl,
    /// Addresses, routes and name servers. The network is up before packages, downloads and commands.
    #[serde(skip_serializing_if = "Network::is_empty")]
    pub network: Network,
    /// Disks to partition.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub disks: Vec<Disk>,
    /// Filesystems and swap areas to create.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub filesystems: Vec<Filesystem>,
    /// What is mounted at every boot.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub mounts: Vec<Mount>,
    /// Swap that is turned on at every boot.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub swap: Vec<Swap>,
    /// Groups to create. Those that users name are created too, and need no entry.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub groups: Vec<Group>,
    /// Accounts to create, change or remove.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub users: Vec<User>,
    /// The account that the image provides for logging in, whatever its name.
    #[serde(skip_serializing_if = "is_default")]
    pub default_user: DefaultUser,
    /// Directories to create, or to give another mode or owner.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub directories: Vec<Directory>,
    /// Files to write or add to.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<File>,
    /// Symbolic and hard links.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub links: Vec<Link>,
    /// Packages. Only cloud-init installs them.
    #[serde(skip_serializing_if = "is_default")]
    pub packages: Packages,
    /// Where the time comes from.
    #[serde(skip_serializing_if = "is_default")]
    pub ntp: Ntp,
    /// systemd units to add or change.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub units: Vec<Unit>,
    /// Scripts, which run one after another in this order.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub commands: Vec<Command>,
    /// What only one engine can say, in its own terms.
    #[serde(skip_serializing_if = "is_default")]
    pub native: Native,
}

// Layers merge, and features are checked, in this order. A field without `=> concept` is a feature.
fields! {
    hostname: Option<Hostname>,
    timezone: Option<Timezone>,
    ca_certificates: Vec<Certificate>,
    ssh_password_login: Option<bool>,
    kernel_arguments: KernelArguments,
    kernel_modules: Vec<KernelModule>,
    sysctl: Sysctl,
    network: Network,
    disks: Vec<Disk> => disks,
    filesystems: Vec<Filesystem> => disks,
    mounts: Vec<Mount> => disks,
    swap: Vec<Swap> => disks,
    groups: Vec<Group> => accounts,
    users: Vec<User> => accounts,
    default_user: DefaultUser,
    directories: Vec<Directory> => files,
    files: Vec<File> => files,
    links: Vec<Link> => files,
    ntp: Ntp,
    packages: Packages,
    units: Vec<Unit> => units,
    commands: Vec<Command> => commands,
    native: Native,
}

/// The fields, at any depth, that are mappings with the author's own keys. A template can give one whole.
#[doc(hidden)]
pub const FREE_MAPS: &[&str] = &["environment", "headers", "sysctl"];

impl Machine {
    /// A machine that is just its image.
    ///
    /// ```
    /// use bootstrap_model::{File, Machine, Ntp};
    ///
    /// let motd = Some(File::new("/etc/motd", "Welcome\n")?);
    /// let machine = Machine::new()
    ///     .hostname("web-1")?
    ///     .kernel_modules(["overlay", "br_netfilter"])?
    ///     .ntp(Ntp::new().servers(["time.example.net"])?)
    ///     .files(motd);
    /// assert!(machine.validate().is_empty());
    /// # Ok::<(), bootstrap_model::InvalidValue>(())
    /// ```
    pub fn new() -> Self {
        Self::default()
    }
}
