//! The walk over all layers at once. Each value is visited once, so the time is linear.

use std::cell::Cell;
use std::collections::HashMap;

use bootstrap_document::{
    Finding, Findings, Origins, Path, Segment, camel_case, code, limits, path,
};

use super::{Layer, Selector};
use crate::{Device, Machine};

/// How the values that several layers give for one thing become one.
pub(super) trait Merge: Clone {
    /// Whether the value says anything.
    fn is_set(&self) -> bool;

    /// Nothing, if a required value is missing.
    fn combine(parts: &[Part<'_, Self>], merger: &mut Merger) -> Option<Self>;
}

/// What one layer says of one thing.
pub(super) struct Part<'l, T> {
    pub(super) layer: &'l Layer,
    /// Nothing, if the layer only removes something here.
    pub(super) value: Option<&'l T>,
    /// The layer's number, and then the path within it.
    pub(super) at: Path,
    pub(super) directives: Option<&'l Directives>,
}

impl<'l, T> Part<'l, T> {
    /// Whether the author wrote this value, if the layer is a file.
    pub(super) fn is_written(&self) -> Option<bool> {
        Some(self.layer.written.as_ref()?.contains(&Path::root().concat(&self.at.segments()[1..])))
    }

    pub(super) fn child<U>(&self, key: &str, step: Segment, value: Option<&'l U>) -> Part<'l, U> {
        let directives = self.directives.and_then(|directives| directives.below.get(key));
        Part { layer: self.layer, value, at: self.at.concat(&[step]), directives }
    }

    pub(super) fn removes(&self) -> bool {
        self.directives.is_some_and(|directives| directives.remove.is_some())
    }
}

/// One layer's selectors as a tree.
#[derive(Default)]
pub(super) struct Directives {
    remove: Option<Directive>,
    replace: Option<Directive>,
    pub(super) below: HashMap<String, Directives>,
}

struct Directive {
    index: usize,
    has_matched: Cell<bool>,
}

impl Directives {
    fn of(layer: &Layer) -> Self {
        let mut root = Self::default();
        let directive = |index| Some(Directive { index, has_matched: Cell::new(false) });
        for (index, selector) in layer.remove.iter().enumerate() {
            root.at(selector).remove = directive(index);
        }
        for (index, selector) in layer.replace.iter().enumerate() {
            root.at(selector).replace = directive(index);
        }
        root
    }

    fn at(&mut self, selector: &Selector) -> &mut Self {
        let mut steps = selector.steps();
        if let [list, key, ..] = &mut steps[..]
            && ["disks", "filesystems", "swap"].contains(&list.as_str())
            && let Ok(device) = Device::new(key.as_str())
        {
            *key = device.path().into_owned();
        }
        let steps = steps.into_iter().take(limits::DEPTH);
        steps.fold(self, |node, step| node.below.entry(step).or_default())
    }

