//! Byte offsets to lines and columns.

use std::fmt;

use crate::{Finding, Findings};

/// A place in a text, as an editor counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    /// The line, from 1.
    pub line: usize,
    /// The character in that line, from 1.
    pub column: usize,
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.line, self.column)
    }
}

/// Puts findings in the order of the text, and gives each that has a span its position.
pub fn attach(text: &str, findings: impl IntoIterator<Item = Finding>) -> Findings {
    let mut findings: Vec<_> = findings.into_iter().collect();
    // In order, one pass over the text serves them all, even if it is one long line.
    findings.sort_by_key(|finding| finding.span.map_or(usize::MAX, |span| span.range().start));
    let mut position = Position { line: 1, column: 1 };
    let mut passed = text.len() - without_bom(text).len();
    for finding in findings.iter_mut().filter(|finding| finding.position.is_none()) {
        let Some(span) = finding.span else { break };
        let start = span.range().start.clamp(passed, text.len());
        let mut stretch = &text.as_bytes()[passed..start];
        if let Some(last) = memchr::memrchr(b'\n', stretch) {
            position = Position {
                line: position.line + memchr::memchr_iter(b'\n', stretch).count(),
                column: 1,
            };
            stretch = &stretch[last + 1..];
        }
        position.column += stretch.iter().filter(|&&byte| starts_character(byte)).count();
        passed = start;
        finding.position = Some(position);
    }
    findings.into_iter().collect()
}

fn starts_character(byte: u8) -> bool {
    byte & 0xc0 != 0x80
}

/// The text after any byte order mark.
pub fn without_bom(text: &str) -> &str {
    text.strip_prefix('\u{feff}').unwrap_or(text)
}
