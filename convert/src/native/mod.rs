//! The model's native sections as each engine's own types, and how they join that engine's output.

pub(crate) mod cloud_init;
pub(crate) mod devices;
pub(crate) mod disks;
pub(crate) mod ignition;
pub(crate) mod modules;
pub(crate) mod parts;
pub(crate) mod reserved;

use std::borrow::Cow;

use bootstrap_document::{Finding, Findings, Path, code};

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
    Finding::error(code::CONTRADICTION, at, "the rest of the machine sets this differently")
        .help("keep one of the two")
}

/// The refusal of a setting that only the other engine has.
pub(crate) fn unsupported(at: Path, why: impl Into<Cow<'static, str>>, advice: &str) -> Finding {
    let help = match advice {
        "" => "`--skip` with this path leaves it out".into(),
        _ => format!("{advice}, or leave it out with `--skip`"),
    };
    Finding::error(code::UNSUPPORTED, at, why).help(help)
}
