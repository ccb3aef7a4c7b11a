//! Debian 12 and 13.
//!
//! The packages and the default user are those that `debian-cloud-images` names in its `config_space`.
//! The accounts and aliases are those of the packages themselves.

use super::debian_family::*;
use super::*;

#[rustfmt::skip]
pub(super) const OS: Os = Os {
    name: text("debian"),
    base: text("debian"),
    family: text("debian"),
    engine: Engine::CloudInit,
    ignition: Some(Version::V3_3),
    oldest: Releases {
        cloud_init: Some(Release::new(22, 4)), ignition: Some(Release::new(2, 14)), afterburn: Some(Release::new(5, 7)),
    },
    default_users: texts!["debian", "admin"],
    default_user_groups: List::EMPTY,
    default_user_sudo: Some(Sudo::WithoutPassword),
    users: users![
        user("polkitd", "/", NOLOGIN), user("tcpdump", "/nonexistent", NOLOGIN), user("uuidd", "/run/uuidd", NOLOGIN),
    ],
    groups: groups!["polkitd", "tcpdump", "uuidd"],
    fixed_groups: List::EMPTY,
    sudo_groups: Map::of(const { &[(text("sudo"), Sudo::WithPassword)] }),
    sudo_asks_for_root_password: false,
    shells: SHELLS,
    sh_is_dash: true,
    programs: Inventory {
        present: texts![
            "apt", "apt-get", "awk", "bash", "cloud-init", "curl", "dpkg", "gzip", "ip", "iptables", "netplan",
            "openssl", "python3", "sed", "sfdisk", "ssh", "sudo", "systemctl", "tar", "update-ca-certificates",
            "useradd", "xz", "sgdisk", "socat",
        ],
        absent: absent_programs!["node", "npm", "pip", "pip3", "snap", "ufw"],
    },
    packages: Inventory {
        present: texts![
            "apparmor", "ca-certificates", "cloud-init", "curl", "e2fsprogs", "gdisk", "iptables", "less", "nano",
            "netplan.io", "openssh-server", "python3", "socat", "sudo", "unattended-upgrades", "vim", "xz-utils",
            "zstd",
        ],
        absent: ABSENT_PACKAGES,
    },
    package_manager: Some(text("apt")),
    network_manager: Some(text("netplan")),
    container_runtimes: List::EMPTY,
    filesystems: Inventory { present: texts!["ext3", "ext4", "swap"], absent: texts!["btrfs", "xfs"] },
    has_selinux: false,
    time_daemons: TIME_DAEMONS,
    has_ntp_module: true,
    variants: list![
        Variant { platforms: texts!["aws"],
            default_users: texts!["admin"], time_daemons: TIME_DAEMONS, programs: List::EMPTY },
        Variant { platforms: GENERIC_PLATFORMS,
            default_users: texts!["debian"], time_daemons: TIME_DAEMONS, programs: List::EMPTY },
    ],
    ca_store: CA_STORE,
    has_ca_module: true,
    sshd_dropins: text("/etc/ssh/sshd_config.d"),
    sshd_settings: sshd_settings! { "sshd_config" => SSHD_SETTINGS },
    has_ssh_socket: false,
    has_early_cloud_init: true,
    unit_aliases: UNIT_ALIASES,
    before_restart: Map::EMPTY,
    timezone_file: Some(text("/etc/timezone")),
    read_only: List::EMPTY,
    writable: List::EMPTY,
    files: texts![
        "/etc/bash.bashrc", "/etc/default/locale", "/etc/default/ssh", "/etc/default/useradd", "/etc/environment",
        "/etc/fstab", "/etc/hostname", "/etc/hosts", "/etc/issue", "/etc/issue.net", "/etc/locale.conf",
        "/etc/localtime", "/etc/login.defs", "/etc/motd", "/etc/nsswitch.conf", "/etc/profile", "/etc/resolv.conf",
        "/etc/shells", "/etc/ssh/ssh_config", "/etc/ssh/sshd_config", "/etc/sudoers", "/etc/systemd/journald.conf",
        "/etc/systemd/logind.conf", "/etc/systemd/system.conf", "/root/.bashrc", "/root/.profile",
    ],
    links: MERGED_USR,
    program_directory: text("/usr/local/bin"),
    ignition_setup: IgnitionSetup::UPSTREAM,
    afterburn: Some(Afterburn::UPSTREAM),
    has_vmtoolsd: false,
    has_kernel_arguments: false,
    instead_of_packages: text("install them in a command, or render for cloud-init"),
};
