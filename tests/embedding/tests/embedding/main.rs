//! A custom resource that holds a machine, as kube derives it.
#![allow(clippy::unwrap_used)]

mod api_server;
mod status;
mod structural;
mod target;

use std::collections::BTreeSet;
use std::fs;

use bootstrap_convert::model::{Layer, Machine};
use bootstrap_convert::{Engine, Findings, Fingerprint, Os, Platform, Target, render};
use kube::{CustomResource, CustomResourceExt};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use testkit::repository;

use crate::structural::{children, faults, pruned};

#[derive(CustomResource, Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[kube(group = "example.com", version = "v1", kind = "NodeConfig", namespaced)]
#[kube(status = "NodeConfigStatus")]
struct NodeConfigSpec {
    machine: Machine,
    os: Os,
    platform: Option<Platform>,
    engine: Option<Engine>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
struct NodeConfigStatus {
    findings: Findings,
    fingerprint: Fingerprint,
}

const ROOT_SCHEMA: &str = "/spec/versions/0/schema/openAPIV3Schema";
const MACHINE_SCHEMA: &str = "/properties/spec/properties/machine";

fn root_schema() -> Value {
    json!(NodeConfig::crd()).pointer(ROOT_SCHEMA).unwrap().clone()
}

fn machine_schema() -> Value {
    root_schema().pointer(MACHINE_SCHEMA).unwrap().clone()
}

fn with_every_field() -> Machine {
    let text = fs::read_to_string(repository("tests/every-field.yaml")).unwrap();
    Layer::from_yaml(&text).unwrap().value.machine
}

/// The pointers of the parts of `schema` for which none of `values` has anything.
fn unused(schema: &Value, values: &[&Value], at: &str) -> BTreeSet<String> {
    if values.is_empty() {
        return [at.into()].into();
    }
    let each = children(schema).into_iter().flat_map(|(step, child)| {
        let parts =
            values.iter().flat_map(|value| match (value, step.strip_prefix("/properties/")) {
                (Value::Object(fields), Some(name)) => Vec::from_iter(fields.get(name)),
                (Value::Object(entries), None) => entries.values().collect(),
                (other, _) => other.as_array().into_iter().flatten().collect(),
            });
        unused(child, &parts.collect::<Vec<_>>(), &format!("{at}{step}"))
    });
    each.collect()
}

#[test]
fn the_schema_is_structural() {
    assert_eq!(faults(&root_schema(), ""), [""; 0]);
}

#[test]
fn the_check_refuses_schemas_that_are_not() {
    let text = json!({"type": "string"});
    for (schema, fault) in [
        (json!({"properties": {"a": text}}), ": no single type"),
        (json!({"type": "array", "items": {"type": ["string", "null"]}}), "/items: no single type"),
        (json!({"type": "array"}), ": no schema of its items"),
        (json!({"type": "object", "patternProperties": {"^a": text}}), ": patternProperties"),
        (
            json!({"type": "object", "properties": {"a": text}, "additionalProperties": false}),
            ": both a record and a map",
        ),
        (json!({"type": "string", "anyOf": [text]}), ": type in a junctor"),
        (
            json!({"type": "object", "not": {"properties": {"a": {}}}}),
            "/properties/a: only in a junctor",
        ),
    ] {
        assert_eq!(faults(&schema, ""), [fault]);
    }
    // Before kube has rewritten it.
    assert!(faults(schemars::schema_for!(Machine).as_value(), "").len() > 10);
}

#[test]
fn pruning_loses_nothing_of_a_machine_with_every_field() {
    let (mut schema, machine) = (machine_schema(), json!(with_every_field()));
    assert_eq!(unused(&schema, &[&machine], ""), [].into(), "set these in tests/every-field.yaml");
    assert_eq!(pruned(&machine, &schema), machine);

    schema["properties"]["native"]["properties"]["cloudConfig"] = json!({"type": "object"});
    assert_eq!(pruned(&machine, &schema)["native"]["cloudConfig"], json!({}));
}

#[test]
fn the_object_of_the_manual_renders() {
    let page = fs::read_to_string(repository("docs/embedding.md")).unwrap();
    let block = page.split("```yaml\n").nth(1).unwrap().split("```").next().unwrap();
    let object: NodeConfig = serde_yaml::from_str(block).unwrap();
    let NodeConfigSpec { machine, os, platform, .. } = object.spec;
    assert!(os.groups.has("nginx") && platform == Some(Platform::AWS));
    let user_data = render(&machine, &Target::for_os(os)).unwrap().value;
    assert!(String::from_utf8_lossy(user_data.as_bytes()).contains("/etc/motd"));
}
