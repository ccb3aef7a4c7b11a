//! Validation of any user-data.

use std::collections::HashSet;

use bootstrap_document::{Finding, Findings, Path, Severity, Span, code, path};

use super::budget::Budget;
use super::combine::{self, is_config_template};
use super::part::clean_name;
use super::unmarked::unmarked;
use super::{Opened, Part, PartKind, archive, check_count, check_total, is_past_limit};
use crate::Source;
use crate::header::{after_first_line, is_template, passes_for_mime};
use crate::merge::Merged;
use crate::template::Masked;

/// Every finding on user-data of any kind: a config or a template, a script, an include, an archive
/// or MIME multipart, compressed or not. It is an error where cloud-init would fail, skip something
/// or do something unintended.
///
/// A part's findings are under `parts.N`. Their positions are in the input, or in the part where it
/// is encoded; only the former have a span. Those on an archive's entry point at that entry.
///
/// ```
/// let findings = cloudinit_types::validate(b"#cloud-config\nruncmd:\n  - echo note: hello\n");
/// assert_eq!(findings[0].path.to_string(), "runcmd.0");
/// assert!(findings.has_errors());
/// ```
pub fn validate(user_data: &[u8]) -> Findings {
    validate_beside(user_data, &[] as &[&str])
}

/// Like [`validate`], where other programs than cloud-init read the parts of these MIME types.
///
/// ```
/// use cloudinit_types::user_data::{Part, PartKind, UserData, validate_beside};
///
/// let kind = PartKind::from_mime_type("application/node.eks.aws");
/// let bytes = UserData::new([Part::new(kind, "kind: NodeConfig\n")]).to_bytes()?;
/// assert_eq!(cloudinit_types::validate(&bytes)[0].code, "unhandled-part");
/// assert!(validate_beside(&bytes, &["application/node.eks.aws"]).is_empty());
/// # Ok::<(), cloudinit_types::Findings>(())
/// ```
pub fn validate_beside(user_data: &[u8], part_types: &[impl AsRef<str>]) -> Findings {
    let Opened { user_data, plain, offsets } = match Opened::new(user_data) {
        Ok(opened) => opened,
        Err(findings) => return findings,
    };
    let declared = part_types.iter().map(|it| PartKind::from_mime_type(it.as_ref())).collect();
    let mut checker =
        Checker { is_alone: user_data.parts.len() == 1, declared, ..Checker::default() };
    let mut parts = user_data.parts.iter().filter(|_| !checker.is_alone);
    if let Err(finding) = parts.try_for_each(|part| checker.budget.spend(part)) {
        return finding.into();
    }
    let is_parsed_as_mime = passes_for_mime(&plain);
    let (mut in_input, mut elsewhere) = (Findings::new(), Findings::new());
    for (index, (part, offset)) in user_data.parts.iter().zip(offsets).enumerate() {
        if is_past_limit(&in_input) || is_past_limit(&elsewhere) {
            break;
        }
        let mut found = checker.part(part);
        if is_parsed_as_mime && offset.is_some() {
            found.extend(damaged_text(&part.body, user_data.multipart));
        }
        for mut finding in user_data.within(index, found) {
            match (offset, finding.span) {
                (Some(offset), Some(span)) => {
                    let range = span.range();
                    finding.position = None;
                    in_input.push(finding.at(Span::new(range.start + offset..range.end + offset)));
                }
                (Some(offset), None) if finding.position.is_none() => {
                    in_input.push(finding.at(Span::new(offset..offset)));
                }
                _ => elsewhere.push(finding),
            }
        }
    }
    let text = if in_input.is_empty() { "".into() } else { String::from_utf8_lossy(&plain) };
    let located = bootstrap_document::locate(&text, in_input).into_iter();
    let located =
        located.map(|finding| if user_data.gzip { without_span(finding) } else { finding });
    located.chain(elsewhere.into_iter().map(without_span)).collect()
}

