//! A machine as an Ignition config.

mod accounts;
pub(crate) mod disks;
mod filled;
mod in_doubt;
pub(super) mod logins;
pub(crate) mod settings;
pub(super) mod spec;
mod storage;
mod units;

use bootstrap_document::{Findings, InvalidValue};
use bootstrap_model::{File, Machine};
use ignition_types::{Config, Version};

use self::storage::Storage;
use super::plan::accounts::add_sudoers;
use super::plan::overrides::first_boot;
use super::plan::{Plan, commands, ntp};
use super::script::{SETUP, Script};
use crate::Target;

const SETUP_UNIT: &str = "firstboot-setup.service";

pub(super) fn render(
    machine: &Machine,
    target: &Target,
    findings: &mut Findings,
) -> Result<Config, InvalidValue> {
    let machine = &*machine.with_methods();
    let mut plan = Plan::new(machine, target, findings)?;
    let mut config = Config::new(target.spec.unwrap_or(Version::V3_0));

    let mut setup = Script::default();
    accounts::translate_keys(&mut plan, findings);
    let scripted;
    (config.passwd, scripted) = accounts::passwd(&plan, &mut setup, findings);
    let disks = disks::add(&mut plan, &mut config, &mut setup, findings)?;
    let later_owners = commands::give_scripts(machine, &scripted.names, &mut setup);
    let storage = Storage::of(&plan, config.version(), disks.late, scripted);
    let (leftovers, to_fill) = storage.leftovers();
    leftovers.add_to(&mut setup, &plan.values)?;
    settings::add(&mut plan, &mut config, &mut setup, findings)?;
    let mut required = Vec::from_iter(disks.has_service.then_some(disks::UNIT));
    if !setup.is_empty() || !disks.before_setup.is_empty() {
        plan.add_private(File::new(SETUP, setup.finish_as_guard())?.mode(0o400)?);
        plan.add_enabled(SETUP_UNIT, setup_unit(&disks.before_setup))?;
        required.push(SETUP_UNIT);
    }
    if filled::add(&mut plan, to_fill)? {
        required.push(filled::UNIT);
    }

    add_sudoers(&mut plan, |_| true, findings)?;
    ntp::add(&mut plan, findings)?;
    commands::add(
        &mut plan,
        &commands::Order { setup: &required, earlier: &disks.units, ..Default::default() },
        findings,
    )?;
    for file in plan.files.iter_mut().filter(|file| later_owners.contains(file.path.as_str())) {
        file.to_mut().owner = None;
    }
    storage.add(&plan, &mut config, findings)?;
    units::add(&plan, &mut config)?;
    first_boot::check(&config, machine, findings);
    logins::report(machine, findings);
    logins::move_to_headers(&mut config);
    spec::settle(&mut config, machine, target, findings);
    Ok(config)
}

/// Runs once `/run` and `/tmp` are ready, and before any ordinary unit or login.
fn setup_unit(mounts: &[String]) -> String {
    let mounts: String =
        mounts.iter().flat_map(|unit| ["Requires=", unit, "\nAfter=", unit, "\n"]).collect();
    format!(
        "[Unit]\nDescription=firstboot setup\nDefaultDependencies=no\nConditionPathExists={SETUP}\n\
         After=local-fs.target systemd-tmpfiles-setup.service systemd-sysctl.service\n{mounts}\
         Before=sysinit.target shutdown.target\nConflicts=shutdown.target\n\n\
         [Service]\nType=oneshot\nRemainAfterExit=yes\nExecStart=/bin/sh {SETUP}\n\n\
         [Install]\nWantedBy=sysinit.target\n"
    )
}
