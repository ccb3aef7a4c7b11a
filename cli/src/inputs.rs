//! The files of one machine, loaded.

use std::path::Path;

use bootstrap_convert::{Findings, Input, ReadOptions, Target};

use crate::Failure;
use crate::arguments::ReadArguments;
use crate::files::Source;

/// The layers of one machine, and how to read them.
pub(crate) struct Inputs {
    /// Every file that a finding can name, the layers first.
    pub(crate) sources: Vec<Source>,
    layers: usize,
    options: ReadOptions,
}

impl Inputs {
    pub(crate) fn load(
        paths: &[impl AsRef<Path>],
        reading: &ReadArguments,
    ) -> Result<Self, Failure> {
        let all = paths.iter().map(AsRef::as_ref);
        if all.clone().filter(|path| *path == Path::new("-")).count() > 1 {
            return Err(Failure::Usage("standard input can be read only once".into()));
        }
        let sources = all.map(Source::read).collect::<Result<_, _>>()?;
        Ok(Self { sources, layers: paths.len(), options: reading.options() })
    }

    /// The merged machine.
    pub(crate) fn read(&self) -> Result<Input<'_>, Findings> {
        Input::read_layers(&self.layers(), &self.options)
    }

    /// What is wrong with the inputs, and with rendering them for `target`.
    pub(crate) fn validate(&self, target: Option<&Target>) -> Findings {
        bootstrap_convert::validate(&self.layers(), &self.options, target)
    }

    fn layers(&self) -> Vec<bootstrap_convert::Source<'_>> {
        self.sources[..self.layers].iter().map(Source::borrowed).collect()
    }
}
