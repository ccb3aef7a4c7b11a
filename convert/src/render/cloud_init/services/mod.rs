//! Catching up with systemd, which has read its units and settings before cloud-init writes ours.

mod default_target;
mod links;
mod presets;

use std::collections::{BTreeSet, HashMap};

use bootstrap_model::{Content, File, Unit, UnitName};

use super::files::is_left_to_setup;
use super::{Scripts, changes_packages};
use crate::render::catch_up::{self, Arrival, Role, Settings, Starts, UnitFile, template_of};
use crate::render::plan::{Plan, Planned, commands, lossy_text};
use crate::render::script::Helper;
use crate::target::systemd::CLOUD_INIT_END;

/// Ubuntu starts sshd from a socket, whose addresses a generator takes from sshd's configuration.
const MOVE_SSH_SOCKET: &str = "[ ! -e /usr/lib/systemd/system-generators/sshd-socket-generator ] ||\n\
    { systemctl daemon-reload && systemctl try-restart ssh.socket; } || true\n";

/// The options of `systemd-run` for a command between `write_files` and the image's services.
/// cloud-init's stage has its second name from 24.3 on.
const BEFORE_SERVICES: &str = "-p Type=oneshot -p DefaultDependencies=no \
    -p Before=sysinit.target -p After=cloud-init.service -p After=cloud-init-network.service";

/// What the first boot has to do about the machine's units, whether they came as units or as files.
#[derive(Default)]
pub(super) struct Services {
    settings: Settings,
    starts: Starts,
    /// Units that wait for the end of the boot, or for a command.
    followers: BTreeSet<String>,
    /// Units that a link or an empty file masks.
    masked: BTreeSet<String>,
    /// Whether a user's own systemd may have started without some file.
    has_late_files: bool,
    moves_ssh_socket: bool,
    /// Whether there are settings for every service, which no restart of a few would apply.
    reloads_early: bool,
    /// Whether cloud-init installs or upgrades packages.
    changes_packages: bool,
}

/// The files that cloud-init is not left to write in its own way.
fn files<'p>(plan: &'p Plan<'_>) -> impl Iterator<Item = &'p File> {
    plan.files.iter().filter(|file| !file.method.is_plain()).map(|file| &**file)
}

impl Services {
    pub(super) fn of(plan: &Plan<'_>) -> Self {
        let mut services = Self { changes_packages: changes_packages(plan), ..Self::default() };
        services.note_nodes(plan);
        let from_files: Vec<_> = files(plan).filter_map(catch_up::unit_in).collect();
        let units = || plan.units.iter().map(|unit| &**unit).chain(&from_files);
        let is_own = commands::own_names(plan.machine);
        units().for_each(|unit| services.note_unit(unit, &is_own));
        services.spread_followers(units());
        // A queued job that came to wait for the end of cloud-init would hold up the boot for ever.
        let is_tied = |unit: &Unit| {
            unit.contents.is_none() && unit.setting("After").any(|it| CLOUD_INIT_END.contains(&it))
        };
        services.reloads_early &= !units().any(is_tied);

        // A unit that the image started and we stopped must not be restarted.
        let is_off = |unit: &&Unit| unit.masked == Some(true) || unit.enabled == Some(false);
        let off = units().filter(is_off).map(|unit| unit.name.as_str());
        let off: BTreeSet<_> = off.chain(services.masked.iter().map(String::as_str)).collect();
        let changed = &mut services.starts.changed;
        changed.retain(|name| !off.contains(name.as_str()));
        services
            .settings
            .leave_alone(|name| off.contains(name) || changed.contains(name) || is_own(name));
        services
    }

    fn note_nodes(&mut self, plan: &Plan<'_>) {
        let mut last = BTreeSet::new();
        for file in files(plan) {
            let arrival = arrival_of(file, plan);
            last.extend((arrival == Arrival::Last).then_some(file.path.as_str()));
            let is_empty = matches!(&file.content, Content::Text(text) if text.is_empty());
            self.note_path(&file.path, arrival, is_empty && !file.append);
            self.moves_ssh_socket |= moves_ssh_socket(file, plan);
        }
        for link in plan.machine.links {
            let arrival = match link.hard {
                _ if plan.is_bootstrap_data() => Arrival::Last,
                true => Arrival::AfterLogin,
                false => first_arrival(plan),
            };
            self.note_path(&link.path, arrival, link.target.as_str() == "/dev/null");
        }
        for path in catch_up::links_to(plan.machine, &last) {
            self.settings.note(path, Arrival::Last);
        }
        // A drop-in that needs a late file would fail every service, cloud-init's own included.
        let is_for_all = |file: &File| {
            catch_up::is_for_manager(&file.path)
                || (last.is_empty() && file.path.contains("/systemd/system/service.d/"))
        };
        self.reloads_early = files(plan)
            .any(|file| is_for_all(file) && arrival_of(file, plan) == Arrival::BeforeServices);
    }

