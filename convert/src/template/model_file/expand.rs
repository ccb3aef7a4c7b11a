//! A plan and values to a tree. What an expression gives is a value of that tree, and is never
//! parsed or expanded again.

use std::collections::HashSet;

use bootstrap_document::{Finding, Findings, Node, Span, Value, code, limits};
use minijinja::ErrorKind;
use minijinja::value::{Value as Jinja, ValueKind, merge_maps};

use super::compile::{Code, Entry, Plan};
use super::engine::{self, Engine};
use super::{LOOP, truth};

/// A failed expression does not tell how much work it did, so only so many may fail.
const MOST_FAILURES: usize = 10;

/// The expansion cannot go on, for a reason that has been reported.
pub(super) struct Stopped;

pub(super) struct Expander<'e> {
    engine: &'e mut Engine,
    text: &'e str,
    values: usize,
    bytes: usize,
    /// Each is reported once, however often a loop comes by.
    failed: HashSet<String>,
    pub(super) findings: Findings,
}

impl<'e> Expander<'e> {
    pub(super) fn new(engine: &'e mut Engine, text: &'e str) -> Self {
        Self {
            engine,
            text,
            values: 0,
            bytes: 0,
            failed: HashSet::new(),
            findings: Findings::new(),
        }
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
            Plan::Computed { code, is_free_map } => {
                if let Some(value) = self.run(code, scope)? {
                    out.extend(self.node(&value, code, *is_free_map)?);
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
            return self.fail(
                code,
                format!("expected a list or map to repeat for, found {}", list.kind()),
                None,
            );
        };
        for (index, item) in items.iter().enumerate() {
            let values = match names.len() {
                1 => Some(vec![item.clone()]),
                count => self
                    .items(item, code)?
                    .filter(|it| it.len() == count && item.kind() == ValueKind::Seq),
            };
            let Some(values) = values else {
                let message = format!(
                    "expected {} values in each item; for a map, add `| items`",
                    names.len()
                );
                return self.fail(code, message, None);
            };
            let place = Jinja::from_pairs([
                ("index", Jinja::from(index + 1)),
                ("index0", index.into()),
                ("first", (index == 0).into()),
                ("last", (index + 1 == items.len()).into()),
                ("length", items.len().into()),
            ]);
            let locals = Jinja::from_pairs(
                names.iter().map(String::as_str).zip(values).chain([(LOOP, place)]),
            );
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
            Err(error) => self.fail(condition, engine::describe(&error), None).map(|()| false),
        }
    }

    fn run(&mut self, code: &Code<'_>, scope: &Jinja) -> Result<Option<Jinja>, Stopped> {
        if self.failed.contains(&code.name) {
            return Ok(None);
        }
        match self.engine.run(&code.name, scope) {
            Ok(value) => Ok(Some(value)),
            Err(error) if error.kind() == ErrorKind::OutOfFuel => Err(self.exceeded(
                format!("takes more than the limit of {} steps", engine::FUEL),
                code.node.span,
            )),
            Err(error) => {
                let offset = code.guards.offset_of(&error);
                self.fail(code, engine::describe(&error), offset).map(|()| None)
            }
        }
    }

    /// The shape is the author's: an expression gives a scalar, a list of them, or a free map of them.
    fn node<'a>(
        &mut self,
        value: &Jinja,
        code: &Code<'_>,
        is_free_map: bool,
    ) -> Result<Option<Node<'a>>, Stopped> {
        let span = code.node.span;
        let node = |value| Node::new(value, span);
        let made = match value.kind() {
            ValueKind::Seq | ValueKind::Iterable => {
                let mut items = Some(Vec::new());
                for item in self.items(value, code)?.unwrap_or_default() {
                    let item = scalar(&item).map(|item| self.counted(node(item))).transpose()?;
                    items = items.zip(item).map(|(mut items, item)| {
                        items.push(item);
                        items
                    });
                }
                items.map(Value::List)
            }
            ValueKind::Map if is_free_map => {
                let mut entries = Vec::new();
                for key in self.items(value, code)?.unwrap_or_default() {
                    let pair =
                        scalar(&key).zip(value.get_item(&key).ok().as_ref().and_then(scalar));
                    entries.push(match pair {
                        Some((key, value)) => {
                            Some((self.counted(node(key))?, self.counted(node(value))?))
                        }
                        None => None,
                    });
                }
                entries.into_iter().collect::<Option<_>>().map(Value::Map)
            }
            _ => scalar(value),
        };
        match made {
            Some(made) => self.counted(node(made)).map(Some),
            None => {
                let message = "expected text, a number, a boolean or a list of those; \
                    entries are made with `for`, and left out with `when`";
                self.fail(code, message.into(), None).map(|()| None)
            }
        }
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
            return Err(self.exceeded(
                format!("makes more than the limit of {} values", limits::VALUES),
                span,
            ));
        }
        if self.bytes > limits::INPUT_BYTES {
            return Err(self.exceeded(
                format!("makes more than the limit of {} MiB", limits::INPUT_BYTES >> 20),
                span,
            ));
        }
        Ok(())
    }

    fn exceeded(&mut self, what: String, span: Span) -> Stopped {
        let finding = Finding::error(
            code::LIMIT_EXCEEDED,
            Default::default(),
            format!("the template {what}"),
        );
        self.findings.push(finding.at(span));
        Stopped
    }

    fn fail(
        &mut self,
        code: &Code<'_>,
        message: String,
        offset: Option<usize>,
    ) -> Result<(), Stopped> {
        if self.failed.insert(code.name.clone()) {
            self.findings.push(code.fault(self.text, code::TEMPLATE, message, offset));
        }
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
        _ => None,
    }
}
