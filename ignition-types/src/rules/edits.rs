//! What an edit can leave behind that Ignition's validator passes in silence.

use bootstrap_document::{Path, code, gzip, limits, path};

use crate::{Compression, Config, Finding, Findings, Resource};

impl Config {
    /// Warns of each section that stands beside `ignition.config.replace`. The proxies, authorities
    /// and timeouts do not count, since they serve to fetch the replacement.
    pub(super) fn beside_replace(&self, findings: &mut Findings) {
        if self.ignition.config.replace.source.is_none() {
            return;
        }
        for (is_empty, at) in [
            (self.ignition.config.merge.is_empty(), path!["ignition", "config", "merge"]),
            (self.kernel_arguments.is_empty(), path!["kernelArguments"]),
            (self.passwd.is_empty(), path!["passwd"]),
            (self.storage.is_empty(), path!["storage"]),
            (self.systemd.is_empty(), path!["systemd"]),
        ] {
            if !is_empty {
                let message = "Ignition ignores this, since `ignition.config.replace` names \
                               another config to use instead";
                let help =
                    "move it into that config, or merge that config rather than replace this";
                findings.push(Finding::warning(code::NO_EFFECT, at, message).help(help));
            }
        }
    }

    /// Warns of inline data that is not what its `compression` or its hash says.
    pub(crate) fn stale_resources(&self, findings: &mut Findings) {
        let mut check = Check { room: limits::DECOMPRESSED_BYTES, findings };
        let settings = &self.ignition;
        check.one(&settings.config.replace, || path!["ignition", "config", "replace"]);
        check.each(&settings.config.merge, || path!["ignition", "config", "merge"]);
        let at = || path!["ignition", "security", "tls", "certificateAuthorities"];
        check.each(&settings.security.tls.certificate_authorities, at);
        for (index, luks) in self.storage.luks.iter().enumerate() {
            check.one(&luks.key_file, || path!["storage", "luks", index, "keyFile"]);
        }
        for (index, file) in self.storage.files.iter().enumerate() {
            check.one(&file.contents, || path!["storage", "files", index, "contents"]);
            check.each(&file.append, || path!["storage", "files", index, "append"]);
        }
    }
}

struct Check<'f> {
    /// How much more may be unpacked in order to hash it.
    room: usize,
    findings: &'f mut Findings,
}

impl Check<'_> {
    fn each(&mut self, resources: &[Resource], at: impl Fn() -> Path) {
        for (index, resource) in resources.iter().enumerate() {
            self.one(resource, || at().join(index));
        }
    }

    fn one(&mut self, resource: &Resource, at: impl FnOnce() -> Path) {
        let Some(message) = self.fault(resource) else { return };
        let help = "when the source changes, set its compression and hash with it";
        self.findings.push(Finding::warning(code::INVALID_VALUE, at(), message).help(help));
    }

    fn fault(&mut self, resource: &Resource) -> Option<&'static str> {
        let source = resource.source.as_ref()?;
        let is_packed = resource.compression == Some(Compression::Gzip);
        if is_packed && !gzip::is_gzip(&source.first_inline_bytes()?) {
            return Some("the source is not gzip data, so the boot fails");
        }
        let hash = resource.verification.hash.as_ref()?;
        let mut bytes = source.inline_bytes()?;
        if is_packed {
            // A failed attempt may have used all the room.
            let room = std::mem::take(&mut self.room);
            bytes = gzip::decompress(&bytes, room).ok()?;
            self.room = room.saturating_sub(bytes.len());
        }
        (!hash.matches(&bytes)).then_some("the source does not match its hash, so the boot fails")
    }
}