    fn note_path(&mut self, path: &str, arrival: Arrival, is_mask: bool) {
        self.settings.note(path, arrival);
        self.starts.note(path, arrival);
        if catch_up::is_preset(path) {
            self.starts.reload();
        }
        let is_in_a_home = path.starts_with("/home/") || path.contains("/.config/");
        self.has_late_files |= arrival > Arrival::BeforeServices || is_in_a_home;
        if let Some(UnitFile { name, role: Role::Contents }) =
            UnitFile::at(path).filter(|_| is_mask)
        {
            self.masked.extend(UnitName::new(name).map(String::from));
        }
    }

    fn note_unit(&mut self, unit: &Unit, is_own: impl Fn(&str) -> bool) {
        if unit.masked == Some(true) || unit.is_unchanged() {
            return;
        }
        let Starts { candidates, changed, .. } = &mut self.starts;
        candidates.insert(unit.name.as_str().to_owned());
        // A unit that the image has started has pulled in what it wanted then.
        let pulled = ["Wants", "Requires", "BindsTo", "Upholds"]
            .into_iter()
            .flat_map(|key| unit.setting(key))
            .filter(|_| unit.contents.is_none() || unit.name.ends_with(".target"));
        let others = catch_up::default_instances(unit)
            .chain(unit.setting("Also").chain(pulled).map(String::from));
        candidates.extend(others.filter(|name| UnitName::new(name.as_str()).is_ok()));
        if unit.contents.is_some() || !unit.dropins.is_empty() {
            changed.insert(unit.name.as_str().to_owned());
        }
        // A service that this unit has to precede is restarted after it. systemd's own services have done their work by now.
        let prepared = unit.setting("Before").filter(|later| {
            unit.enabled == Some(true)
                && later.ends_with(".service")
                && !later.starts_with("systemd-")
                && !is_own(later)
                && UnitName::new(*later).is_ok()
        });
        for later in prepared {
            candidates.insert(later.into());
            changed.insert(later.into());
        }
        let is_end = |other: &str| {
            ["multi-user.target", "graphical.target", catch_up::DEFAULT_TARGET].contains(&other)
                || CLOUD_INIT_END.contains(&other)
                || is_own(other)
        };
        if unit.setting("After").any(is_end) || is_own(&unit.name) {
            self.followers.insert(unit.name.as_str().to_owned());
        }
    }

