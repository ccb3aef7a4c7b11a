//! Turns the tree into what Ignition would see under the config's spec, before the types read it.

use std::collections::HashMap;

use bootstrap_document::{Node, Span, Value, code};

use super::keys::{self, Holds};
use super::stand_ins::{self, StandIn};
use crate::place::Place;
use crate::{Finding, Findings, Severity, Version, added};

pub(super) fn prepare(root: &mut Node<'_>, version: Version) -> Findings {
    let mut preparation =
        Preparation { version, findings: Findings::new(), stand_ins: HashMap::new() };
    preparation.mapping(Place::Root, root);
    preparation.findings
}

struct Preparation {
    version: Version,
    findings: Findings,
    /// A number for each bad text, so that duplicates stay duplicates.
    stand_ins: HashMap<String, usize>,
}

impl Preparation {
    fn mapping(&mut self, at: Place<'_>, node: &mut Node<'_>) {
        if node.is_null() {
            self.null(at, node.span);
            node.value = Value::Map(Vec::new());
        }
        let Value::Map(entries) = &mut node.value else { return };
        entries.retain_mut(|(key, value)| self.entry(at, key, value));
        for stand_in in stand_ins::within(at.name()) {
            let at = at.key(stand_in.key);
            match entries.iter_mut().find(|(key, _)| key.as_str() == Some(stand_in.key)) {
                Some((_, value)) => self.replace_if_bad(at, value, stand_in),
                None if stand_in.is_required => {
                    let message = format!("`{}` is required", stand_in.key);
                    let mut value = text("", node.span);
                    self.refuse(
                        Finding::error(code::MISSING_KEY, at.path(), message),
                        &mut value,
                        stand_in,
                    );
                    entries.push((text(stand_in.key, node.span), value));
                }
                None => {}
            }
        }
        // To 3.2, even an empty `custom` is there. The types can tell only from a field.
        if at.name() == "custom" && entries.is_empty() && self.version < added::IDLE_CUSTOM.since {
            entries
                .push((text("needsNetwork", node.span), Node::new(Value::Bool(false), node.span)));
        }
    }

    /// Prepares one entry of the mapping at `within`, and says whether to keep it.
    fn entry(&mut self, within: Place<'_>, key: &Node<'_>, value: &mut Node<'_>) -> bool {
        let Some((name, holds)) = keys::find(within.name(), &key.key_text()) else { return true };
        let at = within.key(name);
        if let Some(since) = added::field_since(within.name(), name).filter(|it| *it > self.version)
        {
            let message =
                format!("spec {} does not have this field, so it is ignored", self.version);
            let finding = Finding::warning(code::IGNORED_FIELD, at.path(), message);
            self.findings
                .push(finding.help(format!("it needs spec {since} or later")).at(key.span));
            return false;
        }
        match (holds, &mut value.value) {
            (Holds::Mapping, Value::Null) => self.null(at, key.span),
            (Holds::Mapping, _) => self.mapping(at, value),
            (Holds::Mappings | Holds::Texts, Value::List(items)) => {
                for (index, item) in items.iter_mut().enumerate() {
                    self.item(at.item(index), item, holds);
                }
            }
            _ => {}
        }
        !value.is_null()
    }

    fn item(&mut self, at: Place<'_>, item: &mut Node<'_>, holds: Holds) {
        if !self.findings.has_room_for(Severity::Error) {
            return;
        }
        if holds == Holds::Mappings {
            return self.mapping(at, item);
        }
        if item.is_null() {
            self.null(at, item.span);
            *item = text("", item.span);
        }
        if at.name() == "devices" {
            self.replace_if_bad(at, item, &stand_ins::DEVICE);
        }
    }

    fn null(&mut self, at: Place<'_>, span: Span) {
        let finding =
            Finding::warning(code::NULL_VALUE, at.path(), "`null` is read as an empty value");
        self.findings.push(finding.help("fill it in, or remove it").at(span));
    }

    fn replace_if_bad(&mut self, at: Place<'_>, node: &mut Node<'_>, stand_in: &StandIn) {
        let (code, message) = match node.as_str().map(stand_in.check) {
            Some(None) => return,
            Some(Some(error)) => (code::INVALID_VALUE, error.reason().to_owned()),
            None => (code::WRONG_TYPE, format!("expected text, found {}", node.value.kind())),
        };
        self.refuse(Finding::error(code, at.path(), message), node, stand_in);
    }

    fn refuse(&mut self, finding: Finding, node: &mut Node<'_>, stand_in: &StandIn) {
        self.findings.push(finding.at(node.span));
        let next = self.stand_ins.len();
        let written = node.as_str().map_or_else(|| format!("\0{next}"), String::from);
        let number = self.stand_ins.entry(written).or_insert(next);
        node.value =
            Value::String(stand_in.pattern.replace('#', &format!("stand-in-{number}")).into());
    }
}

fn text(text: &'static str, span: Span) -> Node<'static> {
    Node::new(Value::String(text.into()), span)
}
