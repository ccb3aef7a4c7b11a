//! The lines of a message, up to the boundary of any multipart that is open.

/// A place in a message. As in Python, a line ends with CRLF, LF or a lone CR.
pub(super) struct Lines<'m> {
    pub(super) message: &'m str,
    /// Where the next line starts.
    pub(super) at: usize,
    /// The boundaries of the multiparts around this place, the outermost first.
    pub(super) boundaries: Vec<String>,
}

impl<'m> Lines<'m> {
    pub(super) fn new(message: &'m str) -> Self {
        Self { message, at: 0, boundaries: Vec::new() }
    }

    /// Takes the next line, with its line break, if `is_wanted` holds for it.
    pub(super) fn next_if(&mut self, is_wanted: impl FnOnce(&str) -> bool) -> Option<&'m str> {
        let rest = &self.message[self.at..];
        let line = match memchr::memchr2(b'\n', b'\r', rest.as_bytes()) {
            Some(end) if rest[end..].starts_with("\r\n") => &rest[..end + 2],
            Some(end) => &rest[..=end],
            None => rest,
        };
        let ends_part = line.starts_with("--")
            && delimited(line).is_some_and(|name| {
                self.boundaries.iter().any(|boundary| Delimiter::named(name, boundary).is_some())
            });
        if line.is_empty() || ends_part || !is_wanted(line) {
            return None;
        }
        self.at += line.len();
        Some(line)
    }

    /// Takes lines for as long as `is_wanted` holds, and gives their text.
    pub(super) fn text_while(&mut self, is_wanted: impl Fn(&str) -> bool) -> &'m str {
        let start = self.at;
        while self.next_if(&is_wanted).is_some() {}
        &self.message[start..self.at]
    }
}

impl<'m> Iterator for Lines<'m> {
    type Item = &'m str;

    fn next(&mut self) -> Option<&'m str> {
        self.next_if(|_| true)
    }
}

/// A line that parts a multipart.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Delimiter {
    /// `--BOUNDARY`
    Opening,
    /// `--BOUNDARY--`
    Closing,
}

impl Delimiter {
    pub(super) fn of(line: &str, boundary: &str) -> Option<Self> {
        Self::named(delimited(line)?, boundary)
    }

    fn named(name: &str, boundary: &str) -> Option<Self> {
        match name.strip_suffix("--") {
            _ if name == boundary => Some(Self::Opening),
            Some(name) if name == boundary => Some(Self::Closing),
            _ => None,
        }
    }
}

/// What a line holds between its first two dashes and any blanks at its end.
fn delimited(line: &str) -> Option<&str> {
    Some(line.strip_prefix("--")?.trim_end_matches([' ', '\t', '\r', '\n']))
}

/// The text without one line break at its end.
pub(super) fn without_break(text: &str) -> &str {
    text.strip_suffix("\r\n").or_else(|| text.strip_suffix(['\n', '\r'])).unwrap_or(text)
}
