//! Rules for what Ignition fetches, and how.

use bootstrap_document::code;

use super::{Walk, is_given};
use crate::place::Place;
use crate::{HashFunction, Ignition, Resource, Scheme, Source, Version, added};

impl Walk {
    pub(super) fn ignition(&mut self, at: Place<'_>, ignition: &Ignition) {
        let config = at.key("config");
        let needs_source = self.target > Version::V3_0;
        self.references(config.key("merge"), &ignition.config.merge, needs_source);
        self.reference(config.key("replace"), &ignition.config.replace, false);

        let (security, authorities) =
            (at.key("security"), &ignition.security.tls.certificate_authorities);
        self.references(security.key("tls").key("certificateAuthorities"), authorities, true);

        self.field(at, "proxy", !ignition.proxy.is_empty());
        let proxy = at.key("proxy");
        self.unique(proxy.key("noProxy"), &ignition.proxy.no_proxy, "text");
        if ignition.proxy.https_proxy.as_ref().is_some_and(|url| !url.is_https()) {
            let message = "`https` downloads would reach this proxy over plain HTTP";
            self.warn(
                code::INSECURE_PROXY,
                proxy.key("httpsProxy"),
                message,
                "use an `https` proxy",
            );
        }
    }

    fn references(&mut self, at: Place<'_>, references: &[Resource], needs_source: bool) {
        self.unique(at, references, "source");
        for (at, reference) in at.each(references) {
            self.reference(at, reference, needs_source);
        }
    }

    /// A resource that Ignition fetches for itself. In 3.0 these had fewer fields and rules.
    fn reference(&mut self, at: Place<'_>, resource: &Resource, needs_source: bool) {
        if needs_source && !is_given(resource.source.as_deref()) {
            // 3.0 points at the field, and later specs at its entry.
            let at = if self.target == Version::V3_0 { at.key("source") } else { at };
            self.error(
                code::SOURCE_REQUIRED,
                at,
                "this entry has no source",
                "give it a URL as `source`",
            );
        }
        self.field(at, "compression", resource.compression.is_some());
        if self.target > Version::V3_0 {
            self.resource(at, resource);
        } else {
            self.fetch(at, resource);
        }
    }

    #[inline]
    pub(super) fn resource(&mut self, at: Place<'_>, resource: &Resource) {
        if resource.verification.hash.is_some() && resource.source.is_none() {
            let (verification, message) = (at.key("verification"), "there is no source to verify");
            self.error(
                code::SOURCE_REQUIRED,
                verification.key("hash"),
                message,
                "add `source`, or remove the hash",
            );
        }
        self.fetch(at, resource);
    }

    fn fetch(&mut self, at: Place<'_>, resource: &Resource) {
        let scheme = resource.source.as_ref().and_then(Source::scheme);
        match scheme {
            Some(Scheme::Gs) => self.needs(at.key("source"), added::GS_SOURCE),
            Some(Scheme::Arn) => self.needs(at.key("source"), added::ARN_SOURCE),
            _ => {}
        }
        if !resource.http_headers.is_empty() {
            self.field(at, "httpHeaders", true);
            let at = at.key("httpHeaders");
            self.unique(at, &resource.http_headers, "name");
            if !scheme.is_some_and(Scheme::is_http) {
                let message = "headers need a valid `http` or `https` source";
                self.error(
                    code::HEADERS_WITHOUT_HTTP,
                    at,
                    message,
                    "change the source, or remove them",
                );
            }
        }
        if let Some(hash) = &resource.verification.hash {
            let verification = at.key("verification");
            let at = verification.key("hash");
            if hash.function() == HashFunction::Sha256 {
                self.needs(at, added::SHA256);
            }
            if !hash.digits().bytes().all(|byte| byte.is_ascii_hexdigit()) {
                let message = "no contents can match this digest, so the boot fails";
                self.warn(code::HASH_NOT_HEXADECIMAL, at, message, "write it in hexadecimal");
            }
        }
    }
}
