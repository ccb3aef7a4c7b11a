//! Any readable format to a machine that remembers where its parts were written.

mod format;
#[allow(dead_code, reason = "the importers that use it are on their way")]
mod jinja;
#[cfg(feature = "kubernetes")]
pub mod kubeadm;
mod origins;

use std::fmt;
use std::sync::Arc;

use bootstrap_document::yaml::Dialect;
use bootstrap_document::{Accepted, Document, Finding, Findings, Outcome, Path};
use bootstrap_model::Machine;

pub use self::format::Format;
use self::origins::Origins;
use crate::render::render_checked;
use crate::{Target, UserData};

/// How to read an input.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReadOptions {
    /// What findings call the input, such as its file's name.
    pub name: Option<Arc<str>>,
    /// The format. Without it, the input's own marker tells.
    pub format: Option<Format>,
    /// What to take from Cluster API's manifests.
    #[cfg(feature = "kubernetes")]
    pub kubeadm: kubeadm::Options,
}

impl ReadOptions {
    /// Options for an input without a name, whose marker tells its format.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets [`name`](field@Self::name).
    #[must_use]
    pub fn name(self, name: impl Into<Arc<str>>) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    /// Sets [`format`](field@Self::format).
    #[must_use]
    pub fn format(self, format: Format) -> Self {
        Self { format: Some(format), ..self }
    }

    /// Sets [`kubeadm`](field@Self::kubeadm).
    #[cfg(feature = "kubernetes")]
    #[must_use]
    pub fn kubeadm(self, kubeadm: kubeadm::Options) -> Self {
        Self { kubeadm, ..self }
    }
}

/// What an importer gives: a machine that has passed its own rules, and the way back to the text.
struct Imported<'a> {
    machine: Machine,
    document: Document<'a>,
    origins: Origins,
}

/// A machine that was read from text. What a target refuses in it points at the line that the author wrote.
///
/// ```
/// use bootstrap_convert::{Engine, Input, ReadOptions, Target};
///
/// let text = "firstboot: v1\nntp:\n  servers: [time.example.net]\n";
/// let input = Input::read(text.as_bytes(), &ReadOptions::new().name("node.yaml"))?;
/// let refusal = input.render(&Target::new(Engine::Ignition)).unwrap_err();
/// assert!(refusal.to_string().starts_with("node.yaml:2:1: error[needs-os]"));
/// # Ok::<(), bootstrap_convert::Findings>(())
/// ```
pub struct Input<'a> {
    name: Option<Arc<str>>,
    imported: Imported<'a>,
    warnings: Findings,
}

impl<'a> Input<'a> {
    /// Reads an input and applies the rules of its format and of the model.
    ///
    /// # Errors
    ///
    /// Every fault, each with its line and column.
    pub fn read(bytes: &'a [u8], options: &ReadOptions) -> Result<Self, Findings> {
        let name = options.name.clone();
        match import(bytes, options) {
            Ok(Accepted { value, warnings }) => {
                Ok(Self { warnings: named(warnings, &name), name, imported: value })
            }
            Err(findings) => Err(named(findings, &name)),
        }
    }

    /// The machine.
    pub fn machine(&self) -> &Machine {
        &self.imported.machine
    }

    /// The machine, to change in code. Findings about it then have a path, but no line.
    pub fn into_machine(self) -> Machine {
        self.imported.machine
    }

    /// What reading warned of.
    pub fn warnings(&self) -> &Findings {
        &self.warnings
    }

    /// Renders the machine for `target`. The findings include [`Self::warnings`].
    ///
    /// # Errors
    ///
    /// Everything that the target cannot do, each with its line and column.
    pub fn render(&self, target: &Target) -> Outcome<UserData> {
        match render_checked(self.machine(), target, Findings::new()) {
            Ok(Accepted { value, warnings }) => {
                Ok(Accepted { value, warnings: self.locate(warnings) })
            }
            Err(findings) => Err(self.locate(findings)),
        }
    }

    /// Turns findings about the machine into findings about the text.
    fn locate(&self, findings: Findings) -> Findings {
        let Imported { document, origins, .. } = &self.imported;
        let (about_target, about_text): (Vec<_>, Vec<_>) =
            findings.into_iter().partition(|found| found.path == Path::root());
        let traced = about_text.into_iter().map(|finding| origins.trace(finding));
        let located = document.locate(self.warnings.iter().cloned().chain(traced));
        about_target.into_iter().chain(named(located, &self.name)).collect()
    }
}

impl fmt::Debug for Input<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Input")
            .field("name", &self.name)
            .field("machine", self.machine())
            .finish_non_exhaustive()
    }
}

fn named(findings: Findings, name: &Option<Arc<str>>) -> Findings {
    let name_one = |mut finding: Finding| {
        finding.file.clone_from(name);
        finding
    };
    findings.into_iter().map(name_one).collect()
}

fn import<'a>(bytes: &'a [u8], options: &ReadOptions) -> Outcome<Imported<'a>> {
    match options.format.map_or_else(|| Format::detect(bytes), Ok)? {
        Format::Model => {
            let mut document =
                Document::yaml(bootstrap_document::text(bytes)?, Dialect::Firstboot)?;
            let read = Machine::from_document(&mut document)?;
            Ok(read.map(|machine| Imported { machine, document, origins: Origins::default() }))
        }
        #[cfg(feature = "kubernetes")]
        Format::Kubernetes => kubeadm::import(bootstrap_document::text(bytes)?, &options.kubeadm),
        other => {
            let finding = Finding::error(
                "unsupported-format",
                Path::root(),
                format!("{other} cannot be read as a machine"),
            );
            Err(finding.help("give a `firstboot: v1` file or a Cluster API manifest").into())
        }
    }
}
