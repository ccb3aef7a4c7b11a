//! The texts in a tree: the content of files, units and scripts.

use std::borrow::Cow;

use bootstrap_model::Data;

use super::words::{json, printable};
use super::{Detail, Node, Place, Policy, Value, redact};

impl Value {
    pub(super) fn text(&self) -> Option<Cow<'_, str>> {
        match &self.data {
            _ if !self.view.is_text() => None,
            Data::Text(text) => Some(text.into()),
            Data::Bytes(_) => None,
            other => Some(json(other).into()),
        }
    }
}

impl Node {
    /// Content, a script, or a list of commands with a line for each. It is not safe to print.
    pub(crate) fn text(&self) -> Option<Cow<'_, str>> {
        match self {
            Self::Value(value) => value.text(),
            Self::List(items) if !items.is_empty() => {
                items.iter().map(Self::command_line).collect::<Option<String>>().map(Cow::from)
            }
            _ => None,
        }
    }

    /// An entry of a list of commands, which is a line of shell or a list of arguments.
    fn command_line(&self) -> Option<String> {
        let line = match self {
            Self::List(words) => {
                format!("{:?}", words.iter().map(Self::text).collect::<Option<Vec<_>>>()?)
            }
            _ => self.text()?.into_owned(),
        };
        Some(if line.ends_with('\n') { line } else { line + "\n" })
    }

    /// Each text in the tree that is not empty, with its place.
    pub(crate) fn texts(&self, place: &Place) -> Vec<(Place, &Self)> {
        if let Some(text) = self.text() {
            return Vec::from_iter((!text.is_empty()).then(|| (place.clone(), self)));
        }
        let children: Vec<_> = match self {
            Self::Record(fields) => fields.iter().map(|(key, it)| (place.field(key), it)).collect(),
            Self::Entries(all) => all.iter().map(|(key, it)| (place.entry(key), it)).collect(),
            Self::List(items) => (0..).map(|index| place.item(index)).zip(items).collect(),
            Self::Value(_) => Vec::new(),
        };
        children.into_iter().flat_map(|(place, child)| child.texts(&place)).collect()
    }
}

impl Policy<'_> {
    /// Whether the lines of a node's [text](Node::text) may be printed.
    pub(crate) fn shows_text(&self, node: &Node) -> bool {
        match (self.detail, node) {
            (Detail::Facts, _) => false,
            (_, Node::Value(value)) => !self.hides(value),
            (_, Node::List(items)) => items.iter().all(|item| self.shows_text(item)),
            _ => false,
        }
    }

    /// A line of such a text, safe for a terminal.
    pub(crate) fn line(&self, line: &str) -> String {
        match self.detail {
            Detail::Secrets => printable(line).into_owned(),
            _ => printable(&redact::line(line)).into_owned(),
        }
    }
}
