//! Butane's variants and versions, and the rules that only some have.

use bootstrap_document::{Finding, Findings, Node, code, path};
use ignition_types::{Config, Version};

use crate::target::WrittenFor;
use crate::{Engine, Os};

#[derive(Clone, Copy)]
pub(super) struct Variant {
    name: &'static str,
    version: &'static str,
    /// The spec that it translates to, which also tells what keys it has.
    pub(super) spec: Version,
}

const fn variant(name: &'static str, version: &'static str, spec: Version) -> Variant {
    Variant { name, version, spec }
}

const STABLE: [Variant; 10] = [
    variant("fcos", "1.0.0", Version::V3_0),
    variant("fcos", "1.1.0", Version::V3_1),
    variant("fcos", "1.2.0", Version::V3_2),
    variant("fcos", "1.3.0", Version::V3_2),
    variant("fcos", "1.4.0", Version::V3_3),
    variant("fcos", "1.5.0", Version::V3_4),
    variant("fcos", "1.6.0", Version::V3_5),
    variant("fcos", "1.7.0", Version::V3_6),
    variant("flatcar", "1.0.0", Version::V3_3),
    variant("flatcar", "1.1.0", Version::V3_4),
];

impl Variant {
    pub(super) fn of(root: &Node<'_>) -> Result<Self, Finding> {
        let text = |key| root.get(key).and_then(Node::as_str);
        let named = || STABLE.into_iter().filter(|it| Some(it.name) == text("variant"));
        if named().next().is_none() {
            let message = "expected the variant `fcos` or `flatcar`";
            return Err(Finding::error(code::UNSUPPORTED_FORMAT, path!["variant"], message)
                .help("for another, run `butane` and give its Ignition config"));
        }
        named().find(|it| Some(it.version) == text("version")).ok_or_else(|| {
            let versions: Vec<_> = named().map(|it| it.version).collect();
            let message = format!("expected a stable version: {}", versions.join(", "));
            Finding::error(code::UNKNOWN_VERSION, path!["version"], message)
        })
    }

    pub(super) fn written_for(self) -> WrittenFor {
        let os =
            if self.name == "fcos" { const { &Os::FEDORA_COREOS } } else { const { &Os::FLATCAR } };
        WrittenFor { engine: Some(Engine::Ignition), os: Some(os) }
    }

    /// The first version that has the keys of `spec`.
    pub(super) fn first_with(self, spec: Version) -> Option<&'static str> {
        STABLE.iter().find(|it| it.name == self.name && it.spec >= spec).map(|it| it.version)
    }

    /// Whether a mount unit must lie under `/etc` or `/var`.
    pub(super) fn confines_mounts(self) -> bool {
        self.name == "fcos" && self.spec >= Version::V3_5
    }

    pub(super) fn check(self, config: &Config, findings: &mut Findings) {
        for (index, volume) in config.storage.luks.iter().enumerate() {
            if self.name == "flatcar" && !volume.clevis.is_empty() {
                let at = path!["storage", "luks", index, "clevis"];
                let finding = Finding::error(code::UNSUPPORTED, at, "Flatcar has no Clevis");
                findings.push(finding.help("use a `key_file`"));
            }
        }
    }
}
