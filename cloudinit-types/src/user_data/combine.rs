//! The one config that cloud-init makes of all the parts.

use bootstrap_document::{Finding, Findings, Outcome, Path, code};

use super::unmarked::unmarked;
use super::{Part, PartKind, UserData, is_past_limit};
use crate::header::{after_first_line, byte_order_mark, is_template};
use crate::merge::Merged;
use crate::{CloudConfig, Jinja, Mapping, Source, Value, jinja, names};

/// The cloud-config parts of some user-data, merged.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MergedConfig {
    /// The config.
    pub config: CloudConfig,
    /// [`Jinja::Live`] if any part was a template. All strings are then Jinja source.
    pub jinja: Jinja,
}

impl UserData {
    /// Merges the cloud-config parts, templates and archives included, in order and each by its own
    /// rules. Includes are not followed, every launch index counts, and a JSON patch is refused.
    ///
    /// Findings are under `parts.N` of [`Self::expanded`], with positions inside that part.
    pub fn merged_config(&self) -> Outcome<MergedConfig> {
        let mut expanded = Self { parts: self.expanded()?, multipart: self.multipart, gzip: false };
        let mut findings = Findings::new();
        for index in 0..expanded.parts.len() {
            let found = recognise(&mut expanded.parts[index]);
            findings.extend(expanded.within(index, found));
        }
        let is_live = expanded.parts.iter().any(is_config_template);
        let mut merged = Merged::default();
        for (index, part) in expanded.parts.iter().enumerate() {
            let found = add(&mut merged, part, is_live, |source| {
                source.read().map_or_else(|all| all, |read| read.warnings)
            });
            findings.extend(expanded.within(index, found));
            if is_past_limit(&findings) {
                break;
            }
        }
        if findings.has_errors() {
            return Err(findings);
        }
        // Each part has been validated, and its findings need not be reported twice.
        let config = merged.into_config()?;
        let jinja = if is_live { Jinja::Live } else { Jinja::Off };
        findings.conclude(MergedConfig { config, jinja })
    }
}

/// Reports a part that names no format, so that a config is never left out in silence. A byte order
/// mark that hides the format is removed.
fn recognise(part: &mut Part) -> Findings {
    let mark = byte_order_mark(&part.body).filter(|_| part.kind().is_none());
    if mark.is_some() {
        part.body.drain(.."\u{feff}".len());
    }
    let unknown = part.kind().is_none().then(|| unmarked(part));
    mark.into_iter().chain(unknown.into_iter().flatten()).collect()
}

pub(super) fn is_config_template(part: &Part) -> bool {
    let text = str::from_utf8(&part.body).unwrap_or_default();
    part.kind() == Some(PartKind::Jinja)
        && is_template(text)
        && PartKind::of_body(after_first_line(text).as_bytes()) == Some(PartKind::CloudConfig)
}

/// Merges in the part if it is a config, and gives what `judge` and the merge find in it.
pub(super) fn add(
    merged: &mut Merged,
    part: &Part,
    is_live: bool,
    judge: fn(&Source<'_>) -> Findings,
) -> Findings {
    let source = match part.kind() {
        Some(PartKind::CloudConfig) => bootstrap_document::text(&part.body).and_then(Source::plain),
        Some(PartKind::Jinja) if is_config_template(part) => {
            bootstrap_document::text(&part.body).and_then(Source::new)
        }
        Some(PartKind::CloudConfigPatch) => {
            let message = "a JSON patch cannot be merged here";
            Err(Finding::error(code::UNSUPPORTED_PART, Path::root(), message).into())
        }
        _ => Err(Findings::new()),
    };
    let source = match source {
        Ok(source) => source,
        Err(findings) => return findings,
    };
    let mut findings = judge(&source);
    let Ok(document) = source.document() else { return findings };
    merged.names += names::count(document.root());
    if let Err(finding) = names::check(merged.names) {
        return finding.into();
    }
    let keys = Value::from(document.root());
    drop(document);
    if let Value::Mapping(mut keys) = keys {
        if is_live && source.jinja() == Jinja::Off {
            *keys = escaped(*keys);
        }
        let found = merged.add(*keys, part.merge_type());
        if is_past_limit(&found) || !found.is_empty() && !findings.has_errors() {
            findings.extend(source.locate(found));
        }
    }
    findings
}

fn escaped(mapping: Mapping) -> Mapping {
    fn escape(value: Value) -> Value {
        match value {
            Value::Text(text) => jinja::escape(&text).into_owned().into(),
            Value::List(items) => Value::List(items.into_iter().map(escape).collect()),
            Value::Mapping(entries) => escaped(*entries).into(),
            other => other,
        }
    }
    mapping.into_iter().map(|(key, value)| (escape(key), escape(value))).collect()
}
