//! An input, with its name and with what its reader allows it.

use std::fmt;
use std::sync::Arc;

use bootstrap_document::{Document, Finding, Findings, Outcome, map_findings};
use bootstrap_model::{Layer, Machine, Part};
use cloudinit_types::CloudConfig;
use ignition_types::Config;

use super::restrictions::{Restrictions, Rule};
use super::{Format, patch};

/// One input: a text, or a value that was built in code. Findings call it by its name.
///
/// This joins a provider's own machine with a snippet that a tenant wrote.
///
/// ```
/// use bootstrap_convert::model::{Command, Machine};
/// use bootstrap_convert::{Format, Input, ReadOptions, Source};
///
/// let node = Machine::new().command(Command::new("join", "join-cluster")?);
/// let sources = [
///     Source::machine("provider", &node),
///     Source::new("spec.userData", "timezone: UTC\nruncmd: [reboot]\n")
///         .format(Format::CloudConfig)
///         .forbid(["runcmd", "bootcmd"]),
/// ];
/// let refusal = Input::read_layers(&sources, &ReadOptions::new()).unwrap_err();
/// assert!(refusal.to_string().starts_with("spec.userData:2:1: error[forbidden]: runcmd: "));
/// # Ok::<(), bootstrap_convert::InvalidValue>(())
/// ```
#[derive(Clone)]
pub struct Source<'a> {
    pub(crate) name: Option<Arc<str>>,
    /// Empty if there is a value.
    pub(crate) bytes: &'a [u8],
    pub(crate) value: Option<Arc<Value>>,
    pub(crate) patches: Vec<Source<'a>>,
    pub(crate) format: Option<Format>,
    pub(crate) restrictions: Restrictions,
    pub(crate) overrides: bool,
    /// The MIME types of its parts that other programs read.
    pub(crate) part_types: Vec<String>,
    /// Whether a later layer has commands, which cannot follow scripts that stay cloud-init's own.
    pub(crate) is_followed: bool,
}

/// An input that has no text.
pub(crate) enum Value {
    Layer(Box<Layer>),
    /// The tree of an engine's config, unless that is past a limit.
    Config(Format, Result<Document<'static>, Finding>),
}

impl<'a> Source<'a> {
    /// These bytes or this text, under a name such as that of its file.
    pub fn new(name: impl AsRef<str>, bytes: &'a (impl AsRef<[u8]> + ?Sized)) -> Self {
        Self::of_text(Some(name.as_ref().into()), bytes.as_ref())
    }

    /// A [`Machine`], or a [`Layer`] that also replaces, removes or places something. Findings about
    /// it have a path, and no line.
    pub fn machine(name: impl AsRef<str>, machine: impl Into<Layer>) -> Self {
        Self::of_value(name, Value::Layer(Box::new(machine.into())))
    }

    /// A cloud-config, which is read like its text. Its strings are never taken for Jinja.
    pub fn cloud_config(name: impl AsRef<str>, config: &CloudConfig) -> Self {
        Self::of_value(name, Value::Config(Format::CloudInit, Document::of(config)))
    }

    /// An Ignition config, which is read like its text.
    pub fn ignition(name: impl AsRef<str>, config: &Config) -> Self {
        Self::of_value(name, Value::Config(Format::Ignition, Document::of(config)))
    }

    /// A MIME part for another program than cloud-init, which keeps its place among the parts of the
    /// other inputs. Ignition has no parts, and refuses it.
    ///
    /// ```
    /// use bootstrap_convert::{Input, Os, ReadOptions, Source, Target};
    ///
    /// let part = Source::part("nodeadm", "application/node.eks.aws", "kind: NodeConfig\n");
    /// let input = Input::read_layers(&[part], &ReadOptions::new())?;
    /// let rendered = input.render(&Target::for_os(Os::AMAZON_LINUX))?;
    /// assert!(rendered.warnings.is_empty());
    /// assert!(rendered.value.as_bytes().starts_with(b"Content-Type: multipart/mixed"));
    /// # Ok::<(), bootstrap_convert::Findings>(())
    /// ```
    pub fn part(
        name: impl AsRef<str>,
        mime_type: impl Into<String>,
        content: impl AsRef<[u8]>,
    ) -> Self {
        let (mut part, mut machine) = (Part::new(content.as_ref()), Machine::new());
        part.kind = Some(mime_type.into());
        machine.native.parts.push(part);
        Self::machine(name, machine)
    }

