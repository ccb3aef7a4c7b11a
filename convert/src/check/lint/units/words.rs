//! Words with quotes and escapes, as `extract_first_word` in systemd's src/basic/extract-word.c splits them.

use std::borrow::Cow;

use super::lines::{BLANKS, after_break, trim_start};

/// One word of a value.
#[derive(Clone, Copy)]
pub(super) struct Word<'v> {
    /// As it is written.
    pub(super) raw: &'v str,
    /// Whether a quote is still open at its end, which is then the end of the value.
    pub(super) is_unclosed: bool,
}

/// The words of `value`. If it `has_jinja`, an expression stays in one word.
pub(super) fn words(value: &str, has_jinja: bool) -> impl Iterator<Item = Word<'_>> + Clone {
    let mut rest = value;
    std::iter::from_fn(move || {
        let text = Some(trim_start(rest)).filter(|text| !text.is_empty())?;
        let (bytes, mut end, mut quote) = (text.as_bytes(), 0, None);
        while let Some(&byte) = bytes.get(end) {
            match (byte, quote, bytes.get(end + 1)) {
                (b'\\', None, Some(b'\n' | b'\r')) => break,
                (b'\\', Some(_), Some(b'\n' | b'\r')) => {
                    end = text.len() - after_break(&text[end..]).map_or(0, str::len) - 1;
                }
                (b'\\', _, Some(_)) => end += 1,
                (b'{', _, Some(b'{')) if has_jinja => {
                    end += text[end..].find("}}").unwrap_or(text.len() - end - 1);
                }
                (b'\'' | b'"', None, _) => quote = Some(byte),
                (_, Some(open), _) if byte == open => quote = None,
                (_, None, _) if BLANKS.contains(&byte.into()) => break,
                _ => {}
            }
            end += 1;
        }
        let raw;
        (raw, rest) = text.split_at(end);
        Some(Word { raw, is_unclosed: quote.is_some() })
    })
}

impl<'v> Word<'v> {
    /// Without quotes and escapes.
    pub(super) fn plain(&self) -> Cow<'v, str> {
        match self.raw.bytes().any(|byte| matches!(byte, b'\\' | b'\'' | b'"')) {
            true => self.characters().map(|(_, character)| character).collect(),
            false => self.raw.into(),
        }
    }

    /// The bytes that are neither quoted nor escaped, each with its offset.
    pub(super) fn bare(&self) -> impl Iterator<Item = (usize, u8)> + use<'v> {
        let (mut quote, mut is_escaped) = (None, false);
        self.raw.bytes().enumerate().filter(move |&(_, byte)| {
            match byte {
                _ if std::mem::take(&mut is_escaped) => {}
                b'\\' => is_escaped = true,
                b'\'' | b'"' if quote.is_none() => quote = Some(byte),
                _ if quote == Some(byte) => quote = None,
                _ => return quote.is_none(),
            }
            false
        })
    }

    /// The characters of [`Self::plain`], each with the offset of what stands for it.
    pub(super) fn characters(&self) -> impl Iterator<Item = (usize, char)> + use<'v> {
        let (all, mut rest, mut quote, mut is_escaped) = (self.raw, self.raw, None, false);
        std::iter::from_fn(move || {
            loop {
                let (at, first) = (all.len() - rest.len(), rest.chars().next()?);
                let before = std::mem::replace(&mut rest, &all[at + first.len_utf8()..]);
                match first {
                    _ if std::mem::take(&mut is_escaped) => return Some((at, first)),
                    '\\' => {
                        let known = after_break(before).map(|it| (' ', it)).or(unescape(rest));
                        // systemd warns of an escape that it does not know, and keeps both characters.
                        is_escaped = known.is_none();
                        let character;
                        (character, rest) = known.unwrap_or(('\\', rest));
                        return Some((at, character));
                    }
                    '\'' | '"' if quote.is_none() => quote = Some(first),
                    _ if quote == Some(first) => quote = None,
                    _ => return Some((at, first)),
                }
            }
        })
    }
}

/// The character for the escape whose `\` stood before `text`, as in `cunescape_one`, and the rest.
fn unescape(text: &str) -> Option<(char, &str)> {
    let number = |start: usize, end: usize, radix: u32| {
        let digits = text.get(start..end).filter(|it| it.chars().all(|it| it.is_digit(radix)))?;
        let code = u32::from_str_radix(digits, radix).ok().filter(|&code| code != 0)?;
        Some((char::from_u32(code)?, &text[end..]))
    };
    let character = match text.bytes().next()? {
        b'a' => '\x07',
        b'b' => '\x08',
        b'f' => '\x0c',
        b'n' => '\n',
        b'r' => '\r',
        b't' => '\t',
        b'v' => '\x0b',
        b's' => ' ',
        same @ (b'\\' | b'"' | b'\'') => same.into(),
        b'x' => return number(1, 3, 16),
        b'u' => return number(1, 5, 16),
        b'U' => return number(1, 9, 16),
        b'0'..=b'3' => return number(0, 3, 8),
        _ => return None,
    };
    Some((character, &text[1..]))
}
