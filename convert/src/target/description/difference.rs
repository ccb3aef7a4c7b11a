//! What a description has to say to make the facts of its base into those of a changed copy.

use std::collections::HashSet;

use bootstrap_document::Form;
use bootstrap_model::{Data, Section, Selector};

use super::merge::identity;
use super::{REMOVE, REPLACE};

/// Adds to `description` how `own` differs from `base`. The lists in `whole` are given in full.
pub(super) fn add(base: &Section, own: &Section, whole: &[&str], description: &mut Section) {
    let mut differ = Differ { whole, remove: Vec::new(), replace: Vec::new() };
    for (field, value) in differ.mapping(base, own, "").0 {
        description.insert(&field.key_text(), value);
    }
    for (key, selectors) in [(REMOVE, differ.remove), (REPLACE, differ.replace)] {
        if !selectors.is_empty() {
            description.insert(key, Data::List(selectors.into_iter().map(Data::Text).collect()));
        }
    }
}

/// The selectors of the lists and mappings of `base` that a statement of all of `own` would be added
/// to. Records are not among them, so that such a statement still reads once a record has more fields.
pub(super) fn merged(base: &Section, own: &Section, form: &Form, at: &str) -> Vec<String> {
    let Form::Record(fields) = form else { return Vec::new() };
    let each = fields.iter().flat_map(|(field, form)| match (base.get(field), own.get(field)) {
        (Some(Data::Map(base)), Some(Data::Map(own))) if matches!(form, Form::Record(_)) => {
            merged(base, own, form, &format!("{at}{field}."))
        }
        (Some(Data::List(_) | Data::Map(_)), Some(_)) => vec![format!("{at}{field}")],
        _ => Vec::new(),
    });
    each.collect()
}

struct Differ<'w> {
    whole: &'w [&'w str],
    remove: Vec<String>,
    replace: Vec<String>,
}

impl Differ<'_> {
    /// What to write for the value that the selector `at` names, if anything.
    fn value(&mut self, base: &Data, own: &Data, at: String) -> Option<Data> {
        match (base, own) {
            _ if base == own => None,
            // Kubernetes drops a null from a patch, so none is written.
            (_, Data::Null) => {
                self.remove.push(at);
                None
            }
            _ if self.whole.contains(&&*at) => Some(without_nulls(own)),
            (Data::Map(base), Data::Map(own)) => {
                Some(self.mapping(base, own, &at)).filter(|it| !it.is_empty()).map(Data::Map)
            }
            (Data::List(base), Data::List(items)) => match changes(base, items) {
                Some((removed, added)) => {
                    self.remove.extend(removed.into_iter().map(|name| entry(&at, name)));
                    (!added.is_empty()).then_some(Data::List(added))
                }
                None => {
                    self.replace.push(at);
                    Some(without_nulls(own))
                }
            },
            _ => Some(without_nulls(own)),
        }
    }

    fn mapping(&mut self, base: &Section, own: &Section, at: &str) -> Section {
        let gone = base.named().filter(|(key, _)| own.get(key).is_none());
        self.remove.extend(gone.map(|(key, _)| entry(at, key)));
        let changed = own.named().filter_map(|(key, value)| {
            let at = match key.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
                true if at.is_empty() => key.into(),
                true => format!("{at}.{key}"),
                false => entry(at, key),
            };
            let value = self.value(base.get(key).unwrap_or(&Data::Null), value, at)?;
            Some((Data::Text(key.into()), value))
        });
        Section(changed.collect())
    }
}

fn entry(at: &str, key: &str) -> String {
    at.to_owned() + &Selector::bracketed(key)
}

/// The names of the entries to remove and the entries to give, if those make `own` of `base` in its
/// order, and most of `base` stays.
fn changes<'d>(base: &'d [Data], own: &[Data]) -> Option<(Vec<&'d str>, Vec<Data>)> {
    let names: HashSet<_> = own.iter().map(identity).collect();
    let (kept, removed): (Vec<_>, Vec<_>) =
        base.iter().partition(|it| names.contains(identity(it)));
    let is_in_order =
        own.iter().map(identity).take(kept.len()).eq(kept.iter().map(|it| identity(it)));
    (is_in_order && names.len() == own.len() && removed.len() <= kept.len()).then_some(())?;
    let removed = removed.into_iter().map(|it| identity(it).as_str()).collect::<Option<_>>()?;
    let added = own.iter().enumerate().filter(|(place, it)| kept.get(*place) != Some(it));
    Some((removed, added.map(|(_, it)| without_nulls(it)).collect()))
}

fn without_nulls(value: &Data) -> Data {
    match value {
        Data::List(items) => Data::List(items.iter().map(without_nulls).collect()),
        Data::Map(Section(entries)) => {
            let given = entries.iter().filter(|(_, value)| *value != Data::Null);
            Data::Map(Section(given.map(|(key, it)| (key.clone(), without_nulls(it))).collect()))
        }
        scalar => scalar.clone(),
    }
}
