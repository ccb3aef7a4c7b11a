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

/// The drop-in of `openssh-server`, as published listings of Fedora and of RHEL 9 show it.
#[rustfmt::skip]
pub(super) const SSHD_SETTINGS: Map = map! {
    "SyslogFacility" => "AUTHPRIV", "KbdInteractiveAuthentication" => "no", "GSSAPIAuthentication" => "yes",
    "GSSAPICleanupCredentials" => "no", "UsePAM" => "yes", "X11Forwarding" => "yes", "PrintMotd" => "no",
};

/// What the file of `crypto-policies` sets. The lists change with each release, so the policy's name stands for them.
#[rustfmt::skip]
pub(super) const SSHD_CRYPTO_POLICY: Map = map! {
    "Ciphers" => "DEFAULT", "MACs" => "DEFAULT", "KexAlgorithms" => "DEFAULT", "HostKeyAlgorithms" => "DEFAULT",
    "PubkeyAcceptedAlgorithms" => "DEFAULT",
};

/// What comes of `ssh_pwauth: false` in cloud-init's `cloud.cfg.tmpl`.
pub(super) const SSHD_CLOUD_INIT: Map = map! { "PasswordAuthentication" => "no" };

#[rustfmt::skip]
pub(super) const FILES: List = texts![
    "/etc/fstab", "/etc/hosts", "/etc/motd", "/etc/profile", "/etc/ssh/sshd_config", "/etc/sudoers",
];

/// The programs that none of their images has, and then these.
#[rustfmt::skip]
macro_rules! absent_programs {
    ($($more:expr),* $(,)?) => {
        texts![
            "add-apt-repository", "amazon-linux-extras", "apk", "apt", "apt-cache", "apt-get", "apt-key", "apt-mark",
            "containerd", "crictl", "ctr", "dash", "debconf-set-selections", "docker", "docker-compose", "dpkg",
            "dpkg-reconfigure", "fish", "flatcar-update", "git", "locale-gen", "locksmithctl", "netplan", "pacman",
            "rpm-ostree", "snap", "transactional-update", "ufw", "update-ca-certificates", "update-grub", "update-initramfs",
            "update-ssh-keys", "update_engine_client", "zypper",
            $($more),*
        ]
    };
}
pub(super) use absent_programs;

#[rustfmt::skip]
pub(super) const ABSENT_PACKAGES: List = texts!["containerd", "docker", "git", "httpd", "nginx"];
