//! `data:` URLs, as Ignition reads them.
//!
//! These make up most of a config. The checks therefore look at every byte without branching,
//! which lets the compiler use vector instructions.

use std::sync::LazyLock;

use base64::Engine;
use base64::engine::{self, GeneralPurposeConfig};

use super::url::{check_escapes, hex_value};
use crate::InvalidValue;

const PERCENT_PREFIX: &str = "data:,";
const BASE64_PREFIX: &str = "data:;base64,";
const LIKE_GO: GeneralPurposeConfig =
    GeneralPurposeConfig::new().with_decode_allow_trailing_bits(true);
#[cfg(any(target_arch = "x86_64", all(target_arch = "aarch64", target_feature = "neon")))]
static BASE64: LazyLock<engine::Simd> = LazyLock::new(|| engine::Simd::standard(LIKE_GO));
#[cfg(not(any(target_arch = "x86_64", all(target_arch = "aarch64", target_feature = "neon"))))]
static BASE64: LazyLock<engine::GeneralPurpose> =
    LazyLock::new(|| engine::GeneralPurpose::new(&base64::alphabet::STANDARD, LIKE_GO));
const MEDIA_TYPES: &[&str] =
    &["text", "image", "audio", "video", "application", "message", "multipart", "x-", "X-"];

/// For each byte, up to three bytes that spell it and then their number.
const SPELLINGS: [[u8; 4]; 256] = {
    let digits = b"0123456789ABCDEF";
    let mut table = [[0; 4]; 256];
    let mut byte = 0;
    while byte < 256 {
        table[byte] = if needs_escape(byte as u8) {
            [b'%', digits[byte >> 4], digits[byte & 15], 3]
        } else {
            [byte as u8, 0, 0, 1]
        };
        byte += 1;
    }
    table
};

/// Controls, space, non-ASCII and ``"#<>[\]^`{|}``.
const fn is_forbidden(byte: u8) -> bool {
    (byte.wrapping_sub(b'!') > b'~' - b'!')
        | (byte | 1 == b'#')
        | (byte | 2 == b'>')
        | ((byte | 0x20).wrapping_sub(b'{') < 3)
        | (byte == b'^')
        | (byte == b'`')
}

const fn needs_escape(byte: u8) -> bool {
    is_forbidden(byte) | (byte == b'%')
}

fn is_base64_digit(byte: u8) -> bool {
    ((byte | 0x20).wrapping_sub(b'a') < 26) | (byte.wrapping_sub(b'/') < 11) | (byte == b'+')
}

fn every(bytes: &[u8], holds: impl Fn(u8) -> bool) -> bool {
    bytes.iter().fold(true, |all, &byte| all & holds(byte))
}

pub(super) fn percent_length(bytes: &[u8]) -> usize {
    // A count per chunk fits a byte, so that many can be added at once.
    let escapes = |chunk: &[u8]| chunk.iter().map(|&byte| u8::from(needs_escape(byte))).sum::<u8>();
    let escapes: usize = bytes.chunks(224).map(|chunk| usize::from(escapes(chunk))).sum();
    PERCENT_PREFIX.len() + bytes.len() + 2 * escapes
}

pub(super) fn base64_length(bytes: &[u8]) -> usize {
    BASE64_PREFIX.len() + bytes.len().div_ceil(3) * 4
}

#[expect(clippy::expect_used, reason = "every spelling is ASCII")]
pub(super) fn percent(bytes: &[u8]) -> String {
    const CHUNK: usize = 16;
    fn spell(chunk: &[u8], url: &mut Vec<u8>) {
        let (mut spelt, mut length) = ([0; 64 + 3], 0);
        for &byte in chunk {
            let spelling = &SPELLINGS[usize::from(byte)];
            // The remainder changes nothing, but spares a bounds check.
            spelt[length % 64..][..4].copy_from_slice(spelling);
            length += usize::from(spelling[3]);
        }
        url.extend_from_slice(&spelt[..length]);
    }

    let mut url = Vec::with_capacity(PERCENT_PREFIX.len() + bytes.len() * 3 / 2);
    url.extend_from_slice(PERCENT_PREFIX.as_bytes());
    let (chunks, rest) = bytes.as_chunks::<CHUNK>();
    for chunk in chunks {
        if every(chunk, |byte| !needs_escape(byte)) {
            url.extend_from_slice(chunk);
        } else {
            spell(chunk, &mut url);
        }
    }
    spell(rest, &mut url);
    String::from_utf8(url).expect("ASCII")
}

