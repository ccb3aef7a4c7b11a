//! Files for `--os` and `--platform`, and templates that see them.

use std::fs;

use serde_json::Value;

use crate::{Done, firstboot};

const OWN: &str = "--os examples/targets/my-image.yaml --platform examples/targets/my-cloud.yaml";

fn run(line: &str, stdin: &str) -> Done {
    firstboot(&line.split(' ').collect::<Vec<_>>(), stdin)
}

#[test]
fn every_command_takes_the_files() {
    let rendered = run(&format!("render {OWN} examples/layers/tools.yaml examples/web.yaml"), "");
    assert!(rendered.stdout.contains("/opt/bin/node-info"), "{rendered:?}");
    for (command, shown) in [
        ("validate", ""),
        ("inspect", "my-cloud takes 32,768"),
        ("diff examples/layers/tools.yaml", ""),
    ] {
        let done = run(&format!("{command} examples/layers/tools.yaml {OWN}"), "");
        assert!(
            done.status == 0 && done.stderr.is_empty() && done.stdout.contains(shown),
            "{done:?}"
        );
    }
    let compare = |line: &str| {
        run(
            &format!("{line} examples/web.yaml -"),
            &run(&format!("render {OWN} examples/web.yaml"), "").stdout,
        )
    };
    let (named, unnamed) = (compare(&format!("diff {OWN}")), compare("diff --os ubuntu"));
    assert!(named.status == 0 && named.stderr.is_empty(), "{named:?}");
    assert!(unnamed.stderr.contains("warning[custom-target]"), "{unnamed:?}");
    let facts = run("facts --os examples/targets/my-image.yaml", "").stdout;
    assert!(facts.starts_with("name: my-image\nbase: ubuntu\n") && facts.contains("www-data"));
}

#[test]
fn a_wrong_name_or_file_is_wrong_usage() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("image").display().to_string();
    fs::write(&file, "name: ubuntu\ngrups: [a]\n").unwrap();
    for command in ["render -", "validate -", "inspect -", "diff - examples/web.yaml", "facts"] {
        for (option, told) in [
            ("--os ubunto".into(), "a similar value exists: 'ubuntu'"),
            ("--os ubuntu-24.04".into(), "[possible values: fedora-coreos"),
            ("--platform missing.yaml".into(), "cannot read missing.yaml"),
            (format!("--os {file}"), "image:2:1: error[unknown-key]: grups"),
        ] {
            let done = run(&format!("{command} {option}"), "");
            assert!(done.status == 2 && done.stderr.contains(told), "{command} {option}: {done:?}");
        }
    }
    fs::write(&file, "name: ubuntu").unwrap();
    let done = run(&format!("render --os {file} -o {file} examples/web.yaml"), "");
    assert!(done.status == 2 && done.stderr.contains("would replace"), "{done:?}");
}

#[test]
fn a_model_file_says_which_target_its_templates_saw() {
    let done = run("render --to model --os flatcar --platform aws examples/layers/tools.yaml", "");
    assert!(
        done.stdout.starts_with("# Filled in for flatcar on aws,") && done.stderr.is_empty(),
        "{done:?}"
    );
    assert!(run("render --os flatcar -", &done.stdout).stdout.contains("/opt/bin/node-info"));
    let done = run("render --to model examples/layers/tools.yaml", "");
    assert!(done.status == 1 && done.stderr.contains("needs-os"), "{done:?}");
}

#[test]
fn a_variable_cannot_name_another_system() {
    for command in ["render", "render --to model", "validate"] {
        let line = format!("{command} --os flatcar --var os=ubuntu -");
        let done = run(&line, "firstboot: v1\nvariables: {os: {}}");
        assert!(done.status == 1 && done.stderr.contains("use `target.os`"), "{done:?}");
    }
}

#[test]
#[ignore = "needs jsonschema"]
fn the_schemas_pass_descriptions_and_flag_mistakes() {
    for (kind, known, example) in [("os", "flatcar", "my-image"), ("platform", "aws", "my-cloud")] {
        let schema: Value =
            serde_json::from_str(&run(&format!("schema {kind}"), "").stdout).unwrap();
        let texts = [
            run(&format!("facts --{kind} {known}"), "").stdout,
            fs::read_to_string(testkit::repository(&format!("examples/targets/{example}.yaml")))
                .unwrap(),
            "{name: a, base: b}".into(),
            format!("{{name: {known}, afterburn: [a]}}"),
            format!("{{name: {known}, unknown: a}}"),
        ];
        let documents = texts.map(|text| serde_yaml::from_str(&text).unwrap());
        let faults = testkit::schema_faults(&schema, &documents);
        assert_eq!(
            Vec::from_iter(faults.iter().map(Value::is_null)),
            [true, true, false, false, false],
            "{faults:?}"
        );
    }
}
