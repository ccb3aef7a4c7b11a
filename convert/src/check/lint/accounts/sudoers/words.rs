//! How far each kind of word reaches in sudoers.

use super::tokens::Kind;

pub(super) const BLANKS: [char; 2] = [' ', '\t'];

pub(super) fn is_alias(word: &str) -> bool {
    word.starts_with(|it: char| it.is_ascii_uppercase())
        && word.bytes().all(|it| it.is_ascii_uppercase() || it.is_ascii_digit() || it == b'_')
}

pub(super) fn blanks(text: &str) -> usize {
    text.len() - text.trim_start_matches(BLANKS).len()
}

/// The length of a backslash that ends its line, with the line break, or 0.
pub(super) fn continuation(text: &str) -> usize {
    let Some(rest) = text.strip_prefix('\\').map(|it| it.trim_start_matches(BLANKS)) else {
        return 0;
    };
    rest.strip_prefix('\n').or(rest.strip_prefix("\r\n")).map_or(0, |rest| text.len() - rest.len())
}

/// The length of the text before one of `ends`, or before a backslash that escapes nothing.
pub(super) fn run(text: &str, ends: &[u8], is_escaped: impl Fn(u8) -> bool) -> usize {
    let mut end = 0;
    loop {
        end += match text.as_bytes()[end..] {
            [b'\\', next, ..] if is_escaped(next) && continuation(&text[end..]) == 0 => 2,
            [byte, ..] if byte != b'\\' && !ends.contains(&byte) => 1,
            _ => return end,
        };
    }
}

pub(super) fn word(text: &str) -> usize {
    run(text, b"#>!=:,() \t\r\n\"", |next| !b"\t\n".contains(&next))
}

/// The length of an absolute path, or 0.
pub(super) fn path(text: &str) -> usize {
    let length = || run(text, b",:= \t\r\n#", |next| b",:= \t#".contains(&next));
    text.starts_with('/').then(length).filter(|&length| length > 1).unwrap_or(0)
}

/// The length of a number such as `#1000`, or 0.
pub(super) fn id(text: &str) -> usize {
    let Some(number) = text.strip_prefix("#-").or(text.strip_prefix('#')) else { return 0 };
    match number.bytes().take_while(u8::is_ascii_digit).count() {
        0 => 0,
        digits => text.len() - number.len() + digits,
    }
}

/// The length of an IPv6 address or network, or 0.
pub(super) fn address(text: &str) -> usize {
    let is_part = |byte: &u8| byte.is_ascii_hexdigit() || b":./".contains(byte);
    let address = &text[..text.bytes().take(96).take_while(is_part).count()];
    let mut groups = address.split(':');
    let has_two = groups.by_ref().take(2).all(|it| it.len() <= 4 && !it.contains(['.', '/']));
    if has_two && groups.next().is_some() { address.len() } else { 0 }
}

/// The digest, in hexadecimal or base64, after the name and colon that end at `start`.
pub(super) fn digest(text: &str, start: usize) -> (Kind, usize) {
    let bytes = text[3..6].parse::<usize>().unwrap_or_default() / 8;
    let mut start = start;
    while let space @ 1.. = blanks(&text[start..]) + continuation(&text[start..]) {
        start += space;
    }
    let is_digit = |byte: &u8| byte.is_ascii_alphanumeric() || b"+/=".contains(byte);
    let digest = &text[start..start + text[start..].bytes().take_while(is_digit).count()];
    let length = match digest {
        _ if digest.bytes().all(|it| it.is_ascii_hexdigit()) => 2 * bytes,
        _ if digest.ends_with('=') => 4 * bytes.div_ceil(3),
        _ => (4 * bytes).div_ceil(3),
    };
    (if digest.len() == length { Kind::Digest } else { Kind::Invalid }, start + digest.len())
}
