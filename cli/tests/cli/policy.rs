//! `--strict`, `--allow` and `--sarif`.

use serde_json::{Value, json};

use crate::firstboot;

const MISTAKEN: &str = "#cloud-config\nruncmd:\n  - date\n  - [touch /var/tmp/done]\n";

#[test]
fn a_warning_fails_only_if_strict_and_not_allowed() {
    let commands: [&[&str]; 4] = [
        &["validate"],
        &["validate", "--os", "ubuntu"],
        &["render", "--os", "flatcar"],
        &["render", "--to", "model"],
    ];
    for command in commands {
        let run = |options: &[&str]| firstboot(&[command, options, &["-"]].concat(), MISTAKEN);
        let (plain, strict) = (run(&[]), run(&["--strict", "--allow", "needs-shell:runcmd.0"]));
        assert!(
            plain.status == 0 && plain.stderr.contains("4:5: warning[needs-shell]"),
            "{plain:?}"
        );
        assert!(
            strict.status == 1 && strict.stderr.contains("4:5: error[needs-shell]"),
            "{strict:?}"
        );
        assert_eq!(strict.stdout, "");
        let allowed = run(&["--strict", "--allow", "needs-shell:runcmd.1"]);
        assert_eq!((allowed.status, &*allowed.stderr, allowed.stdout), (0, "", plain.stdout));
    }
}

#[test]
fn an_option_without_effect_is_a_warning_like_any_other() {
    let render = ["render", "--os", "ubuntu", "--spec", "3.2", "--strict", "-"];
    let refused = firstboot(&render, "firstboot: v1\n");
    assert_eq!((refused.status, &*refused.stdout), (1, ""));
    assert_eq!(
        firstboot(&[&render[..], &["--allow", "no-effect"]].concat(), "firstboot: v1\n").status,
        0
    );
}

#[test]
fn an_unknown_code_is_wrong_usage() {
    let done = firstboot(&["validate", "--allow", "need-shell", "-"], MISTAKEN);
    assert!(done.status == 2 && done.stderr.contains("did you mean `needs-shell`?"), "{done:?}");
}

#[test]
fn sarif_has_each_finding_at_its_line() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("user data#1.yaml");
    std::fs::write(&file, MISTAKEN).unwrap();
    let done = firstboot(&["validate", "--sarif", "--pack", "auto", file.to_str().unwrap()], "");
    let log: Value = serde_json::from_str(&done.stdout).unwrap();
    let run = &log["runs"][0];
    assert_eq!((done.status, &log["version"]), (0, &json!("2.1.0")));
    assert_eq!(run["tool"]["driver"]["rules"], json!([{"id": "needs-shell"}, {"id": "no-effect"}]));
    for (result, code, line) in
        [(&run["results"][0], "no-effect", 1), (&run["results"][1], "needs-shell", 4)]
    {
        let place = &result["locations"][0]["physicalLocation"];
        let uri = place["artifactLocation"]["uri"].as_str().unwrap();
        assert!(uri.starts_with("file:///") && uri.ends_with("/user%20data%231.yaml"), "{uri}");
        assert_eq!(
            json!([result["ruleId"], result["level"], place["region"]["startLine"]]),
            json!([code, "warning", line])
        );
    }
    let clean = firstboot(&["validate", "--sarif", "examples/web.yaml"], "");
    assert_eq!(
        serde_json::from_str::<Value>(&clean.stdout).unwrap()["runs"][0]["results"],
        json!([])
    );
}