    /// A unit that waits for a follower is a follower too.
    fn spread_followers<'u>(&mut self, units: impl Iterator<Item = &'u Unit>) {
        let mut pending: Vec<_> = self.followers.iter().cloned().collect();
        let mut waiting: HashMap<&str, Vec<&str>> = HashMap::new();
        for unit in units.filter(|_| !pending.is_empty()) {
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

    /// Whether no unit is started or restarted in the background.
    pub(super) fn is_idle(&self) -> bool {
        self.starts.is_empty()
    }

    /// The units that `multi-user.target` would have waited for.
    pub(super) fn late_units(&self) -> Vec<&str> {
        let units = self.starts.candidates.difference(&self.followers).map(String::as_str);
        let is_or_follows_template = |name: &str| {
            template_of(name).is_some_and(|it| it == name || self.followers.contains(&it))
        };
        units.filter(|name| !name.ends_with(".target") && !is_or_follows_template(name)).collect()
    }

    /// Adds the units that were made for the commands.
    pub(super) fn add_own(&mut self, units: &[Planned<'_, Unit>]) {
        self.starts.candidates.extend(units.iter().map(|unit| unit.name.as_str().to_owned()));
    }

    pub(super) fn add_to(self, plan: &Plan<'_>, scripts: &mut Scripts) {
        self.add_stops(plan, scripts);
        self.add_before_services(plan, scripts);
        let late = &mut scripts.late;
        if self.moves_ssh_socket {
            late.text(MOVE_SSH_SOCKET);
        }
        let is_restarted =
            |unit: &str| self.settings.restarts(unit) || self.starts.changed.contains(unit);
        catch_up::prepare_restarts(plan.target, is_restarted, late);
        self.settings.add_to(late);
        let links = plan.machine.links.iter().map(|link| link.path.as_str());
        let users: Vec<_> =
            catch_up::lingering(files(plan).map(|file| file.path.as_str()).chain(links)).collect();
        if self.has_late_files {
            late.call(Helper::RESTART_USERS, users);
        }
        if self.starts.is_empty() {
            return;
        }
        default_target::check(plan);
        links::check(plan);
        for name in names(plan, |unit| unit.masked == Some(false)) {
            late.run("systemctl unmask --no-reload --", [name]);
        }
        late.call(
            Helper::ENABLE_UNITS,
            names(plan, |unit| unit.enabled == Some(true) && unit.can_be_enabled()),
        );
        let has_presets = presets::add(plan, late);
        self.starts.add_to(late, has_presets.then_some(Unit::DIRECTORY));
    }

    /// Adds what is to run between `write_files` and the image's services.
    fn add_before_services(&self, plan: &Plan<'_>, scripts: &mut Scripts) {
        let settings = Some(plan.before_services.body()).filter(|body| !body.is_empty());
        if let Some(postponed) = scripts.postponed.as_mut().filter(|_| !self.changes_packages) {
            postponed.text(if self.reloads_early { "systemctl daemon-reload\n" } else { "" });
            postponed.text(settings.unwrap_or_default());
            return;
        }
        if self.reloads_early {
            scripts.early.text(&format!(
                "systemd-run --no-block -q --unit firstboot-reload {BEFORE_SERVICES} systemctl daemon-reload || true\n"
            ));
        }
        if let Some(settings) = settings {
            // Where cloud-init runs after `sysinit.target`, the services that wait for the network still come later.
            let run =
                format!("systemd-run --no-block -q --unit firstboot-settings {BEFORE_SERVICES}");
            scripts.early.text(&run).text(" -p Before=network-online.target sh -c");
            scripts.early.word(settings).text(" || true\n");
        }
    }

    /// Disables and masks units as early as possible, and again if cloud-init starts them after that.
    fn add_stops(&self, plan: &Plan<'_>, scripts: &mut Scripts) {
        // A package enables and starts its units. It leaves a mask alone.
        let has_packages = self.changes_packages;
        // A module of cloud-init fails if the unit that it starts is masked.
        let is_for_module = |unit: &Unit| plan.started_by_cloud_init.contains(&unit.name.as_str());
        let is_masked = |unit: &Unit| unit.masked == Some(true);
        // As under Ignition a masked unit keeps its links, which then start nothing.
        let is_disabled = |unit: &Unit| unit.enabled == Some(false) && !is_masked(unit);
        // The mask of an alias would leave its unit running.
        let aliased_by = |name| plan.target.systems().find_map(|os| os.aliased_by(name));
        let aliased = || names(plan, is_masked).filter_map(aliased_by);

        let early = scripts.soon();
        early.call(Helper::DISABLE_UNITS, names(plan, is_disabled));
        early.call(Helper::DISABLE_UNITS, aliased());
        early.call(Helper::MASK_UNITS, names(plan, |unit| is_masked(unit) && !is_for_module(unit)));
        for name in &self.masked {
            early.text("systemctl stop --no-block --").word(name).text(" || true\n");
        }
        let late = &mut scripts.late;
        let is_started_again =
            |unit: &Unit| is_disabled(unit) && (has_packages || is_for_module(unit));
        late.call(Helper::DISABLE_UNITS, names(plan, is_started_again));
        let has_module = !plan.started_by_cloud_init.is_empty();
        late.call(Helper::DISABLE_UNITS, aliased().filter(|_| has_packages || has_module));
        late.call(Helper::MASK_UNITS, names(plan, |unit| is_masked(unit) && is_for_module(unit)));
    }
}

fn names<'p>(
    plan: &'p Plan<'_>,
    is_chosen: impl Fn(&Unit) -> bool,
) -> impl Iterator<Item = &'p str> {
    plan.units.iter().filter(move |unit| is_chosen(unit)).map(|unit| unit.name.as_str())
}

/// When `write_files` runs.
fn first_arrival(plan: &Plan<'_>) -> Arrival {
    match &plan.target.os {
        Some(os) if os.has_early_cloud_init => Arrival::BeforeServices,
        _ => Arrival::BeforeLogin,
    }
}

fn arrival_of(file: &File, plan: &Plan<'_>) -> Arrival {
    // A file that is not root's is deferred, or gets its owner late.
    let is_owned = file.owner.as_ref().is_some_and(|owner| !owner.is_root());
    let has_packages = !plan.cloud_config.packages.is_empty();
    match (&file.content, is_owned) {
        (Content::Remote(_), _) => Arrival::Last,
        _ if is_left_to_setup(file, plan) => Arrival::Last,
        _ if !file.metadata.is_empty() || (is_owned && has_packages) => Arrival::Last,
        (_, true) => Arrival::AfterLogin,
        (_, false) => first_arrival(plan),
    }
}

fn moves_ssh_socket(file: &File, plan: &Plan<'_>) -> bool {
    let is_address = |line: &str| {
        let keyword = line.trim_start().split([' ', '\t', '=']).next().unwrap_or_default();
        ["Port", "ListenAddress", "AddressFamily"].iter().any(|it| keyword.eq_ignore_ascii_case(it))
    };
    file.path.starts_with("/etc/ssh/sshd_config")
        && plan.target.systems().any(|os| os.has_ssh_socket)
        && lossy_text(file).ok().is_none_or(|text| text.lines().any(is_address))
}
