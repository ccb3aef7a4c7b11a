//! What happens to an input before it is read: templates and their variables, patches, clusterctl's
//! substitution, and leaving values out. Nothing here knows what a format means.

#[cfg(feature = "templates")]
pub(crate) mod model_file;
pub(crate) mod patch;
pub(crate) mod skip;
mod source;
#[cfg(feature = "kubernetes")]
pub(crate) mod substitution;
pub(crate) mod variables;

use bootstrap_document::yaml::Dialect;
use bootstrap_document::{Document, Findings};

pub use self::source::Source;
pub use self::variables::{Values, Variable, VariableType};

/// Parses a patch or a file of values. YAML reads nearly all JSON, but not its surrogate pairs.
pub(crate) fn json_or_yaml(text: &str, dialect: Dialect) -> Result<Document<'_>, Findings> {
    Document::yaml(text, dialect).or_else(|as_yaml| Document::json(text).or(Err(as_yaml)))
}
