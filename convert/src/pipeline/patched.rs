//! Patching cloud-config, Butane and Ignition. Their importers then read the patched tree.

use bootstrap_document::yaml::Dialect;
use bootstrap_document::{Document, Finding, Findings, Path, code, without_bom};

use super::Format;
use crate::Source;
use crate::import::ignition;
use crate::template::patch;
use crate::template::variables::Names;

/// The tree of an input with its patches applied, if it has any.
pub(super) fn tree<'a>(
    format: Format,
    source: &Source<'a>,
    names: &mut Names<'_>,
) -> Result<Option<Document<'a>>, Findings> {
    if source.patches.is_empty() {
        return Ok(None);
    }
    let first_word = |text| without_bom(text).split_whitespace().next();
    let is_cloud_config =
        str::from_utf8(source.bytes).ok().and_then(first_word) == Some("#cloud-config");
    let dialect = match format {
        Format::CloudInit if is_cloud_config => Dialect::CloudInit,
        Format::CloudInit => {
            let message =
                "only a plain `#cloud-config` can be patched, without MIME, gzip or Jinja";
            let finding = Finding::error(code::UNSUPPORTED, Path::root(), message);
            return Err(finding.help("give the change as a further layer").into());
        }
        _ => Dialect::Butane,
    };
    let text = bootstrap_document::text(source.bytes)?;
    let mut document = match format {
        Format::Ignition => ignition::tree(text)?,
        _ => Document::yaml(text, dialect)?,
    };
    patch::apply(source, &mut document, &Path::root(), names, |it, _| {
        Document::yaml_or_json(it, dialect)
    })?;
    Ok(Some(document))
}
