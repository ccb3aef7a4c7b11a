//! Takes out of the tree what Ignition does not see under the config's spec.

use bootstrap_document::{Node, Path, Value, code};

use super::Spec::{self, V2_1, V2_2, V2_3, V2_4};
use crate::{Finding, Findings, Severity};

/// The keys that spec 3 does not have. Their case does not matter either.
#[rustfmt::skip]
pub(super) const KEYS: &[&str] =
    &["create", "enable", "filesystem", "force", "mount", "networkd", "size", "start"];

const REFERENCES: &[&str] = &["append", "replace", "certificateAuthorities"];

/// Mappings by their key or that of their list, fields of theirs, and the first spec that has those.
/// `None` is for a field that only spec 3 has, in a type that both specs use.
#[rustfmt::skip]
const ADDED: &[(&[&str], &[&str], Option<Spec>)] = &[
    (&["ignition"], &["timeouts"], Some(V2_1)),
    (&["storage"], &["directories", "links"], Some(V2_1)),
    (&["partitions"], &["guid"], Some(V2_1)),
    (&["mount"], &["label", "options", "uuid", "wipeFilesystem"], Some(V2_1)),
    (&["user", "group"], &["name"], Some(V2_1)),
    (&["units"], &["enabled"], Some(V2_1)),
    (&["users"], &[
        "gecos", "groups", "homeDir", "noCreateHome", "noLogInit", "noUserGroup", "primaryGroup",
        "shell", "system", "uid",
    ], Some(V2_1)),
    (&["ignition"], &["security"], Some(V2_2)),
    (&["raid"], &["options"], Some(V2_2)),
    (&["files"], &["append"], Some(V2_2)),
    (&["directories", "files", "links"], &["overwrite"], Some(V2_2)),
    (&["networkd"], &["dropins"], Some(V2_2)),
    (&["partitions"], &["shouldExist", "sizeMiB", "startMiB", "wipePartitionEntry"], Some(V2_3)),
    (&["ignition"], &["proxy"], Some(V2_4)),
    (&["contents"], &["httpHeaders"], Some(V2_4)),
    (REFERENCES, &["httpHeaders"], Some(V2_4)),
    (REFERENCES, &["compression"], None),
    (&["groups"], &["shouldExist"], None),
];

pub(super) fn prepare(root: &mut Node<'_>, spec: Spec) -> Findings {
    let mut findings = Findings::new();
    visit(root, "", &Path::root(), spec, &mut findings);
    findings
}

fn visit(node: &mut Node<'_>, within: &str, at: &Path, spec: Spec, findings: &mut Findings) {
    match &mut node.value {
        Value::List(items) => {
            for (index, item) in items.iter_mut().enumerate().filter(|(_, it)| is_nested(it)) {
                visit(item, within, &at.clone().join(index), spec, findings);
            }
        }
        Value::Map(entries) => entries.retain_mut(|(key, value)| {
            let name = key.key_text();
            let path = || at.clone().join(name.to_string());
            if let Some(help) = too_new(within, &name, spec) {
                if findings.has_room_for(Severity::Warning) {
                    let message = format!(
                        "spec {} does not have this field, so it is ignored",
                        spec.as_str()
                    );
                    let finding = Finding::warning(code::IGNORED_FIELD, path(), message);
                    findings.push(finding.help(help).at(key.span));
                }
                return false;
            }
            if is_nested(value) {
                // networkd's units go by its name, since they have other fields than systemd's.
                let inner = if within == "networkd" && name == "units" { within } else { &name };
                visit(value, inner, &path(), spec, findings);
            }
            !is_unset(within, &name, value, spec)
        }),
        _ => {}
    }
}

fn is_nested(node: &Node<'_>) -> bool {
    matches!(node.value, Value::List(_) | Value::Map(_))
}

/// The remedy, if `spec` does not have the field.
fn too_new(within: &str, key: &str, spec: Spec) -> Option<String> {
    let mut rows = ADDED.iter();
    match rows.find(|(mappings, keys, _)| mappings.contains(&within) && keys.contains(&key))?.2 {
        Some(since) => (spec < since).then(|| format!("it needs spec {} or later", since.as_str())),
        None => Some("it needs spec 3".into()),
    }
}

/// Spec 2 cannot tell most empty values from absent ones: `"mask": false` lifts no mask.
fn is_unset(within: &str, key: &str, value: &Node<'_>, spec: Spec) -> bool {
    match (&value.value, within, key) {
        (Value::Null, ..) => true,
        (Value::Bool(false), _, "enabled" | "overwrite" | "shouldExist") => false,
        (Value::Bool(false), ..) | (Value::Integer(0), "raid", "spares") => true,
        (Value::String(_), "mount", "label" | "uuid") => false,
        (Value::String(_), "users", "passwordHash") if spec >= V2_1 => false,
        (Value::String(_), "partitions", "label") if spec >= V2_3 => false,
        (Value::String(text), ..) => text.is_empty(),
        _ => false,
    }
}
