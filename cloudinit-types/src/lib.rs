//! Typed cloud-config.
#![allow(dead_code)]

#[macro_use]
mod form;

mod config;
pub mod jinja;
mod modules;
mod value;
mod write;

pub use bootstrap_document::yaml::WriteError;
pub use bootstrap_document::{Accepted, Finding, Findings, InvalidValue, Outcome, Severity};
pub use config::CloudConfig;
pub use modules::*;
pub use value::{Map, Mapping, Value};
pub use write::Jinja;
