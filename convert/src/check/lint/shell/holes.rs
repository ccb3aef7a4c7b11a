//! What is filled into a script before a shell sees it, masked so that the rest can be parsed.

use std::borrow::Cow;
use std::ops::Range;

use bootstrap_model::Piece;

use crate::check::lint::text::Holes;

/// Stands for what an outer shell expands in the script that it hands to an inner one.
pub(super) const EXPANSION: char = '\0';

/// No tag is looked for further than this, which keeps the search linear.
const LONGEST_TAG: usize = 400;

/// A script with letters in the place of its holes. Every byte keeps its offset.
pub(super) struct Masked<'s> {
    pub(super) text: Cow<'s, str>,
    /// In order, and without overlaps.
    holes: Vec<Range<usize>>,
    /// From the first statement of a template to the last. Lines in between may be dropped or repeated.
    pub(super) statements: Option<Range<usize>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Tag {
    Value,
    Statement,
}

impl<'s> Masked<'s> {
    pub(super) fn new(script: &'s str, holes: Holes<'_>) -> Self {
        let mut masked = Self { text: script.into(), holes: Vec::new(), statements: None };
        let mut tags = tags(script, matches!(holes, Holes::Jinja));
        // envsubst is yet to make one `$` of the two.
        tags.extend(
            script
                .match_indices('$')
                .filter(|(at, _)| script[*at..].starts_with("$$("))
                .map(|(at, _)| (at..at + 1, Tag::Value)),
        );
        if let Holes::Placeholders(references) = holes {
            let mut at = 0;
            for piece in Piece::split(script, references) {
                let Piece::Text(text) = piece else { continue };
                let start = text.as_ptr().addr().saturating_sub(script.as_ptr().addr()).max(at);
                tags.push((at..start, Tag::Value));
                at = start + text.len();
            }
            tags.push((at..script.len(), Tag::Value));
            tags.retain(|(range, _)| !range.is_empty());
        }
        tags.sort_by_key(|(range, _)| range.start);
        if tags.is_empty() && script.is_ascii() && !script.contains('\r') {
            return masked;
        }
        let (mut text, mut done) = (String::with_capacity(script.len()), 0);
        for (range, tag) in tags {
            let range = range.start.max(done)..range.end.max(done);
            add_plain(script.get(done..range.start).unwrap_or_default(), &mut text);
            done = range.end;
            text.extend(std::iter::repeat_n(
                if tag == Tag::Value { 'x' } else { ' ' },
                range.len(),
            ));
            if tag == Tag::Statement {
                masked.statements.get_or_insert(range.clone()).end = range.end;
            }
            // A statement also changes the words that touch it.
            let reach = usize::from(tag == Tag::Statement);
            masked.holes.push(range.start.saturating_sub(reach)..range.end + reach);
        }
        add_plain(script.get(done..).unwrap_or_default(), &mut text);
        Self { text: text.into(), ..masked }
    }

    /// The holes that overlap `range`.
    pub(super) fn holes_in(&self, range: &Range<usize>) -> &[Range<usize>] {
        let rest = &self.holes[self.holes.partition_point(|hole| hole.end <= range.start)..];
        &rest[..rest.partition_point(|hole| hole.start < range.end)]
    }
}

/// Adds `part` to `text` in ASCII. To a shell any other character is a letter, but the parser knows Unicode's spaces.
///
/// A carriage return and a byte order mark have findings of their own, so the script is read as it was meant.
fn add_plain(part: &str, text: &mut String) {
    for letter in part.chars() {
        match letter {
            '\r' if text.ends_with('\\') => text.replace_range(text.len() - 1.., " \\"),
            '\r' | '\u{feff}' => text.extend(std::iter::repeat_n(' ', letter.len_utf8())),
            _ if letter.is_ascii() => text.push(letter),
            _ => text.extend(std::iter::repeat_n('x', letter.len_utf8())),
        }
    }
}

