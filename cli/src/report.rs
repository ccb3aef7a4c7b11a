//! Findings on standard error.

use std::io::{BufWriter, IsTerminal, Write, stderr};

use annotate_snippets::{AnnotationKind, Element, Group, Level, Renderer, Snippet};
use bootstrap_convert::{Finding, Outcome};

use crate::files::Source;
use crate::{Failure, colour, flags};

/// Reports an outcome's findings, and gives its value unless it was refused.
pub(crate) fn outcome<T>(outcome: Outcome<T>, sources: &[Source]) -> Result<T, Failure> {
    findings(outcome.as_ref().map_or_else(|errors| errors, |accepted| &accepted.warnings), sources);
    outcome.map(|accepted| accepted.value).map_err(|_| Failure::Refused)
}

/// Reports findings about the options, which have no source.
pub(crate) fn options(found: impl IntoIterator<Item = Finding>) {
    findings(&found.into_iter().collect::<Vec<_>>(), &[]);
}

/// One line each for a log. Only a terminal gets the source, which may hold secrets.
pub(crate) fn findings(findings: &[Finding], sources: &[Source]) {
    let mut findings = findings.iter().map(flags::named_in);
    // If standard error is closed there is nobody to tell.
    let _ = if stderr().is_terminal() {
        let with_excerpt = |finding| writeln!(stderr(), "{}\n", with_excerpt(&finding, sources));
        findings.try_for_each(with_excerpt)
    } else {
        let mut log = BufWriter::new(stderr());
        findings.try_for_each(|finding| writeln!(log, "{finding}"))
    };
}

pub(crate) fn failure(failure: &Failure) {
    let help = match failure {
        Failure::Usage { help, .. } => Some(Level::HELP.message(*help)),
        _ => None,
    };
    let group = Group::with_title(Level::ERROR.primary_title(failure.to_string())).elements(help);
    let _ = writeln!(stderr(), "{}", renderer().render(&[group]));
}

fn with_excerpt(finding: &Finding, sources: &[Source]) -> String {
    let level = if finding.is_error() { Level::ERROR } else { Level::WARNING };
    let group = Group::with_title(level.primary_title(&*finding.message).id(finding.code))
        .elements(place(finding, AnnotationKind::Primary, sources))
        .elements(finding.other.iter().flat_map(|it| place(it, AnnotationKind::Context, sources)))
        .elements(finding.help.as_deref().map(|help| Level::HELP.message(help)));
    renderer().render(&[group])
}

fn renderer() -> Renderer {
    if colour::is_wanted(&stderr()) { Renderer::styled() } else { Renderer::plain() }
}

/// The marked line of source or, where there is none to show, the place in words.
fn place<'s>(
    finding: &'s Finding,
    kind: AnnotationKind,
    sources: &'s [Source],
) -> Option<Element<'s>> {
    let (file, path) = (finding.file.as_deref(), finding.path.to_string());
    let path = Some(path).filter(|path| !path.is_empty());
    let source = sources.iter().find(|source| file == Some(&source.name));
    if let Some((line, number, marked)) = source.and_then(|source| marked_line(finding, source)) {
        let mark = kind.span(marked).label(path);
        return Some(Snippet::source(line).line_start(number).path(file).annotation(mark).into());
    }
    let file = file.map(|file| finding.position.map_or(file.into(), |at| format!("{file}:{at}")));
    let place: Vec<_> = file.into_iter().chain(path).collect();
    (!place.is_empty()).then(|| Level::NOTE.message(format!("in {}", place.join(", at "))).into())
}

/// The line where a finding starts, its number, and the finding's stretch of it.
fn marked_line<'s>(
    finding: &Finding,
    source: &'s Source,
) -> Option<(&'s str, usize, std::ops::Range<usize>)> {
    let span = finding.span?.range();
    let (before, after) = source.bytes.split_at_checked(span.start)?;
    let start = before.iter().rposition(|&byte| byte == b'\n').map_or(0, |at| at + 1);
    let end =
        span.start + after.iter().position(|byte| b"\r\n".contains(byte)).unwrap_or(after.len());
    let line = str::from_utf8(&source.bytes[start..end]).ok()?;
    let marked = span.start - start..span.end.min(end) - start;
    line.get(marked.clone()).and(Some((line, finding.position?.line, marked)))
}
