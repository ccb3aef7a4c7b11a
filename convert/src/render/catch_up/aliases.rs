//! Second names of the image's units. Neither a preset nor a mask reaches a unit by such a name.

use crate::Os;

/// What Debian's packages name with `Alias=`, and the unit that each stands for.
const DEBIAN_ALIASES: [(&str, &str); 14] = [
    ("bind9.service", "named.service"),
    ("chronyd.service", "chrony.service"),
    ("iscsi.service", "open-iscsi.service"),
    ("multipath-tools.service", "multipathd.service"),
    ("mysql.service", "mariadb.service"),
    ("mysqld.service", "mariadb.service"),
    ("nmb.service", "nmbd.service"),
    ("ntp.service", "ntpsec.service"),
    ("ntpd.service", "ntpsec.service"),
    ("redis.service", "redis-server.service"),
    ("smartd.service", "smartmontools.service"),
    ("smb.service", "smbd.service"),
    ("sshd.service", "ssh.service"),
    ("syslog.service", "rsyslog.service"),
];

/// The unit that `name` is an alias of on this system.
pub(crate) fn aliased_by(name: &str, os: &Os) -> Option<&'static str> {
    let (_, unit) = DEBIAN_ALIASES.iter().find(|(alias, _)| *alias == name)?;
    is_like_debian(os).then_some(*unit)
}

pub(crate) fn is_like_debian(os: &Os) -> bool {
    [Os::DEBIAN.name, Os::UBUNTU.name].contains(&os.name)
}
