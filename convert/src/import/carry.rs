//! What was written for one engine, made fit for the other: its native section, and its default user.

use std::collections::HashSet;

use bootstrap_document::{Findings, Origins, Path};
use bootstrap_model::Machine;

use super::draft::Draft;
use super::{cloud_init, default_user, ignition, network};
use crate::{Engine, Target, native};

/// The machine with what can be carried over, and where in `machine` that came from; or nothing,
/// if it needs no change. The rest is refused.
pub(crate) fn carry(
    machine: &Machine,
    target: &Target,
    findings: &mut Findings,
) -> Option<(Machine, Origins)> {
    let carried = sections(machine, target.engine, findings);
    let renamings =
        default_user::renamings(carried.as_ref().map_or(machine, |it| &it.machine), target);
    if renamings.is_empty() {
        let doubts =
            default_user::doubts(carried.as_ref().map_or(machine, |it| &it.machine), target);
        let traced = |finding| match &carried {
            Some(draft) => draft.origins.trace(finding),
            None => finding,
        };
        findings.extend(doubts.map(traced));
    }
    let copy = || (!renamings.is_empty()).then(|| Draft::carrying(machine.clone(), Path::root()));
    let mut draft = carried.or_else(copy)?;
    for (old, new) in renamings {
        let refused = default_user::rename(&mut draft.machine, old, &new);
        findings.extend(refused.map(|finding| draft.origins.trace(finding)));
    }
    findings.extend(draft.findings);
    // The caller has reported what the rules say of the machine as it was given.
    let reported: HashSet<_> =
        machine.validate().iter().map(|it| (it.code, it.path.clone())).collect();
    let found = draft.machine.validate().into_iter();
    findings.extend(found.filter(|it| !reported.contains(&(it.code, draft.origins.of(&it.path)))));
    Some((draft.machine, draft.origins))
}

/// The machine with the other engine's section converted, if it has one.
fn sections(machine: &Machine, engine: Engine, findings: &mut Findings) -> Option<Draft> {
    let mut draft;
    if engine == Engine::CloudInit {
        let config = native::ignition::config(machine, findings)?;
        draft = Draft::carrying(machine.clone(), native::ignition::base());
        ignition::convert(&config, &[], &mut draft);
    } else if native::cloud_init::has_sections(machine) || !machine.native.network_config.is_empty()
    {
        draft = Draft::carrying(machine.clone(), Path::root());
        cloud_init::carry(&machine.native, &mut draft);
        network::carry(&mut draft);
    } else {
        return None;
    }
    Some(draft)
}
