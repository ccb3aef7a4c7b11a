//! The systems that are known by name.

use ignition_types::Version;

use super::TimeDaemon::{self, ChronySources, Ntpd, Timesyncd};
use super::{Afterburn, CaStore, Engine, Os, Variant};

const CHRONYD: TimeDaemon =
    TimeDaemon::Chrony { unit: "chronyd.service", config: "/etc/chrony.conf" };

const DEBIAN_TIME_DAEMONS: &[TimeDaemon] =
    &[TimeDaemon::Chrony { unit: "chrony.service", config: "/etc/chrony/chrony.conf" }, Timesyncd];
const RED_HAT_CA_STORE: CaStore = CaStore {
    directory: "/etc/pki/ca-trust/source/anchors",
    extension: "crt",
    refresh: Some("update-ca-trust"),
};
const AFTERBURN: Afterburn = Afterburn {
    unit: "afterburn.service",
    file: "/run/metadata/afterburn",
    prefix: "AFTERBURN_",
    renames: &[],
};
const SSHD_DROPINS: &str = "/etc/ssh/sshd_config.d";
const MERGED_USR: &[(&str, &str)] =
    &[("/bin", "/usr/bin"), ("/sbin", "/usr/sbin"), ("/lib", "/usr/lib"), ("/lib64", "/usr/lib64")];
const BESIDE_AWS: &[&str] =
    &["azure", "gcp", "openstack", "digitalocean", "hetzner", "vsphere", "proxmox"];
const SMALLER_PLATFORMS: &[&str] = BESIDE_AWS.split_at(2).1;

#[rustfmt::skip]
const COREOS_FIXED_GROUPS: &[&str] = &[
    "bin", "daemon", "sys", "tty", "disk", "lp", "mem", "kmem", "cdrom", "mail", "man", "dialout", "floppy", "games",
    "tape", "video", "ftp", "lock", "audio", "nobody", "users", "ssh_keys", "polkitd", "etcd", "dip", "sssd", "kube",
    "chrony", "tcpdump", "ceph", "input", "kvm", "render", "utmp", "dbus", "sshd", "systemd-network", "systemd-resolve",
];

#[rustfmt::skip]
const FLATCAR_FIXED_GROUPS: &[&str] = &[
    "bin", "daemon", "sys", "adm", "tty", "disk", "lp", "mem", "kmem", "floppy", "news", "uucp", "man", "console",
    "audio", "cdrom", "tape", "video", "input", "lock", "render", "kvm", "cdrw", "usb", "users", "messagebus", "syslog",
    "ntp", "sshd", "tcpdump", "dhcp", "etcd", "polkitd", "systemd-network", "systemd-resolve", "dialout", "portage",
    "tss", "sgx", "utmp", "nogroup", "nobody",
];

#[rustfmt::skip]
const DEBIAN_USERS: &[&str] = &[
    "root", "daemon", "bin", "sys", "sync", "games", "man", "lp", "mail", "news", "uucp", "proxy", "www-data",
    "backup", "list", "irc", "_apt", "nobody", "systemd-network", "messagebus", "sshd",
];

#[rustfmt::skip]
const DEBIAN_GROUPS: &[&str] = &[
    "root", "daemon", "bin", "sys", "adm", "tty", "disk", "lp", "mail", "news", "uucp", "man", "proxy", "kmem",
    "dialout", "fax", "voice", "cdrom", "floppy", "tape", "sudo", "audio", "dip", "www-data", "backup", "operator",
    "list", "irc", "src", "shadow", "utmp", "video", "sasl", "plugdev", "staff", "games", "users", "nogroup",
    "systemd-journal", "systemd-network", "messagebus", "_ssh",
];

#[rustfmt::skip]
const COREOS_FILES: &[&str] = &[
    "/etc/bashrc", "/etc/chrony.conf", "/etc/containers/policy.json", "/etc/containers/registries.conf", "/etc/default/useradd",
    "/etc/environment", "/etc/hosts", "/etc/issue", "/etc/login.defs", "/etc/motd", "/etc/nsswitch.conf", "/etc/profile",
    "/etc/selinux/config", "/etc/shells", "/etc/ssh/ssh_config", "/etc/ssh/sshd_config", "/etc/sudoers", "/etc/sysconfig/chronyd",
];

