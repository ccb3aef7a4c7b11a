//! What only one engine can say, in that engine's own terms.

pub(crate) mod files;
#[cfg(feature = "arbitrary")]
mod generate;
mod merge;

use std::collections::BTreeMap;

use bootstrap_document::Findings;
use serde::{Deserialize, Serialize};

use crate::feature::Feature;
use crate::setter::{is_default, setters};
use crate::value::checked_string;
use crate::{
    CommandName, Content, Encoding, HeaderName, HeaderValue, InvalidValue, Machine, Section,
};

/// Settings for which the model has no exact words. Their engine gets them as they are. For the
/// other engine each is translated where that gives the same machine, and refused where it does not.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct Native {
    /// An Ignition spec that the image is known to read, even if older images of its system do not.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ignition_spec: Option<SpecVersion>,
    /// Part of an Ignition config, as the latest spec writes it but without `ignition.version`.
    #[serde(skip_serializing_if = "Section::is_empty")]
    pub ignition: Section,
    /// Keys of cloud-config.
    #[serde(skip_serializing_if = "Section::is_empty")]
    pub cloud_config: Section,
    /// Keys of cloud-config whose text cloud-init renders with Jinja.
    #[serde(skip_serializing_if = "Section::is_empty")]
    pub jinja_config: Section,
    /// A whole network-config of cloud-init, of version 1 or 2, without the key `network` around it.
    #[serde(skip_serializing_if = "Section::is_empty")]
    pub network_config: Section,
    /// Further parts of cloud-init's user-data, such as boothooks and includes.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub parts: Vec<Part>,
    /// Whether this layer's files that name no [method](crate::Method) are `plain`. Those that have
    /// an owner, lie in a home or under `/run`, or would shape new accounts are `deferred`.
    #[serde(skip_serializing_if = "is_default")]
    pub plain_write_files: bool,
}

impl Native {
    /// Nothing for either engine.
    pub fn new() -> Self {
        Self::default()
    }

    setters! {
        check ignition_spec(SpecVersion);
        set ignition(Section);
        set cloud_config(Section);
        set jinja_config(Section);
        set network_config(Section);
        add part(Part) to parts;
        set plain_write_files(bool);
    }
}

checked_string! {
    /// A version of Ignition's spec, such as `3.4.0`.
    pub struct SpecVersion as "Ignition spec": |text: &str| InvalidValue::unless(
        matches!(text.as_bytes(), [b'3', b'.', b'0'..=b'6', b'.', b'0']),
        "expected a spec from `3.0.0` to `3.6.0`",
    );
}

/// One part of cloud-init's user-data.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Part {
    /// Its MIME type. If not given, its first line tells.
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    pub kind: Option<String>,
    /// The name under which a script is saved. Scripts run in the order of their names.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// Further MIME headers, such as `Merge-Type`.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub headers: BTreeMap<HeaderName, HeaderValue>,
    /// The machine's command whose script this part is, if it has no `content`. The part is left out
    /// if there is no such command, or if a service has to run it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub command: Option<CommandName>,
    /// How `content` is spelt, if it is not the text itself.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub encoding: Option<Encoding>,
    /// What it holds. A `text/cloud-config` part without any marks the place of the machine's own config.
    #[serde(skip_serializing_if = "is_default")]
    pub content: Content,
}

impl Part {
    /// A part that holds this text or these bytes.
    pub fn new(content: impl Into<Content>) -> Self {
        let (content, encoding) = content.into().encode();
        Self { content, encoding, ..Self::default() }
    }

    /// Whether it only marks the place of a [command](field@Self::command) or of the machine's own config.
    pub fn is_placeholder(&self) -> bool {
        let is_config = self.kind.as_deref() == Some("text/cloud-config");
        self.content == Content::default() && (self.command.is_some() || is_config)
    }
}

impl Machine {
    setters! {
        set native(Native);
    }
}

impl Feature for Native {
    fn canonicalize(&mut self) {
        self.ignition_spec = None;
        self.parts.retain(|part| !part.is_placeholder());
        // Only the top level is sorted. Below it the order of a mapping can matter, as in cloud-config's `groups`.
        for Section(entries) in [
            &mut self.ignition,
            &mut self.cloud_config,
            &mut self.jinja_config,
            &mut self.network_config,
        ] {
            entries.sort_by_cached_key(|(key, _)| key.key_text());
        }
    }

    #[cfg(feature = "arbitrary")]
    fn generate(&mut self, draw: &mut crate::Draw<'_, '_>) {
        if draw.one_in(6) {
            *self = generate::native(draw);
        }
    }

    #[cfg(feature = "arbitrary")]
    fn is_for_one_engine(&self) -> bool {
        true
    }
}

/// Reports each list or mapping that code has put as a key into a native section.
pub(crate) fn check_keys(machine: &Machine, findings: &mut Findings) {
    let Native { ignition, cloud_config, jinja_config, network_config, .. } = &machine.native;
    for (key, section) in [
        ("ignition", ignition),
        ("cloudConfig", cloud_config),
        ("jinjaConfig", jinja_config),
        ("networkConfig", network_config),
    ] {
        section.check_keys(&mut vec!["native".into(), key.into()], findings);
    }
    for (index, user) in
        machine.users.iter().enumerate().filter(|(_, it)| !it.cloud_config.is_empty())
    {
        let at = &mut vec!["users".into(), index.into(), "cloudConfig".into()];
        user.cloud_config.check_keys(at, findings);
    }
}
