//! Red Hat Enterprise Linux 8.10, 9.4 and later, and its rebuilds.
//!
//! The accounts, packages, sudoers and `cloud.cfg` are those that osbuild's `manifest-db` records of the images of
//! RHEL 8.10 to 10.0 and CentOS Stream 9 and 10, without what a rebuild may lack. The rebuilds' default users are from
//! `rocky-linux/kickstarts` and `AlmaLinux/cloud-images`.

use super::fedora_family::*;
use super::*;

#[rustfmt::skip]
pub(super) const RHEL: Os = rebuild(
    "rhel",
    texts!["cloud-user", "ec2-user", "rocky", "almalinux", "centos", "fedora", "opc"],
    list![
        variant(texts!["aws"], texts!["ec2-user", "rocky", "centos", "fedora"]),
        variant(GENERIC_PLATFORMS, texts!["cloud-user", "rocky", "almalinux", "centos", "fedora"]),
    ],
);

pub(super) const ROCKY: Os = rebuild("rocky", texts!["rocky"], List::EMPTY);

#[rustfmt::skip]
pub(super) const ALMALINUX: Os = rebuild(
    "almalinux",
    texts!["almalinux", "ec2-user", "opc"],
    list![
        variant(texts!["aws"], texts!["ec2-user"]),
        variant(texts!["oracle"], texts!["opc"]),
        variant(GENERIC_PLATFORMS, texts!["almalinux"]),
    ],
);

const fn variant(platforms: List, default_users: List) -> Variant {
    Variant { platforms, default_users, time_daemons: list![CHRONYD], programs: List::EMPTY }
}

#[rustfmt::skip]
const fn rebuild(name: &'static str, default_users: List, variants: List<Variant>) -> Os {
    Os {
        name: text(name),
        base: text(name),
        family: text("fedora"),
        engine: Engine::CloudInit,
        ignition: None,
        oldest: Releases { cloud_init: Some(Release::new(23, 4)), ignition: None, afterburn: None },
        default_users,
        default_user_groups: List::EMPTY,
        default_user_sudo: Some(Sudo::WithoutPassword),
        users: users![],
        groups: groups!["utempter"],
        fixed_groups: List::EMPTY,
        sudo_groups: SUDO_GROUPS,
        sudo_asks_for_root_password: false,
        shells: SHELLS,
        sh_is_dash: false,
        programs: Inventory {
            present: texts![
                "awk", "bash", "cloud-init", "curl", "dnf", "gzip", "ip", "openssl", "restorecon", "rpm", "sed",
                "setenforce", "sfdisk", "ssh", "sudo", "systemctl", "update-ca-trust", "useradd", "xz", "nmcli", "yum",
            ],
            absent: absent_programs![],
        },
        packages: Inventory {
            present: texts![
                "NetworkManager", "ca-certificates", "chrony", "cloud-init", "e2fsprogs", "openssh-server", "openssl",
                "policycoreutils", "sudo", "xfsprogs",
            ],
            absent: ABSENT_PACKAGES,
        },
        package_manager: Some(text("dnf")),
        network_manager: Some(text("NetworkManager")),
        container_runtimes: List::EMPTY,
        filesystems: Inventory { present: texts!["ext3", "ext4", "swap", "xfs"], absent: texts!["btrfs"] },
        has_selinux: true,
        time_daemons: list![CHRONYD],
        // Before 24.2 on AlmaLinux and 24.4 on Rocky Linux, the module fails for want of a template.
        has_ntp_module: false,
        variants,
        ca_store: CA_STORE,
        // cloud-init skips the module before 24.2 on AlmaLinux, 25.2 on CentOS Stream and 26.1 on Rocky Linux.
        has_ca_module: false,
        sshd_dropins: text("/etc/ssh/sshd_config.d"),
        // Release 8 reads no drop-ins, and has these in its main file.
        sshd_settings: sshd_settings! { "50-cloud-init.conf" => SSHD_CLOUD_INIT, "50-redhat.conf" => SSHD_SETTINGS },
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
    }
}
