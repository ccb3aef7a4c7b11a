//! The operations of RFC 6902 on a tree whose values keep their places.

use std::collections::HashMap;

use bootstrap_document::{
    Finding, InvalidValue, Node, Path, Span, Value, code, did_you_mean, limits, path,
};
use bootstrap_model::Data;
use serde::Deserialize;

/// A JSON pointer of RFC 6901, as its keys.
#[derive(Deserialize)]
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
        let unescaped = |key: &str| key.replace("~1", "/").replace("~0", "~");
        Ok(Self(text.split('/').skip(1).map(unescaped).collect()))
    }
}

/// A finding about the `path` of an operation.
pub(super) fn failure(message: impl Into<String>) -> Finding {
    Finding::error(code::PATCH_FAILED, path!["path"], message.into())
}

pub(super) struct Tree<'t, 'a> {
    root: &'t mut Node<'a>,
    /// The part that is read. Only there are missing parents made; elsewhere that would hide a mistake.
    within: Vec<String>,
    values: usize,
    bytes: usize,
}

impl<'t, 'a> Tree<'t, 'a> {
    pub(super) fn new(root: &'t mut Node<'a>, within: &Path) -> Self {
        let within = within.segments().iter().map(ToString::to_string).collect();
        Self { root, within, values: 0, bytes: 0 }
    }

    pub(super) fn get(&mut self, keys: &[String]) -> Result<&mut Node<'a>, Finding> {
        keys.iter().try_fold(&mut *self.root, |node, key| child(node, key))
    }

    pub(super) fn replace(&mut self, keys: &[String], value: Node<'a>) -> Result<(), Finding> {
        self.count(&value, keys.len())?;
        *self.get(keys)? = value;
        Ok(())
    }

    pub(super) fn remove(&mut self, keys: &[String]) -> Result<Node<'a>, Finding> {
        let (last, parents) =
            keys.split_last().ok_or_else(|| failure("the whole document cannot be removed"))?;
        let parent = self.get(parents)?;
        let place = place_of(parent, last)?;
        match &mut parent.value {
            Value::List(items) => Ok(items.remove(place)),
            Value::Map(entries) => Ok(entries.remove(place).1),
            _ => Err(failure("there is nothing at this path")),
        }
    }

    /// Keys that the operation makes get `span`.
    pub(super) fn add(
        &mut self,
        keys: &[String],
        value: Node<'a>,
        span: Span,
    ) -> Result<(), Finding> {
        let Some((last, parents)) = keys.split_last() else { return self.replace(keys, value) };
        self.count(&value, keys.len())?;
        check_limit(keys.iter().all(|key| key.len() <= limits::KEY_BYTES))?;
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
        check_limit(parent.items().len() + parent.entries().len() <= limits::ITEMS)
    }

    /// Keeps the result within the limits of any input, which copies of copies would soon pass.
    fn count(&mut self, node: &Node<'_>, depth: usize) -> Result<(), Finding> {
        self.values += 1;
        self.bytes += match &node.value {
            Value::Bytes(bytes) => bytes.len(),
            _ => node.as_str().map_or(0, str::len),
        };
        check_limit(self.values <= limits::VALUES && self.bytes <= limits::INPUT_BYTES)?;
        check_limit(depth <= limits::DEPTH)?;
        let entries = node.entries().iter().flat_map(|(key, value)| [key, value]);
        node.items().iter().chain(entries).try_for_each(|child| self.count(child, depth + 1))
    }
}

fn check_limit(is_within: bool) -> Result<(), Finding> {
    let message = "the patch adds more, or nests deeper, than the limits on one input allow";
    is_within
        .then_some(())
        .ok_or_else(|| Finding::error(code::LIMIT_EXCEEDED, path!["path"], message))
}

/// Makes the list at `keys`, and the mappings above it, where they are absent or null.
fn make_list(node: &mut Node<'_>, keys: &[String], span: Span) {
    if node.is_null() {
        let empty = if keys.is_empty() { Value::List(Vec::new()) } else { Value::Map(Vec::new()) };
        *node = Node::new(empty, span);
    }
    let Some((key, rest)) = keys.split_first() else { return };
    let is_absent = node.get(key).is_none();
    if let Value::Map(entries) = &mut node.value
        && is_absent
        && index(key).is_none()
    {
        entries.push((key_node(key, span), Node::new(Value::Null, span)));
    }
    if let Ok(child) = child(node, key) {
        make_list(child, rest, span);
    }
}

pub(super) fn key_node<'a>(key: &str, span: Span) -> Node<'a> {
    Node::new(Value::String(key.to_owned().into()), span)
}

fn index(key: &str) -> Option<usize> {
    key.parse().ok().filter(|index: &usize| index.to_string() == key)
}

fn child<'n, 'a>(node: &'n mut Node<'a>, key: &str) -> Result<&'n mut Node<'a>, Finding> {
    let place = place_of(node, key)?;
    match &mut node.value {
        Value::List(items) => Ok(&mut items[place]),
        Value::Map(entries) => Ok(&mut entries[place].1),
        _ => Err(failure("there is nothing at this path")),
    }
}

fn place_of(node: &Node<'_>, key: &str) -> Result<usize, Finding> {
    let shown = key.escape_debug();
    match &node.value {
        Value::List(items) => index(key).filter(|&index| index < items.len()).ok_or_else(|| {
            failure(format!("there is no item `{shown}` in a list of {}", items.len()))
        }),
        Value::Map(entries) => {
            entries.iter().position(|(name, _)| name.key_text() == key).ok_or_else(|| {
                let known = entries.iter().filter_map(|(name, _)| name.as_str());
                let mut finding = failure(format!("there is no key `{shown}`"));
                finding.help = did_you_mean(key, known).map(Into::into);
                finding
            })
        }
        other => Err(failure(format!("there is no `{shown}` in {}", other.kind()))),
    }
}

/// Equality as `test` defines it: numbers by value, and mappings in any order.
pub(super) fn is_equal(one: &Node<'_>, other: &Node<'_>) -> bool {
    match (&one.value, &other.value) {
        (Value::Integer(one), Value::Integer(other)) => one == other,
        (Value::Float(one), Value::Float(other)) => one == other,
        (Value::Integer(whole), Value::Float(other))
        | (Value::Float(other), Value::Integer(whole)) => *whole as f64 == *other,
        (Value::List(one), Value::List(other)) => {
            one.len() == other.len()
                && one.iter().zip(other).all(|(one, other)| is_equal(one, other))
        }
        (Value::Map(one), Value::Map(other)) => {
            let other: HashMap<_, _> = other.iter().map(|(key, it)| (key.key_text(), it)).collect();
            one.len() == other.len()
                && one.iter().all(|(key, one)| {
                    other.get(&key.key_text()).is_some_and(|other| is_equal(one, other))
                })
        }
        _ => Data::from(one) == Data::from(other),
    }
}
