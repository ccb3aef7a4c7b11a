//! Who runs each command: cloud-init itself those that came from its user-data, and systemd the rest.

use bootstrap_document::{InvalidValue, path};
use bootstrap_model::{Command, File, Native, Unit};
use cloudinit_types::{CloudConfig, Permissions, WriteFile};

use super::Scripts;
use super::services::Services;
use crate::native::parts::{Layout, Stage, fits_runcmd, native_scripts};
use crate::native::reserved::PER_BOOT;
use crate::render::bootstrap_data::runcmd_entries;
use crate::render::plan::{Origin, Plan, Planned, commands};
use crate::render::script::{END_OF_SUBSHELL, Helper, Script};

/// cloud-init runs the scripts of a directory in the order of their names, and leaves no `!` or `~`
/// in the name of a part.
const FIRST: &str = "!firstboot";
const LAST: &str = "~firstboot";
/// Holds back the commands that are services, until cloud-init has run those before them.
const GATE: &str = "firstboot-scripts.service";

pub(super) struct Commands<'m> {
    layout: &'m Layout<'m>,
    runcmd: Vec<&'m Command>,
    /// The commands that become services.
    services: &'m [Command],
    /// The machine's units that cloud-init's scripts have to wait for, as the boot would have.
    awaited: Vec<String>,
    /// Whether each entry of `runcmd` has to work by itself, as Cluster API's Docker provider runs it.
    is_bootstrap_data: bool,
}

impl<'m> Commands<'m> {
    /// Divides the commands between cloud-init and systemd, and adds the units for the latter.
    pub(super) fn plan(
        plan: &mut Plan<'m>,
        units: &mut Services,
        mut earlier: Vec<String>,
    ) -> Result<Self, InvalidValue> {
        let (machine, layout) = (plan.machine, &plan.sections.layout);
        let lone = lone_command(plan).filter(|_| layout.commands == 0 && units.is_idle());
        let count = layout.commands + usize::from(lone.is_some());
        let awaited = units.late_units().into_iter().filter(|_| count > 0).map(String::from);
        let commands = Self {
            layout,
            runcmd: layout.runcmd.iter().copied().chain(lone).collect(),
            services: &machine.commands[count..],
            awaited: awaited.collect(),
            is_bootstrap_data: plan.is_bootstrap_data(),
        };
        for (index, _) in machine.commands.iter().enumerate().skip(count).filter(|(_, it)| it.plain)
        {
            let message = "this runs as a service, since cloud-init cannot keep its place among the machine's other commands and units";
            plan.findings.differs_from_upstream(path!["commands", index], message);
        }
        if commands.services.is_empty() {
            return Ok(commands);
        }
        earlier.extend(commands.has_gate().then(|| GATE.into()));
        let known = plan.units.len();
        let order = commands::Order {
            first: count,
            earlier: &earlier,
            late_units: &units.late_units(),
            ..Default::default()
        };
        commands::add(plan, &order)?;
        units.add_own(&plan.units[known..]);
        // cloud-init runs it at every boot, which makes `cloud-init status` wait for the commands.
        let mut waiter = Script::default();
        waiter.call(Helper::WAIT_FOR_COMMANDS, [commands::TARGET]);
        let waiter = File::new(waiter_path(), waiter.finish("#!/bin/sh\n", ""))?.mode(0o755)?;
        plan.files.push(Planned::new(Origin::Field("commands"), waiter));
        Ok(commands)
    }

    fn has_gate(&self) -> bool {
        self.layout.commands > 0 && !self.services.is_empty()
    }

    /// Only cloud-init itself would run a last script from its directory.
    fn opens_gate_in_runcmd(&self) -> bool {
        self.has_gate() && self.is_bootstrap_data && self.layout.scripts.is_empty()
    }

    /// An image that was made from another instance has that one's marks, and its units are enabled.
    pub(super) fn hold_earlier_instance(&self, plan: &Plan<'_>, scripts: &mut Scripts) {
        let units = plan.machine.units.iter().filter(|unit| can_be_held(unit));
        let target = (!self.services.is_empty()).then_some(commands::TARGET);
        // No image is made of a node that has joined a cluster.
        if !self.is_bootstrap_data {
            let units = units.map(|unit| unit.name.as_str()).chain(target);
            scripts.early.call(Helper::HOLD_UNITS, units);
        }
        if !self.services.is_empty() {
            scripts
                .soon()
                .run("rm -f", self.services.iter().map(|it| commands::file_of(it, "done")));
        }
    }

    pub(super) fn before_services(&self, setup: &mut Script) {
        if self.has_gate() {
            setup.text(&format!(
                "printf '%s\\n' '[Unit]' DefaultDependencies=no '[Service]' Type=oneshot 'ExecStart=-/bin/sleep infinity' \
                 >/run/systemd/system/{GATE}\nsystemctl start --no-block {GATE}\n"
            ));
        }
    }

    pub(super) fn after_services(&self, setup: &mut Script) {
        setup.call(Helper::WAIT_FOR_UNITS, &self.awaited);
        if !self.services.is_empty() && !self.has_gate() {
            setup.run("sh", [waiter_path()]);
        }
    }

