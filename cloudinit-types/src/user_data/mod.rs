//! The envelope around cloud-config: scripts and other parts, archives, MIME multipart and gzip.
//!
//! ```
//! use cloudinit_types::user_data::{Part, PartKind, UserData};
//! use cloudinit_types::{CloudConfig, Jinja};
//!
//! let user_data = UserData::new([
//!     Part::cloud_config(&CloudConfig::default(), Jinja::Off)?,
//!     Part::new(PartKind::Script, "#!/bin/sh\necho hello\n").named("hello.sh"),
//! ]);
//! let bytes = user_data.to_bytes()?;
//! assert!(bytes.starts_with(b"Content-Type: multipart/mixed"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod archive;
mod budget;
mod check;
mod combine;
#[cfg(feature = "mime")]
mod mime_read;
mod mime_write;
mod part;
mod unmarked;

use std::borrow::Cow;

use bootstrap_document::{Finding, Findings, Path, code, gzip, limits, path};

use self::budget::Budget;
pub use self::check::validate;
pub use self::check::validate_beside;
pub use self::combine::MergedConfig;
pub use self::part::Part;
use crate::header::{passes_for_mime, starts_with_header};
pub use crate::part_kind::PartKind;

/// The most parts in one user-data, those of its archives included.
pub const MAX_PARTS: usize = 100;

/// Everything that is handed to cloud-init.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct UserData {
    /// The parts, in order.
    pub parts: Vec<Part>,
    /// Whether it is MIME. It is written as MIME anyway if its parts need that.
    pub multipart: bool,
    /// Whether the whole is compressed.
    pub gzip: bool,
}

impl UserData {
    /// User-data of these parts, uncompressed.
    pub fn new(parts: impl IntoIterator<Item = Part>) -> Self {
        Self { parts: parts.into_iter().collect(), ..Self::default() }
    }

    /// Takes user-data apart, and decodes and decompresses its parts. Input that is not MIME is one
    /// part. The parts' contents are not judged; [`validate`] does that.
    pub fn parse(bytes: &[u8]) -> Result<Self, Findings> {
        Ok(Opened::new(bytes)?.user_data)
    }

    /// The bytes to hand to the platform. The same parts always give the same bytes. Fails on a
    /// MIME type or header that is not printable ASCII.
    pub fn to_bytes(&self) -> Result<Vec<u8>, Findings> {
        let plain: Cow<'_, [u8]> = match self.parts.as_slice() {
            [only] if !self.multipart && stands_alone(only) => only.body.as_slice().into(),
            parts => mime_write::multipart(parts)?.into_bytes().into(),
        };
        Ok(if self.gzip { gzip::compress(&plain) } else { plain.into_owned() })
    }

    /// The parts as cloud-init handles them, with each archive replaced by its entries.
    pub fn expanded(&self) -> Result<Vec<Part>, Findings> {
        let (mut parts, mut budget) = (Vec::new(), Budget::default());
        for (index, part) in self.parts.iter().enumerate() {
            if self.parts.len() > 1 {
                budget.spend(part)?;
            }
            match part.kind() {
                Some(PartKind::Archive) => {
                    let read =
                        archive::read(&part.body).map_err(|found| self.within(index, found))?;
                    read.value.iter().try_for_each(|(entry, _)| budget.spend(entry))?;
                    parts.extend(read.value.into_iter().map(|(entry, _)| entry));
                }
                _ => parts.push(part.clone()),
            }
            check_count(parts.len())?;
            check_total(parts.iter().map(|part| part.body.len()).sum())?;
        }
        Ok(parts)
    }

    /// Puts findings under `parts.N`, unless the part is all that there is.
    fn within(&self, index: usize, findings: Findings) -> Findings {
        if self.multipart || self.parts.len() > 1 {
            findings.map(|finding| finding.under(&path!["parts", index]))
        } else {
            findings
        }
    }
}

/// Whether the body alone tells cloud-init all that the part does.
fn stands_alone(part: &Part) -> bool {
    part.filename.is_none()
        && part.headers.is_empty()
        && part.kind() == PartKind::of_body(&part.body)
        && (part.content_type.is_none() || !gzip::is_gzip(&part.body))
        && !passes_for_mime(&part.body)
}

/// Whether a limit was passed, after which no further part is read.
fn is_past_limit(findings: &Findings) -> bool {
    findings.iter().any(|finding| finding.code == code::LIMIT_EXCEEDED)
}

fn check_count(parts: usize) -> Result<(), Finding> {
    if parts <= MAX_PARTS {
        return Ok(());
    }
    let message = format!("there are more than the limit of {MAX_PARTS} parts");
    Err(Finding::error(code::LIMIT_EXCEEDED, Path::root(), message))
}

fn check_total(bytes: usize) -> Result<(), Finding> {
    if bytes <= limits::DECOMPRESSED_BYTES {
        return Ok(());
    }
    let limit = limits::DECOMPRESSED_BYTES >> 20;
    let message = format!("the parts hold more than the limit of {limit} MiB");
    Err(Finding::error(code::LIMIT_EXCEEDED, Path::root(), message))
}

fn decompress(bytes: &[u8], limit: usize, path: Path) -> Result<Vec<u8>, Finding> {
    gzip::decompress(bytes, limit).map_err(|reason| reason.finding(code::BAD_GZIP, path))
}

/// User-data, and how its parts lie in the input.
struct Opened<'a> {
    user_data: UserData,
    plain: Cow<'a, [u8]>,
    /// Where each part's body starts in `plain`, if it stands there unencoded.
    offsets: Vec<Option<usize>>,
}

impl<'a> Opened<'a> {
    fn new(bytes: &'a [u8]) -> Result<Self, Findings> {
        limits::check_size(bytes)?;
        let gzip = gzip::is_gzip(bytes);
        let plain: Cow<'_, [u8]> = match gzip {
            true => decompress(bytes, limits::DECOMPRESSED_BYTES, Path::root())?.into(),
            false => bytes.into(),
        };
        let multipart = passes_for_mime(&plain) && starts_with_header(&plain);
        let (parts, offsets) = match multipart {
            true => read_mime(&plain)?.into_iter().unzip(),
            false => (vec![Part { body: plain.to_vec(), ..Part::default() }], vec![Some(0)]),
        };
        Ok(Self { user_data: UserData { parts, multipart, gzip }, plain, offsets })
    }
}

#[cfg(feature = "mime")]
use self::mime_read::parts as read_mime;

#[cfg(not(feature = "mime"))]
fn read_mime(_: &[u8]) -> Result<Vec<(Part, Option<usize>)>, Findings> {
    let message = "reading MIME needs the `mime` feature of cloudinit-types";
    Err(Finding::error(code::BAD_MIME, Path::root(), message).into())
}
