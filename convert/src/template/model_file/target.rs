//! `target` in a template, and what a filled template has taken for granted about its target.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use bootstrap_document::{Finding, Path, Span, code, did_you_mean};
use minijinja::value::{Enumerator, Object, Value};

use super::engine::OPEN;
use super::tags::tokens;

pub(super) const TARGET: &str = "target";

/// One attribute of `target`.
#[derive(Debug)]
pub(crate) struct Fact {
    pub(crate) name: &'static str,
    /// Its text, nothing if the target has no such thing, or the error for a template that asks.
    pub(crate) value: Result<Option<String>, Finding>,
    /// All that it can be on any target, unless this is empty.
    pub(crate) choices: Vec<&'static str>,
}

/// What has to hold of a target for a filled template to be meant for it.
pub(crate) struct Assumption {
    pub(crate) subject: Subject,
    pub(crate) value: Option<String>,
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
    facts: Vec<Fact>,
    /// One bit for each fact.
    asked: AtomicU32,
}

impl View {
    pub(super) fn new(facts: Vec<Fact>) -> Arc<Self> {
        Arc::new(Self { facts, asked: AtomicU32::new(0) })
    }

    /// The facts that were asked for since the last call.
    pub(super) fn take_asked(&self) -> impl Iterator<Item = &Fact> {
        let asked = self.asked.swap(0, Ordering::Relaxed);
        (0..).zip(&self.facts).filter(move |(bit, _)| asked >> bit & 1 == 1).map(|(_, fact)| fact)
    }

    /// The first attribute in `source` that `target` lacks, or that is compared with a text that it
    /// never is, and the finding for it. Such a condition would be false on every target, unnoticed.
    pub(super) fn slip<'s>(&self, source: &'s str) -> Option<(&'s str, Finding)> {
        let tags = source.split(OPEN).skip(1).filter(|tag| !tag.starts_with('#'));
        tags.filter_map(|tag| tokens(tag.as_bytes())).find_map(|tag| {
            (1..tag.len()).find_map(|at| match &tag[at - 1..] {
                [before, b"target", b".", name, rest @ ..] if *before != b"." => {
                    let name = str::from_utf8(name).ok()?;
                    Some((name, self.slip_in(name, rest)?))
                }
                _ => None,
            })
        })
    }

    /// The same for one attribute, which the tokens `rest` follow.
    fn slip_in(&self, name: &str, rest: &[&[u8]]) -> Option<Finding> {
        let fault = |code, message: String, written: &str, known: &[&str]| {
            let all = || format!("there are `{}`", known.join("`, `"));
            let help = did_you_mean(written, known.iter().copied()).unwrap_or_else(all);
            Some(Finding::error(code, Path::root(), message).help(help))
        };
        let Some(Fact { choices, .. }) = self.facts.iter().find(|fact| fact.name == name) else {
            let names: Vec<_> = self.facts.iter().map(|fact| fact.name).collect();
            return fault(
                code::UNKNOWN_VARIABLE,
                format!("`target` has no `{name}`"),
                name,
                &names,
            );
        };
        let never = compared(rest).find(|text| !choices.is_empty() && !choices.contains(text))?;
        fault(code::TEMPLATE, format!("`target.{name}` is never `{never}`"), never, choices)
    }
}

/// The literal texts in `== "a"` or `in ["a", "b"]`, or their negations, at the start of `tokens`.
fn compared<'t>(tokens: &[&'t [u8]]) -> impl Iterator<Item = &'t str> {
    let operand = match tokens {
        [b"=" | b"!", b"=", rest @ ..] => rest,
        [b"in", b"[" | b"(", rest @ ..] | [b"not", b"in", b"[" | b"(", rest @ ..] => rest,
        _ => &[],
    };
    let is_list = matches!(tokens.first().copied(), Some(b"in" | b"not"));
    let most =
        if is_list { operand.iter().position(|it| matches!(*it, b"]" | b")")) } else { None };
    operand.chunks(2).take(most.unwrap_or(1).div_ceil(2)).map_while(|pair| match pair {
        // The text is only the start of a longer expression.
        [_, b"|" | b"~" | b"+" | b"*" | b"[" | b"."] => None,
        [[b'"' | b'\'', text @ .., _], ..] => str::from_utf8(text).ok(),
        _ => None,
    })
}

impl Object for View {
    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        let (bit, fact) = (0..).zip(&self.facts).find(|(_, it)| Some(it.name) == key.as_str())?;
        self.asked.fetch_or(1 << bit, Ordering::Relaxed);
        fact.value.as_ref().ok().map(|value| value.as_deref().into())
    }

    fn enumerate(self: &Arc<Self>) -> Enumerator {
        Enumerator::Values(self.facts.iter().map(|fact| fact.name.into()).collect())
    }
}
