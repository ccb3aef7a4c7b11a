//! Fedora Cloud 43 and later.
//!
//! The packages are from `teams/cloud` of `fedora-kiwi-descriptions`, and the default user from cloud-init's
//! `cloud.cfg.tmpl`. The accounts and sudoers are those that osbuild's `manifest-db` records of Fedora's images.

use super::fedora_family::*;
use super::*;

#[rustfmt::skip]
pub(super) const OS: Os = Os {
    name: text("fedora"),
    base: text("fedora"),
    family: text("fedora"),
    engine: Engine::CloudInit,
    ignition: None,
    oldest: Releases { cloud_init: Some(Release::new(25, 2)), ignition: None, afterburn: None },
    default_users: texts!["fedora"],
    default_user_groups: List::EMPTY,
    default_user_sudo: Some(Sudo::WithoutPassword),
    users: users![user("systemd-oom", "/", NOLOGIN), user("systemd-resolve", "/", NOLOGIN)],
    groups: groups!["sgx", "systemd-oom", "systemd-resolve"],
    fixed_groups: List::EMPTY,
    sudo_groups: SUDO_GROUPS,
    sudo_asks_for_root_password: false,
    shells: SHELLS,
    sh_is_dash: false,
    programs: Inventory {
        present: texts![
            "awk", "bash", "cloud-init", "curl", "dnf", "gzip", "ip", "openssl", "restorecon", "rpm", "sed",
            "setenforce", "sfdisk", "ssh", "sudo", "systemctl", "update-ca-trust", "useradd", "xz", "nmcli",
            "python3",
        ],
        absent: absent_programs![],
    },
    packages: Inventory {
        present: texts![
            "NetworkManager", "btrfs-progs", "ca-certificates", "chrony", "cloud-init", "e2fsprogs", "openssh-server",
            "openssl", "policycoreutils", "sudo", "python3",
        ],
        absent: ABSENT_PACKAGES,
    },
    package_manager: Some(text("dnf")),
    network_manager: Some(text("NetworkManager")),
    container_runtimes: List::EMPTY,
    filesystems: Inventory { present: texts!["btrfs", "ext3", "ext4", "swap"], absent: List::EMPTY },
    has_selinux: true,
    time_daemons: list![CHRONYD],
    // The module would restart `chrony.service`, which is `chronyd.service` here.
    has_ntp_module: false,
    variants: List::EMPTY,
    ca_store: CA_STORE,
    has_ca_module: true,
    sshd_dropins: text("/etc/ssh/sshd_config.d"),
    sshd_settings: sshd_settings! {
        "40-redhat-crypto-policies.conf" => SSHD_CRYPTO_POLICY,
        "50-cloud-init.conf" => SSHD_CLOUD_INIT,
        "50-redhat.conf" => SSHD_SETTINGS,
    },
    has_ssh_socket: false,
    has_early_cloud_init: false,
    unit_aliases: Map::EMPTY,
    before_restart: Map::EMPTY,
    timezone_file: None,
    read_only: List::EMPTY,
    writable: List::EMPTY,
    files: FILES,
    links: MERGED_USR,
    program_directory: text("/usr/local/bin"),
    ignition_setup: IgnitionSetup::UPSTREAM,
    afterburn: None,
    has_vmtoolsd: false,
    has_kernel_arguments: false,
    instead_of_packages: text("install them in a command, or render for cloud-init"),
};
