//! Several partial machines to one, with nothing lost.

#[cfg(feature = "yaml")]
pub(crate) mod file;
mod list;
mod merge;
mod selector;
pub(crate) mod spellings;
mod walk;

use std::collections::{HashMap, HashSet};

use bootstrap_document::{Finding, Origins, Outcome, Path};
use serde::Deserialize;

pub(crate) use self::list::Entry;
pub(crate) use self::merge::{Choice, Merge, merge_by_field};
pub use self::selector::Selector;
pub(crate) use self::walk::{LayerPart, Merger, Strategy, not_overridden};
use crate::machine::concepts;
use crate::rules;
use crate::setter::setters;
use crate::{CommandName, IntoChecked, InvalidValue, Machine};

/// A machine that adds to earlier ones, and what it says about them.
///
/// Entries merge by their path or name, and lists and commands add up. Two layers that set one thing
/// differently are an error, unless the later one [replaces](Self::replace) it or
/// [overrides](Self::overriding) all.
///
/// ```
/// use bootstrap_model::{Command, File, Layer, Machine, Position};
///
/// let base = Machine::new()
///     .file(File::new("/etc/motd", "Welcome\n")?)
///     .command(Command::new("join", "join-cluster")?);
/// let ci = Machine::new()
///     .file(File::new("/etc/motd", "Test node\n")?)
///     .command(Command::new("fetch", "fetch-artifacts")?);
/// assert!(Machine::merge([base.clone(), ci.clone()]).is_err());
///
/// let ci = Layer::new(ci).replace("files[/etc/motd]")?.position("fetch", Position::First)?;
/// let machine = Machine::merge([base.into(), ci])?.value;
/// assert_eq!(machine.commands[0].name.as_str(), "fetch");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Layer {
    /// What the layer adds. It need not pass the model's rules by itself.
    pub machine: Machine,
    /// What it gives anew, in place of what earlier layers say.
    pub replace: Vec<Selector>,
    /// What it takes out of earlier layers, which must have it.
    pub remove: Vec<Selector>,
    /// Whether each of its values takes the place of an earlier one that differs. Lists still add up.
    pub overrides: bool,
    pub(crate) positions: HashMap<String, Position>,
    /// For a file, the path of every value that it gives. Only so does `false` differ from absent.
    pub(crate) written: Option<HashSet<Path>>,
    /// Whether a required value was not written, and is left to earlier layers.
    pub(crate) has_stand_ins: bool,
}

/// Where a layer's command goes among those of earlier layers. Commands of one layer that ask for
/// the same place keep their order.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Position {
    /// Before all of them.
    First,
    /// After all of them, where a new command goes anyway.
    Last,
    /// Just before this one.
    Before(CommandName),
    /// Just after this one.
    After(CommandName),
}

impl Layer {
    /// What a conflict's remedy says to replace.
    #[doc(hidden)]
    pub fn selector_in(conflict: &Finding) -> Option<&str> {
        let [before, after] = walk::REPLACE_HELP;
        conflict.help.as_deref()?.strip_prefix(before)?.strip_suffix(after)
    }

    /// A layer that only adds. A field that has its default value says nothing.
    pub fn new(machine: Machine) -> Self {
        Self { machine, ..Self::default() }
    }

    setters! {
        check_add replace(Selector);
        check_add remove(Selector);
    }

    /// Sets [`overrides`](field@Self::overrides).
    #[must_use]
    pub fn overriding(self) -> Self {
        Self { overrides: true, ..self }
    }

    /// Says where this layer's command of that name goes.
    pub fn position(
        mut self,
        command: impl IntoChecked<CommandName>,
        position: Position,
    ) -> Result<Self, InvalidValue> {
        let name = command.into_checked()?;
        let is_known = self.machine.commands.iter().any(|command| command.name == name);
        InvalidValue::unless(is_known, "expected the name of one of this layer's commands")?;
        self.positions.insert(name.into(), position);
        Ok(self)
    }
}

impl From<Machine> for Layer {
    fn from(machine: Machine) -> Self {
        Self::new(machine)
    }
}

impl From<&Machine> for Layer {
    fn from(machine: &Machine) -> Self {
        Self::new(machine.clone())
    }
}

impl From<&Self> for Layer {
    fn from(layer: &Self) -> Self {
        layer.clone()
    }
}

/// The machine of several layers, and where its parts came from.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Merged {
    /// The result, which has passed the model's rules.
    pub machine: Machine,
    /// From paths in the machine to paths that start with the number of a layer: `1.files.0`.
    pub origins: Origins,
}

impl Merged {
    /// Like [`Machine::merge`], for a caller that wants to trace later findings.
    ///
    /// # Errors
    ///
    /// As for [`Machine::merge`].
    pub fn new(layers: &[Layer]) -> Outcome<Self> {
        let (machine, origins, mut findings) = walk::layers(layers);
        concepts::check_layers(layers, &machine, &mut findings);
        findings.extend(rules::check(&machine).into_iter().map(|found| origins.trace(found)));
        findings.conclude(Self { machine, origins })
    }
}

impl Machine {
    /// Merges machines or [layers](Layer) in this order, and applies the model's rules to the result.
    ///
    /// # Errors
    ///
    /// Every conflict and every fault of the result. A path starts with the number of its layer,
    /// from 0: `1.files.0.content`.
    pub fn merge(layers: impl IntoIterator<Item: Into<Layer>>) -> Outcome<Self> {
        let layers: Vec<_> = layers.into_iter().map(Into::into).collect();
        Ok(Merged::new(&layers)?.map(|merged| merged.machine))
    }
}
