//! The transfer encodings, which Python decodes leniently.

use bootstrap_document::yaml::python_base64;

use crate::part_kind::PartKind;

/// The bytes of a body, or `None` if they are the body as it stands. Fails with the reason where
/// cloud-init would not get what the author encoded.
pub(super) fn decode(encoding: &str, body: &str) -> Result<Option<Vec<u8>>, &'static str> {
    match &*encoding.to_lowercase() {
        "base64" => base64(body).map(Some),
        "quoted-printable" => Ok(Some(quoted_printable(body.as_bytes()))),
        "x-uuencode" | "uuencode" | "uue" | "x-uue" => Err("uuencode is not read here"),
        _ => Ok(None),
    }
}

fn base64(body: &str) -> Result<Vec<u8>, &'static str> {
    const NOT_BASE64: &str = "this part is not in base64, though its header says so";
    if PartKind::of_body(body.as_bytes()).is_some() {
        return Err(NOT_BASE64);
    }
    let bytes = python_base64(body).or_else(|| python_base64(&[body, "=="].concat()));
    let bytes = bytes.ok_or(NOT_BASE64)?;
    let digits = body.bytes().filter(|byte| byte.is_ascii_alphanumeric() || b"+/".contains(byte));
    match digits.count() == (bytes.len() * 4).div_ceil(3) {
        true => Ok(bytes),
        false => Err("cloud-init drops what follows the `=` that ends this part's base64"),
    }
}

fn quoted_printable(mut rest: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(rest.len());
    while let [first, after @ ..] = rest {
        let (byte, length) = match (first, after, hex_byte(after)) {
            (b'=', [] | [b'\n' | b'\r', ..], _) => {
                (None, memchr::memchr(b'\n', after).map_or(after.len(), |end| end + 1))
            }
            (b'=', [b'=', ..], _) => (Some(b'='), 1),
            (b'=', _, Some(byte)) => (Some(byte), 2),
            _ => (Some(*first), 0),
        };
        bytes.extend(byte);
        rest = &after[length..];
    }
    bytes
}

/// The byte that two hexadecimal digits at the start of `text` spell.
pub(super) fn hex_byte(text: &[u8]) -> Option<u8> {
    let [high, low] = text.first_chunk()?.map(|digit| char::from(digit).to_digit(16));
    u8::try_from(high? << 4 | low?).ok()
}
