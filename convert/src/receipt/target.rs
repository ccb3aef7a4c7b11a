//! The target in a receipt. A known system or platform is its name. Any other is the name of the
//! closest known one, under `like`, and the facts in which it differs from that.

use std::collections::BTreeMap;

use bootstrap_document::Node;
use bootstrap_model::Data;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::pointers::escape;
use crate::{Engine, Os, Platform, Target};

/// The facts of a platform that decide only how the output is packed.
const PACKING: [&str; 2] = ["limit", "takesBinary"];

/// Appends the target's entries, each with a comma after it.
pub(super) fn write(target: &Target, json: &mut String) -> Option<()> {
    if let Some(os) = &target.os {
        write_entry("os", os, json)?;
    }
    if let Some(platform) = &target.platform {
        // A known platform stays its name when it has lost its limit.
        let known = Platform::ALL.iter().find(|it| it.name == platform.name);
        let Platform { limit, takes_binary, .. } = *known.unwrap_or(platform);
        write_entry("platform", &Platform { limit, takes_binary, ..platform.clone() }, json)?;
    }
    if let Some(spec) = target.spec.filter(|_| target.engine == Engine::Ignition) {
        json.extend(["\"spec\":\"", spec.as_str(), "\","]);
    }
    Some(())
}

fn write_entry<T: Known>(key: &str, value: &T, json: &mut String) -> Option<()> {
    json.extend(["\"", key, "\":"]);
    if T::ALL.iter().any(|known| known.name() == value.name() && known == value) {
        json.extend(["\"", value.name(), "\","]);
        return Some(());
    }
    let facts = value.to_json();
    let differences = |known: &T| {
        let (theirs, mut ours) = (known.to_json(), facts.as_object().cloned().unwrap_or_default());
        ours.retain(|name, fact| theirs[name] != *fact && !PACKING.contains(&name.as_str()));
        ours.insert("like".into(), known.name().into());
        Value::Object(ours)
    };
    write_json(&T::ALL.iter().map(differences).min_by_key(|it| it.to_string().len())?, json);
    json.push(',');
    Some(())
}

/// Keys are sorted here, since another crate may switch `serde_json` to keeping their order.
fn write_json(value: &Value, json: &mut String) {
    let string = |text: &str, json: &mut String| {
        json.push('"');
        escape(text, json);
        json.push('"');
    };
    let (brackets, children): (_, Vec<_>) = match value {
        Value::String(text) => return string(text, json),
        Value::Array(items) => (['[', ']'], items.iter().map(|item| (None, item)).collect()),
        Value::Object(entries) => {
            let sorted: BTreeMap<_, _> = entries.iter().collect();
            (['{', '}'], sorted.into_iter().map(|(key, value)| (Some(key), value)).collect())
        }
        scalar => return json.push_str(&scalar.to_string()),
    };
    json.push(brackets[0]);
    for (index, (key, child)) in children.into_iter().enumerate() {
        json.push_str(if index > 0 { "," } else { "" });
        json.extend(key.iter().flat_map(|key| ["\"", key, "\":"]));
        write_json(child, json);
    }
    json.push(brackets[1]);
}

/// The target of a receipt, and the facts in which it is not a known one, such as `os.ca_store`.
pub(super) fn read(receipt: &Node<'_>, engine: Engine) -> Option<(Target, Vec<String>)> {
    let (mut target, mut custom) = (Target::new(engine), Vec::new());
    if let Some(os) = receipt.get("os") {
        target.os = Some(read_entry("os", os, &mut custom)?);
    }
    if let Some(platform) = receipt.get("platform") {
        target.platform = Some(read_entry("platform", platform, &mut custom)?);
    }
    if let Some(spec) = receipt.get("spec") {
        target.spec = Some(spec.as_str()?.parse().ok()?);
    }
    Some((target.kept_elsewhere(), custom))
}

fn read_entry<T: Known>(key: &str, entry: &Node<'_>, custom: &mut Vec<String>) -> Option<T> {
    let name = entry.as_str().or_else(|| entry.get("like")?.as_str())?;
    let known = T::ALL.iter().find(|known| known.name() == name)?;
    if entry.as_str().is_some() {
        return Some(known.clone());
    }
    let (mut facts, given) = (known.to_json(), serde_json::to_value(Data::from(entry)).ok()?);
    for (name, fact) in given.as_object()?.iter().filter(|(name, _)| *name != "like") {
        *facts.get_mut(name)? = fact.clone();
        custom.push(format!("{key}.{name}"));
    }
    custom.sort();
    serde_json::from_value(facts).ok()
}

/// A system or a platform.
trait Known: Serialize + DeserializeOwned + Clone + PartialEq + 'static {
    const ALL: &'static [Self];
    fn name(&self) -> &str;

    fn to_json(&self) -> Value {
        serde_json::to_value(self).unwrap_or_default()
    }
}

impl Known for Os {
    const ALL: &'static [Self] = Self::ALL;

    fn name(&self) -> &str {
        &self.name
    }
}

impl Known for Platform {
    const ALL: &'static [Self] = Self::ALL;

    fn name(&self) -> &str {
        &self.name
    }
}
