//! Why cloud-init would ignore a part.

use bootstrap_document::{Finding, Findings, Path, Severity, Span, code};

use super::Part;
use crate::Source;
use crate::header::{byte_order_mark, help_for_mime, passes_for_mime, starts_with_header};

/// Findings on a part whose first line tells cloud-init nothing.
pub(super) fn unmarked(part: &Part) -> Findings {
    if part.body.trim_ascii().is_empty() {
        return Finding::warning(code::EMPTY_CONFIG, Path::root(), "this is empty").into();
    }
    if let Some(mut finding) = byte_order_mark(&part.body) {
        finding.severity = Severity::Error;
        return finding.into();
    }
    let trimmed = part.body.trim_ascii_start();
    if trimmed.len() < part.body.len() && passes_for_mime(trimmed) && starts_with_header(trimmed) {
        let message = "cloud-init ignores MIME whose headers do not start on the first line";
        return Finding::error(code::MISSING_HEADER, Path::root(), message)
            .help("remove the blank lines")
            .at(Span::default())
            .into();
    }
    let is_template = part.body.starts_with(b"#")
        && part.body[..part.body.len().min(16)].windows(8).any(|it| it == b"template");
    let help = if is_template {
        "write it exactly as `## template: jinja`"
    } else {
        "start it with `#cloud-config` or `#!`"
    };
    let header = Finding::error(
        code::MISSING_HEADER,
        Path::root(),
        "cloud-init ignores this, since its first line names no format",
    )
    .help(help_for_mime(&part.body).unwrap_or(help))
    .at(Span::default());
    let mut findings = Findings::from(header);
    match bootstrap_document::text(&part.body).and_then(Source::plain) {
        // If it looks like a config, its other faults are worth hearing of in the same run.
        Ok(source) if source.document().is_ok_and(|read| !read.root().entries().is_empty()) => {
            findings.extend(source.findings());
        }
        Ok(_) => {}
        Err(not_text) => return not_text,
    }
    findings
}
