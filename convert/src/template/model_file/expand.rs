//! A plan and values to a tree. What an expression gives is a value of that tree, and is never
//! parsed or expanded again.

use std::collections::HashSet;

use bootstrap_document::{Finding, Findings, Node, Path, Span, Value, code, limits};
use minijinja::ErrorKind;
use minijinja::value::{Value as Jinja, ValueKind, merge_maps};

use super::compile::{Code, Entry, Plan};
use super::engine::{self, Engine};
use super::lacking::is_lacking;
use super::target::{Assumption, Subject, View};
use super::{LOOP, truth};

/// A failed expression does not tell how much work it did, so only so many may fail.
const MOST_FAILURES: usize = 10;

/// The expansion cannot go on, for a reason that has been reported.
pub(super) struct Stopped;

pub(super) struct Expander<'e> {
    engine: &'e mut Engine,
    target: Option<&'e View>,
    pub(super) assumptions: Vec<Assumption>,
    values: usize,
    bytes: usize,
    /// The names of the expressions that have failed. Each is reported once, even in a loop.
    failed: HashSet<String>,
    pub(super) findings: Findings,
}

impl<'e> Expander<'e> {
    pub(super) fn new(
        engine: &'e mut Engine,
        target: Option<&'e View>,
        assumptions: Vec<Assumption>,
    ) -> Self {
        let (failed, findings) = Default::default();
        Self { engine, target, assumptions, values: 0, bytes: 0, failed, findings }
    }

