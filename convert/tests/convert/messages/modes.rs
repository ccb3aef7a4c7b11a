//! Slips that would leave a private file open to others.

use bootstrap_convert::{Os, ReadOptions, Source, validate};

use super::{BUTANE, CLOUD_CONFIG, findings};

fn butane(list: &str, keys: &str) -> String {
    format!("{BUTANE}storage: {{{list}: [{{path: /etc/a, {keys}}}]}}")
}

fn cloud_config(keys: &str) -> String {
    format!("{CLOUD_CONFIG}write_files: [{{path: /etc/a, {keys}}}]")
}

fn container_linux(keys: &str) -> String {
    format!(
        "apiVersion: bootstrap.cluster.x-k8s.io/v1beta1\nkind: KubeadmConfig\nspec:\n  format: ignition\n  \
         ignition: {{containerLinuxConfig: {{additionalConfig: 'storage: {{files: [{{path: /etc/a, {keys}}}]}}'}}}}"
    )
}

fn errors(input: &str) -> String {
    let errors = findings(input, Os::FLATCAR).into_iter().filter(|finding| finding.is_error());
    errors.map(|finding| finding.to_string()).collect()
}

#[track_caller]
fn assert_refused(input: &str, remedy: &str) {
    assert!(errors(input).contains(remedy), "{input}\n{}", errors(input));
}

#[test]
fn a_mode_without_its_zero_is_refused() {
    for digits in [400, 440, 444, 500, 550, 600, 604, 640, 644, 700, 711, 750, 755, 1777, 2775] {
        let (keys, remedy) = (format!("mode: {digits}"), format!("write `0{digits}`"));
        assert_refused(&butane("files", &keys), &remedy);
        assert_refused(&butane("directories", &keys), &remedy);
        assert_refused(&butane("trees", &format!("local: a, file_{keys}")), &remedy);
        assert_refused(&container_linux(&keys), &remedy);
        assert_refused(
            &cloud_config(&format!("permissions: {digits}")),
            &format!("\"{digits:04}\""),
        );
    }
}

#[test]
fn a_usual_mode_in_decimal_is_taken() {
    let usual =
        [0o400, 0o440, 0o444, 0o500, 0o600, 0o640, 0o644, 0o700, 0o710, 0o711, 0o755, 0o770, 0o777];
    for mode in usual {
        assert_eq!(
            findings(butane("files", &format!("mode: {mode}")), Os::FLATCAR).to_string(),
            ""
        );
        assert_eq!(errors(&container_linux(&format!("mode: {mode}"))), "");
        assert_eq!(errors(&cloud_config(&format!("permissions: {mode}"))), "");
    }
    assert_eq!(errors(&butane("files", "mode: 0620")), "");
}

#[test]
fn a_misspelt_key_for_a_mode_is_refused() {
    for key in ["mod", "Mode", "mdoe", "chmod", "perms", "permission", "premissions", "file_mode"] {
        let keys = format!("{key}: 0600");
        assert_refused(&butane("files", &keys), "the key is `mode`");
        assert_refused(&butane("directories", &keys), "the key is `mode`");
        assert_refused(&cloud_config(&keys), "`permissions: \"0600\"`");
        assert_refused(&container_linux(&keys), "unknown key");
    }
    assert_refused(&butane("files", "permissions: 0600"), "the key is `mode`");
    assert_refused(&butane("files", "contents: {inline: a, mode: 0600}"), "beside `path`");
    assert_refused(&butane("trees", "local: a, mode: 0600"), "`file_mode` and `dir_mode`");
    assert_refused(&cloud_config("mode: '0600'"), "`permissions: \"0600\"`");
    assert_eq!(errors(&butane("files", "comment: a")), "");
    assert_eq!(errors(&butane("links", "target: /b, mode: 0600")), "");
}

#[test]
fn a_child_of_a_butane_config_is_held_to_the_same() {
    let parent = |keys: &str| {
        let child = format!(
            r#"{{"ignition": {{"version": "3.4.0"}}, "storage": {{"files": [{{"path": "/a", {keys}}}]}}}}"#
        );
        format!("{BUTANE}ignition: {{config: {{merge: [{{inline: '{child}'}}]}}}}")
    };
    assert_refused(&parent(r#""mode": 600"#), "write `384`");
    assert_refused(&parent(r#""mod": 384"#), "the key is `mode`");
    assert_eq!(errors(&parent(r#""mode": 384"#)), "");
}

#[test]
fn ignition_is_refused_too_though_it_is_valid() {
    let config = |keys: &str| {
        format!(
            r#"{{"ignition": {{"version": "3.4.0"}}, "storage": {{"files": [{{"path": "/a", {keys}}}]}}}}"#
        )
    };
    for (keys, remedy) in [
        (r#""mode": 700"#, "write `448`"),
        (r#""mode": 440"#, "write `288`"),
        (r#""mod": 384"#, "the key is `mode`"),
    ] {
        assert_refused(&config(keys), remedy);
        let verdict = validate(&[Source::new("a", &config(keys))], &ReadOptions::new(), None);
        assert!(!verdict.is_empty() && !verdict.has_errors(), "{verdict}");
    }
    assert_eq!(findings(config(r#""mode": 511"#), Os::FLATCAR).to_string(), "");
}
