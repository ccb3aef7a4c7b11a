//! A machine as cloud-config.
//!
//! cloud-init writes files, then creates users, and much later writes deferred files and runs
//! `runcmd`. One script runs before all of that and one after it, to make up the difference.

mod accounts;
mod commands;
mod disks;
mod files;
pub(crate) mod kops;
mod services;
mod settings;

use bootstrap_document::{Findings, InvalidValue};
use bootstrap_model::Machine;
use cloudinit_types::{self as cloud, CloudConfig};

use self::commands::Commands;
pub(crate) use self::commands::uses_runcmd;
use self::services::Services;
use super::plan::{Plan, ntp};
use super::script::{Helper, SETUP, Script};
use crate::Target;
use crate::native::parts::Stage;
use crate::native::reserved::EARLY_MARK;
use crate::native::{self, Sections};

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
    sections: &Sections<'_>,
    target: &Target,
    findings: &mut Findings,
) -> Result<CloudConfig, InvalidValue> {
    let machine = &*machine.with_methods();
    let mut plan = Plan::new(machine, target, findings)?;
    let (mut config, mut scripts) = (CloudConfig::default(), Scripts::default());
    let layout = &sections.layout;

    native::disks::check(&machine.native, &sections.parts, findings);
    let mounts = disks::add(&mut plan, &mut config, &mut scripts, findings)?;
    let written = accounts::add(&mut plan, &mut config, &mut scripts, findings)?;
    if !machine.ntp.servers.is_empty() && target.os.as_ref().is_none_or(|os| os.has_ntp_module) {
        ntp::check_free(&plan, findings);
        config.ntp = Some(Box::new(ntp_module(machine)));
    } else {
        ntp::add(&mut plan, findings)?;
    }

    settings::add(&mut plan, &mut config, &mut scripts, findings)?;

    let mut services = Services::of(&plan);
    let commands = Commands::plan(&mut plan, layout, &mut services, mounts, findings)?;
    // Before anything makes the directory by which an earlier instance is known.
    commands.hold_earlier_instance(&plan, &mut scripts);
    plan.values.save_instance_data(&mut scripts.early);
    files::add(&plan, &written, &mut scripts, &mut config, findings)?;
    commands.before_services(&mut scripts.late);
    services.add_to(&plan, &mut scripts, findings);
    commands.after_services(&mut scripts.late);

    let mut checks = Vec::new();
    if !scripts.late.is_empty() {
        scripts.early.call(Helper::MAKE_PRIVATE, [SETUP]);
    }
    if !scripts.early.is_empty() {
        let start = format!("[ -e {EARLY_MARK} ] || (\n: >{EARLY_MARK}\n");
        let end = format!("echo ok >{EARLY_MARK}\n)\n");
        config.bootcmd.push(scripts.early.finish(&start, &end).into());
        checks.push(format!("test -s {EARLY_MARK}"));
    }
    let has_setup = !scripts.late.is_empty();
    if has_setup {
        // Last, so that it is empty if a file before it failed, and no command runs on half a machine.
        let mut setup = cloud::WriteFile::text(SETUP, scripts.late.finish_as_setup());
        setup.permissions = Some(cloud::Permissions::new(0o400)?);
        setup.defer = config.write_files.iter().find_map(|file| file.defer);
        config.write_files.push(setup);
        // The script removes itself. An empty one holds back the scripts of later boots too.
        let is_repeated = layout.scripts.iter().any(|(stage, _)| *stage == Stage::PerBoot);
        let stub = if is_repeated { format!(" || ! : >{SETUP}") } else { String::new() };
        checks.push(format!("[ ! -e {SETUP} ] || {{ [ -s {SETUP} ] && sh {SETUP}{stub}; }}"));
    }
    commands.start(&checks, has_setup, &mut config)?;
    Ok(config)
}

fn ntp_module(machine: &Machine) -> cloud::Ntp {
    let mut module = cloud::Ntp::default();
    module.enabled = Some(true);
    module.servers = ntp::servers(&machine.ntp);
    module
}
