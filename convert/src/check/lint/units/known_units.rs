//! Units that images commonly have. The targets are those of systemd.special(7).

use super::unit::template_of;

/// Names that are long or plain enough for a near miss to be a mistake. It is sorted.
#[rustfmt::skip]
pub(super) const STANDARD: &[&str] = &[
    "NetworkManager-wait-online.service", "NetworkManager.service", "afterburn.service", "basic.target",
    "boot-complete.target", "cloud-config.service", "cloud-config.target", "cloud-final.service",
    "cloud-init-local.service", "cloud-init-network.service", "cloud-init.service", "cloud-init.target",
    "containerd.service", "coreos-metadata.service", "cryptsetup.target", "default.target", "docker.service",
    "docker.socket", "emergency.target", "first-boot-complete.target", "getty.target", "graphical.target",
    "kubelet.service", "local-fs-pre.target", "local-fs.target", "locksmithd.service", "multi-user.target",
    "network-online.target", "network-pre.target", "network.target", "nss-lookup.target", "nss-user-lookup.target",
    "paths.target", "poweroff.target", "reboot.target", "remote-fs-pre.target", "remote-fs.target", "rescue.target",
    "shutdown.target", "sockets.target", "swap.target", "sysinit.target", "systemd-journald.service",
    "systemd-modules-load.service", "systemd-networkd-wait-online.service", "systemd-networkd.service",
    "systemd-resolved.service", "systemd-sysctl.service", "systemd-sysext.service", "systemd-timesyncd.service",
    "systemd-udevd.service", "time-set.target", "time-sync.target", "timers.target", "umount.target",
    "update-engine.service", "zincati.service",
];

/// Further real names, which are near another or are short. It is sorted.
#[rustfmt::skip]
const OTHERS: &[&str] = &[
    "apt-daily-upgrade.service", "apt-daily.service", "certbot.service", "cloud-init-main.service", "cockpit.service",
    "containers.service", "dbus.service", "dnf-automatic-install.service", "dnf-automatic.service",
    "dnf-makecache.service", "dockerd.service", "e2scrub_all.service", "emergency.service", "final.target",
    "fstrim.service", "fwupd-refresh.service", "halt.target", "logrotate.service", "machines.target", "man-db.service",
    "motd-news.service", "network-manager.service", "network.service", "networking.service",
    "podman-auto-update.service", "podman.service", "rescue.service", "rpm-ostree-countme.service",
    "rpm-ostreed-automatic.service", "sleep.target", "slices.target", "suspend.target", "syslog.service",
    "syslog.target", "systemd-network-generator.service", "unattended-upgrades.service", "update-engine-stub.service",
];

/// Services that run on, and that have default dependencies on every system. It is sorted.
#[rustfmt::skip]
const DAEMONS: &[&str] = &[
    "apache2.service", "avahi-daemon.service", "caddy.service", "chrony.service", "chronyd.service",
    "containerd.service", "crio.service", "cron.service", "crond.service", "docker.service", "etcd-member.service",
    "etcd.service", "fail2ban.service", "haproxy.service", "httpd.service", "k3s-agent.service", "k3s.service",
    "kubelet.service", "locksmithd.service", "mariadb.service", "mysql.service", "nginx.service", "ntpd.service",
    "redis-server.service", "rke2-agent.service", "rke2-server.service", "rsyslog.service", "ssh.service",
    "sshd.service", "tailscaled.service", "update-engine.service", "zincati.service",
];

/// Services that run on, and that may start early.
#[rustfmt::skip]
const EARLY_DAEMONS: [&str; 7] = [
    "getty@.service", "serial-getty@.service", "systemd-journald.service", "systemd-networkd.service",
    "systemd-resolved.service", "systemd-timesyncd.service", "systemd-udevd.service",
];

pub(super) fn exists(name: &str) -> bool {
    [STANDARD, DAEMONS, OTHERS].iter().any(|names| names.binary_search(&name).is_ok())
}

/// Whether the service starts only after `basic.target`.
pub(super) fn is_ordinary(name: &str) -> bool {
    DAEMONS.binary_search(&name).is_ok()
}

/// Whether the service has an `ExecStart=`, and is no oneshot.
pub(super) fn is_daemon(name: &str) -> bool {
    is_ordinary(name) || EARLY_DAEMONS.contains(&template_of(name).as_deref().unwrap_or(name))
}

#[cfg(test)]
mod tests {
    use super::super::{known_keys, unit::TYPES};

    #[test]
    fn the_tables_are_sorted() {
        let sections = TYPES.iter().map(|(_, section)| *section).chain(["Unit", "Install"]);
        let keys = sections.flat_map(|section| known_keys::of(section).iter().copied());
        assert!(keys.chain([super::STANDARD, super::OTHERS, super::DAEMONS]).all(<[_]>::is_sorted));
    }
}
