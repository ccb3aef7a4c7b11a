//! The top-level keys.

use crate::form::record::Record;
use crate::form::{Listed, Present, Printed, Worded};
use crate::modules::*;
use crate::{Argument, Map, Mapping, Value};

record! {
    /// A cloud-config document. The default one changes nothing.
    pub struct CloudConfig {
        /// How this part is merged into those before it. By default its keys replace theirs whole.
        merge_how: Option<MergeHow> [filled],
        /// The same as `merge_how`, which wins.
        merge_type: Option<MergeHow> [filled],
        /// Of machines that were launched together, the one that this part is for.
        launch_index: Option<i64> = "launch-index",
        /// The version of cloud-config's schema, which is `v1`.
        version: Option<Value>,

        /// The host name. Most distributions cut it at the first dot.
        hostname: Option<String> [null_fails],
        /// The fully qualified name.
        fqdn: Option<String> [null_fails],
        /// Whether the host name is set to the fully qualified one. The default is the image's.
        prefer_fqdn_over_hostname: Option<bool> as Option<Worded>,
        /// Whether to leave the host name alone.
        preserve_hostname: Option<bool> as Option<Worded>,
        /// Whether to make /etc/hostname if it is missing. The default is true.
        create_hostname_file: Option<bool> as Option<Worded>,
        /// What to do to /etc/hosts. The default is nothing.
        manage_etc_hosts: Option<ManageEtcHosts> as EtcHosts,
        /// The time zone, such as `Europe/Paris`.
        timezone: Option<String> [null_fails],
        /// The locale.
        locale: Option<Locale> [null_fails],
        /// The file that the locale is written to.
        locale_configfile: Option<String>,
        /// The keyboard.
        keyboard: Option<Box<Keyboard>> [null_fails],

        /// Files to write, before users exist unless they are deferred.
        write_files: Vec<WriteFile> [filled, null_fails],

        /// Commands for one `/bin/sh` script, which runs at every boot, before files are written.
        bootcmd: Vec<Command> as BootCommands [filled, null_fails],
        /// A seed for the random number generator.
        random_seed: Option<Box<RandomSeed>> [null_fails],

        /// Groups to make.
        groups: Vec<Group> as Groups [filled, null_fails],
        /// Users to make. This replaces the image's list, so without [`UserEntry::Default`] the
        /// image's own user is not made.
        users: Option<Vec<UserEntry>> as Present<Users> [null_fails] => by_hand,
        /// Changes to the default user.
        user: Option<Box<User>> as Option<Box<DefaultUser>>,
        /// The default user's password, in the clear or as a hash.
        password: Option<String> as Option<Printed> [secret, null_fails],
        /// Passwords for any users, and whether they expire at once.
        chpasswd: Option<Box<Chpasswd>> [null_fails],

        /// Public keys that may log in as the default user.
        ssh_authorized_keys: Vec<String> [filled, secret, null_fails],
        /// Accounts whose public keys may log in as the default user, such as `gh:name`.
        ssh_import_id: Vec<String> as Listed,
        /// Whether sshd takes passwords. By default that is left as it is.
        ssh_pwauth: Option<bool> as PasswordLogin,
        /// Whether the platform's public keys are used. The default is true.
        allow_public_ssh_keys: Option<bool> as Option<Worded>,
        /// Whether root's keys only get a message that names the default user. The default is true.
        disable_root: Option<bool> as Option<Worded>,
        /// The authorized_keys options that do that.
        disable_root_opts: Option<String>,
        /// Host keys to use.
        ssh_keys: Option<Box<HostKeys>> [null_fails],
        /// Whether the image's host keys are removed. The default is true.
        ssh_deletekeys: Option<bool>,
        /// The kinds of host key to generate. The default is all.
        ssh_genkeytypes: Option<Vec<HostKeyKind>> [filled],
        /// Whether generating them prints nothing.
        ssh_quiet_keygen: Option<bool> as Option<Worded>,
        /// Whether public host keys are handed to the platform.
        ssh_publish_hostkeys: Option<Box<PublishHostKeys>> [null_fails],
        /// Whether the console shows the host keys.
        ssh: Option<Box<SshConsole>>,
        /// Kinds of host key that the console does not show.
        ssh_key_console_blacklist: Vec<String> as Listed [unique],
        /// Kinds of host key whose fingerprints the console does not show.
        ssh_fp_console_blacklist: Vec<String> as Listed [unique],
        /// Whether the console shows no fingerprints of authorized keys.
        no_ssh_fingerprints: Option<bool> as Option<Worded>,
        /// The hash for those fingerprints, `sha256` by default.
        authkey_hash: Option<String>,

