//! Real files, against what cloud-init's loader and schema make of them.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use bootstrap_document::yaml::Dialect;
use bootstrap_document::{Document, Node, Value as Written, gzip};
use cloudinit_types::user_data::{PartKind, UserData};
use cloudinit_types::{CloudConfig, Source, validate};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use testkit::corpus;

/// The name, text and verdict of each real file.
pub(crate) fn files() -> Vec<(String, String, Value)> {
    let with_text = |verdict: Value| {
        let name = verdict["file"].as_str().unwrap().to_owned();
        (name.clone(), corpus::text(&format!("cloud-config/{name}")), verdict)
    };
    corpus::records("cloud-config/expected.jsonl").into_iter().map(with_text).collect()
}

fn files_and_cases() -> Vec<(String, String, Value)> {
    let text = |case: &Value, key| case[key].as_str().unwrap().to_owned();
    let cases = corpus::records("cloud-config/cases.jsonl").into_iter();
    files()
        .into_iter()
        .chain(cases.map(|it| (text(&it, "name"), text(&it, "config"), it)))
        .collect()
}

/// A value in the corpus's notation.
fn noted(node: &Node<'_>) -> Value {
    match &node.value {
        Written::Null => Value::Null,
        Written::Bool(value) => json!(value),
        Written::Integer(value) => json!(value),
        Written::Float(value) => json!(value),
        Written::String(text) => json!(text),
        Written::Bytes(bytes) => json!({"$bytes": STANDARD.encode(bytes)}),
        Written::Timestamp(date) => json!({"$timestamp": date}),
        Written::List(items) => items.iter().map(noted).collect(),
        Written::Map(entries) if entries.iter().all(|(key, _)| key.as_str().is_some()) => {
            entries.iter().map(|(key, value)| (key.key_text(), noted(value))).collect()
        }
        Written::Map(entries) => {
            let pairs: Value =
                entries.iter().map(|(key, it)| json!([noted(key), noted(it)])).collect();
            json!({"$pairs": pairs})
        }
    }
}

fn loaded(text: &str) -> Option<Value> {
    let document = Document::yaml(text, Dialect::CloudInit).ok()?;
    Some(noted(document.root())).filter(Value::is_object)
}

#[test]
#[ignore = "needs the corpus"]
fn every_document_loads_as_cloud_init_loads_it() {
    let all = files_and_cases();
    assert_eq!(all.len(), 194 + 61);
    for (name, text, verdict) in all {
        assert_eq!(loaded(&text).unwrap_or_default(), verdict["value"], "{name}");
        assert!(verdict["loads"] == true || !validate(text.as_bytes()).is_empty(), "{name}");
    }
}

#[test]
#[ignore = "needs the corpus"]
fn there_is_a_finding_wherever_the_schema_objects() {
    for (name, text, verdict) in files_and_cases() {
        let findings = validate(text.as_bytes());
        let paths = ["error_paths", "deprecated_paths"].map(|key| verdict[key].as_array().unwrap());
        for path in paths.into_iter().flatten().map(|path| path.as_str().unwrap()) {
            // The schema blames a mapping for its unknown keys, and we blame the key.
            let is_there = |found: &cloudinit_types::Finding| {
                let parent = found.path.segments().split_last().map(|(_, parent)| parent);
                let parent = bootstrap_document::Path::root().concat(parent.unwrap_or_default());
                found.path.to_string() == path
                    || found.code == "unknown-key" && parent.to_string() == path
            };
            assert!(findings.iter().any(is_there), "{name}: nothing at {path}: {findings:?}");
        }
        assert!(findings.iter().all(|finding| finding.position.is_some()), "{name}");
    }
}

#[test]
#[ignore = "needs the corpus"]
fn errors_that_the_schema_misses_are_only_those_shown_on_the_engine() {
    let (mut errors, mut repeating) = (Vec::new(), Vec::new());
    for (name, text, verdict) in files_and_cases() {
        let findings = validate(text.as_bytes()).into_iter();
        let (repeats, found): (Vec<_>, Vec<_>) = findings
            .filter(|finding| verdict["schema_valid"] == true && finding.is_error())
            .partition(|finding| finding.code == "duplicate-key");
        repeating.extend((!repeats.is_empty()).then(|| name.clone()));
        let found = found.into_iter();
        errors.extend(found.map(|finding| format!("{name} {} {}", finding.code, finding.path)));
    }
    let early_owner = [0, 2, 3, 4, 5].map(|index| {
        format!("photostructure-base-email-alerts.yaml needs-defer write_files.{index}.owner")
    });
    let not_octal = ["permissions-not-octal invalid-value write_files.0.permissions".to_owned()];
    assert_eq!(errors, [&early_owner[..], &not_octal].concat());
    assert_eq!(repeating, ["doc-add-apt-repos.yaml", "doc-disk-setup.yaml", "repeated-key"]);
}

