//! Values in words, on one line that is safe for a terminal.

use std::borrow::Cow;

use bootstrap_document::Segment;
use bootstrap_model::Data;

use super::{Detail, Node, Policy, Value, View, redact};

const HIDDEN: &str = "(hidden)";

impl Node {
    /// The whole node on one line. Of a text, only the size is shown.
    pub(crate) fn in_words(&self, policy: &Policy<'_>) -> String {
        let join = |words: &mut dyn Iterator<Item = String>| words.collect::<Vec<_>>().join(", ");
        let entry = |(key, node): &(String, Self)| match (policy.detail, node) {
            (_, Self::Record(fields)) if fields.is_empty() => entry_name(key, policy.detail),
            (Detail::Secrets, _) => {
                format!("{} {}", entry_name(key, policy.detail), node.enclosed(policy))
            }
            _ => entry_name(key, policy.detail),
        };
        match self {
            Self::Value(value) => value.in_words(policy),
            Self::Record(fields) => {
                join(&mut fields.iter().map(|(key, it)| it.field_in_words(key, policy)))
            }
            Self::Entries(entries) => join(&mut entries.iter().map(entry)),
            Self::List(items) if items.is_empty() => "(none)".into(),
            // A list of commands is a text, so only its size is shown.
            Self::List(items) if self.text().is_some() => count(items.len(), "entry"),
            Self::List(items) if self.is_withheld(policy) => {
                format!("{} {HIDDEN}", count(items.len(), "entry"))
            }
            Self::List(items) => join(&mut items.iter().map(|it| it.enclosed(policy))),
        }
    }

    /// A field with its value. A switch that is on is just its name.
    pub(crate) fn field_in_words(&self, key: &str, policy: &Policy<'_>) -> String {
        let name = field_name(key, policy.detail);
        match self {
            Self::Value(Value { data: Data::Bool(true), view: View::Plain, .. }) => name,
            _ => format!("{name} {}", self.enclosed(policy)),
        }
    }

    fn enclosed(&self, policy: &Policy<'_>) -> String {
        match self {
            Self::Value(_) => self.in_words(policy),
            Self::Record(fields) if fields.len() == 1 => self.in_words(policy),
            Self::Record(_) => format!("{{{}}}", self.in_words(policy)),
            _ => format!("[{}]", self.in_words(policy)),
        }
    }

    /// Whether nothing of it is shown on a line, but perhaps its size.
    fn is_withheld(&self, policy: &Policy<'_>) -> bool {
        match self {
            Self::Value(Value { view: View::Hidden, .. }) => policy.detail != Detail::Secrets,
            Self::Value(value) => value.view.is_text(),
            Self::List(items) => items.iter().all(|item| item.is_withheld(policy)),
            _ => false,
        }
    }
}

impl Value {
    fn in_words(&self, policy: &Policy<'_>) -> String {
        let text = match &self.data {
            Data::Bytes(bytes) if self.view != View::Hidden => {
                return format!("{}, binary", size(bytes.len()));
            }
            Data::Text(text) => Cow::from(text),
            other => json(other).into(),
        };
        let shown = match (self.view, policy.detail) {
            (View::Text | View::SecretText, _) => return size(text.len()),
            (_, Detail::Secrets) => Some(text.as_ref().into()),
            (View::Address, detail) => {
                let schemes = ["http://", "https://", "tftp://", "s3://", "gs://", "arn:"];
                // Whoever has the address of a secret file can fetch it.
                let detail = if policy.hides(self) { Detail::Facts } else { detail };
                let is_url = schemes.iter().any(|scheme| text.starts_with(scheme));
                is_url.then(|| redact::address(&text, detail))
            }
            (View::Plain, detail) => (!policy.hides(self)).then(|| redact::address(&text, detail)),
            (View::Options, detail) => Some(redact::options(&text, detail).into()),
            (View::Program, Detail::Content) => Some(redact::line(&text).into()),
            (View::Program, detail) => Some(match text.split_once(char::is_whitespace) {
                Some((program, _)) => {
                    [&redact::address(program, detail), " ", redact::GAP].concat().into()
                }
                None => redact::address(&text, detail),
            }),
            (View::SshKey, detail) => redact::ssh_key(&text, detail).map(Cow::from),
            (View::Hidden, _) => None,
        };
        match shown {
            Some(shown) if shown.is_empty() => "\"\"".into(),
            Some(shown) => printable(&shown).into_owned(),
            None => HIDDEN.into(),
        }
    }
}

/// A field's name. As in a finding, a key such as `password:secret` is cut after its colon.
pub(crate) fn field_name(key: &str, detail: Detail) -> String {
    match detail {
        Detail::Secrets => printable(key).into_owned(),
        _ => printable(&Segment::from(key.to_owned()).to_string()).into_owned(),
    }
}

/// An entry's identity, which may be an address.
pub(crate) fn entry_name(key: &str, detail: Detail) -> String {
    printable(&redact::address(key, detail)).into_owned()
}

pub(crate) fn json(data: &Data) -> String {
    serde_json::to_string(data).unwrap_or_else(|_| "?".into())
}

/// The text with an escape for each character that could steer a terminal, or reorder or hide text.
pub(crate) fn printable(text: &str) -> Cow<'_, str> {
    let is_active = |c: char| {
        c.is_control() && c != '\t'
            || matches!(c, '\u{61c}' | '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}')
    };
    if !text.contains(is_active) {
        return text.into();
    }
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        if is_active(c) { escaped.extend(c.escape_default()) } else { escaped.push(c) }
    }
    escaped.into()
}

pub(crate) fn size(bytes: usize) -> String {
    count(bytes, "byte")
}

/// `1 part`, `16,384 bytes`, `2 entries`.
pub(crate) fn count(number: usize, noun: &str) -> String {
    let digits = number.to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    match (number, noun.strip_suffix('y')) {
        (1, _) => format!("1 {noun}"),
        (_, Some(stem)) => format!("{} {stem}ies", groups.join(",")),
        (_, None) => format!("{} {noun}s", groups.join(",")),
    }
}
