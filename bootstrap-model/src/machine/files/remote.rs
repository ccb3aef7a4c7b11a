//! Content that the machine downloads.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::setter::{is_default, setters};
use crate::value::{checked_string, is_word, one_line};
use crate::{IntoChecked, InvalidValue};

/// Where a file's content is fetched from, at the first boot.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Remote {
    /// The address.
    pub url: Url,
    /// The hash of the content, after any decompression. Other content is not written.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hash: Option<Hash>,
    /// Whether what is fetched is gzip data, which the file gets decompressed.
    #[serde(default, skip_serializing_if = "is_default")]
    pub gzip: bool,
    /// HTTP headers to send.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub headers: BTreeMap<HeaderName, HeaderValue>,
}

impl Remote {
    /// Whatever `url` holds.
    pub fn new(url: impl IntoChecked<Url>) -> Result<Self, InvalidValue> {
        Ok(Self { url: url.into_checked()?, hash: None, gzip: false, headers: BTreeMap::new() })
    }

    setters! {
        check hash(Hash);
        set gzip(bool);
        check_insert header(HeaderName, HeaderValue) to headers;
    }
}

checked_string! {
    /// An address to download from: `https` or `http`, or for Ignition also `tftp`, `s3`, `gs` or `arn`.
    pub secret struct Url as "URL": url;
}

checked_string! {
    /// `sha256-` or `sha512-`, and the digest in hexadecimal.
    #[cfg_attr(feature = "schemars", schemars(extend("pattern" = "^(sha256-.{64}|sha512-.{128})$")))]
    pub struct Hash: hash;
}

checked_string! {
    /// The name of an HTTP header.
    pub struct HeaderName: |text: &str| InvalidValue::unless(is_word(text, b"-_."), "expected a header's name, such as `Authorization`");
}

checked_string! {
    /// The value of an HTTP header.
    pub secret struct HeaderValue: |text: &str| InvalidValue::unless(!text.is_empty(), "expected a value").and(one_line(text));
}

impl Url {
    /// Whether the scheme is `http` or `https`.
    pub fn is_http(&self) -> bool {
        self.starts_with("http")
    }
}

impl Hash {
    /// The function's name and the digest.
    pub fn parts(&self) -> (&str, &str) {
        self.split_once('-').unwrap_or_default()
    }
}

fn url(text: &str) -> Result<(), InvalidValue> {
    let starts = ["https://", "http://", "tftp://", "s3://", "gs://", "arn:"];
    let rest = starts.iter().find_map(|start| text.strip_prefix(start));
    // Ignition encodes a space in the path, but sends one in the query as it is.
    let is_sound = |rest: &str| {
        let (host, _) = rest.split_once('/').unwrap_or((rest, ""));
        let (_, query) = rest.split_once('?').unwrap_or_default();
        !host.is_empty() && !host.contains(' ') && !query.contains(' ') && !rest.ends_with(' ')
    };
    InvalidValue::unless(
        rest.is_some_and(is_sound),
        "expected an `https`, `http`, `tftp`, `s3`, `gs` or `arn` URL, with `%20` for a space",
    )?;
    one_line(text)
}

fn hash(text: &str) -> Result<(), InvalidValue> {
    let is_valid = text.split_once('-').is_some_and(|(function, digest)| {
        matches!((function, digest.len()), ("sha256", 64) | ("sha512", 128))
            && digest.bytes().all(|byte| byte.is_ascii_hexdigit())
    });
    InvalidValue::unless(
        is_valid,
        "expected `sha256-` and 64 hexadecimal digits, or `sha512-` and 128",
    )
}
