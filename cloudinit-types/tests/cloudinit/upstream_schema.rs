//! Walks cloud-init's own JSON Schema, to show that all of it has a place in the types.

use serde_json::{Map, Value, json};

fn upstream() -> Value {
    let text = testkit::corpus::text("cloud-config/schema/schema-cloud-config-v1.json");
    serde_json::from_str(&text).unwrap()
}

/// The schema, and each one that it refers to or combines.
fn branches<'s>(root: &'s Value, schema: &'s Value) -> Vec<&'s Value> {
    let referred = schema["$ref"].as_str().and_then(|target| root.pointer(&target[1..]));
    let combined = ["oneOf", "anyOf", "allOf"].into_iter().filter_map(|key| schema[key].as_array());
    let inner = referred.into_iter().chain(combined.flatten());
    std::iter::once(schema).chain(inner.flat_map(|inner| branches(root, inner))).collect()
}

fn entries<'s>(schema: &'s Value, keyword: &str) -> impl Iterator<Item = (&'s String, &'s Value)> {
    schema[keyword].as_object().into_iter().flatten()
}

/// The path of every named property. Lists add no step, and `*` stands for any key.
#[cfg(feature = "schemars")]
fn properties(
    root: &Value,
    schema: &Value,
    path: &str,
    all: &mut std::collections::BTreeSet<String>,
) {
    for branch in branches(root, schema) {
        for (name, inner) in entries(branch, "properties") {
            all.insert(format!("{path}/{name}"));
            properties(root, inner, &format!("{path}/{name}"), all);
        }
        let any_key = entries(branch, "patternProperties").map(|(_, inner)| inner);
        for inner in any_key.chain(branch.get("additionalProperties")) {
            properties(root, inner, &format!("{path}/*"), all);
        }
        if let Some(item) = branch.get("items") {
            properties(root, item, path, all);
        }
    }
}

#[test]
#[cfg(feature = "schemars")]
#[ignore = "needs the corpus"]
fn every_property_has_a_typed_home() {
    let [theirs, ours] = [upstream(), cloudinit_types::json_schema().to_value()].map(|schema| {
        let mut all = Default::default();
        properties(&schema, &schema, "", &mut all);
        all
    });
    assert!(theirs.len() > 450, "{}", theirs.len());
    assert_eq!(Vec::from_iter(theirs.difference(&ours)), ["x"; 0]);
}

/// Values that between them use every property, type and word that the schema allows.
fn samples(root: &Value, schema: &Value) -> Vec<Value> {
    let mut all = Vec::new();
    for branch in branches(root, schema) {
        if let Some(words) = branch["enum"].as_array() {
            all.extend(words.iter().cloned());
            continue;
        }
        let is_narrowed = ["oneOf", "anyOf"]
            .iter()
            .any(|key| branch[key][0].get("type").or(branch[key][0].get("enum")).is_some());
        let kinds = branch["type"].as_array().cloned().unwrap_or(vec![branch["type"].clone()]);
        for kind in kinds.iter().filter(|_| !is_narrowed) {
            match kind.as_str() {
                Some("string") => all.push(json!("1")),
                Some("boolean") => all.push(json!(false)),
                Some("integer") => all.push(json!(1)),
                Some("number") => all.extend([json!(1), json!(1.5)]),
                Some("array") => {
                    let length = branch["minItems"].as_u64().unwrap_or(1) as usize;
                    let items = samples(root, &branch["items"]).into_iter();
                    all.extend(items.map(|item| json!(vec![item; length])));
                }
                _ => {}
            }
        }
        let any_key = entries(branch, "patternProperties").map(|(pattern, inner)| {
            (if pattern.contains("rsa") { "rsa_public" } else { "any" }, inner)
        });
        for (name, inner) in
            entries(branch, "properties").map(|(name, it)| (&**name, it)).chain(any_key)
        {
            for value in samples(root, inner) {
                let mut object = required(root, branch);
                object.insert(name.into(), value);
                all.push(object.into());
            }
        }
    }
    all
}

fn required(root: &Value, schema: &Value) -> Map<String, Value> {
    let names = schema["required"].as_array().or(schema["oneOf"][0]["required"].as_array());
    let names = names.into_iter().flatten().map(|name| name.as_str().unwrap());
    names.map(|name| (name.into(), samples(root, &schema["properties"][name]).remove(0))).collect()
}

#[test]
#[ignore = "needs the corpus"]
fn every_form_that_the_schema_allows_is_read_and_written_back() {
    let schema = upstream();
    let samples = samples(&schema, &schema);
    assert!(samples.len() > 800, "{}", samples.len());
    let mut refused = Vec::new();
    for sample in samples {
        let text = format!("#cloud-config\n{sample}");
        let findings = cloudinit_types::validate(text.as_bytes());
        assert!(findings.iter().all(|finding| finding.code != "unknown-key"), "{sample}");
        match serde_json::from_value::<cloudinit_types::CloudConfig>(sample.clone()) {
            Ok(config) => {
                assert_eq!(config, serde_yaml::from_str(&config.to_yaml().unwrap()).unwrap())
            }
            Err(_) => refused.push(sample.to_string()),
        }
    }
    // The schema forgets that the module refuses an interface without all three of its keys.
    refused.retain(|sample| !sample.starts_with(r#"{"wireguard":{"interfaces":[{"#));
    assert_eq!(refused, ["x"; 0]);
}
