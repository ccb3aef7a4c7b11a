//! `target` in a template, and what a filled template has taken for granted about its target.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use bootstrap_document::{Finding, Path, Span, code};
use minijinja::value::{Enumerator, Object, Value};
use serde_json::Value as Json;

use super::engine::from_json;
use super::lacking::Lacking;

pub(super) const TARGET: &str = "target";

/// One attribute of `target`.
#[derive(Debug)]
pub(crate) struct Fact {
    pub(crate) name: &'static str,
    /// Its value, null if the target has no such thing, or the error for a template that asks.
    pub(crate) value: Result<Json, Finding>,
    /// All that it or its items can be on any target, unless this is empty.
    pub(crate) choices: Vec<&'static str>,
}

/// What has to hold of a target for a filled template to be meant for it.
pub(crate) struct Assumption {
    pub(crate) subject: Subject,
    pub(crate) value: Json,
    pub(crate) at: Path,
    pub(crate) span: Span,
}

/// What had the value of an [`Assumption`].
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Subject {
    /// This attribute of `target`.
    Fact(&'static str),
    /// The template's own variable `os`.
    OsVariable,
    /// The template's own variable `platform`.
    PlatformVariable,
}

impl Subject {
    pub(super) fn of_variable(name: &str) -> Option<Self> {
        let all = [("os", Self::OsVariable), ("platform", Self::PlatformVariable)];
        all.into_iter().find(|(known, _)| name.eq_ignore_ascii_case(known)).map(|(_, it)| it)
    }
}

/// The value of `target`, which notes the facts that expressions ask for.
#[derive(Debug)]
pub(super) struct View {
    pub(super) facts: Vec<Fact>,
    /// What stands for each fact if that is null.
    lacking: Vec<Arc<Lacking>>,
    /// One bit for each fact.
    asked: AtomicU32,
}

impl View {
    pub(super) fn new(facts: Vec<Fact>) -> Arc<Self> {
        let lacking = facts.iter().map(|_| Arc::default()).collect();
        Arc::new(Self { facts, lacking, asked: AtomicU32::new(0) })
    }

    /// The facts that were asked for since the last call.
    pub(super) fn take_asked(&self) -> impl Iterator<Item = &Fact> {
        let asked = self.asked.swap(0, Ordering::Relaxed);
        (0..).zip(&self.facts).filter(move |(bit, _)| asked >> bit & 1 == 1).map(|(_, fact)| fact)
    }

    /// The error for an attribute that the target lacks, if one was made into text since the last call.
    pub(super) fn take_printed(&self) -> Option<(&'static str, Finding)> {
        let printed = self.facts.iter().zip(&self.lacking).filter(|(_, it)| it.take_printed());
        // Each is taken, so that none is left for the next expression.
        let name = Vec::from_iter(printed).first()?.0.name;
        let finding =
            Finding::error(code::TEMPLATE, Path::root(), format!("this target has no `{name}`"));
        Some((name, finding.help("test it with `when` or `if`, or add `| default(...)`")))
    }
}

impl Object for View {
    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        let (bit, fact) = (0..).zip(&self.facts).find(|(_, it)| Some(it.name) == key.as_str())?;
        self.asked.fetch_or(1 << bit, Ordering::Relaxed);
        Some(match fact.value.as_ref().ok()? {
            Json::Null => Value::from_dyn_object(self.lacking[bit].clone()),
            value => from_json(value),
        })
    }

    fn enumerate(self: &Arc<Self>) -> Enumerator {
        Enumerator::Values(self.facts.iter().map(|fact| fact.name.into()).collect())
    }
}
