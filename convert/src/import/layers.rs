//! Inputs to layers, each with the way back to its own text.

use std::collections::HashMap;
use std::sync::Arc;

use bootstrap_document::{Accepted, Finding, Findings, Outcome};
use bootstrap_model::{CommandName, Layer};

use super::origins::{Locator, Origins};
use super::{Context, Format, Imported, ReadOptions, Source, import, model};

/// One input, read.
pub(super) struct Read<'a> {
    pub(super) layer: Layer,
    pub(super) text: Text<'a>,
    /// Whether the author named the commands, rather than an importer.
    pub(super) has_own_names: bool,
    /// Whether it is the whole machine, and has passed the model's rules.
    pub(super) is_checked: bool,
}

/// What is kept of an input to place later findings.
pub(super) struct Text<'a> {
    name: Option<Arc<str>>,
    origins: Origins,
    locator: Locator<'a>,
}

impl<'a> Text<'a> {
    pub(super) fn new(context: Context<'_>, origins: Origins, locator: Locator<'a>) -> Self {
        Self { name: context.name.cloned(), origins, locator }
    }

    /// Turns findings about the layer into findings about the text.
    pub(super) fn locate(&self, findings: Vec<Finding>) -> Findings {
        let traced = findings.into_iter().map(|finding| self.origins.trace(finding));
        named(self.locator.locate(traced.collect()), self.name.as_ref())
    }
}

impl<'a> Read<'a> {
    pub(super) fn imported(outcome: Outcome<Imported<'a>>, context: Context<'_>) -> Outcome<Self> {
        let accepted = all_named(outcome, context)?;
        Ok(accepted.map(|Imported { machine, origins, locator }| Self {
            layer: Layer::new(machine),
            text: Text::new(context, origins, locator),
            has_own_names: false,
            is_checked: context.is_alone,
        }))
    }
}

/// Gives the findings that name no file this one.
pub(super) fn named(findings: Findings, name: Option<&Arc<str>>) -> Findings {
    let name_one = |mut finding: Finding| {
        finding.file = finding.file.take().or_else(|| name.cloned());
        finding
    };
    findings.into_iter().map(name_one).collect()
}

fn all_named<T>(outcome: Outcome<T>, context: Context<'_>) -> Outcome<T> {
    match outcome {
        Ok(Accepted { value, warnings }) => {
            Ok(Accepted { value, warnings: named(warnings, context.name) })
        }
        Err(findings) => Err(named(findings, context.name)),
    }
}

/// The layers in their order.
pub(super) fn read<'a>(sources: &[Source<'a>], options: &ReadOptions) -> Outcome<Vec<Read<'a>>> {
    let mut findings = Findings::new();
    let formats: Vec<_> = sources.iter().map(|it| format_of(it, sources.len(), options)).collect();
    let is_manifest =
        |place: usize| cfg!(feature = "kubernetes") && formats[place] == Ok(Format::Kubernetes);
    let (manifests, others): (Vec<_>, Vec<_>) =
        sources.iter().enumerate().partition(|&(place, _)| is_manifest(place));
    let is_alone = others.len() + manifests.len().min(1) == 1;

    let mut layers = Vec::with_capacity(others.len() + 1);
    #[cfg(feature = "kubernetes")]
    if !manifests.is_empty() {
        layers.extend(findings.absorb(super::manifests::read(&manifests, options, is_alone)));
    }
    for (place, Source { name, bytes }) in others {
        let context = Context { options, name: name.as_ref(), is_alone };
        let read = formats[place].clone().and_then(|format| match format {
            Format::Model => model::read(bytes, context),
            other => Read::imported(import(other, bytes, context), context),
        });
        layers.extend(findings.absorb(all_named(read, context)).map(|read| (place, read)));
    }
    layers.sort_by_key(|(place, _)| *place);
    let mut layers: Vec<_> = layers.into_iter().map(|(_, read)| read).collect();
    if !is_alone {
        keep_commands_apart(&mut layers);
    }
    findings.conclude(layers)
}

fn format_of(source: &Source<'_>, count: usize, options: &ReadOptions) -> Result<Format, Findings> {
    match options.format {
        Some(format) if count == 1 => Ok(format),
        given => Format::detect(source.bytes).or_else(|unknown| given.ok_or(unknown)),
    }
}

/// Two cloud-configs each have a `runcmd`, and both must run: a name that an importer made up gets
/// a number if an earlier layer has it.
fn keep_commands_apart(layers: &mut [Read<'_>]) {
    let mut taken: HashMap<CommandName, usize> = HashMap::new();
    for Read { layer, has_own_names, .. } in layers {
        for command in &mut layer.machine.commands {
            let wanted = command.name.clone();
            while !*has_own_names && taken.contains_key(&command.name) {
                let number = taken.entry(wanted.clone()).and_modify(|it| *it += 1).or_insert(2);
                let Ok(numbered) = CommandName::new(format!("{wanted}-{number}")) else { break };
                command.name = numbered;
            }
            taken.entry(command.name.clone()).or_insert(1);
        }
    }
}
