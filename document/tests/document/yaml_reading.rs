use bootstrap_document::yaml::Dialect::{self, Butane, CloudInit, Firstboot, Kubernetes};
use bootstrap_document::{Document, Value};
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use serde_json::json;

use crate::{load, summary};

#[test]
fn bare_scalars_follow_their_dialect() {
    let dialects: [Dialect; 4] = [Firstboot, CloudInit, Kubernetes, Butane];
    let table = [
        ("0644", json!(["0644", 420, 420, 420])),
        ("0o644", json!(["0o644", "0o644", 420, 420])),
        ("0689", json!(["0689", "0689", 689.0, 689.0])),
        ("-0x1_0", json!(["-0x1_0", -16, -16, -16])),
        ("1e3", json!([1000.0, "1e3", 1000.0, 1000.0])),
        ("1:30", json!(["1:30", 90, "1:30", "1:30"])),
        ("1.2.3", json!(["1.2.3", "1.2.3", "1.2.3", "1.2.3"])),
        ("no", json!(["no", false, false, "no"])),
        ("y", json!(["y", "y", true, "y"])),
        ("'no'", json!(["no", "no", "no", "no"])),
        ("!!str 1", json!(["1", "1", "1", "1"])),
        ("~", json!([null, null, null, null])),
    ];
    for (text, expected) in table {
        assert_eq!(json!(dialects.map(|dialect| load(text, dialect).unwrap())), expected, "{text}");
    }
}

#[test]
fn own_keys_win_over_merged_ones_and_earlier_sources_over_later() {
    let text = "a: &a {x: 1, z: 1}\nb: &b {x: 2, w: 2}\nc: {z: 3, <<: [*a, *b], '<<': 4}\n";
    assert_eq!(load(text, CloudInit).unwrap()["c"], json!({"x": 1, "z": 3, "w": 2, "<<": 4}));
}

#[test]
fn a_repeated_key_is_an_error_except_for_cloud_init() {
    let text = "list:\n- a: 1\n  a: 2\n";
    assert_eq!(load(text, CloudInit).unwrap(), json!({"list": [{"a": 2}]}));
    assert_eq!(summary(&load(text, Firstboot).unwrap_err()), ["3:3 duplicate-key list.0.a"]);
}

#[test]
fn files_as_people_save_them_read_alike() {
    let clean = "a: |\n  one\n  two\nb: [é]\n";
    let variants = [
        clean.replace('\n', "\r\n"),
        format!("\u{feff}{clean}"),
        format!("\n\n{clean}\n\n"),
        clean.trim_end().into(),
    ];
    for text in variants {
        assert_eq!(
            load(&text, Firstboot).unwrap(),
            json!({"a": "one\ntwo\n", "b": ["é"]}),
            "{text:?}"
        );
    }
}

#[test]
fn errors_point_at_their_cause() {
    let table = [
        ("a:\n  b: 1\n c: 2\n", "3:"),
        ("é: {{ name }}\n", "1:5 syntax"),
        ("a: !Ref b\n", "1:9 syntax a"),
        ("a: &x [*x]\n", "1:8 syntax a.0"),
        ("a: !!binary 'a'\n", "1:13 syntax a"),
        ("a: 1\n---\nb: 2\n", "3:1 syntax"),
    ];
    for (text, start) in table {
        let found = summary(&load(text, CloudInit).unwrap_err());
        assert!(found[0].starts_with(start), "{text:?}: {found:?}");
    }
}

#[test]
#[ignore = "needs PyYAML"]
fn number_like_scalars_are_typed_as_pyyaml_types_them() {
    let shapes = prop_oneof![
        "[-+]?[0-9._:xbeE+-]{1,7}",
        "[-+]?[0-7]{0,2}[._:][0-9_]{1,2}([.eE][-+]?[0-9]{0,2})?",
        "2024-0?[1-9]-0?[1-9]([T ] ?0?1:02:03(\\.[0-9]{0,2})? ?(Z|[-+]0?1(:3?0)?)?)?",
    ];
    let mut runner = proptest::test_runner::TestRunner::new(testkit::seeded(1));
    let texts: Vec<_> = (0..10_000)
        .map(|_| format!("a: {}", shapes.new_tree(&mut runner).unwrap().current()))
        .collect();
    for (text, theirs) in texts.iter().zip(testkit::pyyaml(&texts)) {
        if theirs["a"].get("$timestamp").is_some() {
            let document = Document::yaml(text, CloudInit).unwrap();
            assert!(
                matches!(document.root().get("a").unwrap().value, Value::Timestamp(_)),
                "{text}"
            );
        } else if theirs.get("$error").is_none() {
            assert_eq!(load(text, CloudInit).unwrap(), theirs, "{text}");
        }
    }
}

/// Texts, and whether PyYAML loads them.
const PYYAML_VERDICTS: [(&str, bool); 17] = [
    ("a:\tb", false),
    ("a: b\tc", false),
    ("a: b\t\n", false),
    ("a: [b,\tc]", false),
    ("a: \"b\tc\" # d\te\nf: |\n  g\th\n  \ti\n", true),
    ("a: [http://b?c]", false),
    ("a: http://b?c", true),
    ("a: [:b]", false),
    ("a: =", false),
    ("a: 2023-02-29", false),
    ("a: 2024-02-29 23:59:59", true),
    ("a: \u{1b}[0m", false),
    ("a: b\u{2028}c", false),
    ("a: é", true),
    ("a: !!binary aGk=...", true),
    ("a: !!binary aG.k=", true),
    ("a: !!binary aGk", false),
];

#[test]
fn what_pyyaml_refuses_is_refused_for_cloud_init() {
    for (text, loads) in PYYAML_VERDICTS {
        assert_eq!(Document::yaml(text, Dialect::CloudInit).is_ok(), loads, "{text:?}");
    }
}

#[test]
#[ignore = "needs PyYAML"]
fn those_verdicts_are_pyyamls() {
    let loaded = testkit::pyyaml(&PYYAML_VERDICTS.map(|(text, _)| text.to_owned()));
    for ((text, loads), value) in PYYAML_VERDICTS.iter().zip(loaded) {
        assert_eq!(value.get("$error").is_none(), *loads, "{text:?}");
    }
}

#[test]
fn a_no_break_space_is_named_as_the_cause() {
    assert!(
        load("a:\u{a0}1\n\nb: 2\n", Firstboot).unwrap_err().to_string().contains("no-break space")
    );
}
