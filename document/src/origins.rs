//! The way back from a part of a result to the value that it was made from.

use std::collections::HashMap;

use crate::{Finding, Path};

/// Paths in a result, and the paths in the input that they came from. What is not listed has the
/// origin of the nearest listed path above it; without any, paths are the same in both.
#[derive(Clone, Debug, Default)]
pub struct Origins(HashMap<Path, Path>);

impl Origins {
    /// Notes where a part of the result came from.
    pub fn add(&mut self, in_result: Path, in_input: Path) {
        self.0.insert(in_result, in_input);
    }

    /// These origins, for an input whose paths start at `base`.
    #[must_use]
    pub fn under(mut self, base: &Path) -> Self {
        self.0.entry(Path::root()).or_default();
        self.0.values_mut().for_each(|origin| *origin = base.concat(origin.segments()));
        self
    }

    /// The path in the input for one in the result.
    pub fn of(&self, path: &Path) -> Path {
        let steps = path.segments();
        let origin = |length: usize| {
            self.0.get(&Path::root().concat(&steps[..length])).map(|it| it.concat(&steps[length..]))
        };
        (0..=steps.len()).rev().find_map(origin).unwrap_or_else(|| path.clone())
    }

    /// The same finding, about the input.
    pub fn trace(&self, mut finding: Finding) -> Finding {
        finding.path = self.of(&finding.path);
        // Once the other place has its file, its path is that of another input.
        finding.other =
            finding.other.take().map(|it| if it.file.is_some() { it } else { self.trace(it) });
        finding
    }
}
