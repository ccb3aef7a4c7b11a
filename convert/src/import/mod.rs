//! Any readable format to a machine that remembers where its parts were written.
//!
//! An importer takes bytes and a [`Context`], and gives an [`Imported`]. It knows nothing of other
//! layers, variables or patches.

#[allow(dead_code, reason = "the importers that use it are on their way")]
mod cloud_disks;
mod format;
mod input;
#[allow(dead_code, reason = "the importers that use it are on their way")]
mod jinja;
#[cfg(feature = "kubernetes")]
pub mod kubeadm;
mod layers;
#[cfg(feature = "kubernetes")]
mod manifests;
mod model;
mod options;
mod origins;
mod patch;
#[cfg(feature = "kubernetes")]
mod substitution;
#[cfg(feature = "templates")]
mod template;
mod validate;
mod variables;

use bootstrap_document::yaml::Dialect;
use bootstrap_document::{Document, Finding, Findings, Outcome, Path};
use bootstrap_model::Machine;

pub use self::format::Format;
pub use self::input::Input;
pub use self::options::{ReadOptions, Source};
use self::origins::{Locator, Origins};
pub use self::validate::validate;
pub use self::variables::{Values, Variable, VariableType, variables};

/// What an importer is told besides its bytes.
#[derive(Clone, Copy)]
struct Context<'c> {
    #[allow(dead_code, reason = "which importers have options depends on the features")]
    options: &'c ReadOptions,
    /// The input's name. Findings that have no `file` get it afterwards.
    #[allow(dead_code, reason = "only an importer of several texts names them itself")]
    name: Option<&'c std::sync::Arc<str>>,
    is_alone: bool,
}

impl Context<'_> {
    /// The model's rules, which an importer reports along with its own findings. One of several
    /// layers need not pass them: they are applied to the merged machine.
    fn check(&self, machine: &Machine) -> Findings {
        if self.is_alone { machine.validate() } else { Findings::new() }
    }
}

/// What an importer gives: a machine that has passed [`Context::check`], and the way back to the text.
struct Imported<'a> {
    machine: Machine,
    /// From paths in the machine to paths in the input.
    origins: Origins,
    /// From paths in the input to lines. A [`Document`] converts to one.
    locator: Locator<'a>,
}

/// Imports anything but model files and manifests, which [`layers`] reads itself.
fn import<'a>(format: Format, _bytes: &'a [u8], _context: Context<'_>) -> Outcome<Imported<'a>> {
    let message = format!("{format} cannot be read as a machine");
    let finding = Finding::error("unsupported-format", Path::root(), message);
    Err(finding.help("give a `firstboot: v1` file or a Cluster API manifest").into())
}

/// Parses a patch or a file of values. YAML reads nearly all JSON, but not its surrogate pairs.
fn json_or_yaml(text: &str, dialect: Dialect) -> Result<Document<'_>, Findings> {
    Document::yaml(text, dialect).or_else(|as_yaml| Document::json(text).or(Err(as_yaml)))
}
