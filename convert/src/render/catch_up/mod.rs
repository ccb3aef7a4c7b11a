//! Files that the system reads during its boot, and that count later only if it is told.

mod presets;
mod readers;
mod starts;
mod unit_files;

use std::collections::BTreeSet;

pub(super) use self::presets::{IGNITIONS_PRESET, is_preset, preset_rules};
pub(super) use self::readers::Arrival;
pub(super) use self::starts::{DEFAULT_TARGET, Starts};
pub(super) use self::unit_files::{
    Role, UnitFile, default_instances, template_of, unit_in, written_units,
};
use super::script::{Helper, Script};
use crate::Target;
use crate::render::plan::Entries;
use crate::target::paths;

/// Holds a file for each user whose own systemd starts at boot.
const LINGER: &str = "/var/lib/systemd/linger/";

const SETTINGS_ROOTS: [&str; 4] = ["/etc/", "/usr/lib/", "/usr/local/lib/", "/lib/"];
/// systemd's own settings, which hold defaults for every service.
const MANAGER: &[&str] = &["systemd/system.conf", "systemd/system.conf.d", "locale.conf"];

/// Settings that are read early in the boot, by their [places](place_of), and what makes them count.
/// They are applied in this order.
#[rustfmt::skip]
const SETTINGS: &[(&[&str], &str)] = &[
    (MANAGER, "systemctl daemon-reexec"),
    (&["fstab"], "systemctl daemon-reload && mount -a"),
    (&["extensions", "/var/lib/extensions"], "systemctl -q is-enabled systemd-sysext && systemctl restart systemd-sysext"),
    (&["/var/lib/confexts"], "systemctl -q is-enabled systemd-confext && systemctl restart systemd-confext"),
    (&["ld.so.conf", "ld.so.conf.d"], "ldconfig -X"),
    (&["sysusers.d"], "systemd-sysusers"),
    (&["modules-load.d", "modules"], "systemctl restart systemd-modules-load.service"),
    (&["sysctl.d", "sysctl.conf"], "systemctl restart systemd-sysctl.service"),
    (&["binfmt.d"], "systemctl restart systemd-binfmt.service"),
    (&["udev/hwdb.d"], "systemd-hwdb update"),
    (&["udev/rules.d", "udev/hwdb.d"], "udevadm control --reload && udevadm trigger"),
    (&["vconsole.conf"], "systemctl try-restart systemd-vconsole-setup.service"),
    (&["apparmor.d"], "systemctl try-reload-or-restart apparmor.service"),
    (&["audit/rules.d"], "systemctl -q is-active auditd && augenrules --load"),
    (&["systemd/journald.conf", "systemd/journald.conf.d"], "systemctl try-restart systemd-journald.service"),
    (&["systemd/logind.conf", "systemd/logind.conf.d"], "systemctl try-restart systemd-logind.service"),
    (&["systemd/oomd.conf", "systemd/oomd.conf.d"], "systemctl try-restart systemd-oomd.service"),
    (&["systemd/network"], "udevadm control --reload && udevadm trigger -w -c add -s net"),
    (&["netplan"], "netplan apply"),
    (
        &["systemd/network", "systemd/networkd.conf", "systemd/networkd.conf.d", "netplan"],
        "systemctl try-restart systemd-networkd.service systemd-networkd-wait-online.service",
    ),
    (&["NetworkManager/NetworkManager.conf", "NetworkManager/conf.d"], "systemctl try-restart NetworkManager.service"),
    (&["network/interfaces", "network/interfaces.d"], "systemctl -q is-active networking && ifup -a"),
    (&["systemd/resolved.conf", "systemd/resolved.conf.d"], "systemctl try-restart systemd-resolved.service"),
    (&["systemd/timesyncd.conf", "systemd/timesyncd.conf.d"], "systemctl try-restart systemd-timesyncd.service"),
];

/// The settings among some files, and the services of the image that read the others.
#[derive(Default)]
pub(super) struct Settings {
    kinds: BTreeSet<usize>,
    tmpfiles: Vec<String>,
    /// NetworkManager's profiles.
    connections: Vec<String>,
    readers: BTreeSet<String>,
}

