//! Inputs to layers, each with the way back to its own text.

use bootstrap_document::{Finding, Findings, Outcome};
use bootstrap_model::Layer;

use super::format::{Detected, Format, is_bare_template};
use super::{Verdict, machine, model, order, receipt, tree};
use crate::import::{Imported, Locator, cloud_init};
use crate::target::WrittenFor;
#[cfg(feature = "templates")]
use crate::template::model_file::target::Assumption;
use crate::template::skip::Skips;
use crate::template::source::Value;
use crate::template::variables::Names;
use crate::{Engine, Provider, ReadOptions, Source, Target};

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
    source: Source<'a>,
    locator: Locator<'a>,
    pub(super) written_for: WrittenFor,
    pub(super) receipt: Option<Verdict>,
    pub(super) manifests: Option<OfManifests>,
    /// For a template, what has to hold of the target.
    #[cfg(feature = "templates")]
    pub(super) assumptions: Vec<Assumption>,
}

/// What Kubernetes manifests tell beside their machine.
#[cfg_attr(not(feature = "kubernetes"), allow(dead_code))]
pub(super) struct OfManifests {
    /// The paths of the files that are filled from Secrets.
    pub(super) secret_files: Vec<String>,
    /// The infrastructure provider under each engine for which they tell one.
    pub(super) providers: Vec<(Engine, Provider)>,
}

impl<'a> Text<'a> {
    pub(crate) fn new(source: &Source<'a>, locator: Locator<'a>) -> Self {
        Self {
            source: source.clone(),
            locator,
            written_for: WrittenFor::default(),
            receipt: None,
            manifests: None,
            #[cfg(feature = "templates")]
            assumptions: Vec::new(),
        }
    }

    /// What does not borrow the input. It places no finding.
    pub(super) fn detached(self) -> Text<'static> {
        let source = Source::of_text(self.source.name, &[]);
        Text {
            written_for: self.written_for,
            receipt: self.receipt,
            manifests: self.manifests,
            #[cfg(feature = "templates")]
            assumptions: self.assumptions,
            ..Text::new(&source, Locator::new(Findings::from_iter))
        }
    }

    /// Turns findings about the layer into findings about the text.
    pub(crate) fn locate(&self, findings: Vec<Finding>) -> Findings {
        self.source.claim(self.locator.locate(findings))
    }

    /// Whether the layer was built in code.
    pub(super) fn is_value(&self) -> bool {
        self.source.value.is_some()
    }

    /// Whether its author could add a model file, to replace something.
    pub(super) fn can_replace(&self) -> bool {
        !self.is_value() && self.source.format.is_none_or(|format| format == Format::Model)
    }
}

impl<'a> Read<'a> {
    pub(super) fn imported(
        outcome: Outcome<(Imported<'a>, Option<Verdict>)>,
        source: &Source<'a>,
        is_alone: bool,
    ) -> Outcome<Self> {
        let accepted = source.claim_all(outcome)?;
        Ok(accepted.map(|(Imported { machine, locator, written_for }, receipt)| Self {
            layer: Layer::new(machine),
            has_own_names: false,
            text: Text { written_for, receipt, ..Text::new(source, locator) },
            is_checked: is_alone,
        }))
    }
}

/// The layers in their order. `target` is what templates see, and what receipts may describe without a warning.
pub(super) fn read<'a>(
    inputs: &[Detected<'a>],
    options: &ReadOptions,
    target: Option<&Target>,
) -> Outcome<Vec<Read<'a>>> {
    let (mut names, skips) = (Names::new(options.values.as_ref()), Skips::new(&options.skip));
    let (mut layers, mut findings) = read_each(inputs, options, target, &mut names, &skips);
    names.report_unknown(&mut findings);
    if layers.len() > 1 {
        order::follow_native_scripts(&mut layers, &mut findings);
        order::keep_commands_apart(&mut layers);
    }
    if !findings.has_errors() {
        findings.extend(skips.unused());
    }
    findings.conclude(layers)
}

/// The layers that could be read. `names` and `skips` note which values and paths were used.
pub(super) fn read_each<'a>(
    inputs: &[Detected<'a>],
    options: &ReadOptions,
    target: Option<&Target>,
    names: &mut Names<'_>,
    skips: &Skips<'_>,
) -> (Vec<Read<'a>>, Findings) {
    let (mut models, mut manifests, mut others) = (Vec::new(), Vec::new(), Vec::new());
    let mut machines = Vec::new();
    for (place, Detected { source, format }) in inputs.iter().enumerate() {
        if let Some(Value::Layer(layer)) = source.value.as_deref() {
            machines.push((place, source.claim_all(machine::read(source, layer, names, skips))));
            continue;
        }
        match format {
            Ok(Format::Model) => models.push((place, source)),
            Ok(Format::Kubernetes) if cfg!(feature = "kubernetes") => {
                manifests.push((place, source))
            }
            _ => others.push((place, source, format)),
        }
    }
    let is_alone = machines.len() + models.len() + manifests.len().min(1) + others.len() == 1;
    let mut outcomes = model::read(&models, is_alone, target, names, skips);
    outcomes.append(&mut machines);
    #[cfg(feature = "kubernetes")]
    if let Some(&(first, _)) = manifests.first() {
        let outcome = super::manifests::read(&manifests, options, is_alone, names, skips);
        let place = outcome.as_ref().map_or(first, |accepted| accepted.value.0);
        outcomes.push((place, outcome.map(|accepted| accepted.map(|(_, read)| read))));
    }
    let has_commands =
        |read: &Read<'_>| order::first_service(&read.layer.machine, !read.has_own_names).is_some();
    let commanding =
        outcomes.iter().filter(|(_, it)| it.as_ref().is_ok_and(|it| has_commands(&it.value)));
    let last_commands = commanding.map(|(place, _)| *place).max();
    for (place, source, format) in others {
        let source = &Source { is_followed: last_commands > Some(place), ..source.clone() };
        names.is_partial |= format.is_err();
        let mut found = Findings::new();
        let imported = format.clone().and_then(|format| {
            if format == Format::CloudInit && is_bare_template(source) {
                return Ok(
                    cloud_init::import_template(source, skips)?.map(|imported| (imported, None))
                );
            }
            let tree = tree::of(format, source, names, &mut found)?;
            receipt::import(format, source, tree, options, target, skips)
        });
        let imported = found.absorb(imported);
        let imported = found.conclude_some(imported);
        outcomes.push((place, Read::imported(imported, source, is_alone)));
    }
    outcomes.sort_by_key(|(place, _)| *place);
    let mut findings = Findings::new();
    findings.extend(
        inputs.iter().flat_map(|it| it.source.claim(it.source.restrictions.faults().collect())),
    );
    let layers = outcomes.into_iter().filter_map(|(place, outcome)| {
        let mut read = findings.absorb(outcome)?;
        read.layer.overrides |= inputs[place].source.overrides;
        Some(read)
    });
    (layers.collect(), findings)
}
