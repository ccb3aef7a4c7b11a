//! What templates and manifests share: their variables, and the values that they are given.

pub(super) mod values;

use std::collections::BTreeSet;
use std::fmt;
use std::sync::Arc;

use bootstrap_document::{Finding, Findings, Setting, Severity, code, did_you_mean, path};
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

pub use self::values::Values;

/// A variable that a template declares, or that a manifest uses.
#[derive(Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Variable {
    /// Its name.
    pub name: String,
    /// What it takes. In a manifest that is always text.
    #[serde(rename = "type")]
    pub kind: VariableType,
    /// What a list or map holds: anything if not given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub items: Option<VariableType>,
    /// The only values that it takes, or that a list or map holds, unless this is empty.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub choices: Vec<Json>,
    /// Its value if it is given none. Without this, it is required.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub default: Option<Json>,
    /// What it is for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    /// The name of its input.
    #[serde(skip)]
    pub file: Option<Arc<str>>,
}

/// The type of a [`Variable`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum VariableType {
    /// Text.
    #[default]
    String,
    /// A whole number.
    Integer,
    /// Any number.
    Number,
    /// `true` or `false`.
    Boolean,
    /// A list.
    List,
    /// A mapping from text to values.
    Map,
}

/// As a model file spells it.
impl fmt::Display for VariableType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// Without the default, which may be a secret.
impl fmt::Debug for Variable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Variable")
            .field("name", &self.name)
            .field("kind", &self.kind)
            .finish_non_exhaustive()
    }
}

/// The values of one reading, and the names that its inputs have asked for.
#[derive(Default)]
pub(crate) struct Names<'v> {
    pub(super) values: Option<&'v Values>,
    pub(super) known: BTreeSet<String>,
    pub(super) has_template: bool,
    pub(super) has_manifests: bool,
    /// Whether an input failed before it told all its names.
    pub(crate) is_partial: bool,
}

impl<'v> Names<'v> {
    pub(crate) fn new(values: Option<&'v Values>) -> Self {
        Self { values, ..Self::default() }
    }

    /// The value that was given for `name`. The name counts as known from now on.
    pub(super) fn ask(&mut self, name: &str) -> Option<&'v values::Given> {
        if !self.known.contains(name) {
            self.known.insert(name.into());
        }
        self.values?.0.get(name)
    }

    /// Reports the values that nothing asked for. clusterctl ignores those, and people keep one
    /// file of them for all their flavours, so beside manifests a name in capitals is no error.
    pub(crate) fn report_unknown(&self, findings: &mut Findings) {
        let Some(Values(given)) = self.values.filter(|_| !self.is_partial) else { return };
        for (name, value) in given.iter().filter(|(name, _)| !self.known.contains(*name)) {
            let is_tolerated =
                self.has_manifests && !(self.has_template && name.contains(char::is_lowercase));
            let severity = if is_tolerated { Severity::Warning } else { Severity::Error };
            if (is_tolerated && value.is_from_file()) || !findings.has_room_for(severity) {
                continue;
            }
            let unset = self.known.iter().filter(|known| !given.contains_key(*known));
            let guess = did_you_mean(name, unset.map(String::as_str));
            let (at, message) = (path![name.clone()], "no input has this variable");
            let finding = Finding::new(severity, code::UNKNOWN_VARIABLE, at, message);
            let help = guess.unwrap_or("`firstboot variables` lists them".into());
            findings.extend(value.locate(finding.help(help)));
        }
    }
}

/// The finding for a required variable that has no value.
pub(super) fn missing(name: &str, at: bootstrap_document::Path) -> Finding {
    let name = name.escape_debug();
    Finding::error(code::MISSING_VARIABLE, at, format!("`{name}` has no value and no default"))
        .help("give one")
        .setting(Setting::Values)
}
