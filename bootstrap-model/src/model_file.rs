//! The `firstboot: v1` file: a [`Machine`] in YAML or JSON, under a line that names the format.

use bootstrap_document::yaml::{Dialect, Writer};
use bootstrap_document::{Document, Finding, Findings, Outcome, UnknownKeys, Value, code, path};

use crate::Machine;

pub(crate) const MARKER: &str = "firstboot";
pub(crate) const VERSION: &str = "v1";

impl Machine {
    /// Reads a `firstboot: v1` file and applies every rule. All findings come in one run.
    ///
    /// ```
    /// use bootstrap_model::Machine;
    ///
    /// let findings = Machine::from_yaml("firstboot: v1\nfile: []\n").unwrap_err();
    /// assert_eq!(findings.to_string(), "2:1: error[unknown-key]: file: unknown key; did you mean `files`?");
    /// ```
    pub fn from_yaml(text: &str) -> Outcome<Self> {
        Self::from_document(&mut Document::yaml(text, Dialect::Firstboot)?)
    }

    /// Like [`Self::from_yaml`], for a caller that keeps the document to locate later findings.
    /// The `firstboot` key is taken out of it.
    pub fn from_document(document: &mut Document<'_>) -> Outcome<Self> {
        take_marker(document)?;
        document.read(UnknownKeys::Refuse).check(Self::validate).finish()
    }

    /// The `firstboot: v1` file for this machine.
    ///
    /// A list or mapping that code has put as a key into a [`Section`](crate::Section) is written as
    /// text; [`validate`](Self::validate) refuses such a key.
    #[expect(clippy::expect_used, reason = "every key is a scalar, and nothing else can fail")]
    pub fn to_yaml(&self) -> String {
        let mut text = format!("{MARKER}: {VERSION}\n");
        if *self != Self::default() {
            Writer::new().append(&mut text, self).expect("a machine is valid YAML");
        }
        text
    }
}

/// Checks the line that names the format, and takes it out.
pub(crate) fn take_marker(document: &mut Document<'_>) -> Result<(), Findings> {
    let message = match document.root().get(MARKER).map(|version| version.as_str()) {
        Some(Some(VERSION)) => None,
        Some(_) => Some("this release reads no such version of the format"),
        None => Some("this is not marked as a model file"),
    };
    if let Some(message) = message {
        let finding = Finding::error(code::UNKNOWN_VERSION, path![MARKER], message);
        return Err(document.locate([finding.help(format!("expected `{MARKER}: {VERSION}`"))]));
    }
    if let Value::Map(entries) = &mut document.root_mut().value {
        entries.retain(|(key, _)| key.as_str() != Some(MARKER));
    }
    Ok(())
}
