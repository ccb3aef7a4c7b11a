//! The JSON Schema of a description, which is made from that of all facts.

use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde_json::{Value, json};

use super::{BASE, Described, NAME, REMOVE, REPLACE};
use crate::{Os, Platform};

/// The JSON Schema of a file that [`Os::from_yaml`] reads, for editors.
pub fn os_schema() -> Value {
    SchemaSettings::draft07().into_generator().into_root_schema_for::<Os>().to_value()
}

/// The JSON Schema of a file that [`Platform::from_yaml`] reads, for editors.
pub fn platform_schema() -> Value {
    SchemaSettings::draft07().into_generator().into_root_schema_for::<Platform>().to_value()
}

/// It is always a mapping, since a field of a custom resource cannot also be a bare name.
pub(crate) fn of_description<T: Described, Facts: JsonSchema>(outer: &SchemaGenerator) -> Schema {
    let settings = outer.settings().clone().with(|it| it.inline_subschemas = true);
    let mut schema = Facts::json_schema(&mut settings.into_generator()).to_value();
    make_partial(&mut schema);

    let (noun, known) = (T::NOUN, T::KNOWN.iter().map(T::name).collect::<Vec<_>>());
    let selectors =
        |text| json!({"description": text, "type": "array", "items": {"type": "string"}});
    schema["description"] = format!(
        "A known {noun}, or how another differs from one. A value replaces that of the base, mappings merge, and most lists add up."
    )
    .into();
    schema["required"] = json!([NAME]);
    let keys = &mut schema["properties"];
    keys[NAME]["description"] =
        format!("One of {}, or else any name beside a `{BASE}`.", known.join(", ")).into();
    keys[BASE] = json!({
        "description": format!("The known {noun} that has every fact which is not given here."),
        "type": "string",
        "enum": known,
    });
    keys[REMOVE] =
        selectors("Facts of the base to take away, with any entry in brackets: `field[entry]`.");
    keys[REPLACE] =
        selectors("Lists and mappings that are given whole, and not added to those of the base.");
    Schema::try_from(schema).unwrap_or_default()
}

/// Lets every key of the mappings that merge be left out. An API server would fill in a default,
/// which would then replace the fact of the base.
fn make_partial(schema: &mut Value) {
    let Some(keywords) = schema.as_object_mut() else { return };
    keywords.remove("required");
    keywords.remove("default");
    for (keyword, value) in keywords {
        match (keyword.as_str(), value) {
            ("properties", Value::Object(fields)) => fields.values_mut().for_each(make_partial),
            ("anyOf", Value::Array(forms)) => forms.iter_mut().for_each(make_partial),
            ("additionalProperties", values) => make_partial(values),
            _ => {}
        }
    }
}
