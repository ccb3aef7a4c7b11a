//! Text to a tree with positions and back, and findings that point into it.
//!
//! A [`Document`] is parsed JSON or YAML. [`Document::read`] runs ordinary serde derives over it
//! and goes on after an error, so one run reports every mistake with its path, line and column.
//!
//! ```
//! use bootstrap_document::{Document, UnknownKeys};
//!
//! #[derive(Debug, serde::Deserialize)]
//! struct Server {
//!     host: String,
//!     port: u16,
//! }
//!
//! let document = Document::json(r#"[{"host": 1, "port": 22}, {"host": "b", "prot": 22}]"#)?;
//! let findings = document.read::<Vec<Server>>(UnknownKeys::Refuse).finish().unwrap_err();
//! let paths: Vec<_> = findings.iter().map(|finding| finding.path.to_string()).collect();
//! assert_eq!(paths, ["0.host", "1", "1.prot"]);
//! # Ok::<(), bootstrap_document::Findings>(())
//! ```

mod checked;
mod document;
mod finding;
mod findings;
#[cfg(feature = "gzip")]
pub mod gzip;
mod json;
pub mod limits;
mod node;
mod origins;
mod path;
mod position;
mod suggest;
mod tree;
mod typed;
#[cfg(feature = "yaml")]
pub mod yaml;

pub use checked::InvalidValue;
pub use document::{Document, text};
pub use finding::{Details, Finding, Severity};
pub use findings::{Accepted, Findings, Outcome};
pub use json::read_direct;
pub use node::{Node, Span, Value};
pub use origins::Origins;
pub use path::{Path, Segment};
pub use position::{Position, attach as locate};
pub use suggest::did_you_mean;
pub use typed::{Reading, TIMESTAMP, UnknownKeys};
