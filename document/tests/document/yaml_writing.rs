use bootstrap_document::yaml::{Dialect, Writer};
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use serde_json::{Value, json};

use crate::load;

const HIDDEN: &[&str] = &["{{", "{%", "{#"];

fn awkward_string() -> impl Strategy<Value = String> {
    let words = [
        "\n",
        "\n",
        "\n",
        " ",
        " ",
        "  ",
        "\t",
        "\r",
        ": ",
        " #",
        "- ",
        "? ",
        "---",
        "...",
        "yes",
        "N",
        "null",
        "~",
        "<<",
        "=",
        "0644",
        "1e3",
        "1:30",
        "2024-01-01",
        ".inf",
        "{{",
        "{%",
        "\u{85}",
        "\u{a0}",
        "\u{2028}",
        "\u{feff}",
        "\0",
        "word",
        "a",
    ];
    let piece = prop_oneof![
        6 => prop::sample::select(words.to_vec()).prop_map(String::from),
        3 => "[ -~]",
        1 => any::<char>().prop_map(String::from),
    ];
    prop::collection::vec(piece, 0..7).prop_map(|pieces| pieces.concat())
}

/// The string in every place where one can stand.
fn everywhere(text: &str) -> Value {
    json!({"a": text, "b": [text, [text], {text: text, "z": {text: [text]}}], "last": text})
}

proptest! {
    #![proptest_config(testkit::seeded(2000))]

    #[test]
    fn any_string_comes_back_in_every_dialect(text in awkward_string()) {
        for value in [everywhere(&text), json!(text)] {
            let yaml = Writer::new().to_string(&value).unwrap();
            for dialect in [Dialect::Firstboot, Dialect::CloudInit, Dialect::Kubernetes, Dialect::Butane] {
                prop_assert_eq!(&load(&yaml, dialect).unwrap(), &value, "{}", yaml);
            }
        }
    }
}

#[test]
#[ignore = "needs PyYAML"]
fn any_string_comes_back_through_pyyaml() {
    let mut runner = proptest::test_runner::TestRunner::new(testkit::seeded(1));
    let strings = awkward_string();
    let mut values: Vec<_> =
        (0..5000).map(|_| everywhere(&strings.new_tree(&mut runner).unwrap().current())).collect();
    values.extend([
        everywhere(&"long".repeat(400)),
        json!([1.0, -0.5, 1e30, 1e-9, u64::MAX, true, null, [], {}]),
    ]);
    let writers = [Writer::new(), Writer::new().hiding(HIDDEN)].into_iter().cycle();
    let texts: Vec<_> = values
        .iter()
        .zip(writers)
        .map(|(value, writer)| writer.to_string(value).unwrap())
        .collect();
    for ((value, text), loaded) in values.iter().zip(&texts).zip(testkit::pyyaml(&texts)) {
        assert_eq!(&loaded, value, "{text}");
    }
}

#[test]
fn output_reads_as_a_person_would_write_it() {
    let value = json!({
        "files": [{"content": "a\n\n  b\n", "mode": "0644", "path": "/etc/a b"}, {}],
        "run": [["sh", "-c"], "echo \"a: b\"", " indented\nlines"],
    });
    let expected = r#"files:
  - content: |
      a

        b
    mode: "0644"
    path: /etc/a b
  - {}
run:
  - - sh
    - "-c"
  - 'echo "a: b"'
  - |2-
     indented
    lines
"#;
    assert_eq!(Writer::new().to_string(&value).unwrap(), expected);
}

#[test]
fn hidden_words_never_appear() {
    let value = json!({"{{{": "a {% b\n{# c\n"});
    let yaml = Writer::new().hiding(HIDDEN).to_string(&value).unwrap();
    assert!(!HIDDEN.iter().any(|word| yaml.contains(word)), "{yaml}");
    assert_eq!(load(&yaml, Dialect::CloudInit).unwrap(), value);
}
