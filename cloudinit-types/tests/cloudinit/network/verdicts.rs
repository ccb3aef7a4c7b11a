//! Our verdicts against those of the real cloud-init, on two documents and on each small change to them.

use cloudinit_types::Findings;
use cloudinit_types::network::NetworkConfig;
use serde_json::{Value as Json, json};

use super::{V1, V2, read};

/// `value` with one key or item removed, added, or given a value of each kind.
fn mutations(value: &Json) -> Vec<Json> {
    let mut all = vec![json!(null), json!(true), json!(7), json!("word"), json!([]), json!({})];
    match value {
        Json::Object(entries) => {
            let changed = |change: &dyn Fn(&mut serde_json::Map<String, Json>) -> Option<Json>| {
                let mut entries = entries.clone();
                change(&mut entries);
                Json::Object(entries)
            };
            all.push(changed(&|it| it.insert("unknown".into(), json!(1))));
            for (key, value) in entries {
                all.push(changed(&|it| it.remove(key)));
                all.extend(
                    mutations(value)
                        .iter()
                        .map(|new| changed(&|it| it.insert(key.clone(), new.clone()))),
                );
            }
        }
        Json::Array(items) => {
            for (index, item) in items.iter().enumerate() {
                let with = |new| [&items[..index], &[new], &items[index + 1..]].concat().into();
                all.extend(mutations(item).into_iter().map(with).collect::<Vec<Json>>());
            }
        }
        _ => {}
    }
    all
}

/// Each document with what `verdicts.py` says of it: `text` as we write it, and its mutations.
fn judged(text: &str, settings: &[(&str, &str)]) -> Vec<(String, Json)> {
    let config = read(text);
    let mut texts = vec![config.to_yaml().unwrap(), config.to_wrapped_yaml().unwrap()];
    texts.extend(mutations(&serde_yaml::from_str(text).unwrap()).iter().map(Json::to_string));
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("verdicts.py"), include_str!("verdicts.py")).unwrap();
    for (index, text) in texts.iter().enumerate() {
        std::fs::write(folder.path().join(format!("{index}.yaml")), text).unwrap();
    }
    let verdicts: Json =
        serde_json::from_str(&testkit::rig::run(folder.path(), "python3 verdicts.py", settings))
            .unwrap();
    assert_eq!(verdicts.as_object().unwrap().len(), texts.len());
    assert!(verdicts["0.yaml"]["schema"].is_null() && verdicts["1.yaml"]["schema"].is_null());
    texts
        .into_iter()
        .enumerate()
        .map(|(index, text)| (text, verdicts[format!("{index}.yaml")].clone()))
        .collect()
}

fn assert_none(differences: &[String]) {
    assert!(differences.is_empty(), "{} differ:\n{}", differences.len(), differences.join("\n"));
}

#[test]
#[ignore = "needs the rig"]
fn version_1_is_judged_as_cloud_init_judges_it() {
    let mut differences = Vec::new();
    for (text, theirs) in judged(V1, &[("RIG_SUITE", "forky")]) {
        let ours = Findings::of(NetworkConfig::from_yaml(&text));
        let (is_off_schema, fails) = (!theirs["schema"].is_null(), !theirs["state"].is_null());
        // cloud-init looks at a MAC address only on the machine, where it then finds no such card.
        let is_stricter = text.contains(r#""mac_address":"word""#);
        if (is_off_schema || fails || is_stricter) == ours.is_empty() || fails && !ours.has_errors()
        {
            differences.push(format!("{text}\n  {theirs}\n  {:?}", crate::brief(&ours)));
        }
    }
    assert_none(&differences);
}

#[test]
#[ignore = "needs the rig"]
fn version_2_is_judged_as_cloud_init_judges_it_with_and_without_netplan() {
    let mut differences = Vec::new();
    for (text, theirs) in judged(V2, &[("RIG_NETWORK", "netplan")]) {
        let read = NetworkConfig::from_yaml(&text);
        // netplan's parser takes these for text, though they mean nothing.
        let nonsense = [r#"interval":true"#, r#"delay":true"#, r#""search":[null]"#];
        let is_refused = !theirs["schema"].is_null() || nonsense.iter().any(|it| text.contains(it));
        // At boot this exception only skips a step.
        let fails = theirs["state"].as_str().is_some_and(|it| !it.starts_with("InvalidCommand"));
        let agrees = match read.as_ref().map(|it| &it.value) {
            Ok(NetworkConfig::V2(config)) => {
                !is_refused && config.without_netplan().has_errors() == fails
            }
            _ => is_refused,
        };
        if !agrees {
            differences
                .push(format!("{text}\n  {theirs}\n  {:?}", crate::brief(&Findings::of(read))));
        }
    }
    assert_none(&differences);
}
