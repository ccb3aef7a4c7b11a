//! Catching up with systemd, which has read its units and settings before cloud-init writes ours.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap};

use bootstrap_document::Findings;
use bootstrap_model::{Unit, UnitName};

use super::Scripts;
use crate::render::plan::{CLOUD_INIT_END, Plan, commands};
use crate::render::script::Helper;
use crate::render::settings::{Settings, UnitFile};

/// What the first boot has to do about the machine's units, whether they came as units or as files.
#[derive(Default)]
pub(super) struct Services {
    settings: Settings,
    /// Units that start if the boot wants them.
    candidates: BTreeSet<String>,
    /// Units with a new file or drop-in, which the image may have started already.
    changed: BTreeSet<String>,
    /// Units that wait for the end of the boot, or for a command.
    followers: BTreeSet<String>,
}

impl Services {
    pub(super) fn of(plan: &Plan<'_>) -> Self {
        let mut services = Self::default();
        let links = plan.machine.links.iter().map(|link| link.path.as_str());
        let files = plan.files.iter().filter(|file| !plan.method_of(file).is_plain());
        for path in files.map(|file| file.path.as_str()).chain(links) {
            services.note_path(path);
        }
        let is_own = commands::own_names(plan.machine);
        for unit in &plan.units {
            services.note_unit(unit, &is_own);
        }
        services.spread_followers(&plan.units);
        services
    }

    fn note_path(&mut self, path: &str) {
        let Some(UnitFile { name, is_changed }) = self.settings.note(path) else { return };
        // Even a file that names no unit, such as a drop-in for every service, needs the reload.
        self.candidates
            .insert(UnitName::new(name).map_or("multi-user.target".into(), String::from));
        self.changed.extend(UnitName::new(name).ok().filter(|_| is_changed).map(String::from));
    }

    fn note_unit(&mut self, unit: &Unit, is_own: impl Fn(&str) -> bool) {
        if unit.masked == Some(true) {
            self.changed.remove(unit.name.as_str());
            return;
        }
        if unit.is_unchanged() {
            return;
        }
        self.candidates.insert(unit.name.as_str().to_owned());
        let instances = unit
            .setting("DefaultInstance")
            .map(|it| unit.name.replacen("@.", &format!("@{it}."), 1));
        // A drop-in adds to a unit that has pulled in what it wants already.
        let pulled = ["Wants", "Requires"]
            .into_iter()
            .flat_map(|key| unit.setting(key))
            .filter(|_| unit.contents.is_none());
        let others = instances.chain(unit.setting("Also").chain(pulled).map(String::from));
        self.candidates.extend(others.filter(|name| UnitName::new(name.as_str()).is_ok()));
        // One that the image started and we stopped must stay stopped.
        if (unit.contents.is_some() || !unit.dropins.is_empty()) && unit.enabled != Some(false) {
            self.changed.insert(unit.name.as_str().to_owned());
        }
        let is_end = |other: &str| {
            other == "multi-user.target" || CLOUD_INIT_END.contains(&other) || is_own(other)
        };
        if unit.setting("After").any(is_end) || is_own(&unit.name) {
            self.followers.insert(unit.name.as_str().to_owned());
        }
    }

    /// What waits for a follower is one too.
    fn spread_followers(&mut self, units: &[Cow<'_, Unit>]) {
        let mut pending: Vec<_> = self.followers.iter().cloned().collect();
        let mut waiting: HashMap<&str, Vec<&str>> = HashMap::new();
        for unit in units.iter().filter(|_| !pending.is_empty()) {
            unit.setting("After")
                .for_each(|earlier| waiting.entry(earlier).or_default().push(&unit.name));
            waiting.entry(&unit.name).or_default().extend(unit.setting("Before"));
        }
        while let Some(follower) = pending.pop() {
            let later =
                waiting.remove(follower.as_str()).unwrap_or_default().into_iter().map(String::from);
            pending.extend(later.filter(|name| self.followers.insert(name.clone())));
        }
    }

    /// Whether no unit is started or restarted.
    pub(super) fn is_idle(&self) -> bool {
        self.candidates.is_empty()
    }

    /// The units that `multi-user.target` would have waited for.
    pub(super) fn latecomers(&self) -> Vec<&str> {
        let units = self.candidates.difference(&self.followers).map(String::as_str);
        let has_following_template = |name: &str| {
            let template = name
                .split_once('@')
                .zip(name.rsplit_once('.'))
                .map(|((stem, _), (_, kind))| format!("{stem}@.{kind}"));
            template.is_some_and(|template| self.followers.contains(&template))
        };
        units
            .filter(|name| {
                !is_template(name) && !name.ends_with(".target") && !has_following_template(name)
            })
            .collect()
    }

    /// Adds the units that were made for the commands.
    pub(super) fn add_own(&mut self, units: &[Cow<'_, Unit>]) {
        self.candidates.extend(units.iter().map(|unit| unit.name.as_str().to_owned()));
    }

    pub(super) fn add_to(
        self,
        plan: &Plan<'_>,
        Scripts { early, late }: &mut Scripts,
        _: &mut Findings,
    ) {
        let units = |chosen: fn(&Unit) -> bool| {
            plan.units.iter().filter(move |unit| chosen(unit)).map(|unit| unit.name.as_str())
        };
        early.call(Helper::DISABLE_UNITS, units(|unit| unit.enabled == Some(false)));
        early.call(Helper::MASK_UNITS, units(|unit| unit.masked == Some(true)));

        if !plan.machine.packages.install.is_empty() || plan.machine.packages.upgrade == Some(true)
        {
            // A package enables and starts its units. It leaves a mask alone.
            late.call(Helper::DISABLE_UNITS, units(|unit| unit.enabled == Some(false)));
        }
        self.settings.add_to(late);
        if self.candidates.is_empty() {
            return;
        }
        for name in units(|unit| unit.masked == Some(false)) {
            late.run("systemctl unmask --no-reload --", [name]);
        }
        late.call(
            Helper::ENABLE_UNITS,
            units(|unit| unit.enabled == Some(true) && unit.can_be_enabled()),
        );
        late.text("systemctl daemon-reload\n");
        let (templates, changed): (Vec<_>, Vec<_>) = self
            .changed
            .iter()
            .map(String::as_str)
            .filter(|name| may_restart(name))
            .partition(|name| is_template(name));
        for template in templates {
            late.run("systemctl try-restart --no-block --", [template.replace("@.", "@*.")]);
        }
        if !changed.is_empty() {
            late.assign("changed", &changed.join(" "));
        }
        late.helper(Helper::START_UNITS)
            .run("", self.candidates.iter().filter(|name| !is_template(name)));
    }
}

fn is_template(name: &str) -> bool {
    name.contains('@') && UnitName::new(name).is_ok_and(|name| name.is_template())
}

/// Restarting a mount, a target, the bus or cloud-init itself would take the boot down with it.
fn may_restart(name: &str) -> bool {
    [".service", ".socket", ".timer", ".path"].iter().any(|kind| name.ends_with(kind))
        && !["cloud-init", "cloud-config.", "cloud-final.", "dbus.", "dbus-broker."]
            .iter()
            .any(|start| name.starts_with(start))
}
