//! Whether a machine can work on a target, as far as that shows without rendering it.

mod coreos;
mod places;
mod reserved;

use bootstrap_document::{Finding, Findings, Path, code};
use bootstrap_model::Machine;

use crate::native::Sections;
use crate::{Engine, Target};

/// Adds what stands against `machine` on `target`. The other engine's native section is not looked at.
pub(crate) fn check(
    machine: &Machine,
    sections: &Sections<'_>,
    target: &Target,
    findings: &mut Findings,
) {
    if target.engine == Engine::CloudInit {
        coreos::refuse(machine, findings);
    }
    check_engine(target, findings);
    reserved::check_paths(machine, findings);
    reserved::check_unit_names(machine, findings);
    if let Some(os) = &target.os {
        places::check(machine, os, findings);
        if let Some(config) = &sections.ignition {
            places::check_native(config, machine, os, findings);
        }
    }
}

fn check_engine(target: &Target, findings: &mut Findings) {
    if let Some(os) = target.os.as_ref().filter(|os| !os.has_engine(target.engine)) {
        let message = format!("{} has no {}", os.name, target.engine);
        let finding = Finding::error(code::WRONG_ENGINE, Path::root(), message);
        findings.push(finding.help("leave out `--to`, and the system decides"));
    }
}
