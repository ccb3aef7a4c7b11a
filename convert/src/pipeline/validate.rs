//! Everything that is wrong with some inputs, without writing anything.

use std::collections::HashSet;

use bootstrap_document::{Finding, Findings, Severity, code};
use ignition_types::Config;

use super::input::identity;
use super::layers::format_of;
use crate::import::Format;
use crate::{Input, ReadOptions, Source, Target};

/// Applies each input's own rules and, given a target, that target's.
///
/// User-data that is ready for Ignition or cloud-init is judged as that engine would judge it, each
/// input by itself, and the model's rules add only warnings. Anything else, or anything with a target, is read as the layers of one machine.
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
    if is_all_user_data && target.is_none() {
        let judged =
            sources.iter().zip(by_engine.into_iter().flatten()).flat_map(|(source, mut found)| {
                if !found.has_errors() {
                    add_new(&mut found, model_warnings(source, sources.len(), options));
                }
                found
            });
        return judged.collect();
    }
    let mut findings: Findings = by_engine.into_iter().flatten().flatten().collect();
    if is_all_user_data && findings.iter().any(|finding| finding.code == code::LIMIT_EXCEEDED) {
        return findings;
    }
    #[cfg(feature = "kubernetes")]
    let options = &{
        let mut options = options.clone();
        options.kubeadm.only_rules = target.is_none() && options.kubeadm.role.is_none();
        options
    };
    let read = match target {
        Some(target) => Input::read_for(sources, options, target),
        None => Input::read_layers(sources, options),
    };
    let as_machine = match (read, target) {
        (Ok(input), Some(target)) => {
            input.render(target).map_or_else(|errors| errors, |it| it.warnings)
        }
        (Ok(input), None) => input.warnings().clone(),
        (Err(errors), _) => errors,
    };
    add_new(&mut findings, as_machine);
    findings
}

/// What reading one input as a machine finds. Its engine takes it, so none of that is an error.
fn model_warnings(source: &Source<'_>, count: usize, options: &ReadOptions) -> Vec<Finding> {
    let mut options = options.clone();
    (options.format, options.values) = (format_of(source, count, &options).ok(), None);
    let read = Input::read_layers(std::slice::from_ref(source), &options);
    let mut found: Vec<_> =
        read.map_or_else(|errors| errors, |it| it.warnings().clone()).into_iter().collect();
    found.iter_mut().for_each(|finding| finding.severity = Severity::Warning);
    found
}

fn add_new(findings: &mut Findings, more: impl IntoIterator<Item = Finding>) {
    let known: HashSet<_> = findings.iter().map(identity).collect();
    findings.extend(more.into_iter().filter(|finding| !known.contains(&identity(finding))));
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
