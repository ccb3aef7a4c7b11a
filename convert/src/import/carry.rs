//! One engine's native section, taken into the machine for the other engine.

use std::collections::HashSet;

use bootstrap_document::{Findings, Origins};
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
    let kept = &machine.native;
    let draft = match target.engine {
        Engine::CloudInit => {
            let config = native::ignition::config(machine, findings)?;
            let mut draft = Draft::carrying(machine.clone(), target);
            draft.base = native::ignition::base();
            ignition::convert(&config, &[], &mut draft);
            draft
        }
        Engine::Ignition
            if kept.cloud_config.is_empty()
                && kept.jinja_config.is_empty()
                && kept.parts.is_empty() =>
        {
            return None;
        }
        Engine::Ignition => {
            let mut draft = Draft::carrying(machine.clone(), target);
            cloud_init::carry(kept, &mut draft);
            draft
        }
    };
    findings.extend(draft.findings);
    // What the rules said of the machine before has been heard.
    let heard: HashSet<_> =
        machine.validate().iter().map(|it| (it.code, it.path.clone())).collect();
    let found = draft.machine.validate().into_iter();
    findings.extend(found.filter(|it| !heard.contains(&(it.code, draft.origins.of(&it.path)))));
    Some((draft.machine, draft.origins))
}
