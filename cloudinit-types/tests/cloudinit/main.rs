//! The crate's tests, as one binary.
#![allow(clippy::unwrap_used, clippy::panic, reason = "a panic is how a test fails")]

mod building;
mod corpus;
mod embedding;
mod engine;
mod envelope;
mod malformed_mime;
mod merging;
mod network;
mod reading;
mod templates;
mod upstream_schema;
mod writing;

use cloudinit_types::{CloudConfig, Findings};

/// Each finding as `severity code path`.
fn brief(findings: &Findings) -> Vec<String> {
    let line = |finding: &cloudinit_types::Finding| {
        format!("{} {} {}", finding.severity, finding.code, finding.path).trim_end().to_owned()
    };
    findings.iter().map(line).collect()
}

fn headed(body: &str) -> String {
    format!("#cloud-config\n{body}\n")
}

fn config(body: &str) -> CloudConfig {
    CloudConfig::from_yaml(&headed(body)).unwrap().value
}
