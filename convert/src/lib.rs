#![doc = include_str!("../README.md")]

mod canonical;
#[cfg(feature = "diff")]
mod diff;
mod import;
mod inspect;
mod native;
mod outline;
mod receipt;
mod render;
mod target;

pub use bootstrap_document::{
    self as document, Accepted, Finding, Findings, InvalidValue, Outcome, Severity, code,
};
pub use {bootstrap_model as model, cloudinit_types as cloud_init, ignition_types as ignition};

pub use self::canonical::canonical_for;
#[cfg(feature = "diff")]
pub use self::diff::{Change, ChangeKind, Diff, diff};
#[cfg(feature = "kubernetes")]
pub use self::import::kubeadm;
#[cfg(feature = "schemars")]
pub use self::import::model_schema;
pub use self::import::{
    Format, Input, LocalEntry, LocalFiles, ReadOptions, Source, Values, Variable, VariableType,
    kops, validate, variables,
};
pub use self::inspect::{Envelope, Inspection, Packing, Size, inspect};
pub use self::render::UserData;
pub use self::target::{
    Afterburn, CaStore, Engine, Os, Pack, Platform, Target, TimeDaemon, Variant,
};

/// Checks `machine` and renders it for `target`.
///
/// # Errors
///
/// Everything that is wrong with the machine or that the target cannot do, each with its path.
pub fn render(machine: &model::Machine, target: &Target) -> Outcome<UserData> {
    import::render_checked(machine, target, machine.validate())
}
