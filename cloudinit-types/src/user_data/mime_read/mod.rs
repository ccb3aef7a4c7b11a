//! MIME to parts, as cloud-init gets them from Python's `email.message_from_string`.
//!
//! That parser takes any text, and mail libraries differ from it wherever a message is malformed.
//! Where it would drop something that was meant for the machine, the message is refused.

mod decode;
mod headers;
mod lines;
mod lost;

use bootstrap_document::{Finding, Findings, Path, Span, code, limits, path};

use self::headers::Headers;
use self::lines::{Delimiter, Lines, without_break};
use super::mime_write::is_structural;
use super::{Part, PartKind, check_count, decompress};

/// Each line that starts with `--` is compared with the boundary of every level.
const MAX_DASHED_LINES: usize = 100_000;
const MAX_LEVELS: usize = 100;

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
    let message = bootstrap_document::text(message)?;
    check_lines(message)?;
    let mut reader = Reader {
        lines: Lines::new(message),
        parts: Vec::new(),
        budget: limits::DECOMPRESSED_BYTES,
        findings: Findings::new(),
    };
    reader.entity("text/plain")?;
    if reader.findings.is_empty() {
        return Ok(reader.parts);
    }
    // The message may have been decompressed, so its offsets need not be those of the input.
    let located = bootstrap_document::locate(message, reader.findings).into_iter();
    Err(located.map(super::check::without_span).collect())
}

fn check_lines(message: &str) -> Result<(), Finding> {
    let mut dashed = 0;
    for (index, line) in Lines::new(message).enumerate() {
        dashed += usize::from(line.starts_with("--"));
        if index == limits::VALUES || dashed > MAX_DASHED_LINES {
            let message = format!(
                "MIME is limited to {} lines, of which {MAX_DASHED_LINES} may start with `--`",
                limits::VALUES
            );
            return Err(Finding::error(code::LIMIT_EXCEEDED, Path::root(), message));
        }
    }
    Ok(())
}

/// Its methods fail only where reading on is of no use, as past a limit.
struct Reader<'m> {
    lines: Lines<'m>,
    parts: Vec<(Part, Option<usize>)>,
    /// The bytes that gzipped parts may yet decompress to.
    budget: usize,
    findings: Findings,
}

impl<'m> Reader<'m> {
    /// Reads headers and what follows them: the whole message, or one part of a multipart.
    fn entity(&mut self, default_type: &str) -> Result<(), Finding> {
        let start = &self.lines.message[self.lines.at..];
        let headers = Headers::read(&mut self.lines);
        if let Some(line) = headers.dropped.iter().find_map(|text| lost::in_ignored(text)) {
            let message = "cloud-init drops this line, since it continues no header";
            self.refuse(line, message, "remove the blanks before it");
        }
        let mime_type = headers.content_type().unwrap_or_else(|| default_type.into());
        if mime_type.starts_with("multipart/") {
            return self.multipart(start, &headers, &mime_type);
        }
        if mime_type.starts_with("message/") {
            let message = "cloud-init handles what an enclosed message holds twice";
            self.refuse(start, message, "give its parts directly, in `multipart/mixed`");
        }
        self.leaf(start, &headers, &mime_type)
    }

    fn multipart(&mut self, start: &str, headers: &Headers<'m>, kind: &str) -> Result<(), Finding> {
        if self.lines.boundaries.len() == MAX_LEVELS {
            let message =
                format!("multiparts are nested deeper than the limit of {MAX_LEVELS} levels");
            return Err(Finding::error(code::LIMIT_EXCEEDED, Path::root(), message));
        }
        let boundary = headers.parameter("content-type", "boundary");
        let boundary = boundary.as_deref().map(str::trim_end);
        let delimiter = |line: &str| Delimiter::of(line, boundary?);
        let preamble = self.lines.text_while(|line| delimiter(line).is_none());
        let before = self.parts.len();
        while self.lines.next().and_then(delimiter) == Some(Delimiter::Opening) {
            // Python passes over further delimiters here, even a closing one.
            self.lines.text_while(|line| delimiter(line).is_some());
            self.lines.boundaries.extend(boundary.map(String::from));
            self.entity(if kind == "multipart/digest" { "message/rfc822" } else { "text/plain" })?;
            self.lines.boundaries.pop();
        }
        let epilogue = self.lines.text_while(|_| true);
        const OPEN: &str = "start each part with `--` and the `boundary` of its header";
        if self.parts.len() == before {
            self.refuse(start, "a multipart has no parts", OPEN);
            return Ok(());
        }
        if let Some(line) = lost::in_ignored(preamble) {
            self.refuse(line, "cloud-init ignores what comes before the first boundary", OPEN);
        }
        if let Some(line) = lost::in_ignored(epilogue) {
            let message = "cloud-init ignores what follows the closing boundary";
            self.refuse(line, message, "let only the last boundary end in `--`");
        }
        Ok(())
    }

    fn leaf(&mut self, start: &str, headers: &Headers<'m>, kind: &str) -> Result<(), Finding> {
        let mut offset = headers.given_back.is_empty().then_some(self.lines.at);
        let text = [headers.given_back, self.lines.text_while(|_| true)].concat();
        // The last line break belongs to the boundary, even where that is missing.
        let text = if self.lines.boundaries.is_empty() { &text } else { without_break(&text) };
        if let Some(line) = lost::in_headers(headers, text) {
            let message = "cloud-init takes this line for a MIME header, and so loses it";
            self.refuse(line, message, "put an empty line between the headers and the contents");
        }
        let encoding = headers.get("content-transfer-encoding").unwrap_or_default();
        let decoded = decode::decode(encoding, text).unwrap_or_else(|why| {
            self.refuse(start, why, "encode the whole part in base64, in one piece");
            None
        });
        offset = offset.filter(|_| decoded.is_none());
        let body = decoded.unwrap_or_else(|| text.into());
        let mut part = Part::new(PartKind::from_mime_type(kind), body);
        for header in headers.list.iter().filter(|header| !is_structural(header.name)) {
            let unfolded = || header.value.replace(['\r', '\n'], "").replace('\t', " ");
            part.headers.entry(header.name.into()).or_insert_with(unfolded);
        }
        // cloud-init replaces a type that the first line overrules, and the `name` goes with it.
        let keeps_type = part.kind().is_none() || part.kind() == part.content_type;
        part.filename = (headers.parameter("content-disposition", "filename"))
            .or_else(|| headers.parameter("content-type", "name").filter(|_| keeps_type));
        if GZIP_TYPES.contains(&kind) && self.findings.is_empty() {
            part.body = decompress(&part.body, self.budget, path!["parts", self.parts.len()])?;
            self.budget -= part.body.len();
            // cloud-init makes a new part, and carries over only this header.
            part.headers.retain(|name, _| name.eq_ignore_ascii_case("launch-index"));
            (part.content_type, offset) = (None, None);
        }
        self.parts.push((part, offset));
        check_count(self.parts.len())
    }

    /// Reports a fault where `place`, which is a slice of the message, starts.
    fn refuse(&mut self, place: &str, message: &'static str, help: &'static str) {
        let at = place.as_ptr().addr() - self.lines.message.as_ptr().addr();
        let finding = Finding::error(code::BAD_MIME, Path::root(), message).help(help);
        self.findings.push(finding.at(Span::new(at..at)));
    }
}
