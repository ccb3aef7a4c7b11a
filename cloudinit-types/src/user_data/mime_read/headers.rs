//! The headers of a message or of a part.

use std::borrow::Cow;

use super::decode::hex_byte;
use super::lines::Lines;

pub(super) struct Header<'m> {
    pub(super) name: &'m str,
    /// With the line breaks of its continuation lines.
    pub(super) value: &'m str,
}

#[derive(Default)]
pub(super) struct Headers<'m> {
    pub(super) list: Vec<Header<'m>>,
    /// Lines among them that belong to no header, and that Python drops.
    pub(super) dropped: Vec<&'m str>,
    /// A last line that starts with `From `, which Python gives back to the body.
    pub(super) given_back: &'m str,
    pub(super) ends_in_blank_line: bool,
}

impl<'m> Headers<'m> {
    /// They end at a blank line, or else before the first line that cannot be a header.
    pub(super) fn read(lines: &mut Lines<'m>) -> Self {
        let mut headers = Self::default();
        let block = lines.text_while(|line| is_continuation(line) || starts_header(line));
        headers.ends_in_blank_line = lines.next_if(|line| line.starts_with(['\r', '\n'])).is_some();
        let mut within = Lines::new(block);
        while let Some(line) = within.next() {
            let start = within.at - line.len();
            let continued = within.text_while(is_continuation);
            let text = &block[start..within.at];
            match text.split_once(':') {
                _ if line.starts_with("From ") => match start > 0 && within.at == block.len() {
                    true if continued.is_empty() => headers.given_back = line,
                    _ => headers.dropped.push(text),
                },
                Some((name, value)) if !name.is_empty() && !is_continuation(line) => {
                    headers.list.push(Header { name, value: value.trim() });
                }
                _ => headers.dropped.push(text),
            }
        }
        headers
    }

    /// The value of the first header of this name.
    pub(super) fn get(&self, name: &str) -> Option<&'m str> {
        self.list.iter().find(|header| header.name.eq_ignore_ascii_case(name)).map(|it| it.value)
    }

    /// The MIME type in lower case. A malformed one is `text/plain`.
    pub(super) fn content_type(&self) -> Option<String> {
        let name = self.get("content-type")?.split(';').next()?.trim();
        Some(if name.matches('/').count() == 1 { name.to_lowercase() } else { "text/plain".into() })
    }

    /// A header's parameter, given as `name=value` or else in the sections of RFC 2231.
    pub(super) fn parameter(&self, header: &str, name: &str) -> Option<String> {
        let mut sections = Vec::new();
        for parameter in parameters(self.get(header)?) {
            let (key, value) = parameter.split_once('=').unwrap_or((parameter, ""));
            let (key, value) = (key.trim().to_lowercase(), unquote(value.trim()));
            match key.strip_prefix(name) {
                Some("") => return Some(unquote(&value).into()),
                Some("*") => sections.push((0, value, true)),
                Some(suffix) => {
                    let digits = suffix.strip_suffix('*').unwrap_or(suffix).strip_prefix('*');
                    let number = digits.and_then(|digits| digits.parse::<u32>().ok());
                    sections.extend(number.map(|number| (number, value, suffix.ends_with('*'))));
                }
                None => {}
            }
        }
        sections.sort();
        (!sections.is_empty()).then(|| join(&sections))
    }
}

fn is_continuation(line: &str) -> bool {
    line.starts_with([' ', '\t'])
}

fn starts_header(line: &str) -> bool {
    crate::header::starts_with_header(line.as_bytes())
}

/// The value, cut at each `;` that is not in quotes.
fn parameters(value: &str) -> impl Iterator<Item = &str> {
    let (mut is_quoted, mut before) = (false, ' ');
    value.split(move |character| {
        is_quoted ^= character == '"' && before != '\\';
        before = character;
        character == ';' && !is_quoted
    })
}

fn unquote(value: &str) -> Cow<'_, str> {
    let between = |first, last| value.strip_prefix(first)?.strip_suffix(last);
    match between('"', '"') {
        Some(inner) => inner.replace("\\\\", "\\").replace("\\\"", "\"").into(),
        None => between('<', '>').unwrap_or(value).into(),
    }
}

/// Joins sections, each a number, a text and whether that is percent-encoded.
fn join(sections: &[(u32, Cow<'_, str>, bool)]) -> String {
    let mut bytes = Vec::new();
    for (_, text, is_encoded) in sections {
        let mut rest = text.as_bytes();
        while let [first, after @ ..] = rest {
            let escaped = hex_byte(after).filter(|_| *is_encoded && *first == b'%');
            bytes.push(escaped.unwrap_or(*first));
            rest = if escaped.is_some() { &after[2..] } else { after };
        }
    }
    let is_encoded = sections.iter().any(|(.., is_encoded)| *is_encoded);
    let text = String::from_utf8_lossy(&bytes);
    // The character set is not heeded, since cloud-init keeps only the ASCII of a name.
    match text.splitn(3, '\'').nth(2) {
        Some(after_language) if is_encoded => after_language.into(),
        _ => text.into(),
    }
}
