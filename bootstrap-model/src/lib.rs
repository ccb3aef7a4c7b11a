#![doc = include_str!("../README.md")]
#![cfg_attr(docsrs, feature(doc_cfg))]

mod canonical;
mod feature;
#[cfg(feature = "arbitrary")]
mod generate;
mod layer;
mod machine;
#[cfg(feature = "yaml")]
mod model_file;
#[cfg(feature = "yaml")]
mod revealed;
mod rules;
#[cfg(all(feature = "schemars", feature = "yaml"))]
mod schema;
mod section;
mod setter;
mod value;

pub use bootstrap_document::{
    Accepted, Finding, Findings, IntoChecked, IntoList, IntoOptional, IntoPairs, InvalidValue,
    Outcome, Severity,
};
#[cfg(feature = "arbitrary")]
use generate::Draw;
pub use ipnet;
pub use layer::{Layer, Merged, Position, Selector};
pub use machine::*;
#[cfg(feature = "yaml")]
pub use revealed::Revealed;
#[cfg(all(feature = "schemars", feature = "yaml"))]
pub use schema::json_schema;
pub use section::{Data, Section};
pub use value::Text;
