//! Specs 2.0 to 2.4, translated to 3.1 as Flatcar's Ignition does it at boot.
//!
//! The tree is read into types of spec 2, so that findings have the author's keys. The translation
//! notes where each part came from, and the rules of spec 3 are traced back through those notes.

mod accounts;
mod disks;
mod nodes;
mod prepare;
mod units;

use bootstrap_document::{Document, Origins, Path, UnknownKeys, code, path};
use serde::Deserialize;

use crate::{
    Config, Finding, Findings, Outcome, Proxy, Resource, Security, Timeouts, Version, resolve,
};

/// A stable version of spec 2.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Spec {
    V2_0,
    V2_1,
    V2_2,
    V2_3,
    V2_4,
}

impl Spec {
    const ALL: [Self; 5] = [Self::V2_0, Self::V2_1, Self::V2_2, Self::V2_3, Self::V2_4];

    pub(crate) fn named(text: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|spec| spec.as_str() == text)
    }

    pub(crate) fn of(document: &Document<'_>) -> Option<Self> {
        Self::named(document.root().get("ignition")?.get("version")?.as_str()?)
    }

    fn as_str(self) -> &'static str {
        ["2.0.0", "2.1.0", "2.2.0", "2.3.0", "2.4.0"][self as usize]
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct OldConfig {
    ignition: Ignition,
    passwd: accounts::Passwd,
    storage: Storage,
    systemd: units::Systemd,
    networkd: units::Networkd,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Ignition {
    #[serde(rename = "version")]
    _version: String,
    config: Children,
    proxy: Proxy,
    security: Security,
    timeouts: Timeouts,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Children {
    append: Vec<Resource>,
    replace: Resource,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Storage {
    disks: Vec<disks::Disk>,
    raid: Vec<crate::Raid>,
    filesystems: Vec<disks::Filesystem>,
    directories: Vec<nodes::Directory>,
    files: Vec<nodes::File>,
    links: Vec<nodes::Link>,
}

/// A translation under way. Its findings have paths in the config of spec 2.
struct Translation<'f> {
    spec: Spec,
    config: Config,
    origins: Origins,
    findings: &'f mut Findings,
}

impl Translation<'_> {
    fn all(&mut self, old: OldConfig) {
        let OldConfig { ignition, passwd, storage, systemd, networkd } = old;
        self.settings(ignition);
        self.accounts(passwd);
        self.disks(storage.disks);
        self.config.storage.raid = storage.raid;
        let used = nodes::filesystems_of(&storage.directories, &storage.files, &storage.links);
        let mounts = self.filesystems(storage.filesystems, &used);
        self.directories(storage.directories, &mounts);
        self.files(storage.files, &mounts);
        self.links(storage.links, &mounts);
        self.units(systemd);
        self.network(networkd);
    }

    fn settings(&mut self, old: Ignition) {
        let new = &mut self.config.ignition;
        (new.config.merge, new.config.replace) = (old.config.append, old.config.replace);
        (new.proxy, new.security, new.timeouts) = (old.proxy, old.security, old.timeouts);
        let children = |key: &'static str| path!["ignition", "config", key];
        self.origins.add(children("merge"), children("append"));
    }

    fn refuse(&mut self, code: &'static str, at: Path, why: &'static str, help: &'static str) {
        self.findings.push(Finding::error(code, at, why).help(help));
    }
}

/// The config in spec 3.1, and the way from its paths to those of `document`. Its children are not
/// looked into.
pub(crate) fn translate(mut document: Document<'_>, spec: Spec) -> Outcome<(Config, Origins)> {
    document.match_keys_as_go(prepare::KEYS);
    let mut findings = prepare::prepare(document.root_mut(), spec);
    let read = document.read(UnknownKeys::Warn).convert(|old, findings| {
        let (config, origins) = (Config::new(Version::V3_1), Origins::default());
        let mut translation = Translation { spec, config, origins, findings };
        translation.all(old);
        let Translation { config, origins, .. } = translation;
        findings.extend(config.ignitions_findings().into_iter().map(|it| origins.trace(it)));
        (config, origins)
    });
    let read = findings.absorb(read);
    document.locate(findings).conclude_some(read)
}

/// [`translate`], with the inline children taken in, since they are of spec 2 as a rule.
pub(crate) fn translate_whole(document: Document<'_>, spec: Spec) -> Outcome<(Config, Origins)> {
    let outline = document.outline();
    let mut accepted = translate(document, spec)?;
    if accepted.value.0.ignition.config.is_empty() {
        return Ok(accepted);
    }
    let ((config, origins), mut found) = (accepted.value, Findings::new());
    let config = found.absorb(resolve::in_translation(config));
    if config.as_ref().is_some_and(|config| !config.ignition.config.is_empty()) {
        let message = "a config that is fetched at boot is not translated, and only Flatcar reads \
                       it if it is of spec 2";
        let finding =
            Finding::warning(code::UNSUPPORTED_VERSION, path!["ignition", "config"], message);
        found.push(finding.help("translate that config too"));
    }
    accepted.warnings.extend(found.map(|finding| origins.trace(finding)));
    outline.locate(accepted.warnings).conclude_some(config.map(|config| (config, origins)))
}

/// A path in its simplest form. Spec 2 takes any absolute one.
fn simplified(path: &str) -> String {
    crate::rules::resolve_path("/", path)
}
