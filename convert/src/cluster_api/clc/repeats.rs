//! Entries that name the same thing. Spec 2 applies one after the other, and spec 3 takes only one.

use std::collections::{HashMap, HashSet};

use bootstrap_document::{Origins, Path, path};
use serde_json::{Map, Value};

type Entry = Map<String, Value>;

/// Joins the repeats in a config of spec 3, and gives the way back from its paths to those that it had.
/// Those at which spec 2 fails too, such as a group or a link, stay for the rules to refuse.
pub(super) fn join(config: &mut Value) -> Origins {
    let mut origins = Origins::default();
    for (section, list, key) in [
        ("systemd", "units", "name"),
        ("passwd", "users", "name"),
        ("storage", "files", "path"),
        ("storage", "directories", "path"),
    ] {
        if let Some(entries) = config[section][list].as_array_mut() {
            join_list(entries, key, &path![section, list], &mut origins);
        }
    }
    let units = config["systemd"]["units"].as_array_mut().into_iter().flatten();
    for dropins in units.filter_map(|unit| unit.get_mut("dropins")?.as_array_mut()) {
        join_list(dropins, "name", &Path::root(), &mut Origins::default());
    }
    drop_repeated_keys(config);
    origins
}

fn join_list(entries: &mut Vec<Value>, key: &str, list: &Path, origins: &mut Origins) {
    let mut places = HashMap::new();
    for (index, entry) in std::mem::take(entries).into_iter().enumerate() {
        let Value::Object(entry) = entry else { continue };
        let written = list.clone().join(index);
        let name = entry.get(key).and_then(Value::as_str).unwrap_or_default().to_owned();
        let place = *places.entry(name).or_insert(entries.len());
        let keeps_existing =
            entry.contains_key("contents") && entry.get("overwrite") == Some(&Value::Bool(false));
        match entries.get_mut(place).and_then(Value::as_object_mut).filter(|_| !keeps_existing) {
            Some(earlier) => {
                for field in entry.keys().filter(|field| is_set(&entry[*field])) {
                    let in_joined = list.clone().join(place).join(field.clone());
                    origins.add(in_joined, written.clone().join(field.clone()));
                }
                apply(earlier, entry);
            }
            None => {
                origins.add(list.clone().join(entries.len()), written);
                entries.push(entry.into());
            }
        }
    }
}

/// Go does not tell an empty text or list from none.
fn is_set(value: &Value) -> bool {
    value.as_str() != Some("") && value.as_array().is_none_or(|items| !items.is_empty())
}

/// Changes `earlier` to what it is once `later` has been applied too.
fn apply(earlier: &mut Entry, later: Entry) {
    // A file that is written anew keeps nothing, not even its mode.
    if later.get("contents").is_some_and(Value::is_object) {
        earlier.clear();
    }
    for (field, value) in later.into_iter().filter(|(_, value)| is_set(value)) {
        let adds_up = ["append", "dropins", "sshAuthorizedKeys"].contains(&field.as_str());
        match (earlier.get_mut(&field), value) {
            (Some(Value::Array(items)), Value::Array(more)) if adds_up => items.extend(more),
            // An addition does not take back that the file was written anew.
            (Some(_), Value::Bool(false)) if field == "overwrite" => {}
            (_, value) => drop(earlier.insert(field, value)),
        }
    }
}

/// Leaves out each user's repeated keys, which spec 3 refuses too.
fn drop_repeated_keys(config: &mut Value) {
    let users = config["passwd"]["users"].as_array_mut().into_iter().flatten();
    for keys in users.filter_map(|user| user.get_mut("sshAuthorizedKeys")?.as_array_mut()) {
        let mut seen = HashSet::new();
        keys.retain(|key| seen.insert(key.to_string()));
    }
}
