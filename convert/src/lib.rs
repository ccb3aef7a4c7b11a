#![doc = include_str!("../README.md")]

mod import;
mod native;
mod render;
mod target;

pub use bootstrap_document::{
    self as document, Accepted, Finding, Findings, InvalidValue, Outcome, Severity,
};
pub use {bootstrap_model as model, cloudinit_types as cloud_init, ignition_types as ignition};

#[cfg(feature = "kubernetes")]
pub use self::import::kubeadm;
#[cfg(feature = "schemars")]
pub use self::import::model_schema;
pub use self::import::{
    Format, Input, LocalEntry, LocalFiles, ReadOptions, Source, Values, Variable, VariableType,
    kops, validate, variables,
};
pub use self::render::{UserData, canonical_for, render};
pub use self::target::{
    Afterburn, CaStore, Engine, Os, Pack, Platform, Target, TimeDaemon, Variant,
};