#[rustfmt::skip]
const FLATCAR_FILES: &[&str] = &[
    "/etc/flatcar/update.conf", "/etc/hosts", "/etc/issue", "/etc/localtime", "/etc/login.defs", "/etc/motd", "/etc/nsswitch.conf",
    "/etc/ntp.conf", "/etc/profile", "/etc/resolv.conf", "/etc/selinux/config", "/etc/shells", "/etc/ssh/ssh_config",
    "/etc/ssh/sshd_config", "/etc/sudoers", "/home/core/.bash_profile", "/home/core/.bashrc",
];

#[rustfmt::skip]
const DEBIAN_FILES: &[&str] = &[
    "/etc/bash.bashrc", "/etc/default/locale", "/etc/default/ssh", "/etc/default/useradd", "/etc/environment", "/etc/fstab",
    "/etc/hostname", "/etc/hosts", "/etc/issue", "/etc/issue.net", "/etc/locale.conf", "/etc/localtime", "/etc/login.defs", "/etc/motd",
    "/etc/nsswitch.conf", "/etc/profile", "/etc/resolv.conf", "/etc/shells", "/etc/ssh/ssh_config", "/etc/ssh/sshd_config",
    "/etc/sudoers", "/etc/systemd/journald.conf", "/etc/systemd/logind.conf", "/etc/systemd/system.conf", "/root/.bashrc", "/root/.profile",
];

impl Os {
    /// Every system that is known by name.
    pub const ALL: &[Self] = &[
        Self::FEDORA_COREOS,
        Self::RHCOS,
        Self::FLATCAR,
        Self::UBUNTU,
        Self::DEBIAN,
        Self::RHEL,
        Self::AMAZON_LINUX,
    ];

    /// Fedora CoreOS.
    pub const FEDORA_COREOS: Self = Self {
        name: "fedora-coreos",
        engine: Engine::Ignition,
        ignition: Some(Version::V3_4),
        default_users: &["core"],
        // The user's groups come from a config of the image, which Ignition merges with ours.
        default_user_groups: &[],
        users: &["root"],
        groups: &["root", "adm", "wheel", "sudo", "systemd-journal", "docker"],
        fixed_groups: COREOS_FIXED_GROUPS,
        time_daemons: &[CHRONYD],
        has_ntp_module: false,
        variants: &[],
        ca_store: CaStore { refresh: None, ..RED_HAT_CA_STORE },
        has_ca_module: false,
        sshd_dropins: SSHD_DROPINS,
        timezone_file: None,
        read_only: &["/"],
        writable: &["/etc", "/var"],
        files: COREOS_FILES,
        links: &[
            ("/home", "/var/home"),
            ("/mnt", "/var/mnt"),
            ("/opt", "/var/opt"),
            ("/root", "/var/roothome"),
            ("/srv", "/var/srv"),
            ("/usr/local", "/var/usrlocal"),
            ("/usr/tmp", "/var/tmp"),
        ],
        programs: "/usr/local/bin",
        afterburn: Some(AFTERBURN),
        has_kernel_arguments: true,
        instead_of_packages: "run the software as a container, or layer it with `rpm-ostree install` in a command",
    };

    /// Red Hat Enterprise Linux CoreOS.
    pub const RHCOS: Self = Self {
        name: "rhcos",
        ignition: Some(Version::V3_2),
        groups: &["root", "adm", "wheel", "sudo", "systemd-journal"],
        ..Self::FEDORA_COREOS
    };

