//! `firstboot schema model`, judged by a validator that is not ours.

use std::fs;

use bootstrap_convert::model::Layer;
use bootstrap_convert::{Input, ReadOptions};
use serde_json::{Value, json};
use testkit::repository;

use crate::firstboot;
use crate::manual::blocks;

fn schema() -> Value {
    serde_json::from_str(&firstboot(&["schema", "model"], "").stdout).unwrap()
}

/// The file as an editor sees it, in YAML 1.2.
fn parse(text: &str) -> Value {
    serde_yaml::from_str(text).unwrap()
}

fn assert_all_pass(documents: &[Value]) {
    let faults = testkit::schema_faults(&schema(), documents);
    let failed = documents.iter().zip(faults).filter(|(_, fault)| !fault.is_null());
    let failed: Vec<_> = failed.map(|(document, fault)| format!("{fault} in {document}")).collect();
    assert!(failed.is_empty(), "{}", failed.join("\n"));
}

/// Whether the reader finds no fault of form. Rules across values, and earlier layers, play no part.
fn is_well_formed(text: &str) -> bool {
    if !text.contains("variables") {
        return Layer::from_yaml(text).is_ok();
    }
    let codes = [
        "unknown-key",
        "missing-key",
        "wrong-type",
        "invalid-value",
        "template",
        "unknown-variable",
    ];
    let findings = Input::read(text.as_bytes(), &ReadOptions::new()).err().unwrap_or_default();
    !findings.iter().any(|finding| codes.contains(&finding.code))
}

#[test]
fn the_schema_is_as_reviewed() {
    // One line for each key of the model, so that a change shows as one.
    fn lines(value: &Value, at: &str) -> String {
        match value.as_object() {
            Some(entries) if at.len() <= 1 || !value["properties"].is_null() || is_table(at) => {
                entries.iter().map(|(key, it)| lines(it, &format!("{at}/{key}"))).collect()
            }
            _ => format!("{at} {value}\n"),
        }
    }
    fn is_table(at: &str) -> bool {
        at.ends_with("/definitions") || at.ends_with("/properties")
    }
    insta::assert_snapshot!(lines(&schema(), "#"));
}

#[test]
fn every_key_has_hover_text() {
    let schema = schema();
    for (name, definition) in schema["definitions"].as_object().unwrap() {
        for (key, field) in definition["properties"].as_object().into_iter().flatten() {
            let text = field["description"].as_str();
            let text = text.or(schema["definitions"][key]["description"].as_str());
            assert!(text.is_some_and(|text| !text.contains("[`")), "{name}.{key}: {text:?}");
        }
    }
}

#[test]
fn a_file_that_names_its_schema_is_read_as_any_other() {
    let line = "# yaml-language-server: $schema=firstboot.schema.json\n";
    assert!(blocks("yaml").iter().any(|block| block.starts_with(line)));
    for file in ["firstboot: v1\nhostname: a\n", "{\"firstboot\": \"v1\", \"hostname\": \"a\"}"] {
        for text in [format!("{line}{file}"), format!("\u{feff}{line}{file}").replace('\n', "\r\n")]
        {
            let done = firstboot(&["render", "--to", "model", "-"], &text);
            assert_eq!(done.stdout, "firstboot: v1\nhostname: a\n", "{done:?}");
        }
    }
}

#[test]
#[ignore = "needs jsonschema"]
fn every_example_passes() {
    let folders = ["examples", "examples/layers", "tests", "convert/tests/convert/boot/machines"];
    let files = folders.iter().flat_map(|folder| fs::read_dir(repository(folder)).unwrap());
    let files = files.filter_map(|file| fs::read_to_string(file.unwrap().path()).ok());
    let is_model = |text: &String| text.lines().any(|line| line == "firstboot: v1");
    let models = files.chain(blocks("yaml")).filter(is_model);
    let models: Vec<_> = models.map(|text| parse(&text.replace("!!binary", ""))).collect();
    assert!(models.len() >= 20, "{}", models.len());
    assert_all_pass(&models);
}

