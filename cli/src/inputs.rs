//! The files of one machine, loaded: its layers, their patches and their values.

use std::path::Path;

use bootstrap_convert::{
    Engine, Finding, Findings, Format, Input, Outcome, ReadOptions, Target, Values, Variable,
};

use crate::arguments::ReadArguments;
use crate::files::Source;
use crate::files_dir::FilesDir;
use crate::{Failure, unused};

/// The layers of one machine, and how to read them.
pub(crate) struct Inputs {
    /// Every file that a finding can name: the layers, the patches, and the files of values.
    pub(crate) sources: Vec<Source>,
    layers: usize,
    patches: usize,
    options: ReadOptions,
    /// What is wrong with the files of values.
    faults: Option<Findings>,
}

impl Inputs {
    pub(crate) fn load(
        paths: &[impl AsRef<Path>],
        reading: &ReadArguments,
    ) -> Result<Self, Failure> {
        let others = reading.patch.iter().chain(&reading.vars).map(AsRef::as_ref);
        let all = paths.iter().map(AsRef::as_ref).chain(others);
        if all.clone().filter(|path| *path == Path::new("-")).count() > 1 {
            return Err(Failure::Usage {
                what: "standard input can be read only once",
                help: "give the others as files",
            });
        }
        // The parser's own message would repeat the argument, which may be a secret.
        if reading.var.iter().any(|pair| pair.find('=').is_none_or(|at| at == 0)) {
            return Err(Failure::Usage {
                what: "`--var` takes NAME=VALUE",
                help: "for a file of values, use `--vars`",
            });
        }
        let mut options = reading.options()?;
        let sources: Vec<_> = all.map(Source::read).collect::<Result<_, _>>()?;
        let (layers, patches) = (paths.len(), reading.patch.len());
        if let Some(folder) = &reading.files_dir {
            options = options.files(FilesDir::open(folder)?);
        }
        let values = values(&sources[layers + patches..], &reading.var);
        let faults = values.map(|values| options.values = values).err();
        Ok(Self { sources, layers, patches, options, faults })
    }

    /// The merged machine.
    pub(crate) fn read(&self) -> Result<Input<'_>, Findings> {
        Input::read_layers(&self.layers(), self.options()?)
    }

    /// Likewise, but its errors include what `target` refuses.
    pub(crate) fn read_for(&self, target: &Target) -> Result<Input<'_>, Findings> {
        Input::read_for(&self.layers(), self.options()?, target)
    }

    pub(crate) fn variables(&self) -> Outcome<Vec<Variable>> {
        bootstrap_convert::variables(&self.layers(), self.options()?)
    }

    /// The engine that reads the last input as it stands, or else an earlier one.
    pub(crate) fn engine(&self) -> Option<Engine> {
        self.engines().next_back()
    }

    /// Likewise, unless another input is for the other engine.
    pub(crate) fn only_engine(&self) -> Option<Engine> {
        self.engine().filter(|&last| self.engines().all(|engine| engine == last))
    }

    fn engines(&self) -> impl DoubleEndedIterator<Item = Engine> {
        self.formats().into_iter().filter_map(|format| format?.engine())
    }

    fn formats(&self) -> Vec<Option<Format>> {
        self.options.formats_of(&self.layers())
    }

    /// Whether an input has one of these formats. One of no known format may be meant to.
    pub(crate) fn has(&self, formats: &[Format]) -> bool {
        self.formats().iter().any(|format| format.is_none_or(|it| formats.contains(&it)))
    }

    /// Likewise for the first input, which is the one that patches are for.
    pub(crate) fn first_has(&self, formats: &[Format]) -> bool {
        self.formats().first().is_some_and(|format| format.is_none_or(|it| formats.contains(&it)))
    }

    /// The warnings for options of reading that are for no format among the inputs.
    pub(crate) fn unused(&self, reading: &ReadArguments) -> Vec<Finding> {
        let for_butane = [("--files-dir", reading.files_dir.is_some())];
        let without = [
            unused::warning(&reading.for_manifests(), "without a Cluster API manifest")
                .filter(|_| !self.has(&[Format::Kubernetes])),
            unused::warning(&for_butane, "without a Butane config")
                .filter(|_| !self.has(&[Format::Butane])),
        ];
        self.unused_from().into_iter().chain(without.into_iter().flatten()).collect()
    }

    pub(crate) fn unused_from(&self) -> Option<Finding> {
        let from = [("--from", self.options.format.is_some() && self.layers > 1)];
        unused::warning(&from, "on several inputs that each have a marker")
            .filter(|_| ReadOptions::new().formats_of(&self.layers()).iter().all(Option::is_some))
    }

    pub(crate) fn options(&self) -> Result<&ReadOptions, Findings> {
        self.faults.clone().map_or(Ok(&self.options), Err)
    }

    /// What is wrong with the inputs, and with rendering them for `target`.
    pub(crate) fn validate(&self, target: Option<&Target>) -> Findings {
        self.options().map_or_else(
            |faults| faults,
            |options| bootstrap_convert::validate(&self.layers(), options, target),
        )
    }

    /// The inputs, with the patches on the first.
    pub(crate) fn layers(&self) -> Vec<bootstrap_convert::Source<'_>> {
        let mut sources = self.sources.iter().map(Source::borrowed);
        let mut layers: Vec<_> = sources.by_ref().take(self.layers).collect();
        if let Some(first) = layers.first_mut() {
            *first =
                sources.take(self.patches).fold(first.clone(), bootstrap_convert::Source::patch);
        }
        layers
    }
}

/// Nothing without either option, so that manifests are then left as they are.
fn values(files: &[Source], pairs: &[String]) -> Result<Option<Values>, Findings> {
    let from_files =
        files.iter().try_fold(Values::new(), |values, file| values.read(&file.borrowed()))?;
    let all = pairs
        .iter()
        .filter_map(|pair| pair.split_once('='))
        .fold(from_files, |values, (name, value)| values.set(name, value));
    Ok(Some(all).filter(|_| !files.is_empty() || !pairs.is_empty()))
}
