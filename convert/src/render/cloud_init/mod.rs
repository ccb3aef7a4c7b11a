//! A machine as cloud-config.
//!
//! cloud-init writes files, then creates users, and much later writes deferred files and runs
//! `runcmd`. One script runs before all of that and one after it, to make up the difference.

mod accounts;
mod disks;
pub(crate) mod files;
mod services;
mod settings;

use bootstrap_document::{Findings, InvalidValue};
use bootstrap_model::{Command, File, Machine, OnFailure, Run};
use cloudinit_types::{self as cloud, CloudConfig};

use self::services::Services;
use super::plan::{PER_BOOT, Plan, commands, ntp};
use super::script::{Helper, SETUP, Script};
use crate::Target;

/// Exists once the early script has begun, and has content once it has succeeded. `bootcmd` runs at
/// every boot, but this directory is made anew for each instance.
pub(crate) const EARLY_MARK: &str = "/var/lib/cloud/instance/firstboot";

/// The two scripts.
#[derive(Default)]
struct Scripts {
    /// Runs before files and users, and on most systems before any service.
    early: Script,
    /// Runs after them and after the image's services, but before the commands.
    late: Script,
}

pub(super) fn render(
    machine: &Machine,
    target: &Target,
    findings: &mut Findings,
) -> Result<CloudConfig, InvalidValue> {
    let mut plan = Plan::new(machine, target, findings)?;
    let (mut config, mut scripts) = (CloudConfig::default(), Scripts::default());

    let mounts = disks::add(&mut plan, &mut config, &mut scripts, findings)?;
    accounts::add(&mut plan, &mut config, &mut scripts, findings)?;
    if !machine.ntp.servers.is_empty() && target.os.as_ref().is_none_or(|os| os.has_ntp_module) {
        ntp::check_free(&plan, findings);
        config.ntp = Some(Box::new(ntp_module(machine)));
    } else {
        ntp::add(&mut plan, findings)?;
    }

    settings::add(&mut plan, &mut config, &mut scripts, findings)?;
    plan.values.save_instance_data(&mut scripts.early);

    let mut services = Services::of(&plan);
    let runcmd = as_runcmd(machine).filter(|_| services.is_idle());
    let has_command_units = runcmd.is_none() && !machine.commands.is_empty();
    // cloud-init runs it at every boot, which makes `cloud-init status` wait for the commands.
    let waiter_path = format!("{PER_BOOT}/firstboot-commands");
    if has_command_units {
        let known = plan.units.len();
        commands::add(
            &mut plan,
            &commands::Order {
                mounts: &mounts,
                latecomers: &services.latecomers(),
                ..Default::default()
            },
            findings,
        )?;
        services.add_own(&plan.units[known..]);
        plan.add_private(File::new(waiter_path.as_str(), waiter())?.mode(0o755)?);
    }

    files::add(&plan, &mut scripts, &mut config)?;
    services.add_to(&plan, &mut scripts, findings);
    if has_command_units {
        // An image that was made from another instance still has that one's marks.
        scripts.early.run(
            "rm -f",
            machine.commands.iter().map(|command| commands::file_of(command, "done")),
        );
        scripts.late.run("sh", [waiter_path]);
    }

    if !scripts.early.is_empty() {
        let start = format!("[ -e {EARLY_MARK} ] || (\n: >{EARLY_MARK}\n");
        config
            .bootcmd
            .push(scripts.early.finish(&start, &format!("echo ok >{EARLY_MARK}\n)\n")).into());
        if !scripts.late.is_empty() || runcmd.is_some() {
            config.runcmd.push(format!("test -s {EARLY_MARK} || exit").into());
        }
    }
    if !scripts.late.is_empty() {
        // Last, so that it is missing if a file before it failed, and no command runs on half a machine.
        let mut setup = cloud::WriteFile::text(SETUP, scripts.late.finish_as_setup());
        setup.permissions = Some(cloud::Permissions::new(0o400)?);
        setup.defer = config.write_files.iter().find_map(|file| file.defer);
        config.write_files.push(setup);
        config.runcmd.push(format!("sh {SETUP} || exit").into());
    }
    config.runcmd.extend(runcmd.map(|command| command.script.as_str().into()));
    Ok(config)
}

/// Whether the machine's only command goes into `runcmd`, which has no name.
pub(crate) fn uses_runcmd(machine: &Machine, target: &Target) -> bool {
    let is_idle = |plan: Plan<'_>| Services::of(&plan).is_idle();
    as_runcmd(machine).is_some()
        && machine.mounts.len() + machine.swap.len() == 0
        && Plan::new(machine, target, &mut Findings::new()).is_ok_and(is_idle)
}

/// The machine's only command, if it asks for just what `runcmd` does.
fn as_runcmd(machine: &Machine) -> Option<&Command> {
    let [command] = machine.commands.as_slice() else { return None };
    let is_exact = (command.run, command.on_failure) == (Run::Once, OnFailure::Continue)
        && matches!(command.program(), "sh" | "/bin/sh")
        && command.unit.is_none()
        && command.metadata.is_empty()
        && command.user.is_none()
        && command.environment.is_empty()
        && command
            .after
            .iter()
            .all(|unit| matches!(unit.as_str(), "multi-user.target" | "network-online.target"));
    is_exact.then_some(command)
}

fn waiter() -> String {
    let mut script = Script::default();
    script.call(Helper::WAIT_FOR_COMMANDS, [commands::TARGET]);
    script.finish("#!/bin/sh\n", "")
}

fn ntp_module(machine: &Machine) -> cloud::Ntp {
    let mut module = cloud::Ntp::default();
    module.enabled = Some(true);
    module.servers = ntp::servers(&machine.ntp);
    module
}
