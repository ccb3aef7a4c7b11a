//! From a machine to user-data: carry over, check, render.

use std::borrow::Cow;

use bootstrap_document::{Finding, Findings, Origins, Outcome, Severity, code, map_findings};
use bootstrap_model::Machine;

use crate::check::{Scope, check, lint};
use crate::import::carry;
use crate::native::Sections;
use crate::render::bootstrap_data::is_bootstrap_data;
use crate::render::{delivery, for_engine};
use crate::target::WrittenFor;
use crate::{Policy, Target, UserData};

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
    let Linted { rendered, mistakes } =
        render_and_lint(machine, target, machine.validate(), WrittenFor::default());
    let mistakes = mistakes.map(|it| as_severe_as_due(it, WrittenFor::default(), target));
    conclude(rendered, mistakes, &target.policy)
}

/// What rendering gave, and what the checks found beside it. Those are kept apart until their paths are
/// the input's, since the caller may accept them there.
pub(super) struct Linted {
    pub(super) rendered: Outcome<UserData>,
    /// An error among them cannot work on the target, which refuses only a conversion.
    pub(super) mistakes: Findings,
}

/// Renders a machine whose own rules gave `findings`, with what can be carried over, and does not look for mistakes.
pub(super) fn render_checked(
    machine: &Machine,
    target: &Target,
    findings: Findings,
) -> Outcome<UserData> {
    carry_and_render(machine, target, findings, |_| {}).0
}

/// Like [`render_checked`], and looks for mistakes.
pub(super) fn render_and_lint(
    machine: &Machine,
    target: &Target,
    findings: Findings,
    written_for: WrittenFor,
) -> Linted {
    let own_os = written_for.os.filter(|_| !written_for.is_converted_for(target));
    let scope = Scope {
        engine: Some(target.engine),
        os: target.os.as_ref().or(own_os),
        is_os_named: target.os.is_some(),
        platform: target.platform.as_ref(),
    };
    let mut mistakes = Findings::new();
    let (rendered, origins) = carry_and_render(machine, target, findings, |sections| {
        mistakes = lint(sections, scope);
        mistakes.extend(delivery::initramfs::check(sections, target));
    });
    Linted { rendered, mistakes: mistakes.map(|finding| origins.trace(finding)) }
}

/// The mistakes in a machine that goes where it was `written_for`, as warnings.
pub(super) fn mistakes_without_target(machine: &Machine, written_for: WrittenFor) -> Findings {
    let scope = Scope {
        engine: written_for.engine,
        os: written_for.os,
        is_os_named: false,
        platform: None,
    };
    let mistakes = lint(&Sections::read(machine, None), scope);
    mistakes.map(|mistake| mistake.with_severity(Severity::Warning))
}

/// Makes a mistake a warning, unless it comes of converting an input that was `written_for` something else, or
/// stops the boot whatever it was written for.
pub(super) fn as_severe_as_due(
    mistake: Finding,
    written_for: WrittenFor,
    target: &Target,
) -> Finding {
    let is_refusal =
        mistake.code == code::INITRAMFS_NETWORK || written_for.is_converted_for(target);
    match mistake.is_error() && is_refusal {
        true => mistake,
        false => mistake.with_severity(Severity::Warning),
    }
}

/// Joins the mistakes that the caller does not accept to the outcome.
pub(super) fn conclude<T>(outcome: Outcome<T>, mistakes: Findings, policy: &Policy) -> Outcome<T> {
    let mut findings = Findings::new();
    let value = findings.absorb(outcome);
    findings.extend(mistakes.into_iter().filter(|mistake| !policy.accepts(mistake)));
    policy.apply(findings).conclude_some(value)
}

/// The outcome, whose findings are about `machine` as it was given, and the way there from what `examine` sees.
fn carry_and_render(
    machine: &Machine,
    target: &Target,
    mut findings: Findings,
    examine: impl FnOnce(&Sections<'_>),
) -> (Outcome<UserData>, Origins) {
    if let Err(errors) = target.check() {
        return (Err(errors), Origins::default());
    }
    let is_implied = target.provider.is_none() && is_bootstrap_data(machine);
    let implied = is_implied.then(|| target.clone().bootstrap_data());
    let target = &*implied.as_ref().unwrap_or(target).with_providers_limit();
    let Some((machine, origins)) = carry(machine, target, &mut findings) else {
        return (check_and_render(machine, target, findings, examine), Origins::default());
    };
    let rendered = check_and_render(&machine, target, findings, examine);
    (map_findings(rendered, |found| found.map(|finding| origins.trace(finding))), origins)
}

fn check_and_render(
    machine: &Machine,
    target: &Target,
    mut findings: Findings,
    examine: impl FnOnce(&Sections<'_>),
) -> Outcome<UserData> {
    if findings.iter().any(|finding| finding.code == code::LIMIT_EXCEEDED) {
        return Err(findings);
    }
    let sections = Sections::read(machine, target.engine);
    check(&sections, target, &mut findings);
    examine(&sections);
    let (beside, rest) = delivery::divide(&sections, target, &mut findings);
    let rendered = match &rest {
        Cow::Borrowed(_) => for_engine(&sections, target, findings),
        Cow::Owned(rest) => for_engine(&Sections::read(rest, target.engine), target, findings),
    };
    Ok(rendered?.map(|user_data| user_data.with(beside)))
}
