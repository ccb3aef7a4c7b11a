//! A machine to user-data.
//!
//! [`plan`] reduces what neither engine has, such as commands, to files and units. Each renderer
//! then uses its engine's own features where they are exact, and a [`script`] where they are not.

mod cloud_init;
mod ignition;
mod pending;
mod plan;
mod script;
mod zone;

use std::fmt;

use bootstrap_document::{Finding, Findings, InvalidValue, Outcome, Path};
use bootstrap_model::Machine;

use crate::{Engine, Target};

/// What to hand to the platform when creating the instance.
#[derive(Clone, PartialEq, Eq)]
pub struct UserData {
    engine: Engine,
    bytes: Vec<u8>,
}

impl UserData {
    /// The engine that reads it.
    pub fn engine(&self) -> Engine {
        self.engine
    }

    /// The bytes, before any base64 that the platform's API asks for.
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Like [`Self::as_bytes`], by value.
    pub fn into_bytes(self) -> Vec<u8> {
        self.bytes
    }
}

/// Only the size, since user-data holds secrets.
impl fmt::Debug for UserData {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "UserData({} bytes for {})", self.bytes.len(), self.engine)
    }
}

/// Checks `machine` and renders it for `target`.
///
/// # Errors
///
/// Everything that is wrong with the machine or that the target cannot do, each with its path.
pub fn render(machine: &Machine, target: &Target) -> Outcome<UserData> {
    render_checked(machine, target, machine.validate())
}

/// Renders a machine whose own rules have been applied, and gave `findings`.
pub(crate) fn render_checked(
    machine: &Machine,
    target: &Target,
    mut findings: Findings,
) -> Outcome<UserData> {
    check_target(target, &mut findings);
    pending::refuse(machine, &mut findings);
    let rendered = match target.engine {
        Engine::Ignition => {
            ignition::render(machine, target, &mut findings).map(|config| config.to_json())
        }
        Engine::CloudInit => {
            cloud_init::render(machine, target, &mut findings).and_then(|config| {
                config.to_yaml().map_err(|error| InvalidValue::new(error.to_string()))
            })
        }
    };
    match rendered {
        Ok(text) => findings.conclude(UserData { engine: target.engine, bytes: text.into_bytes() }),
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
