//! What both parsers do while they build a tree: keep to the limits, and resolve repeated keys.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::mem::{Discriminant, discriminant};

use crate::{Finding, Node, Path, Severity, Span, Value, code, limits};

/// Up to this many keys, comparing every pair is quicker than hashing.
const SMALL_MAP: usize = 16;

/// What one input has used of the limits.
#[derive(Clone, Copy, Default)]
pub(crate) struct Usage {
    pub(crate) values: usize,
    pub(crate) bytes: usize,
}

impl Usage {
    pub(crate) fn add(
        &mut self,
        values: usize,
        bytes: usize,
        depth: usize,
        span: Span,
    ) -> Result<(), Finding> {
        self.values += values;
        self.bytes += bytes;
        let message = if depth > limits::DEPTH {
            format!(
                "lists and mappings are nested deeper than the limit of {} levels",
                limits::DEPTH
            )
        } else if self.values > limits::VALUES {
            format!(
                "the input holds more than the limit of {} values, aliases expanded",
                limits::VALUES
            )
        } else if self.bytes > limits::INPUT_BYTES {
            format!("aliases expand to more than the limit of {} MiB", limits::INPUT_BYTES >> 20)
        } else {
            return Ok(());
        };
        Err(limits::exceeded(message).at(span))
    }
}

/// `count` is that of the items or keys so far, of which the last stands at `span`.
pub(crate) fn check_items(count: usize, span: Span) -> Result<(), Finding> {
    if count <= limits::ITEMS {
        return Ok(());
    }
    let message = format!("a list or mapping has more than the limit of {} entries", limits::ITEMS);
    Err(limits::exceeded(message).at(span))
}

pub(crate) fn check_key(key: &Node<'_>) -> Result<(), Finding> {
    if key.key_text().len() <= limits::KEY_BYTES {
        return Ok(());
    }
    let message = format!("this key is longer than the limit of {} bytes", limits::KEY_BYTES);
    Err(limits::exceeded(message).at(key.span))
}

/// Keeps one entry for each key: the last value, in the first one's place. `repeated` hears of
/// each later key. With `by_spelling`, `1` and `"1"` are one key.
pub(crate) fn keep_last<'a>(
    entries: Vec<(Node<'a>, Node<'a>)>,
    by_spelling: bool,
    mut repeated: impl FnMut(&Node<'a>),
) -> Vec<(Node<'a>, Node<'a>)> {
    let differs_from_earlier = |(index, (key, _)): (usize, &(Node<'_>, Node<'_>))| {
        key.as_str().is_some()
            && entries[..index].iter().all(|(other, _)| other.as_str() != key.as_str())
    };
    if entries.len() <= SMALL_MAP && entries.iter().enumerate().all(differs_from_earlier) {
        return entries;
    }
    let mut places = HashMap::with_capacity(entries.len());
    let mut kept: Vec<(Node<'a>, Node<'a>)> = Vec::with_capacity(entries.len());
    for (key, value) in entries {
        match places.entry(identity(&key, by_spelling)) {
            Entry::Vacant(place) => {
                place.insert(kept.len());
                kept.push((key, value));
            }
            Entry::Occupied(place) => {
                repeated(&key);
                kept[*place.get()] = (key, value);
            }
        }
    }
    kept
}

fn identity<'a>(key: &Node<'a>, by_spelling: bool) -> (Option<Discriminant<Value<'a>>>, String) {
    if by_spelling {
        return (None, key.key_text().into_owned());
    }
    let text = match key.value {
        Value::Null => String::new(),
        Value::Bool(value) => value.to_string(),
        Value::Integer(value) => value.to_string(),
        _ => key.key_text().into_owned(),
    };
    (Some(discriminant(&key.value)), text)
}

/// The finding for a repeated key.
pub(crate) fn repeated_key(severity: Severity, path: Path, key: &Node<'_>) -> Finding {
    let path = path.join(key.key_text().into_owned());
    Finding::new(
        severity,
        code::DUPLICATE_KEY,
        path,
        "this key is repeated, so its earlier value would be lost",
    )
    .help("keep one of them, or join their values")
    .at(key.span)
}
