//! Modes and owners for which a daemon refuses a file, or cannot read it.

use super::names::has_sections;
use super::{Fault, Place};
use crate::check::lint::later::Later;
use crate::check::lint::text::is_template;
use crate::check::lint::view::{File, View, is_root};

/// What a daemon asks of a file.
#[derive(Clone, Copy)]
struct Demand<'v> {
    reader: &'static str,
    /// Who has to own it, if that matters.
    owner: Option<&'v str>,
    forbidden: u32,
    /// It needs one of these bits, if there are any.
    needed: u32,
    /// A mode that does.
    usual: u32,
}

const OF_ROOT: Demand<'_> =
    Demand { reader: "", owner: Some("root"), forbidden: 0o022, needed: 0, usual: 0o644 };

pub(super) fn check(
    place: Place<'_>,
    file: &File<'_>,
    view: &View<'_>,
    later: &Later<'_>,
) -> Option<Fault> {
    if let Some(account) = service_account(place) {
        return check_readable(file, account, later);
    }
    let Demand { reader, owner, forbidden, needed, usual } = demand(place, file, view)?;
    let is_wrong = |mode: u32| mode & forbidden != 0 || needed != 0 && mode & needed == 0;
    if let Some(mode) = file.mode.filter(|&mode| is_wrong(mode))
        && !later.mends_mode(file.path, is_wrong)
    {
        let why = match mode & forbidden {
            0 => "is not executable",
            bits if bits & 0o022 != 0 => "others can write",
            bits if bits & 0o044 != 0 => "others can read",
            _ => "has such a mode",
        };
        let message =
            format!("{reader} ignores a file that {why}, and this one has the mode {mode:04o}");
        return Some((message, format!("give it the mode {usual:04o}")));
    }
    let (owner, user) = owner.zip(file.user.as_deref())?;
    let is_other = match is_root(owner) {
        true => !is_root(user),
        false => user != owner && (user == "0" || user.parse::<u32>().is_err()),
    };
    let whose = if is_root(owner) { "root" } else { "the user that it is named after" };
    let message = || format!("{reader} ignores a file that does not belong to {whose}");
    (is_other && !is_template(user) && !later.changes_owner(file.path))
        .then(|| (message(), "change its owner".into()))
}

fn demand<'v>(place: Place<'v>, file: &File<'_>, view: &View<'_>) -> Option<Demand<'v>> {
    let Place { directory, name, .. } = place;
    let has_roots_group = || file.group.as_deref().is_none_or(is_root);
    // cronie's `check_open` also refuses the bits for executing.
    let cron = || Demand {
        reader: "cron",
        forbidden: if view.is_like_debian() == Some(false) { 0o7133 } else { 0o022 },
        ..OF_ROOT
    };
    Some(match (directory, name) {
        // `sudo_secure_fd` lets root's group write.
        ("sudoers.d", _) | ("", "sudoers") => {
            let forbidden = if has_roots_group() { 0o002 } else { 0o022 };
            Demand { reader: "sudo", forbidden, usual: 0o440, ..OF_ROOT }
        }
        ("cron.d", _) | ("", "crontab") => cron(),
        ("/var/spool/cron", _) => Demand { owner: None, usual: 0o600, ..cron() },
        ("/var/spool/cron/crontabs", _) => {
            Demand { owner: Some(name), forbidden: 0o7177, usual: 0o600, ..cron() }
        }
        ("cron.hourly" | "cron.daily" | "cron.weekly" | "cron.monthly", _) => {
            Demand { reader: "run-parts", owner: None, forbidden: 0, needed: 0o111, usual: 0o755 }
        }
        ("logrotate.d", _) => Demand { reader: "logrotate", ..OF_ROOT },
        // nm-settings-keyfile(5) and NetworkManager-dispatcher(8).
        ("NetworkManager/system-connections", _)
            if name.ends_with(".nmconnection") || has_sections(file) =>
        {
            Demand { reader: "NetworkManager", forbidden: 0o077, usual: 0o600, ..OF_ROOT }
        }
        ("NetworkManager/dispatcher.d", _) => Demand {
            reader: "NetworkManager",
            forbidden: 0o4022,
            needed: 0o100,
            usual: 0o755,
            ..OF_ROOT
        },
        ("ssh", _)
            if name.starts_with("ssh_host_")
                && name.ends_with("_key")
                && is_root(file.user.as_deref()?) =>
        {
            // Fedora's family has let the group `ssh_keys` read them.
            let forbidden = if view.is_like_debian() == Some(true) { 0o077 } else { 0o007 };
            Demand { reader: "sshd", forbidden, usual: 0o600, ..OF_ROOT }
        }
        _ => return None,
    })
}

/// The daemon that reads this file without being root, and the account that it runs as.
fn service_account(place: Place<'_>) -> Option<(&'static str, &'static str)> {
    let below = place.directory.strip_prefix("systemd")?;
    // udev reads the `.link` files, as root.
    let is_for_networkd = |name: &str| name.ends_with(".network") || name.ends_with(".netdev");
    let name = match below {
        "" | "/network" => place.name,
        _ => below
            .strip_suffix(".d")
            .filter(|_| place.name.ends_with(".conf"))?
            .rsplit('/')
            .next()?,
    };
    match name {
        "resolved.conf" => Some(("systemd-resolved", "systemd-resolve")),
        "timesyncd.conf" => Some(("systemd-timesyncd", "systemd-timesync")),
        _ if name == "networkd.conf" || below.starts_with("/network") && is_for_networkd(name) => {
            Some(("systemd-networkd", "systemd-network"))
        }
        _ => None,
    }
}

fn check_readable(
    file: &File<'_>,
    (reader, account): (&str, &str),
    later: &Later<'_>,
) -> Option<Fault> {
    let may_be = |name: &str| {
        name == account || name.parse::<u32>().is_ok_and(|id| id != 0) || is_template(name)
    };
    let (user, group) = (file.user.as_deref()?, file.group.as_deref()?);
    let readable =
        0o004 | if may_be(user) { 0o400 } else { 0 } | if may_be(group) { 0o040 } else { 0 };
    let is_wrong = |mode: u32| mode & readable == 0;
    let mode = file.mode.filter(|&mode| is_wrong(mode))?;
    (!later.mends_mode(file.path, is_wrong) && !later.changes_owner(file.path)).then(|| {
        let message = format!(
            "{reader} runs as `{account}`, and cannot read this file with its mode {mode:04o}"
        );
        (message, format!("give it the mode 0644, or 0640 and the group `{account}`"))
    })
}
