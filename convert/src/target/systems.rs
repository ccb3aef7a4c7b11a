//! The systems that are known by name.

use ignition_types::Version;

use super::{Engine, Os, TimeDaemon};

const CHRONYD: TimeDaemon =
    TimeDaemon::Chrony { unit: "chronyd.service", config: "/etc/chrony.conf" };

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
        users: &["root"],
        groups: &["root", "adm", "wheel", "sudo", "systemd-journal", "docker"],
        time_daemons: &[CHRONYD],
        has_ntp_module: false,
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
        time_daemons: &[TimeDaemon::Timesyncd, TimeDaemon::Ntpd, TimeDaemon::ChronySources],
        ..Self::FEDORA_COREOS
    };

    /// Ubuntu.
    pub const UBUNTU: Self =
        Self { name: "ubuntu", ignition: None, default_users: &["ubuntu"], ..Self::DEBIAN };

    /// Debian, which packages Ignition too.
    pub const DEBIAN: Self = Self {
        name: "debian",
        engine: Engine::CloudInit,
        ignition: Some(Version::V3_3),
        default_users: &["debian", "admin"],
        users: DEBIAN_USERS,
        groups: DEBIAN_GROUPS,
        time_daemons: &[
            TimeDaemon::Chrony { unit: "chrony.service", config: "/etc/chrony/chrony.conf" },
            TimeDaemon::Timesyncd,
        ],
        has_ntp_module: true,
    };

    /// Red Hat Enterprise Linux and its rebuilds.
    pub const RHEL: Self = Self {
        name: "rhel",
        engine: Engine::CloudInit,
        ignition: None,
        default_users: &["cloud-user", "ec2-user", "rocky", "almalinux", "centos", "fedora"],
        users: &["root"],
        groups: &["root", "adm", "wheel", "systemd-journal", "users"],
        time_daemons: &[CHRONYD],
        has_ntp_module: true,
    };

    /// Amazon Linux 2023.
    pub const AMAZON_LINUX: Self = Self {
        name: "amazon-linux",
        default_users: &["ec2-user"],
        has_ntp_module: false,
        ..Self::RHEL
    };
}
