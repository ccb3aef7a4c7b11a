//! Amazon Linux 2023.
//!
//! The packages are those that Amazon's user guide lists for both the standard and the minimal AMI. The accounts are
//! those of these packages, as published listings show them. The default user is from cloud-init's `cloud.cfg.tmpl`.

use super::fedora_family::*;
use super::*;

#[rustfmt::skip]
pub(super) const OS: Os = Os {
    name: text("amazon-linux"),
    base: text("amazon-linux"),
    family: text("fedora"),
    engine: Engine::CloudInit,
    ignition: None,
    oldest: Releases { cloud_init: Some(Release::new(22, 2)), ignition: None, afterburn: None },
    default_users: texts!["ec2-user"],
    default_user_groups: List::EMPTY,
    default_user_sudo: Some(Sudo::WithoutPassword),
    users: users![
        user("systemd-network", "/", NOLOGIN), user("systemd-oom", "/", NOLOGIN), user("systemd-resolve", "/", NOLOGIN),
        user("systemd-timesync", "/", NOLOGIN),
    ],
    groups: groups![
        "sgx", "ssh_keys", "systemd-network", "systemd-oom", "systemd-resolve", "systemd-timesync", "utempter",
    ],
    fixed_groups: List::EMPTY,
    sudo_groups: SUDO_GROUPS,
    sudo_asks_for_root_password: false,
    shells: SHELLS,
    sh_is_dash: false,
    programs: Inventory {
        present: texts![
            "awk", "bash", "cloud-init", "curl", "dnf", "gzip", "ip", "openssl", "restorecon", "rpm", "sed",
            "setenforce", "sfdisk", "ssh", "sudo", "systemctl", "update-ca-trust", "useradd", "xz", "aws", "jq",
            "networkctl", "python3", "sgdisk", "tar", "yum",
        ],
        absent: absent_programs!["crontab"],
    },
    packages: Inventory {
        present: texts![
            "awscli-2", "ca-certificates", "chrony", "cloud-init", "e2fsprogs", "openssh-server", "openssl",
            "policycoreutils", "sudo", "curl-minimal", "gdisk", "jq", "python3", "systemd-networkd", "tar",
            "xfsprogs",
        ],
        absent: ABSENT_PACKAGES,
    },
    package_manager: Some(text("dnf")),
    network_manager: Some(text("networkd")),
    container_runtimes: List::EMPTY,
    filesystems: Inventory { present: texts!["ext3", "ext4", "swap", "xfs"], absent: texts!["btrfs"] },
    has_selinux: true,
    time_daemons: list![CHRONYD],
    has_ntp_module: false,
    variants: List::EMPTY,
    ca_store: CA_STORE,
    has_ca_module: false,
    sshd_dropins: text("/etc/ssh/sshd_config.d"),
    sshd_settings: Map::EMPTY,
    has_ssh_socket: false,
    has_early_cloud_init: false,
    unit_aliases: Map::EMPTY,
    // Without this mark, chronyd's unit fails on a link that its first start has made.
    before_restart: map! { "chronyd.service" => "[ ! -d /run/chrony.d ] || touch /run/chrony.d/.configured" },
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
