//! Findings on how a config was written, which its typed value no longer shows.
//!
//! Reading refuses what no form takes. This walk judges the rest, and says nothing of a value that
//! reading has refused.

use std::collections::HashSet;

use bootstrap_document::{
    Finding, Findings, Node, Path, Segment, Severity, Value, code, did_you_mean, mode,
};

use super::shape::WhenNull;
use super::{Key, RecordShape, Seen, Shape, misread, off_schema};

/// Adds a remedy to a finding.
pub(crate) type Explain = fn(Finding) -> Finding;

pub(crate) fn check(node: &Node<'_>, shape: &Shape, explain: Explain) -> Findings {
    let mut walk = Walk { trail: Vec::new(), findings: Findings::new(), explain };
    walk.value(node, shape);
    walk.findings
}

enum Step<'n> {
    Key(&'n Node<'n>),
    Index(usize),
}

struct Walk<'n> {
    trail: Vec<Step<'n>>,
    findings: Findings,
    explain: Explain,
}

impl<'n> Walk<'n> {
    fn report(&mut self, finding: Option<Finding>) {
        let Some(mut finding) = finding else { return };
        let segment = |step: &Step<'_>| match step {
            Step::Key(key) => Segment::from(key.key_text().into_owned()),
            Step::Index(index) => Segment::from(*index),
        };
        finding.path = self.trail.iter().map(segment).collect();
        self.findings.push((self.explain)(finding));
    }

    fn within(&mut self, step: Step<'n>, visit: impl FnOnce(&mut Self)) {
        self.trail.push(step);
        visit(self);
        self.trail.pop();
    }

    fn value(&mut self, node: &'n Node<'n>, shape: &Shape) {
        match shape {
            Shape::Either(_) if matches!(node.value, Value::Timestamp(_)) => {
                // serde has no dates, so a union has read this one as text.
                self.report(shape.takes(seen(node)).then(|| date_for_text(node)).flatten());
            }
            Shape::Either(shapes) => {
                if let Some(shape) = shapes.iter().find(|shape| shape.takes(seen(node))) {
                    self.value(node, shape);
                }
            }
            Shape::Checked(inner, check) | Shape::Tolerated(inner, check) => {
                self.report(check(node));
                self.value(node, inner);
            }
            Shape::Old(inner, instead) => {
                self.report(Some(deprecated("this form is deprecated").help(*instead)));
                self.value(node, inner);
            }
            Shape::List(inner) => {
                for (index, item) in node.items().iter().enumerate() {
                    self.within(Step::Index(index), |walk| walk.value(item, inner));
                }
            }
            Shape::Map(inner) => {
                for (key, value) in node.entries() {
                    self.within(Step::Key(key), |walk| walk.value(value, inner));
                }
            }
            Shape::Record(_) if node.is_null() && !self.trail.is_empty() => {
                self.report(off_schema("this has no value", "give it one, or remove it"));
            }
            Shape::Record(record) => {
                for entry in node.entries() {
                    self.within(Step::Key(&entry.0), |walk| walk.entry(node, entry, record));
                }
            }
            _ => {}
        }
    }

    fn entry(&mut self, map: &Node<'_>, entry: &'n (Node<'n>, Node<'n>), record: &RecordShape) {
        let (name, value) = entry;
        let Some(key) = name.as_str().and_then(|name| record.keys.get(record.find(name)?)) else {
            // A misspelt key for a mode is an error, however many warnings came before it.
            let is_heard = self.findings.has_room_for(Severity::Warning)
                || record.find("permissions").is_some() && mode::is_key(&name.key_text());
            if !record.open && is_heard {
                self.report(Some(unknown_key(name, record)));
            }
            return;
        };
        if name.as_str() != Some(key.name) {
            self.report(Some(old_name(map, value, key).at(name.span)));
        }
        if let Some(instead) = key.deprecation {
            self.report(Some(deprecated("this key is deprecated").help(instead).at(name.span)));
        }
        if value.is_null() {
            return self.report(null(key));
        }
        let is_collection = matches!(value.value, Value::List(_) | Value::Map(_));
        if key.is_filled && is_collection && value.items().len() + value.entries().len() == 0 {
            self.report(off_schema("cloud-init's schema wants this not empty", "remove the key"));
        }
        if key.is_unique && has_repeats(value.items()) {
            self.report(off_schema("this list holds an item twice", "remove one of them"));
        }
        self.value(value, key.shape);
    }
}

fn seen<'n>(node: &'n Node<'_>) -> Seen<'n> {
    match &node.value {
        Value::Null => Seen::Null,
        Value::Bool(_) => Seen::Bool,
        Value::Integer(_) => Seen::Integer,
        Value::Float(_) => Seen::Float,
        Value::String(text) | Value::Timestamp(text) => Seen::Text(text),
        Value::Bytes(_) => Seen::Bytes,
        Value::List(_) => Seen::List,
        Value::Map(_) => Seen::Map,
    }
}

fn date_for_text(node: &Node<'_>) -> Option<Finding> {
    misread(format!("YAML takes this for {}, not for text", node.value.kind()))
}

fn deprecated(message: &'static str) -> Finding {
    Finding::warning(code::DEPRECATED, Path::root(), message)
}

fn unknown_key(name: &Node<'_>, record: &RecordShape) -> Finding {
    let message = "cloud-init's schema does not know this key";
    let mut finding = Finding::warning(code::UNKNOWN_KEY, Path::root(), message).at(name.span);
    let known = record.keys.iter().map(|key| key.name);
    finding.help = did_you_mean(&name.key_text(), known).map(Into::into);
    finding
}

fn old_name(map: &Node<'_>, value: &Node<'_>, key: &Key) -> Finding {
    let same = |other: &Node<'_>| crate::Value::from(other) == crate::Value::from(value);
    if map.get(key.name).is_none_or(same) {
        return deprecated("this spelling is deprecated").help(format!("use `{}`", key.name));
    }
    let message = format!("this is an old spelling of `{}`, which says something else", key.name);
    Finding::error(code::CONFLICTING_KEYS, Path::root(), message).help("keep one of them")
}

fn null(key: &Key) -> Option<Finding> {
    const HELP: &str = "give it a value, or remove it";
    match key.when_null {
        _ if matches!(key.shape, Shape::Any) => None,
        WhenNull::Allowed => None,
        WhenNull::SchemaObjects => off_schema("this key has no value", HELP),
        WhenNull::ModuleFails => {
            let message = "this key has no value, which cloud-init fails on or misreads";
            Some(Finding::error(code::EMPTY_VALUE, Path::root(), message).help(HELP))
        }
    }
}

fn has_repeats(items: &[Node<'_>]) -> bool {
    let mut seen = HashSet::new();
    items.len() > 1 && !items.iter().filter_map(Node::as_str).all(|item| seen.insert(item))
}
