//! Upstream's verdicts, merges and upgrades.

use std::collections::BTreeSet;

use ignition_types::{Config, Findings, Version};
use serde_json::Value;
use testkit::corpus;

use crate::{findings_of, read, written};

/// Upstream takes its own unfinished spec; we take stable ones only.
const EXPERIMENTAL: &str = "version-'3.7.0-experimental'";
/// Warnings of ours for configs that Ignition's validator passes in silence.
const OUR_OWN: &[&str] =
    &["duplicate-key", "hash-not-hexadecimal", "key-case", "name-missing", "no-effect"];

/// Go writes `{}`, and in 3.0 `null`, for what is unset.
fn without_empty_objects(value: &Value) -> Value {
    match value {
        Value::Array(items) => items.iter().map(without_empty_objects).collect(),
        Value::Object(fields) => fields
            .iter()
            .map(|(key, value)| (key.clone(), without_empty_objects(value)))
            .filter(|(_, value)| !value.is_null())
            .filter(|(_, value)| value.as_object().is_none_or(|fields| !fields.is_empty()))
            .collect(),
        other => other.clone(),
    }
}

fn config_in(value: &Value) -> Config {
    read(&value.as_str().map_or_else(|| value.to_string(), String::from))
}

/// Upstream's step from 3.4 to 3.5 loses Tang's advertisement, which we keep. Takes it out of a
/// config that is to make that step, and says whether there was one.
fn lose_advertisements(config: &mut Config, upgraded_to: Version) -> bool {
    let makes_the_step = config.version() == Version::V3_4 && upgraded_to > Version::V3_4;
    let servers = config.storage.luks.iter_mut().flat_map(|luks| &mut luks.clevis.tang);
    makes_the_step && servers.filter_map(|server| server.advertisement.take()).count() > 0
}

fn kinds_and_paths(findings: &Findings) -> BTreeSet<String> {
    findings.iter().map(|finding| format!("{} {}", finding.severity, finding.path)).collect()
}

