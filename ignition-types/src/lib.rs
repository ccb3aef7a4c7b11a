//! Typed Ignition configs, specs 3.0 to 3.6.

#[macro_use]
mod declare;
mod contents;
mod types;
mod values;

pub use bootstrap_document::{Accepted, Finding, Findings, InvalidValue, Outcome, Severity};
pub use types::*;
pub use values::*;
