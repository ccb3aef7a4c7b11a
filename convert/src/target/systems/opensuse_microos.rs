//! openSUSE MicroOS and SLE Micro, in their images with Ignition from 2024 on.
//!
//! The facts are those of openSUSE Factory's packages: the image description `openSUSE-MicroOS`,
//! `patterns-microos`, `ignition` with its `README.SUSE`, `system-user-root`, `system-users`, `sudo`, `openssh`,
//! `ca-certificates` and `read-only-root-fs`. The spec is from SLE Micro's manual, in SUSE/doc-modular.

use super::*;
use crate::target::Subvolumes;

const NOLOGIN: &str = "/usr/sbin/nologin";

#[rustfmt::skip]
pub(super) const OS: Os = Os {
    name: text("opensuse-microos"),
    base: text("opensuse-microos"),
    family: text("suse"),
    engine: Engine::Ignition,
    ignition: Some(Version::V3_4),
    oldest: Releases { cloud_init: None, ignition: Some(Release::new(2, 17)), afterburn: None },
    default_users: List::EMPTY,
    default_user_groups: List::EMPTY,
    default_user_sudo: None,
    // Each package brings its own accounts, so there is no `bin`, `adm` or `wheel`.
    users: list![
        user("root", "/root", "/bin/bash"), user("chrony", "/var/lib/chrony", NOLOGIN),
        user("nobody", "/var/lib/nobody", NOLOGIN), user("sshd", "/var/lib/sshd", NOLOGIN),
    ],
    groups: texts![
        "root", "audio", "cdrom", "chrony", "dialout", "disk", "input", "kmem", "lock", "nobody", "nogroup", "render",
        "sgx", "shadow", "sshd", "systemd-journal", "tape", "trusted", "tty", "users", "utmp", "video",
    ],
    fixed_groups: List::EMPTY,
    sudo_groups: Map::EMPTY,
    sudo_asks_for_root_password: true,
    shells: texts!["sh", "bash", "nologin", "false"],
    sh_is_dash: false,
    programs: Inventory {
        present: texts![
            "awk", "bash", "btrfs", "chronyc", "curl", "find", "grep", "groupadd", "gzip", "hostname", "hostnamectl",
            "ip", "journalctl", "less", "modprobe", "nmcli", "ping", "restorecon", "rpm", "sed", "sh", "snapper", "ssh",
            "sudo", "sysctl", "systemctl", "timedatectl", "transactional-update", "update-ca-certificates", "useradd",
            "usermod", "vi", "zypper",
        ],
        absent: texts![
            "add-apt-repository", "amazon-linux-extras", "apk", "apt", "apt-cache", "apt-get", "apt-key", "apt-mark",
            "debconf-set-selections", "dnf", "dpkg", "dpkg-reconfigure", "flatcar-update", "grubby", "locale-gen",
            "locksmithctl", "netplan", "pacman", "rpm-ostree", "snap", "ufw", "update-ca-trust", "update-grub",
            "update-initramfs", "update-ssh-keys", "update_engine_client", "yum",
        ],
    },
    packages: Inventory {
        present: texts![
            "bash", "btrfsprogs", "ca-certificates", "ca-certificates-mozilla", "chrony", "curl", "dosfstools",
            "e2fsprogs", "gawk", "gzip", "iproute2", "iputils", "less", "NetworkManager", "openssh", "snapper", "sudo",
            "timezone", "transactional-update", "vim-small", "xfsprogs", "zypper",
        ],
        absent: List::EMPTY,
    },
    package_manager: Some(text("transactional-update")),
    network_manager: Some(text("NetworkManager")),
    // Only the ContainerHost images have podman.
    container_runtimes: List::EMPTY,
    // `dracut-kiwi-oem-repart` brings the programs for ext4 and XFS.
    filesystems: Inventory {
        present: texts!["btrfs", "ext3", "ext4", "swap", "vfat", "xfs"],
        absent: List::EMPTY,
    },
    has_selinux: true,
    time_daemons: list![CHRONYD],
    has_ntp_module: false,
    variants: List::EMPTY,
    ca_store: CaStore {
        directory: text("/etc/pki/trust/anchors"),
        extension: text("pem"),
        refresh: Some(text("update-ca-certificates")),
    },
    has_ca_module: false,
    sshd_dropins: text("/etc/ssh/sshd_config.d"),
    sshd_settings: Map::EMPTY,
    has_ssh_socket: false,
    has_early_cloud_init: false,
    unit_aliases: Map::EMPTY,
    before_restart: Map::EMPTY,
    timezone_file: None,
    read_only: texts!["/"],
    writable: texts!["/etc", "/home", "/opt", "/root", "/srv", "/usr/local", "/var"],
    // Most defaults, such as `sshd_config` and `sudoers`, are in `/usr/etc`.
    files: texts!["/etc/chrony.conf", "/etc/fstab", "/etc/selinux/config", "/etc/vconsole.conf"],
    links: MERGED_USR,
    program_directory: text("/usr/local/bin"),
    ignition_setup: IgnitionSetup {
        boot_disk: None,
        boot_partitions: Map::EMPTY,
        is_boot_disk_in_use: false,
        // The initramfs mounts only `/etc`, `/root` and `/var`.
        subvolumes: Some(Subvolumes {
            device: text("/dev/disk/by-label/ROOT"),
            mounts: map! { "/home" => "/@/home", "/opt" => "/@/opt", "/srv" => "/@/srv", "/usr/local" => "/@/usr/local" },
        }),
        keys_file: text(".ssh/authorized_keys"),
        runs_preset_as_commands: true,
        reads_spec2: false,
    },
    afterburn: None,
    has_vmtoolsd: true,
    // Its helper changes only `/etc/default/grub`, which the images with `sdbootutil` do not read.
    has_kernel_arguments: false,
    instead_of_packages: text("run the software as a container, or install it with `transactional-update pkg install` in a command that ends in `reboot`"),
};
