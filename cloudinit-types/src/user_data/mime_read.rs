//! MIME to parts.

use bootstrap_document::{Finding, Findings, Path, limits, path};
use mailparse::body::Body;
use mailparse::{MailParseError, ParsedMail};

use super::{Part, PartKind, check_count, decompress};

/// Lines that may be boundaries are counted before the parser spends memory on each.
const MAX_DASHED_LINES: usize = 100_000;

const GZIP_TYPES: [&str; 8] = [
    "application/gzip",
    "application/gzip-compressed",
    "application/gzipped",
    "application/x-compress",
    "application/x-compressed",
    "application/x-gunzip",
    "application/x-gzip",
    "application/x-gzip-compressed",
];

/// Each part, and where its body starts in `message` if it is not encoded.
pub(super) fn parts(message: &[u8]) -> Result<Vec<(Part, Option<usize>)>, Findings> {
    bootstrap_document::text(message)?;
    for (start, limit) in [("\n--", MAX_DASHED_LINES), ("\n", limits::VALUES)] {
        if memchr::memmem::find_iter(message, start).nth(limit).is_some() {
            let message = format!(
                "MIME is limited to {} lines, of which {MAX_DASHED_LINES} may start with `--`",
                limits::VALUES
            );
            return Err(Finding::error("limit-exceeded", Path::root(), message).into());
        }
    }
    let mail = mailparse::parse_mail(message).map_err(|error| match error {
        MailParseError::Generic("Recursion limit reached") => {
            let message = "multiparts are nested deeper than the limit of 100 levels";
            Finding::error("limit-exceeded", Path::root(), message)
        }
        _ => bad_mime(Path::root(), "this is not a valid MIME message"),
    })?;
    let (mut parts, mut budget) = (Vec::new(), limits::DECOMPRESSED_BYTES);
    for leaf in mail.parts().filter(|part| part.subparts.is_empty()) {
        let path = path!["parts", parts.len()];
        if leaf.ctype.mimetype.starts_with("multipart/") {
            let finding = bad_mime(Path::root(), "a multipart has no parts");
            return Err(finding
                .help("start each with `--` and the `boundary` of its header")
                .into());
        }
        let (mut part, mut offset) = read(leaf, message, &path)?;
        if GZIP_TYPES.contains(&leaf.ctype.mimetype.as_str()) {
            part.body = decompress(&part.body, budget, path)?;
            budget -= part.body.len();
            // cloud-init makes a new part, and carries over only this header.
            part.headers.retain(|name, _| name.eq_ignore_ascii_case("launch-index"));
            (part.content_type, offset) = (None, None);
        }
        parts.push((part, offset));
        check_count(parts.len())?;
    }
    Ok(parts)
}

fn read(
    leaf: &ParsedMail<'_>,
    message: &[u8],
    path: &Path,
) -> Result<(Part, Option<usize>), Finding> {
    let body = leaf
        .get_body_raw()
        .map_err(|_| bad_mime(path.clone(), "this part is not encoded as its header says"))?;
    let verbatim = match leaf.get_body_encoded() {
        Body::SevenBit(text) | Body::EightBit(text) => Some(text.get_raw()),
        Body::Binary(bytes) => Some(bytes.get_raw()),
        Body::Base64(_) | Body::QuotedPrintable(_) => None,
    };
    let offset =
        verbatim.and_then(|body| body.as_ptr().addr().checked_sub(message.as_ptr().addr()));
    let filename = leaf.get_content_disposition().params.remove("filename");
    let headers = leaf.headers.iter().map(|header| (header.get_key(), header.get_value()));
    let part = Part {
        content_type: Some(PartKind::from_mime_type(&leaf.ctype.mimetype)),
        filename: filename.or_else(|| leaf.ctype.params.get("name").cloned()),
        headers: headers.filter(|(name, _)| !super::mime_write::is_structural(name)).collect(),
        body,
    };
    Ok((part, offset.filter(|&offset| offset <= message.len())))
}

fn bad_mime(path: Path, message: &'static str) -> Finding {
    Finding::error("bad-mime", path, message)
}
