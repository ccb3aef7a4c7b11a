//! kops' user-data for either engine.
//!
//! kops gives a node one script, which downloads and runs nodeup, and puts an instance group's
//! `additionalUserData` around it as MIME. Only cloud-init reads that. [`user_data()`] takes the same
//! pieces and a target.
//!
//! ```
//! use bootstrap_convert::kops::{self, AdditionalUserData};
//! use bootstrap_convert::{Os, Platform, Target};
//!
//! let nodeup = "#!/bin/bash\nset -o errexit\necho download and run nodeup\n";
//! let extra = [AdditionalUserData::new("motd.yaml", "text/cloud-config", "timezone: UTC\n")];
//! let target = Target::for_os(Os::FLATCAR).platform(Platform::AWS);
//! let user_data = kops::user_data(Some(nodeup), &extra, &target)?.value;
//! assert!(user_data.as_bytes().starts_with(br#"{"ignition":"#));
//! # Ok::<(), bootstrap_convert::Findings>(())
//! ```

use std::fmt;

use bootstrap_document::{Accepted, Finding, Findings, Outcome, Segment, code, path};
use cloudinit_types::user_data::{self, Part, PartKind};
use serde::{Deserialize, Serialize};

use super::render::{Linted, as_severe_as_due, conclude, render_and_lint};
use crate::import::cloud_init::{Places, Policy, import_parts};
use crate::render::cloud_init::kops::multipart;
use crate::template::skip::Skips;
use crate::{Engine, Target, UserData};

const NODEUP: &str = "nodeup.sh";

/// One entry of an instance group's `additionalUserData`. `Debug` does not show its content.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct AdditionalUserData {
    /// Its file name. Scripts run in the order of their names, and nodeup's is `nodeup.sh`.
    pub name: String,
    /// Its MIME type, such as `text/x-shellscript` or `text/cloud-config`.
    #[serde(rename = "type")]
    pub kind: String,
    /// What it holds.
    pub content: String,
}

impl AdditionalUserData {
    /// An entry with these three fields.
    pub fn new(
        name: impl Into<String>,
        kind: impl Into<String>,
        content: impl Into<String>,
    ) -> Self {
        Self { name: name.into(), kind: kind.into(), content: content.into() }
    }
}

impl fmt::Debug for AdditionalUserData {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, kind, content } = self;
        write!(f, "AdditionalUserData({name:?}, {kind:?}, {} bytes)", content.len())
    }
}

/// User-data that does on `target` what cloud-init does with kops' own. For cloud-init it is kops'
/// own, unless it has to be packed or a finding says that something was mended. A bastion has no `nodeup` script.
///
/// # Errors
///
/// Everything that is wrong or that the target cannot do. A path starts with `nodeup` or
/// `additionalUserData.N`, and a line is counted within that content.
pub fn user_data(
    nodeup: Option<&str>,
    additional: &[AdditionalUserData],
    target: &Target,
) -> Outcome<UserData> {
    // Without further parts, kops writes the bare script.
    let is_bare = additional.is_empty() && target.engine == Engine::CloudInit;
    let script = nodeup.map(|script| (path!["nodeup"], [NODEUP, "text/x-shellscript", script]));
    let others = (0_usize..).zip(additional).map(|(index, it)| {
        (path!["additionalUserData", index], [it.name.as_str(), &it.kind, &it.content])
    });
    let (places, given): (Vec<_>, Vec<_>) = script.into_iter().chain(others).unzip();
    let (mut parts, mut origins) = (Vec::new(), Vec::new());
    for (at, [name, kind, content]) in places.into_iter().zip(given.iter().copied()) {
        let mut part = Part::new(PartKind::from_mime_type(kind), content).named(name);
        if is_bare {
            (part.content_type, part.filename) = (None, None);
        }
        let expanded = user_data::UserData::new([part]).expanded();
        parts.extend(expanded.map_err(|errors| crate::native::under(&at, errors))?);
        origins.resize(parts.len(), at);
    }
    let in_kops = |mut finding: Finding| {
        if let [_, Segment::Index(part), inside @ ..] = finding.path.segments() {
            finding.path =
                origins.get(*part).map_or_else(|| finding.path.clone(), |at| at.concat(inside));
        }
        finding
    };
    let Accepted { value: imported, mut warnings } =
        import_parts(parts, Places::new(&[], None, false), &Skips::default(), &Policy::default())
            .map_err(|errors| errors.map(in_kops))?;
    let mut found = Findings::new();
    let Linted { rendered, mistakes } =
        render_and_lint(&imported.machine, target, Findings::new(), imported.written_for);
    let mistakes = mistakes.map(|it| as_severe_as_due(it, imported.written_for, target));
    let mistakes = imported.locator.locate(mistakes).map(in_kops);
    let rendered = found.absorb(rendered);
    let (about_target, about_parts): (Vec<_>, Vec<_>) =
        found.into_iter().partition(|it| it.path.segments().is_empty());
    warnings.extend(imported.locator.locate(about_parts));
    let all: Findings = about_target.into_iter().chain(warnings.into_iter().map(in_kops)).collect();
    let is_mended = all.iter().any(|finding| finding.code == code::DIFFERS_FROM_UPSTREAM);
    let is_kops_own = !is_bare && !is_mended && target.engine == Engine::CloudInit;
    let user_data = rendered.map(|it| match is_kops_own {
        true => multipart(&given, target).unwrap_or(it),
        false => it,
    });
    conclude(all.conclude_some(user_data), mistakes, &target.policy)
}
