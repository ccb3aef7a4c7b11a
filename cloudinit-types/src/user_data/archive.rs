//! `#cloud-config-archive`: parts as a YAML list.

use bootstrap_document::yaml::Dialect;
use bootstrap_document::{Document, Finding, Findings, Outcome, Span, UnknownKeys, code, path};

use super::{Part, PartKind, check_count};
use crate::form::{As, Binary, Digits};
use crate::{Jinja, Value, WriteError};

use self::entry::Entry;

/// Keeps the record, which is declared as public ones are, out of the API.
#[allow(unreachable_pub, dead_code)]
mod entry {
    use super::*;

    record! {
        /// One entry. Other keys are MIME headers.
        pub struct Entry: open {
            /// Its MIME type.
            mime_type: Option<String> = "type",
            /// Its name.
            filename: Option<String>,
            /// The machine that it is for.
            launch_index: Option<String> as Option<Digits> = "launch-index",
            /// Its body.
            content: Option<Value> as Option<Content>,
        }
    }
}

either! {
    struct Content: Value {
        String => |text| Ok(Value::Text(text)),
        Binary => |bytes| Ok(Value::Bytes(bytes)),
    }
}

either! {
    struct Item: Entry {
        String => |text| Ok(Entry { content: Some(text.into()), ..Entry::default() }),
        Entry => Ok,
    }
}

/// Each entry, and its place in `body`.
pub(super) fn read(body: &[u8]) -> Outcome<Vec<(Part, Span)>> {
    let document = Document::yaml(bootstrap_document::text(body)?, Dialect::CloudInit)?;
    check_count(document.root().items().len())?;
    let read =
        document.read::<Vec<As<Item>>>(UnknownKeys::Ignore).convert(|entries, findings| {
            let entries = entries.into_iter().zip(document.root().items()).enumerate();
            entries
                .map(|(index, (entry, node))| (part(index, entry.0, findings), node.span))
                .collect()
        })?;
    // The earlier value may be a whole config.
    let refuse_repeats = |mut finding: Finding| {
        if finding.code == code::DUPLICATE_KEY {
            finding.severity = crate::Severity::Error;
        }
        finding
    };
    read.warnings.into_iter().map(refuse_repeats).collect::<Findings>().conclude(read.value)
}

fn part(index: usize, entry: Entry, findings: &mut Findings) -> Part {
    let mut refuse =
        |message| findings.push(Finding::error(code::INVALID_VALUE, path![index], message));
    let (body, unmarked) = match entry.content {
        Some(Value::Bytes(bytes)) => (bytes, PartKind::from_mime_type("application/octet-stream")),
        Some(Value::Text(text)) => (text.into_bytes(), PartKind::CloudConfig),
        _ => (Vec::new(), PartKind::CloudConfig),
    };
    let labelled = entry.mime_type.filter(|name| !name.is_empty());
    if labelled.as_ref().is_some_and(|name| !name.contains('/')) {
        refuse("`type` must be a MIME type, such as `text/cloud-config`");
    }
    let kind = labelled.map(|name| PartKind::from_mime_type(&name));
    let mut part = Part::new(kind.or_else(|| PartKind::of_body(&body)).unwrap_or(unmarked), body);
    part.filename = entry.filename;
    part.headers.extend(entry.launch_index.map(|index| ("Launch-Index".into(), index)));
    for header in entry.extra {
        match header {
            (Value::Text(name), Value::Text(value)) => drop(part.headers.insert(name, value)),
            _ => refuse("any other key is a MIME header, so it and its value must be text"),
        }
    }
    part
}

impl Part {
    /// One part that holds these, as a YAML list. cloud-init follows neither includes nor further
    /// archives inside it.
    pub fn archive(parts: &[Part]) -> Result<Self, WriteError> {
        let entries: Vec<_> = parts.iter().map(entry_for).collect();
        let text = crate::write::headed("#cloud-config-archive", &entries, Jinja::Off, 0)?;
        Ok(Self::new(PartKind::Archive, text))
    }
}

fn entry_for(part: &Part) -> Entry {
    let text = |text: &String| Value::from(text.as_str());
    let content = String::from_utf8(part.body.clone());
    let (launch_index, headers): (Vec<_>, Vec<_>) =
        part.headers.iter().partition(|(name, _)| name.eq_ignore_ascii_case("launch-index"));
    Entry {
        mime_type: Some(part.kind().as_ref().map_or("text/plain", PartKind::mime_type).into()),
        filename: part.filename.clone(),
        content: Some(content.map_or_else(|error| Value::Bytes(error.into_bytes()), Value::Text)),
        launch_index: launch_index.first().map(|(_, index)| (*index).clone()),
        extra: headers.into_iter().map(|(name, value)| (text(name), text(value))).collect(),
        ..Entry::default()
    }
}
