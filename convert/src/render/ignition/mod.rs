//! A plan as an Ignition config.

mod accounts;
pub(super) mod boot_disk;
pub(crate) mod disks;
mod first_boot;
mod image_dependent;
pub(super) mod logins;
mod metadata_files;
mod partition_references;
pub(super) mod spec;
mod storage;
mod subvolumes;
mod units;

use std::mem;

use bootstrap_document::InvalidValue;
use ignition_types::{Config, Version};

use self::storage::Storage;
use super::plan::accounts::sudo::add_sudoers;
use super::plan::{Origin, Plan, commands};
use super::script::{SETUP, SETUP_UNIT, Script};

pub(super) fn emit(plan: &mut Plan<'_>) -> Result<Config, InvalidValue> {
    let mut config = mem::replace(&mut plan.ignition, Config::new(Version::V3_0));
    let (machine, mut setup) = (plan.machine, Script::default());

    accounts::translate_keys(plan);
    let scripted;
    (config.passwd, scripted) = accounts::passwd(plan, &mut setup);
    add_sudoers(plan, |_| true)?;
    let unmounted = subvolumes::mount(plan, &mut config)?;
    let disks = disks::add(plan, &unmounted, &mut config, &mut setup)?;
    let later_owners = commands::give_scripts(machine, &scripted.names, &mut setup);
    let storage = Storage::of(plan, config.version(), disks.late, unmounted, scripted);
    let (at_setup, with_metadata) = storage.work_at_boot(plan);
    at_setup.add_to(&mut setup, &plan.variables)?;
    setup.append(mem::take(&mut plan.setup));

    let mut required = Vec::from_iter(disks.has_service.then_some(disks::UNIT));
    if !setup.is_empty() || !disks.before_setup.is_empty() {
        plan.add_script(Origin::Setup, SETUP, setup.finish_as_guard())?;
        plan.add_enabled(Origin::Setup, SETUP_UNIT, setup_unit(&disks.before_setup))?;
        required.push(SETUP_UNIT);
    }
    if metadata_files::add(plan, with_metadata)? {
        required.push(metadata_files::UNIT);
    }
    plan.sort();
    let order = commands::Order { setup: &required, earlier: &disks.units, ..Default::default() };
    commands::add(plan, &order)?;
    for file in plan.files.iter_mut().filter(|file| later_owners.contains(file.path.as_str())) {
        file.to_mut().owner = None;
    }

    storage.add(plan, &mut config)?;
    units::add(plan, &mut config)?;
    first_boot::check(&config, machine, &plan.findings);
    logins::report(machine, &plan.findings);
    logins::move_to_headers(&mut config);
    spec::choose(&mut config, plan);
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
