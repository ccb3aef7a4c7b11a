#[test]
fn the_schema_describes_and_constrains_every_field() {
    let schema = ignition_types::json_schema();
    let types = schema["$defs"].as_object().unwrap();
    for record in types.values().chain([&schema]) {
        assert!(record["description"].is_string(), "{record}");
        for (name, field) in record["properties"].as_object().into_iter().flatten() {
            assert!(field["description"].is_string(), "{name}");
        }
    }
    assert_eq!(schema["required"], serde_json::json!(["ignition"]));
    assert_eq!(types["File"]["required"], serde_json::json!(["path"]));
    assert_eq!(types["Mode"]["maximum"], 0o7777);
    assert_eq!(types["Version"]["enum"][6], "3.6.0");
}
