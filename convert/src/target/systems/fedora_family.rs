//! What Fedora and the cloud-init systems that derive from it get from Fedora's packages.

use super::*;

/// The users of `setup`, `chrony`, `dbus`, `openssh-server` and `systemd`, and then these.
///
/// The primary group of `halt`, `operator`, `shutdown` and `sync` is root's.
#[rustfmt::skip]
macro_rules! users {
    ($($more:expr),* $(,)?) => {
        list![
            user("root", "/root", "/bin/bash"), user("bin", "/bin", NOLOGIN), user("daemon", "/sbin", NOLOGIN),
            user("adm", "/var/adm", NOLOGIN), user("lp", "/var/spool/lpd", NOLOGIN),
            user("sync", "/sbin", "/bin/sync"), user("shutdown", "/sbin", "/sbin/shutdown"),
            user("halt", "/sbin", "/sbin/halt"), user("mail", "/var/spool/mail", NOLOGIN),
            unused("operator", "/root", NOLOGIN), unused("games", "/usr/games", NOLOGIN),
            user("ftp", "/var/ftp", NOLOGIN), user("nobody", "/", NOLOGIN), user("chrony", "/var/lib/chrony", NOLOGIN),
            user("dbus", "/", NOLOGIN), user("sshd", "/usr/share/empty.sshd", NOLOGIN),
            user("systemd-coredump", "/", NOLOGIN),
            $($more),*
        ]
    };
}

/// The groups of those packages, and then these.
#[rustfmt::skip]
macro_rules! groups {
    ($($more:expr),* $(,)?) => {
        texts![
            "root", "bin", "daemon", "sys", "adm", "tty", "disk", "lp", "mem", "kmem", "wheel", "cdrom", "mail",
            "man", "dialout", "floppy", "games", "tape", "video", "ftp", "lock", "audio", "users", "nobody", "utmp",
            "chrony", "dbus", "sshd", "systemd-coredump", "systemd-journal", "input", "kvm", "render",
            $($more),*
        ]
    };
}

pub(super) use {groups, users};

pub(super) const NOLOGIN: &str = "/sbin/nologin";
pub(super) const SHELLS: List = texts!["sh", "bash", "nologin", "false"];
pub(super) const SUDO_GROUPS: Map<Text, Sudo> =
    Map::of(const { &[(text("wheel"), Sudo::WithPassword)] });

pub(super) const CA_STORE: CaStore = CaStore {
    directory: text("/etc/pki/ca-trust/source/anchors"),
    extension: text("crt"),
    refresh: Some(text("update-ca-trust")),
};

#[rustfmt::skip]
pub(super) const FILES: List = texts![
    "/etc/fstab", "/etc/hosts", "/etc/motd", "/etc/profile", "/etc/ssh/sshd_config", "/etc/sudoers",
];

#[rustfmt::skip]
pub(super) const ABSENT_PROGRAMS: List = texts![
    "add-apt-repository", "apt", "apt-get", "apt-key", "crictl", "docker", "dpkg", "git", "netplan", "rpm-ostree",
    "snap", "transactional-update", "ufw", "update-ca-certificates", "update-grub", "zypper",
];

#[rustfmt::skip]
pub(super) const ABSENT_PACKAGES: List = texts!["containerd", "docker", "git", "httpd", "nginx"];
