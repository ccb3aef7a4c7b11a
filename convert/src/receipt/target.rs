//! The target in a receipt. A known system or platform is its name, and any other its description.

use bootstrap_document::Node;
use bootstrap_model::Data;

use super::pointers::escape;
use crate::target::Described;
use crate::{Engine, Platform, Target};

/// Appends the target's entries, each with a comma after it.
pub(super) fn write(target: &Target, json: &mut String) -> Option<()> {
    if let Some(os) = &target.os {
        write_entry("os", os, json)?;
    }
    if let Some(platform) = &target.platform {
        // A known platform stays its name when it has lost its limit.
        write_entry("platform", &platform.packing_as_base(), json)?;
    }
    if let Some(spec) = target.spec.filter(|_| target.engine == Engine::Ignition) {
        json.extend(["\"spec\":\"", spec.as_str(), "\","]);
    }
    // Every provider gets the same config.
    if target.provider.is_some() && target.engine == Engine::CloudInit {
        json.push_str("\"bootstrapData\":true,");
    }
    Some(())
}

fn write_entry(key: &str, value: &impl Described, json: &mut String) -> Option<()> {
    json.extend(["\"", key, "\":"]);
    match value.is_known() {
        true => json.extend(["\"", value.name(), "\""]),
        false => write_json(&Data::Map(value.description().ok()?), json)?,
    }
    json.push(',');
    Some(())
}

/// Unlike `serde_json`, this escapes what cloud-init would act on in a comment.
fn write_json(value: &Data, json: &mut String) -> Option<()> {
    let (brackets, children): (_, Vec<_>) = match value {
        Data::Text(text) => {
            json.push('"');
            escape(text, json);
            json.push('"');
            return Some(());
        }
        Data::List(items) => (['[', ']'], items.iter().map(|item| (None, item)).collect()),
        Data::Map(entries) => {
            (['{', '}'], entries.0.iter().map(|(key, it)| (Some(key), it)).collect())
        }
        scalar => return serde_json::to_string(scalar).ok().map(|text| json.push_str(&text)),
    };
    json.push(brackets[0]);
    for (index, (key, child)) in children.into_iter().enumerate() {
        json.push_str(if index > 0 { "," } else { "" });
        if let Some(key) = key {
            write_json(key, json)?;
            json.push(':');
        }
        write_json(child, json)?;
    }
    json.push(brackets[1]);
    Some(())
}

/// The target of a receipt, and the facts in which it is not a known one, such as `os.caStore`.
/// Those of a system or platform that the caller has `named` too are not listed.
pub(super) fn read(
    receipt: &Node<'_>,
    engine: Engine,
    named: Option<&Target>,
) -> Option<(Target, Vec<String>)> {
    let (mut target, mut custom) = (Target::new(engine), Vec::new());
    if let Some(os) = receipt.get("os") {
        let named = named.and_then(|it| it.os.as_ref());
        target.os = Some(read_entry("os", os, named, &mut custom)?);
    }
    if let Some(platform) = receipt.get("platform") {
        let named = named.and_then(|it| it.platform.as_ref()).map(Platform::packing_as_base);
        target.platform = Some(read_entry("platform", platform, named.as_ref(), &mut custom)?);
    }
    if let Some(spec) = receipt.get("spec") {
        target.spec = Some(spec.as_str()?.parse().ok()?);
    }
    if receipt.get("bootstrapData").is_some() {
        target = target.bootstrap_data();
    }
    Some((target.kept_elsewhere(), custom))
}

fn read_entry<T: Described>(
    key: &str,
    entry: &Node<'_>,
    named: Option<&T>,
    custom: &mut Vec<String>,
) -> Option<T> {
    if let Some(name) = entry.as_str() {
        return T::named(name).cloned();
    }
    let value = T::from_data(&entry.into()).ok()?;
    if named != Some(&value) {
        custom.extend(value.changed_fields().ok()?.iter().map(|field| format!("{key}.{field}")));
    }
    Some(value)
}
