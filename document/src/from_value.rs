//! Any serialisable value as a tree, without writing and parsing a text.

use serde::Serialize;

use crate::tree::{self, Usage};
use crate::walk::{Event, walk};
use crate::{Document, Finding, Findings, Node, Path, Span, Value, code, limits};

impl Document<'static> {
    /// The tree that parsing the text of `value` would give. Its spans only tell the order of its
    /// values, so findings about it have no true line. Fails past the [limits] on input.
    #[doc(hidden)]
    pub fn of(value: &impl Serialize) -> Result<Self, Finding> {
        let (mut builder, mut result) = (Builder::default(), Ok(()));
        walk(value, &mut |event| {
            if result.is_ok() {
                result = builder.add(event);
            }
        });
        result?;
        let root = builder.root.ok_or_else(|| invalid("this value cannot be written as YAML"))?;
        Ok(Self { text: "", root, findings: Findings::new(), typed_by_field: false })
    }
}

#[derive(Default)]
struct Builder {
    /// The lists and mappings that have not ended, each with the key that waits for its value.
    open: Vec<(Node<'static>, Option<Node<'static>>)>,
    root: Option<Node<'static>>,
    usage: Usage,
    text_bytes: usize,
}

impl Builder {
    fn add(&mut self, event: Event<'_>) -> Result<(), Finding> {
        let value = match event {
            Event::OtherKey => return Ok(()),
            Event::End => return self.close(),
            Event::Map => Value::Map(Vec::new()),
            Event::List => Value::List(Vec::new()),
            Event::Key(text) | Event::Text(text) => {
                self.count_bytes(text.len())?;
                Value::String(text.to_owned().into())
            }
            Event::Bytes(bytes) => {
                self.count_bytes(bytes.len())?;
                Value::Bytes(bytes.into())
            }
            Event::Null => Value::Null,
            Event::Bool(value) => Value::Bool(value),
            Event::Integer(number) => Value::Integer(number),
            Event::Float(number) => Value::Float(number),
        };
        let mut node = Node::new(value, Span::new(self.usage.values..self.usage.values));
        self.usage.add(1, 0, self.open.len(), node.span)?;
        match node.value {
            Value::Map(_) | Value::List(_) => {
                self.open.push((node, None));
                return Ok(());
            }
            // cloud-init spells a boolean in another way where it wants text, and a rule says so.
            Value::Bool(value) => node.bare = Some(if value { "true" } else { "false" }),
            _ => {}
        }
        self.attach(node)
    }

    fn count_bytes(&mut self, bytes: usize) -> Result<(), Finding> {
        self.text_bytes += bytes;
        limits::check_length(self.text_bytes)
    }

    fn close(&mut self) -> Result<(), Finding> {
        let Some((mut node, _)) = self.open.pop() else { return Ok(()) };
        if let Value::Map(entries) = &mut node.value {
            *entries = tree::keep_last(std::mem::take(entries), false, |_| {});
        }
        self.attach(node)
    }

    /// Puts a finished node into the innermost list or mapping.
    fn attach(&mut self, node: Node<'static>) -> Result<(), Finding> {
        let Some((parent, waiting_key)) = self.open.last_mut() else {
            self.root = Some(node);
            return Ok(());
        };
        match (&mut parent.value, waiting_key.take()) {
            (Value::List(items), _) => items.push(node),
            (Value::Map(entries), Some(key)) => entries.push((key, node)),
            _ if matches!(node.value, Value::Map(_) | Value::List(_)) => {
                return Err(invalid("a list or mapping cannot be a key"));
            }
            _ => tree::check_key(waiting_key.insert(node))?,
        }
        tree::check_items(parent.items().len() + parent.entries().len(), parent.span)
    }
}

fn invalid(message: &'static str) -> Finding {
    Finding::error(code::INVALID_VALUE, Path::root(), message)
}
