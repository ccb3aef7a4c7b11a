use super::{checked_string, is_word, one_line};
use crate::InvalidValue;

checked_string! {
    /// An address to download from: `https` or `http`, or for Ignition also `tftp`, `s3`, `gs` or `arn`.
    pub secret struct Url: url;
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
