//! Typed values from the tree, with every error in one run.
//!
//! Ordinary serde derives do the reading. When one fails, the error is recorded, the node at fault
//! is left out, and only the value that holds it is read again. Lists go on with their next item,
//! so the time stays linear however many errors there are.

mod access;
mod deserializer;
mod error;
mod probe;

use std::cell::{Cell, LazyCell, RefCell};
use std::collections::{HashMap, HashSet};
use std::fmt;

use serde::de::DeserializeOwned;

use self::deserializer::{Place, Reader};
use self::probe::Wanted;
use crate::{Document, Finding, Findings, Form, Node, Outcome, Path, Segment, Span, Value, code};

/// The name of a newtype struct that carries a YAML 1.1 date through serde, which has no dates.
///
/// Asked for this struct, a document hands a date to `visit_str` and anything else to
/// `visit_newtype_struct`. The YAML writer leaves a date inside it unquoted.
pub const TIMESTAMP: &str = "$bootstrap_document::Timestamp";

/// What to do about a key that a struct has no field for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum UnknownKeys {
    /// Report an error, with the closest known key.
    Refuse,
    /// Report a warning, with the closest known key.
    Warn,
    /// Say nothing.
    Ignore,
}

/// What tells nodes apart. It is stable while the document is borrowed.
fn address(node: &Node<'_>) -> usize {
    std::ptr::from_ref(node).addr()
}

#[derive(Default)]
struct NodeSet(HashSet<usize>);

impl NodeSet {
    fn insert(&mut self, node: &Node<'_>) -> bool {
        self.0.insert(address(node))
    }

    fn contains(&self, node: &Node<'_>) -> bool {
        !self.0.is_empty() && self.0.contains(&address(node))
    }
}

/// What one reading has learnt so far.
struct Run {
    unknown_keys: UnknownKeys,
    typed_by_field: bool,
    findings: RefCell<Findings>,
    /// Nodes that have been reported, and are passed over from then on.
    left_out: RefCell<NodeSet>,
    /// The last list or mapping that was asked for in vain.
    wanted: Cell<Option<Wanted>>,
}

impl Run {
    fn new(unknown_keys: UnknownKeys, typed_by_field: bool) -> Self {
        let (findings, left_out, wanted) = Default::default();
        Self { unknown_keys, typed_by_field, findings, left_out, wanted }
    }
}

/// As much of a value as could be read, and the findings so far.
pub struct Reading<'d, T> {
    document: &'d Document<'d>,
    base: Path,
    value: Option<T>,
    findings: Findings,
    left_out: NodeSet,
    /// For each list that a rule has spoken of, the places of the items that were read.
    kept_items: HashMap<usize, Vec<usize>>,
}

impl<'d, T: DeserializeOwned> Reading<'d, T> {
    pub(crate) fn new(document: &'d Document<'d>, base: &Path, unknown_keys: UnknownKeys) -> Self {
        let from_parser = document
            .findings
            .iter()
            .filter(|found| found.path.segments().starts_with(base.segments()));
        let run = Run::new(unknown_keys, document.typed_by_field);
        run.findings.borrow_mut().extend(from_parser.cloned());
        let absent = Node::new(Value::Null, Span::default());
        let node = document.root.find(base.segments()).unwrap_or(&absent);
        let value = Reader { node, place: Place::Base(base), run: &run }.read().ok();
        let form = LazyCell::new(Form::of::<T>);
        // Whoever ignores unknown keys knows more of the schema than `T` tells.
        let explain = |finding: Finding| match finding.code {
            code::WRONG_TYPE | code::UNKNOWN_KEY if unknown_keys != UnknownKeys::Ignore => {
                form.explain_below(base.segments().len(), finding)
            }
            _ => finding,
        };
        let findings = run.findings.into_inner().into_iter().map(explain).collect();
        let left_out = run.left_out.into_inner();
        Self { document, base: base.clone(), value, findings, left_out, kept_items: HashMap::new() }
    }
}

impl<T> Reading<'_, T> {
    /// Applies rules to what could be read, so that they are reported in the same run. They speak
    /// in paths within `T`; what they say of a field that was left out is discarded.
    #[must_use]
    pub fn check(mut self, rules: impl FnOnce(&T) -> Findings) -> Self {
        for finding in self.value.as_ref().map(rules).unwrap_or_default() {
            self.report(finding);
        }
        self
    }

    /// Converts what could be read. The conversion's findings are treated as those of [`Self::check`].
    pub fn convert<U>(mut self, convert: impl FnOnce(T, &mut Findings) -> U) -> Outcome<U> {
        let mut found = Findings::new();
        let value = self.value.take().map(|value| convert(value, &mut found));
        found.into_iter().for_each(|finding| self.report(finding));
        self.document.locate(self.findings).conclude_some(value)
    }

    /// The whole value, or every finding with its position.
    pub fn finish(self) -> Outcome<T> {
        self.convert(|value, _| value)
    }

    fn report(&mut self, mut finding: Finding) {
        if let Some(path) = self.as_written(finding.path.segments()) {
            // A key that was left out is not missing.
            let entries = self.document.root.find(path.segments()).map_or(&[][..], Node::entries);
            if finding.code == code::MISSING_KEY
                && entries.iter().any(|(_, value)| self.left_out.contains(value))
            {
                return;
            }
            finding.path = path;
            self.findings.push(finding);
        }
    }

    /// Turns a path in the value into one in the document, whose lists still have every item.
    fn as_written(&mut self, path: &[Segment]) -> Option<Path> {
        if self.left_out.0.is_empty() {
            return Some(self.base.concat(path));
        }
        let mut written = self.base.clone();
        let mut node = self.document.root.find(self.base.segments());
        for segment in path {
            let segment = match (segment, node) {
                (Segment::Index(index), Some(list)) => {
                    let kept = self.kept_items.entry(address(list)).or_insert_with(|| {
                        let places = 0..list.items().len();
                        places
                            .filter(|&place| !self.left_out.contains(&list.items()[place]))
                            .collect()
                    });
                    Segment::Index(*kept.get(*index).unwrap_or(index))
                }
                _ => segment.clone(),
            };
            node = node.and_then(|node| node.child(&segment));
            if node.is_some_and(|node| self.left_out.contains(node)) {
                return None;
            }
            written = written.join(segment);
        }
        Some(written)
    }
}

impl<T> fmt::Debug for Reading<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reading").field("findings", &self.findings).finish_non_exhaustive()
    }
}