        /// How partitions are grown to fill their disks.
        growpart: Option<Box<Growpart>>,
        /// Whether the root filesystem is grown. The default is that it is.
        resize_rootfs: Option<ResizeRootfs>,
        /// Names for devices, which the other storage keys may use.
        device_aliases: Map<String>,
        /// How to partition each disk.
        disk_setup: Map<DiskSetup>,
        /// Filesystems to make.
        fs_setup: Vec<FsSetup>,
        /// Lines for /etc/fstab, which are then mounted.
        mounts: Vec<Mount> [filled, null_fails],
        /// The six fields that fill in what a mount leaves out.
        mount_default_fields: Option<Box<[Option<String>; 6]>> as MountDefaults [secret],
        /// A swap file.
        swap: Option<Box<Swap>>,

        /// Certificate authorities to trust.
        ca_certs: Option<Box<CaCerts>> | "ca-certs" [filled, null_fails],
        /// Time synchronisation. Even an empty value sets up a client.
        ntp: Option<Box<Ntp>> as Present<Box<Ntp>> [nullable],
        /// Whether `resolv_conf` is applied.
        manage_resolv_conf: Option<bool> as Option<Worded>,
        /// The contents of /etc/resolv.conf.
        resolv_conf: Option<Box<ResolvConf>>,
        /// When the platform's network settings are applied again.
        updates: Option<Box<Updates>>,
        /// Whether the route to EC2's metadata service is blocked.
        disable_ec2_metadata: Option<bool> as Option<Worded>,
        /// WireGuard tunnels.
        wireguard: Option<Box<Wireguard>> [nullable],
        /// Ubuntu's fan network.
        fan: Option<Box<Fan>>,

        /// APT's sources and settings.
        apt: Option<Box<Apt>> [filled],
        /// How many HTTP requests APT sends ahead.
        apt_pipelining: Option<AptPipelining>,
        /// Repositories for yum or dnf, by id.
        yum_repos: Map<YumRepo> [filled],
        /// The directory for them, /etc/yum.repos.d by default.
        yum_repo_dir: Option<String>,
        /// Zypper's repositories and settings.
        zypper: Option<Box<Zypper>> [filled],
        /// Alpine's repositories.
        apk_repos: Option<Box<ApkRepos>> [filled],
        /// Whether the package index is refreshed. Installing or upgrading does so anyway.
        package_update: Option<bool> as Option<Worded> | "apt_update",
        /// Whether installed packages are upgraded.
        package_upgrade: Option<bool> as Option<Worded> | "apt_upgrade",
        /// Whether to reboot if the new packages ask for it.
        package_reboot_if_required: Option<bool> as Option<Worded> | "apt_reboot_if_required",
        /// Packages to install, before deferred files and `runcmd`.
        packages: Vec<PackageEntry> as Packages [filled],
        /// Snap assertions and commands.
        snap: Option<Box<Snap>> [filled],
        /// Third-party drivers for Ubuntu.
        drivers: Option<Box<Drivers>>,
        /// Where Debian's packaging installs GRUB.
        grub_dpkg: Option<Box<GrubDpkg>> | "grub-dpkg",

        /// Ubuntu Pro.
        ubuntu_pro: Option<Box<UbuntuPro>> | "ubuntu_advantage",
        /// Red Hat's subscription service.
        rh_subscription: Option<Box<RhSubscription>>,
        /// Spacewalk.
        spacewalk: Option<Box<Spacewalk>>,
        /// Landscape.
        landscape: Option<Box<Landscape>>,
        /// Answers for Ubuntu's installer.
        autoinstall: Option<Box<Autoinstall>>,

        /// Ansible.
        ansible: Option<Box<Ansible>>,
        /// Chef.
        chef: Option<Box<Chef>> [filled],
        /// Puppet. Even an empty mapping installs it.
        puppet: Option<Box<Puppet>>,
        /// MCollective.
        mcollective: Option<Box<Mcollective>>,
        /// A Salt minion. Even an empty mapping installs it.
        salt_minion: Option<Box<SaltMinion>>,
        /// LXD.
        lxd: Option<Box<Lxd>> [filled],
        /// rsyslog.
        rsyslog: Option<Box<Rsyslog>>,
        /// For whom logging in starts Byobu.
        byobu_by_default: Option<Byobu>,
        /// Settings of a Raspberry Pi.
        rpi: Option<Box<RaspberryPi>>,

