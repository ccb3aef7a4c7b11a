//! A system, a platform and an engine as fields of the resource.

use bootstrap_convert::{Os, Platform};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::root_schema;
use crate::structural::{children, pruned};

fn schema_of(field: &str) -> Value {
    root_schema()["properties"]["spec"]["properties"][field].clone()
}

/// The one with all `facts`, described by how it differs from `base`.
pub(crate) fn rebased<T: DeserializeOwned>(facts: &str, base: &str) -> T {
    let mut facts: Value = serde_yaml::from_str(facts).unwrap();
    facts["base"] = base.into();
    facts["replace"] = facts.as_object().unwrap().keys().cloned().collect();
    serde_json::from_value(facts).unwrap()
}

fn assert_survives(value: &impl Serialize, schema: &Value) {
    let written = json!(value);
    assert_eq!(pruned(&written, schema), written);
    // `kubectl apply` would take a null for a key to delete.
    assert!(!written.to_string().contains(":null"), "{written}");
}

#[test]
fn pruning_loses_no_difference_between_two_systems_or_platforms() {
    let (os, platform) = (schema_of("os"), schema_of("platform"));
    for (own, base) in Os::ALL.iter().zip(Os::ALL.iter().rev()) {
        assert_survives(&rebased::<Os>(&own.facts_as_yaml().unwrap(), &base.name), &os);
    }
    for (own, base) in Platform::ALL.iter().zip(Platform::ALL.iter().rev()) {
        assert_survives(&rebased::<Platform>(&own.facts_as_yaml().unwrap(), &base.name), &platform);
    }
}

#[test]
fn a_server_neither_requires_nor_fills_in_a_fact_that_the_base_has() {
    fn assert_partial(schema: &Value, at: &str) {
        for (step, child) in children(schema).into_iter().filter(|(step, _)| step != "/items") {
            assert!(child.get("required").or(child.get("default")).is_none(), "{at}{step}");
            assert_partial(child, &format!("{at}{step}"));
        }
    }
    for field in ["os", "platform"] {
        assert_eq!(schema_of(field)["required"], json!(["name"]));
        assert_partial(&schema_of(field), field);
    }
    assert_eq!(schema_of("engine")["type"], "string");
}
