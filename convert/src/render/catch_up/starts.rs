//! Starting and restarting the units whose files came after systemd had planned the boot.

use std::collections::BTreeSet;

use bootstrap_model::UnitName;

use super::unit_files::QUADLETS;
use super::{Arrival, Role, UnitFile, is_among, place_of};
use crate::render::script::{Helper, Script};

/// What systemd's generators make units of, beside [`QUADLETS`], and the generators themselves.
#[rustfmt::skip]
const GENERATOR_INPUTS: [&str; 19] = [
    "systemd/system-generators", "systemd/system-environment-generators", "systemd/zram-generator.conf",
    "systemd/zram-generator.conf.d", "fstab", "crypttab", "veritytab", "integritytab", "rc.local", "rc.d", "init.d",
    "rc2.d", "rc3.d", "rc4.d", "rc5.d", "openvpn", "default/openvpn", "postgresql", "netplan",
];
pub(crate) const DEFAULT_TARGET: &str = "default.target";

#[derive(Default)]
pub(crate) struct Starts {
    /// Units that start if the boot wants them.
    pub(crate) candidates: BTreeSet<String>,
    /// Units with a new file or drop-in, which the image may have started already.
    pub(crate) changed: BTreeSet<String>,
    /// Whether a generator may make units whose names are not known here.
    has_generated: bool,
    has_default_target: bool,
    /// Targets with a file whose text is known only at boot, and that may want more for it.
    targets: BTreeSet<String>,
}

impl Starts {
    pub(crate) fn is_empty(&self) -> bool {
        self.candidates.is_empty()
    }

    /// Has systemd read its units again, even if none is named.
    pub(crate) fn reload(&mut self) {
        self.candidates.insert("multi-user.target".into());
    }

    /// Takes note of a file or link.
    pub(crate) fn note(&mut self, path: &str, arrival: Arrival) {
        let place = place_of(path);
        if is_among(place, &GENERATOR_INPUTS) || is_among(place, &QUADLETS) {
            self.has_generated = true;
            self.reload();
        }
        let Some(UnitFile { name, role }) = UnitFile::at(path) else { return };
        if UnitName::new(name).is_err() {
            // The file is for no single unit, as a drop-in in `service.d` is.
            return self.reload();
        }
        self.has_default_target |= (name, role) == (DEFAULT_TARGET, Role::Contents);
        self.candidates.insert(name.into());
        if role == Role::Dependency && is_template(name) {
            self.candidates.extend(instance_for(path));
        }
        if role != Role::Dependency {
            self.changed.insert(name.into());
            let is_open =
                arrival == Arrival::Last && name.ends_with(".target") && !is_template(name);
            self.targets.extend(is_open.then(|| name.into()));
        }
    }

    /// Adds the lines that reload systemd and queue the jobs. The units that are linked in the
    /// directory `linked_in` are candidates too.
    pub(crate) fn add_to(&self, script: &mut Script, linked_in: Option<&str>) {
        script.text("systemctl daemon-reload\n");
        let mut changed = Vec::new();
        for name in self.changed.iter().filter(|name| may_restart(name)) {
            match pattern_for(name) {
                Some(pattern) => script.run("systemctl try-restart --no-block --", [pattern]),
                None => changed.push(name.as_str()),
            }
        }
        if !changed.is_empty() {
            script.assign("changed", &changed.join(" "));
        }
        if self.has_default_target {
            script.helper(Helper::LEAVE_OLD_DEFAULT).text("\n");
        }
        script.helper(Helper::START_UNITS);
        let generated = self.has_generated.then_some("/run/systemd/generator*");
        for directory in generated.into_iter().chain(linked_in) {
            script.text(" $(").helper(Helper::LINKED_UNITS).text(" ").text(directory).text(")");
        }
        for target in &self.targets {
            script.text(" $(systemctl show --value -p Wants -p Requires --").word(target).text(")");
        }
        script.run("", self.candidates.iter().filter(|name| !is_template(name)));
    }
}

fn is_template(name: &str) -> bool {
    name.contains('@') && UnitName::new(name).is_ok_and(|name| name.is_template())
}

/// A link `a.target.wants/b@.service` pulls in `b@a.service`, and under `c@a.target.wants` too.
fn instance_for(path: &str) -> Option<String> {
    let mut names = path.rsplit('/');
    let (template, directory) = (names.next()?, names.next()?);
    let stem = directory.rsplitn(3, '.').nth(2)?;
    let instance = stem.split_once('@').map_or(stem, |(_, instance)| instance);
    UnitName::new(template.replacen("@.", &format!("@{instance}."), 1)).ok().map(String::from)
}

/// The drop-ins of `app@.service` and `app-.service` count for every unit whose name starts so.
fn pattern_for(name: &str) -> Option<String> {
    let (stem, kind) = name.rsplit_once('.')?;
    let is_family = is_template(name) || stem.ends_with('-');
    is_family.then(|| format!("{}*.{kind}", stem.replace('\\', r"\\")))
}

/// Restarting a mount, a target, the bus or cloud-init itself would take the boot down with it.
fn may_restart(name: &str) -> bool {
    [".service", ".socket", ".timer", ".path"].iter().any(|kind| name.ends_with(kind))
        && ![
            "cloud-init",
            "cloud-config.",
            "cloud-final.",
            "cloud-.",
            "dbus.",
            "dbus-broker.",
            "firstboot-.",
            "systemd-.",
        ]
        .iter()
        .any(|start| name.starts_with(start))
}
