//! Ubuntu's server images of 22.04 and later.
//!
//! `livecd-rootfs` adds the groups `admin`, `lxd` and `netdev` in its `ubuntu-cpc` hooks. The default user and the
//! releases of cloud-init are from cloud-init's own `ubuntu/*` branches. The other accounts and the packages are those
//! that published listings of 22.04 and 24.04 have in common.

use super::debian_family::*;
use super::*;

#[rustfmt::skip]
pub(super) const OS: Os = Os {
    name: text("ubuntu"),
    base: text("ubuntu"),
    family: text("debian"),
    engine: Engine::CloudInit,
    ignition: None,
    oldest: Releases { cloud_init: Some(Release::new(24, 4)), ignition: None, afterburn: None },
    default_users: texts!["ubuntu"],
    default_user_groups: List::EMPTY,
    default_user_sudo: Some(Sudo::WithoutPassword),
    users: users![
        user("landscape", "/var/lib/landscape", NOLOGIN), user("syslog", "/nonexistent", NOLOGIN),
        user("tcpdump", "/nonexistent", NOLOGIN), user("tss", "/var/lib/tpm", "/bin/false"),
        user("uuidd", "/run/uuidd", NOLOGIN),
    ],
    groups: groups!["admin", "crontab", "landscape", "lxd", "netdev", "syslog", "tcpdump", "tss", "uuidd"],
    fixed_groups: List::EMPTY,
    sudo_groups: Map::of(const { &[(text("sudo"), Sudo::WithPassword), (text("admin"), Sudo::WithPassword)] }),
    sudo_asks_for_root_password: false,
    shells: SHELLS,
    sh_is_dash: true,
    programs: Inventory {
        present: texts![
            "apt", "apt-get", "awk", "bash", "cloud-init", "curl", "dpkg", "gzip", "ip", "iptables", "netplan",
            "openssl", "python3", "sed", "sfdisk", "ssh", "sudo", "systemctl", "tar", "update-ca-certificates",
            "useradd", "xz", "cryptsetup", "git", "lvm",
        ],
        absent: absent_programs![],
    },
    packages: Inventory {
        present: texts![
            "apparmor", "btrfs-progs", "ca-certificates", "cloud-init", "cryptsetup", "curl", "e2fsprogs", "git",
            "iptables", "less", "lvm2", "netplan.io", "open-iscsi", "openssh-server", "python3", "sudo", "xfsprogs",
        ],
        absent: ABSENT_PACKAGES,
    },
    package_manager: Some(text("apt")),
    network_manager: Some(text("netplan")),
    container_runtimes: List::EMPTY,
    filesystems: Inventory { present: texts!["btrfs", "ext3", "ext4", "swap", "xfs"], absent: List::EMPTY },
    has_selinux: false,
    time_daemons: TIME_DAEMONS,
    has_ntp_module: true,
    variants: List::EMPTY,
    ca_store: CA_STORE,
    has_ca_module: true,
    sshd_dropins: text("/etc/ssh/sshd_config.d"),
    // The drop-in is from the hook `052-ssh_authentication.chroot`.
    sshd_settings: sshd_settings! {
        "60-cloudimg-settings.conf" => map! { "PasswordAuthentication" => "no" },
        "sshd_config" => SSHD_SETTINGS,
    },
    has_ssh_socket: true,
    has_early_cloud_init: true,
    unit_aliases: UNIT_ALIASES,
    before_restart: Map::EMPTY,
    timezone_file: Some(text("/etc/timezone")),
    read_only: List::EMPTY,
    writable: List::EMPTY,
    files: texts![
        "/etc/fstab", "/etc/hostname", "/etc/hosts", "/etc/issue", "/etc/profile", "/etc/ssh/sshd_config",
        "/etc/sudoers",
    ],
    links: MERGED_USR,
    program_directory: text("/usr/local/bin"),
    ignition_setup: IgnitionSetup::UPSTREAM,
    afterburn: None,
    has_vmtoolsd: false,
    has_kernel_arguments: false,
    instead_of_packages: text("install them in a command, or render for cloud-init"),
};
