//! A link that pulls in a unit which is also disabled. Ignition keeps some such links and removes others.

use std::collections::HashSet;

use bootstrap_document::path;
use bootstrap_model::Unit;

use super::names;
use crate::render::catch_up::{Role, UnitFile, template_of};
use crate::render::plan::Plan;

pub(super) fn check(plan: &Plan<'_>) {
    let is_disabled = |unit: &Unit| unit.enabled == Some(false) && unit.masked != Some(true);
    let disabled: HashSet<_> = names(plan, is_disabled).collect();
    for (index, link) in plan.machine.links.iter().enumerate() {
        let Some(UnitFile { name, role: Role::Dependency }) = UnitFile::at(&link.path) else {
            continue;
        };
        let template = template_of(name);
        let found = disabled.get(name).or(template.and_then(|it| disabled.get(it.as_str())));
        if let Some(unit) = found.filter(|_| link.target.as_str() != "/dev/null") {
            let message = format!("this link enables `{unit}`, which `units` disables");
            plan.findings.contradiction(path!["links", index], message, "remove one of the two");
        }
    }
}
