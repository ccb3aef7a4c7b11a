//! Everything that is wrong with some inputs, without writing anything.

use std::collections::HashSet;

use bootstrap_document::{Finding, Findings};
use ignition_types::Config;

use super::layers::format_of;
use super::{Format, Input, ReadOptions, Source};
use crate::{Target, render};

/// Applies each input's own rules and, given a target, that target's.
///
/// User-data that is ready for Ignition or cloud-init is judged as that engine would judge it, each
/// input by itself. Anything else, or anything with a target, is read as the layers of one machine.
/// Without a target or a role, each of Cluster API's objects is judged as its webhook would judge it.
///
/// ```
/// use bootstrap_convert::{ReadOptions, Source, validate};
///
/// let source = Source::new("node.ign", r#"{"ignition": {"version": "3.4.0"}, "storage": {"files": [{"path": "a"}]}}"#);
/// let findings = validate(&[source], &ReadOptions::new(), None);
/// assert_eq!(findings[0].path.to_string(), "storage.files.0.path");
/// ```
pub fn validate(
    sources: &[Source<'_>],
    options: &ReadOptions,
    target: Option<&Target>,
) -> Findings {
    let by_its_engine = |source: &Source<'_>| {
        let is_as_written = source.patches.is_empty() && options.skip.is_empty();
        as_user_data(
            source,
            format_of(source, sources.len(), options).ok().filter(|_| is_as_written)?,
        )
    };
    let by_engine: Vec<_> = sources.iter().map(by_its_engine).collect();
    let is_all_user_data = by_engine.iter().all(Option::is_some);
    let mut findings: Findings = by_engine.into_iter().flatten().flatten().collect();
    if is_all_user_data && (target.is_none() || findings.has_errors()) {
        return findings;
    }
    #[cfg(feature = "kubernetes")]
    let options = &{
        let mut options = options.clone();
        options.kubeadm.only_rules = target.is_none() && options.kubeadm.role.is_none();
        options
    };
    let as_machine = match (Input::read_layers(sources, options), target) {
        (Ok(input), Some(target)) => {
            let found = input.render(target).map_or_else(|errors| errors, |it| it.warnings);
            match sources {
                [only] if is_all_user_data => as_it_stands(found, only, options, target),
                _ => found,
            }
        }
        (Ok(input), None) => input.warnings().clone(),
        (Err(errors), _) => errors,
    };
    let identity = |finding: &Finding| (finding.file.clone(), finding.path.clone(), finding.code);
    let known: HashSet<_> = findings.iter().map(identity).collect();
    findings.extend(as_machine.into_iter().filter(|finding| !known.contains(&identity(finding))));
    findings
}

/// Our own output has settled what depends on the system and the platform, and is not asked for them again.
fn as_it_stands(
    found: Findings,
    source: &Source<'_>,
    options: &ReadOptions,
    target: &Target,
) -> Findings {
    let is_settled = |finding: &Finding| matches!(finding.code, "needs-os" | "needs-platform");
    let is_ready = format_of(source, 1, options).is_ok_and(|it| it.engine() == Some(target.engine));
    if !is_ready || !found.iter().any(is_settled) {
        return found;
    }
    let too_large = render::too_large(source.bytes.len(), target);
    found.into_iter().filter(|finding| !is_settled(finding)).chain(too_large).collect()
}

/// The engine's verdict, if the format is one that an engine reads.
fn as_user_data(source: &Source<'_>, format: Format) -> Option<Findings> {
    let findings = match format {
        Format::Ignition => {
            Config::parse_bytes(source.bytes).map_or_else(|errors| errors, |read| read.warnings)
        }
        Format::CloudInit => cloudinit_types::validate(source.bytes),
        _ => return None,
    };
    let name = |mut finding: Finding| {
        finding.file.clone_from(&source.name);
        finding
    };
    Some(findings.into_iter().map(name).collect())
}