#[test]
#[ignore = "needs the corpus"]
fn verdicts_agree_and_each_upstream_entry_has_a_finding_at_its_path() {
    let cases = corpus::records("ignition/verdicts.jsonl");
    assert_eq!(cases.len(), 672);
    let (mut differing, mut faults) = (Vec::new(), Vec::new());
    for case in &cases {
        let (name, json) = (case["name"].as_str().unwrap(), case["config"].as_str().unwrap());
        let findings = findings_of(json);
        assert!(findings.iter().all(|finding| finding.position.is_some()), "{name}");
        assert_eq!(Config::parse(json).is_err(), findings.has_errors(), "{name}");
        if case["valid"] == findings.has_errors() {
            differing.push(name);
        }
        let entry = |entry: &Value| {
            let path = entry["path"].as_str().unwrap().trim_start_matches(['$', '.']);
            format!("{} {path}", entry["kind"].as_str().unwrap())
        };
        let theirs: BTreeSet<_> = case["entries"].as_array().unwrap().iter().map(entry).collect();
        // Upstream gives no path for these: syntax, types and the version.
        if theirs.contains("error ") || theirs.is_empty() && findings.has_errors() {
            continue;
        }
        let ours = kinds_and_paths(&findings);
        // A mode that is out of range gets no second finding for its special bits.
        let missing = theirs
            .difference(&ours)
            .filter(|entry| !ours.contains(&entry.replacen("warning", "error", 1)));
        faults.extend(missing.map(|entry| format!("{name}: missing {entry}")));
        // Upstream names one of two overlapping partitions, and we name both.
        let extra = findings.iter().filter(|finding| {
            let expected = theirs.contains(&format!("{} {}", finding.severity, finding.path));
            !expected && !OUR_OWN.contains(&finding.code) && finding.code != "partitions-overlap"
        });
        faults.extend(extra.map(|finding| format!("{name}: extra {finding}")));
    }
    assert_eq!(differing, [EXPERIMENTAL]);
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
#[ignore = "needs the corpus"]
fn merges_agree() {
    let cases = corpus::records("ignition/merge.jsonl");
    assert_eq!(cases.len(), 191);
    let mut lossy = 0;
    for case in cases {
        let version: Version = case["version"].as_str().unwrap().parse().unwrap();
        let mut side = |name: &str| {
            let mut config = config_in(&case[name]);
            lossy += usize::from(lose_advertisements(&mut config, version));
            config.retarget(version).unwrap().value
        };
        let merged = side("parent").merge_as_ignition(side("child"));
        assert_eq!(written(&merged), without_empty_objects(&case["merged"]), "{}", case["name"]);
        assert_eq!(!merged.validate().has_errors(), case["merged_valid"], "{}", case["name"]);
    }
    assert_eq!(lossy, 5);
}

#[test]
#[ignore = "needs the corpus"]
fn upgrades_agree() {
    let cases = corpus::records("ignition/upgrade.jsonl");
    assert_eq!(cases.len(), 186);
    let (mut lossy, mut refused) = (0, 0);
    for case in &cases {
        let (name, mut config) = (case["name"].as_str().unwrap(), config_in(&case["input"]));
        let expected = without_empty_objects(&case["latest"]);
        lossy += usize::from(lose_advertisements(&mut config, Version::V3_6));
        assert_eq!(written(&config.clone().into_latest()), expected, "{name}");
        match config.retarget(Version::V3_6) {
            Ok(latest) => assert_eq!(written(&latest.value), expected, "{name}"),
            // Upstream does not validate what it has upgraded.
            Err(_) => {
                assert!(Config::parse(&expected.to_string()).is_err(), "{name}");
                refused += 1;
            }
        }
    }
    assert_eq!((lossy, refused), (2, 6));
}

#[test]
#[ignore = "needs the corpus"]
fn valid_files_are_read_and_written_unchanged() {
    let files = corpus::files("ignition/valid", ".ign");
    assert_eq!(files.len(), 119);
    for file in files {
        let json = corpus::text(&file);
        let accepted = Config::parse(&json).unwrap_or_else(|findings| panic!("{file}: {findings}"));
        // The files that set every field have `replace` beside the rest.
        let is_ours = |code| code == "no-effect" && file.contains("all-fields");
        assert!(
            accepted.warnings.iter().all(|it| is_ours(it.code)),
            "{file}: {}",
            accepted.warnings
        );
        let original = serde_json::from_str(&json).unwrap();
        assert_eq!(written(&accepted.value), without_empty_objects(&original), "{file}");
    }
}

/// The path of every field that a JSON Schema describes, with `0` for an item of a list.
fn fields_of(schema: &Value) -> BTreeSet<String> {
    fn collect(root: &Value, schema: &Value, path: &str, fields: &mut BTreeSet<String>) {
        if let Some(reference) = schema["$ref"].as_str() {
            collect(root, root.pointer(&reference[1..]).unwrap(), path, fields);
        }
        for part in ["allOf", "anyOf"].iter().filter_map(|key| schema[key].as_array()).flatten() {
            collect(root, part, path, fields);
        }
        if schema["items"].is_object() {
            collect(root, &schema["items"], &format!("{path}/0"), fields);
        }
        for (key, field) in schema["properties"].as_object().into_iter().flatten() {
            let path = format!("{path}/{key}");
            collect(root, field, &path, fields);
            fields.insert(path);
        }
    }
    let mut fields = BTreeSet::new();
    collect(schema, schema, "", &mut fields);
    fields
}

fn upstream_fields(minor: usize) -> BTreeSet<String> {
    fields_of(
        &serde_json::from_str(&corpus::text(&format!("ignition/schema/v3_{minor}.json"))).unwrap(),
    )
}

/// A config with `value` at `path`, and nothing else.
fn only(path: &str, value: Value, version: Version) -> String {
    let wrap = |value: Value, step: &str| match step {
        "0" => serde_json::json!([value]),
        key => serde_json::json!({key: value}),
    };
    let mut config = path[1..].rsplit('/').fold(value, wrap);
    config["ignition"]["version"] = version.as_str().into();
    config.to_string()
}

#[test]
#[ignore = "needs the corpus"]
fn the_version_table_matches_the_seven_schemas() {
    let every_field = upstream_fields(6);
    assert!(every_field.len() > 150);
    for (minor, &version) in Version::ALL.iter().enumerate() {
        let mut known = BTreeSet::new();
        for path in &every_field {
            let findings = findings_of(&only(path, serde_json::json!({}), version));
            if !findings
                .iter()
                .any(|finding| matches!(finding.code, "ignored-field" | "unknown-key"))
            {
                known.insert(path.clone());
            }
        }
        assert_eq!(known, upstream_fields(minor), "{version}");
    }
}

#[test]
#[ignore = "needs the corpus"]
fn a_downgrade_names_exactly_the_fields_that_the_older_schema_lacks() {
    let config = read(&corpus::text("ignition/valid/all-fields-v3_6.ign"));
    for (minor, &version) in Version::ALL.iter().enumerate() {
        let findings = config.clone().retarget(version).err().unwrap_or_default();
        let mut named = BTreeSet::new();
        for finding in findings.iter().filter(|finding| finding.message.starts_with("this field")) {
            let step =
                |step: &str| format!("/{}", if step.parse::<u8>().is_ok() { "0" } else { step });
            named.insert(finding.path.to_string().split('.').map(step).collect::<String>());
        }
        let known = upstream_fields(minor);
        assert!(named.iter().all(|path| !known.contains(path)), "{version}");
        for lacking in upstream_fields(6).difference(&known) {
            assert!(named.iter().any(|path| lacking.starts_with(path)), "{version}: {lacking}");
        }
    }
}

#[test]
#[ignore = "needs the corpus"]
fn every_key_is_matched_whatever_its_case() {
    for path in upstream_fields(6)
        .iter()
        .filter(|path| !matches!(path.as_str(), "/ignition" | "/ignition/version"))
    {
        let (parent, key) = path.rsplit_once('/').unwrap();
        let findings = findings_of(&only(
            &format!("{parent}/{}", key.to_uppercase()),
            Value::Null,
            Version::LATEST,
        ));
        let codes: Vec<_> = findings.iter().map(|finding| finding.code).collect();
        assert!(
            codes.contains(&"key-case") && !codes.contains(&"unknown-key"),
            "{path}: {findings}"
        );
    }
}

#[cfg(feature = "schemars")]
#[test]
#[ignore = "needs the corpus"]
fn our_schema_has_the_fields_of_upstreams() {
    assert_eq!(fields_of(&ignition_types::json_schema()), upstream_fields(6));
}
