//! What people and editors put before the header of user-data.

use bootstrap_document::{Finding, Path, Span, code};
use cloudinit_types::user_data::PartKind;

/// Refuses a Jinja header among the comments and `---` that come before `#cloud-config`. cloud-init
/// would not take it for one, and to drop it with them would leave the expressions as they stand.
pub(super) fn check_jinja_header(text: &[u8]) -> Result<(), Finding> {
    let mut start = 0;
    for line in text[..text.len() - without_preamble(text).len()].split_inclusive(|&it| it == b'\n')
    {
        if starts_with_any(line.trim_ascii_start(), &["## template:"]) {
            let message = "cloud-init takes this for a Jinja header only in the first line, so no expression would be filled";
            let finding = Finding::error(code::MISPLACED_HEADER, Path::root(), message);
            let span = Span::new(start..start + line.trim_ascii_end().len());
            return Err(finding.help("remove what comes before it").at(span));
        }
        start += line.len();
    }
    Ok(())
}

/// The text without a byte order mark, blank lines or comments that would make cloud-init miss its header.
pub(super) fn without_preamble(text: &[u8]) -> &[u8] {
    let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
    let trimmed = text.trim_ascii_start();
    match starts_with_any(trimmed, &["#!", "## template:", "content-type:", "mime-version:"]) {
        true => trimmed,
        false if PartKind::of_body(text).is_some() => text,
        false => after_comments(text).unwrap_or(text),
    }
}

/// What follows the line `## template: jinja`, if the text starts with that.
pub(crate) fn after_jinja_header(text: &str) -> Option<&str> {
    let (first, rest) = text.trim_start().split_once('\n')?;
    let name =
        first.get(.."## template:".len()).filter(|it| it.eq_ignore_ascii_case("## template:"))?;
    first[name.len()..].trim().eq_ignore_ascii_case("jinja").then_some(rest)
}

/// A cloud-config from its header on, if only comments, blank lines and `---` come before that.
pub(crate) fn after_comments(text: &[u8]) -> Option<&[u8]> {
    let mut rest = text.trim_ascii_start();
    while rest.starts_with(b"#") || rest.starts_with(b"---\n") || rest.starts_with(b"---\r") {
        let (line, after) = rest.split_at(rest.iter().position(|&byte| byte == b'\n')?);
        if matches!(line.trim_ascii_end(), b"#cloud-config" | b"#cloud-config-archive") {
            return Some(rest);
        }
        rest = after.trim_ascii_start();
    }
    None
}

/// Whether `text` starts with one of `starts`, in any case.
pub(crate) fn starts_with_any(text: &[u8], starts: &[&str]) -> bool {
    starts.iter().any(|it| {
        text.get(..it.len()).is_some_and(|start| start.eq_ignore_ascii_case(it.as_bytes()))
    })
}
