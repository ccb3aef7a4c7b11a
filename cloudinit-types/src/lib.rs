#![doc = include_str!("../README.md")]
#![cfg_attr(docsrs, feature(doc_cfg))]

#[macro_use]
mod setter;
#[macro_use]
mod form;
mod header;
mod part_kind;

mod config;
pub mod jinja;
mod merge;
mod modules;
mod names;
pub mod network;
mod rules;
mod source;
mod template;
pub mod user_data;
mod value;
mod write;

pub use bootstrap_document::yaml::WriteError;
pub use bootstrap_document::{
    Accepted, Finding, Findings, IntoOptional, InvalidValue, Outcome, Severity,
};
pub use config::CloudConfig;
pub use modules::*;
pub use setter::{Argument, Item};
pub use source::Source;
pub use user_data::validate;
pub use value::{Map, Mapping, Value};
pub use write::Jinja;

/// The JSON Schema of cloud-config, for editors and other validators.
#[cfg(feature = "schemars")]
pub fn json_schema() -> schemars::Schema {
    schemars::schema_for!(CloudConfig)
}
