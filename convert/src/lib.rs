#![doc = include_str!("../README.md")]
#![cfg_attr(docsrs, feature(doc_cfg))]

mod check;
#[cfg(feature = "kubernetes")]
mod cluster_api;
mod import;
mod native;
mod pipeline;
mod receipt;
mod render;
mod review;
mod target;
mod template;

pub use bootstrap_document::{
    self as document, Accepted, Finding, Findings, InvalidValue, Outcome, Setting, Severity, code,
};
pub use {bootstrap_model as model, cloudinit_types as cloud_init, ignition_types as ignition};

pub use self::import::{LocalEntry, LocalFiles};
#[cfg(feature = "kubernetes")]
pub use self::pipeline::kubeadm;
#[cfg(feature = "schemars")]
pub use self::pipeline::model_schema;
pub use self::pipeline::{
    Fingerprint, Input, ReadOptions, canonical_for, fingerprint, kops, render, validate, variables,
};
pub use self::render::{InstanceId, Seed, UserData};
#[cfg(feature = "diff")]
pub use self::review::{Change, ChangeKind, Diff, diff};
pub use self::review::{Envelope, Inspection, Packing, Size, inspect};
pub use self::target::{
    Afterburn, Allowance, CaStore, Delivery, Engine, IgnitionSetup, Inventory, List, Map, Os, Pack,
    Platform, Policy, Provider, ProviderId, Release, Releases, Subvolumes, SystemUser, Target,
    Text, TimeDaemon, Variant,
};
#[cfg(feature = "schemars")]
pub use self::target::{os_schema, platform_schema};
pub use self::template::{Format, Source, Values, Variable, VariableType};
