//! The operations of RFC 6902 on a tree whose values keep their places.

use std::borrow::Cow;

use bootstrap_document::{InvalidValue, Node, Path, Span, Value, did_you_mean, limits};
use serde::Deserialize;

pub(super) const PAST_LIMIT: &str =
    "the patch adds more, or nests deeper, than the limits on one input allow";

/// A JSON pointer of RFC 6901, as its keys.
#[derive(Deserialize, PartialEq)]
#[serde(try_from = "String")]
pub(super) struct Pointer(pub(super) Vec<String>);

impl TryFrom<String> for Pointer {
    type Error = InvalidValue;

    fn try_from(text: String) -> Result<Self, InvalidValue> {
        let escapes_are_known = text.split('~').skip(1).all(|rest| rest.starts_with(['0', '1']));
        InvalidValue::unless(
            (text.is_empty() || text.starts_with('/')) && escapes_are_known,
            "expected a path such as `/spec/files/0`, with `~1` for a `/` and `~0` for a `~` in a key",
        )?;
        Ok(Self(
            text.split('/').skip(1).map(|key| key.replace("~1", "/").replace("~0", "~")).collect(),
        ))
    }
}

/// Why an operation failed, and the remedy if there is one.
pub(super) type Failure = (Cow<'static, str>, Option<String>);

pub(super) struct Tree<'t, 'a> {
    root: &'t mut Node<'a>,
    /// The part that is read. Elsewhere no missing parent is made, since that would hide a mistake.
    within: Vec<String>,
    values: usize,
    bytes: usize,
}

impl<'t, 'a> Tree<'t, 'a> {
    pub(super) fn new(root: &'t mut Node<'a>, within: &Path) -> Self {
        Self {
            root,
            within: within.segments().iter().map(ToString::to_string).collect(),
            values: 0,
            bytes: 0,
        }
    }

    pub(super) fn get(&mut self, keys: &[String]) -> Result<&mut Node<'a>, Failure> {
        keys.iter().try_fold(&mut *self.root, |node, key| {
            let place = place_of(node, key)?;
            child(node, place).ok_or_else(|| ("there is nothing at this path".into(), None))
        })
    }

    pub(super) fn replace(&mut self, keys: &[String], value: Node<'a>) -> Result<(), Failure> {
        self.count(&value, keys.len())?;
        *self.get(keys)? = value;
        Ok(())
    }

    pub(super) fn remove(&mut self, keys: &[String]) -> Result<Node<'a>, Failure> {
        let (last, parents) =
            keys.split_last().ok_or(("the whole document cannot be removed".into(), None))?;
        let parent = self.get(parents)?;
        let place = place_of(parent, last)?;
        match &mut parent.value {
            Value::List(items) => Ok(items.remove(place)),
            Value::Map(entries) => Ok(entries.remove(place).1),
            _ => Err(("there is nothing at this path".into(), None)),
        }
    }

    /// Keys that the operation makes get `span`.
    pub(super) fn add(
        &mut self,
        keys: &[String],
        value: Node<'a>,
        span: Span,
    ) -> Result<(), Failure> {
        let Some((last, parents)) = keys.split_last() else { return self.replace(keys, value) };
        self.count(&value, keys.len())?;
        if matches!(last.as_str(), "0" | "-") && parents.starts_with(&self.within) {
            make_list(self.root, parents, span);
        }
        let parent = self.get(parents)?;
        let known = place_of(parent, last);
        match (&mut parent.value, known) {
            (Value::Map(entries), Ok(place)) => entries[place].1 = value,
            (Value::Map(entries), Err(_)) => entries.push((key_node(last, span), value)),
            (Value::List(items), _) if last == "-" || index(last) == Some(items.len()) => {
                items.push(value)
            }
            (Value::List(items), Ok(place)) => items.insert(place, value),
            (_, failed) => return failed.map(drop),
        }
        Ok(())
    }

    /// Keeps the result within the limits of any input, which copies of copies would soon pass.
    fn count(&mut self, node: &Node<'_>, depth: usize) -> Result<(), Failure> {
        self.values += 1;
        self.bytes += match &node.value {
            Value::Bytes(bytes) => bytes.len(),
            _ => node.as_str().map_or(0, str::len),
        };
        if self.values > limits::VALUES || self.bytes > limits::INPUT_BYTES || depth > limits::DEPTH
        {
            return Err((PAST_LIMIT.into(), None));
        }
        let entries = node.entries().iter().flat_map(|(key, value)| [key, value]);
        node.items().iter().chain(entries).try_for_each(|child| self.count(child, depth + 1))
    }
}

