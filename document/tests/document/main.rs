//! The crate as its users see it.
#![allow(clippy::unwrap_used, clippy::panic)]

mod findings;
mod json;
mod limits;
mod modes;
mod typed;
mod yaml_reading;
mod yaml_writing;

use bootstrap_document::yaml::Dialect;
use bootstrap_document::{Document, Findings, UnknownKeys};

/// Each finding as `line:column code path`.
fn summary(findings: &Findings) -> Vec<String> {
    let position = |finding: &bootstrap_document::Finding| {
        finding.position.map_or("-".into(), |at| at.to_string())
    };
    findings
        .iter()
        .map(|finding| format!("{} {} {}", position(finding), finding.code, finding.path))
        .collect()
}

fn load(text: &str, dialect: Dialect) -> Result<serde_json::Value, Findings> {
    Ok(Document::yaml(text, dialect)?.read(UnknownKeys::Refuse).finish()?.value)
}
