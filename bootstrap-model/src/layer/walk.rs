//! The walk over all layers at once. Each value is visited once, so the time is linear.

use std::cell::Cell;
use std::collections::{HashMap, HashSet};

use bootstrap_document::{
    Finding, Findings, Origins, Path, Segment, camel_case, code, limits, path,
};

use super::{Layer, Merge, Selector, spellings};
use crate::Machine;
use crate::machine::concepts;

/// The remedy for a conflict, around its selector.
pub(super) const REPLACE_HELP: [&str; 2] =
    ["to override it, list `", "` under `replace` in a model file"];

/// What one layer says of one thing.
pub(crate) struct LayerPart<'l, T> {
    pub(crate) layer: &'l Layer,
    /// Nothing, if the layer only removes something here.
    pub(crate) value: Option<&'l T>,
    /// The layer's number, and then the path within it.
    pub(crate) at: Path,
    pub(super) directives: Option<&'l Directives>,
    /// Whether it takes the place of earlier parts that differ.
    overrides: bool,
}

impl<'l, T> LayerPart<'l, T> {
    /// Whether the author wrote this value, if the layer is a file.
    pub(crate) fn is_written(&self) -> Option<bool> {
        Some(self.layer.written.as_ref()?.contains(&Path::root().concat(&self.at.segments()[1..])))
    }

    pub(super) fn child<U>(
        &self,
        key: &str,
        step: Segment,
        value: Option<&'l U>,
    ) -> LayerPart<'l, U> {
        let directives = self.directives.and_then(|directives| directives.below.get(key));
        LayerPart {
            layer: self.layer,
            value,
            at: self.at.concat(&[step]),
            directives,
            overrides: self.overrides,
        }
    }

    /// A copy that overrides only if `holds`.
    pub(crate) fn overriding_if(&self, holds: bool) -> Self {
        Self { at: self.at.clone(), overrides: self.overrides && holds, ..*self }
    }

    pub(super) fn removes(&self) -> bool {
        self.directives.is_some_and(|directives| directives.remove.is_some())
    }
}

/// The parts from the last one on whose layer overrides, and for whose value `says` holds.
pub(crate) fn not_overridden<'p, 'l, T>(
    parts: &'p [LayerPart<'l, T>],
    says: impl Fn(&LayerPart<'l, T>, &T) -> bool,
) -> &'p [LayerPart<'l, T>] {
    let overrides =
        |it: &LayerPart<'l, T>| it.overrides && it.value.is_some_and(|value| says(it, value));
    &parts[parts.iter().rposition(overrides).unwrap_or(0)..]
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
        for steps in spellings::overridden_entries(layer) {
            let node = steps
                .into_iter()
                .fold(&mut root, |node, step| node.below.entry(step.into()).or_default());
            // Nobody wrote this selector, so it need not match.
            node.remove = Some(Directive { index: 0, has_matched: Cell::new(true) });
        }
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
        concepts::normalize_selector(&mut steps);
        let steps = steps.into_iter().take(limits::DEPTH);
        steps.fold(self, |node, step| node.below.entry(step).or_default())
    }

    /// Reports the selectors, from here down, that matched nothing.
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
pub(crate) struct Merger {
    findings: Findings,
    origins: Origins,
    /// The place in the result, by index and as a selector.
    at: Vec<Segment>,
    selector: String,
    /// Whether what is being merged is removed or replaced by a later layer.
    is_discarded: bool,
    /// How many more bytes may be decompressed to join files.
    pub(crate) budget: usize,
    /// The items of native lists, by their paths among the layers, that a later layer takes the place of.
    pub(crate) overridden: HashSet<Path>,
}

pub(super) fn layers(layers: &[Layer]) -> (Machine, Origins, Findings) {
    let directives: Vec<_> = layers.iter().map(Directives::of).collect();
    let parts =
        layers.iter().zip(&directives).enumerate().map(|(number, (layer, directives))| LayerPart {
            layer,
            value: Some(&layer.machine),
            at: path![number],
            directives: Some(directives),
            overrides: layer.overrides,
        });
    let mut merger = Merger {
        findings: Findings::new(),
        origins: Origins::default(),
        at: Vec::new(),
        selector: String::new(),
        is_discarded: false,
        budget: limits::DECOMPRESSED_BYTES,
        overridden: HashSet::new(),
    };
    let machine = Machine::combine(&parts.collect::<Vec<_>>(), &mut merger).unwrap_or_default();
    let mut unmatched = Vec::new();
    directives.iter().enumerate().for_each(|(layer, it)| it.unmatched(layer, &mut unmatched));
    unmatched.sort_by(|a, b| a.path.cmp(&b.path));
    merger.findings.extend(unmatched);
    (machine, merger.origins, merger.findings)
}

