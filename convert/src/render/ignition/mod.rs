//! A machine as an Ignition config.

mod accounts;
mod storage;
mod units;

use bootstrap_document::{Finding, Findings, InvalidValue, path};
use bootstrap_model::{File, Machine};
use ignition_types::{Config, Version};

use super::plan::accounts::add_sudoers;
use super::plan::{Plan, commands, ntp};
use super::script::{SETUP, Script};
use crate::Target;

const SETUP_UNIT: &str = "firstboot-setup.service";

pub(super) fn render(
    machine: &Machine,
    target: &Target,
    findings: &mut Findings,
) -> Result<Config, InvalidValue> {
    let mut plan = Plan::new(machine, target, findings)?;
    let mut config = Config::new(spec(machine, target, findings));

    let mut setup = Script::default();
    config.passwd = accounts::passwd(&plan, &mut setup, findings);
    storage::leftovers(machine, config.version()).add_to(&mut setup)?;
    let has_setup = !setup.is_empty();
    if has_setup {
        plan.add_private(File::new(SETUP, setup.finish_as_setup())?.mode(0o400)?);
        let unit = plan.unit_mut(SETUP_UNIT)?;
        (unit.contents, unit.enabled) = (Some(setup_unit().try_into()?), Some(true));
    }

    add_sudoers(&mut plan, |_| true, findings)?;
    ntp::add(&mut plan, findings)?;
    commands::add(
        &mut plan,
        &commands::Order { setup: has_setup.then_some(SETUP_UNIT), ..Default::default() },
        findings,
    )?;
    storage::add(&plan, &mut config)?;
    units::add(&plan, &mut config)?;
    Ok(config)
}

/// The spec that was asked for, or else the lowest that suffices.
fn spec(machine: &Machine, target: &Target, findings: &mut Findings) -> Version {
    let Some(removal) = machine.users.iter().position(|user| user.absent) else {
        return target.spec.unwrap_or(Version::V3_0);
    };
    let newest = target.spec.or(target.os.as_ref().and_then(|os| os.ignition));
    if let Some(newest) = newest.filter(|&newest| newest < Version::V3_2) {
        let message =
            format!("removing a user needs spec 3.2.0, and the target reads {}", newest.as_str());
        findings.push(
            Finding::error("unsupported", path!["users", removal, "absent"], message)
                .help("raise `--spec`"),
        );
    }
    target.spec.unwrap_or(Version::V3_2)
}

/// Runs once `/run` and `/tmp` are ready, and before any ordinary unit or login.
fn setup_unit() -> String {
    format!(
        "[Unit]\nDescription=firstboot setup\nDefaultDependencies=no\nConditionPathExists={SETUP}\n\
         After=local-fs.target systemd-tmpfiles-setup.service systemd-sysctl.service\n\
         Before=sysinit.target shutdown.target\nConflicts=shutdown.target\n\n\
         [Service]\nType=oneshot\nRemainAfterExit=yes\nExecStart=/bin/sh {SETUP}\n\n\
         [Install]\nWantedBy=sysinit.target\n"
    )
}