    pub(crate) fn of_text(name: Option<Arc<str>>, bytes: &'a [u8]) -> Self {
        Self {
            name,
            bytes,
            value: None,
            patches: Vec::new(),
            format: None,
            restrictions: Restrictions::default(),
            overrides: false,
            part_types: Vec::new(),
            is_followed: false,
        }
    }

    fn of_value(name: impl AsRef<str>, value: Value) -> Self {
        Self { value: Some(Arc::new(value)), ..Self::new(name, "") }
    }

    /// Adds an RFC 6902 patch in JSON or YAML, which applies before the input is read; for
    /// manifests, to the chosen object. Adding at `/0` or `/-` of an absent list creates it.
    ///
    /// ```
    /// use bootstrap_convert::{Input, ReadOptions, Source};
    ///
    /// let patch = Source::new("patch.yaml", "- {op: add, path: /files/-, value: {path: /etc/ci}}");
    /// let node = Source::new("node.yaml", "firstboot: v1").patch(patch);
    /// assert_eq!(Input::read_layers(&[node], &ReadOptions::new())?.machine().files.len(), 1);
    /// # Ok::<(), bootstrap_convert::Findings>(())
    /// ```
    #[must_use]
    pub fn patch(mut self, patch: Self) -> Self {
        self.patches.push(patch);
        self
    }

    /// Says which format the text has. One that is marked as another is refused, and a blank one adds nothing.
    ///
    /// A cloud-config then needs no `#cloud-config`, and a model file no `firstboot: v1`. Ignition and
    /// Butane still need their version, which decides what their keys mean.
    #[must_use]
    pub fn format(self, format: Format) -> Self {
        Self { format: Some(format), ..self }
    }

    /// Refuses the input if it has any of these keys.
    ///
    /// A key is a path in the input's own format, in which `*` stands for any item or key: `runcmd`,
    /// `users.*.sudo`, `storage.disks`. Case, `_` and `-` do not count. Whatever could bring a key in
    /// unseen is refused too, such as an `#include` or an Ignition config's children.
    #[must_use]
    pub fn forbid(mut self, keys: impl IntoIterator<Item: AsRef<str>>) -> Self {
        self.restrictions.add(keys, Rule::Forbid);
        self
    }

    /// Like [`Self::forbid`], but the input is read without these keys, with a warning for each that it has.
    #[must_use]
    pub fn leave_out(mut self, keys: impl IntoIterator<Item: AsRef<str>>) -> Self {
        self.restrictions.add(keys, Rule::LeaveOut);
        self
    }

    /// Lets the input's values take the place of those that earlier layers set differently, where there
    /// would be a conflict. Lists and commands still add up.
    ///
    /// ```
    /// use bootstrap_convert::model::Machine;
    /// use bootstrap_convert::{Input, ReadOptions, Source};
    ///
    /// let data = Source::new("data", "#cloud-config\nhostname: template\n");
    /// let name = Source::machine("name", Machine::new().hostname("node-7")?).overriding();
    /// let input = Input::read_layers(&[data, name], &ReadOptions::new())?;
    /// assert_eq!(input.machine().hostname.as_deref(), Some("node-7"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    pub fn overriding(self) -> Self {
        Self { overrides: true, ..self }
    }

    /// Whether an engine would make of the bytes what is read from them.
    pub(crate) fn is_as_written(&self) -> bool {
        self.value.is_none() && self.patches.is_empty() && self.restrictions.is_empty()
    }

    /// Gives the findings that name no file this input's name, or that of the patch that they are about.
    pub(crate) fn claim(&self, findings: Findings) -> Findings {
        patch::claim(self, findings).map(|mut finding| {
            if finding.file.is_some() {
                return finding;
            }
            finding.file.clone_from(&self.name);
            if self.value.is_some() { finding.unplaced() } else { finding }
        })
    }

    /// Like [`Self::claim`], for errors and warnings alike.
    pub(crate) fn claim_all<T>(&self, outcome: Outcome<T>) -> Outcome<T> {
        map_findings(outcome, |findings| self.claim(findings))
    }
}

/// Only the name and the size, since any input may hold a secret.
impl fmt::Debug for Source<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.value {
            Some(_) => write!(f, "Source({:?}, a value)", self.name),
            None => write!(f, "Source({:?}, {} bytes)", self.name, self.bytes.len()),
        }
    }
}
