//! YAML, read as its consumer reads it and written so that no consumer can misread it.

mod dialect;
mod number;
mod parse;
mod python;
mod quote;
mod write;

pub use dialect::Dialect;
pub use number::is_timestamp;
pub use python::python_base64;
pub use write::{WriteError, Writer};

use crate::{Document, Finding, Findings, Node, Path, Span, Value, code, limits, position};

/// The values and the bytes of text that parsing makes, aliases expanded, until it ends or fails. With
/// these a caller holds several texts to the [limits] on one.
pub fn expanded_size(text: &str, dialect: Dialect) -> (usize, usize) {
    let usage = parse::usage(text, dialect);
    (usage.values, usage.bytes)
}

impl<'a> Document<'a> {
    /// Parses a text that holds one YAML document. An empty text is a null document.
    pub fn yaml(text: &'a str, dialect: Dialect) -> Result<Self, Findings> {
        let mut documents = Self::yaml_stream(text, dialect)?.into_iter();
        match (documents.next(), documents.next()) {
            (Some(only), None) => Ok(only),
            (None, _) => {
                Ok(dialect.document(text, Node::new(Value::Null, Span::default()), Findings::new()))
            }
            (Some(_), Some(second)) => {
                let finding = Finding::error(
                    code::SYNTAX,
                    Path::root(),
                    "a second YAML document starts here",
                )
                .help("remove the `---` line before it");
                Err(second.locate([finding]))
            }
        }
    }

    /// Parses one YAML or JSON document. YAML reads nearly all JSON, but not its surrogate pairs.
    pub fn yaml_or_json(text: &'a str, dialect: Dialect) -> Result<Self, Findings> {
        Self::yaml(text, dialect).or_else(|as_yaml| Self::json(text).or(Err(as_yaml)))
    }

    /// Parses every document of a YAML text.
    pub fn yaml_stream(text: &'a str, dialect: Dialect) -> Result<Vec<Self>, Findings> {
        limits::check_size(text.as_bytes())?;
        parse::stream(text, dialect).map_err(|error| position::attach(text, [error]))
    }
}
