//! Any readable format to a machine that remembers where its parts were written.
//!
//! An importer takes bytes and a [`Context`], and gives an [`Imported`]. It knows nothing of other
//! layers, variables or patches.

mod butane;
mod carry;
mod cloud_disks;
mod cloud_init;
mod draft;
mod entry;
mod format;
mod helpers;
mod ignition;
mod input;
mod jinja;
pub mod kops;
#[cfg(feature = "kubernetes")]
pub mod kubeadm;
mod layers;
mod local;
#[cfg(feature = "kubernetes")]
mod manifests;
mod model;
mod options;
mod order;
mod origins;
#[cfg(feature = "diff")]
mod pair;
mod patch;
mod receipt;
mod skip;
#[cfg(feature = "kubernetes")]
mod substitution;
#[cfg(feature = "templates")]
mod template;
mod validate;
mod variables;

use bootstrap_document::yaml::Dialect;
use bootstrap_document::{Document, Finding, Findings, Outcome, Path, code};
use bootstrap_model::Machine;

pub(crate) use self::carry::{carry, render_checked};
pub use self::format::Format;
pub use self::input::Input;
#[cfg(feature = "diff")]
pub(crate) use self::input::completed;
pub(crate) use self::layers::format_of;
pub use self::local::{LocalEntry, LocalFiles};
#[cfg(feature = "schemars")]
pub use self::model::model_schema;
pub use self::options::{ReadOptions, Source};
use self::origins::{Locator, Origins};
#[cfg(feature = "diff")]
pub(crate) use self::pair::{Side, read_pair};
pub(crate) use self::receipt::Verdict;
pub use self::validate::validate;
pub use self::variables::{Values, Variable, VariableType, variables};

/// What an importer is told besides its bytes.
#[derive(Clone, Copy)]
struct Context<'c> {
    options: &'c ReadOptions,
    /// The input's name. Findings that have no `file` get it afterwards.
    name: Option<&'c std::sync::Arc<str>>,
    #[cfg_attr(not(feature = "kubernetes"), expect(dead_code))]
    is_alone: bool,
    skips: &'c skip::Skips<'c>,
}

#[cfg(feature = "kubernetes")]
impl Context<'_> {
    /// The model's rules, which an importer reports along with its own findings. One of several
    /// layers need not pass them: they are applied to the merged machine.
    fn check(&self, machine: &Machine) -> Findings {
        if self.is_alone { machine.validate() } else { Findings::new() }
    }
}

/// What an importer gives: a machine that has passed the model's rules if it is alone, and the way back to the text.
struct Imported<'a> {
    machine: Machine,
    /// From paths in the machine to paths in the input.
    origins: Origins,
    /// From paths in the input to lines. A [`Document`] converts to one.
    locator: Locator<'a>,
    /// What the input's receipt is worth, if it has one.
    receipt: Option<Verdict>,
}

impl<'a> Imported<'a> {
    /// Joins what a conversion gave, if it took place, and what reading had found.
    fn conclude(
        converted: Option<(Machine, Origins, Findings)>,
        found: Findings,
        locator: Locator<'a>,
    ) -> Outcome<Self> {
        let Some((machine, origins, more)) = converted else {
            return Err(locator.locate(found.into_iter().collect()));
        };
        let findings = locator.locate(found.into_iter().chain(more).collect());
        findings.conclude(Self { machine, origins, locator, receipt: None })
    }
}

/// Imports anything but model files and manifests, which [`layers`] reads itself.
fn import<'a>(format: Format, bytes: &'a [u8], context: Context<'_>) -> Outcome<Imported<'a>> {
    match format {
        Format::CloudInit => cloud_init::import(bytes, context),
        Format::Ignition => ignition::import(bytes, context),
        Format::Butane => butane::import(bytes, context),
        _ => {
            let message = format!("{format} needs the `kubernetes` feature");
            Err(Finding::error(code::UNSUPPORTED_FORMAT, Path::root(), message).into())
        }
    }
}

/// Parses a patch or a file of values. YAML reads nearly all JSON, but not its surrogate pairs.
fn json_or_yaml(text: &str, dialect: Dialect) -> Result<Document<'_>, Findings> {
    Document::yaml(text, dialect).or_else(|as_yaml| Document::json(text).or(Err(as_yaml)))
}
