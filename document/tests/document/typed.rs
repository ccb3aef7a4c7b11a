use std::collections::BTreeMap;

use bootstrap_document::yaml::Dialect;
use bootstrap_document::{Document, Finding, Findings, UnknownKeys, path};
use serde::Deserialize;

use crate::summary;

#[derive(Debug, Default, Deserialize, PartialEq)]
#[serde(default)]
struct Site {
    servers: Vec<Server>,
    labels: BTreeMap<String, u8>,
    source: Option<Source>,
}

#[derive(Debug, Deserialize, PartialEq)]
struct Server {
    host: String,
    port: Option<u16>,
    secure: Option<bool>,
}

#[derive(Debug, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Source {
    Nowhere,
    Server(Server),
}

fn errors(text: &str) -> Findings {
    Document::yaml(text, Dialect::Kubernetes)
        .unwrap()
        .read::<Site>(UnknownKeys::Refuse)
        .finish()
        .unwrap_err()
}

#[test]
fn every_error_is_reported_once() {
    let text = "\
servers:
  - {host: [], port: 70000, secure: 3}
  - port: 1
  - hots: a
    host: a
  - 7
labels: {a: x, b: 1, c: -1}
source:
  server: {host: 1, port: x}
";
    let expected = [
        "2:6 wrong-type servers.0.host",
        "2:22 invalid-value servers.0.port",
        "2:37 wrong-type servers.0.secure",
        "3:5 missing-key servers.1",
        "4:5 unknown-key servers.2.hots",
        "6:5 wrong-type servers.3",
        "7:13 wrong-type labels.a",
        "7:25 invalid-value labels.c",
        "9:18 wrong-type source.server.host",
        "9:27 wrong-type source.server.port",
    ];
    assert_eq!(summary(&errors(text)), expected);
}

#[test]
fn messages_give_the_remedy_and_not_the_value() {
    let text =
        "server: 1\nsource: nowere\nservers:\n- {host: 1.10, port: hunter2}\n- host: {echo a: b}\n";
    let expected = "\
1:1: error[unknown-key]: server: unknown key; did you mean `servers`?
2:9: error[invalid-value]: source: expected `nowhere` or `server`; did you mean `nowhere`?
4:10: error[wrong-type]: servers.0.host: expected text, found a number with a fraction or exponent; put it in quotes
4:22: error[wrong-type]: servers.0.port: expected a whole number from 0 to 65535, found text
5:3: error[wrong-type]: servers.1.host: expected text, found a mapping; if this is text that holds `: `, put it in quotes";
    assert_eq!(errors(text).to_string(), expected);
}

#[test]
fn rules_point_past_items_that_were_left_out() {
    let text = "servers:\n- 7\n- {host: a, port: x}\n- {host: b}\n";
    let needs_port = |site: &Site| {
        let lacking = site.servers.iter().enumerate().filter(|(_, server)| server.port.is_none());
        lacking
            .map(|(index, _)| Finding::error("rule", path!["servers", index, "port"], "no port"))
            .collect()
    };
    let document = Document::yaml(text, Dialect::Kubernetes).unwrap();
    let findings = document.read(UnknownKeys::Refuse).check(needs_port).finish().unwrap_err();
    let expected =
        ["2:3 wrong-type servers.0", "3:19 wrong-type servers.1.port", "4:3 rule servers.2.port"];
    assert_eq!(summary(&findings), expected);
}

#[test]
fn unknown_keys_can_warn_or_pass() {
    let document = Document::json(r#"{"extra": 1}"#).unwrap();
    assert_eq!(
        summary(&document.read::<Site>(UnknownKeys::Warn).finish().unwrap().warnings),
        ["1:2 unknown-key extra"]
    );
    assert!(document.read::<Site>(UnknownKeys::Ignore).finish().unwrap().warnings.is_empty());
}

#[test]
fn a_field_decides_what_a_bare_scalar_is_only_in_some_dialects() {
    for dialect in [Dialect::Firstboot, Dialect::Butane] {
        let document = Document::yaml("{host: 1.10, secure: yes}", dialect).unwrap();
        let server = document.read::<Server>(UnknownKeys::Refuse).finish().unwrap().value;
        assert_eq!(server, Server { host: "1.10".into(), port: None, secure: Some(true) });
        assert!(
            Document::yaml("host:", dialect)
                .unwrap()
                .read::<Server>(UnknownKeys::Refuse)
                .finish()
                .is_err()
        );
    }
}

#[test]
fn an_empty_section_is_an_empty_value() {
    let document = Document::yaml("spec:\n  servers:\n  labels:\n", Dialect::Kubernetes).unwrap();
    for base in [path!["spec"], path!["absent"]] {
        assert_eq!(
            document.read_at::<Site>(&base, UnknownKeys::Refuse).finish().unwrap().value,
            Site::default()
        );
    }
}

#[test]
fn a_value_that_slipped_into_its_key_is_not_shown() {
    let findings = errors("{token:hunter2, labels: {A=hunter2}}");
    assert_eq!(summary(&findings), ["1:2 unknown-key token:…", "1:26 wrong-type labels.A=…"]);
    assert!(!format!("{:?}", &findings[..]).contains("hunter2"));
}
