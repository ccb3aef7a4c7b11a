//! Model files, the one format that can be a template and say how it joins earlier layers.

use bootstrap_document::yaml::Dialect;
use bootstrap_document::{Document, Findings, Node, Outcome, Path, Value};
use bootstrap_model::{Layer, Machine};

use super::layers::{Read, Text};
use crate::import::Locator;
#[cfg(feature = "templates")]
use crate::template::model_file::{fill_all, undeclared};
use crate::template::patch;
use crate::template::skip::Skips;
use crate::template::variables::Names;
use crate::{Source, Target};

/// The JSON Schema of a model file, for editors: a machine, a layer or, with the feature
/// `templates`, a template. The rules across values are beyond it.
#[cfg(feature = "schemars")]
pub fn model_schema() -> serde_json::Value {
    let schema = bootstrap_model::json_schema();
    #[cfg(feature = "templates")]
    let schema = crate::template::model_file::schema::with_templates(schema);
    schema
}

/// Reads all model files. They are taken together because they share their variables.
pub(super) fn read<'a>(
    sources: &[(usize, &Source<'a>)],
    is_alone: bool,
    #[cfg_attr(not(feature = "templates"), expect(unused_variables))] target: Option<&Target>,
    names: &mut Names<'_>,
    skips: &Skips<'_>,
) -> Vec<(usize, Outcome<Read<'a>>)> {
    let documents = sources.iter().map(|(_, source)| parse(source, names)).collect::<Vec<_>>();
    names.is_partial |= documents.iter().any(Result::is_err);
    #[cfg(feature = "templates")]
    let (warnings, documents): (Vec<_>, _) = (
        documents.iter().map(|it| it.as_ref().map(undeclared).unwrap_or_default()).collect(),
        fill_all(sources.iter().map(|(_, source)| *source).zip(documents), names, &|| {
            super::template_target::facts(target)
        }),
    );
    #[cfg(not(feature = "templates"))]
    let warnings = vec![Findings::new(); documents.len()];
    let read = sources.iter().zip(documents).zip(warnings);
    let read = read.map(|((&(place, source), document), mut findings)| {
        #[cfg(feature = "templates")]
        let read = document.and_then(|(document, assumptions)| {
            let mut read = layer(source, document, is_alone, skips)?;
            read.value.text.assumptions = assumptions;
            Ok(read)
        });
        #[cfg(not(feature = "templates"))]
        let read = document.and_then(|document| layer(source, document, is_alone, skips));
        let read = findings.absorb(read);
        (place, source.claim_all(findings.conclude_some(read)))
    });
    read.collect()
}

/// The tree of a model file, patched.
pub(super) fn parse<'a>(
    source: &Source<'a>,
    names: &mut Names<'_>,
) -> Result<Document<'a>, Findings> {
    let mut document = Document::yaml(bootstrap_document::text(source.bytes)?, Dialect::Firstboot)?;
    if source.format.is_some() {
        add_marker(document.root_mut());
    }
    patch::apply(source, &mut document, &Path::root(), names, |text, _| {
        Document::yaml_or_json(text, Dialect::Firstboot)
    })?;
    Ok(document)
}

/// A file whose format the caller gives is of the first version, in every release, unless it names another.
fn add_marker(root: &mut Node<'_>) {
    let (is_marked, span) = (root.get("firstboot").is_some(), root.span);
    let text = |text: &'static str| Node::new(Value::String(text.into()), span);
    match &mut root.value {
        Value::Map(entries) if !is_marked => entries.push((text("firstboot"), text("v1"))),
        Value::Null => root.value = Value::Map(vec![(text("firstboot"), text("v1"))]),
        _ => {}
    }
}

fn layer<'a>(
    source: &Source<'a>,
    mut document: Document<'a>,
    is_alone: bool,
    skips: &Skips<'_>,
) -> Outcome<Read<'a>> {
    let restricted = source.restrictions.for_machine().apply(document.root_mut());
    let mut findings = document.locate(restricted);
    let skipped = skips.apply(document.root_mut());
    let is_checked = is_alone && !Layer::is_needed_for(&document);
    let layer = skipped.restore_all(match is_checked {
        true => Machine::from_document(&mut document).map(|read| read.map(Layer::new)),
        false => Layer::from_document(&mut document),
    });
    let text = Text::new(source, Locator::from(document).restoring(skipped));
    let read =
        findings.absorb(layer).map(|layer| Read { layer, text, has_own_names: true, is_checked });
    findings.conclude_some(read)
}