/// The tags of Jinja, and those that Terraform, Helm, ERB or the reader of an example was meant to fill.
fn tags(script: &str, is_jinja: bool) -> Vec<(Range<usize>, Tag)> {
    let (bytes, mut all, mut at) = (script.as_bytes(), Vec::new(), 0);
    while let Some(skipped) = bytes[at..].iter().position(|byte| matches!(byte, b'{' | b'<' | 0)) {
        at += skipped;
        let rest = &script[at..script.floor_char_boundary(at + LONGEST_TAG)];
        let found = match (&bytes[..at], rest.as_bytes()) {
            (_, [0, ..]) => Some((0, 1, Tag::Value)),
            (_, [b'{', b'{', ..]) => expression(rest, is_jinja),
            (_, [b'{', b'%', next, ..]) if is_jinja || matches!(next, b' ' | b'-') => {
                Some((0, rest.find("%}").map_or(2, |end| end + 2), Tag::Statement))
            }
            (_, [b'{', b'#', ..]) if is_jinja => {
                rest.find("#}").map(|end| (0, end + 2, Tag::Statement))
            }
            ([.., b'$', b'$'], [b'{', ..]) => Some((2, braces(rest).unwrap_or(1), Tag::Value)),
            ([.., b'$'], [b'{', ..]) if !is_parameter(&rest[1..]) => {
                Some((1, braces(rest).unwrap_or(1), Tag::Value))
            }
            ([.., b'%'], [b'{', ..]) if is_keyword(&rest[1..]) => {
                braces(rest).map(|end| (1, end, Tag::Statement))
            }
            (_, [b'<', b'%', next, ..]) => {
                let tag = if *next == b'=' { Tag::Value } else { Tag::Statement };
                rest.find("%>").map(|end| (0, end + 2, tag))
            }
            ([.., b'<'], _) => None,
            (_, [b'<', first, ..]) if first.is_ascii_alphabetic() => {
                placeholder(rest).map(|end| (0, end, Tag::Value))
            }
            _ => None,
        };
        all.extend(found.map(|(before, length, tag)| (at - before..at + length, tag)));
        at += found.map_or(1, |(_, length, _)| length);
    }
    all
}

/// The tag `{{ … }}` at the start of `text`.
fn expression(text: &str, is_jinja: bool) -> Option<(usize, usize, Tag)> {
    let Some(end) = text.find("}}") else {
        // Where a tag that is too long ends is not known, and so nothing is.
        return is_jinja.then_some((0, 2, Tag::Statement));
    };
    let inside = &text[2..end];
    let is_balanced = |quote| inside.matches(quote).count() % 2 == 0;
    let is_tag = is_jinja || is_balanced('"') && is_balanced('\'') && !inside.contains('\n');
    let tag = if !is_jinja && is_keyword(inside) { Tag::Statement } else { Tag::Value };
    is_tag.then_some((0, end + 2, tag))
}

/// Whether the inside of a tag of Go's or Terraform's templates is a statement.
fn is_keyword(inside: &str) -> bool {
    let inside = inside.trim_start_matches([' ', '-', '~']);
    let word = inside.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_').next();
    matches!(word, Some("if" | "else" | "end" | "endif" | "for" | "endfor" | "range" | "with"))
}

/// Whether what follows `${` is a parameter of bash, unlike in `${var.name}`, `${join(list)}` and `${AWS::Region}`.
///
/// The parser takes any other for one of zsh, and follows those into each other until the stack overflows.
fn is_parameter(inside: &str) -> bool {
    let name = inside.strip_prefix(['#', '!']).filter(|it| !it.starts_with('}')).unwrap_or(inside);
    let rest = name.strip_prefix(['@', '*', '#', '?', '-', '$', '!']).unwrap_or_else(|| {
        name.trim_start_matches(|letter: char| letter.is_ascii_alphanumeric() || letter == '_')
    });
    match rest.as_bytes() {
        _ if rest.len() == name.len() => false,
        [b':', b':', next, ..] => !next.is_ascii_uppercase(),
        [b'}' | b'[', ..] => true,
        [next, ..] => !inside.starts_with('#') && b":-=+?#%/^,@*".contains(next),
        [] => false,
    }
}

/// The length of the pair of braces that `text` starts with, if it closes in its line.
pub(super) fn braces(text: &str) -> Option<usize> {
    let mut depth = 0;
    let end = text.bytes().take_while(|&byte| byte != b'\n').position(|byte| {
        depth += i32::from(byte == b'{') - i32::from(byte == b'}');
        depth == 0
    });
    Some(end? + 1)
}

/// The length of an example's `<your token>` at the start of `text`.
fn placeholder(text: &str) -> Option<usize> {
    let is_name = |byte: u8| byte.is_ascii_alphanumeric() || b"_-. ".contains(&byte);
    let end = 1 + text.bytes().skip(1).position(|byte| !is_name(byte))?;
    // `sort <in >out` and `read <in 2>err` are redirections.
    let is_redirection = text[..end].trim_end_matches(['1', '2']).ends_with(' ');
    (text[end..].starts_with('>') && !is_redirection).then_some(end + 1)
}
