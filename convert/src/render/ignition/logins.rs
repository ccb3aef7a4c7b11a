//! Logins in URLs. Ignition logs each URL that it fetches, but no header.

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use bootstrap_document::{Finding, Findings, code, path};
use bootstrap_model::Content;
use ignition_types::{Config, HeaderName, HttpHeader, Resource, Scheme, Source};

use crate::render::plan::replacement::is_for;
use crate::render::plan::{Entries, Report};
use crate::{Engine, Target, native};

const MOVED: &str =
    "Ignition would log the login in a URL, so it is sent as a header, which no redirect gets";

/// Turns `user:password@` in each HTTP source into the header that Ignition would have made of it.
/// Returns whether there was any, since headers need spec 3.1.
pub(crate) fn move_to_headers(config: &mut Config) -> bool {
    let Config { ignition, storage, .. } = config;
    let files =
        storage.files.iter_mut().flat_map(|it| it.append.iter_mut().chain([&mut it.contents]));
    let resources = files
        .chain(storage.luks.iter_mut().map(|luks| &mut luks.key_file))
        .chain(&mut ignition.config.merge)
        .chain([&mut ignition.config.replace])
        .chain(&mut ignition.security.tls.certificate_authorities);
    let mut has_moved = false;
    for resource in resources {
        let Some((source, header)) = split(resource) else { continue };
        (resource.source, has_moved) = (Some(source), true);
        if !resource.http_headers.iter().any(|it| it.name.eq_ignore_ascii_case(&header.name)) {
            resource.http_headers.push(header);
        }
    }
    has_moved
}

/// Moves the logins that the native section has added to `config`, and reports that.
pub(crate) fn move_native(config: &mut Config, target: &Target, findings: &mut Findings) {
    if !move_to_headers(config) {
        return;
    }
    config.ignition.version = config.ignition.version.max(config.lowest_version());
    let at = native::ignition::base();
    if target.spec.is_some_and(|spec| spec < config.version()) {
        let message = "Ignition would log the login in a URL, and spec 3.0 has no header for it";
        return findings
            .push(Finding::error(code::UNSUPPORTED, at, message).help("write spec 3.1 or later"));
    }
    findings.push(Finding::warning(code::DIFFERS_FROM_UPSTREAM, at, MOVED));
}

/// Warns of each file that was written for Ignition, and that [`move_to_headers`] changes.
pub(super) fn report(machine: Entries<'_>, findings: &Report) {
    for (index, file) in machine.files.iter().enumerate() {
        if let Content::Remote(remote) = &file.content
            && is_for(Engine::Ignition, file.method)
            && remote.url.is_http()
            && login_of(&remote.url).is_some()
        {
            findings.differs_from_upstream(path!["files", index, "source"], MOVED);
        }
    }
}

fn login_of(url: &str) -> Option<&str> {
    Some(
        url.split_once(':')?
            .1
            .strip_prefix("//")?
            .split(['/', '?', '#'])
            .next()?
            .rsplit_once('@')?
            .0,
    )
}

/// The source without its login, and that login as a header.
fn split(resource: &Resource) -> Option<(Source, HttpHeader)> {
    let source = resource.source.as_ref().filter(|it| it.scheme().is_some_and(Scheme::is_http))?;
    let login = login_of(source)?;
    let mut credentials = percent_decoded(login);
    credentials.extend((!login.contains(':')).then_some(b':'));
    let mut header = HttpHeader::new(HeaderName::new("Authorization").ok()?);
    header.value = format!("Basic {}", STANDARD.encode(credentials)).parse().ok();
    Some((Source::new(source.replacen(&format!("{login}@"), "", 1)).ok()?, header))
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