pub(super) fn base64(bytes: &[u8]) -> String {
    let mut url = String::with_capacity(base64_length(bytes));
    url.push_str(BASE64_PREFIX);
    BASE64.encode_string(bytes, &mut url);
    url
}

/// What follows the comma.
pub(super) enum Data<'a> {
    Percent(&'a [u8]),
    Base64(&'a [u8]),
}

impl<'a> Data<'a> {
    /// Checks and skips the media type and parameters of a URL that has lost its `data:`.
    pub(super) fn find(url: &'a str) -> Result<Self, InvalidValue> {
        Self::after_header(url.as_bytes()).ok_or_else(|| {
            InvalidValue::new(
                "expected a data URL to start like `data:,` or `data:text/plain;base64,`",
            )
        })
    }

    fn after_header(url: &'a [u8]) -> Option<Self> {
        let (media_type, mut rest) = token(url);
        if !media_type.is_empty() {
            MEDIA_TYPES.iter().find(|known| media_type.starts_with(known.as_bytes()))?;
            rest = token(rest.strip_prefix(b"/")?).1;
        }
        loop {
            if let Some(data) = rest.strip_prefix(b",") {
                return Some(Self::Percent(data));
            }
            rest = match token(rest.strip_prefix(b";")?) {
                (b"base64", [b',', data @ ..]) => return Some(Self::Base64(data)),
                ([_, ..], [b'=', b'"', quoted @ ..]) => after_quoted(quoted)?,
                ([_, ..], [b'=', value @ ..]) => {
                    let (value, rest) = token(value);
                    (!value.is_empty() && check_escapes(value).is_ok()).then_some(rest)?
                }
                _ => return None,
            };
        }
    }

    pub(super) fn check(&self) -> Result<(), InvalidValue> {
        match *self {
            Self::Percent(data) => {
                InvalidValue::unless(
                    every(data, |byte| !is_forbidden(byte)),
                    "expected spaces, controls, non-ASCII and any of \"#<>[\\]^`{|} in a data URL \
                     to be percent-encoded",
                )?;
                check_escapes(data)
            }
            Self::Base64(data) => {
                let digits = data.strip_suffix(b"==").or(data.strip_suffix(b"=")).unwrap_or(data);
                InvalidValue::unless(
                    data.len().is_multiple_of(4) && every(digits, is_base64_digit),
                    "expected standard base64 on one line, padded with `=`",
                )
            }
        }
    }

    /// Enough of the data to spell four bytes, without cutting an escape in two.
    pub(super) fn start(&self) -> Self {
        match *self {
            Self::Percent(data) => {
                let next = |end: usize| end + if data.get(end) == Some(&b'%') { 3 } else { 1 };
                Self::Percent(data.get(..(0..4).fold(0, |end, _| next(end))).unwrap_or(data))
            }
            Self::Base64(data) => Self::Base64(data.get(..8).unwrap_or(data)),
        }
    }

    /// The bytes of data that has passed [`Self::check`].
    pub(super) fn decode(&self) -> Option<Vec<u8>> {
        match *self {
            Self::Percent(data) => {
                let mut bytes = Vec::with_capacity(data.len());
                let mut copied = 0;
                for escape in memchr::memchr_iter(b'%', data) {
                    bytes.extend_from_slice(data.get(copied..escape)?);
                    bytes.push(hex_value(data.get(escape + 1..)?)?);
                    copied = escape + 3;
                }
                bytes.extend_from_slice(data.get(copied..)?);
                Some(bytes)
            }
            Self::Base64(data) => BASE64.decode(data).ok(),
        }
    }
}

/// Splits off a MIME token, which may be empty.
fn token(text: &[u8]) -> (&[u8], &[u8]) {
    let ends = |byte: &u8| {
        !byte.is_ascii_graphic()
            || matches!(byte, b'"' | b'(' | b')' | b',' | b'/' | b':'..=b'@' | b'['..=b']')
    };
    text.split_at(text.iter().position(ends).unwrap_or(text.len()))
}

fn after_quoted(mut text: &[u8]) -> Option<&[u8]> {
    loop {
        text = match text {
            [b'"', rest @ ..] => return Some(rest),
            [b'\\', b'"' | b'\\' | b'a' | b'b' | b'f' | b'n' | b'r' | b't' | b'v', rest @ ..] => {
                rest
            }
            [b' '..=b'[' | b']'..=b'~', rest @ ..] => rest,
            _ => return None,
        };
    }
}
