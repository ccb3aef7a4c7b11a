//! Files that a daemon ignores.

mod cron;
mod later;
mod modes;
mod names;

use std::ops::Range;

use bootstrap_document::{Finding, Findings, Severity, code};

pub(super) use self::later::{Later, plain};
pub(super) use self::names::is_companion;
use super::call::{Call, Word};
use super::text::{Holes, Text};
use super::view::{File, View};

/// The trees in which daemons look for their files.
const ROOTS: [&str; 5] = ["/etc/", "/run/", "/usr/lib/", "/usr/local/lib/", "/lib/"];

/// A message and its remedy.
type Fault = (String, String);

/// Where a file lies.
#[derive(Clone, Copy)]
struct Place<'v> {
    path: &'v str,
    /// Without a leading slash if it is below one of the [`ROOTS`], as in `sysctl.d`.
    directory: &'v str,
    name: &'v str,
}

impl<'v> Place<'v> {
    fn of(path: &'v str) -> Self {
        let below = ROOTS.iter().find_map(|root| path.strip_prefix(root)).unwrap_or(path);
        let (directory, name) = below.rsplit_once('/').unwrap_or(("", below));
        Self { path, directory, name }
    }
}

pub(super) fn check<'v>(view: &'v View<'v>, calls: &[Call<'v>], findings: &mut Findings) {
    let later = Later::of(view, calls);
    let tables = cron::Tables::of(view, &later);
    for file in &view.files {
        if !findings.has_room_for(Severity::Warning) {
            return;
        }
        let place = Place::of(file.path);
        let by_name = names::check(place, Some(file), view, &later);
        if by_name.is_none() && is_companion(place.name) {
            continue;
        }
        if let Some((message, help)) = by_name.or_else(|| modes::check(place, file, view, &later)) {
            let at = file.at.clone().join("path");
            findings.push(Finding::warning(code::IGNORED_FILE, at, message).help(help));
        }
        findings.extend(tables.check(place, file).or_else(|| check_modprobe(place, file, &later)));
    }
    for (call, word) in calls.iter().flat_map(|call| written(call).map(move |word| (call, word))) {
        let path = word.as_str().filter(|it| it.starts_with('/'));
        if let Some((message, help)) =
            path.and_then(|it| names::check(Place::of(it), None, view, &later))
            && view.file(path.unwrap_or_default()).is_none()
        {
            findings.push(
                call.text.warning(code::IGNORED_FILE, word.range.clone(), message).help(help),
            );
        }
    }
}

/// The files that a call writes by a redirection or by `tee`.
pub(super) fn written<'c, 'v>(call: &'c Call<'v>) -> impl Iterator<Item = &'c Word<'v>> {
    let teed = if call.name() == Some("tee") { call.arguments() } else { &[] };
    call.outputs().chain(teed)
}

/// kmod splits a line at spaces and tabs alone, in `libkmod-config.c`.
fn check_modprobe(place: Place<'_>, file: &File<'_>, later: &Later<'_, '_>) -> Option<Finding> {
    let text = Some(file).filter(|_| place.directory == "modprobe.d")?.text()?;
    let (range, _) = entries(&text.body).find(|(_, line)| line.ends_with("\r\n"))?;
    (!later.edits(file.path)).then(|| crlf("modprobe", text, range))
}

fn crlf(reader: &str, text: &Text<'_>, line: Range<usize>) -> Finding {
    let message =
        format!("{reader} takes the carriage return at the end of this line for a part of it");
    text.warning(code::CRLF, line, message).help("end the lines with LF alone")
}

/// Each line with its line break, and its bytes.
pub(super) fn lines(text: &str) -> impl Iterator<Item = (Range<usize>, &str)> {
    text.split_inclusive('\n').scan(0, |end, line| {
        *end += line.len();
        Some((*end - line.len()..*end, line))
    })
}

/// The [`lines`] that are neither empty nor comments.
pub(super) fn entries(text: &str) -> impl Iterator<Item = (Range<usize>, &str)> {
    lines(text).filter(|(_, line)| line.trim_start().starts_with(|it| it != '#'))
}

/// Whether the system is known to be of Debian's family, or known not to be.
pub(super) fn is_like_debian(view: &View<'_>) -> Option<bool> {
    view.scope.os.map(|os| os.family == "debian")
}

/// Whether Jinja, another tool or a person has yet to fill something into `text`.
pub(super) fn is_template(text: &str) -> bool {
    let is_name = |name: &str| {
        name.starts_with(char::is_alphabetic)
            && name.ends_with(char::is_alphanumeric)
            && name.bytes().all(|it| it.is_ascii_alphanumeric() || b"_- ".contains(&it))
    };
    let mut angled = text.split('<').skip(1).filter_map(|it| Some(it.split_once('>')?.0));
    ["${", "{{", "{%", "%{", "<%"].iter().any(|start| text.contains(start)) || angled.any(is_name)
}

/// Whether these bytes of `text` are not yet what the daemon will read.
pub(super) fn is_open(text: &Text<'_>, range: Range<usize>) -> bool {
    let part = &text.body[range];
    is_template(part)
        || matches!(text.holes, Holes::Placeholders(all) if all.keys().any(|it| part.contains(it.as_str())))
}

/// Whether an owner or group is root, by name or by number.
pub(super) fn is_root(account: &str) -> bool {
    matches!(account, "root" | "0")
}