/// The value with its spellings evened out, by rules that share no code with the types.
fn meaning(key: &str, value: &Value) -> Value {
    let split = |text: &str| text.split(',').map(str::trim).map(Value::from).collect();
    match (key, value) {
        ("write_files", Value::Object(file)) => {
            let mut file = file.clone();
            let encoding = file.remove("encoding").unwrap_or(json!(""));
            let (encoding, content) =
                (encoding.as_str().unwrap(), &file.get("content").cloned().unwrap_or(json!("")));
            let base64 = |text: &[u8]| {
                let digits: Vec<_> =
                    text.iter().copied().filter(|it| !it.is_ascii_whitespace()).collect();
                STANDARD.decode(digits).unwrap_or_else(|_| text.to_vec())
            };
            let mut bytes = match content["$bytes"].as_str() {
                Some(digits) => base64(digits.as_bytes()),
                None => content.as_str().unwrap().into(),
            };
            if encoding.contains("64") {
                bytes = base64(&bytes);
            }
            if encoding.contains("gz") {
                bytes = gzip::decompress(&bytes, 1 << 24).unwrap_or(bytes);
            }
            file.insert("content".into(), STANDARD.encode(bytes).into());
            meaning("", &file.into())
        }
        ("permissions", Value::String(mode)) => {
            u32::from_str_radix(mode.trim_start_matches("0o"), 8).unwrap().to_string().into()
        }
        ("groups" | "ssh_import_id", Value::String(names)) if names.contains(',') => split(names),
        ("list", Value::String(lines)) => meaning("", &lines.lines().collect()),
        ("sudo", Value::Null | Value::Bool(false)) => json!([]),
        ("ntp", Value::Null) => json!({}),
        ("byobu_by_default", Value::String(who)) => who.replace("enable-", "").into(),
        ("enabled", Value::Number(digit)) => json!(digit.as_u64() == Some(1)),
        (_, Value::Number(number)) => number.to_string().into(),
        (_, Value::Array(items)) if items.len() == 1 => meaning(key, &items[0]),
        (_, Value::Array(items)) => items.iter().map(|item| meaning(key, item)).collect(),
        (_, Value::Object(entries)) => {
            let entry = |(key, value): (&String, _)| {
                let key = key.replace('-', "_").replace("apt_up", "package_up");
                let value = meaning(&key, value);
                (key, value)
            };
            entries.iter().map(entry).collect()
        }
        _ => value.clone(),
    }
}

#[test]
#[ignore = "needs the corpus"]
fn every_file_goes_through_the_types_with_the_same_meaning() {
    let mut count = 0;
    for (name, text, verdict) in files().into_iter().filter(|file| file.2["loads"] == true) {
        // Without the rules, since some files have faults that the types must still carry.
        let document = Document::yaml(&text, Dialect::CloudInit).unwrap();
        let read = document.read::<CloudConfig>(bootstrap_document::UnknownKeys::Ignore).finish();
        let config = read.unwrap_or_else(|findings| panic!("{name}: {findings}")).value;
        let written = config.to_yaml().unwrap();
        assert_eq!(
            meaning("", &loaded(&written).unwrap()),
            meaning("", &verdict["value"]),
            "{name}"
        );
        assert_eq!(serde_yaml::from_str::<CloudConfig>(&written).unwrap(), config, "{name}");
        let through_yaml = serde_yaml::from_str(&serde_yaml::to_string(&config).unwrap());
        assert_eq!(config, through_yaml.unwrap(), "{name}");
        // JSON has only text for keys.
        let json = serde_json::to_string(&config).unwrap();
        let through_json: CloudConfig = serde_json::from_str(&json).unwrap();
        assert_eq!(serde_json::to_string(&through_json).unwrap(), json, "{name}");
        let findings = validate(text.as_bytes());
        let has_unknown = findings.iter().any(|finding| finding.code == "unknown-key");
        assert!(!has_unknown || verdict["schema_valid"] == false, "{name}: {findings:?}");
        count += 1;
    }
    assert_eq!(count, 193);
}

#[test]
#[ignore = "needs the corpus"]
fn templates_are_read_and_written_back() {
    let verdicts = corpus::records("cloud-config/jinja/expected.jsonl");
    assert_eq!(verdicts.len(), 6);
    for verdict in verdicts {
        let name = verdict["file"].as_str().unwrap();
        let text = corpus::text(&format!("cloud-config/{name}"));
        assert_eq!(
            validate(text.as_bytes()).has_errors(),
            verdict["schema_valid"] == false,
            "{name}"
        );
        if verdict["schema_valid"] == false {
            continue;
        }
        let source = Source::new(&text).unwrap();
        let config = source.read().unwrap().value;
        let written = config.to_yaml_with(source.jinja()).unwrap();
        assert_eq!(Source::new(&written).unwrap().read().unwrap().value, config, "{name}");
    }
}

#[test]
#[ignore = "needs the corpus"]
fn user_data_gives_the_listed_parts() {
    let mut count = 0;
    for folder in ["cloud-config/user-data", "kops"] {
        for expected in corpus::records(&format!("{folder}/expected.jsonl")) {
            let name = expected["file"].as_str().unwrap();
            let user_data = UserData::parse(&corpus::bytes(&format!("{folder}/{name}"))).unwrap();
            let parts = user_data.parts.iter().map(|part| {
                let digest: String = Sha256::digest(&part.body).iter().map(|it| format!("{it:02x}")).collect();
                json!({
                    "content_type": part.content_type.as_ref().map_or("text/x-not-multipart", PartKind::mime_type),
                    "filename": part.filename,
                    "starts_as": PartKind::of_body(&part.body).as_ref().map(PartKind::mime_type),
                    "size": part.body.len(),
                    "sha256": digest,
                })
            });
            let (gzip, multipart, parts) =
                (user_data.gzip, user_data.multipart, Value::from_iter(parts));
            assert_eq!(
                json!({"file": name, "gzip": gzip, "multipart": multipart, "parts": parts}),
                expected
            );
            assert_eq!(
                UserData::parse(&user_data.to_bytes().unwrap()).unwrap(),
                user_data,
                "{name}"
            );
            count += 1;
        }
    }
    assert_eq!(count, 14 + 5);
}
