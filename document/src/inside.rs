//! Places inside a value that is a text of its own, such as a unit or a script.
//!
//! The text may have been decoded, joined or filled in since it was written. So a line is known by a digest as well as by
//! its number, and the input is searched for it.

use std::collections::HashMap;
use std::fmt;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

use crate::{Finding, Span};

/// A stretch of one line of a text.
#[derive(Clone, PartialEq, Eq)]
pub struct Inside {
    /// The line's number, from 0.
    pub(crate) line: usize,
    /// How many lines the text has.
    pub(crate) lines: usize,
    digest: u64,
    /// Bytes of the line without its indentation.
    columns: Range<usize>,
}

impl Inside {
    /// The bytes `columns` of `text`, which is line number `line`, from 0, of `lines`.
    pub fn new(text: &str, columns: Range<usize>, line: usize, lines: usize) -> Self {
        let indent = indentation(text);
        let columns = columns.start.saturating_sub(indent)..columns.end.saturating_sub(indent);
        Self { line, lines, digest: digest(text), columns }
    }

    /// What a message ends with as long as the line has not been found in an input.
    fn in_words(&self) -> String {
        match self.line {
            0 => String::new(),
            line => format!(" (line {} of this text)", line + 1),
        }
    }
}

/// Without the digest, since the line may be a secret.
impl fmt::Debug for Inside {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {} of {}", self.line + 1, self.lines)
    }
}

impl Finding {
    /// Points at a line of the text that the path leads to.
    #[doc(hidden)]
    #[must_use]
    pub fn inside(mut self, inside: Inside) -> Self {
        self.message.to_mut().push_str(&inside.in_words());
        self.inside = Some(inside);
        self
    }

    /// The inverse of [`Self::inside`].
    pub(crate) fn take_inside(&mut self) -> Option<Inside> {
        let inside = self.inside.take()?;
        if let Some(length) = self.message.strip_suffix(&inside.in_words()).map(str::len) {
            self.message.to_mut().truncate(length);
        }
        Some(inside)
    }
}

/// The lines of a stretch of an input.
pub struct Lines<'t> {
    /// Each line with its offset in the input.
    all: Vec<(usize, &'t str)>,
    /// The numbers of the lines that have each digest, in order.
    by_digest: HashMap<u64, Vec<usize>>,
}

impl<'t> Lines<'t> {
    /// The lines of `input` within `span`.
    pub fn new(input: &'t str, span: Span) -> Self {
        let (mut all, mut by_digest) = (Vec::new(), HashMap::<_, Vec<_>>::new());
        let mut offset = span.range().start;
        for line in input.get(span.range()).unwrap_or_default().trim_end().split_inclusive('\n') {
            by_digest.entry(digest(line)).or_default().push(all.len());
            all.push((offset, line));
            offset += line.len();
        }
        Self { all, by_digest }
    }

    /// Points a finding at its line, if that is among these.
    pub fn place(&self, finding: &mut Finding) {
        if let Some(span) = finding.inside.as_ref().and_then(|inside| self.find(inside)) {
            finding.take_inside();
            finding.span = Some(span);
        }
    }

    fn find(&self, inside: &Inside) -> Option<Span> {
        let alike = self.by_digest.get(&inside.digest).and_then(|numbers| {
            // A header or a key may stand before the text, so the line is rather later than earlier.
            let next = numbers.partition_point(|&number| number < inside.line);
            numbers.get(next).or(numbers.last())
        });
        // A line in which something was filled in has kept its number.
        let by_number =
            (self.all.len() == inside.lines && inside.lines > 1).then_some(&inside.line);
        let (offset, line) = *self.all.get(*alike.or(by_number)?)?;
        let (start, line) = (offset + indentation(line), line.trim());
        let is_marked = alike.is_some() && line.get(inside.columns.clone()).is_some();
        let columns = if is_marked { inside.columns.clone() } else { 0..line.len() };
        Some(Span::new(start + columns.start..start + columns.end))
    }
}

/// Only the size, since any line may be a secret.
impl fmt::Debug for Lines<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} lines", self.all.len())
    }
}

fn indentation(line: &str) -> usize {
    line.trim_end().len() - line.trim().len()
}

fn digest(line: &str) -> u64 {
    let mut hasher = DefaultHasher::new();
    // A line may be long, and have many findings.
    let line = line.trim().as_bytes();
    (line.len(), &line[..line.len().min(1024)]).hash(&mut hasher);
    hasher.finish()
}