#[test]
#[ignore = "needs jsonschema"]
fn what_the_reader_refuses_for_its_form_is_flagged() {
    let plain = [
        "file: []",
        "files: [{path: /a, contents: b}]",
        "files: [{content: b}]",
        "files: [{path: a}]",
        "files: [{path: /a, mode: rwx}]",
        "files: [{path: /a, mode: '0689'}]",
        "files: [{path: /a, append: maybe}]",
        "files: {path: /a}",
        "files: [{path: /a, metadata: {X: zones}}]",
        "units: [{name: app}]",
        "users: [{name: a, uid: -1}]",
        "disks: [{device: /dev/a, partitions: [{size: {gib: 1}}]}]",
        "commands: [{name: a, position: middle}]",
        "native: {cloudconfig: {}}",
        "native: {cloudConfig: [a]}",
        "remove: hostname",
    ];
    let only_in_templates = [
        "when: true",
        "files: [{path: /a, when: true}]",
        "users: [{name: a, uid: <%= 1 %>}]",
        "hostname: {when: true, value: a}",
    ];
    let in_templates = [
        "for: a in [1]",
        "ntp: {for: 'a in [1]'}",
        "files: [{path: /a, for: a}]",
        "hostname: {value: a}",
        "files: [{when: true, value: {path: /a, contents: b}}]",
        "ntp: <%= 1 %>",
    ];
    let as_plain = plain.iter().chain(&only_in_templates).map(|body| (*body).to_owned());
    let as_template = plain.iter().chain(&in_templates);
    let as_template = as_template.map(|body| format!("variables: {{v: {{default: 1}}}}\n{body}"));
    let declarations = ["variables: {v: {typ: string}}", "variables: {v: {type: text}}"];
    let bodies = as_plain.chain(as_template).chain(declarations.map(String::from));
    let mut texts: Vec<_> = bodies.map(|body| format!("firstboot: v1\n{body}")).collect();
    texts.extend(["firstboot: v2".into(), "hostname: a".into()]);

    let documents: Vec<_> = texts.iter().map(|text| parse(text)).collect();
    for (text, fault) in texts.iter().zip(testkit::schema_faults(&schema(), &documents)) {
        assert!(!is_well_formed(text), "the reader takes {text}");
        assert!(!fault.is_null(), "the schema takes {text}");
    }
}

const REQUIRED: [&str; 8] =
    ["name", "path", "device", "url", "contents", "format", "target", "script"];

/// Each way to give `value` in which one part of it is one of `others`, and lists have one item.
fn variations(value: &Value, others: &dyn Fn(&Value) -> Vec<Value>) -> Vec<Value> {
    let mut all = others(value);
    for item in value.as_array().into_iter().flatten() {
        all.extend(variations(item, others).into_iter().map(|item| json!([item])));
    }
    for (key, field) in value.as_object().into_iter().flatten() {
        let mut rest = value.as_object().unwrap().clone();
        rest.retain(|key, _| REQUIRED.contains(&key.as_str()));
        for changed in variations(field, others) {
            all.push(rest.clone().into_iter().chain([(key.clone(), changed)]).collect());
        }
    }
    all
}

#[test]
#[ignore = "needs jsonschema"]
fn every_spelling_that_the_reader_takes_passes() {
    let mut machine = parse(&fs::read_to_string(repository("tests/every-field.yaml")).unwrap());
    machine["commands"][0]["position"] = json!({"before": "other"});
    machine["remove"] = json!(["hostname"]);
    let scalars = |_: &Value| {
        ["~", "true", "yes", "Off", "83", "1.5", "'0o644'", "'00644'", "[]", "{}"].map(parse).into()
    };
    let templated = |value: &Value| {
        let mut with_when = json!({"when": "true"});
        let entries = value.as_object().cloned().unwrap_or_default();
        with_when.as_object_mut().unwrap().extend(entries);
        let wrapped = json!({"when": true, "value": value});
        let computed = json!(format!("<%= {value} %>"));
        let repeated = json!({"for": "a in [1]", "value": wrapped});
        vec![with_when, wrapped, computed, repeated]
    };
    let mut documents = variations(&machine, &scalars);
    let plain = documents.len();
    documents.extend(variations(&machine, &templated));
    for (index, document) in documents.iter_mut().enumerate().filter(|(_, it)| it.is_object()) {
        document["firstboot"] = "v1".into();
        if index >= plain {
            document["variables"] = json!({"v": {"default": 1, "description": 1}, "w": {"default": 1, "choices": null}});
        }
    }
    // Without quotes around a word, YAML 1.1's booleans are booleans to the reader.
    let bare = |text: String| text.replace("\"yes\"", " yes").replace("\"Off\"", " Off");
    documents.retain(|document| is_well_formed(&bare(document.to_string())));
    let templates = documents.iter().filter(|it| it.get("variables").is_some()).count();
    assert!(templates > 300 && documents.len() - templates > 300, "{templates} are templates");
    // An editor takes the mode `0644` for this number.
    documents.push(json!({"firstboot": "v1", "files": [{"path": "/a", "mode": 644}]}));
    assert_all_pass(&documents);
}
