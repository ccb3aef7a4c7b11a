//! What the first bytes of user-data tell cloud-init.

use bootstrap_document::{Finding, Path, Span, code, without_bom};

use crate::jinja;

pub(crate) const HEADER: &str = "#cloud-config";

pub(crate) fn after_first_line(text: &str) -> &str {
    text.split_once('\n').map_or("", |(_, rest)| rest)
}

/// Whether cloud-init renders this, for which the header must be the whole first line.
pub(crate) fn is_template(text: &str) -> bool {
    let first_line = without_bom(text).lines().next().unwrap_or_default();
    first_line.trim_end().eq_ignore_ascii_case(jinja::HEADER)
}

/// A warning, since what is read here can be written without the mark.
pub(crate) fn byte_order_mark(body: &[u8]) -> Option<Finding> {
    body.starts_with("\u{feff}".as_bytes()).then(|| {
        let message = "cloud-init ignores user-data that starts with a byte order mark";
        Finding::warning(code::BYTE_ORDER_MARK, Path::root(), message)
            .help("save it as UTF-8 without one")
            .at(Span::default())
    })
}

/// The remedy for a text that was meant as MIME, and that cloud-init does not take for it.
pub(crate) fn help_for_mime(text: &[u8]) -> Option<&'static str> {
    let is_meant = text.first_chunk::<13>()?.eq_ignore_ascii_case(b"content-type:");
    is_meant.then_some("for MIME, add `MIME-Version: 1.0` to its first headers")
}

pub(crate) const MIME_MARK: &str = "mime-version";

/// Whether cloud-init would parse this as MIME, which it does on finding `mime-version:` anywhere
/// in the first 4,096 bytes.
pub(crate) fn passes_for_mime(user_data: &[u8]) -> bool {
    let start = user_data.get(..4096).unwrap_or(user_data);
    memchr::memchr_iter(b':', start).any(|colon| {
        let word = colon.checked_sub(MIME_MARK.len()).map(|from| &start[from..colon]);
        word.is_some_and(|word| word.eq_ignore_ascii_case(MIME_MARK.as_bytes()))
    })
}

/// Without a header on the first line, Python's MIME parser takes the whole text for the body.
pub(crate) fn starts_with_header(text: &[u8]) -> bool {
    let after_name = text.iter().find(|byte| !byte.is_ascii_graphic() || **byte == b':');
    after_name == Some(&b':') || text.starts_with(b"From ")
}
