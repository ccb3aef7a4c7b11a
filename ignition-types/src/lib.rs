#![doc = include_str!("../README.md")]
#![cfg_attr(docsrs, feature(doc_cfg))]

#[macro_use]
mod declare;

mod added;
mod build;
mod contents;
mod keyed;
mod merge;
mod place;
mod read;
mod resolve;
mod retarget;
mod rules;
mod spec2;
mod types;
mod values;
mod write;

pub use bootstrap_document::{
    Accepted, Finding, Findings, IntoChecked, IntoList, IntoOptional, InvalidValue, Outcome, Path,
    Position, Severity, limits,
};
pub use resolve::{NESTED_CONFIGS, NESTED_DEPTH};
pub use types::*;
pub use values::*;

/// A JSON Schema for configs of the latest spec, which has every field of the earlier ones. The
/// rules across fields are beyond it.
#[cfg(feature = "schemars")]
#[cfg_attr(docsrs, doc(cfg(feature = "schemars")))]
pub fn json_schema() -> serde_json::Value {
    schemars::schema_for!(Config).to_value()
}
