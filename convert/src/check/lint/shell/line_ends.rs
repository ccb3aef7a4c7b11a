//! Scripts with the line ends of Windows.

use bootstrap_document::{Finding, code};

use super::source::Source;
use crate::check::lint::call::Call;

/// The finding for a carriage return at the end of the `#!` line, or of one of a shell's `calls`.
///
/// One in a here-document or between quotes may be meant. Other interpreters than shells take one after their options.
pub(super) fn check(source: &Source<'_>, calls: &[Call<'_>]) -> Option<Finding> {
    let body = &*source.text.body;
    let first = source.is_whole().then(|| body.find("\r\n"))??;
    let interpreter = body[..first].strip_prefix("#!").filter(|it| !it.contains('\n'));
    let is_name = |line: &str| !line.trim_start().contains(' ') || line.contains("/env ");
    let (at, message) = if interpreter.is_some_and(is_name) {
        (
            first,
            "this line ends in CRLF, so the carriage return becomes part of the interpreter's name",
        )
    } else {
        let is_return = |&at: &usize| body.get(at..).is_some_and(|it| it.starts_with("\r\n"));
        let at = calls.iter().flat_map(ends_of_words).find(is_return)?;
        (
            at,
            "this line ends in CRLF, and a shell takes the carriage return for part of the last word",
        )
    };
    let start = body[..at].rfind('\n').map_or(0, |it| it + 1);
    let finding = source.text.warning(code::CRLF, start..at, message);
    Some(finding.help("save the script with LF line ends, before it is encoded"))
}

fn ends_of_words(call: &Call<'_>) -> impl Iterator<Item = usize> {
    let targets = call.redirects.iter().map(|it| &it.target);
    let values = call.assignments.iter().map(|(_, value)| value);
    call.words.iter().chain(targets).chain(values).map(|word| word.range.end)
}

/// Whether a call may take the carriage returns out of some file.
pub(super) fn is_mending(call: &Call<'_>) -> bool {
    let names_return = |it: &str| {
        ["\\r", "\\015", "\\x0d", "\\x0D", "\r", "^M"].iter().any(|form| it.contains(form))
    };
    let mut words = call.words.iter().map(|it| call.spelling(it));
    match call.name() {
        Some("dos2unix" | "fromdos") => true,
        Some("awk" | "find" | "perl" | "sed" | "tr" | "xargs") => {
            words.any(|it| it == "dos2unix" || names_return(it))
        }
        _ => false,
    }
}
