//! How to write one string so that every dialect reads it back unchanged.

use std::fmt::Write;

use super::{Dialect, Writer};

/// Writes `text`. `block_indent` is the indentation for a block scalar, where one may be used.
pub(super) fn write(
    out: &mut String,
    text: &str,
    block_indent: Option<usize>,
    writer: &Writer<'_>,
) {
    if writer.hidden.is_empty() && writer.find_tag.is_none() && is_name(text) {
        return out.push_str(text);
    }
    if holds_hidden(text, writer.hidden)
        || needs_escapes(text)
        || (writer.is_ascii && !text.is_ascii())
    {
        return double_quoted(out, text, writer);
    }
    if writer.find_tag.is_some_and(|find_tag| find_tag(text).is_some()) {
        return match block_indent {
            Some(indent) => block(out, text, indent),
            None => double_quoted(out, text, writer),
        };
    }
    match (memchr::memchr(b'\n', text.as_bytes()), block_indent) {
        (Some(_), Some(indent)) if !text.trim_start().is_empty() => block(out, text, indent),
        (None, _) if is_plain(text) => out.push_str(text),
        (None, _) if text.contains(['"', '\\']) && !text.contains(['\'', '\t']) => {
            out.extend(["'", text, "'"])
        }
        _ => double_quoted(out, text, writer),
    }
}

/// Whether this is a key or a path like most, which spares it the search for what needs quotes.
fn is_name(text: &str) -> bool {
    text.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'-'..=b'9' | b'_')) && starts_plain(text)
}

/// Nothing that starts like a number is taken for plain.
fn starts_plain(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_alphabetic() || matches!(first, '/' | '$' | '('))
        && Dialect::Kubernetes.resolve(text).is_none()
}

fn holds_hidden(text: &str, hidden: &[&str]) -> bool {
    hidden.iter().filter_map(|word| word.bytes().next()).any(|first| {
        memchr::memchr2_iter(
            first.to_ascii_lowercase(),
            first.to_ascii_uppercase(),
            text.as_bytes(),
        )
        .any(|at| starts_hidden(text, at, hidden))
    })
}

fn starts_hidden(text: &str, at: usize, hidden: &[&str]) -> bool {
    let rest = &text.as_bytes()[at..];
    hidden.iter().any(|word| {
        rest.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word.as_bytes()))
    })
}

/// Whether YAML forbids the character, or some parser takes it for a line break.
fn is_unprintable(character: char) -> bool {
    (character.is_control() && !matches!(character, '\n' | '\t'))
        || matches!(character, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

fn needs_escapes(text: &str) -> bool {
    // Without an early exit this loop is vectorised, and most text ends here.
    let is_unusual = |byte: u8| (byte < b' ' && byte != b'\n' && byte != b'\t') | (byte > b'~');
    text.bytes().fold(false, |found, byte| found | is_unusual(byte))
        && text.chars().any(is_unprintable)
}

/// Whether one printable line is a string without quotes.
fn is_plain(text: &str) -> bool {
    let bytes = text.as_bytes();
    let breaks_out = |at: usize| match bytes[at] {
        b':' => bytes.get(at + 1).is_none_or(|&next| next == b' '),
        b'#' => bytes[..at].ends_with(b" "),
        _ => true,
    };
    starts_plain(text)
        && !text.ends_with(char::is_whitespace)
        && !memchr::memchr3_iter(b':', b'#', b'\t', bytes).any(breaks_out)
}

fn block(out: &mut String, text: &str, indent: usize) {
    out.push('|');
    if text.starts_with([' ', '\t', '\n']) {
        out.push('2');
    }
    let lines = text.strip_suffix('\n').unwrap_or(text);
    if lines.len() == text.len() {
        out.push('-');
    } else if lines.ends_with('\n') {
        out.push('+');
    }
    out.reserve(text.len() + text.len() / 4);
    let mut start = 0;
    for end in memchr::memchr_iter(b'\n', lines.as_bytes()).chain([lines.len()]) {
        new_line(out, if end > start { indent } else { 0 });
        out.push_str(&lines[start..end]);
        start = end + 1;
    }
}

#[inline]
pub(super) fn new_line(out: &mut String, indent: usize) {
    const BREAK: &str = "\n                                ";
    match BREAK.get(..=indent) {
        Some(line_start) => out.push_str(line_start),
        None => out.extend(["\n", &" ".repeat(indent)]),
    }
}

fn double_quoted(out: &mut String, mut text: &str, writer: &Writer<'_>) {
    let split = |text| {
        let tag = writer.find_tag?(text).filter(|tag| !tag.is_empty())?;
        Some((text.get(..tag.start)?, text.get(tag.clone())?, text.get(tag.end..)?))
    };
    out.push('"');
    while let Some((before, tag, after)) = split(text) {
        escaped(out, before, writer);
        out.push_str(tag);
        text = after;
    }
    escaped(out, text, writer);
    out.push('"');
}

fn escaped(out: &mut String, text: &str, writer: &Writer<'_>) {
    for (at, character) in text.char_indices() {
        match character {
            '"' => out.push_str("\\\""),
            '\\' => out.push_str("\\\\"),
            '\n' => out.push_str("\\n"),
            '\r' => out.push_str("\\r"),
            '\t' => out.push_str("\\t"),
            _ if is_unprintable(character)
                || (writer.is_ascii && !character.is_ascii())
                || starts_hidden(text, at, writer.hidden) =>
            {
                let _ = match u32::from(character) {
                    code @ ..=0xff => write!(out, "\\x{code:02x}"),
                    code @ ..=0xffff => write!(out, "\\u{code:04x}"),
                    code => write!(out, "\\U{code:08x}"),
                };
            }
            _ => out.push(character),
        }
    }
}