/// Whether the system may have read a file at this path by the time that cloud-init writes it.
pub(crate) fn is_read_early(path: &str) -> bool {
    let (mut settings, mut starts) = (Settings::default(), Starts::default());
    settings.note(path, Arrival::BeforeLogin);
    starts.note(path, Arrival::BeforeLogin);
    !settings.is_empty() || !starts.is_empty() || is_preset(path) || path.starts_with(LINGER)
}

/// A path as the tables spell it: without its root if it has one of [`SETTINGS_ROOTS`].
fn place_of(path: &str) -> &str {
    below_root(path).unwrap_or(path)
}

fn is_among(place: &str, places: &[&str]) -> bool {
    // Every file meets every table, and the first byte settles nearly all of it.
    places.iter().any(|it| it.bytes().next() == place.bytes().next() && paths::is_within(place, it))
}

fn below_root(path: &str) -> Option<&str> {
    SETTINGS_ROOTS.iter().find_map(|root| path.strip_prefix(root))
}

/// Whether `path` lies in a directory of settings, such as `sysctl.d`, and has the `ending` that counts there.
pub(super) fn is_read_from(path: &str, directory: &str, ending: &str) -> bool {
    path.ends_with(ending) && below_root(path).and_then(paths::parent) == Some(directory)
}

/// Whether the file at `path` is among systemd's own settings.
pub(super) fn is_for_manager(path: &str) -> bool {
    is_among(place_of(path), MANAGER)
}

/// The users whose own systemd starts at boot.
pub(super) fn lingering<'p>(paths: impl Iterator<Item = &'p str>) -> impl Iterator<Item = &'p str> {
    paths.filter_map(|path| path.strip_prefix(LINGER))
}

/// The paths of the links that lead straight to one of `files`.
pub(super) fn links_to<'m>(
    machine: Entries<'m>,
    files: &BTreeSet<&str>,
) -> impl Iterator<Item = &'m str> {
    let links = machine.links.iter().filter(|link| files.contains(link.target.as_str()));
    links.map(|link| link.path.as_str())
}

/// Adds what the target's systems need before a unit that `is_restarted` can be.
pub(super) fn prepare_restarts(
    target: &Target,
    is_restarted: impl Fn(&str) -> bool,
    script: &mut Script,
) {
    for (unit, command) in target.systems().flat_map(|os| os.before_restart.iter()) {
        if is_restarted(unit) {
            script.text(command).text("\n");
        }
    }
}

impl Settings {
    fn is_empty(&self) -> bool {
        let Self { kinds, tmpfiles, connections, readers } = self;
        kinds.len() + tmpfiles.len() + connections.len() + readers.len() == 0
    }

    /// Takes note of a file or link.
    pub(super) fn note(&mut self, path: &str, arrival: Arrival) {
        let place = place_of(path);
        let (directory, name) = place.rsplit_once('/').unwrap_or_default();
        match directory {
            "tmpfiles.d" if name.ends_with(".conf") => self.tmpfiles.push(path.into()),
            "NetworkManager/system-connections" => self.connections.push(path.into()),
            "sysconfig/network-scripts" if name.starts_with("ifcfg-") => {
                self.connections.push(path.into());
            }
            _ => {
                let kinds = (0..SETTINGS.len()).filter(|&kind| is_among(place, SETTINGS[kind].0));
                let mut kinds = kinds.peekable();
                match kinds.peek() {
                    Some(_) => self.kinds.extend(kinds),
                    None => self.readers.extend(readers::of(path, arrival)),
                }
            }
        }
    }

    /// Whether `unit` is restarted because it reads one of the files.
    pub(super) fn restarts(&self, unit: &str) -> bool {
        self.readers.contains(unit)
    }

    /// Leaves out the services that are started in another way, or not at all.
    pub(super) fn leave_alone(&mut self, is_handled: impl Fn(&str) -> bool) {
        self.readers.retain(|name| !is_handled(name));
    }

    /// Adds the lines that apply them. At boot a bad setting fails only the unit that reads it.
    pub(super) fn add_to(&self, script: &mut Script) {
        for &index in &self.kinds {
            script.text(SETTINGS[index].1).text(" || true\n");
        }
        for path in &self.tmpfiles {
            script.text("systemd-tmpfiles --create --boot").word(path).text(" || true\n");
        }
        script.call(Helper::CONNECT, &self.connections);
        script.call(Helper::RESTART_UNITS, &self.readers);
    }
}
