//! The model's native sections at render time: each joins its own engine's output, and is carried
//! over to the other engine or refused.

pub(crate) mod cloud_init;
mod devices;
mod foreign;
pub(crate) mod ignition;
pub(crate) mod places;

use std::borrow::Cow;

use bootstrap_document::{Accepted, Finding, Findings, Origins, Outcome, Path};
use bootstrap_model::{Machine, Mode};
use ignition_types::Version;

use crate::import::carry;
use crate::{Engine, Target};

/// Calls `render` with the other engine's section taken into the machine, and with a target that
/// knows the spec which the image reads. The findings are about `machine` as it was given.
pub(crate) fn render_with<T>(
    machine: &Machine,
    target: &Target,
    mut findings: Findings,
    render: impl FnOnce(&Machine, &Target, Findings) -> Outcome<T>,
) -> Outcome<T> {
    let target = with_known_spec(machine, target);
    let (machine, origins) = match carry(machine, &target, &mut findings) {
        Some((machine, origins)) => (Cow::Owned(machine), origins),
        None => (Cow::Borrowed(machine), Origins::default()),
    };
    if target.engine == Engine::CloudInit {
        foreign::refuse(&machine, &mut findings);
    }
    let trace = |found: Findings| found.into_iter().map(|it| origins.trace(it)).collect();
    match render(&machine, &target, findings) {
        Ok(Accepted { value, warnings }) => Ok(Accepted { value, warnings: trace(warnings) }),
        Err(findings) => Err(trace(findings)),
    }
}

fn with_known_spec<'t>(machine: &Machine, target: &'t Target) -> Cow<'t, Target> {
    let known = machine.native.ignition_spec.as_ref().and_then(|spec| spec.parse::<Version>().ok());
    let Some(known) = known.filter(|_| target.engine == Engine::Ignition && target.spec.is_none())
    else {
        return Cow::Borrowed(target);
    };
    let mut target = target.clone();
    if let Some(newest) = target.os.as_mut().and_then(|os| os.ignition.as_mut()) {
        *newest = known.max(*newest);
    }
    // This spec sets the special bits itself, which spares the script that older ones need.
    let modes =
        machine.files.iter().map(|it| it.mode).chain(machine.directories.iter().map(|it| it.mode));
    if known >= Version::V3_6 && modes.flatten().map(Mode::bits).any(|bits| bits > 0o777) {
        target.spec = Some(Version::V3_6);
    }
    Cow::Owned(target)
}

/// Findings about a text that no one has at hand, as findings about the value at `base`.
pub(crate) fn under(base: &Path, findings: impl IntoIterator<Item = Finding>) -> Findings {
    let moved = |mut finding: Finding| {
        (finding.path, finding.span, finding.position) =
            (base.concat(finding.path.segments()), None, None);
        finding
    };
    findings.into_iter().map(moved).collect()
}

pub(crate) fn contradiction(at: Path) -> Finding {
    Finding::error("contradiction", at, "the rest of the machine sets this differently")
        .help("keep one of the two")
}
