//! Findings on standard error.

use std::io::{BufWriter, IsTerminal, Write, stderr};

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use bootstrap_convert::{Finding, Outcome};

use crate::Failure;
use crate::files::Source;

/// Reports an outcome's findings, and gives its value unless it was refused.
pub(crate) fn outcome<T>(outcome: Outcome<T>, sources: &[Source]) -> Result<T, Failure> {
    findings(outcome.as_ref().map_or_else(|errors| errors, |accepted| &accepted.warnings), sources);
    outcome.map(|accepted| accepted.value).map_err(|_| Failure::Refused)
}

/// One line each for a log. Only a terminal gets the source, which may hold secrets.
pub(crate) fn findings(findings: &[Finding], sources: &[Source]) {
    // If standard error is closed there is nobody to tell.
    let _ = if stderr().is_terminal() {
        findings.iter().try_for_each(|finding| {
            writeln!(anstream::stderr(), "{}\n", with_excerpt(finding, sources))
        })
    } else {
        let mut log = BufWriter::new(stderr());
        findings.iter().try_for_each(|finding| writeln!(log, "{finding}"))
    };
}

pub(crate) fn failure(failure: &Failure) {
    let _ = writeln!(stderr(), "error: {failure}");
}

fn with_excerpt(finding: &Finding, sources: &[Source]) -> String {
    let level = if finding.is_error() { Level::ERROR } else { Level::WARNING };
    let mut group = Group::with_title(level.primary_title(&*finding.message).id(finding.code));
    let path = finding.path.to_string();
    let source = sources.iter().find(|source| finding.file.as_deref() == Some(&source.name));
    match (source.and_then(|source| marked_line(finding, source)), finding.file.as_deref()) {
        (Some((line, number, marked)), file) => {
            let mark = AnnotationKind::Primary
                .span(marked)
                .label(Some(&path).filter(|path| !path.is_empty()));
            group =
                group.element(Snippet::source(line).line_start(number).path(file).annotation(mark));
        }
        (None, file) => {
            let place = file
                .into_iter()
                .chain([path.as_str()])
                .filter(|part| !part.is_empty())
                .collect::<Vec<_>>();
            group = group.elements(
                (!place.is_empty())
                    .then(|| Level::NOTE.message(format!("in {}", place.join(", at ")))),
            );
        }
    }
    Renderer::styled()
        .render(&[group.elements(finding.help.as_deref().map(|help| Level::HELP.message(help)))])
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
