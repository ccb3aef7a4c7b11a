//! Findings as SARIF 2.1.0, which code review tools show at their lines.

use std::collections::BTreeSet;
use std::path::Path;

use bootstrap_convert::Finding;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use crate::files::Source;
use crate::flags;

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

/// One run. A finding without a place of its own is put at the start of its file, or else of the first one, because
/// viewers drop a result that has none.
pub(crate) fn log(findings: &[Finding], sources: &[Source]) -> Value {
    let codes = BTreeSet::from_iter(findings.iter().map(|finding| finding.code));
    let result = |finding: &Finding| {
        let others = finding.other.iter().map(|other| location(other, sources));
        json!({
            "ruleId": finding.code,
            "level": finding.severity.to_string(),
            "message": {"text": flags::with_remedy(finding)},
            "locations": [location(finding, sources)],
            "relatedLocations": Value::from_iter(others),
        })
    };
    json!({
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {
                "name": "firstboot",
                "version": env!("CARGO_PKG_VERSION"),
                "rules": Value::from_iter(codes.iter().map(|code| json!({"id": code}))),
            }},
            "columnKind": "unicodeCodePoints",
            "results": Value::from_iter(findings.iter().map(result)),
        }],
    })
}

fn location(finding: &Finding, sources: &[Source]) -> Value {
    let file = finding.file.as_deref().unwrap_or_default();
    // The name of a part that was decoded starts with that of its file, and its lines are not the file's.
    let own = sources.iter().find(|source| source.name == file);
    let outer = || sources.iter().find(|source| file.starts_with(&source.name)).or(sources.first());
    let position = finding.position.filter(|_| own.is_some());
    let mut location = json!({"physicalLocation": {
        "artifactLocation": {"uri": own.or_else(outer).map(|source| uri(&source.name))},
        "region": {
            "startLine": position.map_or(1, |position| position.line),
            "startColumn": position.map_or(1, |position| position.column),
        },
    }});
    if !finding.path.segments().is_empty() {
        location["logicalLocations"] = json!([{"fullyQualifiedName": finding.path.to_string()}]);
    }
    location
}

fn uri(name: &str) -> String {
    let path = name.replace(std::path::MAIN_SEPARATOR, "/");
    let path = utf8_percent_encode(path.trim_start_matches("./").trim_start_matches('/'), ESCAPED);
    if Path::new(name).is_absolute() { format!("file:///{path}") } else { path.to_string() }
}
