//! What Debian and Ubuntu both get from Debian's packages.

use super::*;

/// The users of `base-passwd`, `apt`, `dbus`, `openssh-server` and `systemd`, and then these.
#[rustfmt::skip]
macro_rules! users {
    ($($more:expr),* $(,)?) => {
        list![
            user("root", "/root", "/bin/bash"), user("daemon", "/usr/sbin", NOLOGIN), user("bin", "/bin", NOLOGIN),
            user("sys", "/dev", NOLOGIN), user("sync", "/bin", "/bin/sync"), unused("games", "/usr/games", NOLOGIN),
            user("man", "/var/cache/man", NOLOGIN), user("lp", "/var/spool/lpd", NOLOGIN),
            user("mail", "/var/mail", NOLOGIN), unused("news", "/var/spool/news", NOLOGIN),
            unused("uucp", "/var/spool/uucp", NOLOGIN), user("proxy", "/bin", NOLOGIN),
            user("www-data", "/var/www", NOLOGIN), unused("backup", "/var/backups", NOLOGIN),
            unused("list", "/var/list", NOLOGIN), unused("irc", "/run/ircd", NOLOGIN),
            user("nobody", "/nonexistent", NOLOGIN), user("_apt", "/nonexistent", NOLOGIN),
            user("messagebus", "/nonexistent", NOLOGIN), user("sshd", "/run/sshd", NOLOGIN),
            user("systemd-network", "/", NOLOGIN), user("systemd-resolve", "/", NOLOGIN),
            $($more),*
        ]
    };
}

/// The groups of those packages, `openssh-client` and `udev`, and then these.
#[rustfmt::skip]
macro_rules! groups {
    ($($more:expr),* $(,)?) => {
        texts![
            "root", "daemon", "bin", "sys", "adm", "tty", "disk", "lp", "mail", "news", "uucp", "man", "proxy",
            "kmem", "dialout", "fax", "voice", "cdrom", "floppy", "tape", "sudo", "audio", "dip", "www-data",
            "backup", "operator", "list", "irc", "src", "shadow", "utmp", "video", "sasl", "plugdev", "staff",
            "games", "users", "nogroup", "messagebus", "_ssh", "systemd-journal", "systemd-network",
            "systemd-resolve", "input", "kvm", "render", "sgx",
            $($more),*
        ]
    };
}

pub(super) use {groups, users};

pub(super) const NOLOGIN: &str = "/usr/sbin/nologin";
pub(super) const SHELLS: List = texts!["sh", "bash", "dash", "rbash", "nologin", "false"];

pub(super) const TIME_DAEMONS: List<TimeDaemon> = list![
    TimeDaemon::Chrony { unit: text("chrony.service"), config: text("/etc/chrony/chrony.conf") },
    Timesyncd,
];

pub(super) const CA_STORE: CaStore = CaStore {
    directory: text("/usr/local/share/ca-certificates"),
    extension: text("crt"),
    refresh: Some(text("update-ca-certificates")),
};

/// The `sshd_config` of `openssh-server`, after its line that reads the drop-ins.
#[rustfmt::skip]
pub(super) const SSHD_SETTINGS: Map = map! {
    "KbdInteractiveAuthentication" => "no", "UsePAM" => "yes", "X11Forwarding" => "yes", "PrintMotd" => "no",
};

#[rustfmt::skip]
pub(super) const UNIT_ALIASES: Map = map! {
    "bind9.service" => "named.service", "chronyd.service" => "chrony.service", "iscsi.service" => "open-iscsi.service",
    "multipath-tools.service" => "multipathd.service", "mysql.service" => "mariadb.service",
    "mysqld.service" => "mariadb.service", "nmb.service" => "nmbd.service", "ntp.service" => "ntpsec.service",
    "ntpd.service" => "ntpsec.service", "redis.service" => "redis-server.service",
    "smartd.service" => "smartmontools.service", "smb.service" => "smbd.service", "sshd.service" => "ssh.service",
    "syslog.service" => "rsyslog.service",
};

/// The programs that none of their images has, and then these.
#[rustfmt::skip]
macro_rules! absent_programs {
    ($($more:expr),* $(,)?) => {
        texts![
            "amazon-linux-extras", "apk", "bootc", "containerd", "crictl", "ctr", "dnf", "docker", "docker-compose",
            "firewall-cmd", "fish", "flatcar-update", "grubby", "locksmithctl", "nmcli", "pacman", "podman", "restorecon",
            "rpm", "rpm-ostree", "semanage", "setenforce", "setsebool", "transactional-update", "update-ca-trust",
            "update-ssh-keys", "update_engine_client", "yum", "yum-config-manager", "zsh", "zypper",
            $($more),*
        ]
    };
}
pub(super) use absent_programs;

#[rustfmt::skip]
pub(super) const ABSENT_PACKAGES: List = texts![
    "containerd", "docker.io", "firewalld", "ifupdown", "network-manager", "nginx", "podman", "policycoreutils",
];
