//! Everything that is wrong with some inputs, without writing anything.

use std::collections::HashSet;
use std::slice::from_ref;

use bootstrap_document::{Finding, Findings, Severity, code};
use cloudinit_types::user_data::validate_beside;
use ignition_types::Config;

use super::format::{Detected, Format, detect_all, lacks_header};
use super::input::{identity, with_refusals};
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
    let inputs = detect_all(sources, options);
    let by_engine: Vec<_> =
        inputs.iter().map(|input| engines_verdict(input, options, target)).collect();
    let is_all_user_data = by_engine.iter().all(Option::is_some);
    if is_all_user_data && target.is_none() {
        let judged = inputs.iter().zip(by_engine.into_iter().flatten());
        return judged
            .flat_map(|(input, found)| with_model_warnings(found, input, options))
            .collect();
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
    let as_machine = match (Input::read_as(&inputs, options, target), target) {
        (Ok(input), Some(target)) => Findings::of(input.render(target)),
        (Ok(input), None) => input.check(),
        (Err(errors), Some(target)) => with_refusals(errors, &inputs, options, target),
        (Err(errors), None) => errors,
    };
    add_new(&mut findings, as_machine);
    match target {
        Some(target) => target.policy.apply(findings),
        None => findings,
    }
}

/// If the engine takes an input, adds what reading the input as a machine finds, as warnings.
fn with_model_warnings(
    mut verdict: Findings,
    input: &Detected<'_>,
    options: &ReadOptions,
) -> Findings {
    if !verdict.has_errors() {
        let options = ReadOptions { values: None, ..options.clone() };
        let read = Input::read_as(from_ref(input), &options, None);
        let found = read.map_or_else(|errors| errors, |input| input.check());
        add_new(&mut verdict, found.into_iter().map(|it| it.with_severity(Severity::Warning)));
    }
    verdict
}

fn add_new(findings: &mut Findings, more: impl IntoIterator<Item = Finding>) {
    let known: HashSet<_> = findings.iter().map(identity).collect();
    findings.extend(more.into_iter().filter(|finding| !known.contains(&identity(finding))));
}

/// What the engine would say of an input, if it gets the input as it is written.
fn engines_verdict(
    input: &Detected<'_>,
    options: &ReadOptions,
    target: Option<&Target>,
) -> Option<Findings> {
    let Detected { source, format } = input;
    let os = target.and_then(|target| target.os.as_ref());
    let reads_spec2 = os.is_some_and(|os| os.ignition_setup.reads_spec2);
    let findings = match format {
        _ if !source.is_as_written() || !options.skip.is_empty() => return None,
        // The engine knows neither a config without its header nor what else the caller would not take.
        Ok(Format::CloudInit)
            if lacks_header(source) || source.format == Some(Format::CloudConfig) =>
        {
            return None;
        }
        Ok(Format::Ignition) if reads_spec2 => Findings::of(Config::parse_compatible(source.bytes)),
        Ok(Format::Ignition) => Findings::of(Config::parse_bytes(source.bytes)),
        Ok(Format::CloudInit) => validate_beside(source.bytes, &source.part_types),
        _ => return None,
    };
    Some(source.claim(findings))
}
