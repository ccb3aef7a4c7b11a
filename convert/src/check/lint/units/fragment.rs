//! A unit file or a drop-in, taken apart.

use std::borrow::Cow;

use bootstrap_document::Finding;

use super::lines::{self, BLANKS};
use crate::check::lint::text::{Holes, Text};

/// One text of a unit. Every `&str` in it is a part of that text, which is how findings are placed.
pub(super) struct Fragment<'v> {
    pub(super) text: &'v Text<'v>,
    pub(super) body: &'v str,
    pub(super) lines: Vec<Line<'v>>,
    /// Whether the file has just these lines: nothing is added to it, and no template makes or drops any.
    pub(super) is_whole: bool,
    /// Whether the text follows another in its file, and so may start inside a section.
    pub(super) appends: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Line<'v> {
    /// The name of a section.
    Header(&'v str),
    Setting(Setting<'v>),
    /// A line that is neither, with the section that it is in.
    Other(&'v str, Option<&'v str>),
}

#[derive(Clone, Copy)]
pub(super) struct Setting<'v> {
    pub(super) section: &'v str,
    pub(super) key: &'v str,
    /// As it is written, with any breaks.
    pub(super) value: &'v str,
    pub(super) text: &'v Text<'v>,
}

impl<'v> Fragment<'v> {
    pub(super) fn read(text: &'v Text<'v>, appends: bool) -> Self {
        Self::read_part(&text.body, text, appends)
    }

    /// Reads `body`, which was cut from `text`.
    pub(super) fn read_part(body: &'v str, text: &'v Text<'v>, appends: bool) -> Self {
        let (mut section, mut is_whole) = (None, !appends);
        let mut lines = Vec::with_capacity(16);
        for line in lines::lines(body) {
            let header = line.strip_prefix('[').map(|rest| rest.strip_suffix(']'));
            let setting = line.split_once('=').filter(|(key, _)| !key.is_empty());
            let name = setting.map_or(line, |(key, _)| key);
            is_whole &= !is_generated(name, text) && !has_statement(line, text);
            lines.push(match (header, section, setting) {
                (Some(Some(name)), ..) => Line::Header(section.insert(name)),
                (None, Some(section), Some((key, value))) => {
                    let (key, value) = (key.trim_end_matches(BLANKS), lines::trim_start(value));
                    Line::Setting(Setting { section, key, value, text })
                }
                _ => Line::Other(line, section),
            });
        }
        Self { text, body, lines, is_whole, appends }
    }

    pub(super) fn settings(&self) -> impl DoubleEndedIterator<Item = Setting<'v>> + Clone {
        self.lines.iter().filter_map(|line| match line {
            Line::Setting(setting) => Some(*setting),
            _ => None,
        })
    }
}

impl<'v> Setting<'v> {
    /// The words of a list that takes no quotes, such as the names of units.
    pub(super) fn names(&self) -> impl Iterator<Item = &'v str> + use<'v> {
        lines::parts(self.value).flat_map(str::split_ascii_whitespace)
    }

    pub(super) fn has_hole(&self) -> bool {
        has_hole(self.value, self.text)
    }

    /// A warning about the value.
    pub(super) fn warning(
        &self,
        code: &'static str,
        message: impl Into<Cow<'static, str>>,
    ) -> Finding {
        warning(self.text, code, self.value, message)
    }

    /// The value as `parse_boolean` in src/basic/parse-util.c reads it.
    pub(super) fn boolean(&self) -> Option<bool> {
        let is_among = |all: [&str; 6]| all.iter().any(|it| it.eq_ignore_ascii_case(self.value));
        let is_true = is_among(["1", "yes", "y", "true", "t", "on"]);
        (is_true || is_among(["0", "no", "n", "false", "f", "off"])).then_some(is_true)
    }
}

/// Whether the boot fills something into `part`, which is of `text`.
pub(super) fn is_filled(part: &str, text: &Text<'_>) -> bool {
    match text.holes {
        Holes::None => false,
        Holes::Jinja => ["{{", "{%", "{#"].iter().any(|tag| part.contains(tag)),
        Holes::Placeholders(all) => all.keys().any(|it| part.contains(it.as_str())),
    }
}

/// Whether the boot fills something into `part`, or it looks as if another tool is yet to.
pub(super) fn has_hole(part: &str, text: &Text<'_>) -> bool {
    let is_mark = |pair: &[u8]| {
        matches!(pair, b"{{" | b"}}" | b"{%" | b"%{" | b"@@" | b"__" | [b'$' | b'<', _])
    };
    part.as_bytes().windows(2).any(is_mark) || part.starts_with('@') || is_filled(part, text)
}

/// Whether the start of a line stands for other text, which may be several lines.
pub(super) fn is_generated(start: &str, text: &Text<'_>) -> bool {
    let is_plain = start.starts_with(|it: char| it.is_ascii_alphabetic() || it == '-');
    (!is_plain && has_hole(start, text)) || is_filled(start, text)
}

/// Whether `line` has a statement of a template, which may span lines.
fn has_statement(line: &str, text: &Text<'_>) -> bool {
    let is_tag = |part: &str| ["{{", "{%", "%{"].iter().any(|it| part.trim_start().starts_with(it));
    (matches!(text.holes, Holes::Jinja) && (line.contains("{%") || line.contains("{#")))
        || (line.contains('{') && lines::parts(line).any(is_tag))
}

/// A warning about `part`, which was cut from `text`.
pub(super) fn warning(
    text: &Text<'_>,
    code: &'static str,
    part: &str,
    message: impl Into<Cow<'static, str>>,
) -> Finding {
    text.warning(code, text.range_of(part), message)
}