pub(super) fn without_span(mut finding: Finding) -> Finding {
    finding.span = None;
    finding
}

/// Python's MIME parser turns unencoded text that is not ASCII into Latin-1 and `\u` escapes.
fn damaged_text(body: &[u8], is_multipart: bool) -> Option<Finding> {
    let at = body.iter().position(|byte| !byte.is_ascii())?;
    let (message, help) = match is_multipart {
        true => (
            "cloud-init damages text that is not ASCII in an unencoded part",
            "encode the part in base64",
        ),
        false => (
            "`mime-version:` near the top makes cloud-init parse this as MIME, which damages text that is not ASCII",
            "move that word past the first 4,096 bytes, or encode the text that holds it",
        ),
    };
    Some(error(code::DAMAGED_TEXT, message).help(help).at(Span::new(at..at)))
}

fn error(code: &'static str, message: &'static str) -> Finding {
    Finding::error(code, Path::root(), message)
}

#[derive(Default)]
struct Checker {
    /// Whether there is one part, and so nothing to merge.
    is_alone: bool,
    /// The kinds that other programs read.
    declared: Vec<PartKind>,
    budget: Budget,
    merged: Merged,
    script_names: HashSet<(PartKind, String)>,
    parts: usize,
    bytes: usize,
}

impl Checker {
    fn part(&mut self, part: &Part) -> Findings {
        match part.kind() {
            Some(PartKind::Archive) => self.archive(part),
            Some(PartKind::Include | PartKind::IncludeOnce) => include(part).into_iter().collect(),
            _ => self.leaf(part),
        }
    }

    fn archive(&mut self, part: &Part) -> Findings {
        let mut findings = Findings::new();
        let entries = findings.absorb(archive::read(&part.body)).unwrap_or_default();
        if let Err(finding) = entries.iter().try_for_each(|(entry, _)| self.budget.spend(entry)) {
            return finding.into();
        }
        self.is_alone = false;
        for (index, (entry, span)) in entries.iter().enumerate() {
            if is_past_limit(&findings) {
                break;
            }
            let found = match entry.content_type {
                Some(PartKind::Archive | PartKind::Include | PartKind::IncludeOnce) => error(
                    code::UNHANDLED_PART,
                    "cloud-init ignores this kind of part in an archive",
                )
                .into(),
                _ => self.leaf(entry),
            };
            findings.extend(found.map(|it| it.under(&path![index]).unplaced().at(*span)));
        }
        bootstrap_document::locate(&String::from_utf8_lossy(&part.body), findings)
    }

    fn leaf(&mut self, part: &Part) -> Findings {
        self.parts += 1;
        self.bytes += part.body.len();
        if let Err(finding) = check_count(self.parts).and(check_total(self.bytes)) {
            return finding.into();
        }
        let Some(kind) = part.kind() else { return unmarked(part) };
        match kind {
            PartKind::CloudConfig if self.is_alone && part.headers.is_empty() => {
                let source = bootstrap_document::text(&part.body).and_then(Source::plain);
                source.map_or_else(|findings| findings, |source| source.findings())
            }
            PartKind::Jinja if !is_config_template(part) => {
                let is_script =
                    after_first_line(&String::from_utf8_lossy(&part.body)).starts_with("#!");
                let name = is_script.then(|| self.script_name(PartKind::Script, part));
                name.flatten().into_iter().chain(template(&part.body)).collect()
            }
            PartKind::CloudConfig | PartKind::Jinja => {
                combine::add(&mut self.merged, part, false, |source| source.findings())
            }
            PartKind::CloudConfigPatch => patch(&part.body),
            PartKind::Other(_) if self.declared.contains(&kind) => Findings::new(),
            PartKind::Other(_) => {
                let message = "cloud-init ignores this type, unless a part handler takes it";
                Finding::warning(code::UNHANDLED_PART, Path::root(), message).into()
            }
            PartKind::PartHandler => Findings::new(),
            PartKind::Boothook => self.script_name(kind, part).into_iter().collect(),
            _ => self.script_name(kind, part).into_iter().chain(interpreter(&part.body)).collect(),
        }
    }

