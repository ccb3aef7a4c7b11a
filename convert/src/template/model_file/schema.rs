//! The JSON Schema of templates, which is made from that of plain model files.

use std::collections::BTreeMap;

use bootstrap_model::FREE_MAPS;
use schemars::generate::SchemaSettings;
use serde_json::{Map, Value, json};

use super::declaration::Declaration;
use super::engine::OPEN;
use super::{FOR, VALUE, VARIABLES, WHEN};

const DEFINITIONS: &str = "#/definitions/";
const PLAIN: &str = "Machine";
const ALTERNATIVES: [&str; 3] = ["allOf", "anyOf", "oneOf"];

/// Gives each definition that holds mappings a variant for templates. `variables` chooses between them.
pub(crate) fn with_templates(mut file: Value) -> Value {
    let mut take = |key| file.as_object_mut().and_then(|it| it.remove(key)).unwrap_or_default();
    let (draft, mut definitions) = (take("$schema"), take("definitions"));
    // An editor would show it above every hover text.
    take("title");
    definitions[PLAIN] = file;

    let mut variants = Variants { plain: &definitions, made: Map::new() };
    let template = variants.variant(PLAIN, false);
    let mut added = variants.made;

    let mut generator = SchemaSettings::draft07().into_generator();
    let mut variables = generator.subschema_for::<Option<BTreeMap<String, Declaration>>>();
    let text =
        "The file's variables, by name. With this key, even if it is `{}`, the file is a template.";
    variables.insert("description".into(), text.into());
    added.extend(generator.take_definitions(true));
    for (name, definition) in added.into_iter().chain(directives()) {
        definitions[name] = definition;
    }
    for name in [PLAIN, &template] {
        definitions[name]["properties"][VARIABLES] = variables.as_value().clone();
    }
    json!({
        "$schema": draft,
        "if": {"required": [VARIABLES]},
        "then": reference(&template),
        "else": reference(PLAIN),
        "definitions": definitions,
    })
}

fn directives() -> [(String, Value); 3] {
    let when = json!({
        "description": "A condition, such as `port > 0`. Unless it holds, this mapping is left out.",
        "type": ["string", "boolean", "number"],
    });
    let repeat = json!({
        "description": "Repeats this item: `NAME in LIST`, or `KEY, VALUE in MAP | items`.",
        "type": "string",
        "pattern": " in ",
    });
    let expression = json!({"type": "string", "pattern": OPEN});
    [(WHEN.into(), when), (FOR.into(), repeat), ("Expression".into(), expression)]
}

fn reference(name: &str) -> Value {
    json!({"$ref": format!("{DEFINITIONS}{name}")})
}

fn referred(schema: &Value) -> Option<&str> {
    schema["$ref"].as_str()?.strip_prefix(DEFINITIONS)
}

fn alternatives(schema: &Value) -> impl Iterator<Item = &Value> {
    ALTERNATIVES.iter().filter_map(|keyword| schema[keyword].as_array()).flatten()
}

fn has_type(schema: &Value, kind: &str) -> bool {
    let types = &schema["type"];
    types == kind || types.as_array().is_some_and(|types| types.iter().any(|it| it == kind))
}

/// Where a value stands, which decides the directives that it takes.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    Field,
    Item,
    FreeMap,
}

struct Variants<'p> {
    plain: &'p Value,
    made: Map<String, Value>,
}

impl Variants<'_> {
    /// Makes the variant of a definition, and gives its name.
    fn variant(&mut self, name: &str, is_item: bool) -> String {
        let variant = format!("{name}{}Template", if is_item { "Item" } else { "" });
        let mut schema = self.plain[name].clone();
        let place = if is_item { Place::Item } else { Place::Field };
        self.open(&mut schema, &format!("{DEFINITIONS}{variant}"), place);
        self.made.insert(variant.clone(), schema);
        variant
    }

    /// Admits directives in `schema`, which is at the pointer `at`, and in all that it holds.
    fn open(&mut self, schema: &mut Value, at: &str, place: Place) {
        if let Some(name) = referred(schema) {
            if self.has_leaf(schema, &|leaf| has_type(leaf, "object")) {
                *schema = reference(&self.variant(name, place == Place::Item));
            }
            return;
        }
        for keyword in ALTERNATIVES {
            let list = schema.get_mut(keyword).and_then(Value::as_array_mut);
            for (index, alternative) in list.into_iter().flatten().enumerate() {
                self.open(alternative, &format!("{at}/{keyword}/{index}"), place);
            }
        }
        for (keyword, place) in [("items", Place::Item), ("additionalProperties", Place::Field)] {
            if let Some(child) = schema.get_mut(keyword).filter(|child| child.is_object()) {
                self.widen(child, &format!("{at}/{keyword}"), place);
            }
        }
        let fields = schema.get_mut("properties").and_then(Value::as_object_mut);
        for (key, field) in fields.into_iter().flatten() {
            let place = if FREE_MAPS.contains(&&**key) { Place::FreeMap } else { Place::Field };
            self.widen(field, &format!("{at}/properties/{key}"), place);
        }
        if has_type(schema, "object") && place != Place::FreeMap {
            add_directives(schema, place);
        }
    }

    /// Admits an expression in place of the value, and the value under `value` beside a directive.
    fn widen(&mut self, slot: &mut Value, at: &str, place: Place) {
        let description = slot.as_object_mut().and_then(|it| it.remove("description"));
        let is_scalar = |leaf: &Value| !has_type(leaf, "object") && leaf["type"] != "null";
        let is_computable =
            place == Place::FreeMap || self.has_leaf(slot.get("items").unwrap_or(slot), &is_scalar);
        self.open(slot, &format!("{at}/anyOf/0"), place);

        let mut forms = vec![slot.take()];
        forms.extend(is_computable.then(|| reference("Expression")));
        if place != Place::FreeMap {
            let mut wrapper = json!({
                "type": "object",
                "properties": {VALUE: {"$ref": at}},
                "required": [VALUE],
                "minProperties": 2,
                "additionalProperties": false,
            });
            add_directives(&mut wrapper, place);
            forms.push(wrapper);
        }
        *slot = json!({"anyOf": forms});
        if let Some(description) = description {
            slot["description"] = description;
        }
    }

    /// Whether one of the forms that `schema` allows passes `test`.
    fn has_leaf(&self, schema: &Value, test: &dyn Fn(&Value) -> bool) -> bool {
        match (referred(schema), alternatives(schema).next()) {
            (Some(name), _) => self.has_leaf(&self.plain[name], test),
            (None, Some(_)) => alternatives(schema).any(|it| self.has_leaf(it, test)),
            (None, None) => test(schema),
        }
    }
}

fn add_directives(mapping: &mut Value, place: Place) {
    mapping["properties"][WHEN] = reference(WHEN);
    if place == Place::Item {
        mapping["properties"][FOR] = reference(FOR);
    }
}
