use bootstrap_document::{Document, Node, UnknownKeys, path};

use crate::summary;

#[test]
fn every_value_knows_its_own_text() {
    fn check(node: &Node<'_>, text: &str) -> usize {
        let own = Document::json(&text[node.span.range()]).unwrap();
        assert_eq!(own.root().span.range(), 0..node.span.range().len());
        assert_eq!(own.root().value.kind(), node.value.kind());
        assert_eq!(own.root().as_str(), node.as_str());
        let children =
            node.items().iter().chain(node.entries().iter().flat_map(|(key, value)| [key, value]));
        1 + children.map(|child| check(child, text)).sum::<usize>()
    }
    let text = "\u{feff} {\"a\\\"\\\\\" : [ 1,-2.5e+3 ,true,null, {}, [ ] ],\r\n\"é,:\":\"\\u00e9]\" ,\"\":\"\"}\n";
    assert_eq!(check(Document::json(text).unwrap().root(), text), 13);
}

#[test]
fn syntax_errors_have_a_position() {
    for (text, position) in
        [("{\"é\": 1,\n  }", "2:3"), ("\u{feff}[1 2]", "1:4"), ("{} x", "1:4"), ("", "1:1")]
    {
        assert_eq!(
            summary(&Document::json(text).unwrap_err()),
            [format!("{position} syntax ")],
            "{text}"
        );
    }
}

#[test]
fn a_repeated_key_warns_and_the_last_wins() {
    let document = Document::json(r#"[{"a": 1, "a": 2}]"#).unwrap();
    let read = document.read::<serde_json::Value>(UnknownKeys::Refuse).finish().unwrap();
    assert_eq!(read.value, serde_json::json!([{"a": 2}]));
    assert_eq!(summary(&read.warnings), ["1:11 duplicate-key 0.a"]);
}

#[test]
fn debug_shows_no_values() {
    let document = Document::json(r#"{"token": "hunter2"}"#).unwrap();
    let token = document.root().find(path!["token"].segments()).unwrap();
    assert!(!format!("{document:?} {token:?}").contains("hunter2"));
}

#[test]
fn bytes_that_are_not_utf8_are_pointed_at() {
    assert_eq!(
        summary(&bootstrap_document::text(b"a: 1\nb: caf\xe9\n").unwrap_err()),
        ["2:7 not-utf8 "]
    );
}

#[derive(Debug, PartialEq, serde::Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    url: Option<String>,
    #[serde(default)]
    more: Vec<Entry>,
}

#[test]
fn the_direct_way_takes_only_what_the_tree_reads_alike() {
    for one_line in [false, true] {
        let direct = |text| bootstrap_document::read_direct::<Entry>(text, |_| one_line);
        let text = r#"{"url": "a\/é", "more": [{}]}"#;
        let by_tree =
            Document::json(text).unwrap().read(bootstrap_document::UnknownKeys::Refuse).finish();
        assert_eq!(direct(text), Some(by_tree.unwrap().value));
        for text in [
            r#"["a"]"#,
            r#"{"more": [["a"]]}"#,
            r#"{"url": [97]}"#,
            r#"{"url": "a", "url": "b"}"#,
            r#"{"url": "\ud800"}"#,
            "{\"url\": \"a\tb\"}",
            "{} x",
        ] {
            assert_eq!(direct(text), None, "{text}");
        }
    }
}

#[test]
fn for_go_case_is_ignored_and_repeated_keys_add_up() {
    let text = r#"{"more": [{"URL": "a"}, {}], "More": [{"more": [{}]}]}"#;
    let document = Document::json_for_go(text, &["url", "more"]).unwrap();
    let read = document.read::<Entry>(bootstrap_document::UnknownKeys::Refuse).finish().unwrap();
    assert_eq!(
        read.value,
        serde_json::from_str(r#"{"more": [{"url": "a", "more": [{}]}]}"#).unwrap()
    );
    let warnings: Vec<_> =
        read.warnings.iter().map(|it| format!("{} {}", it.code, it.path)).collect();
    assert_eq!(warnings, ["key-case more.0.URL", "key-case More", "duplicate-key more"]);
}