/// Makes the list at `keys`, and the mappings above it, where they are absent or null.
fn make_list(node: &mut Node<'_>, keys: &[String], span: Span) {
    if node.is_null() {
        *node = Node::new(
            if keys.is_empty() { Value::List(Vec::new()) } else { Value::Map(Vec::new()) },
            span,
        );
    }
    let Some((key, rest)) = keys.split_first() else { return };
    let is_absent = node.get(key).is_none();
    if let Value::Map(entries) = &mut node.value
        && is_absent
        && index(key).is_none()
    {
        entries.push((key_node(key, span), Node::new(Value::Null, span)));
    }
    if let Some(child) = place_of(node, key).ok().and_then(|place| child(node, place)) {
        make_list(child, rest, span);
    }
}

fn key_node<'a>(key: &str, span: Span) -> Node<'a> {
    Node::new(Value::String(key.to_owned().into()), span)
}

fn index(key: &str) -> Option<usize> {
    key.parse().ok().filter(|index: &usize| index.to_string() == key)
}

fn child<'n, 'a>(node: &'n mut Node<'a>, place: usize) -> Option<&'n mut Node<'a>> {
    match &mut node.value {
        Value::List(items) => items.get_mut(place),
        Value::Map(entries) => entries.get_mut(place).map(|(_, value)| value),
        _ => None,
    }
}

fn place_of(node: &Node<'_>, key: &str) -> Result<usize, Failure> {
    let shown = key.escape_debug();
    match &node.value {
        Value::List(items) => index(key).filter(|&index| index < items.len()).ok_or_else(|| {
            (format!("there is no item `{shown}` in a list of {}", items.len()).into(), None)
        }),
        Value::Map(entries) => {
            entries.iter().position(|(name, _)| name.key_text() == key).ok_or_else(|| {
                let known = entries.iter().filter_map(|(name, _)| name.as_str());
                (format!("there is no key `{shown}`").into(), did_you_mean(key, known))
            })
        }
        other => Err((format!("there is no `{shown}` in {}", other.kind()).into(), None)),
    }
}

/// Equality as `test` defines it: numbers by value, and mappings in any order.
pub(super) fn is_equal(one: &Node<'_>, other: &Node<'_>) -> bool {
    match (&one.value, &other.value) {
        (Value::Null, Value::Null) => true,
        (Value::Bool(one), Value::Bool(other)) => one == other,
        (Value::Integer(one), Value::Integer(other)) => one == other,
        (Value::Float(one), Value::Float(other)) => one == other,
        (Value::Integer(whole), Value::Float(other))
        | (Value::Float(other), Value::Integer(whole)) => *whole as f64 == *other,
        (
            Value::String(one) | Value::Timestamp(one),
            Value::String(other) | Value::Timestamp(other),
        ) => one == other,
        (Value::Bytes(one), Value::Bytes(other)) => one == other,
        (Value::List(one), Value::List(other)) => {
            one.len() == other.len()
                && one.iter().zip(other).all(|(one, other)| is_equal(one, other))
        }
        (Value::Map(one), Value::Map(other)) => {
            let other: std::collections::HashMap<_, _> =
                other.iter().map(|(key, value)| (key.key_text(), value)).collect();
            one.len() == other.len()
                && one.iter().all(|(key, one)| {
                    other.get(&key.key_text()).is_some_and(|other| is_equal(one, other))
                })
        }
        _ => false,
    }
}
