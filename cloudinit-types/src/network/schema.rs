//! The JSON Schema of a network-config.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};

use super::{NetworkConfig, v1, v2};

/// The JSON Schema of a network-config file, with or without its `network:` key.
pub fn json_schema() -> Schema {
    let mut generator = SchemaGenerator::default();
    let config = generator.subschema_for::<NetworkConfig>();
    json_schema!({
        "$schema": generator.settings().meta_schema,
        "title": "NetworkConfig",
        "anyOf": [
            config,
            {"type": "object", "properties": {"network": config}, "required": ["network"], "additionalProperties": false},
        ],
        "$defs": generator.definitions(),
    })
}

impl JsonSchema for NetworkConfig {
    fn schema_name() -> Cow<'static, str> {
        "NetworkConfig".into()
    }

    fn schema_id() -> Cow<'static, str> {
        "cloudinit_types::NetworkConfig".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        json_schema!({"anyOf": [
            v1::Config::json_schema(generator),
            v2::Config::json_schema(generator),
            {"type": "object", "properties": {"config": {"const": "disabled"}}, "required": ["config"]},
        ]})
    }
}
