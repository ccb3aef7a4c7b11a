//! One engine's native section, taken into the machine for the other engine.

use std::collections::HashSet;

use bootstrap_document::{Findings, Origins, Path};
use bootstrap_model::Machine;

use super::draft::Draft;
use super::{cloud_init, ignition};
use crate::{Engine, Target, native};

/// The machine with what can be carried over, and where in `machine` that came from; or nothing,
/// if the other engine has no section. The rest is refused.
pub(crate) fn carry(
    machine: &Machine,
    target: &Target,
    findings: &mut Findings,
) -> Option<(Machine, Origins)> {
    let mut draft;
    if target.engine == Engine::CloudInit {
        let config = native::ignition::config(machine, findings)?;
        draft = Draft::carrying(machine.clone(), native::ignition::base());
        ignition::convert(&config, &[], &mut draft);
    } else if native::cloud_init::has_sections(machine) {
        draft = Draft::carrying(machine.clone(), Path::root());
        cloud_init::carry(&machine.native, &mut draft);
    } else {
        return None;
    }
    findings.extend(draft.findings);
    // The caller has reported what the rules say of the machine as it was given.
    let reported: HashSet<_> =
        machine.validate().iter().map(|it| (it.code, it.path.clone())).collect();
    let found = draft.machine.validate().into_iter();
    findings.extend(found.filter(|it| !reported.contains(&(it.code, draft.origins.of(&it.path)))));
    Some((draft.machine, draft.origins))
}
