//! A unit, a script or the content of a file, and findings at its lines.

use std::borrow::Cow;
use std::cell::{Cell, OnceCell};
use std::ops::Range;

use bootstrap_document::inside::Inside;
use bootstrap_document::{Finding, Path, limits};
use bootstrap_model::References;
use cloudinit_types::Jinja;

/// A text of the machine, decoded.
pub(super) struct Text<'m> {
    pub(super) body: Cow<'m, str>,
    pub(super) at: Path,
    pub(super) holes: Holes<'m>,
    line_starts: OnceCell<Vec<usize>>,
    /// How many more findings are given their line, which takes as long as the line is.
    room: Cell<usize>,
}

/// What is filled into a text at boot.
#[derive(Clone, Copy)]
pub(super) enum Holes<'m> {
    None,
    /// Any of Jinja's tags. Statements may add or drop whole lines.
    Jinja,
    /// These placeholders, each of which becomes one fact about the instance.
    Placeholders(&'m References),
}

impl<'m> Text<'m> {
    pub(super) fn new(
        body: impl Into<Cow<'m, str>>,
        at: Path,
        holes: impl Into<Holes<'m>>,
    ) -> Self {
        Self {
            body: body.into(),
            at,
            holes: holes.into(),
            line_starts: OnceCell::new(),
            room: Cell::new(2 * limits::FINDINGS),
        }
    }

    /// Where `part`, which was cut from the body, is in it.
    pub(super) fn range_of(&self, part: &str) -> Range<usize> {
        let start = part.as_ptr().addr().saturating_sub(self.body.as_ptr().addr());
        start..start + part.len()
    }

    /// Whether a part of the body is not yet what its reader will get.
    pub(super) fn is_open(&self, part: &str) -> bool {
        is_template(part)
            || matches!(self.holes, Holes::Placeholders(all) if all.keys().any(|it| part.contains(it.as_str())))
    }

    /// A warning about the bytes `range` of the body, as far as they lie in one line.
    pub(super) fn warning(
        &self,
        code: &'static str,
        range: Range<usize>,
        message: impl Into<Cow<'static, str>>,
    ) -> Finding {
        let Some(room) = self.room.get().checked_sub(1) else {
            return Finding::warning(code, self.at.clone(), message);
        };
        self.room.set(room);
        let body = self.body.trim_end();
        let starts = self.line_starts.get_or_init(|| {
            [0].into_iter().chain(body.match_indices('\n').map(|(at, _)| at + 1)).collect()
        });
        let line = starts.partition_point(|&start| start <= range.start) - 1;
        let start = starts[line];
        let text = body[start..starts.get(line + 1).map_or(body.len(), |&end| end)].trim_end();
        let column = |offset: usize| offset.saturating_sub(start).min(text.len());
        let inside = Inside::new(text, column(range.start)..column(range.end), line, starts.len());
        Finding::warning(code, self.at.clone(), message).inside(inside)
    }
}

impl<'m> From<&'m References> for Holes<'m> {
    fn from(references: &'m References) -> Self {
        if references.is_empty() { Self::None } else { Self::Placeholders(references) }
    }
}

impl From<Jinja> for Holes<'_> {
    fn from(jinja: Jinja) -> Self {
        if jinja == Jinja::Live { Self::Jinja } else { Self::None }
    }
}

/// Each line with its line break, and its bytes.
pub(super) fn lines(text: &str) -> impl Iterator<Item = (Range<usize>, &str)> {
    text.split_inclusive('\n').scan(0, |end, line| {
        *end += line.len();
        Some((*end - line.len()..*end, line))
    })
}

/// The [`lines`] that are neither empty nor comments.
pub(super) fn entries(text: &str) -> impl Iterator<Item = (Range<usize>, &str)> {
    lines(text).filter(|(_, line)| line.trim_start().starts_with(|it| it != '#'))
}

/// Whether Jinja, another tool or a person has yet to fill something into `text`.
pub(super) fn is_template(text: &str) -> bool {
    let is_name = |name: &str| {
        name.starts_with(char::is_alphabetic)
            && name.ends_with(char::is_alphanumeric)
            && name.bytes().all(|it| it.is_ascii_alphanumeric() || b"_- ".contains(&it))
    };
    let mut angled = text.split('<').skip(1).filter_map(|it| Some(it.split_once('>')?.0));
    ["${", "{{", "{%", "%{", "<%"].iter().any(|start| text.contains(start))
        || angled.any(is_name)
        || text.starts_with("__") && text.ends_with("__")
}
