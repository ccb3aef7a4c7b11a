//! Patching an input whose importer reads text: the patched tree is written out for it, and its
//! findings are placed in the tree again by their paths.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use bootstrap_document::yaml::Dialect;
use bootstrap_document::{
    Accepted, Document, Finding, Findings, Node, Outcome, Path, UnknownKeys, Value, code,
};
use serde::de::IgnoredAny;

use super::{Format, Verdict, receipt};
use crate::import::{Context, Imported, ignition};
use crate::template::json_or_yaml;
use crate::template::variables::Names;
use crate::{ReadOptions, Source};

const CLOUD_CONFIG: &str = "#cloud-config";

/// Like [`receipt::import`], for an input with patches.
pub(crate) fn import<'a>(
    format: Format,
    source: &Source<'a>,
    options: &ReadOptions,
    context: Context<'_>,
    names: &mut Names<'_>,
) -> Outcome<(Imported<'a>, Option<Verdict>)> {
    let (dialect, header) = match format {
        Format::CloudInit if is_cloud_config(source.bytes) => (Dialect::CloudInit, CLOUD_CONFIG),
        Format::CloudInit => {
            let message =
                "only a plain `#cloud-config` can be patched, without MIME, gzip or Jinja";
            let finding = Finding::error(code::UNSUPPORTED, Path::root(), message);
            return Err(finding.help("give the change as a further layer").into());
        }
        _ => (Dialect::Butane, ""),
    };
    let text = bootstrap_document::text(source.bytes)?;
    let mut document = if format == Format::Ignition {
        ignition::tree(text)
    } else {
        Document::yaml(text, dialect)
    }?;
    let mut findings = document.read::<IgnoredAny>(UnknownKeys::Ignore).finish()?.warnings;
    crate::template::patch::apply(source, &mut document, &Path::root(), names, |text, _| {
        json_or_yaml(text, dialect)
    })?;

    let mut patched = format!("{header}\n");
    write(document.root(), format == Format::Ignition, &mut patched);
    let mut found = Findings::new();
    let imported = found.absorb(receipt::import(format, patched.as_bytes(), options, context));
    findings.extend(document.locate(found.into_iter().map(|mut finding| {
        (finding.span, finding.position, finding.file) = (None, None, None);
        finding
    })));
    match imported {
        Some((imported, verdict)) => Ok(Accepted {
            value: (Imported { locator: document.into(), ..imported }, verdict),
            warnings: findings,
        }),
        None => Err(findings),
    }
}

fn is_cloud_config(bytes: &[u8]) -> bool {
    let first_word = |text: &str| {
        bootstrap_document::without_bom(text).split_whitespace().next() == Some(CLOUD_CONFIG)
    };
    str::from_utf8(bytes).is_ok_and(first_word)
}

/// As JSON, in which YAML keeps the bare scalars whose spelling its dialect judges: `0644`, `yes`.
fn write(node: &Node<'_>, is_json: bool, out: &mut String) {
    let is_word = |bare: &&str| {
        node.as_str().is_none() || bare.bytes().all(|byte| byte.is_ascii_alphabetic())
    };
    match (&node.value, node.bare.filter(|bare| !is_json && !bare.is_empty()).filter(is_word)) {
        (_, Some(bare)) => out.push_str(bare),
        (Value::Null, _) => out.push_str("null"),
        (Value::Bool(value), _) => out.push_str(&value.to_string()),
        (Value::Integer(value), _) => out.push_str(&value.to_string()),
        (Value::Float(value), _) => out.push_str(&format!("{value:?}")),
        (Value::Bytes(bytes), _) => out.extend(["!!binary \"", &STANDARD.encode(bytes), "\""]),
        (Value::String(text) | Value::Timestamp(text), _) => {
            out.push('"');
            text.chars().for_each(|next| match u16::try_from(next) {
                Ok(code) if !(0x20..0x7f).contains(&code) || "\"\\".contains(next) => {
                    out.push_str(&format!("\\u{code:04x}"))
                }
                _ => out.push(next),
            });
            out.push('"');
        }
        (Value::List(items), _) => {
            out.push('[');
            for (index, item) in items.iter().enumerate() {
                out.push_str(if index == 0 { "" } else { ", " });
                write(item, is_json, out);
            }
            out.push(']');
        }
        (Value::Map(entries), _) => {
            out.push('{');
            for (index, (key, value)) in entries.iter().enumerate() {
                out.push_str(if index == 0 { "" } else { ", " });
                write(key, is_json, out);
                out.push_str(": ");
                write(value, is_json, out);
            }
            out.push('}');
        }
    }
}
