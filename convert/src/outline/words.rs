//! Values in words, on one line that is safe for a terminal.

use std::borrow::Cow;

use bootstrap_model::Data;

use super::{Node, View, entry_name, field_name, redact};

const HIDDEN: &str = "(hidden)";

/// Whether secrets are shown.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Secrets {
    Hidden,
    #[cfg(feature = "diff")]
    Shown,
}

impl Node {
    /// All of it on one line. Content is only measured.
    pub(crate) fn in_words(&self, secrets: Secrets) -> String {
        let join = |words: &mut dyn Iterator<Item = String>| words.collect::<Vec<_>>().join(", ");
        match self {
            Self::Value(data, view) => value(data, *view, secrets),
            Self::Record(fields) => join(&mut fields.iter().map(|(key, it)| it.fact(key, secrets))),
            Self::Entries(entries) => join(&mut entries.iter().map(|(key, _)| entry_name(key))),
            Self::List(items) if items.is_empty() => "(none)".into(),
            Self::List(items) if self.is_withheld(secrets) => {
                format!("{} {HIDDEN}", count(items.len(), "entry"))
            }
            Self::List(items) => join(&mut items.iter().map(|it| it.enclosed(secrets))),
        }
    }

    /// A field with its value. A switch that is on is just its name.
    pub(crate) fn fact(&self, key: &str, secrets: Secrets) -> String {
        match self {
            Self::Value(Data::Bool(true), View::Plain) => field_name(key),
            _ => format!("{} {}", field_name(key), self.enclosed(secrets)),
        }
    }

    fn enclosed(&self, secrets: Secrets) -> String {
        match self {
            Self::Value(..) => self.in_words(secrets),
            Self::Record(fields) if fields.len() == 1 => self.in_words(secrets),
            Self::Record(_) => format!("{{{}}}", self.in_words(secrets)),
            _ => format!("[{}]", self.in_words(secrets)),
        }
    }

    /// Whether nothing of it is shown on a line, but perhaps its size.
    pub(crate) fn is_withheld(&self, secrets: Secrets) -> bool {
        match self {
            Self::Value(_, View::PrivateText | View::PublicText) => true,
            Self::Value(_, View::Hidden) => secrets == Secrets::Hidden,
            Self::List(items) => items.iter().all(|item| item.is_withheld(secrets)),
            _ => false,
        }
    }
}

fn value(data: &Data, view: View, secrets: Secrets) -> String {
    let text = match data {
        Data::Bytes(bytes) if view != View::Hidden => {
            return format!("{}, binary", size(bytes.len()));
        }
        Data::Text(text) => Cow::from(text),
        other => json(other).into(),
    };
    let shown = match view {
        View::PrivateText | View::PublicText => return size(text.len()),
        _ if secrets != Secrets::Hidden => Some(text.as_ref().into()),
        View::Plain => Some(redact::address(&text)),
        View::Address => {
            let schemes = ["http://", "https://", "tftp://", "s3://", "gs://", "arn:"];
            schemes.iter().any(|it| text.starts_with(it)).then(|| redact::address(&text))
        }
        View::Options => Some(redact::options(&text).into()),
        View::Program => Some(match text.split_once(' ') {
            Some((program, _)) => [program, " ", redact::GAP].concat().into(),
            None => text.as_ref().into(),
        }),
        View::SshKey => redact::ssh_key(&text).map(Cow::from),
        View::Hidden => None,
    };
    match shown {
        Some(shown) if shown.is_empty() => "\"\"".into(),
        Some(shown) => printable(&shown).into_owned(),
        None => HIDDEN.into(),
    }
}

pub(crate) fn json(data: &Data) -> String {
    serde_json::to_string(data).unwrap_or_else(|_| "?".into())
}

/// With an escape for each character that could steer a terminal, or reorder or hide text.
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
