//! Files that the system reads early in its boot, and that count later only if it is told.

use std::collections::BTreeSet;

use super::script::Script;
use super::zone;

pub(crate) const HOSTNAME: &str = "/etc/hostname";

const SETTINGS_ROOTS: [&str; 4] = ["/etc/", "/usr/lib/", "/usr/local/lib/", "/lib/"];

/// Settings that are read early in the boot, by where they are under one of [`SETTINGS_ROOTS`], and
/// what makes them count. They are applied in this order.
const SETTINGS: [(&[&str], &str); 11] = [
    (&["systemd/system.conf", "systemd/system.conf.d"], "systemctl daemon-reexec"),
    (&["fstab"], "systemctl daemon-reload && mount -a"),
    (&["sysusers.d"], "systemd-sysusers"),
    (&["modules-load.d", "modules"], "systemctl restart systemd-modules-load.service"),
    (&["sysctl.d", "sysctl.conf"], "systemctl restart systemd-sysctl.service"),
    (&["binfmt.d"], "systemctl restart systemd-binfmt.service"),
    (&["udev/rules.d"], "udevadm control --reload && udevadm trigger"),
    (
        &["systemd/journald.conf", "systemd/journald.conf.d"],
        "systemctl try-restart systemd-journald.service",
    ),
    (
        &["systemd/logind.conf", "systemd/logind.conf.d"],
        "systemctl try-restart systemd-logind.service",
    ),
    (
        &["systemd/resolved.conf", "systemd/resolved.conf.d"],
        "systemctl try-restart systemd-resolved.service",
    ),
    (
        &["systemd/timesyncd.conf", "systemd/timesyncd.conf.d"],
        "systemctl try-restart systemd-timesyncd.service",
    ),
];

/// The settings among some files.
#[derive(Default)]
pub(super) struct Settings {
    kinds: BTreeSet<usize>,
    tmpfiles: Vec<String>,
}

/// A file or link in one of systemd's directories of units.
pub(super) struct UnitFile<'p> {
    /// What it is about, which need not be the name of a unit.
    pub(super) name: &'p str,
    /// Whether it changes that unit, rather than pull it in.
    pub(super) is_changed: bool,
}

/// Whether the system has read a file at this path by the time that cloud-init writes it.
pub(crate) fn is_read_early(path: &str) -> bool {
    let mut settings = Settings::default();
    settings.note(path).is_some() || !settings.kinds.is_empty() || !settings.tmpfiles.is_empty()
}

impl Settings {
    /// Takes note of a file. One that is about a unit is left to the caller.
    pub(super) fn note<'p>(&mut self, path: &'p str) -> Option<UnitFile<'p>> {
        let place = SETTINGS_ROOTS.iter().find_map(|root| path.strip_prefix(root))?;
        if let Some(rest) = place.strip_prefix("systemd/system/") {
            let (first, inner) = rest.split_once('/').unwrap_or((rest, ""));
            let (name, is_changed) = match first.rsplit_once('.') {
                Some((_, "wants" | "requires" | "upholds")) => (inner, false),
                Some((unit, "d")) => (unit, true),
                _ => (first, true),
            };
            return Some(UnitFile { name, is_changed });
        }
        if zone::parent(place) == Some("tmpfiles.d") {
            self.tmpfiles.push(path.into());
        }
        let is_there = |places: &[&str]| places.iter().any(|it| zone::is_within(place, it));
        self.kinds.extend(SETTINGS.iter().position(|(places, _)| is_there(places)));
        None
    }

    /// Adds the lines that apply them. At boot a bad setting fails only the unit that reads it.
    pub(super) fn add_to(&self, script: &mut Script) {
        for &index in &self.kinds {
            script.text(SETTINGS[index].1).text(" || true\n");
        }
        for path in &self.tmpfiles {
            script.text("systemd-tmpfiles --create --boot").word(path).text(" || true\n");
        }
    }
}
