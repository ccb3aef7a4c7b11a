//! Shapes as JSON Schema. It allows current and deprecated forms, and not those that are only
//! tolerated.

use schemars::Schema;
use serde_json::{Map, Value, json};

use super::shape::WhenNull;
use super::{Key, RecordShape, Shape};

pub(crate) fn of(shape: &Shape) -> Schema {
    schema(shape).try_into().unwrap_or_default()
}

fn schema(shape: &Shape) -> Value {
    match *shape {
        Shape::Any | Shape::Tolerated(..) => json!({}),
        Shape::Null => json!({"type": "null"}),
        Shape::Bool => json!({"type": "boolean"}),
        Shape::Integer { min: i64::MIN, .. } => json!({"type": "integer"}),
        Shape::Integer { min, max: i64::MAX } => json!({"type": "integer", "minimum": min}),
        Shape::Integer { min, max } => json!({"type": "integer", "minimum": min, "maximum": max}),
        Shape::Float => json!({"type": "number"}),
        Shape::Text | Shape::Bytes => json!({"type": "string"}),
        Shape::Words(words) => json!({"type": "string", "enum": words}),
        Shape::List(item) => json!({"type": "array", "items": schema(item)}),
        Shape::Map(value) => json!({"type": "object", "additionalProperties": schema(value)}),
        Shape::Record(fields) => record(fields),
        Shape::Either(shapes) => any_of(shapes),
        Shape::Checked(inner, _) => schema(inner),
        Shape::Old(inner, _) => with(schema(inner), "deprecated", true),
    }
}

fn with(mut schema: Value, keyword: &str, value: impl Into<Value>) -> Value {
    schema[keyword] = value.into();
    schema
}

fn any_of(shapes: &[Shape]) -> Value {
    let (mut words, mut forms) = (Vec::new(), Vec::new());
    for shape in shapes {
        match shape {
            Shape::Words(more) => words.extend(*more),
            Shape::Tolerated(..) => {}
            _ => forms.push(schema(shape)),
        }
    }
    if !words.is_empty() {
        forms.insert(0, json!({"type": "string", "enum": Vec::<&str>::from_iter(words)}));
    }
    forms.dedup();
    if forms.len() == 1 { forms.remove(0) } else { json!({"anyOf": forms}) }
}

fn record(record: &RecordShape) -> Value {
    let mut properties = Map::new();
    for key in record.keys {
        properties.insert(key.name.into(), with(property(key), "description", prose(key.doc)));
        for &name in key.old_names {
            let old = with(property(key), "description", format!("Use `{}`.", key.name));
            properties.insert(name.into(), with(old, "deprecated", true));
        }
    }
    let mut schema = json!({
        "type": "object",
        "description": prose(record.doc),
        "properties": properties,
        "additionalProperties": record.open,
    });
    let required: Vec<_> =
        record.keys.iter().filter(|key| key.is_required).map(|key| key.name).collect();
    if !required.is_empty() {
        schema["required"] = required.into();
    }
    schema
}

fn property(key: &Key) -> Value {
    let mut schema = schema(key.shape);
    match schema["type"].as_str() {
        Some("array") if key.is_filled => schema["minItems"] = 1.into(),
        Some("object") if key.is_filled => schema["minProperties"] = 1.into(),
        _ => {}
    }
    if key.is_unique {
        schema["uniqueItems"] = true.into();
    }
    if key.when_null == WhenNull::Allowed {
        schema = json!({"anyOf": [schema, {"type": "null"}]});
    }
    if key.deprecation.is_some() { with(schema, "deprecated", true) } else { schema }
}

/// A doc comment as one paragraph, without rustdoc's links.
fn prose(doc: &str) -> String {
    doc.trim().replace("[`", "`").replace("`]", "`")
}