    /// Adds the nodes that `plan` gives: one, unless it is spliced or has failed.
    pub(super) fn plan<'a>(
        &mut self,
        plan: &Plan<'a>,
        scope: &Jinja,
        out: &mut Vec<Node<'a>>,
    ) -> Result<(), Stopped> {
        match plan {
            Plan::Literal(node) => out.push(self.counted(node.clone())?),
            Plan::Spliced(entry) => self.entry(entry, scope, out)?,
            Plan::Computed(code) => {
                if let Some(value) = self.run(code, scope)? {
                    out.extend(self.node(&value, code)?);
                    self.refuse_printed(code)?;
                }
            }
            Plan::List(span, entries) => {
                let mut items = Vec::with_capacity(entries.len());
                entries.iter().try_for_each(|entry| self.entry(entry, scope, &mut items))?;
                out.push(self.counted(Node::new(Value::List(items), *span))?);
            }
            Plan::Map(span, entries) => {
                let (mut fields, mut value) = (Vec::with_capacity(entries.len()), Vec::new());
                for (key, entry) in entries {
                    self.entry(entry, scope, &mut value)?;
                    let key = self.counted(key.clone())?;
                    fields.extend(value.pop().map(|value| (key, value)));
                }
                out.push(self.counted(Node::new(Value::Map(fields), *span))?);
            }
        }
        Ok(())
    }

    fn entry<'a>(
        &mut self,
        entry: &Entry<'a>,
        scope: &Jinja,
        out: &mut Vec<Node<'a>>,
    ) -> Result<(), Stopped> {
        let Some((names, code)) = entry.repeat.as_deref() else {
            return self.once(entry, scope, out);
        };
        let Some(list) = self.run(code, scope)? else { return Ok(()) };
        let is_list = matches!(list.kind(), ValueKind::Seq | ValueKind::Iterable | ValueKind::Map);
        let Some(items) = self.items(&list, code)?.filter(|_| is_list) else {
            let message = format!("expected a list or map to repeat for, found {}", list.kind());
            return self.refuse(code, message);
        };
        for (index, item) in items.iter().enumerate() {
            let values = match names.len() {
                1 => Some(vec![item.clone()]),
                _ => self.items(item, code)?.filter(|_| item.kind() == ValueKind::Seq),
            };
            let count = names.len();
            let Some(values) = values.filter(|values| values.len() == count) else {
                let message =
                    format!("expected {count} values in each item; for a map, add `| items`");
                return self.refuse(code, message);
            };
            let place = Jinja::from_pairs([
                ("index", Jinja::from(index + 1)),
                ("index0", index.into()),
                ("first", (index == 0).into()),
                ("last", (index + 1 == items.len()).into()),
                ("length", items.len().into()),
            ]);
            let locals = names.iter().map(String::as_str).zip(values);
            let locals = Jinja::from_pairs(locals.chain([(LOOP, place)]));
            self.once(entry, &merge_maps([scope.clone(), locals]), out)?;
        }
        Ok(())
    }

    fn once<'a>(
        &mut self,
        entry: &Entry<'a>,
        scope: &Jinja,
        out: &mut Vec<Node<'a>>,
    ) -> Result<(), Stopped> {
        match &entry.when {
            Some(condition) if !self.holds(condition, scope)? => Ok(()),
            _ => self.plan(&entry.plan, scope, out),
        }
    }

    pub(super) fn holds(&mut self, condition: &Code<'_>, scope: &Jinja) -> Result<bool, Stopped> {
        self.count(0, condition.node.span)?;
        let Some(value) = self.run(condition, scope)? else { return Ok(false) };
        match truth::tested(value) {
            Ok(value) => Ok(value.is_true()),
            Err(error) => self.refuse(condition, engine::describe(&error)).map(|()| false),
        }
    }

    fn run(&mut self, code: &Code<'_>, scope: &Jinja) -> Result<Option<Jinja>, Stopped> {
        if self.failed.contains(&code.name) {
            return Ok(None);
        }
        let result = self.engine.run(&code.name, scope);
        let has_printed = self.refuse_printed(code)?;
        // A fact that is not known fails its expression, even if that would pass over an undefined value.
        for fact in self.target.into_iter().flat_map(View::take_asked) {
            let subject = Subject::Fact(fact.name);
            match &fact.value {
                Err(why) => return self.fail(code, code.fault_at(fact.name, why)).map(|()| None),
                Ok(_) if self.assumptions.iter().any(|it| it.subject == subject) => {}
                Ok(value) => {
                    let (value, at, span) = (value.clone(), code.at.clone(), code.node.span);
                    self.assumptions.push(Assumption { subject, value, at, span });
                }
            }
        }
        match result {
            _ if has_printed => Ok(None),
            Ok(value) => Ok(Some(value)),
            Err(error) if error.kind() == ErrorKind::OutOfFuel => {
                Err(self.exceeded("takes", engine::FUEL, "steps", code.node.span))
            }
            Err(error) => self.fail(code, code.failure(&error)).map(|()| None),
        }
    }

    /// Fails an expression that has made text of what the target lacks, and tells whether it has.
    fn refuse_printed(&mut self, code: &Code<'_>) -> Result<bool, Stopped> {
        let Some((name, why)) = self.target.and_then(View::take_printed) else { return Ok(false) };
        self.fail(code, code.fault_at(name, &why)).map(|()| true)
    }

    /// The shape is the author's: an expression gives a scalar, a list of them, or a free map of them.
    fn node<'a>(&mut self, value: &Jinja, code: &Code<'_>) -> Result<Option<Node<'a>>, Stopped> {
        let span = code.node.span;
        let made = match value.kind() {
            ValueKind::Seq | ValueKind::Iterable => {
                let items = self.items(value, code)?.unwrap_or_default();
                let items = items.iter().map(|item| self.scalar(item, span));
                items.collect::<Result<Option<_>, _>>()?.map(Value::List)
            }
            ValueKind::Map if code.is_free_map() => {
                let keys = self.items(value, code)?.unwrap_or_default();
                let entries = keys.iter().map(|key| {
                    let item = value.get_item(key).unwrap_or_default();
                    Ok(self.scalar(key, span)?.zip(self.scalar(&item, span)?))
                });
                entries.collect::<Result<Option<_>, _>>()?.map(Value::Map)
            }
            _ => scalar(value),
        };
        let Some(made) = made else {
            let message = "expected text, a number, a boolean or a list of those; \
                entries are made with `for`, and left out with `when`";
            return self.refuse(code, message.into()).map(|()| None);
        };
        self.counted(Node::new(made, span)).map(Some)
    }

    fn scalar<'a>(&mut self, value: &Jinja, span: Span) -> Result<Option<Node<'a>>, Stopped> {
        scalar(value).map(|value| self.counted(Node::new(value, span))).transpose()
    }

    /// What a value holds. A range costs nothing until it is walked, so each item is counted.
    fn items(&mut self, value: &Jinja, code: &Code<'_>) -> Result<Option<Vec<Jinja>>, Stopped> {
        let Ok(items) = value.try_iter() else { return Ok(None) };
        items.map(|item| self.count(0, code.node.span).map(|()| Some(item))).collect()
    }

    fn counted<'a>(&mut self, node: Node<'a>) -> Result<Node<'a>, Stopped> {
        let bytes = match &node.value {
            Value::String(text) => text.len(),
            Value::Bytes(bytes) => bytes.len(),
            _ => 0,
        };
        self.count(bytes, node.span).map(|()| node)
    }

    fn count(&mut self, bytes: usize, span: Span) -> Result<(), Stopped> {
        self.values += 1;
        self.bytes += bytes;
        if self.values > limits::VALUES {
            return Err(self.exceeded("makes", limits::VALUES as u64, "values", span));
        }
        if self.bytes > limits::INPUT_BYTES {
            return Err(self.exceeded("makes", limits::INPUT_BYTES as u64 >> 20, "MiB", span));
        }
        Ok(())
    }

    fn exceeded(&mut self, verb: &str, limit: u64, unit: &str, span: Span) -> Stopped {
        let message = format!("the template {verb} more than the limit of {limit} {unit}");
        self.findings.push(Finding::error(code::LIMIT_EXCEEDED, Path::root(), message).at(span));
        Stopped
    }

    /// Reports that an expression gave a value of the wrong kind.
    fn refuse(&mut self, code: &Code<'_>, message: String) -> Result<(), Stopped> {
        self.fail(code, code.fault(code::TEMPLATE, message, None))
    }

    fn fail(&mut self, code: &Code<'_>, finding: Finding) -> Result<(), Stopped> {
        self.findings.extend(self.failed.insert(code.name.clone()).then_some(finding));
        if self.failed.len() < MOST_FAILURES { Ok(()) } else { Err(Stopped) }
    }
}

fn scalar<'a>(value: &Jinja) -> Option<Value<'a>> {
    match value.kind() {
        ValueKind::Bool => Some(Value::Bool(value.is_true())),
        ValueKind::Number if value.is_integer() => {
            i128::try_from(value.clone()).ok().map(Value::Integer)
        }
        ValueKind::Number | ValueKind::String => Some(Value::String(value.to_string().into())),
        // Making text of it is what has it refused by name.
        ValueKind::Plain if is_lacking(value) => Some(Value::String(value.to_string().into())),
        _ => None,
    }
}
