//! Reading a network-config from its text.

use std::borrow::Cow;
use std::str::FromStr;

use bootstrap_document::yaml::Dialect;
use bootstrap_document::{
    self as document, Document, Finding, Findings, Node, Outcome, Path, code, path,
};
use serde::de::{Deserialize, Deserializer, Error};

use super::{NetworkConfig, v1, v2};
use crate::form::reading;
use crate::rules::missing;

const WRAPPER: &str = "network";
const DEVICE_KINDS: [&str; 4] = ["ethernets", "bonds", "bridges", "vlans"];

impl NetworkConfig {
    /// Reads and validates a network-config, with or without the `network:` key around it.
    ///
    /// ```
    /// use cloudinit_types::network::NetworkConfig;
    ///
    /// let text = "version: 2\nethernets:\n  id0:\n    match: {macaddress: 52:54:00:12:34:56}\n";
    /// let findings = NetworkConfig::from_yaml(text).unwrap_err();
    /// assert_eq!(findings[0].path.to_string(), "ethernets.id0.match.macaddress");
    /// assert_eq!(findings[0].help.as_deref(), Some("put it in quotes"));
    /// ```
    pub fn from_yaml(text: &str) -> Outcome<Self> {
        Self::from_document(&Document::yaml(text, Dialect::CloudInit)?)
    }

    /// Reads and validates a tree.
    #[doc(hidden)]
    pub fn from_document(document: &Document<'_>) -> Outcome<Self> {
        let base = Self::base(document.root());
        let mut findings = beside_wrapper(document.root());
        let body = document.root().find(base.segments()).unwrap_or(document.root());
        let config = match body.get("version").map(|it| &it.value) {
            _ if is_disabled(body) => Some(Self::Disabled),
            Some(document::Value::Integer(1)) => {
                reading::read(document, &base, v1::Config::validate, |it| it, &mut findings)
                    .map(Self::V1)
            }
            Some(document::Value::Integer(2)) => {
                let document = with_renderers_in_devices(document, &base);
                reading::read(
                    &document,
                    &base,
                    v2::Config::validate,
                    explain_null_device,
                    &mut findings,
                )
                .map(Self::V2)
            }
            _ => {
                findings.push(without_version(body, base));
                None
            }
        };
        document.locate(findings).conclude_some(config)
    }

    /// Where in a document the config lies: under `network`, if it has that key.
    #[doc(hidden)]
    pub fn base(root: &Node<'_>) -> Path {
        if root.get(WRAPPER).is_some() { path![WRAPPER] } else { Path::root() }
    }

    /// Whether a document's keys are those of a network-config, and not those of a cloud-config without its header.
    #[doc(hidden)]
    pub fn is_like(root: &Node<'_>) -> bool {
        let has_devices = |node: &Node<'_>| {
            DEVICE_KINDS.iter().chain(&["wifis"]).any(|it| node.get(it).is_some())
        };
        let has_entries = |node: &Node<'_>| node.get("version").and(node.get("config")).is_some();
        let is_wrapped = |body: &Node<'_>| {
            body.get("version").or(body.get("config")).is_some() || has_devices(body)
        };
        has_devices(root)
            || has_entries(root)
            || root.entries().len() == 1
                && (is_disabled(root) || root.get(WRAPPER).is_some_and(is_wrapped))
    }
}

fn is_disabled(body: &Node<'_>) -> bool {
    body.get("config").and_then(Node::as_str) == Some("disabled")
}

fn beside_wrapper(root: &Node<'_>) -> Findings {
    let keys = root.get(WRAPPER).map_or(&[][..], |_| root.entries()).iter().map(|(key, _)| key);
    let ignored = |key: &Node<'_>| {
        let message = "cloud-init reads only what is under `network`, and ignores this key";
        let finding =
            Finding::warning(code::UNKNOWN_KEY, path![key.key_text().into_owned()], message);
        finding.help("indent it if it belongs there, or else remove it").at(key.span)
    };
    keys.filter(|key| key.as_str() != Some(WRAPPER)).map(ignored).collect()
}

fn without_version(body: &Node<'_>, base: Path) -> Finding {
    let likely = if body.get("config").is_some() { 1 } else { 2 };
    let finding = match (&body.value, body.get("version")) {
        (_, Some(_)) => Finding::error(
            code::UNKNOWN_VERSION,
            base.join("version"),
            "expected the number 1 or 2, without quotes",
        ),
        (document::Value::Map(_) | document::Value::Null, None) => {
            missing(base, "cloud-init applies no network-config that lacks `version`")
        }
        (other, None) => {
            let message = format!("expected a mapping, found {}", other.kind());
            return Finding::error(code::WRONG_TYPE, base, message);
        }
    };
    finding.help(format!("write `version: {likely}`"))
}

/// At a device's own key, the only fault of spelling is that nothing follows it.
fn explain_null_device(finding: Finding) -> Finding {
    if finding.code != code::SCHEMA_VIOLATION || finding.path.segments().len() != 2 {
        return finding;
    }
    let message = "this device has no value, which netplan and cloud-init both fail on";
    Finding::error(code::EMPTY_VALUE, finding.path.clone(), message)
        .help("write `{}` if it needs no settings")
}

/// netplan takes a `renderer` among the devices of a kind, which means the same as one in each device.
fn with_renderers_in_devices<'d, 'a>(
    document: &'d Document<'a>,
    base: &Path,
) -> Cow<'d, Document<'a>> {
    let mut document = Cow::Borrowed(document);
    for kind in DEVICE_KINDS {
        let devices = document.root().find(base.clone().join(kind).segments());
        let is_renderer = |(key, value): &(Node<'_>, Node<'_>)| {
            key.as_str() == Some("renderer") && value.as_str().is_some()
        };
        let Some(place) = devices.and_then(|it| it.entries().iter().position(is_renderer)) else {
            continue;
        };
        let root = document.to_mut().root_mut();
        let body = if base.segments().is_empty() { Some(root) } else { root.get_mut(WRAPPER) };
        let Some(document::Value::Map(devices)) =
            body.and_then(|it| it.get_mut(kind)).map(|it| &mut it.value)
        else {
            continue;
        };
        let renderer = devices.remove(place);
        for (_, device) in devices.iter_mut().filter(|(_, it)| it.get("renderer").is_none()) {
            if let document::Value::Map(entries) = &mut device.value {
                entries.push(renderer.clone());
            }
        }
    }
    document
}

/// [`NetworkConfig::from_yaml`] without its warnings.
impl FromStr for NetworkConfig {
    type Err = Findings;

    fn from_str(text: &str) -> Result<Self, Findings> {
        Ok(Self::from_yaml(text)?.value)
    }
}

/// The version decides the type and may come last, so the whole value is read first.
impl<'de> Deserialize<'de> for NetworkConfig {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let tree = Document::of(&crate::Value::deserialize(from)?).map_err(Findings::from);
        let unplaced = |found: Findings| Error::custom(found.map(Finding::unplaced));
        Ok(tree.and_then(|tree| Self::from_document(&tree)).map_err(unplaced)?.value)
    }
}
