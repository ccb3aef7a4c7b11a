//! To Jinja any text is true, `no` included. So wherever a value is tested, it first goes through a
//! filter that refuses text which spells a boolean.

use minijinja::{Error, ErrorKind, Value};

use super::engine::OPEN;
use super::tags::{CLOSE, tokens};

pub(super) const FILTER: &str = "firstboot_tested";
const BOOLEAN_WORDS: [&str; 6] = ["true", "false", "yes", "no", "on", "off"];

/// The value, if it can be tested.
pub(super) fn tested(value: Value) -> Result<Value, Error> {
    let text = value.as_str().unwrap_or_default().trim();
    if BOOLEAN_WORDS.iter().any(|word| text.eq_ignore_ascii_case(word)) {
        let detail = "tried to use text that spells a boolean as a condition, where any text is \
            true; give `true` or `false` to a boolean, or compare the text with `==`";
        return Err(Error::new(ErrorKind::InvalidOperation, detail));
    }
    Ok(value)
}

/// The places in a source at which the filter is added.
#[derive(Default)]
pub(super) struct Guards(Vec<usize>);

impl Guards {
    pub(super) fn of(source: &str) -> Self {
        let (mut places, mut done, mut is_raw) = (Vec::new(), 0, false);
        let end_of = |token: &[u8]| token.as_ptr().addr() - source.as_ptr().addr() + token.len();
        while let Some(start) = source[done..].find(OPEN) {
            done += start + OPEN.len();
            if !is_raw && source[done..].starts_with('#') {
                done = source[done..].find(CLOSE).map_or(source.len(), |end| done + end);
                continue;
            }
            let all = tokens(&source.as_bytes()[done..]).unwrap_or_default();
            // These signs only trim white space.
            let tag = match &all[..] {
                [tag @ .., b"-" | b"+"] | tag => tag,
            };
            match tag {
                [b"raw"] | [b"-" | b"+", b"raw"] => is_raw = true,
                [b"endraw"] | [b"-" | b"+", b"endraw"] => is_raw = false,
                _ if is_raw => {}
                _ => {
                    places.extend(ends_of_tested(tag).into_iter().map(end_of));
                    let end = tag.last().map(|last| end_of(last));
                    done = end.filter(|&end| source.is_char_boundary(end)).unwrap_or(done);
                }
            }
        }
        places.retain(|&place| source.is_char_boundary(place));
        places.sort_unstable();
        Self(places)
    }

    pub(super) fn added_to(&self, source: &str) -> String {
        let (mut guarded, mut done) = (String::with_capacity(source.len()), 0);
        for &place in &self.0 {
            guarded.extend([&source[done..place], "|", FILTER]);
            done = place;
        }
        guarded + &source[done..]
    }

    /// Where the error lies in the source as it was written.
    pub(super) fn offset_of(&self, error: &Error) -> Option<usize> {
        let start = error.range()?.start;
        Some(self.0.iter().fold(start, |offset, &place| match offset > place {
            true => offset.saturating_sub(1 + FILTER.len()).max(place),
            false => offset,
        }))
    }
}

/// What lies between two of `and`, `or`, `if`, `else`, commas and brackets.
#[derive(Clone, Copy, Default)]
struct Operand<'t> {
    last: Option<&'t [u8]>,
    /// A filter would bind to the operator's right side alone, and a comparison gives no text.
    has_operator: bool,
    is_negated: bool,
    is_condition: bool,
}

/// The last token of each operand that is tested.
fn ends_of_tested<'t>(tag: &[&'t [u8]]) -> Vec<&'t [u8]> {
    let (mut ends, mut outer, mut operand) = (Vec::new(), Vec::new(), Operand::default());
    let mut end = |operand: Operand<'t>, is_tested: bool| {
        let is_tested = is_tested || operand.is_negated || operand.is_condition;
        ends.extend(operand.last.filter(|_| is_tested && !operand.has_operator));
    };
    for (index, &token) in tag.iter().enumerate() {
        let (before, after) = (index.checked_sub(1).map(|it| tag[it]), tag.get(index + 1).copied());
        let compares = matches!(before, Some(b"=" | b"!" | b"<" | b">")) || after == Some(b"=");
        match token {
            _ if before == Some(b".") => operand.last = Some(token),
            b"(" | b"[" | b"{" => outer.push(std::mem::take(&mut operand)),
            b")" | b"]" | b"}" => {
                end(operand, false);
                operand = Operand { last: Some(token), ..outer.pop().unwrap_or_default() };
            }
            b"and" | b"or" => {
                end(operand, true);
                operand = Operand { is_condition: operand.is_condition, ..Operand::default() };
            }
            b"=" if compares => operand.has_operator = true,
            b"if" | b"elif" | b"else" | b"," | b":" | b"=" => {
                end(operand, false);
                operand = Operand { is_condition: token.ends_with(b"if"), ..Operand::default() };
            }
            b"not" if operand.last.is_none() => operand.is_negated = true,
            // The sign that trims white space after `<%=`.
            b"-" | b"+" if index == 1 => {}
            b"in" | b"is" | b"not" => operand.has_operator = true,
            [b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' | b'"' | b'\'' | b'.' | b'|', ..] => {
                operand.last = Some(token);
            }
            _ => operand.has_operator = true,
        }
    }
    end(operand, false);
    ends
}
