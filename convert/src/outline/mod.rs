//! A machine as a tree for people to read, in which each value knows how much of it may be shown.
//!
//! The tree is made from the machine's serialized form, so a new field of the model is in it
//! without further work. Its value stays hidden until [`secrecy`] names it.

mod decode;
pub(crate) mod redact;
mod secrecy;
pub(crate) mod words;

use std::collections::HashSet;

use bootstrap_document::Segment;
use bootstrap_model::{Data, Machine, Section};

use self::secrecy::Secrecy;
pub(crate) use self::secrecy::View;

/// The fields that tell a list's entries apart, in the order in which they are tried. Layers merge
/// by the same ones.
const IDENTITIES: [&str; 5] = ["path", "name", "device", "label", "number"];

/// Anything deeper is one value, which keeps the name of a place short.
const DEPTH: usize = 12;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Node {
    Value(Data, View),
    Record(Vec<(String, Node)>),
    /// Records by their identities, without the field that holds it.
    Entries(Vec<(String, Node)>),
    List(Vec<Node>),
}

impl Node {
    pub(crate) fn of(machine: Machine) -> Self {
        let secrecy = Secrecy::of(&machine);
        Self::build(Data::Map(decode::spell_out(machine)), "", View::Hidden, 0, &secrecy)
    }

    /// `name` is that of the field that holds `data`, or the list that it is in.
    fn build(data: Data, name: &str, view: View, depth: usize, secrecy: &Secrecy) -> Self {
        match data {
            data if depth == DEPTH => Self::Value(data, View::Hidden),
            Data::Map(record) => Self::record(record, name, None, depth, secrecy),
            Data::List(items) => Self::list(items, name, view, depth, secrecy),
            data => Self::Value(data, view),
        }
    }

    fn record(
        record: Section,
        name: &str,
        identity: Option<&str>,
        depth: usize,
        secrecy: &Secrecy,
    ) -> Self {
        let text = secrecy.of_text(name, &record);
        let fields = record
            .0
            .into_iter()
            .filter(|(key, _)| identity.is_none_or(|it| key.as_str() != Some(it)));
        let field = |(key, data): (Data, Data)| {
            let key = key_text(&key);
            let view = View::of(name, &key, &data, text);
            let node = Self::build(data, &key, view, depth + 1, secrecy);
            (key, node)
        };
        match (name, identity) {
            // cloud-init's mapping of groups gives out their numbers in order.
            ("groups", None) => Self::Entries(fields.map(field).collect()),
            _ => Self::Record(fields.map(field).collect()),
        }
    }

    fn list(items: Vec<Data>, name: &str, view: View, depth: usize, secrecy: &Secrecy) -> Self {
        let Some(identities) = identities(&items) else {
            let mut next = view;
            let build = |item| {
                let view = next;
                next = view.after(&item);
                Self::build(item, name, view, depth + 1, secrecy)
            };
            return Self::List(items.into_iter().map(build).collect());
        };
        let entry = |(item, (field, key))| match item {
            Data::Map(record) => (key, Self::record(record, name, field, depth + 1, secrecy)),
            _ => (key, Self::Record(Vec::new())),
        };
        Self::Entries(items.into_iter().zip(identities).map(entry).collect())
    }

    pub(crate) fn fields(&self) -> &[(String, Self)] {
        match self {
            Self::Record(fields) => fields,
            _ => &[],
        }
    }

    pub(crate) fn get(&self, name: &str) -> Option<&Self> {
        self.fields().iter().find(|(key, _)| key == name).map(|(_, node)| node)
    }

    /// Whether there is no record anywhere in it.
    pub(crate) fn is_flat(&self) -> bool {
        match self {
            Self::Value(..) => true,
            Self::List(items) => items.iter().all(Self::is_flat),
            _ => false,
        }
    }
}

/// Each record's identity and the field that holds it, if all have one and no two have the same.
fn identities(items: &[Data]) -> Option<Vec<(Option<&'static str>, String)>> {
    let identity = |item: &Data| match item {
        Data::Map(record) => IDENTITIES.into_iter().find_map(|field| match record.get(field)? {
            key @ (Data::Text(_) | Data::Integer(_)) => Some((Some(field), key.key_text())),
            _ => None,
        }),
        // cloud-init lists the image's user by this word, among records of the others.
        Data::Text(word) if word == "default" && items.len() > 1 => Some((None, word.clone())),
        _ => None,
    };
    let found: Vec<_> = items.iter().map(identity).collect::<Option<_>>()?;
    let distinct: HashSet<_> = found.iter().map(|(_, key)| key).collect();
    (!found.is_empty() && distinct.len() == found.len()).then_some(found)
}

fn key_text(key: &Data) -> String {
    key.as_str().map_or_else(|| words::json(key), String::from)
}

/// A field's name as a finding would show it.
pub(crate) fn field_name(key: &str) -> String {
    words::printable(&Segment::from(key.to_owned()).to_string()).into_owned()
}

/// An entry's identity, which may be an address.
pub(crate) fn entry_name(key: &str) -> String {
    words::printable(&redact::address(key)).into_owned()
}
