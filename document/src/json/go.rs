//! Keys as Go's `encoding/json` matches them to the fields of a struct.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use super::{Step, path_of};
use crate::{Finding, Findings, Node, Severity, Value, code};

/// Gives each key the spelling of its field, and joins the values of a repeated key.
pub(crate) fn match_keys(root: &mut Node<'_>, fields: &[&'static str], findings: &mut Findings) {
    Keys { fields, trail: Vec::new(), findings }.visit(root);
}

struct Keys<'a, 'r> {
    fields: &'r [&'static str],
    trail: Vec<Step<'a>>,
    findings: &'r mut Findings,
}

impl<'a> Keys<'a, '_> {
    fn visit(&mut self, node: &mut Node<'a>) {
        match &mut node.value {
            Value::List(items) => {
                for (index, item) in items.iter_mut().enumerate() {
                    self.visit_child(Step::Index(index), item);
                }
            }
            Value::Map(entries) => {
                *entries = self.one_for_each_key(std::mem::take(entries));
                for (key, value) in entries {
                    if let Value::String(name) = &key.value {
                        self.visit_child(Step::Key(name.clone()), value);
                    }
                }
            }
            _ => {}
        }
    }

    fn visit_child(&mut self, step: Step<'a>, node: &mut Node<'a>) {
        self.trail.push(step);
        self.visit(node);
        self.trail.pop();
    }

    fn one_for_each_key(
        &mut self,
        entries: Vec<(Node<'a>, Node<'a>)>,
    ) -> Vec<(Node<'a>, Node<'a>)> {
        let mut places = HashMap::with_capacity(entries.len());
        let mut kept: Vec<(Node<'a>, Node<'a>)> = Vec::with_capacity(entries.len());
        for (mut key, value) in entries {
            // A tree that was not parsed from JSON may have a number as a key.
            if key.as_str().is_none() {
                key.value = Value::String(key.key_text().into_owned().into());
            }
            self.match_case(&mut key);
            let Value::String(name) = &key.value else { continue };
            match places.entry(name.clone()) {
                Entry::Vacant(place) => {
                    place.insert(kept.len());
                    kept.push((key, value));
                }
                Entry::Occupied(place) => {
                    let message = "this key is repeated, so its value is laid over the earlier one";
                    self.warn(code::DUPLICATE_KEY, &key, message, "write the key once".into());
                    lay_over(&mut kept[*place.get()].1, value);
                }
            }
        }
        kept
    }

    fn match_case(&mut self, key: &mut Node<'a>) {
        let Some(written) = key.as_str() else { return };
        let field = self.fields.iter().find(|field| field.eq_ignore_ascii_case(written));
        if let Some(&field) = field.filter(|&&field| field != written) {
            let message = "this key is matched only because case is ignored";
            self.warn(code::KEY_CASE, key, message, format!("write `{field}`"));
            key.value = Value::String(field.into());
        }
    }

    fn warn(&mut self, code: &'static str, key: &Node<'_>, message: &'static str, help: String) {
        if self.findings.has_room_for(Severity::Warning) {
            let path = path_of(&self.trail).join(key.key_text().into_owned());
            self.findings.push(Finding::warning(code, path, message).help(help).at(key.span));
        }
    }
}

/// Go reads a later value into what the earlier one left: fields add up, even inside list items.
fn lay_over<'a>(earlier: &mut Node<'a>, later: Node<'a>) {
    match (&mut earlier.value, later.value) {
        (Value::Map(entries), Value::Map(more)) => entries.extend(more),
        (Value::Map(_), Value::Null) => {}
        (Value::List(items), Value::List(new_items)) => {
            items.truncate(new_items.len());
            let mut new_items = new_items.into_iter();
            items.iter_mut().zip(&mut new_items).for_each(|(item, new)| lay_over(item, new));
            items.extend(new_items);
        }
        (_, value) => *earlier = Node::new(value, later.span),
    }
}
