//! From a machine to user-data: carry over, check, render.

use bootstrap_document::{Findings, Outcome, code, map_findings};
use bootstrap_model::Machine;

use crate::check::check;
use crate::import::carry;
use crate::native::Sections;
use crate::render::bootstrap_data::is_bootstrap_data;
use crate::{Target, UserData};

/// Checks `machine` and renders it for `target`.
///
/// ```
/// use bootstrap_convert::model::Machine;
/// use bootstrap_convert::{Os, Target, render};
///
/// let machine = Machine::new().kernel_module("br_netfilter")?.sysctl("net.ipv4.ip_forward", "1")?;
/// let user_data = render(&machine, &Target::for_os(Os::UBUNTU))?.value;
/// assert!(user_data.as_bytes().starts_with(b"#cloud-config"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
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
    target.check()?;
    let is_implied = target.provider.is_none() && is_bootstrap_data(machine);
    let implied = is_implied.then(|| target.clone().bootstrap_data());
    let target = &*implied.as_ref().unwrap_or(target).with_providers_limit();
    let Some((machine, origins)) = carry(machine, target, &mut findings) else {
        return check_and_render(machine, target, findings);
    };
    let rendered = check_and_render(&machine, target, findings);
    map_findings(rendered, |found| found.map(|finding| origins.trace(finding)))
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
    check(&sections, target, &mut findings);
    crate::render::for_engine(&sections, target, findings)
}
