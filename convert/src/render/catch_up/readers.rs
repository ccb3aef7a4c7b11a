//! Which service of the image reads a file when it starts.

use bootstrap_model::UnitName;

use self::Arrival::{AfterLogin, BeforeLogin, BeforeServices};
use super::{is_among, place_of};

/// When in the first boot a file is in place.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Arrival {
    /// After the network is up, but before any ordinary service starts.
    BeforeServices,
    /// After ordinary services may have started, but before sshd.
    BeforeLogin,
    /// After the services that images usually have.
    AfterLogin,
    /// After every service, those of packages too.
    Last,
}

/// The places of a daemon's files, the first arrival that is too late for it, and its names on one
/// system or another.
#[rustfmt::skip]
const DAEMONS: &[(&[&str], Arrival, &[&str])] = &[
    (&["nftables.conf", "nftables", "sysconfig/nftables.conf"], BeforeServices, &["nftables"]),
    (&["iptables"], BeforeServices, &["netfilter-persistent"]),
    (&["sysconfig/iptables"], BeforeServices, &["iptables"]),
    (&["sysconfig/ip6tables"], BeforeServices, &["ip6tables"]),
    (&["ufw", "default/ufw"], BeforeServices, &["ufw"]),
    (&["firewalld"], BeforeServices, &["firewalld"]),
    (&["multipath.conf", "multipath"], BeforeServices, &["multipathd"]),
    (&["chrony", "chrony.conf", "chrony.d", "chrony.keys", "default/chrony", "sysconfig/chronyd"], BeforeLogin, &["chrony", "chronyd"]),
    (&["ntp.conf", "ntpsec"], BeforeLogin, &["ntpd", "ntpsec"]),
    (&["rsyslog.conf", "rsyslog.d"], BeforeLogin, &["rsyslog"]),
    (&["containerd"], BeforeLogin, &["containerd"]),
    (&["docker", "default/docker", "sysconfig/docker"], BeforeLogin, &["docker"]),
    (&["crio"], BeforeLogin, &["crio"]),
    (&["iscsi"], BeforeLogin, &["iscsid"]),
    (&["sssd"], BeforeLogin, &["sssd"]),
    (&["tuned"], BeforeLogin, &["tuned"]),
    (&["ssh", "default/ssh", "sysconfig/sshd"], AfterLogin, &["ssh", "sshd"]),
    (&["crontab", "cron.d", "default/cron", "sysconfig/crond", "/var/spool/cron"], AfterLogin, &["cron", "crond"]),
    (&["bind", "named.conf"], Arrival::Last, &["named"]),
    (&["exports", "exports.d", "nfs.conf"], Arrival::Last, &["nfs-server"]),
    (&["mysql", "my.cnf", "my.cnf.d"], Arrival::Last, &["mariadb", "mysql", "mysqld"]),
    (&["redis"], Arrival::Last, &["redis", "redis-server"]),
    (&["samba"], Arrival::Last, &["smb", "smbd"]),
    (&["snmp"], Arrival::Last, &["snmpd"]),
];

/// Folders of `/etc` that are not named after a service which could take a restart.
const NO_DAEMONS: [&str; 7] =
    ["cloud", "containers", "hostname", "kubernetes", "network", "ssl", "systemd"];

/// The services that may have started without the file at `path`.
pub(super) fn of(path: &str, arrival: Arrival) -> Vec<String> {
    let place = place_of(path);
    let names = match DAEMONS.iter().find(|(places, ..)| is_among(place, places)) {
        Some((_, too_late, names)) if arrival >= *too_late => names.to_vec(),
        None if arrival == Arrival::Last => Vec::from_iter(namesake(path)),
        _ => Vec::new(),
    };
    let services = names.into_iter().map(|name| format!("{name}.service"));
    services.filter(|name| UnitName::new(name.as_str()).is_ok_and(|it| !it.is_template())).collect()
}

/// By custom `nginx.service` reads `/etc/nginx`, `/etc/nginx.conf`, `/etc/nginx.d` and `/etc/default/nginx`.
fn namesake(path: &str) -> Option<&str> {
    let place = path.strip_prefix("/etc/")?;
    let place =
        ["default/", "sysconfig/"].iter().find_map(|it| place.strip_prefix(it)).unwrap_or(place);
    place.split(['/', '.']).next().filter(|name| !NO_DAEMONS.contains(name))
}
