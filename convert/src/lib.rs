//! Describe a Linux machine's first boot once, and render it as Ignition v3 or as cloud-config.
//!
//! Both outputs give the same machine. What a target cannot do is refused by name, never dropped.
//!
//! ```
//! use bootstrap_convert::model::{Command, File, Machine};
//! use bootstrap_convert::{Os, Target, render};
//!
//! let machine = Machine::new()
//!     .file(File::new("/etc/motd", "Managed node\n")?)
//!     .command(Command::new("greet", "cat /etc/motd")?);
//!
//! let ignition = render(&machine, &Target::for_os(Os::FEDORA_COREOS))?.value;
//! let cloud_config = render(&machine, &Target::for_os(Os::UBUNTU))?.value;
//! assert!(ignition.as_bytes().starts_with(br#"{"ignition":"#));
//! assert!(cloud_config.as_bytes().starts_with(b"#cloud-config\n"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! To start from a file, use [`Input`]. Nothing here touches files, the network, the clock or the
//! environment, and the same input always gives the same bytes.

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

#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
struct Readme;

#[cfg(doctest)]
#[doc = include_str!("../../docs/kops.md")]
struct KopsManual;