        /// Commands for one `/bin/sh` script, which runs once, at the end of the first boot. It
        /// goes on after a command fails.
        runcmd: Vec<Command> as RunCommands [filled, null_fails],
        /// An address to tell that the first boot is done.
        phone_home: Option<Box<PhoneHome>>,
        /// What the console says at the end, with `$version`, `$timestamp`, `$datasource` and
        /// `$uptime`.
        final_message: Option<String> as Option<Printed>,
        /// A shutdown or reboot at the very end.
        power_state: Option<Box<PowerState>>,

        /// Whether the platform's own scripts and config are used.
        vendor_data: Option<Box<VendorData>>,
        /// Where the output of each boot stage goes.
        output: Option<Box<Output>>,
        /// Receivers of progress events, by name. `None` removes the image's one of that name.
        reporting: Map<Option<Reporter>> as Map<ReporterOrNone>,
        /// The modules of the network stage, in place of the image's.
        cloud_init_modules: Option<Vec<StageModule>>,
        /// The modules of the config stage, in place of the image's.
        cloud_config_modules: Option<Vec<StageModule>>,
        /// The modules of the final stage, in place of the image's.
        cloud_final_modules: Option<Vec<StageModule>>,
        /// Overrides of the image's own settings.
        system_info: Mapping [deprecated("set these in the image; for the default user, use `user`")],
        /// The switch of a module that cloud-init no longer has.
        migrate: Option<Value>,
    }
}

impl CloudConfig {
    /// A config that changes nothing. Each field has a setter of its name, which takes an [`Argument`].
    ///
    /// ```
    /// use cloudinit_types::{CloudConfig, WriteFile};
    ///
    /// let config = CloudConfig::new()
    ///     .hostname("web-1")
    ///     .packages(["nginx", "jq"])
    ///     .write_files(WriteFile::text("/etc/app/token", "s3cret").permissions(0o600)?);
    /// assert!(config.validate().is_empty());
    /// # Ok::<(), cloudinit_types::InvalidValue>(())
    /// ```
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds to [`users`](field@Self::users), which replaces the image's list: without
    /// [`UserEntry::Default`], the image's own user is not made. [`Self::add_user`] keeps that user.
    /// An empty list changes nothing.
    #[must_use]
    pub fn users<Shape>(self, users: impl Argument<Vec<UserEntry>, Shape>) -> Self {
        self.users_after(&[], users)
    }

    /// Adds a user, or several, beside the image's own. If the config lists users already, that
    /// list decides whether the image's user is made.
    ///
    /// ```
    /// use cloudinit_types::{CloudConfig, User};
    ///
    /// let config = CloudConfig::new().add_user(User::new("ops"));
    /// assert_eq!(config.to_yaml()?, "#cloud-config\nusers:\n  - default\n  - name: ops\n");
    /// # Ok::<(), cloudinit_types::WriteError>(())
    /// ```
    #[must_use]
    pub fn add_user<Shape>(self, users: impl Argument<Vec<UserEntry>, Shape>) -> Self {
        self.users_after(&[UserEntry::Default], users)
    }

    /// Adds `users`, to a list that starts with `first` if there is none yet.
    fn users_after<Shape>(
        mut self,
        first: &[UserEntry],
        users: impl Argument<Vec<UserEntry>, Shape>,
    ) -> Self {
        let mut added = Vec::new();
        users.apply_to(&mut added);
        if !added.is_empty() {
            self.users.get_or_insert_with(|| first.to_vec()).extend(added);
        }
        self
    }

    /// The top-level keys that have a value, those of `extra` included. After fields have been
    /// taken out, this is what is left.
    pub fn keys(&self) -> impl Iterator<Item = &str> {
        let typed = Self::RECORD.keys.iter().zip(self.fields());
        let typed = typed.filter(|(_, (_, field))| field.is_set()).map(|(key, _)| key.name);
        typed.chain(self.extra.keys().map(|key| key.as_str().unwrap_or("a key that is not text")))
    }
}
