//! Quote removal, by section 2.2 of POSIX's shell language. The parser's tree keeps some backslashes and drops others.

use std::borrow::Cow;
use std::ops::Range;

use super::holes::EXPANSION;

/// The rules that a text is written by.
#[derive(Clone, Copy)]
pub(super) enum Quoting {
    Word,
    HereDocument { is_literal: bool, drops_tabs: bool },
}

/// What the shell makes of `written`, with a mark in the place of each of the sorted ranges `unknown`.
pub(super) fn unquote<'t>(
    written: &'t str,
    unknown: &[Range<usize>],
    quoting: Quoting,
) -> Cow<'t, str> {
    let (is_word, mut quote, drops_tabs) = match quoting {
        Quoting::Word => (true, None, false),
        Quoting::HereDocument { is_literal, drops_tabs } => {
            (false, Some(if is_literal { '\'' } else { '"' }), drops_tabs)
        }
    };
    if unknown.is_empty() && !drops_tabs {
        let inside = match written.as_bytes() {
            [first @ (b'"' | b'\''), .., last] if is_word && first == last => {
                &written[1..written.len() - 1]
            }
            _ => written,
        };
        if !inside.bytes().any(|byte| byte == b'\\' || is_word && matches!(byte, b'"' | b'\'')) {
            return inside.into();
        }
    }
    let (mut value, mut unknown) =
        (String::with_capacity(written.len()), unknown.iter().peekable());
    let mut letters = written.char_indices().peekable();
    while let Some((at, letter)) = letters.next() {
        while unknown.next_if(|range| range.end <= at).is_some() {}
        if let Some(range) = unknown.next_if(|range| range.start <= at) {
            while letters.next_if(|(at, _)| *at < range.end).is_some() {}
            value.push(EXPANSION);
            continue;
        }
        match (letter, quote) {
            ('\t', _) if drops_tabs && (value.is_empty() || value.ends_with('\n')) => {}
            ('\'' | '"', None) => quote = Some(letter),
            (_, Some(open)) if is_word && letter == open => quote = None,
            ('\\', None | Some('"')) => {
                let is_escaped = |&(_, next): &(usize, char)| {
                    quote.is_none()
                        || matches!(next, '$' | '`' | '\\' | '\n')
                        || is_word && next == '"'
                };
                let escaped = letters.next_if(is_escaped).map_or('\\', |(_, next)| next);
                value.extend(Some(escaped).filter(|it| *it != '\n'));
            }
            _ => value.push(letter),
        }
    }
    value.into()
}