    fn script_name(&mut self, kind: PartKind, part: &Part) -> Option<Finding> {
        let saved = Part::saved_name(part.filename.as_deref(), self.parts - 1);
        let given = part.filename.as_deref().filter(|name| !name.is_empty());
        let message = if given.is_some_and(|name| matches!(&*clean_name(name), "" | "." | "..")) {
            "cloud-init cannot save a script under this name"
        } else if !self.script_names.insert((kind, saved)) {
            "this script is saved over an earlier one with the same name"
        } else {
            return None;
        };
        Some(
            error(code::BAD_PART_NAME, message)
                .help("name it with letters, digits, `-`, `_` and `.`"),
        )
    }
}

fn interpreter(script: &[u8]) -> Option<Finding> {
    if script.starts_with(b"#!") {
        return None;
    }
    // Some distributions' builds hand such a script to a shell.
    let is_displaced = script.trim_ascii_start().starts_with(b"#!");
    let severity = if is_displaced { Severity::Error } else { Severity::Warning };
    let message = "cloud-init cannot run a script whose very first bytes are not `#!`";
    Some(
        Finding::new(severity, code::MISSING_INTERPRETER, Path::root(), message)
            .at(Span::default()),
    )
}

fn include(part: &Part) -> Option<Finding> {
    let urls = part.included_urls();
    if urls.is_empty() {
        return Some(Finding::warning(code::EMPTY_CONFIG, Path::root(), "this includes nothing"));
    }
    let is_address = |url: &&str| url.contains("://") || url.starts_with('/');
    let odd = urls.into_iter().find(|url| !is_address(url))?;
    let at = odd.as_ptr().addr() - part.body.as_ptr().addr();
    let finding =
        Finding::warning(code::INVALID_VALUE, Path::root(), "expected an address or a path");
    Some(finding.at(Span::new(at..at + odd.len())))
}

/// Findings on a template that is not a config.
fn template(body: &[u8]) -> Findings {
    let text = match bootstrap_document::text(body) {
        Ok(text) => text,
        Err(findings) => return findings,
    };
    let no_header = |message| error(code::MISSING_HEADER, message).at(Span::default()).into();
    if !is_template(text) {
        return no_header(
            "cloud-init ignores a template unless its first line is `## template: jinja`",
        );
    }
    let masked = match Masked::new(text) {
        Ok(masked) => masked,
        Err(finding) => return bootstrap_document::locate(text, [finding]),
    };
    let rendered = after_first_line(&masked.text).as_bytes();
    match PartKind::of_body(rendered) {
        Some(PartKind::CloudConfig) => {
            Source::new(text).map_or_else(|findings| findings, |source| source.findings())
        }
        Some(PartKind::Script) if masked.logic.is_none() => {
            interpreter(rendered).into_iter().collect()
        }
        Some(PartKind::Script | PartKind::Boothook | PartKind::CloudConfigPatch) => Findings::new(),
        _ => no_header("a template must go on with `#cloud-config`, `#!` or `#cloud-boothook`"),
    }
}

fn patch(body: &[u8]) -> Findings {
    const HEADER: &str = "#cloud-config-jsonp";
    let checked = bootstrap_document::text(body).and_then(|text| {
        // Blanks in place of the header keep the positions right.
        let json = text.replacen(HEADER, &" ".repeat(HEADER.len()), 1);
        let document = bootstrap_document::Document::json(&json)?;
        document.read::<Vec<crate::Mapping>>(bootstrap_document::UnknownKeys::Ignore).finish()
    });
    checked.map_or_else(|findings| findings, |accepted| accepted.warnings)
}
