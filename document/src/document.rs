//! A parsed input, which can say where each of its values stands.

use std::collections::HashMap;
use std::fmt;

use serde::de::DeserializeOwned;

use crate::inside::Lines;
use crate::{
    Finding, Findings, Node, Path, Reading, Segment, Span, UnknownKeys, Value, code, json, limits,
    position,
};

/// The text of an input, or a finding at the first byte that is not UTF-8.
pub fn text(input: &[u8]) -> Result<&str, Findings> {
    limits::check_size(input)?;
    str::from_utf8(input).map_err(|error| {
        let valid = error.valid_up_to();
        let finding = Finding::error(code::NOT_UTF8, Path::root(), "the input is not UTF-8 text")
            .help("save it as UTF-8")
            .at(Span::new(valid..valid + 1));
        position::attach(&String::from_utf8_lossy(&input[..valid]), [finding])
    })
}

/// One JSON or YAML document.
#[derive(Clone)]
pub struct Document<'a> {
    pub(crate) text: &'a str,
    pub(crate) root: Node<'a>,
    /// What the parser objected to and could read past.
    pub(crate) findings: Findings,
    /// Whether a bare scalar is whatever its field needs, as `8080` is text in a string field.
    pub(crate) typed_by_field: bool,
}

impl<'a> Document<'a> {
    /// Parses JSON. A byte order mark is skipped; of a repeated key the last wins, with a warning.
    pub fn json(text: &'a str) -> Result<Self, Findings> {
        Self::parse_json(text, None)
    }

    /// Parses JSON as a Go program reads it into structs. A key that is one of `fields` but for
    /// its case becomes that field, and the values of a repeated key add up; both are warned of.
    pub fn json_for_go(text: &'a str, fields: &[&'static str]) -> Result<Self, Findings> {
        Self::parse_json(text, Some(fields))
    }

    /// Matches the keys of this tree to `fields`, as [`Self::json_for_go`] does while it parses.
    #[doc(hidden)]
    pub fn match_keys_as_go(&mut self, fields: &[&'static str]) {
        json::match_keys(&mut self.root, fields, &mut self.findings);
    }

    fn parse_json(text: &'a str, go_fields: Option<&[&'static str]>) -> Result<Self, Findings> {
        limits::check_size(text.as_bytes())?;
        let (root, findings) =
            json::parse(text, go_fields).map_err(|error| position::attach(text, [error]))?;
        Ok(Self { text, root, findings, typed_by_field: false })
    }

    /// The whole input that this document is part of.
    pub fn text(&self) -> &'a str {
        self.text
    }

    /// The top value.
    pub fn root(&self) -> &Node<'a> {
        &self.root
    }

    /// The top value, to be changed before it is read.
    pub fn root_mut(&mut self) -> &mut Node<'a> {
        &mut self.root
    }

    /// A copy that [locates](Self::locate) as this one does, but whose values that are text or
    /// binary data are empty. It is small enough to keep while the original is changed or dropped.
    #[must_use]
    pub fn outline(&self) -> Self {
        Self { root: self.root.outline(), findings: Findings::new(), ..*self }
    }

    /// The same values as a document of `text`, from which this one's own text was made. `place`
    /// tells where each stretch was written there.
    pub fn rebase<'b>(self, text: &'b str, place: impl Fn(Span) -> Span) -> Document<'b> {
        let findings = self.findings.into_iter().map(|mut finding| {
            finding.span = finding.span.map(&place);
            finding
        });
        let (root, findings) = (self.root.rebase(text, &place), findings.collect());
        Document { text, root, findings, typed_by_field: self.typed_by_field }
    }

    /// Reads the document as a `T`, going on after errors.
    pub fn read<T: DeserializeOwned>(&self, unknown_keys: UnknownKeys) -> Reading<'_, T> {
        self.read_at(&Path::root(), unknown_keys)
    }

    /// Reads the value at `path` as a `T`. One that is absent reads as null.
    pub fn read_at<T: DeserializeOwned>(
        &self,
        path: &Path,
        unknown_keys: UnknownKeys,
    ) -> Reading<'_, T> {
        Reading::new(self, path, unknown_keys)
    }

    /// Gives findings their line and column, and puts them in the order of the text. One whose
    /// path leads nowhere points at the nearest value that exists.
    pub fn locate(&self, findings: impl IntoIterator<Item = Finding>) -> Findings {
        let mut texts = HashMap::new();
        let spanned = findings.into_iter().map(|mut finding| {
            if finding.span.is_none() && finding.inside.is_some() {
                self.place_inside(&mut finding, &mut texts);
            }
            if finding.span.is_none() && finding.code != code::TOO_MANY_FINDINGS {
                finding.span = Some(self.span_of(finding.path.segments()));
            }
            finding
        });
        position::attach(self.text, spanned)
    }

    /// Looks for a finding's line in the nearest value that exists, and gives it the path of the value that has the line.
    fn place_inside(&self, finding: &mut Finding, texts: &mut HashMap<Span, Lines<'a>>) {
        let (mut node, mut path) = (&self.root, Path::root());
        for segment in finding.path.segments() {
            let Some(child) = node.child(segment) else { break };
            (node, path) = (child, path.join(segment.clone()));
        }
        texts.entry(node.span).or_insert_with(|| Lines::new(self.text, node.span)).place(finding);
        let start = finding.span.map(|span| span.range().start);
        let has_line = |child: &Node<'_>| start.is_some_and(|it| child.span.range().contains(&it));
        while let Some((key, child)) = node.entries().iter().find(|(_, child)| has_line(child)) {
            (node, path) = (child, path.join(key.key_text().into_owned()));
        }
        finding.path = path;
    }

    fn span_of(&self, path: &[Segment]) -> Span {
        let (mut node, mut span) = (&self.root, self.root.span);
        for segment in path {
            let Some(child) = node.child(segment) else { break };
            span = match child.value {
                // The key is a better mark than the first line of a block, or than nothing.
                Value::List(_) | Value::Map(_) | Value::Null => {
                    let entry = node.entries().iter().find(|(_, value)| std::ptr::eq(value, child));
                    entry.map_or(child.span, |(key, _)| key.span)
                }
                _ => child.span,
            };
            node = child;
        }
        span
    }
}

impl fmt::Debug for Document<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Document").field("root", &self.root).finish_non_exhaustive()
    }
}
