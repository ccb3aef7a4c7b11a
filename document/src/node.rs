//! The tree that both parsers build.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;

use crate::Segment;

/// A stretch of the input, in bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    start: u32,
    end: u32,
}

impl Span {
    /// The bytes of `range`.
    pub fn new(range: Range<usize>) -> Self {
        let narrow = |offset| u32::try_from(offset).unwrap_or(u32::MAX);
        Self { start: narrow(range.start), end: narrow(range.end.max(range.start)) }
    }

    /// The offsets of the first byte and of the one after the last.
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// A value and where it was written.
#[derive(Clone)]
#[non_exhaustive]
pub struct Node<'a> {
    /// The value, as the document's dialect types it.
    pub value: Value<'a>,
    /// Its place in the input. What an alias brings in has the place of its anchor.
    pub span: Span,
    /// The spelling of a one-line YAML scalar that has neither quotes nor a tag: `0644`, `yes`.
    pub bare: Option<&'a str>,
}

/// What JSON or YAML can hold.
#[derive(Clone)]
pub enum Value<'a> {
    /// `null`, `~` or nothing.
    Null,
    /// True or false.
    Bool(bool),
    /// A whole number.
    Integer(i128),
    /// Any other number.
    Float(f64),
    /// Text.
    String(Cow<'a, str>),
    /// Decoded `!!binary` data.
    Bytes(Vec<u8>),
    /// A YAML 1.1 date or time, as written.
    Timestamp(Cow<'a, str>),
    /// A list.
    List(Vec<Node<'a>>),
    /// Keys and values in the order written. Keys are scalars, and no key repeats.
    Map(Vec<(Node<'a>, Node<'a>)>),
}

impl<'a> Node<'a> {
    /// A value that stands at `span`.
    pub fn new(value: Value<'a>, span: Span) -> Self {
        Self { value, span, bare: None }
    }

    /// The text, if this is a string.
    pub fn as_str(&self) -> Option<&str> {
        match &self.value {
            Value::String(text) => Some(text),
            _ => None,
        }
    }

    /// Whether this is null.
    pub fn is_null(&self) -> bool {
        matches!(self.value, Value::Null)
    }

    /// The items of a list. Anything else has none.
    pub fn items(&self) -> &[Node<'a>] {
        match &self.value {
            Value::List(items) => items,
            _ => &[],
        }
    }

    /// The keys and values of a mapping. Anything else has none.
    pub fn entries(&self) -> &[(Node<'a>, Node<'a>)] {
        match &self.value {
            Value::Map(entries) => entries,
            _ => &[],
        }
    }

    /// The value under `key` in a mapping.
    pub fn get(&self, key: &str) -> Option<&Node<'a>> {
        self.entries().iter().find(|(name, _)| name.key_text() == key).map(|(_, value)| value)
    }

    /// The value under `key` in a mapping, to change.
    #[doc(hidden)]
    pub fn get_mut(&mut self, key: &str) -> Option<&mut Node<'a>> {
        let Value::Map(entries) = &mut self.value else { return None };
        entries.iter_mut().find(|(name, _)| name.key_text() == key).map(|(_, value)| value)
    }

    /// The value one step down.
    pub fn child(&self, segment: &Segment) -> Option<&Node<'a>> {
        match segment {
            Segment::Key(key) => self.get(key),
            Segment::Index(index) => self.items().get(*index),
        }
    }

    /// The value at the end of `path`.
    pub fn find(&self, path: &[Segment]) -> Option<&Node<'a>> {
        path.iter().try_fold(self, |node, segment| node.child(segment))
    }

    pub(crate) fn outline(&self) -> Self {
        let value = match &self.value {
            Value::String(_) => Value::String("".into()),
            Value::Bytes(_) => Value::Bytes(Vec::new()),
            Value::List(items) => Value::List(items.iter().map(Self::outline).collect()),
            Value::Map(entries) => {
                Value::Map(entries.iter().map(|(key, it)| (key.clone(), it.outline())).collect())
            }
            other => other.clone(),
        };
        Self { value, ..*self }
    }

    pub(crate) fn rebase<'b>(self, text: &'b str, place: &impl Fn(Span) -> Span) -> Node<'b> {
        let moved = |node: Self| node.rebase(text, place);
        let value = match self.value {
            Value::Null => Value::Null,
            Value::Bool(value) => Value::Bool(value),
            Value::Integer(value) => Value::Integer(value),
            Value::Float(value) => Value::Float(value),
            Value::String(value) => Value::String(value.into_owned().into()),
            Value::Bytes(value) => Value::Bytes(value),
            Value::Timestamp(value) => Value::Timestamp(value.into_owned().into()),
            Value::List(items) => Value::List(items.into_iter().map(moved).collect()),
            Value::Map(entries) => {
                Value::Map(entries.into_iter().map(|(key, it)| (moved(key), moved(it))).collect())
            }
        };
        let span = place(self.span);
        Node {
            value,
            span,
            bare: text.get(span.range()).filter(|written| self.bare == Some(written)),
        }
    }

    /// How this scalar appears in a path when it is a key.
    pub fn key_text(&self) -> Cow<'_, str> {
        match (&self.value, self.bare) {
            (Value::String(text) | Value::Timestamp(text), _) => Cow::Borrowed(text),
            (_, Some(spelling)) => spelling.into(),
            (Value::Bool(value), _) => value.to_string().into(),
            (Value::Integer(value), _) => value.to_string().into(),
            (Value::Float(value), _) => value.to_string().into(),
            (Value::Bytes(bytes), _) => String::from_utf8_lossy(bytes),
            (Value::Null | Value::List(_) | Value::Map(_), _) => self.value.kind().into(),
        }
    }
}

impl Value<'_> {
    /// The kind of value, for a message: "a list".
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Null => "nothing",
            Self::Bool(_) => "a boolean",
            Self::Integer(_) => "a number",
            Self::Float(_) => "a number with a fraction or exponent",
            Self::String(_) => "text",
            Self::Bytes(_) => "binary data",
            Self::Timestamp(_) => "a date",
            Self::List(_) => "a list",
            Self::Map(_) => "a mapping",
        }
    }
}

/// Only the kind, since any value may be a secret.
impl fmt::Debug for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.kind())
    }
}

impl fmt::Debug for Node<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} at {:?}", self.value, self.span.range())
    }
}

/// What YAML 1.1 takes `yes`, `off` and their like for.
pub(crate) fn old_boolean(text: &str) -> Option<bool> {
    match text {
        "y" | "Y" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" => Some(true),
        "n" | "N" | "no" | "No" | "NO" | "off" | "Off" | "OFF" => Some(false),
        _ => None,
    }
}
