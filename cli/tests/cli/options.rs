//! No option is ignored in silence.

use std::process::Command;

use crate::{Done, PROGRAM, firstboot};

const MODEL: &str = "firstboot: v1\n";
const CLOUD_CONFIG: &str = "#cloud-config\ntimezone: UTC\n";
const BUTANE: &str = "variant: fcos\nversion: 1.5.0\n";
const MANIFEST: &str =
    "apiVersion: bootstrap.cluster.x-k8s.io/v1beta2\nkind: KubeadmConfig\nspec: {}\n";
const TOKEN: &str = "abcdef.0123456789abcdef";

fn run(line: &str, input: &str) -> Done {
    let line = line.replace("TOKEN", TOKEN).replace("HASH", &format!("sha256:{}", "0".repeat(64)));
    firstboot(&line.replace("WEB", "examples/web.yaml").split(' ').collect::<Vec<_>>(), input)
}

#[test]
fn an_option_that_does_nothing_is_warned_of_and_changes_no_result() {
    // A command, what is added to it, its input, and part of the warning.
    let table = [
        ("render --os ubuntu -", "--spec 3.4", MODEL, "`--spec` has no effect under cloud-init"),
        ("validate -", "--spec 3.4", CLOUD_CONFIG, "`--spec` has no effect under cloud-init"),
        ("inspect --to cloud-config -", "--spec 3.4", MODEL, "`--spec`"),
        ("render --to model -", "--os ubuntu", MODEL, "`--os` has no effect on a model file"),
        ("render --to model -", "--platform aws --pack never", MODEL, "`--platform` and `--pack`"),
        ("validate -", "--to model", MODEL, "`--to model`"),
        ("inspect -", "--pack auto", MODEL, "`--pack` has no effect without a target"),
        ("diff --os ubuntu - WEB", "--pack always", MODEL, "`--pack`"),
        ("render --os ubuntu -", "--role worker --object a", MODEL, "`--role` and `--object`"),
        ("validate -", "--token TOKEN", CLOUD_CONFIG, "`--token` has no effect without a Cluster"),
        ("inspect -", "--endpoint a:1 --kubernetes-version 1.34", BUTANE, "`--endpoint`"),
        ("diff - WEB", "--ca-cert-hash HASH", MODEL, "`--ca-cert-hash`"),
        ("render --os ubuntu --role none -", "--endpoint a:1", MANIFEST, "endpoint is not used"),
        ("inspect --role none -", "--kubernetes-version 1.34", MANIFEST, "version is not used"),
        (
            "inspect --role init --kubernetes-version 1.34 -",
            "--token TOKEN",
            MANIFEST,
            "token is not",
        ),
        ("validate -", "--ca-cert-hash HASH", MANIFEST, "not used without a role or a target"),
        ("render --os ubuntu -", "--files-dir .", MODEL, "`--files-dir` has no effect without"),
        ("render --os ubuntu WEB -", "--from butane", MODEL, "`--from`"),
        ("diff WEB -", "--from cloud-config", MODEL, "`--from`"),
        ("validate -", "--var a=b", CLOUD_CONFIG, "`--var` has no effect without a template"),
        ("inspect --role none -", "--var UNUSED=b", MANIFEST, "no input has this variable"),
        ("variables -", "--var a=b --skip c --role init", MODEL, "`--skip`, `--var` and `--role`"),
        ("variables WEB", "--files-dir .", "", "`--files-dir`"),
    ];
    for (command, added, input, warning) in table {
        let (without, with) = (run(command, input), run(&format!("{command} {added}"), input));
        assert!(without.status < 2 && !without.stderr.contains(warning), "{command}: {without:?}");
        assert!(with.stderr.contains(warning), "{command} {added}: {with:?}");
        assert_eq!((with.status, with.stdout), (without.status, without.stdout), "{added}");
    }
}

#[test]
fn an_option_that_takes_effect_is_not_warned_of() {
    let table = [
        ("render --os flatcar --platform aws --spec 3.3 --pack never -", MODEL),
        ("render --os flatcar --files-dir . -", BUTANE),
        ("render --os ubuntu --from cloud-config -", CLOUD_CONFIG),
        (
            "render --os ubuntu --role worker --kubernetes-version 1.34 --endpoint a:1 --token TOKEN --ca-cert-hash HASH -",
            MANIFEST,
        ),
    ];
    for (command, input) in table {
        let done = run(command, input);
        assert_eq!((done.status, done.stderr.as_str()), (0, ""), "{command}");
    }
}

#[test]
fn a_model_file_has_no_spec_and_is_not_packed() {
    for option in ["--spec 3.4", "--pack always"] {
        let done = run(&format!("render --to model {option} -"), MODEL);
        assert!(
            done.status == 2 && done.stdout.is_empty() && done.stderr.contains("model file"),
            "{done:?}"
        );
    }
}

#[test]
fn validate_lists_such_a_warning_in_its_json() {
    let done = run("validate --json --role init -", CLOUD_CONFIG);
    assert!(done.status == 0 && done.stdout.contains(r#""code":"no-effect""#), "{done:?}");
}

#[test]
fn a_token_in_the_environment_need_not_be_used() {
    for input in [MODEL, MANIFEST] {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, input).unwrap();
        let mut command = Command::new(PROGRAM);
        let done = command
            .arg("validate")
            .arg(file.path())
            .env("FIRSTBOOT_TOKEN", TOKEN)
            .output()
            .unwrap();
        assert!(done.status.success() && done.stderr.is_empty(), "{done:?}");
    }
}

#[test]
fn the_engine_of_a_lone_input_is_that_of_the_format_it_is_read_in() {
    // The first line is a comment to a model file, and a marker to cloud-init.
    let done = run("inspect --platform aws --from model -", "#cloud-config\nfirstboot: v1\n");
    assert!(done.status == 2 && done.stderr.contains("need an engine"), "{done:?}");
    let done = run("inspect --platform aws --from cloud-config -", "variant: a\n");
    assert!(done.status == 1 && done.stderr.contains("missing-header"), "{done:?}");
}
