//! URLs, by the rules of the Go parser that Ignition uses. A parser for web browsers' rules would
//! take some that Ignition refuses, and refuse some that it takes.

use std::net::Ipv6Addr;

use crate::InvalidValue;

/// The parts of a URL that Ignition's rules look at.
pub(super) struct Url<'a> {
    /// From after the scheme's colon to before any query.
    pub(super) body: &'a str,
    pub(super) query: &'a str,
}

impl<'a> Url<'a> {
    pub(super) fn parse(text: &'a str) -> Result<Self, InvalidValue> {
        let (text, fragment) = text.split_once('#').unwrap_or((text, ""));
        InvalidValue::unless(
            !text.bytes().any(|byte| byte.is_ascii_control()),
            "expected a URL without line breaks or other control characters",
        )?;
        check_escapes(fragment.as_bytes())?;
        let (_scheme, rest) = text.split_once(':').unwrap_or(("", text));
        let (body, query) = rest.split_once('?').unwrap_or((rest, ""));
        if let Some(rest) = body.strip_prefix("//") {
            let authority = rest.split('/').next().unwrap_or(rest);
            let (user, host) = authority.rsplit_once('@').unwrap_or(("", authority));
            let in_user = |c: char| c.is_ascii_alphanumeric() || "-._:~!$&'()*+,;=%@".contains(c);
            InvalidValue::unless(
                user.chars().all(in_user),
                "expected the URL's user and password to be percent-encoded",
            )?;
            InvalidValue::unless(is_host(host), "expected a valid host and port in the URL")?;
        }
        if body.starts_with('/') {
            check_escapes(body.as_bytes())?;
        }
        Ok(Self { body, query })
    }
}

fn is_host(host: &str) -> bool {
    let is_port = |port: &str| port.bytes().all(|byte| byte.is_ascii_digit());
    if let Some(rest) = host.strip_prefix('[') {
        let Some((address, port)) = rest.rsplit_once(']') else { return false };
        let address = address.split_once("%25").map_or(address, |(address, _zone)| address);
        return address.parse::<Ipv6Addr>().is_ok()
            && (port.is_empty() || port.strip_prefix(':').is_some_and(is_port));
    }
    let bytes = host.as_bytes();
    let allowed = |(index, &byte): (usize, &u8)| match byte {
        b'%' => hex_value(&bytes[index + 1..]).is_some_and(|byte| byte == b'%' || !byte.is_ascii()),
        _ => !b" [\\^`{|}".contains(&byte),
    };
    host.rsplit_once(':').is_none_or(|(_, port)| is_port(port))
        && bytes.iter().enumerate().all(allowed)
}

/// The byte that the first two hexadecimal digits spell.
pub(super) fn hex_value(digits: &[u8]) -> Option<u8> {
    let digit = |index: usize| char::from(*digits.get(index)?).to_digit(16);
    u8::try_from(digit(0)? << 4 | digit(1)?).ok()
}

/// Without branches, as it runs over whole files.
pub(super) fn check_escapes(text: &[u8]) -> Result<(), InvalidValue> {
    let is_hex = |byte: u8| (byte.wrapping_sub(b'0') < 10) | ((byte | 0x20).wrapping_sub(b'a') < 6);
    let after = |count: usize| text.get(count..).unwrap_or_default();
    let triples = text.iter().zip(after(1)).zip(after(2));
    let whole = triples.fold(true, |whole, ((&first, &high), &low)| {
        whole & ((first != b'%') | (is_hex(high) & is_hex(low)))
    });
    InvalidValue::unless(
        whole && !after(text.len().saturating_sub(2)).contains(&b'%'),
        "expected two hexadecimal digits after each `%`; a percent sign itself is `%25`",
    )
}