    /// Those that named nothing.
    fn unmatched(&self, layer: usize, found: &mut Vec<Finding>) {
        let index = |it: &Option<Directive>| {
            it.as_ref().filter(|it| !it.has_matched.get()).map(|it| it.index)
        };
        found.extend(index(&self.remove).map(|index| {
            Finding::error(
                code::NOT_THERE,
                path![layer, "remove", index],
                "no earlier layer has this",
            )
            .help("correct its spelling or the order of the layers, or take this line out")
        }));
        found.extend(index(&self.replace).map(|index| {
            let message = "this layer gives nothing to replace it with";
            Finding::error(code::NOT_THERE, path![layer, "replace", index], message)
                .help("give its new value, or list it under `remove`")
        }));
        self.below.values().for_each(|below| below.unmatched(layer, found));
    }
}

/// The state of the walk.
pub(super) struct Merger {
    findings: Findings,
    origins: Origins,
    /// The place in the result, by index and as a selector.
    at: Vec<Segment>,
    selector: String,
    /// Whether what is being merged is removed or replaced by a later layer.
    is_discarded: bool,
    /// How many more bytes may be decompressed to join files.
    pub(super) room: usize,
}

pub(super) fn layers(layers: &[Layer]) -> (Machine, Origins, Findings) {
    let directives: Vec<_> = layers.iter().map(Directives::of).collect();
    let parts = layers.iter().zip(&directives).enumerate().map(|(number, (layer, directives))| {
        Part { layer, value: Some(&layer.machine), at: path![number], directives: Some(directives) }
    });
    let mut merger = Merger {
        findings: Findings::new(),
        origins: Origins::default(),
        at: Vec::new(),
        selector: String::new(),
        is_discarded: false,
        room: limits::DECOMPRESSED_BYTES,
    };
    let machine = Machine::combine(&parts.collect::<Vec<_>>(), &mut merger).unwrap_or_default();
    let mut unmatched = Vec::new();
    directives.iter().enumerate().for_each(|(layer, it)| it.unmatched(layer, &mut unmatched));
    unmatched.sort_by(|a, b| a.path.cmp(&b.path));
    merger.findings.extend(unmatched);
    (machine, merger.origins, merger.findings)
}

/// How to merge one kind of thing, where its type alone does not tell.
pub(super) struct Way<T, Out> {
    pub(super) is_set: fn(&T) -> bool,
    pub(super) combine: fn(&[Part<'_, T>], &mut Merger) -> Option<Out>,
    pub(super) is_there: fn(&Out) -> bool,
}

impl<T: Merge> Way<T, T> {
    pub(super) const OF_TYPE: Self =
        Self { is_set: T::is_set, combine: T::combine, is_there: T::is_set };
}

impl Merger {
    /// Merges one field of a record. `name` is the field's name in Rust.
    pub(super) fn field<'l, Record, T, Out>(
        &mut self,
        name: &'static str,
        records: &[Part<'l, Record>],
        get: fn(&Record) -> &T,
        way: &Way<T, Out>,
    ) -> Option<Out> {
        let name = camel_case(name);
        let step = Segment::Key(name.clone());
        let parts: Vec<_> =
            records.iter().map(|it| it.child(&name, step.clone(), it.value.map(get))).collect();
        let dot = if self.selector.is_empty() { "" } else { "." };
        let merged = self.settle(step, &[dot, &name].concat(), &parts, way);
        if let (None, Some(record)) = (&merged, records.iter().rfind(|it| it.value.is_some())) {
            let message = format!("`{name}` is required, and no layer gives it");
            self.report(Finding::error(code::MISSING_KEY, record.at.clone(), message));
        }
        merged
    }

    /// Merges the parts that no later one removes or replaces, one step further into the result.
    pub(super) fn settle<T, Out>(
        &mut self,
        step: Segment,
        selector: &str,
        parts: &[Part<'_, T>],
        way: &Way<T, Out>,
    ) -> Option<Out> {
        let outer = self.selector.len();
        self.at.push(step);
        self.selector.push_str(selector);
        let says = |part: &Part<'_, T>| part.value.is_some_and(way.is_set);
        let mut start = 0;
        for (index, part) in parts.iter().enumerate() {
            let Some(Directives { remove, replace, .. }) = part.directives else { continue };
            let replace =
                replace.as_ref().filter(|_| says(part) || part.is_written() == Some(true));
            if remove.is_none() && replace.is_none() {
                continue;
            }
            // Merged all the same, to tell whether it is there and what its own selectors match.
            let was_discarded = std::mem::replace(&mut self.is_discarded, true);
            let earlier = &parts[start..index];
            let is_there = (way.combine)(earlier, self).as_ref().is_some_and(way.is_there)
                || earlier
                    .iter()
                    .any(|it| it.is_written() == Some(true) && !says(it) && it.value.is_some());
            self.is_discarded = was_discarded;
            remove.iter().filter(|_| is_there).for_each(|it| it.has_matched.set(true));
            replace.iter().for_each(|it| it.has_matched.set(true));
            start = index;
        }
        let kept = &parts[start..];
        kept.iter().find(|part| says(part)).into_iter().for_each(|part| self.comes_from(part));
        let merged = (way.combine)(kept, self);
        self.at.pop();
        self.selector.truncate(outer);
        merged
    }

    /// The value on which all parts agree. One is heard if `says` holds for it.
    pub(super) fn agreed<'l, T: PartialEq>(
        &mut self,
        parts: &[Part<'l, T>],
        says: impl Fn(&Part<'l, T>, &T) -> bool,
    ) -> Option<&'l T> {
        let mut heard =
            parts.iter().filter(|part| part.value.is_some_and(|value| says(part, value)));
        let first = heard.next()?;
        self.comes_from(first);
        heard
            .filter(|later| later.value != first.value)
            .for_each(|later| self.conflict(first, later));
        first.value
    }

    pub(super) fn comes_from<T>(&mut self, part: &Part<'_, T>) {
        if !self.is_discarded {
            self.origins.add(Path::root().concat(&self.at), part.at.clone());
        }
    }

    /// Notes the origin of this field under another name too.
    pub(super) fn also_spelled<T>(&mut self, name: &'static str, part: &Part<'_, T>) {
        let beside = |steps: &[Segment]| Path::root().concat(&steps[..steps.len() - 1]).join(name);
        if !self.is_discarded {
            self.origins.add(beside(&self.at), beside(part.at.segments()));
        }
    }

    /// Notes the origin of something further inside the value that is being merged.
    pub(super) fn inner_comes_from(&mut self, inner: &Path, origin: Path) {
        if !self.is_discarded {
            self.origins.add(Path::root().concat(&self.at).concat(inner.segments()), origin);
        }
    }

    pub(super) fn conflict<T>(&mut self, earlier: &Part<'_, T>, later: &Part<'_, T>) {
        let help = format!(
            "to override it, list `{}` under `replace` in a model file",
            self.selector.escape_debug()
        );
        let finding = Finding::error(
            code::CONFLICT,
            later.at.clone(),
            "an earlier layer sets this differently",
        );
        self.report(finding.other(earlier.at.clone()).help(help));
    }

    pub(super) fn report(&mut self, finding: Finding) {
        if !self.is_discarded {
            self.findings.push(finding);
        }
    }
}
