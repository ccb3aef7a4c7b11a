//! The crate as its users call it.
#![allow(
    clippy::expect_used,
    clippy::panic,
    clippy::unwrap_used,
    reason = "a panic is how a test fails"
)]

mod corpus;
mod editing;
mod generate;
mod merging;
mod properties;
mod reading;
mod resolving;
mod resources;
mod rig;
mod rules;
#[cfg(feature = "schemars")]
mod schema;
mod spec2;
mod versions;

use ignition_types::{Config, Findings};

fn read(json: &str) -> Config {
    Config::parse(json).unwrap_or_else(|findings| panic!("{json}\n{findings}")).value
}

fn findings_of(json: &str) -> Findings {
    Config::parse(json).map_or_else(|findings| findings, |accepted| accepted.warnings)
}

fn written(config: &Config) -> serde_json::Value {
    serde_json::from_str(&config.to_json()).unwrap()
}

/// A config of spec 3.`minor` with these further sections.
fn json(minor: usize, sections: &str) -> String {
    let (ignition, sections) = match sections.strip_prefix(r#""ignition":{"#) {
        Some(rest) => (format!(",{rest}"), ""),
        None => ("}".into(), sections),
    };
    let comma = if sections.is_empty() { "" } else { "," };
    format!(r#"{{"ignition":{{"version":"3.{minor}.0"{ignition}{comma}{sections}}}"#)
}

/// `E code path` for each error and `W code path` for each warning, joined by commas.
fn summary(findings: &Findings) -> String {
    let line = |finding: &ignition_types::Finding| {
        let severity = if finding.is_error() { 'E' } else { 'W' };
        format!("{severity} {} {}", finding.code, finding.path).trim_end().to_owned()
    };
    findings.iter().map(line).collect::<Vec<_>>().join(", ")
}