    /// Has cloud-init run its share of the commands, if each of the shell's `checks` succeeds before.
    pub(super) fn start(
        self,
        checks: &[String],
        has_setup: bool,
        config: &mut CloudConfig,
    ) -> Result<(), InvalidValue> {
        let directory = Stage::User.directory();
        if self.layout.scripts_precede_runcmd() {
            self.add_first_script(checks, config)?;
        } else if has_setup || !self.runcmd.is_empty() || self.layout.commands > 0 {
            let stop = self.stop();
            config.runcmd.extend(checks.iter().map(|check| format!("{check} || {stop}").into()));
        }
        let is_followed = self.layout.has_native_runcmd || self.opens_gate_in_runcmd();
        // Each command was a script of its own, whose `exit`, `cd` or `export` must not reach the next.
        let is_shared = self.runcmd.len() > 1 || is_followed;
        for (index, command) in self.runcmd.iter().enumerate() {
            let is_last = index + 1 == self.runcmd.len() && !is_followed;
            let end = if is_last { ")" } else { END_OF_SUBSHELL };
            let script = command.script.as_str();
            let entries = match (is_shared, self.is_bootstrap_data) {
                (false, false) => vec![script.into()],
                (false, true) => runcmd_entries(script).into_iter().map(Into::into).collect(),
                (true, false) => vec!["( :".into(), script.into(), end.into()],
                (true, true) => vec![format!("( :\n{script}\n{end}").into()],
            };
            config.runcmd.extend(entries);
        }
        let open_gate = || format!("systemctl stop {GATE} && sh {}", waiter_path());
        if self.opens_gate_in_runcmd() {
            config.runcmd.push(open_gate().into());
        } else if self.has_gate() {
            let text = format!("#!/bin/sh\n{}\n", open_gate());
            config.write_files.insert(0, script(format!("{directory}/{LAST}"), text)?);
        }
        Ok(())
    }

    /// The shell that ends our script after a failure, and keeps cloud-init from running the author's.
    fn stop(&self) -> String {
        if self.layout.scripts.is_empty() {
            return "exit".into();
        }
        let paths =
            self.layout.scripts.iter().map(|(stage, name)| format!("{}/{name}", stage.directory()));
        let runcmd = (!self.runcmd.is_empty() || self.layout.has_native_runcmd)
            .then(|| format!("{}/runcmd", Stage::User.directory()));
        let mut stop = Script::default();
        paths.chain(runcmd).fold(stop.text("{ chmod -x"), |stop, path| stop.word(&path));
        [stop.body(), "; exit 1; }"].concat()
    }

    fn add_first_script(
        &self,
        checks: &[String],
        config: &mut CloudConfig,
    ) -> Result<(), InvalidValue> {
        let stages: &[Stage] = match self.layout.scripts.first() {
            _ if checks.is_empty() => return Ok(()),
            // A second instance runs only the second of these.
            Some((Stage::PerOnce, _)) => &[Stage::PerOnce, Stage::PerBoot],
            Some((stage, _)) => std::slice::from_ref(stage),
            None => &[],
        };
        let stop = self.stop();
        let lines = checks.iter().map(|check| format!("{check} || {stop}\n"));
        let text = format!("#!/bin/sh\n{}", lines.collect::<String>());
        for stage in stages {
            // The checks are written first, so that they are there whichever other file fails.
            config
                .write_files
                .insert(0, script(format!("{}/{FIRST}", stage.directory()), text.clone())?);
        }
        Ok(())
    }
}

fn script(path: String, text: String) -> Result<WriteFile, InvalidValue> {
    let mut entry = WriteFile::text(path, text);
    entry.permissions = Some(Permissions::new(0o700)?);
    Ok(entry)
}

fn waiter_path() -> String {
    format!("{PER_BOOT}/firstboot-commands")
}

/// Whether the unit is the machine's own, and the start of the system does not depend on it.
fn can_be_held(unit: &Unit) -> bool {
    let is_unset = |key| unit.setting(key).next().is_none();
    unit.enabled == Some(true)
        && unit.contents.is_some()
        && [".service", ".timer", ".path"].iter().any(|kind| unit.name.ends_with(kind))
        && !unit.name.is_template()
        && is_unset("DefaultDependencies")
        && !unit
            .setting("Before")
            .any(|later| later.starts_with("network") || later.starts_with("cloud-"))
}

/// Whether the machine's only command goes into `runcmd`, which has no name.
pub(crate) fn uses_runcmd(plan: &Plan<'_>) -> bool {
    let machine = plan.machine;
    lone_command(plan).is_some()
        && machine.mounts.len() + machine.swap.len() == 0
        && Services::of(plan).is_idle()
}

/// The machine's only command, if it asks for just what `runcmd` does.
fn lone_command<'m>(plan: &Plan<'m>) -> Option<&'m Command> {
    let [command] = plan.machine.commands else { return None };
    let Native { cloud_config, jinja_config, .. } = plan.machine.native;
    // Native scripts may run before `runcmd`, and a native list of modules may repeat it at every boot.
    let is_free = native_scripts(&plan.sections.parts, 0).is_empty()
        && [cloud_config, jinja_config].iter().all(|it| it.get("cloud_final_modules").is_none());
    (fits_runcmd(command) && is_free).then_some(command)
}
