use ignition_types::{Config, Version, limits};

use crate::{findings_of, json, read, summary, written};

#[test]
fn one_run_places_every_finding() {
    let config = r#"{
  "ignition": {"version": "3.2.0"},
  "storage": {"files": [
    {"path": "motd", "mode": "0644", "overwrite": true},
    {"path": "/a", "contnts": {}}
  ]},
  "kernelArguments": {"shouldExist": ["quiet"]},
  "systemd": {"units": [{"name": "a.service", "contents": "[Unit]\n\nAfter a"}]}
}"#;
    let expected = "\
4:14: error[invalid-value]: storage.files.0.path: expected an absolute path, which starts with `/`
4:30: error[wrong-type]: storage.files.0.mode: expected a whole number, found text
4:51: error[source-required]: storage.files.0.overwrite: overwriting needs `contents.source`; for an empty file, use `data:,`
5:20: warning[unknown-key]: storage.files.1.contnts: unknown key; did you mean `contents`?
7:3: warning[ignored-field]: kernelArguments: spec 3.2.0 does not have this field, so it is ignored; it needs spec 3.3.0 or later
8:59: error[unit-syntax]: systemd.units.0.contents: line 3 of this text is not `Name=value`; to continue a value, end the line before with `\\` and a bare line feed, not CRLF";
    assert_eq!(findings_of(config).to_string(), expected);
    assert_eq!(findings_of(&config.replace('\n', "\r\n")).to_string(), expected);
}

#[test]
fn other_specs_and_formats_are_named() {
    for (config, says) in [
        (r#"{"ignition":{"version":"2.3.0"},"networkd":{}}"#, "Container Linux"),
        (r#"{"ignitionVersion":1}"#, "spec 1"),
        (r#"{"ignition":{"version":"3.7.0-experimental"}}"#, "experimental spec"),
        (r#"{"ignition":{"version":"3.7.0"}}"#, "not a known spec"),
        (r#"{"ignition":{"version":"3.4"}}"#, "three numbers"),
        (r#"{"ignition":{}}"#, "version is required"),
        ("variant: fcos\n", "Butane"),
        ("\u{feff}{\"ignition\":{\"version\":\"3.4.0\"}}", "byte order mark"),
    ] {
        let findings = Config::parse(config).unwrap_err();
        assert!(findings.len() == 1 && findings.to_string().contains(says), "{findings}");
    }
    assert_eq!(summary(&Config::parse_bytes(b"{\xff").unwrap_err()), "E not-utf8");
}

#[test]
fn what_ignition_ignores_is_not_kept() {
    let config = read(&json(2, r#""kernelArguments":{"shouldExist":["a"]},"extra":1"#));
    assert_eq!(config, Config::new(Version::V3_2));
}

#[test]
fn repeated_sections_add_up_as_in_ignition() {
    let twice = r#""storage":{"files":[{"path":"/a"},{"path":"/b"}]},"STORAGE":{"files":[{"mode":1}],"directories":[{"path":"/c"}]}"#;
    let once = r#""storage":{"files":[{"path":"/a","mode":1}],"directories":[{"path":"/c"}]}"#;
    assert_eq!(written(&read(&json(3, twice))), written(&read(&json(3, once))));
}

#[test]
fn the_limits_hold_for_faultless_input_too() {
    let pieces = vec!["{}"; limits::VALUES].join(",");
    let many = json(3, &format!(r#""storage":{{"files":[{{"path":"/a","append":[{pieces}]}}]}}"#));
    assert_eq!(summary(&findings_of(&many)), "E limit-exceeded");
    let large = json(3, "") + &" ".repeat(limits::INPUT_BYTES);
    assert_eq!(summary(&findings_of(&large)), "E limit-exceeded");
}

#[test]
fn findings_stop_at_their_limit() {
    let files: Vec<_> = (0..3000).map(|n| format!(r#"{{"path":"{n}"}}"#)).collect();
    let findings =
        findings_of(&json(3, &format!(r#""storage":{{"files":[{}]}}"#, files.join(","))));
    assert_eq!(findings.len(), limits::FINDINGS + 1);
    assert_eq!(findings[limits::FINDINGS].code, "too-many-findings");
}

#[test]
fn no_secret_is_shown() {
    let sections = r#""ignition":{"proxy":{"httpsProxy":"http://u:MARK@p"}},
        "passwd":{"users":[{"name":"a","passwordHash":"MARK"}],"groups":[{"name":"a","passwordHash":"MARK"}]},
        "storage":{
            "files":[{"path":"/a","contents":{"source":"https://a/?MARK","httpHeaders":[{"name":"a","value":"MARK"}]}}],
            "luks":[{"name":"a","device":"/d","keyFile":{"source":"data:,MARK"},"clevis":{"custom":{"pin":"sss","config":"MARK"}}}]},
        "systemd":{"units":[{"name":"a.service","contents":"[A]\nb=MARK","dropins":[{"name":"a.conf","contents":"[A]\nb=MARK"}]}]}"#;
    let config = json(6, sections);
    assert_eq!(read(&config).to_json().matches("MARK").count(), 9);
    assert!(!format!("{:?}", Config::parse(&config)).contains("MARK"));
    let findings = Config::parse(&config.replace("MARK", r"MARK\n%MARK")).unwrap_err();
    assert!(findings.len() >= 5 && !findings.to_string().contains("MARK"), "{findings}");
}