/// How to merge one kind of thing, where its type alone does not tell.
pub(crate) struct Strategy<T, Out> {
    pub(crate) is_set: fn(&T) -> bool,
    pub(crate) combine: fn(&[LayerPart<'_, T>], &mut Merger) -> Option<Out>,
    pub(crate) exists: fn(&Out) -> bool,
}

impl<T: Merge> Strategy<T, T> {
    pub(crate) const OF_TYPE: Self =
        Self { is_set: T::is_set, combine: T::combine, exists: T::is_set };
}

impl Merger {
    /// Merges one field of a record. `name` is the field's name in Rust.
    pub(crate) fn field<'l, Record, T, Out>(
        &mut self,
        name: &'static str,
        records: &[LayerPart<'l, Record>],
        get: fn(&Record) -> &T,
        strategy: &Strategy<T, Out>,
    ) -> Option<Out> {
        let name = camel_case(name);
        let step = Segment::Key(name.clone());
        let parts: Vec<_> =
            records.iter().map(|it| it.child(&name, step.clone(), it.value.map(get))).collect();
        let dot = if self.selector.is_empty() { "" } else { "." };
        let merged = self.descend(step, &[dot, &name].concat(), &parts, strategy);
        if let (None, Some(record)) = (&merged, records.iter().rfind(|it| it.value.is_some())) {
            let message = format!("`{name}` is required, and no layer gives it");
            self.report(Finding::error(code::MISSING_KEY, record.at.clone(), message));
        }
        merged
    }

    /// Merges the parts that no later one removes or replaces, one step further into the result.
    pub(super) fn descend<T, Out>(
        &mut self,
        step: Segment,
        selector: &str,
        parts: &[LayerPart<'_, T>],
        strategy: &Strategy<T, Out>,
    ) -> Option<Out> {
        let outer = self.selector.len();
        self.at.push(step);
        self.selector.push_str(selector);
        let says = |part: &LayerPart<'_, T>| part.value.is_some_and(strategy.is_set);
        let mut start = 0;
        for (index, part) in parts.iter().enumerate() {
            let Some(Directives { remove, replace, .. }) = part.directives else { continue };
            let replace =
                replace.as_ref().filter(|_| says(part) || part.is_written() == Some(true));
            if remove.is_none() && replace.is_none() {
                continue;
            }
            // The earlier parts are merged although they are discarded, to tell whether they give
            // anything and what their own selectors match.
            let was_discarded = std::mem::replace(&mut self.is_discarded, true);
            let earlier = &parts[start..index];
            let exists = (strategy.combine)(earlier, self).as_ref().is_some_and(strategy.exists)
                || earlier
                    .iter()
                    .any(|it| it.is_written() == Some(true) && !says(it) && it.value.is_some());
            self.is_discarded = was_discarded;
            remove.iter().filter(|_| exists).for_each(|it| it.has_matched.set(true));
            replace.iter().for_each(|it| it.has_matched.set(true));
            start = index;
        }
        let kept = &parts[start..];
        kept.iter().find(|part| says(part)).into_iter().for_each(|part| self.set_origin(part));
        let merged = (strategy.combine)(kept, self);
        self.at.pop();
        self.selector.truncate(outer);
        merged
    }

    /// The value of the parts for which `says` holds. A part whose value differs is a conflict.
    pub(crate) fn agreed<'l, T: PartialEq>(
        &mut self,
        parts: &[LayerPart<'l, T>],
        says: impl Fn(&LayerPart<'l, T>, &T) -> bool,
    ) -> Option<&'l T> {
        let parts = not_overridden(parts, &says);
        let mut given =
            parts.iter().filter(|part| part.value.is_some_and(|value| says(part, value)));
        let first = given.next()?;
        self.set_origin(first);
        given
            .filter(|later| later.value != first.value)
            .for_each(|later| self.conflict(first, later));
        first.value
    }

    /// Notes `part` as the origin of the value that is being merged.
    pub(crate) fn set_origin<T>(&mut self, part: &LayerPart<'_, T>) {
        if !self.is_discarded {
            self.origins.add(Path::root().concat(&self.at), part.at.clone());
        }
    }

    /// Notes the origin of this field under another name too.
    pub(crate) fn set_alias_origin<T>(&mut self, name: &'static str, part: &LayerPart<'_, T>) {
        let beside = |steps: &[Segment]| Path::root().concat(&steps[..steps.len() - 1]).join(name);
        if !self.is_discarded {
            self.origins.add(beside(&self.at), beside(part.at.segments()));
        }
    }

    /// Notes the origin of something further inside the value that is being merged.
    pub(crate) fn set_inner_origin(&mut self, inner: &Path, origin: Path) {
        if !self.is_discarded {
            self.origins.add(Path::root().concat(&self.at).concat(inner.segments()), origin);
        }
    }

    pub(crate) fn conflict<T>(&mut self, earlier: &LayerPart<'_, T>, later: &LayerPart<'_, T>) {
        let help = REPLACE_HELP.join(&self.selector.escape_debug().to_string());
        let finding = Finding::error(
            code::CONFLICT,
            later.at.clone(),
            "an earlier layer sets this differently",
        );
        self.report(finding.other(earlier.at.clone()).help(help));
    }

    pub(crate) fn report(&mut self, finding: Finding) {
        if !self.is_discarded {
            self.findings.push(finding);
        }
    }
}
