//! Applying a description to the facts of its base.

use std::collections::HashMap;

use bootstrap_document::{Finding, Node, Origins, Path, Value, code, did_you_mean, path};
use bootstrap_model::{Data, Selector};

use super::{Header, NAME, REMOVE, REPLACE};

/// What tells the entries of a list apart: the name of one that has a name, or else all of it.
pub(super) fn identity(entry: &Data) -> &Data {
    entry.get(NAME).unwrap_or(entry)
}

/// What a selector calls each child of a list or mapping.
fn names<'n>(node: &'n Node<'_>) -> impl Iterator<Item = &'n str> {
    let of_items = node.items().iter().map(|item| item.get(NAME).unwrap_or(item));
    let of_entries = node.entries().iter().map(|(key, _)| key);
    of_items.chain(of_entries).map(|name| name.as_str().unwrap_or_default())
}

/// Takes out of `facts` what `remove` names, and what is given as absent. Gives the faults of `remove` and `replace`.
pub(super) fn take_away(facts: &mut Node<'_>, given: &Node<'_>, header: &Header) -> Vec<Finding> {
    let mut faults = Vec::new();
    for (index, selector) in header.remove.iter().enumerate() {
        if let Err(guess) = remove(facts, &selector.steps(), selector.ends_with(']')) {
            let message = "the base has no such fact or entry";
            let mut fault = Finding::error(code::NOT_THERE, path![REMOVE, index], message);
            fault.help = guess.map(Into::into);
            faults.push(fault);
        }
    }
    // An inventory's `present` counts before its `absent`, so that of the base has to give way.
    for (field, inventory) in given.entries() {
        for name in inventory.get("absent").into_iter().flat_map(names) {
            _ = remove(facts, &[field.key_text().into(), "present".into(), name.into()], true);
        }
    }
    for (index, selector) in header.replace.iter().enumerate() {
        let found = selector.steps().iter().try_fold(given, |node, step| {
            node.get(step).or_else(|| node.items().get(names(node).position(|it| it == step)?))
        });
        if found.is_none() {
            let fault = Finding::error(
                code::NOT_THERE,
                path![REPLACE, index],
                "no value is given for this",
            );
            faults.push(fault.help(format!("give one, or list it under `{REMOVE}`")));
        }
    }
    faults
}

/// The error is a guess at what was meant.
fn remove(node: &mut Node<'_>, steps: &[String], is_entry: bool) -> Result<(), Option<String>> {
    let (step, rest) = steps.split_first().ok_or(None)?;
    let place = names(node).position(|name| name == step);
    let place = place.ok_or_else(|| did_you_mean(step, names(node)))?;
    match (&mut node.value, rest) {
        (Value::List(items), []) => _ = items.remove(place),
        (Value::List(items), _) => return remove(&mut items[place], rest, is_entry),
        (Value::Map(entries), []) => match &mut entries[place].1.value {
            // A null reads as an empty list or mapping, and as no record.
            value @ (Value::List(_) | Value::Map(_) | Value::Null) if !is_entry => {
                *value = Value::Null
            }
            _ => _ = entries.remove(place),
        },
        (Value::Map(entries), _) => return remove(&mut entries[place].1, rest, is_entry),
        _ => {}
    }
    Ok(())
}

/// Merges the facts of `given` onto those of its base. Gives the way back to the places of its lists'
/// entries, and its faults.
pub(super) fn onto<'a>(
    facts: &mut Node<'a>,
    given: &Node<'a>,
    replace: &[Selector],
    whole: &[&str],
) -> (Origins, Vec<Finding>) {
    let whole = whole.iter().map(|fields| fields.split('.').map(String::from).collect());
    let replaced = replace.iter().map(Selector::steps).chain(whole);
    let replaced = replaced.map(|steps| steps.into_iter().fold(Path::root(), Path::join)).collect();
    let mut merger = Merger { replaced, origins: Origins::default(), faults: Vec::new() };
    merger.merge(facts, given, &Path::root());
    (merger.origins, merger.faults)
}

struct Merger {
    replaced: Vec<Path>,
    origins: Origins,
    faults: Vec<Finding>,
}

impl Merger {
    fn merge<'a>(&mut self, base: &mut Node<'a>, given: &Node<'a>, at: &Path) {
        base.span = given.span;
        match (&mut base.value, &given.value) {
            _ if self.replaced.contains(at) => *base = given.clone(),
            (Value::Map(entries), Value::Map(more)) => {
                let inherited = entries.len();
                for (key, value) in more {
                    let name = key.key_text();
                    if *at == Path::root() && [REMOVE, REPLACE].contains(&&*name) {
                        continue;
                    }
                    match entries[..inherited].iter_mut().find(|(it, _)| it.key_text() == name) {
                        Some(entry) => {
                            entry.0.span = key.span;
                            self.merge(&mut entry.1, value, &at.clone().join(name.into_owned()));
                        }
                        None => entries.push((key.clone(), value.clone())),
                    }
                }
            }
            (Value::List(items), Value::List(more)) => {
                let identity_of = |item: &Node<'_>| identity(&item.into()).clone();
                let mut places: HashMap<_, _> = items.iter().map(identity_of).zip(0..).collect();
                for (index, item) in more.iter().enumerate() {
                    let place = *places.entry(identity_of(item)).or_insert(items.len());
                    match items.get_mut(place) {
                        Some(earlier) => *earlier = item.clone(),
                        None => items.push(item.clone()),
                    }
                    self.origins.add(at.clone().join(place), at.clone().join(index));
                }
            }
            (Value::List(_) | Value::Map(_), Value::Null) => {
                let message = "this could mean to add nothing, or to take all away";
                let fault = Finding::error(code::INVALID_VALUE, at.clone(), message);
                self.faults.push(fault.help(format!("leave it out, or list it under `{REMOVE}`")));
            }
            _ => *base = given.clone(),
        }
    }
}
