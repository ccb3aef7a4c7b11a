//! A template's tree to a plan. Faults of syntax and unknown names are found here, so also in parts
//! that today's values leave out.

use std::collections::BTreeSet;
use std::sync::Arc;

use bootstrap_document::{
    Finding, Findings, Node, Path, Segment, Severity, Span, Value, code, did_you_mean,
};
use bootstrap_model::FREE_MAPS;

use super::engine::{self, Engine, FUNCTIONS, OPEN};
use super::target::{Fact, TARGET, View};
use super::truth::Guards;
use super::{FOR, LOOP, VALUE, WHEN, is_name, slips, tags, take};
use crate::Variable;

/// Each loop can wrap a value in further levels.
const MOST_LOOPS: usize = 8;
/// Each compiled scalar takes about 10 KB.
const MOST_CODES: usize = 10_000;
const MOST_TAGS: usize = 100_000;
/// Each "did you mean" compares a name with all the others.
const MOST_GUESSES: usize = 20;

/// What a node becomes.
pub(super) enum Plan<'a> {
    /// A scalar without tags, as it is.
    Literal(Node<'a>),
    /// Text with tags, or one expression.
    Computed(Box<Code<'a>>),
    List(Span, Vec<Entry<'a>>),
    Map(Span, Vec<(Node<'a>, Entry<'a>)>),
    /// A loop or condition within an item, whose results join the item's own list.
    Spliced(Box<Entry<'a>>),
}

/// An item of a list or a value of a mapping, which may be left out or repeated.
pub(super) struct Entry<'a> {
    pub(super) repeat: Option<Box<(Vec<String>, Code<'a>)>>,
    pub(super) when: Option<Box<Code<'a>>>,
    pub(super) plan: Plan<'a>,
}

/// A compiled scalar.
pub(super) struct Code<'a> {
    /// The name of its template in the engine.
    pub(super) name: String,
    /// The variables that it uses.
    pub(super) reads: Vec<String>,
    guards: Guards,
    pub(super) node: Node<'a>,
    pub(super) at: Path,
    /// The scalar as it is written in the file.
    written: &'a str,
}

impl Code<'_> {
    /// Whether its expression may give a mapping.
    pub(super) fn is_free_map(&self) -> bool {
        is_free_map(&self.at)
    }

    /// The finding for an error of minijinja's.
    pub(super) fn failure(&self, error: &minijinja::Error) -> Finding {
        self.fault(code::TEMPLATE, engine::describe(error), self.guards.offset_of(error))
    }

    /// `finding`, at the first tag that has `word`.
    pub(super) fn fault_at(&self, word: &str, finding: &Finding) -> Finding {
        let offset = tag_with(&self.node.key_text(), word);
        let mut placed = self.fault(finding.code, finding.message.to_string(), offset);
        placed.help.clone_from(&finding.help);
        placed
    }

    /// A finding at the tag that holds the scalar's byte `offset`, which matters in a long script.
    pub(super) fn fault(
        &self,
        code: &'static str,
        message: String,
        offset: Option<usize>,
    ) -> Finding {
        let (scalar, whole, written) = (self.node.key_text(), self.node.span.range(), self.written);
        let in_text = |offset: usize| {
            let earlier = scalar.match_indices(OPEN).take_while(|(at, _)| *at <= offset).count();
            let (start, _) = written.match_indices(OPEN).nth(earlier.checked_sub(1)?)?;
            let length = written[start..].find("%>").map_or(OPEN.len(), |end| end + 2);
            Some(Span::new(whole.start + start..whole.start + start + length))
        };
        Finding::error(code, self.at.clone(), message)
            .at(offset.and_then(in_text).unwrap_or(self.node.span))
    }
}

pub(super) struct Compiler<'c, 'a> {
    engine: &'c mut Engine,
    text: &'a str,
    declared: BTreeSet<&'c str>,
    /// The names of the loops around the current node.
    locals: Vec<String>,
    count: usize,
    tags: usize,
    facts: &'c dyn Fn() -> Vec<Fact>,
    /// The value of `target`, if the file uses that name and has no such variable of its own.
    pub(super) target: Option<Arc<View>>,
    pub(super) findings: Findings,
}

impl<'c, 'a> Compiler<'c, 'a> {
    pub(super) fn new(
        engine: &'c mut Engine,
        text: &'a str,
        variables: &'c [Variable],
        facts: &'c dyn Fn() -> Vec<Fact>,
    ) -> Self {
        let declared = variables.iter().map(|variable| variable.name.as_str()).collect();
        let (locals, findings) = Default::default();
        Self { engine, text, declared, locals, count: 0, tags: 0, facts, target: None, findings }
    }

    pub(super) fn plan(&mut self, node: Node<'a>, at: &Path) -> Plan<'a> {
        match node.value {
            _ if !self.is_within_limits() => Plan::Literal(node),
            Value::List(items) => {
                let entry =
                    |(index, item): (usize, _)| self.entry(item, &at.clone().join(index), true);
                Plan::List(node.span, items.into_iter().enumerate().map(entry).collect())
            }
            Value::Map(entries) => {
                let entry = |(key, value): (Node<'a>, _)| {
                    let at = at.clone().join(key.key_text().into_owned());
                    (key, self.entry(value, &at, false))
                };
                Plan::Map(node.span, entries.into_iter().map(entry).collect())
            }
            Value::String(ref text) if text.contains(OPEN) => {
                let source = lone_expression(text)
                    .map_or_else(|| tags::without_tag_lines(text), engine::expression);
                Plan::Computed(self.code(source, node, at.clone()).into())
            }
            _ => Plan::Literal(node),
        }
    }

    fn entry(&mut self, mut node: Node<'a>, at: &Path, is_item: bool) -> Entry<'a> {
        let outer = self.locals.len();
        let mut directive = |key| {
            // In a free map, `when` is the author's own key. With a list as its value, it is cloud-init's.
            let is_scalar =
                node.get(key).is_some_and(|it| !matches!(it.value, Value::List(_) | Value::Map(_)));
            (is_scalar && !is_free_map(at)).then(|| take(&mut node, key)).flatten()
        };
        let (repeat, when) = (directive(FOR), directive(WHEN));
        let has_directive = repeat.is_some() || when.is_some();
        let repeat = repeat.and_then(|header| self.repeat(header, at.clone().join(FOR), is_item));
        let when = when.map(|condition| self.condition(condition, at.clone().join(WHEN)));
        let wrapped =
            (has_directive && node.entries().len() == 1).then(|| take(&mut node, VALUE)).flatten();
        let plan = match wrapped {
            // A loop in a loop: the inner one's entries join the same list.
            Some(inner) if is_item && inner.get(FOR).or(inner.get(WHEN)).is_some() => {
                Plan::Spliced(Box::new(self.entry(inner, &at.clone().join(VALUE), true)))
            }
            Some(inner) => self.plan(inner, at),
            None => self.plan(node, at),
        };
        self.locals.truncate(outer);
        Entry { repeat: repeat.map(Box::new), when: when.map(Box::new), plan }
    }

    pub(super) fn condition(&mut self, node: Node<'a>, at: Path) -> Code<'a> {
        let text = if node.is_null() { "".into() } else { node.key_text() };
        let source = engine::expression(lone_expression(&text).unwrap_or(&text));
        self.code(source, node, at)
    }

    fn repeat(
        &mut self,
        node: Node<'a>,
        at: Path,
        is_item: bool,
    ) -> Option<(Vec<String>, Code<'a>)> {
        let header = node.key_text().into_owned();
        let (names, list) = header.split_once(" in ").unwrap_or_default();
        let names: Vec<String> = names.split(',').map(|name| name.trim().into()).collect();
        if !is_item || !names.iter().all(|name| is_name(name)) {
            let message = match is_item {
                true => "expected `NAME in LIST`, or `KEY, VALUE in MAP | items`",
                false => "only an item of a list can be repeated",
            };
            self.findings.push(Finding::error(code::TEMPLATE, at, message).at(node.span));
            self.locals.extend(names);
            return None;
        }
        if self.locals.iter().filter(|name| *name == LOOP).count() == MOST_LOOPS {
            let message = format!("loops are nested deeper than the limit of {MOST_LOOPS}");
            self.findings
                .push(Finding::error(code::LIMIT_EXCEEDED, at.clone(), message).at(node.span));
        }
        let code = self.code(engine::expression(list), node, at);
        self.locals.extend(names.iter().cloned().chain([LOOP.into()]));
        Some((names, code))
    }

    fn is_within_limits(&self) -> bool {
        self.count <= MOST_CODES && self.tags <= MOST_TAGS
    }

    fn code(&mut self, source: String, node: Node<'a>, at: Path) -> Code<'a> {
        let was_within = self.is_within_limits();
        self.count += 1;
        self.tags += source.matches(OPEN).count();
        let (name, guards) = (self.count.to_string(), Guards::default());
        let written = self.text.get(node.span.range()).unwrap_or_default();
        let mut code = Code { name, reads: Vec::new(), guards, node, at, written };
        if self.is_within_limits() {
            self.compile(&mut code, &source).unwrap_or_else(|finding| self.findings.push(finding));
            self.check_names(&mut code, &source);
        } else if was_within {
            let message =
                format!("a template has at most {MOST_TAGS} tags, in {MOST_CODES} values");
            self.findings.push(code.fault(code::LIMIT_EXCEEDED, message, None));
        }
        code
    }

    fn compile(&mut self, code: &mut Code<'a>, source: &str) -> Result<(), Finding> {
        tags::check(source)
            .map_err(|(offset, message)| code.fault(code::LIMIT_EXCEEDED, message, Some(offset)))?;
        code.guards = Guards::of(source);
        let reads = self.engine.compile(&code.name, code.guards.added_to(source));
        code.reads = reads.map_err(|error| code.failure(&error))?.into_iter().collect();
        Ok(())
    }

    /// Leaves only variables in `code.reads`, and reports those that the file does not declare.
    fn check_names(&mut self, code: &mut Code<'a>, source: &str) {
        code.reads.retain(|name| {
            (self.declared.contains(name.as_str()) || !FUNCTIONS.contains(&name.as_str()))
                && !self.locals.contains(name)
        });
        code.reads.sort();
        for name in code.reads.iter().filter(|name| !self.declared.contains(name.as_str())) {
            if !self.findings.has_room_for(Severity::Error) {
                break;
            }
            if name == TARGET {
                let view = self.target.get_or_insert_with(|| View::new((self.facts)()));
                let slip = slips::first(source, &view.facts);
                self.findings.extend(slip.map(|(at, it)| code.fault_at(at, &it)));
                continue;
            }
            let known = self.declared.iter().copied().chain(self.locals.iter().map(String::as_str));
            let guess = (self.findings.len() < MOST_GUESSES).then(|| did_you_mean(name, known));
            let help = guess.flatten().unwrap_or("declare it under `variables`".into());
            let offset = tag_with(&code.node.key_text(), name);
            let message = format!("`{name}` is not a variable of this file");
            self.findings.push(code.fault(code::UNKNOWN_VARIABLE, message, offset).help(help));
        }
    }
}

fn is_free_map(at: &Path) -> bool {
    matches!(at.segments().last(), Some(Segment::Key(key)) if FREE_MAPS.contains(&&**key))
}

/// The expression of a scalar that is one `<%= ... %>` and nothing else.
fn lone_expression(text: &str) -> Option<&str> {
    let inside = text.strip_prefix("<%=")?.strip_suffix("%>")?;
    (!inside.contains("%>") && !inside.starts_with(['-', '+']) && !inside.ends_with(['-', '+']))
        .then_some(inside)
}

/// Where the first tag starts that has the word `name`.
fn tag_with(text: &str, name: &str) -> Option<usize> {
    let mut start = 0;
    text.split_inclusive("%>").find_map(|piece| {
        let at = start;
        start += piece.len();
        let open = piece.find(OPEN)?;
        let mut words = piece[open..].split(|next: char| !next.is_alphanumeric() && next != '_');
        words.any(|word| word == name).then_some(at + open)
    })
}
