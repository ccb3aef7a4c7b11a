//! The JSON Schema of a `firstboot: v1` file. The types' own schemas say what a [`Machine`] is in
//! JSON. A file has further keys, and YAML has further spellings.

use schemars::generate::SchemaSettings;
use schemars::transform::{RecursiveTransform, Transform};
use schemars::{JsonSchema, Schema};
use serde_json::{Value, json};

use crate::layer::file::POSITION;
use crate::machine::concepts::STAND_INS;
use crate::model_file::{MARKER, VERSION};
use crate::{Machine, Mode, Position};

/// To an editor, which reads YAML 1.2, these are text.
const OLD_BOOLEANS: &str = "^([yYnN]|[yY]es|YES|[nN]o|NO|[oO]n|ON|[oO]ff|OFF)$";

/// The JSON Schema of a file that [`Layer::from_yaml`](crate::Layer::from_yaml) reads, for editors.
/// The rules across values are beyond it.
///
/// A custom resource needs only `Machine`'s own `JsonSchema`.
pub fn json_schema() -> Value {
    let mut generator = SchemaSettings::draft07().into_generator();
    let position = generator.subschema_for::<Option<Position>>();
    let mut schema = generator.into_root_schema_for::<Machine>().to_value();

    let selectors =
        |text| json!({"description": text, "type": "array", "items": {"type": "string"}});
    schema["required"] = json!([MARKER]);
    let keys = &mut schema["properties"];
    keys[MARKER] = json!({"description": "The version of this format.", "enum": [VERSION]});
    keys["replace"] = selectors(
        "What this layer gives anew, in place of what earlier layers say: `files[/etc/motd].content`.",
    );
    keys["remove"] = selectors(
        "What this layer takes out of earlier layers, which must have it: `users[ops].groups[docker]`.",
    );

    let command = &mut entry_of(&mut schema, "commands")["properties"];
    command[POSITION] = position.to_value();
    command[POSITION]["description"] = "Where it goes among the commands of earlier layers.".into();
    for (list, field, _) in STAND_INS {
        if let Value::Array(required) = &mut entry_of(&mut schema, list)["required"] {
            required.retain(|name| name != field);
        }
    }
    if let Ok(schema) = <&mut Schema>::try_from(&mut schema) {
        RecursiveTransform(as_in_yaml).transform(schema);
    }
    // An editor takes a bare `0644` for the number 644.
    let mode = &mut schema["definitions"][&*Mode::schema_name()];
    *mode = json!({
        "type": ["string", "integer"],
        "pattern": mode["pattern"],
        "patternErrorMessage": "Expected a mode in octal, such as \"0644\".",
        "minimum": 0,
        "maximum": 7777,
    });
    schema
}

/// The definition of the entries of one of the machine's lists.
fn entry_of<'s>(schema: &'s mut Value, list: &str) -> &'s mut Value {
    let reference = schema["properties"][list]["items"]["$ref"].as_str().unwrap_or_default();
    let name = reference.trim_start_matches("#/definitions/").to_owned();
    &mut schema["definitions"][name]
}

/// Admits what the reader does: any scalar as text, `yes` as a boolean, and nothing as an empty collection.
fn as_in_yaml(schema: &mut Schema) {
    let Some(keywords) = schema.as_object_mut() else { return };
    if let Some(Value::String(text)) = keywords.get_mut("description") {
        let paragraphs: Vec<_> = text.split("\n\n").map(|it| it.replace('\n', " ")).collect();
        *text = paragraphs.join("\n\n");
    }
    let mut types = match keywords.get("type") {
        Some(Value::Array(types)) => types.clone(),
        Some(one) => vec![one.clone()],
        None => return,
    };
    let has = |keyword| keywords.contains_key(keyword);
    let further: &[&str] = match types.first().and_then(Value::as_str) {
        Some("string") if !has("pattern") && !has("const") && !has("enum") => {
            &["number", "boolean"]
        }
        Some("array" | "object") if !has("required") => &["null"],
        Some("boolean") => {
            keywords.insert("pattern".into(), OLD_BOOLEANS.into());
            keywords.insert("patternErrorMessage".into(), "Expected true or false.".into());
            &["string"]
        }
        _ => return,
    };
    types.retain(|kind| !further.iter().any(|added| kind == added));
    types.extend(further.iter().copied().map(Value::from));
    keywords.insert("type".into(), types.into());
}
