//! A shell takes the braces in `{a` and `a}` for letters. The parser reads on to a partner of the first, and rejects
//! the second.

/// Which of the braces that have no partner in their word to take for letters.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stray {
    /// Those that start a word.
    Leading,
    /// This can break a valid script, such as `${a:-'{ }'}`, since quotes are not looked at.
    All,
}

/// `text` with letters in the place of those braces, if it has any.
pub(super) fn without(which: Stray, text: &str) -> Option<String> {
    let written = text.as_bytes();
    let is_border = |it: Option<&u8>| it.is_none_or(|byte| b" \t\n;&|()<>`".contains(byte));
    let starts_word = |at: usize| is_border(written[..at].last());
    let is_word = |at: usize| {
        starts_word(at)
            && (is_border(written.get(at + 1)) || written[at + 1..].starts_with(b"\\\n"))
    };
    // Only the braces of `${…}` can have spaces between them.
    let is_plain = |at: &mut usize| written[..*at].last() != Some(&b'$');
    let (mut open, mut strays) = (Vec::new(), Vec::new());
    for (at, byte) in text.bytes().chain([b'\n']).enumerate().skip(text.find(['{', '}'])?) {
        match byte {
            b'{' | b'}' if written[..at].ends_with(b"\\") => strays.push(at),
            b'{' if !is_word(at) => open.push(at),
            b'}' if open.pop().is_none() && !is_word(at) && which == Stray::All => strays.push(at),
            b' ' | b'\t' | b'\n' => strays.extend(std::iter::from_fn(|| open.pop_if(is_plain))),
            _ => {}
        }
    }
    strays.retain(|&at| which == Stray::All || starts_word(at));
    let mut mended = (!strays.is_empty()).then(|| written.to_vec())?;
    strays.into_iter().for_each(|at| mended[at] = b'x');
    String::from_utf8(mended).ok()
}
