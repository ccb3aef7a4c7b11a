//! The Jinja that cloud-init runs over the raw text of a part that starts with `## template: jinja`.

use std::borrow::Cow;
use std::ops::Range;

/// The first line of a template.
pub(crate) const HEADER: &str = "## template: jinja";

/// What opens an expression, a statement and a comment.
pub(crate) const OPENERS: [&str; 3] = ["{{", "{%", "{#"];

/// The expression for an opening brace.
pub(crate) const BRACE: &str = "{{ '{' }}";

/// Jinja that renders as `text`: for ordinary text in a config that is written with
/// [`Jinja::Live`](crate::Jinja::Live). Text may follow it directly, and so may a tag.
///
/// ```
/// assert_eq!(cloudinit_types::jinja::escape("${#list[@]}"), "${{ '{' }}#list[@]}");
/// ```
pub fn escape(text: &str) -> Cow<'_, str> {
    let bytes = text.as_bytes();
    let opens = |&at: &usize| bytes.get(at + 1).is_none_or(|next| b"{%#".contains(next));
    let (mut escaped, mut done) = (String::new(), 0);
    for at in memchr::memchr_iter(b'{', bytes).filter(opens) {
        escaped.extend([&text[done..at], BRACE]);
        done = at + 1;
    }
    if done == 0 { text.into() } else { (escaped + &text[done..]).into() }
}

/// The place of the first `{{ expression }}`, `{% statement %}` or `{# comment #}` in `text`. One
/// that is never closed runs to the end.
pub fn find_tag(text: &str) -> Option<Range<usize>> {
    let bytes = text.as_bytes();
    let opens = |&at: &usize| bytes.get(at + 1).is_some_and(|next| b"{%#".contains(next));
    let start = memchr::memchr_iter(b'{', bytes).find(opens)?;
    Some(start..tag_length(&bytes[start..]).map_or(text.len(), |length| start + length))
}

/// The length of the tag that `text` starts with. Its end cannot be inside quotes or braces.
pub(crate) fn tag_length(text: &[u8]) -> Option<usize> {
    let closer = match text.get(1)? {
        b'#' => return memchr::memmem::find(&text[2..], b"#}").map(|at| at + 4),
        b'%' => b"%}",
        _ => b"}}",
    };
    let (mut at, mut quote, mut depth) = (2, None, 0_usize);
    loop {
        match (quote, *text.get(at)?) {
            (Some(_), b'\\') => at += 1,
            (Some(open), byte) if byte == open => quote = None,
            (Some(_), _) => {}
            (None, _) if depth == 0 && text[at..].starts_with(closer) => return Some(at + 2),
            (None, byte @ (b'"' | b'\'')) => quote = Some(byte),
            (None, b'{') => depth += 1,
            (None, b'}') => depth = depth.saturating_sub(1),
            (None, _) => {}
        }
        at += 1;
    }
}
