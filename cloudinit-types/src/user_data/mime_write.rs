//! Parts to MIME multipart, in the plain form that Python's `email` package reads exactly.

use std::fmt::Write;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use bootstrap_document::{Finding, Findings, code, path};

use super::{Part, PartKind};

/// It can be fixed, because a part that holds it is written in base64.
const BOUNDARY: &str = "==user-data-part==";

/// The bytes that fill one line of base64.
const LINE_BYTES: usize = 57;

pub(super) fn multipart(parts: &[Part]) -> Result<String, Findings> {
    let findings: Findings =
        parts.iter().enumerate().filter_map(|(index, part)| unwritable(index, part)).collect();
    if findings.has_errors() {
        return Err(findings);
    }
    let mut out =
        format!("Content-Type: multipart/mixed; boundary=\"{BOUNDARY}\"\nMIME-Version: 1.0\n");
    for part in parts {
        out.extend(["\n--", BOUNDARY, "\n"]);
        write_part(&mut out, part);
    }
    out.extend(["\n--", BOUNDARY, "--\n"]);
    Ok(out)
}

/// Whether the header is one that the writer makes from a part's other fields.
pub(super) fn is_structural(name: &str) -> bool {
    ["content-type", "content-disposition", "content-transfer-encoding", "mime-version"]
        .iter()
        .any(|structural| structural.eq_ignore_ascii_case(name))
}

fn unwritable(index: usize, part: &Part) -> Option<Finding> {
    let is_token = |text: &str| {
        let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"!#$&^_.+-".contains(&byte);
        text.starts_with(char::is_alphanumeric) && text.bytes().all(is_allowed)
    };
    let is_type = |kind: &PartKind| {
        let halves = kind.mime_type().split_once('/');
        halves.is_some_and(|(main, sub)| {
            is_token(main)
                && is_token(sub)
                && !matches!(&*main.to_lowercase(), "multipart" | "message")
        })
    };
    let is_header = |(name, value): (&String, &String)| {
        is_token(name)
            && !is_structural(name)
            && value.bytes().all(|byte| matches!(byte, b' '..=b'~'))
    };
    let (key, message) = if !part.content_type.as_ref().is_none_or(is_type) {
        ("content_type", "expected the MIME type of a single part, such as `text/plain`")
    } else if !part.headers.iter().all(is_header) {
        ("headers", "a header must be printable ASCII, and not one that MIME itself needs")
    } else {
        return None;
    };
    Some(Finding::error(code::INVALID_VALUE, path!["parts", index, key], message))
}

fn write_part(out: &mut String, part: &Part) {
    let kind = part.content_type.clone().or_else(|| part.kind());
    out.extend(["Content-Type: ", kind.as_ref().map_or("text/plain", PartKind::mime_type), "\n"]);
    if let Some(filename) = &part.filename {
        write_filename(out, filename);
    }
    for (name, value) in &part.headers {
        out.extend([name, ": ", value, "\n"]);
    }
    // cloud-init damages any other byte in a part that is not encoded.
    let is_plain = |text: &&str| {
        text.bytes().all(|byte| matches!(byte, b' '..=b'~' | b'\n' | b'\t'))
            && !text.contains(BOUNDARY)
    };
    if let Some(text) = str::from_utf8(&part.body).ok().filter(is_plain) {
        return out.extend(["\n", text]);
    }
    out.push_str("Content-Transfer-Encoding: base64\n\n");
    for line in part.body.chunks(LINE_BYTES) {
        STANDARD.encode_string(line, out);
        out.push('\n');
    }
}

/// Any but a simple name is percent-encoded, as RFC 2231 has it, so that it stays text.
fn write_filename(out: &mut String, filename: &str) {
    let is_simple = |byte: u8| byte.is_ascii_alphanumeric() || b"._-".contains(&byte);
    out.push_str("Content-Disposition: attachment; ");
    if filename.bytes().all(is_simple) {
        return out.extend(["filename=\"", filename, "\"\n"]);
    }
    out.push_str("filename*=utf-8''");
    for byte in filename.bytes() {
        let _ = match is_simple(byte) {
            true => out.write_char(byte.into()),
            false => write!(out, "%{byte:02X}"),
        };
    }
    out.push('\n');
}
