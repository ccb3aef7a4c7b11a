//! What Kubernetes asks of a custom resource's schema, and what it drops from an object.

use serde_json::Value;

const PRESERVE: &str = "x-kubernetes-preserve-unknown-fields";
const FORBIDDEN: [&str; 9] = [
    "$ref",
    "$defs",
    "additionalItems",
    "const",
    "definitions",
    "dependencies",
    "id",
    "patternProperties",
    "uniqueItems",
];
const ONLY_OUTSIDE_JUNCTORS: [&str; 7] =
    ["type", "title", "description", "default", "nullable", "additionalProperties", PRESERVE];

/// The schemas of fields and items, each with its pointer from `schema`.
pub(crate) fn children(schema: &Value) -> Vec<(String, &Value)> {
    let fields = schema["properties"].as_object().into_iter().flatten();
    let fields = fields.map(|(name, field)| (format!("/properties/{name}"), field));
    let others = ["items", "additionalProperties"].into_iter();
    let others = others.filter(|key| schema[key].is_object());
    fields.chain(others.map(|key| (format!("/{key}"), &schema[key]))).collect()
}

fn junctors(schema: &Value) -> impl Iterator<Item = &Value> {
    let lists = ["allOf", "anyOf", "oneOf"].into_iter().filter_map(|key| schema[key].as_array());
    lists.flatten().chain(schema.get("not"))
}

/// Each way in which the schema is not structural.
pub(crate) fn faults(schema: &Value, at: &str) -> Vec<String> {
    let has = |key| schema.get(key).is_some();
    let broken = [
        (!schema["type"].is_string() && schema[PRESERVE] != true, "no single type"),
        (schema["type"] == "array" && !schema["items"].is_object(), "no schema of its items"),
        (has("properties") && has("additionalProperties"), "both a record and a map"),
    ];
    let broken = broken.into_iter().filter_map(|(is_broken, fault)| is_broken.then_some(fault));
    let forbidden = FORBIDDEN.into_iter().filter(|key| has(key));
    let mut found: Vec<_> = broken.chain(forbidden).map(|it| format!("{at}: {it}")).collect();
    found.extend(junctors(schema).flat_map(|inner| junctor_faults(inner, schema, at)));
    for (step, child) in children(schema) {
        found.extend(faults(child, &format!("{at}{step}")));
    }
    found
}

/// A junctor may only constrain what `outer` declares.
fn junctor_faults(inner: &Value, outer: &Value, at: &str) -> Vec<String> {
    let keys = ONLY_OUTSIDE_JUNCTORS.iter().chain(&FORBIDDEN);
    let keys = keys.filter(|key| inner.get(key).is_some());
    let mut found: Vec<_> = keys.map(|key| format!("{at}: {key} in a junctor")).collect();
    found.extend(junctors(inner).flat_map(|inner| junctor_faults(inner, outer, at)));
    for (step, child) in children(inner) {
        match outer.pointer(&step) {
            Some(outer) => found.extend(junctor_faults(child, outer, &format!("{at}{step}"))),
            None => found.push(format!("{at}{step}: only in a junctor")),
        }
    }
    found
}

/// What an API server keeps of `value`.
pub(crate) fn pruned(value: &Value, schema: &Value) -> Value {
    match value {
        Value::Array(items) => items.iter().map(|item| pruned(item, &schema["items"])).collect(),
        Value::Object(entries) => {
            let kept = entries.iter().filter_map(|(key, value)| {
                match schema["properties"].get(key).or(schema.get("additionalProperties")) {
                    Some(field) if value.is_null() && field["nullable"] != true => None,
                    Some(field) => Some((key, pruned(value, field))),
                    None => (schema[PRESERVE] == true).then(|| (key, value.clone())),
                }
            });
            kept.collect()
        }
        scalar => scalar.clone(),
    }
}
