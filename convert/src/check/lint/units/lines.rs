//! The lines of a unit file, as `config_parse` in systemd's src/shared/conf-parser.c reads them.

use std::borrow::Cow;

pub(super) const BLANKS: [char; 4] = [' ', '\t', '\n', '\r'];

/// The lines that are neither blank nor comments, trimmed. One that is continued keeps its breaks as they are written.
pub(super) fn lines(body: &str) -> impl Iterator<Item = &str> {
    let mut rest = body.strip_prefix('\u{feff}').unwrap_or(body);
    std::iter::from_fn(move || {
        loop {
            let (all, mut span) = (rest, None);
            if all.is_empty() {
                return None;
            }
            while !rest.is_empty() {
                let (at, (line, next)) = (all.len() - rest.len(), first_line(rest));
                rest = next;
                if is_comment(line) {
                    continue;
                }
                let backslashes = line.bytes().rev().take_while(|&byte| byte == b'\\').count();
                let content = line[..line.len() - backslashes % 2].trim_end_matches(BLANKS);
                if !content.is_empty() {
                    let indent = content.len() - content.trim_start_matches(BLANKS).len();
                    let start = span.map_or(at + indent, |(start, _)| start);
                    span = Some((start, at + content.len()));
                }
                if backslashes % 2 == 0 {
                    break;
                }
            }
            if let Some((start, end)) = span {
                return Some(&all[start..end]);
            }
        }
    })
}

/// The first line without its end, and the text after it.
fn first_line(text: &str) -> (&str, &str) {
    let Some(end) = text.bytes().position(|byte| matches!(byte, b'\n' | b'\r')) else {
        return (text, &text[text.len()..]);
    };
    let is_pair = matches!(text.as_bytes()[end..], [b'\r', b'\n', ..] | [b'\n', b'\r', ..]);
    (&text[..end], &text[end + 1 + usize::from(is_pair)..])
}

fn is_comment(line: &str) -> bool {
    line.trim_start_matches(BLANKS).starts_with(['#', ';'])
}

/// If `text` starts with the `\` that continues a line, what follows the break and any comments. That stands for a space.
pub(super) fn after_break(text: &str) -> Option<&str> {
    let mut rest = first_line(text.strip_prefix('\\').filter(|it| it.starts_with(['\n', '\r']))?).1;
    loop {
        match first_line(rest) {
            (line, next) if is_comment(line) => rest = next,
            _ => return Some(rest),
        }
    }
}

/// `text` without the blanks and breaks at its start.
pub(super) fn trim_start(mut text: &str) -> &str {
    loop {
        text = text.trim_start_matches(BLANKS);
        match after_break(text) {
            Some(rest) => text = rest,
            None => return text,
        }
    }
}

/// The parts of a continued value, one for each line.
pub(super) fn parts(value: &str) -> impl Iterator<Item = &str> {
    let mut rest = Some(value);
    std::iter::from_fn(move || {
        let text = rest?;
        let line = first_line(text).0;
        let kept = line.strip_suffix('\\').filter(|_| line.len() < text.len());
        rest = kept.and_then(|kept| after_break(&text[kept.len()..]));
        Some(kept.unwrap_or(line))
    })
}

/// A value in one line.
pub(super) fn joined(value: &str) -> Cow<'_, str> {
    match value.contains(['\n', '\r']) {
        true => Vec::from_iter(parts(value)).join(" ").into(),
        false => value.into(),
    }
}
