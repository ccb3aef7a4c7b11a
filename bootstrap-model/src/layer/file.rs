//! A `firstboot: v1` file as a layer: a partial machine, with `replace`, `remove` and `position`.

use std::collections::{HashMap, HashSet};

use bootstrap_document::yaml::Dialect;
use bootstrap_document::{Document, Findings, Node, Outcome, Path, UnknownKeys, Value, path};
use serde::Deserialize;

use crate::machine::concepts::{self, STAND_INS};
use crate::model_file::take_marker;
use crate::{Layer, Machine, Position};

const SELECTORS: [&str; 2] = ["replace", "remove"];
pub(crate) const POSITION: &str = "position";

impl Layer {
    /// Reads a `firstboot: v1` file as a layer. The rules that span several values wait for the merge.
    ///
    /// # Errors
    ///
    /// Every unknown key and invalid value.
    pub fn from_yaml(text: &str) -> Outcome<Self> {
        Self::from_document(&mut Document::yaml(text, Dialect::Firstboot)?)
    }

    /// Like [`Self::from_yaml`], for a caller that keeps the document to locate later findings.
    ///
    /// # Errors
    ///
    /// As for [`Self::from_yaml`].
    pub fn from_document(document: &mut Document<'_>) -> Outcome<Self> {
        take_marker(document)?;
        let mut findings = Findings::new();
        let [replace, remove] = SELECTORS.map(|key| {
            let read = document.read_at(&path![key], UnknownKeys::Refuse).finish();
            findings.absorb(read).unwrap_or_default()
        });
        let positions = findings.absorb(positions(document)).unwrap_or_default();
        concepts::check_layer_file(document.root(), &mut findings);

        let mut written = HashSet::new();
        note_written(document.root(), &Path::root(), &mut written);
        // The document itself keeps every key, so that findings can point at them.
        let mut copy = document.clone();
        let has_stand_ins = reduce_to_machine(copy.root_mut());
        let machine = findings.absorb(copy.read::<Machine>(UnknownKeys::Refuse).finish());
        match machine.filter(|_| !findings.has_errors()) {
            Some(machine) => {
                let written = Some(written);
                findings.conclude(Self {
                    machine,
                    replace,
                    remove,
                    overrides: false,
                    positions,
                    written,
                    has_stand_ins,
                })
            }
            None => Err(document.locate(findings)),
        }
    }

    /// Whether a model file speaks of earlier layers, and so is more than a [`Machine`].
    pub fn is_needed_for(document: &Document<'_>) -> bool {
        let commands = document.root().get("commands").map_or(&[][..], Node::items);
        SELECTORS.iter().any(|key| document.root().get(key).is_some())
            || commands.iter().any(|command| command.get(POSITION).is_some())
    }
}

/// The `position` of each command that has one, by the command's name.
fn positions<'a>(document: &Document<'a>) -> Outcome<HashMap<String, Position>> {
    #[derive(Deserialize)]
    struct Placed {
        position: Option<Position>,
    }

    let commands = document.root().get("commands").map_or(&[][..], Node::items);
    if commands.iter().all(|command| command.get(POSITION).is_none()) {
        return Findings::new().conclude(HashMap::new());
    }
    // Each reading costs a pass over the text to find its lines, so a copy with nothing else is read once.
    let only_position = |command: &Node<'a>| {
        let entries = command.entries().iter().filter(|(key, _)| key.as_str() == Some(POSITION));
        Node::new(Value::Map(entries.cloned().collect()), command.span)
    };
    let (mut copy, span) = (document.outline(), document.root().span);
    let list = Node::new(Value::List(commands.iter().map(only_position).collect()), span);
    let key = Node::new(Value::String("commands".into()), span);
    *copy.root_mut() = Node::new(Value::Map(vec![(key, list)]), span);
    let read = copy.read_at::<Vec<Placed>>(&path!["commands"], UnknownKeys::Refuse).finish()?;
    let named = |(command, placed): (&Node<'_>, Placed)| {
        Some((command.get("name")?.key_text().into_owned(), placed.position?))
    };
    Ok(read.map(|placed| commands.iter().zip(placed).filter_map(named).collect()))
}

fn note_written(node: &Node<'_>, at: &Path, written: &mut HashSet<Path>) {
    let items = node.items().iter().enumerate().map(|(index, item)| (index.into(), item));
    let entries = node.entries().iter().map(|(key, it)| (key.key_text().into_owned().into(), it));
    for (step, child) in items.chain(entries).filter(|(_, child)| !child.is_null()) {
        let at = at.concat(&[step]);
        note_written(child, &at, written);
        written.insert(at);
    }
}

/// Takes out the keys that a [`Machine`] lacks, and adds a stand-in for each required field that is
/// left to earlier layers. Tells whether it added any.
fn reduce_to_machine(root: &mut Node<'_>) -> bool {
    let Value::Map(fields) = &mut root.value else { return false };
    fields.retain(|(key, _)| !SELECTORS.contains(&&*key.key_text()));
    let mut has_stand_ins = false;
    for (name, list) in fields {
        let stand_in = STAND_INS.iter().find(|(list, ..)| name.as_str() == Some(list));
        let (Some(&(list, field, text)), Value::List(entries)) = (stand_in, &mut list.value) else {
            continue;
        };
        for entry in entries {
            let (is_given, span) = (entry.get(field).is_some(), entry.span);
            let Value::Map(fields) = &mut entry.value else { continue };
            fields.retain(|(key, _)| list != "commands" || key.as_str() != Some(POSITION));
            if !is_given {
                let node = |text: &'static str| Node::new(Value::String(text.into()), span);
                fields.push((node(field), node(text)));
                has_stand_ins = true;
            }
        }
    }
    has_stand_ins
}
