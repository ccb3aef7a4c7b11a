//! Findings in a status: stored, and summed up.

use bootstrap_document::{Finding, Findings, Position, Setting, Span, code, path};
use proptest::prelude::*;
use serde_json::json;

fn conflict() -> Finding {
    let mut finding = Finding::error(code::CONFLICT, path!["files", 0, "mode"], "it differs")
        .help("choose one")
        .setting(Setting::Skip)
        .at(Span::new(1..2))
        .other(path!["files", 2]);
    (finding.file, finding.position) = (Some("a".into()), Some(Position { line: 3, column: 7 }));
    finding
}

#[test]
fn findings_come_back_from_json_as_they_were() {
    let findings = Findings::from_iter([conflict(), Finding::warning("our-own", path![], "hm")]);
    let stored = serde_json::to_value(&findings).unwrap();
    let expected = json!([
        {
            "severity": "error", "code": "conflict", "message": "it differs", "help": "choose one",
            "path": "files.0.mode", "file": "a", "line": 3, "column": 7, "other": {"path": "files.2"},
        },
        {"severity": "warning", "code": "our-own", "message": "hm"},
    ]);
    assert_eq!(stored, expected);
    let read: Findings = serde_json::from_value(stored).unwrap();
    assert_eq!(read, findings);
    assert!(read.has_errors());
}

#[test]
fn a_stored_path_is_shown_as_before_and_holds_no_secret() {
    let finding = Finding::error(code::UNKNOWN_KEY, path!["a.007", "TOKEN=hunter2"], "unknown key");
    let stored = serde_json::to_string(&finding).unwrap();
    assert!(!stored.contains("hunter2"), "{stored}");
    assert_eq!(serde_json::from_str::<Finding>(&stored).unwrap(), finding);
}

#[test]
fn a_code_of_any_length_is_not_kept() {
    let stored = json!({"severity": "error", "code": "x".repeat(65), "message": ""});
    assert!(serde_json::from_value::<Finding>(stored).is_err());
}

#[test]
fn a_summary_starts_with_the_errors_and_counts_the_rest() {
    let warning = Finding::warning(code::NO_EFFECT, path!["a"], "this setting has no effect here");
    let findings = Findings::from_iter([warning.clone(), conflict(), conflict()]);
    let error = conflict().to_string();
    assert_eq!(findings.summary(usize::MAX), format!("{error}\n{error}\n{warning}"));
    assert_eq!(findings.summary(200), format!("{error}\n{error}\nand 1 more warning"));
    assert_eq!(findings.summary(120), format!("{error}\nand 1 more error and 1 warning"));
    assert_eq!(
        findings.summary(64),
        "a:3:7: error[conflict]: files.…\nand 1 more error and 1 warning"
    );
    assert_eq!(findings.summary(16), "a:3:7: error[…");
    assert_eq!(Findings::new().summary(10), "");
}

proptest! {
    #[test]
    fn a_summary_fits(texts in prop::collection::vec(".{0,40}", 0..6), max_bytes in 0..300_usize) {
        let error = |text| Finding::error(code::SYNTAX, path![], text);
        let findings = Findings::from_iter(texts.into_iter().map(error));
        let (summary, whole) = (findings.summary(max_bytes), findings.to_string());
        prop_assert!(summary.len() <= max_bytes);
        prop_assert_eq!(summary == whole, whole.len() <= max_bytes);
    }
}
