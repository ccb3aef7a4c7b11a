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
                let line = |item: &Self| {
                    let line = match item {
                        Self::List(words) => {
                            format!(
                                "{:?}",
                                words.iter().map(Self::text).collect::<Option<Vec<_>>>()?
                            )
                        }
                        _ => item.text()?.into_owned(),
                    };
                    Some(if line.ends_with('\n') { line } else { line + "\n" })
                };
                items.iter().map(line).collect::<Option<String>>().map(Cow::from)
            }
            _ => None,
        }
    }

    /// Each text in the tree that is not empty, with its place.
    pub(crate) fn texts(&self, place: &Place) -> Vec<(Place, &Self)> {
        match (self, self.text()) {
            (_, Some(text)) if text.is_empty() => Vec::new(),
            (_, Some(_)) => vec![(place.clone(), self)],
            (Self::Record(fields), _) => {
                fields.iter().flat_map(|(key, node)| node.texts(&place.field(key))).collect()
            }
            (Self::Entries(entries), _) => {
                entries.iter().flat_map(|(key, node)| node.texts(&place.entry(key))).collect()
            }
            (Self::List(items), _) => items
                .iter()
                .enumerate()
                .flat_map(|(at, node)| node.texts(&place.item(at)))
                .collect(),
            (Self::Value(_), _) => Vec::new(),
        }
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
