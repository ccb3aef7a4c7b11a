//! The values that a caller gives to variables.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use bootstrap_document::yaml::Dialect;
use bootstrap_document::{Document, Finding, Findings, Node, Span, UnknownKeys, Value};
use serde::de::IgnoredAny;
use serde_json::Value as Json;

use crate::Source;

/// Values for the variables of templates and manifests. Of two for one name, the later counts.
///
/// ```
/// use bootstrap_convert::{Source, Values};
///
/// let values = Values::new()
///     .read(&Source::new("site.yaml", "domain: example.net\nservers: [a, b]\n"))?
///     .set("gpu", true);
/// # Ok::<(), bootstrap_convert::Findings>(())
/// ```
#[derive(Clone, Default)]
pub struct Values(pub(crate) BTreeMap<String, Given>);

/// One value, and the file that gave it.
#[derive(Clone)]
pub(crate) struct Given {
    pub(crate) value: Json,
    written: Option<(Arc<File>, Span)>,
}

struct File {
    name: Option<Arc<str>>,
    text: String,
}

impl Values {
    /// No values.
    pub fn new() -> Self {
        Self::default()
    }

    /// Gives one value. Text for a variable of another type is read as YAML: `3`, `true`, `[a, b]`.
    #[must_use]
    pub fn set(mut self, name: impl Into<String>, value: impl Into<Json>) -> Self {
        self.0.insert(name.into(), Given { value: value.into(), written: None });
        self
    }

    /// Gives the values of a YAML or JSON mapping from names to values.
    ///
    /// # Errors
    ///
    /// If it is no such mapping.
    pub fn read(mut self, source: &Source<'_>) -> Result<Self, Findings> {
        let read = |text| {
            let document = Document::yaml_or_json(text, Dialect::Firstboot)?;
            document.read::<BTreeMap<String, IgnoredAny>>(UnknownKeys::Refuse).finish()?;
            Ok(document)
        };
        let document =
            bootstrap_document::text(source.bytes).and_then(read).map_err(|it| source.claim(it))?;
        let file = Arc::new(File { name: source.name.clone(), text: document.text().into() });
        self.0.extend(document.root().entries().iter().map(|(name, value)| {
            let given = Given { value: as_typed(value), written: Some((file.clone(), name.span)) };
            (name.key_text().into_owned(), given)
        }));
        Ok(self)
    }
}

impl Given {
    pub(crate) fn is_from_file(&self) -> bool {
        self.written.is_some()
    }

    /// Points a finding at the line that gave this value, if a file did.
    pub(crate) fn locate(&self, mut finding: Finding) -> Findings {
        let Some((file, span)) = &self.written else { return finding.into() };
        finding.file.clone_from(&file.name);
        bootstrap_document::locate(&file.text, [finding.at(*span)])
    }
}

/// Only the names, since any value may be a secret.
impl fmt::Debug for Values {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.0.keys()).finish()
    }
}

/// A node's value. A number that would be printed differently, such as `1.10`, stays text.
pub(crate) fn as_typed(node: &Node<'_>) -> Json {
    // Inside a list or map no declaration says what `False` is, and as text it would count as true.
    let inner = |node: &Node<'_>| match node.value {
        Value::Bool(value) => value.into(),
        _ => as_typed(node),
    };
    let value = match &node.value {
        Value::Null => return Json::Null,
        Value::List(items) => return items.iter().map(inner).collect(),
        Value::Map(entries) => {
            return entries.iter().map(|(key, value)| (key.key_text(), inner(value))).collect();
        }
        Value::Bool(value) => Some(Json::from(*value)),
        Value::Integer(value) => i64::try_from(*value).ok().map(Json::from),
        Value::Float(value) => Some(Json::from(*value)),
        Value::String(_) | Value::Bytes(_) | Value::Timestamp(_) => None,
    };
    let keeps_spelling =
        |value: &Json| node.bare.is_none() || node.bare == Some(&value.to_string());
    value.filter(keeps_spelling).unwrap_or_else(|| node.key_text().into())
}

/// Text as the YAML that it spells.
#[cfg(feature = "templates")]
pub(crate) fn parse(text: &str) -> Option<Json> {
    let document = Document::yaml(text, Dialect::Firstboot).ok()?;
    document.read::<IgnoredAny>(UnknownKeys::Refuse).finish().ok()?;
    Some(match document.root().value {
        Value::Bool(value) => value.into(),
        Value::Float(value) => value.into(),
        _ => as_typed(document.root()),
    })
}
