//! Logins in URLs. Ignition logs each URL that it fetches, but no header.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use ignition_types::{Config, HeaderName, HttpHeader, Resource, Scheme, Source};

/// Turns `user:password@` in each HTTP source into the header that Ignition would have made of it.
/// Headers need spec 3.1.
pub(crate) fn move_to_headers(config: &mut Config) {
    let Config { ignition, storage, .. } = config;
    let files =
        storage.files.iter_mut().flat_map(|it| it.append.iter_mut().chain([&mut it.contents]));
    let resources = files
        .chain(storage.luks.iter_mut().map(|luks| &mut luks.key_file))
        .chain(&mut ignition.config.merge)
        .chain([&mut ignition.config.replace])
        .chain(&mut ignition.security.tls.certificate_authorities);
    for resource in resources {
        let Some((source, header)) = split(resource) else { continue };
        resource.source = Some(source);
        if !resource.http_headers.iter().any(|it| it.name.eq_ignore_ascii_case(&header.name)) {
            resource.http_headers.push(header);
        }
    }
}

/// The source without its login, and that login as a header.
fn split(resource: &Resource) -> Option<(Source, HttpHeader)> {
    let source = resource.source.as_ref().filter(|it| it.scheme().is_some_and(Scheme::is_http))?;
    let (scheme, rest) = source.split_once("://")?;
    let (login, _) = rest.split(['/', '?', '#']).next()?.rsplit_once('@')?;
    let mut credentials = percent_decoded(login);
    credentials.extend((!login.contains(':')).then_some(b':'));
    let mut header = HttpHeader::new(HeaderName::new("Authorization").ok()?);
    header.value = format!("Basic {}", STANDARD.encode(credentials)).parse().ok();
    Some((Source::new(format!("{scheme}://{}", &rest[login.len() + 1..])).ok()?, header))
}

fn percent_decoded(text: &str) -> Vec<u8> {
    let mut pieces = text.split('%');
    let mut bytes = Vec::from(pieces.next().unwrap_or_default());
    for piece in pieces {
        match piece.get(..2).and_then(|digits| u8::from_str_radix(digits, 16).ok()) {
            Some(byte) => bytes.extend([byte].iter().chain(&piece.as_bytes()[2..])),
            None => bytes.extend(b"%".iter().chain(piece.as_bytes())),
        }
    }
    bytes
}
