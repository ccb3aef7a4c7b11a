use crate::{Done, firstboot};

/// Runs a command line in which `@` stands for the folder of the examples.
fn run(line: &str, stdin: &str) -> Done {
    firstboot(&line.replace('@', "examples/layers/").split_whitespace().collect::<Vec<_>>(), stdin)
}

#[test]
fn each_command_of_the_manual_succeeds() {
    let page = std::fs::read_to_string(testkit::repository("docs/layers.md")).unwrap();
    let lines = page.lines().filter(|line| line.contains("examples/layers/"));
    let commands: Vec<_> = lines.filter_map(|line| line.strip_prefix("firstboot ")).collect();
    assert!(commands.len() >= 2);
    for command in commands {
        let done = run(command, "");
        assert_eq!((done.status, done.stderr.as_str()), (0, ""), "{command}");
    }
}

#[test]
fn var_takes_precedence_over_vars_and_a_patch_goes_to_the_first_input() {
    let patch = "- {op: replace, path: /files/0/content, value: \"Patched\\n\"}";
    let done = run(
        "render --to model --var proxy=http://a?b=c @base.yaml @proxy.yaml --vars @site.yaml --patch -",
        patch,
    );
    for line in ["HTTPS_PROXY=http://a?b=c\n", "Patched\n      Behind a proxy\n", "name: ops\n"] {
        assert!(done.stdout.contains(line), "{done:?}");
    }
}

#[test]
fn variables_are_listed_with_their_defaults_and_descriptions() {
    let expected = "\
examples/layers/proxy.yaml
  NAME     TYPE            DEFAULT                    DESCRIPTION
  proxy    string          (required)                 The URL of the HTTP proxy
  noProxy  list of string  [\"localhost\",\"127.0.0.1\"]  Hosts and networks that are reached directly

<stdin>
  NAME  TYPE    DEFAULT     DESCRIPTION
  A     string  \"x\"
  B     string  (required)
";
    assert_eq!(run("variables @proxy.yaml -", "apiVersion: ${B}${A:=x}").stdout, expected);
    let listed: serde_json::Value =
        serde_json::from_str(&run("variables --json @hardening.yaml", "").stdout).unwrap();
    assert_eq!(listed[0]["choices"], serde_json::json!(["baseline", "strict"]));
    assert_eq!(listed[0]["file"], "examples/layers/hardening.yaml");
}

#[test]
fn a_refusal_exits_1_and_wrong_usage_2_without_showing_a_value() {
    let cases = [
        ("render --to model @proxy.yaml", 1),
        ("render --to model @base.yaml --var typo=s3cret", 1),
        ("render --to model @base.yaml --vars -", 1),
        ("render --to model @base.yaml --var s3cret", 2),
        ("render --to model - --patch -", 2),
        ("render --to model @base.yaml --patch @absent.yaml", 2),
    ];
    for (line, status) in cases {
        let done = run(line, "[s3cret]");
        assert!(
            done.status == status && done.stdout.is_empty() && !done.stderr.contains("s3cret"),
            "{line}: {done:?}"
        );
    }
}
