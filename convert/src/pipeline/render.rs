//! From a machine to user-data: carry over, check, render.

use bootstrap_document::{Accepted, Findings, Outcome, code};
use bootstrap_model::Machine;

use crate::check::check;
use crate::import::carry;
use crate::native::Sections;
use crate::{Target, UserData};

/// Checks `machine` and renders it for `target`.
///
/// # Errors
///
/// Everything that is wrong with the machine or that the target cannot do, each with its path.
pub fn render(machine: &Machine, target: &Target) -> Outcome<UserData> {
    render_checked(machine, target, machine.validate())
}

/// Renders a machine whose own rules gave `findings`, with what can be carried over. All findings are
/// about `machine` as it was given.
pub(crate) fn render_checked(
    machine: &Machine,
    target: &Target,
    mut findings: Findings,
) -> Outcome<UserData> {
    let Some((machine, origins)) = carry(machine, target, &mut findings) else {
        return check_and_render(machine, target, findings);
    };
    let trace = |found: Findings| found.into_iter().map(|it| origins.trace(it)).collect();
    match check_and_render(&machine, target, findings) {
        Ok(Accepted { value, warnings }) => Ok(Accepted { value, warnings: trace(warnings) }),
        Err(findings) => Err(trace(findings)),
    }
}

fn check_and_render(
    machine: &Machine,
    target: &Target,
    mut findings: Findings,
) -> Outcome<UserData> {
    if findings.iter().any(|finding| finding.code == code::LIMIT_EXCEEDED) {
        return Err(findings);
    }
    let sections = Sections::read(machine, target.engine);
    check(machine, &sections, target, &mut findings);
    crate::render::for_engine(machine, &sections, target, findings)
}
