//! How an input is packed: gzip, MIME parts and inline Ignition configs.

use std::sync::Arc;

use bootstrap_document::{gzip, limits};
use cloudinit_types::user_data::{PartKind, UserData};
use ignition_types::{Compression, Config, Resource};

use crate::{Format, Source};

/// One input as it was given.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Envelope {
    /// What the caller calls it.
    pub name: Option<Arc<str>>,
    /// Its format.
    pub format: Format,
    /// Its size.
    pub bytes: usize,
    /// What was opened to read it, from the outside in.
    pub packing: Vec<Packing>,
}

/// Something that was opened, with the size of what it holds.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Packing {
    /// The whole input is gzip data.
    Gzip {
        /// Its size when decompressed.
        bytes: usize,
    },
    /// A part of a MIME message or of an archive.
    Part {
        /// What cloud-init takes it for, if anything.
        kind: Option<PartKind>,
        /// Its file name.
        name: Option<String>,
        /// Its size when decoded.
        bytes: usize,
    },
    /// An Ignition config in a data URL.
    Child {
        /// Whether it replaces the config around it, rather than being merged into it.
        replaces: bool,
        /// Whether it is compressed.
        gzip: bool,
        /// Its size when decoded.
        bytes: usize,
    },
}

impl Envelope {
    /// The envelope of an input that has been read without errors.
    pub(super) fn of(source: &Source<'_>, format: Format) -> Self {
        let packing = match format {
            Format::CloudInit => of_cloud_init(source.bytes),
            Format::Ignition => of_ignition(source.bytes),
            _ => None,
        };
        let (name, bytes) = (source.name.clone(), source.bytes.len());
        Self { name, format, bytes, packing: packing.unwrap_or_default() }
    }
}

fn of_cloud_init(bytes: &[u8]) -> Option<Vec<Packing>> {
    let plain = gzip::decompress(bytes, limits::DECOMPRESSED_BYTES).ok();
    let mut packing: Vec<_> = plain.iter().map(|it| Packing::Gzip { bytes: it.len() }).collect();
    let user_data = UserData::parse(plain.as_deref().unwrap_or(bytes)).ok()?;
    let is_archive = user_data.parts.iter().any(|part| part.kind() == Some(PartKind::Archive));
    if user_data.multipart || is_archive {
        packing.extend(user_data.expanded().ok()?.into_iter().map(|part| Packing::Part {
            kind: part.kind(),
            bytes: part.body.len(),
            name: part.filename,
        }));
    }
    Some(packing)
}

fn of_ignition(bytes: &[u8]) -> Option<Vec<Packing>> {
    let json = bootstrap_document::without_bom(str::from_utf8(bytes).ok()?);
    let children = Config::parse(json).ok()?.value.ignition.config;
    let replaces = children.replace.source.is_some();
    // Reading has opened these already, so together they are within the limit.
    let open = |child: &Resource| {
        let bytes = child.inline_bytes(limits::DECOMPRESSED_BYTES).ok()??.len();
        Some(Packing::Child { replaces, gzip: child.compression == Some(Compression::Gzip), bytes })
    };
    let read = if replaces { std::slice::from_ref(&children.replace) } else { &children.merge };
    Some(read.iter().filter_map(open).collect())
}
