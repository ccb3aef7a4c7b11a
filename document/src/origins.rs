//! The way back from a part of a result to the value that it was made from.

use std::collections::HashMap;

use crate::{Finding, Path};

/// Paths in a result, and the paths in the input that they came from. What is not listed has the
/// origin of the nearest listed path above it; without any, paths are the same in both.
#[derive(Clone, Debug, Default)]
pub struct Origins {
    values: HashMap<Path, Path>,
    joined: HashMap<Path, JoinedText>,
}

/// The values that a text was joined from, each with the number of its first line there.
#[derive(Clone, Debug, Default)]
pub struct JoinedText {
    pieces: Vec<(usize, Path)>,
    lines: usize,
}

impl JoinedText {
    /// Adds the value at `origin`, which has become the lines `text`.
    pub fn add(&mut self, text: &str, origin: Path) {
        self.pieces.push((self.lines, origin));
        self.lines += text.lines().count().max(1);
    }

    /// The same finding about the value that has its line.
    fn trace(&self, mut finding: Finding) -> Finding {
        let Some(mut inside) = finding.take_inside() else { return finding };
        let next = self.pieces.partition_point(|(first, _)| *first <= inside.line);
        if let Some((first, origin)) = self.pieces[..next].last() {
            let end = self.pieces.get(next).map_or(inside.lines, |(first, _)| *first);
            (inside.line, inside.lines) = (inside.line - first, end.saturating_sub(*first));
            finding.path = origin.clone();
        }
        finding.inside(inside)
    }
}

impl Origins {
    /// Notes where a part of the result came from.
    pub fn add(&mut self, in_result: Path, in_input: Path) {
        self.values.insert(in_result, in_input);
    }

    /// Notes where each line of a text of the result came from.
    #[doc(hidden)]
    pub fn add_joined(&mut self, in_result: Path, text: JoinedText) {
        if !text.pieces.is_empty() {
            self.joined.insert(in_result, text);
        }
    }

    /// These origins, for an input whose paths start at `base`.
    #[must_use]
    pub fn under(mut self, base: &Path) -> Self {
        self.values.entry(Path::root()).or_default();
        let pieces = self.joined.values_mut().flat_map(|text| &mut text.pieces);
        for origin in self.values.values_mut().chain(pieces.map(|(_, origin)| origin)) {
            *origin = base.concat(origin.segments());
        }
        self
    }

    /// The path in the input for one in the result.
    pub fn of(&self, path: &Path) -> Path {
        let steps = path.segments();
        let origin = |length: usize| {
            self.values
                .get(&Path::root().concat(&steps[..length]))
                .map(|it| it.concat(&steps[length..]))
        };
        (0..=steps.len()).rev().find_map(origin).unwrap_or_else(|| path.clone())
    }

    /// The same finding, about the input.
    pub fn trace(&self, mut finding: Finding) -> Finding {
        match self.joined.get(&finding.path).filter(|_| finding.inside.is_some()) {
            Some(text) => finding = text.trace(finding),
            None => finding.path = self.of(&finding.path),
        }
        // Once the other place has its file, its path is that of another input.
        finding.other =
            finding.other.take().map(|it| if it.file.is_some() { it } else { self.trace(it) });
        finding
    }
}
