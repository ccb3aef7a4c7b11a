//! A machine to user-data.
//!
//! [`features`] lower the machine to a [`plan`]. Each of the two back ends emits that with its engine's
//! own means where they are exact, and with a [`script`] where they are not.

pub(crate) mod bootstrap_data;
pub(crate) mod catch_up;
pub(crate) mod cloud_init;
pub(crate) mod delivery;
pub(crate) mod features;
mod helpers;
pub(crate) mod ignition;
mod pack;
pub(crate) mod plan;
mod readable;
mod script;
mod user_data;

use std::borrow::Cow;

use bootstrap_document::{Finding, Findings, InvalidValue, Outcome, Path, code};

pub use self::delivery::{InstanceId, Seed};
pub(crate) use self::pack::too_large;
use self::plan::Plan;
pub use self::user_data::UserData;
use crate::native::{self, Sections, reserved};
use crate::{Engine, Target, receipt};

/// Renders the machine of `sections`, whose rules gave `findings`. The other engine's native section is not looked at.
pub(crate) fn for_engine(
    sections: &Sections<'_>,
    target: &Target,
    findings: Findings,
) -> Outcome<UserData> {
    let machine = sections.machine;
    let (given, target) = (target, &*ignition::spec::with_known_spec(machine, target));
    let is_template = target.provider.is_some() && target.engine == Engine::CloudInit;
    let reshaped = is_template.then(|| bootstrap_data::scripts::in_runcmd(sections)).transpose();
    let reshaped = match reshaped {
        Ok(reshaped) => reshaped,
        Err(error) => return Err(unfit(&error, findings)),
    };
    let reread = reshaped.as_ref().map(|machine| Sections::read(machine, target.engine));
    let planned = reread.as_ref().unwrap_or(sections);
    let with_methods = planned.machine.with_methods();
    let mut plan = Plan::new(&with_methods, planned, target, findings);
    let rendered = features::lower(&with_methods, &mut plan).and_then(|()| match target.engine {
        Engine::Ignition => as_ignition(&mut plan, given),
        Engine::CloudInit => as_cloud_config(&mut plan, sections),
    });
    let mut findings = plan.findings.0.into_inner();
    match rendered {
        Ok(user_data) => {
            findings.extend(pack::check_size(&user_data, machine, target));
            findings.extend(bootstrap_data::providers::check(&user_data, target));
            findings.conclude(user_data)
        }
        Err(error) => Err(unfit(&error, findings)),
    }
}

/// A value that the model accepts fits the output too, so the cause is usually among `findings` already.
fn unfit(error: &InvalidValue, mut findings: Findings) -> Findings {
    if !findings.has_errors() {
        let message = format!("a value does not fit the output: {error}");
        findings.push(Finding::error(code::UNSUPPORTED, Path::root(), message));
    }
    findings
}

/// `given` is the caller's target. The plan's may have a newer spec, from `native.ignitionSpec`.
fn as_ignition(plan: &mut Plan<'_>, given: &Target) -> Result<UserData, InvalidValue> {
    let (rendered, machine, target) = (ignition::emit(plan)?, plan.sections.machine, plan.target);
    let findings = plan.findings.0.get_mut();
    let is_lowered = plan.accounts.need_receipt || helpers::is_lowered(&rendered, machine);
    let refusals = helpers::check_ignition(&rendered, machine);
    // Joining would report each helper once more, as a duplicate.
    if !refusals.is_empty() {
        findings.extend(refusals);
        return pack::ignition(rendered, target, findings);
    }
    let mut config = native::ignition::join(rendered, plan.sections, target, findings);
    ignition::boot_disk::number_partitions(&mut config, plan.sections, target, findings);
    ignition::logins::move_native(&mut config, target, findings);
    // Without a receipt, a rare mode such as 0764 would be read back as a slip for 0500.
    if (is_lowered || !config.misread_modes().is_empty()) && !findings.has_errors() {
        let systems_spec = target.os.as_ref().and_then(crate::Os::newest_spec);
        let has_platforms_spec =
            target.spec.is_none() && systems_spec.is_some_and(|spec| spec < config.version());
        let target = for_receipt(given, plan.depends_on_platform || has_platforms_spec);
        receipt::add_to_ignition(&mut config, machine, &target);
    }
    pack::ignition(config, target, findings)
}

/// `given` has the caller's machine. The plan's may have been reshaped as bootstrap data.
fn as_cloud_config(plan: &mut Plan<'_>, given: &Sections<'_>) -> Result<UserData, InvalidValue> {
    let (config, machine, target) = (cloud_init::emit(plan)?, plan.sections.machine, plan.target);
    let is_template = plan.is_bootstrap_data();
    // Without helpers too, these would read back as cloud-init's own kind of file and command.
    let is_made_plain = is_template
        && (given.machine.files.iter().any(|file| !file.method.is_plain())
            || given.machine.commands.iter().any(|command| !command.plain));
    let findings = plan.findings.0.get_mut();
    findings.extend(helpers::check_cloud_init(&config, machine, &plan.sections.parts));
    let mut bytes = native::cloud_init::join(&config, plan.sections, is_template, findings)?;
    // What cloud-init has no key for takes a script, so no feature is lowered without a helper.
    let is_lowered = plan.accounts.need_receipt || reserved::has_helpers(&config) || is_made_plain;
    if is_lowered && !findings.has_errors() {
        let target = for_receipt(target, plan.depends_on_platform);
        bytes = receipt::add_to_cloud_init(bytes, &config, given, &target);
    }
    findings.extend(readable::check_cloud_init(&bytes, &config, machine));
    pack::cloud_init(bytes, target, findings)
}

/// The target without its platform, unless the output may depend on that. Otherwise the
/// receipt alone would make the bytes differ from platform to platform.
fn for_receipt(target: &Target, depends_on_platform: bool) -> Cow<'_, Target> {
    match depends_on_platform || target.platform.is_none() {
        true => Cow::Borrowed(target),
        false => Cow::Owned(Target { platform: None, ..target.clone() }),
    }
}
