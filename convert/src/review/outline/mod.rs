//! A machine as a tree for people to read, in which each value knows how much of it may be shown.
//!
//! The tree is made from the machine's serialized form, so a new field of the model is in it
//! without further work. Its value stays hidden until [`secrecy`] names it.

mod decode;
mod known;
mod place;
pub(crate) mod redact;
mod secrecy;
mod texts;
pub(crate) mod words;

use std::collections::HashSet;
use std::sync::Arc;

use bootstrap_model::{Data, Machine, Section};

pub(crate) use self::known::{KnownSecrets, Policy};
pub(crate) use self::place::Place;
pub(crate) use self::secrecy::{Detail, View};

/// The fields that tell a list's entries apart, in the order in which they are tried. Layers merge
/// by the same ones.
const IDENTITIES: [&str; 5] = ["path", "name", "device", "label", "number"];

/// Anything deeper is one value, which keeps the name of a place short.
const DEPTH: usize = 12;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Node {
    Value(Value),
    Record(Vec<(String, Node)>),
    /// Records by their identities, without the field that holds it.
    Entries(Vec<(String, Node)>),
    List(Vec<Node>),
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Value {
    pub(crate) data: Data,
    pub(crate) view: View,
    /// The file that holds this value on the machine, or that is fetched from this URL. The value is a
    /// secret if that file is one.
    file: Option<Arc<str>>,
}

/// Where a part of the tree stands.
#[derive(Clone, Copy)]
struct Context<'c> {
    /// The name of the field that holds it, or the list that it is in.
    name: &'c str,
    view: View,
    depth: usize,
    /// Whether it is a part of the model's `network`, which holds no secret.
    is_in_network: bool,
    /// Whether it is a part of `native.networkConfig`.
    is_in_network_config: bool,
    file: Option<&'c Arc<str>>,
}

impl Node {
    /// The machine's tree. Whatever marks a part of it as secret is added to `known`.
    pub(crate) fn of(machine: Machine, known: &mut KnownSecrets) -> Self {
        machine.users.iter().for_each(|user| known.add_path(&user.home()));
        let root = Context {
            name: "",
            view: View::Hidden,
            depth: 0,
            is_in_network: false,
            is_in_network_config: false,
            file: None,
        };
        Self::record(decode::decoded(machine), None, root, known)
    }

    #[cfg(feature = "diff")]
    pub(crate) fn plain(text: String) -> Self {
        Self::Value(Value { data: Data::Text(text), view: View::Plain, file: None })
    }

    fn build(data: Data, at: Context<'_>, known: &mut KnownSecrets) -> Self {
        // YAML takes the command `echo a: b` for a mapping, whose key is then part of a script.
        let is_text = at.view.is_text() && !matches!(at.name, "contents" | "append");
        let (data, view) = match data {
            data if at.depth == DEPTH => (data, View::Hidden),
            Data::Map(record) if !is_text => return Self::record(record, None, at, known),
            Data::List(items) => return Self::list(items, is_text, at, known),
            data => (data, at.view),
        };
        let file = match (at.depth, at.name) {
            (1, "hostname") => Some(known::HOSTNAME.into()),
            _ => at.file.filter(|_| view.is_text() || view == View::Address).cloned(),
        };
        let mut value = Value { data, view, file };
        known.note_value(&mut value);
        Self::Value(value)
    }

    fn record(
        mut record: Section,
        identity: Option<&str>,
        at: Context<'_>,
        known: &mut KnownSecrets,
    ) -> Self {
        let own_file = known.note_record(at.name, &record, at.file);
        let (file, text) = (own_file.as_ref().or(at.file), View::of_text(at.name, &record));
        if let Some(identity) = identity {
            record.remove(identity);
        }
        let fields = record.0.into_iter();
        let field = |(key, data): (Data, Data)| {
            let key = if let Data::Text(key) = key { key } else { words::json(&key) };
            let view = View::of(at, &key, &data, text);
            let is_in_network = at.is_in_network || at.depth == 0 && key == "network";
            let is_in_network_config = at.is_in_network_config
                || (at.name, at.depth, &*key) == ("native", 1, "networkConfig");
            let node = Self::build(
                data,
                Context {
                    name: &key,
                    view,
                    depth: at.depth + 1,
                    is_in_network,
                    is_in_network_config,
                    file,
                },
                known,
            );
            (key, node)
        };
        match (at.name, identity) {
            // cloud-init's mapping of groups gives out their numbers in order.
            ("groups", None) => Self::Entries(fields.map(field).collect()),
            _ => Self::Record(fields.map(field).collect()),
        }
    }

    fn list(items: Vec<Data>, is_text: bool, at: Context<'_>, known: &mut KnownSecrets) -> Self {
        let mut at = Context { depth: at.depth + 1, ..at };
        let Some(identities) = identities(&items).filter(|_| !is_text && at.depth < DEPTH) else {
            let build = |item| {
                let here = at;
                at.view = at.view.after(&item);
                Self::build(item, here, known)
            };
            return Self::List(items.into_iter().map(build).collect());
        };
        let entry = |(item, (field, key))| match item {
            Data::Map(record) => (key, Self::record(record, field, at, known)),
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

    /// The text of a field, for decisions. It may be a secret, so it is not safe to print.
    pub(crate) fn text_of(&self, name: &str) -> Option<&str> {
        match self.get(name)? {
            Self::Value(value) => value.data.as_str(),
            _ => None,
        }
    }

    /// Whether there is no record anywhere in it.
    pub(crate) fn is_flat(&self) -> bool {
        match self {
            Self::Value(_) => true,
            Self::List(items) => items.iter().all(Self::is_flat),
            _ => false,
        }
    }
}

/// What tells an entry from the others in its list, and the field that holds it.
type Identity = (Option<&'static str>, String);

fn identity(item: &Data) -> Option<Identity> {
    // cloud-init lists the image's user by this word, among the records of the other users.
    if item.as_str() == Some("default") {
        return Some((None, "default".into()));
    }
    IDENTITIES.into_iter().find_map(|field| match item.get(field)? {
        key @ (Data::Text(_) | Data::Integer(_)) => Some((Some(field), key.key_text())),
        _ => None,
    })
}

/// The identity of each item, if there is a record among them, all have one, and no two have the same.
fn identities(items: &[Data]) -> Option<Vec<Identity>> {
    let found: Vec<_> = items.iter().map(identity).collect::<Option<_>>()?;
    let distinct: HashSet<_> = found.iter().map(|(_, key)| key).collect();
    let has_record = found.iter().any(|(field, _)| field.is_some());
    (has_record && distinct.len() == found.len()).then_some(found)
}
