//! Names that a daemon passes over when it reads a directory.

use super::{Fault, Place};
use crate::check::lint::later::Later;
use crate::check::lint::text::is_template;
use crate::check::lint::view::{File, View};

#[rustfmt::skip]
const UNIT_TYPES: &[&str] = &[
    "service", "socket", "timer", "target", "mount", "automount", "swap", "path", "slice", "scope", "device",
];
const QUADLETS: &[&str] =
    &["container", "volume", "network", "kube", "image", "build", "pod", "artifact"];
const CONF: &[&str] = &["conf"];

/// The endings of copies, templates and keys, which nobody expects a daemon to load.
#[rustfmt::skip]
const COMPANIONS: &[&str] = &[
    "backup", "bak", "disable", "disabled", "dist", "env", "example", "in", "inactive", "j2", "jinja", "key", "md",
    "off", "old", "orig", "sample", "save", "template", "tmp", "tmpl", "tpl",
];

/// What reads a directory, and the extensions that it takes. `""` stands for a name without a dot.
struct Reader(&'static str, &'static [&'static str]);

/// Each is from the reader's manual page, or from the line of its main file that includes the directory.
fn reader(directory: &str) -> Option<Reader> {
    Some(match directory {
        "ssh/sshd_config.d" => Reader("sshd", CONF),
        "ssh/ssh_config.d" => Reader("ssh", CONF),
        "sysctl.d" | "modules-load.d" | "tmpfiles.d" | "sysusers.d" | "binfmt.d"
        | "environment.d" => Reader("systemd", CONF),
        "systemd/system-preset" | "systemd/user-preset" => Reader("systemd", &["preset"]),
        "modprobe.d" => Reader("modprobe", &["conf", "alias"]),
        "udev/rules.d" => Reader("udev", &["rules"]),
        "udev/hwdb.d" => Reader("udev", &["hwdb"]),
        "security/limits.d" => Reader("PAM", CONF),
        "containers/registries.conf.d" | "containers/containers.conf.d" => Reader("podman", CONF),
        "dracut.conf.d" => Reader("dracut", CONF),
        "ld.so.conf.d" => Reader("ldconfig", CONF),
        "profile.d" => Reader("a login shell", &["sh", "csh", "zsh", "fish", "local"]),
        "NetworkManager/conf.d" => Reader("NetworkManager", CONF),
        "netplan" => Reader("netplan", &["yaml"]),
        "apt/sources.list.d" => Reader("apt", &["list", "sources"]),
        "apt/preferences.d" => Reader("apt", &["pref", ""]),
        "apt/apt.conf.d" => Reader("apt", &["conf", ""]),
        "apt/trusted.gpg.d" => Reader("apt", &["asc", "gpg"]),
        "cloud/cloud.cfg.d" => Reader("cloud-init", &["cfg"]),
        "default/grub.d" => Reader("GRUB", &["cfg"]),
        "zincati/config.d" => Reader("Zincati", &["toml"]),
        "chrony/conf.d" => Reader("chrony", CONF),
        "chrony/sources.d" => Reader("chrony", &["sources"]),
        "rsyslog.d" => Reader("rsyslog", CONF),
        "audit/rules.d" => Reader("augenrules", &["rules"]),
        "polkit-1/rules.d" => Reader("polkit", &["rules"]),
        "fail2ban/jail.d" => Reader("fail2ban", &["conf", "local"]),
        _ if directory.starts_with("/usr/local/share/ca-certificates") => {
            Reader("update-ca-certificates", &["crt"])
        }
        _ => return None,
    })
}

/// Likewise for the directories in which people also keep other files. There only a text with sections counts.
fn reader_of_sections(directory: &str) -> Option<Reader> {
    let in_systemd = directory
        .strip_prefix("systemd/")
        .or_else(|| Some(directory.split_once("/.config/systemd/")?.1));
    Some(match in_systemd {
        Some("system" | "user") => Reader("systemd", UNIT_TYPES),
        Some("network") => Reader("systemd-networkd", &["network", "netdev", "link"]),
        Some(rest) if rest.ends_with(".d") => Reader("systemd", CONF),
        None if directory == "yum.repos.d" => Reader("dnf", &["repo"]),
        None if directory.ends_with("containers/systemd") => Reader("Quadlet", QUADLETS),
        _ => return None,
    })
}

/// There is no `file` for a path that a command writes.
pub(super) fn check(
    place: Place<'_>,
    file: Option<&File<'_>>,
    view: &View<'_>,
    later: &Later<'_>,
) -> Option<Fault> {
    let Place { path, directory, name } = place;
    let fault = by_name(place, file, view).map(|(message, help)| (message.into(), help.into()));
    let fault = fault.or_else(|| by_extension(place, file, view))?;
    let is_meant = !is_companion(name) || directory == "sudoers.d" && name.ends_with('~');
    let is_empty = || file.and_then(File::text).is_some_and(|it| it.body.trim().is_empty());
    let is_known = !is_template(path) && !name.contains('$');
    (is_meant && is_known && !is_empty() && !later.names(path)).then_some(fault)
}

pub(crate) fn is_companion(name: &str) -> bool {
    name.starts_with('.')
        || name.ends_with('~')
        || name.get(..6).is_some_and(|it| it.eq_ignore_ascii_case("readme"))
        || name.rsplit_once('.').is_some_and(|(_, it)| COMPANIONS.contains(&it))
}

/// The rules of sudoers(5), of Debian's cron(8), and of systemd.unit(5) for the directories of drop-ins.
fn by_name(
    Place { directory, name, .. }: Place<'_>,
    file: Option<&File<'_>>,
    view: &View<'_>,
) -> Option<(&'static str, &'static str)> {
    let is_plain = || name.bytes().all(|it| it.is_ascii_alphanumeric() || b"_-".contains(&it));
    Some(match directory {
        "sudoers.d" if name.contains('.') || name.ends_with('~') => {
            ("sudo skips a file whose name has a `.` or ends in `~`", "rename it")
        }
        "cron.d" | "cron.hourly" | "cron.daily" | "cron.weekly" | "cron.monthly"
            if !is_plain() && view.is_like_debian()? =>
        {
            (
                "this system's cron skips a file whose name has a dot",
                "use only letters, digits, `_` and `-`",
            )
        }
        "/var/spool/cron" if view.is_like_debian()? => {
            ("this system's cron does not look here", "move it into `/var/spool/cron/crontabs`")
        }
        "/var/spool/cron/crontabs" if view.scope.os?.family == "fedora" => {
            ("this system's cron does not look here", "move it into `/var/spool/cron`")
        }
        _ => {
            let folder =
                directory.strip_prefix("systemd/system/").filter(|it| !it.contains('/'))?;
            let unit = folder.strip_suffix(".d").unwrap_or(folder);
            let has_type = UNIT_TYPES.contains(&unit.rsplit('.').next()?);
            if has_type == folder.ends_with(".d")
                || !name.ends_with(".conf")
                || !has_sections(file?)
            {
                return None;
            }
            let help = "name it after the whole unit and add `.d`, as in `docker.service.d`";
            ("systemd does not look for drop-ins in this directory", help)
        }
    })
}

fn by_extension(place: Place<'_>, file: Option<&File<'_>>, view: &View<'_>) -> Option<Fault> {
    let known = reader(place.directory);
    let needs_sections = known.is_none();
    let Reader(reader, extensions) = known.or_else(|| reader_of_sections(place.directory))?;
    let is_script = || file.and_then(File::text).is_some_and(|it| it.body.starts_with("#!"));
    if extensions.contains(&place.name.rsplit_once('.').unwrap_or_default().1)
        // That the system lacks the reader is another finding, and no name would help.
        || view.scope.os.is_some_and(|os| os.programs.lacks(reader))
        || needs_sections && !has_sections(file?)
        || place.directory != "profile.d" && is_script()
    {
        return None;
    }
    let message = format!("{reader} skips this file because of its name");
    Some(match extensions {
        [only] | [only @ ("sh" | "conf"), _, ..] => (message, format!("end the name in `.{only}`")),
        [first, ""] => (message, format!("end the name in `.{first}`, or give it no dot")),
        [first, second] => (message, format!("end the name in `.{first}` or `.{second}`")),
        _ => (message, format!("end the name in its type, such as `.{}`", extensions.first()?)),
    })
}

/// Whether the text starts with a section, as a unit does.
pub(super) fn has_sections(file: &File<'_>) -> bool {
    let Some(text) = file.text() else { return false };
    let mut lines =
        text.body.lines().map(str::trim).filter(|it| !it.is_empty() && !it.starts_with(['#', ';']));
    lines.next().is_some_and(|it| it.starts_with('[') && it.ends_with(']'))
}