    /// Flatcar Container Linux.
    pub const FLATCAR: Self = Self {
        name: "flatcar",
        ignition: Some(Version::V3_3),
        default_user_groups: &["wheel", "docker", "systemd-journal"],
        groups: &["root", "wheel", "sudo", "systemd-journal", "docker"],
        fixed_groups: FLATCAR_FIXED_GROUPS,
        time_daemons: &[Timesyncd, Ntpd, ChronySources],
        // Releases before 3975 run timesyncd everywhere.
        variants: &[
            Variant {
                platforms: &["aws", "gcp"],
                default_users: &["core"],
                time_daemons: &[Timesyncd, Ntpd],
            },
            Variant {
                platforms: &["azure"],
                default_users: &["core"],
                time_daemons: &[Timesyncd, ChronySources],
            },
            Variant {
                platforms: SMALLER_PLATFORMS,
                default_users: &["core"],
                time_daemons: &[Timesyncd],
            },
        ],
        ca_store: CaStore {
            directory: "/etc/ssl/certs",
            extension: "pem",
            refresh: Some("update-ca-certificates"),
        },
        read_only: &["/usr"],
        writable: &["/usr/share/oem"],
        files: FLATCAR_FILES,
        links: MERGED_USR,
        programs: "/opt/bin",
        afterburn: Some(Afterburn {
            unit: "coreos-metadata.service",
            file: "/run/metadata/coreos",
            prefix: "COREOS_",
            renames: &[("AWS_", "EC2_"), ("GCP_", "GCE_")],
        }),
        instead_of_packages: "run the software as a container, or add a system extension",
        ..Self::FEDORA_COREOS
    };

    /// Ubuntu.
    pub const UBUNTU: Self = Self {
        name: "ubuntu",
        ignition: None,
        default_users: &["ubuntu"],
        variants: &[],
        afterburn: None,
        ..Self::DEBIAN
    };

    /// Debian, which packages Ignition and Afterburn too.
    pub const DEBIAN: Self = Self {
        name: "debian",
        engine: Engine::CloudInit,
        ignition: Some(Version::V3_3),
        default_users: &["debian", "admin"],
        default_user_groups: &[],
        users: DEBIAN_USERS,
        groups: DEBIAN_GROUPS,
        fixed_groups: &[],
        time_daemons: DEBIAN_TIME_DAEMONS,
        has_ntp_module: true,
        variants: &[
            Variant {
                platforms: &["aws"],
                default_users: &["admin"],
                time_daemons: DEBIAN_TIME_DAEMONS,
            },
            Variant {
                platforms: BESIDE_AWS,
                default_users: &["debian"],
                time_daemons: DEBIAN_TIME_DAEMONS,
            },
        ],
        ca_store: CaStore {
            directory: "/usr/local/share/ca-certificates",
            extension: "crt",
            refresh: Some("update-ca-certificates"),
        },
        has_ca_module: true,
        sshd_dropins: SSHD_DROPINS,
        timezone_file: Some("/etc/timezone"),
        read_only: &[],
        writable: &[],
        files: DEBIAN_FILES,
        links: MERGED_USR,
        programs: "/usr/local/bin",
        afterburn: Some(AFTERBURN),
        has_kernel_arguments: false,
        instead_of_packages: "install them in a command, or render for cloud-init",
    };

    /// Red Hat Enterprise Linux and its rebuilds.
    pub const RHEL: Self = Self {
        name: "rhel",
        default_users: &["cloud-user", "ec2-user", "rocky", "almalinux", "centos", "fedora"],
        users: &["root"],
        groups: &["root", "adm", "wheel", "systemd-journal", "users"],
        time_daemons: &[CHRONYD],
        variants: &[
            Variant {
                platforms: &["aws"],
                default_users: &["ec2-user", "rocky", "centos", "fedora"],
                time_daemons: &[CHRONYD],
            },
            Variant {
                platforms: BESIDE_AWS,
                default_users: &["cloud-user", "rocky", "almalinux", "centos", "fedora"],
                time_daemons: &[CHRONYD],
            },
        ],
        ca_store: RED_HAT_CA_STORE,
        files: &[
            "/etc/fstab",
            "/etc/hosts",
            "/etc/motd",
            "/etc/profile",
            "/etc/ssh/sshd_config",
            "/etc/sudoers",
        ],
        timezone_file: None,
        ..Self::UBUNTU
    };

    /// Amazon Linux 2023.
    pub const AMAZON_LINUX: Self = Self {
        name: "amazon-linux",
        default_users: &["ec2-user"],
        has_ntp_module: false,
        variants: &[],
        has_ca_module: false,
        ..Self::RHEL
    };
}
