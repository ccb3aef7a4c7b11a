//! What a value may look like, as data. Choosing among a union's forms, the findings on spelling
//! and the JSON Schema all come from this one description.

use std::fmt;

use bootstrap_document::{Finding, Node};

/// Judges how a value was written. The caller fills in the finding's path.
pub(crate) type Check = fn(&Node<'_>) -> Option<Finding>;

#[derive(Clone, Copy)]
pub(crate) enum Shape {
    Any,
    Null,
    Bool,
    #[cfg_attr(not(feature = "schemars"), expect(dead_code))]
    Integer {
        min: i64,
        max: i64,
    },
    Float,
    Text,
    Bytes,
    Words(&'static [&'static str]),
    List(&'static Shape),
    Map(&'static Shape),
    Record(&'static RecordShape),
    /// The first of these that takes the value.
    Either(&'static [Shape]),
    /// A current form, with more to check than its kind.
    Checked(&'static Shape, Check),
    /// A form that cloud-init has deprecated, and what to write instead.
    Old(&'static Shape, &'static str),
    /// A form that cloud-init's schema refuses, though its code takes it.
    Tolerated(&'static Shape, Check),
}

pub(crate) struct RecordShape {
    pub(crate) name: &'static str,
    #[cfg_attr(not(feature = "schemars"), expect(dead_code))]
    pub(crate) doc: &'static str,
    pub(crate) keys: &'static [Key],
    /// Whether cloud-init passes other keys on, so that they are no mistake.
    pub(crate) open: bool,
}

impl RecordShape {
    /// The place of the key that has this name, or had it once.
    pub(crate) fn find(&self, name: &str) -> Option<usize> {
        let current = self.keys.iter().position(|key| key.name == name);
        current.or_else(|| self.keys.iter().position(|key| key.old_names.contains(&name)))
    }
}

/// One key of a record. Its methods are the marks that `record!` takes in square brackets.
pub(crate) struct Key {
    pub(crate) name: &'static str,
    pub(crate) old_names: &'static [&'static str],
    #[cfg_attr(not(feature = "schemars"), expect(dead_code))]
    pub(crate) doc: &'static str,
    pub(crate) shape: &'static Shape,
    pub(crate) is_required: bool,
    pub(crate) is_secret: bool,
    pub(crate) is_filled: bool,
    pub(crate) is_unique: bool,
    pub(crate) when_null: WhenNull,
    pub(crate) deprecation: Option<&'static str>,
}

/// What cloud-init makes of a key without a value.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum WhenNull {
    Allowed,
    SchemaObjects,
    ModuleFails,
}

impl Key {
    pub(crate) const fn new(
        name: &'static str,
        old_names: &'static [&'static str],
        doc: &'static str,
        shape: &'static Shape,
    ) -> Self {
        Self {
            name,
            old_names,
            doc,
            shape,
            is_required: false,
            is_secret: false,
            is_filled: false,
            is_unique: false,
            when_null: WhenNull::SchemaObjects,
            deprecation: None,
        }
    }

    pub(crate) const fn required(self) -> Self {
        Self { is_required: true, ..self }
    }

    /// `Debug` hides the value.
    pub(crate) const fn secret(self) -> Self {
        Self { is_secret: true, ..self }
    }

    /// The schema wants at least one item or entry.
    pub(crate) const fn filled(self) -> Self {
        Self { is_filled: true, ..self }
    }

    /// The schema wants no item twice.
    pub(crate) const fn unique(self) -> Self {
        Self { is_unique: true, ..self }
    }

    pub(crate) const fn nullable(self) -> Self {
        Self { when_null: WhenNull::Allowed, ..self }
    }

    pub(crate) const fn null_fails(self) -> Self {
        Self { when_null: WhenNull::ModuleFails, ..self }
    }

    pub(crate) const fn deprecated(self, instead: &'static str) -> Self {
        Self { deprecation: Some(instead), ..self }
    }
}

/// As much of a value as it takes to choose a form for it.
#[derive(Clone, Copy)]
pub(crate) enum Seen<'a> {
    Null,
    Bool,
    Integer,
    Float,
    Text(&'a str),
    Bytes,
    List,
    Map,
}

impl Shape {
    pub(crate) fn takes(&self, seen: Seen<'_>) -> bool {
        match (self, seen) {
            (Self::Either(shapes), _) => shapes.iter().any(|shape| shape.takes(seen)),
            (Self::Checked(shape, _) | Self::Old(shape, _) | Self::Tolerated(shape, _), _) => {
                shape.takes(seen)
            }
            (Self::Words(words), Seen::Text(text)) => words.contains(&text),
            (Self::Any, _)
            | (Self::Null, Seen::Null)
            | (Self::Bool, Seen::Bool)
            | (Self::Integer { .. }, Seen::Integer)
            | (Self::Float, Seen::Float | Seen::Integer)
            | (Self::Text, Seen::Text(_))
            | (Self::Bytes, Seen::Bytes)
            | (Self::List(_), Seen::List)
            | (Self::Map(_) | Self::Record(_), Seen::Map) => true,
            _ => false,
        }
    }

    /// The forms to write today, unions taken apart.
    pub(crate) fn current_forms(&self) -> Vec<&Shape> {
        match self {
            Self::Either(shapes) => shapes.iter().flat_map(Self::current_forms).collect(),
            Self::Checked(shape, _) => shape.current_forms(),
            Self::Old(..) | Self::Tolerated(..) => Vec::new(),
            _ => vec![self],
        }
    }
}

/// For "expected ...": "text or a list".
impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut names = Vec::new();
        for form in self.current_forms() {
            match form {
                Self::Words(words) => names.extend(words.first().map(|word| format!("`{word}`"))),
                Self::Bool => names.extend(["`true`".into(), "`false`".into()]),
                Self::Integer { .. } => names.push("a whole number".into()),
                Self::Float => names.push("a number".into()),
                Self::Text => names.push("text".into()),
                Self::List(_) => names.push("a list".into()),
                Self::Map(_) | Self::Record(_) => names.push("a mapping".into()),
                _ => {}
            }
        }
        names.dedup();
        match names.as_slice() {
            [] => f.write_str("another kind of value"),
            [only] => f.write_str(only),
            [rest @ .., last] => write!(f, "{} or {last}", rest.join(", ")),
        }
    }
}
