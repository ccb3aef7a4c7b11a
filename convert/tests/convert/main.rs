//! The crate as its users see it.
#![allow(clippy::unwrap_used, clippy::panic)]

mod accounts;
mod boot;
mod cluster;
mod decode;
mod delivery;
mod descriptions;
mod disks;
mod examples;
mod features;
mod fingerprint;
mod generate;
mod image_disks;
mod import;
mod kernel;
mod kubeadm;
mod layers;
mod messages;
mod metadata;
mod microos;
mod network;
mod output;
mod overrides;
mod packing;
mod patches;
mod platforms;
mod properties;
mod refusals;
mod releases;
mod review;
mod robustness;
mod round_trip;
mod snapshots;
mod sources;
mod stages;
mod stored;
mod substitution;
mod systems;
mod template_target;
mod templates;

use bootstrap_convert::model::Machine;
use bootstrap_convert::{Engine, Findings, Os, Target, render};

const KEY: &str =
    "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIPf+CxlxIMuzXfZ0fxWVTW6wozkXI7y5J+cPeiiYFxWb";

/// Each engine, with the rig's name for it.
const ENGINES: [(Engine, testkit::rig::Engine); 2] = [
    (Engine::Ignition, testkit::rig::Engine::Ignition),
    (Engine::CloudInit, testkit::rig::Engine::CloudInit),
];

/// The machine of a model file without its first line.
fn machine(body: &str) -> Machine {
    Machine::from_yaml(&format!("firstboot: v1\n{body}")).unwrap().value
}

/// The user-data for the rig's system.
fn for_debian(machine: &Machine, engine: Engine) -> Vec<u8> {
    render(machine, &Target::new(engine).os(Os::DEBIAN)).unwrap().value.into_bytes()
}

/// Each finding as `code path`.
fn summary(findings: &Findings) -> Vec<String> {
    findings.iter().map(|finding| format!("{} {}", finding.code, finding.path)).collect()
}

/// Each finding as `code file:line:column`.
fn places(findings: &Findings) -> Vec<String> {
    let place = |finding: &bootstrap_convert::Finding| {
        let position = finding.position.map(|position| position.to_string());
        let place: Vec<_> =
            finding.file.as_deref().into_iter().chain(position.as_deref()).collect();
        format!("{} {}", finding.code, place.join(":")).trim_end().to_owned()
    };
    findings.iter().map(place).collect()
}

/// Has each engine's own validator judge its output for every machine.
fn assert_engines_accept(machines: &[(String, Machine)]) {
    for (engine, on_rig) in ENGINES {
        let outputs: Vec<_> =
            machines.iter().map(|(_, machine)| for_debian(machine, engine)).collect();
        for ((name, _), verdict) in machines.iter().zip(testkit::rig::validate(on_rig, &outputs)) {
            assert_eq!(verdict, Ok(()), "{engine} on {name}");
        }
    }
}

/// Accepts what the checks hold against a stock image, for tests of the conversion itself.
fn for_any_image() -> bootstrap_convert::Policy {
    let codes = ["bashism", "missing-manager", "missing-program", "sshd-order"];
    codes
        .into_iter()
        .fold(bootstrap_convert::Policy::new(), |policy, code| policy.allow(code).unwrap())
}
