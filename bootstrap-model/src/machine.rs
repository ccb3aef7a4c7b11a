//! The whole description.

use bootstrap_document::{Finding, Findings};
use serde::{Deserialize, Serialize};

use crate::setter::{is_default, setters};
use crate::{
    Certificate, Command, DefaultUser, Directory, Disk, File, Filesystem, Group, Hostname,
    KernelArguments, Link, Mount, Native, Ntp, Packages, Swap, Timezone, Unit, User, rules,
};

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

/// Every field of a [`Machine`]. Unlike a `Machine`, another crate can take this apart without `..`,
/// and then fails to compile when a field is added.
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub struct Parts<'a> {
    pub hostname: &'a Option<Hostname>,
    pub timezone: &'a Option<Timezone>,
    pub ca_certificates: &'a Vec<Certificate>,
    pub ssh_password_login: &'a Option<bool>,
    pub kernel_arguments: &'a KernelArguments,
    pub disks: &'a Vec<Disk>,
    pub filesystems: &'a Vec<Filesystem>,
    pub mounts: &'a Vec<Mount>,
    pub swap: &'a Vec<Swap>,
    pub groups: &'a Vec<Group>,
    pub users: &'a Vec<User>,
    pub default_user: &'a DefaultUser,
    pub directories: &'a Vec<Directory>,
    pub files: &'a Vec<File>,
    pub links: &'a Vec<Link>,
    pub packages: &'a Packages,
    pub ntp: &'a Ntp,
    pub units: &'a Vec<Unit>,
    pub commands: &'a Vec<Command>,
    pub native: &'a Native,
}

impl Machine {
    #[doc(hidden)]
    pub fn parts(&self) -> Parts<'_> {
        let Self {
            hostname,
            timezone,
            ca_certificates,
            ssh_password_login,
            kernel_arguments,
            disks,
            filesystems,
            mounts,
            swap,
            groups,
            users,
            default_user,
            directories,
            files,
            links,
            packages,
            ntp,
            units,
            commands,
            native,
        } = self;
        Parts {
            hostname,
            timezone,
            ca_certificates,
            ssh_password_login,
            kernel_arguments,
            disks,
            filesystems,
            mounts,
            swap,
            groups,
            users,
            default_user,
            directories,
            files,
            links,
            packages,
            ntp,
            units,
            commands,
            native,
        }
    }

    /// A machine that is just its image.
    pub fn new() -> Self {
        Self::default()
    }

    setters! {
        check hostname(Hostname);
        check timezone(Timezone);
        check_add ca_certificate(Certificate) to ca_certificates;
        set ssh_password_login(bool);
        set kernel_arguments(KernelArguments);
        add disk(Disk) to disks;
        add filesystem(Filesystem) to filesystems;
        add mount(Mount) to mounts;
        add swap(Swap);
        add group(Group) to groups;
        add user(User) to users;
        set default_user(DefaultUser);
        add directory(Directory) to directories;
        add file(File) to files;
        add link(Link) to links;
        set packages(Packages);
        set ntp(Ntp);
        add unit(Unit) to units;
        add command(Command) to commands;
        set native(Native);
    }

    /// Everything that is wrong with this machine on any target, such as two files at one path.
    pub fn validate(&self) -> Findings {
        // Only layers, which are separate texts, need the other place named.
        let alone = |mut finding: Finding| {
            finding.other = None;
            finding
        };
        let mut findings = rules::check(self).into_iter().map(alone).collect();
        let Native { ignition, cloud_config, jinja_config, .. } = &self.native;
        for (key, section) in
            [("ignition", ignition), ("cloudConfig", cloud_config), ("jinjaConfig", jinja_config)]
        {
            section.check_keys(&mut vec!["native".into(), key.into()], &mut findings);
        }
        for (index, user) in
            self.users.iter().enumerate().filter(|(_, it)| !it.cloud_config.is_empty())
        {
            let at = &mut vec!["users".into(), index.into(), "cloudConfig".into()];
            user.cloud_config.check_keys(at, &mut findings);
        }
        findings
    }

    /// Whether any text has a placeholder for the instance's metadata.
    pub fn has_references(&self) -> bool {
        let in_unit = |it: &Unit| {
            !it.metadata.is_empty() || it.dropins.iter().any(|it| !it.metadata.is_empty())
        };
        self.files.iter().any(|it| !it.metadata.is_empty())
            || self.commands.iter().any(|it| !it.metadata.is_empty())
            || self.units.iter().any(in_unit)
    }
}
