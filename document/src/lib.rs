#![doc = include_str!("../README.md")]
#![cfg_attr(docsrs, feature(doc_cfg))]

mod argument;
mod case;
mod checked;
pub mod code;
mod document;
mod finding;
mod findings;
mod form;
mod from_value;
#[cfg(feature = "gzip")]
pub mod gzip;
#[doc(hidden)]
pub mod inside;
mod json;
pub mod limits;
pub mod mode;
mod node;
mod origins;
mod path;
mod position;
mod setting;
mod stored;
mod suggest;
mod summary;
mod tree;
mod typed;
#[doc(hidden)]
pub mod walk;
#[cfg(feature = "yaml")]
pub mod yaml;

pub use argument::{IntoChecked, IntoList, IntoOptional, IntoPairs};
pub use case::camel_case;
pub use checked::InvalidValue;
pub use document::{Document, text};
pub use finding::{Details, Finding, Severity};
pub use findings::{Accepted, Findings, Outcome, map_findings};
pub use form::Form;
pub use json::read_direct;
pub use node::{Node, Span, Value};
#[doc(hidden)]
pub use origins::JoinedText;
pub use origins::Origins;
pub use path::{Path, Segment};
pub use position::{Position, attach as locate, without_bom};
pub use setting::Setting;
pub use suggest::did_you_mean;
pub use typed::{Reading, TIMESTAMP, UnknownKeys};
