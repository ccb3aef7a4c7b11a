//! Files that a daemon ignores.

mod cron;
mod modes;
mod names;

use std::ops::Range;

use bootstrap_document::{Finding, Findings, Severity, code};

pub(super) use self::names::is_companion;
use super::call::Call;
use super::later::Later;
use super::text::{Text, entries};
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

pub(super) fn check<'v>(
    view: &'v View<'v>,
    calls: &[Call<'v>],
    later: &Later<'v>,
    findings: &mut Findings,
) {
    let tables = cron::Tables::of(view, later);
    for file in &view.files {
        if !findings.has_room_for(Severity::Warning) {
            return;
        }
        let place = Place::of(file.path);
        let by_name = names::check(place, Some(file), view, later);
        if by_name.is_none() && is_companion(place.name) {
            continue;
        }
        if let Some((message, help)) = by_name.or_else(|| modes::check(place, file, view, later)) {
            let at = file.at.clone().join("path");
            findings.push(Finding::warning(code::IGNORED_FILE, at, message).help(help));
        }
        findings.extend(tables.check(place, file).or_else(|| check_modprobe(place, file, later)));
    }
    for (call, word) in calls.iter().flat_map(|call| call.written().map(move |word| (call, word))) {
        let path = word.as_str().filter(|it| it.starts_with('/'));
        if let Some((message, help)) =
            path.and_then(|it| names::check(Place::of(it), None, view, later))
            && view.file(path.unwrap_or_default()).is_none()
        {
            findings.push(
                call.text.warning(code::IGNORED_FILE, word.range.clone(), message).help(help),
            );
        }
    }
}

/// kmod splits a line at spaces and tabs alone, in `libkmod-config.c`.
fn check_modprobe(place: Place<'_>, file: &File<'_>, later: &Later<'_>) -> Option<Finding> {
    let text = Some(file).filter(|_| place.directory == "modprobe.d")?.text()?;
    let (range, _) = entries(&text.body).find(|(_, line)| line.ends_with("\r\n"))?;
    (!later.edits(file.path)).then(|| crlf("modprobe", text, range))
}

fn crlf(reader: &str, text: &Text<'_>, line: Range<usize>) -> Finding {
    let message =
        format!("{reader} takes the carriage return at the end of this line for a part of it");
    text.warning(code::CRLF, line, message).help("end the lines with LF alone")
}
