//! A machine to user-data.
//!
//! [`plan`] reduces what neither engine has, such as commands, to files and units. Each renderer
//! then uses its engine's own features where they are exact, and a [`script`] where they are not.

pub(crate) mod cloud_init;
pub(crate) mod ignition;
mod pack;
pub(crate) mod plan;
pub(crate) mod script;
pub(crate) mod settings;
mod user_data;
mod zone;

use std::fmt;

use bootstrap_document::{Finding, Findings, InvalidValue, Outcome, Path};
use bootstrap_model::Machine;

pub(crate) use self::cloud_init::EARLY_MARK;

pub(crate) use self::pack::too_large;
pub(crate) use self::plan::{OWN_PREFIX, is_own_path};
pub use self::user_data::UserData;
pub(crate) use self::zone::{
    ancestors, inherits_group, is_usual_directory, is_volatile, is_within, shapes_accounts,
};
use crate::{Engine, Target, native};

/// Renders a machine whose rules gave `findings`. The other engine's native section is not looked at.
pub(crate) fn for_engine(
    machine: &Machine,
    target: &Target,
    mut findings: Findings,
) -> Outcome<UserData> {
    if findings.iter().any(|finding| finding.code == "limit-exceeded") {
        return Err(findings);
    }
    let target = &*ignition::spec::with_known_spec(machine, target);
    if target.engine == Engine::CloudInit {
        native::foreign::refuse(machine, &mut findings);
    }
    check_target(target, &mut findings);
    let places = |native: &_| {
        let found =
            target.os.as_ref().map(|os| ignition::native_places::check(native, machine, os));
        found.unwrap_or_default()
    };
    let rendered = match target.engine {
        Engine::Ignition => ignition::render(machine, target, &mut findings)
            .map(|config| native::ignition::join(config, machine, target, places, &mut findings))
            .and_then(|config| pack::ignition(config, target)),
        Engine::CloudInit => {
            cloud_init::render(machine, target, &mut findings).and_then(|config| {
                let bytes = native::cloud_init::join(&config, machine, &mut findings)?;
                pack::cloud_init(bytes, target)
            })
        }
    };
    match rendered {
        Ok(user_data) => {
            findings.extend(pack::check_size(&user_data, machine, target));
            findings.conclude(user_data)
        }
        Err(error) => {
            // A value that the model accepts fits the output too, so the cause is usually reported already.
            if !findings.has_errors() {
                findings.push(unrenderable(&error));
            }
            Err(findings)
        }
    }
}

fn unrenderable(error: &InvalidValue) -> Finding {
    Finding::error("unsupported", Path::root(), format!("a value does not fit the output: {error}"))
}

fn check_target(target: &Target, findings: &mut Findings) {
    if let Some(os) = target.os.as_ref().filter(|os| !os.has_engine(target.engine)) {
        let finding = Finding::error(
            "wrong-engine",
            Path::root(),
            format!("{} has no {}", os.name, target.engine),
        );
        findings.push(finding.help("leave out `--to`, and the system decides"));
    }
}

/// The refusal of something that differs from system to system, when none is named.
fn needs_os(at: Path, what: impl fmt::Display) -> Finding {
    Finding::error("needs-os", at, format!("{what} depends on the system"))
        .help("name it with `--os`")
}
