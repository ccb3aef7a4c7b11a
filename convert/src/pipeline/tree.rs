//! The tree of a cloud-config, Butane or Ignition config that is not read as its bytes stand: one that
//! is a value, lacks its header, is patched, or may not have some keys.

use bootstrap_document::yaml::Dialect;
use bootstrap_document::{Document, Finding, Findings, Node, Path, code, path};

use super::format::lacks_header;
use crate::import::{cloud_init, ignition};
use crate::template::patch;
use crate::template::restrictions::unchecked;
use crate::template::skip::is_alike;
use crate::template::source::Value;
use crate::template::variables::Names;
use crate::{Format, Source};

/// Nothing, if the importer is to read the bytes. The findings are those of the restrictions, and even
/// with errors among them the rest is read, so that one run tells all.
pub(super) fn of<'a>(
    format: Format,
    source: &Source<'a>,
    names: &mut Names<'_>,
    findings: &mut Findings,
) -> Result<Option<Document<'a>>, Findings> {
    let Some(mut document) = parse(format, source)? else { return Ok(None) };
    patch::apply(source, &mut document, &Path::root(), names, |it, _| {
        Document::yaml_or_json(it, dialect(format))
    })?;
    if !source.restrictions.is_empty() {
        let root = document.root_mut();
        let found: Findings = match format {
            Format::CloudInit => cloud_init::restrictions(source).apply(root),
            _ => source
                .restrictions
                .apply(root)
                .into_iter()
                .chain(ignition_children(root))
                .chain(spec_2(root))
                .collect(),
        };
        findings.extend(document.locate(found));
    }
    Ok(Some(document))
}

fn dialect(format: Format) -> Dialect {
    match format {
        Format::CloudInit | Format::NetworkConfig => Dialect::CloudInit,
        _ => Dialect::Butane,
    }
}

fn parse<'a>(format: Format, source: &Source<'a>) -> Result<Option<Document<'a>>, Findings> {
    if let Some(Value::Config(_, tree)) = source.value.as_deref() {
        return Ok(Some(tree.clone()?));
    }
    let needs_tree = match format {
        Format::CloudInit if lacks_header(source) => true,
        // The importer restricts each part, whatever its envelope.
        Format::CloudInit if source.patches.is_empty() => false,
        Format::CloudInit => is_plain_cloud_config(source.bytes).map(|()| true)?,
        _ => !source.is_as_written(),
    };
    if !needs_tree {
        return Ok(None);
    }
    let text = bootstrap_document::text(source.bytes)?;
    match format {
        Format::Ignition => ignition::tree(text).map(Some),
        Format::CloudInit if source.format == Some(format) => {
            cloud_config_or_script(text).map(Some)
        }
        _ => Document::yaml(text, dialect(format)).map(Some),
    }
}

/// The tree of a text that could also have been a script, whose author is told of `#!` if it is no config.
fn cloud_config_or_script(text: &str) -> Result<Document<'_>, Findings> {
    let help = "if this is a script, start it with `#!/bin/sh`";
    let with_help = |it: Finding| if it.help.is_none() { it.help(help) } else { it };
    let document =
        Document::yaml(text, Dialect::CloudInit).map_err(|found| found.map(with_help))?;
    if document.root().as_str().is_none() {
        return Ok(document);
    }
    let message = "this is no cloud-config, and nothing marks it as other user-data";
    Err(document.locate([Finding::error(code::UNKNOWN_FORMAT, Path::root(), message).help(help)]))
}

fn is_plain_cloud_config(bytes: &[u8]) -> Result<(), Finding> {
    let first_word = |text| bootstrap_document::without_bom(text).split_whitespace().next();
    if str::from_utf8(bytes).ok().and_then(first_word) == Some("#cloud-config") {
        return Ok(());
    }
    Err(cloud_init::unpatchable())
}

/// The refusal of a restricted config of spec 2, whose keys become others when it is translated.
fn spec_2(root: &Node<'_>) -> Option<Finding> {
    let mut versions = under(root, "ignition").into_iter().flat_map(|(_, it)| under(it, "version"));
    let (key, _) = versions.find(|(_, it)| it.as_str().is_some_and(|it| it.starts_with("2.")))?;
    let finding = unchecked(path!["ignition", "version"], "spec 2");
    Some(finding.help("write it in spec 3").at(key.span))
}

fn under<'n, 'a>(node: &'n Node<'a>, name: &str) -> Vec<&'n (Node<'a>, Node<'a>)> {
    node.entries().iter().filter(|(key, _)| is_alike(&key.key_text(), name)).collect()
}

/// The refusal of the configs that a restricted one would be merged with or replaced by.
fn ignition_children(root: &Node<'_>) -> Option<Finding> {
    // Tools write an empty `config` with all its empty fields.
    fn has_text(node: &Node<'_>) -> bool {
        let mut children = node.entries().iter().map(|(_, value)| value).chain(node.items());
        node.as_str().is_some_and(|text| !text.is_empty()) || children.any(has_text)
    }
    let mut configs = under(root, "ignition").into_iter().flat_map(|(_, it)| under(it, "config"));
    let (key, _) = configs.find(|(_, children)| has_text(children))?;
    Some(unchecked(path!["ignition", "config"], "a further config").at(key.span))
}
