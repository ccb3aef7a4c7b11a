use bootstrap_convert::kubeadm::{Options, Role};
use bootstrap_convert::model::Machine;
use bootstrap_convert::{Engine, Findings, Input, Os, ReadOptions, Source, Target, Values};
use bootstrap_document::limits;

use crate::{machine, places};

const MODEL: &str = "firstboot: v1\nfiles: [{path: /a}, {path: /b, content: x}]\n";

const MANIFESTS: &str = "\
apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
kind: KubeadmConfigTemplate
metadata: {name: a}
---
apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
kind: KubeadmConfigTemplate
metadata: {name: b}
spec: {template: {spec: {files: [{path: /b}]}}}
";

fn read<'a>(
    text: &'a str,
    patches: &[&'a str],
    options: &ReadOptions,
) -> Result<Input<'a>, Findings> {
    let patches = patches.iter().zip(["p", "q"]).map(|(text, name)| Source::new(name, *text));
    Input::read_layers(&[patches.fold(Source::new("in", text), Source::patch)], options)
}

fn object(name: &str) -> ReadOptions {
    let mut options = Options::new(Role::None);
    options.object = Some(name.into());
    ReadOptions::new().kubeadm(options)
}

#[test]
fn each_operation_does_what_the_rfc_says() {
    #[rustfmt::skip]
    let cases = [
        ("[{op: add, path: /files/1, value: {path: /c}}, {op: add, path: /files/-, value: {path: /d}}, {op: remove, path: /files/2}]", "files: [{path: /a}, {path: /c}, {path: /d}]"),
        ("[{op: remove, path: /files/0}, {op: replace, path: /files/0/content, value: 1.10}]", "files: [{path: /b, content: '1.10'}]"),
        ("[{op: move, from: /files/1, path: /files/0}]", "files: [{path: /b, content: x}, {path: /a}]"),
        ("[{op: copy, from: /files/1/content, path: /files/0/content}]", "files: [{path: /a, content: x}, {path: /b, content: x}]"),
        ("[{op: test, path: /files/1, value: {content: x, path: /b}, note: ignored}, {op: add, path: /files, value: []}]", ""),
        ("[{op: remove, path: /files}, {op: add, path: /ntp/servers/-, value: b}, {op: add, path: /ntp/servers/0, value: a}]", "ntp: {servers: [a, b]}"),
        ("[\n\t{\"op\": \"replace\", \"path\": \"/files\", \"value\": [{\"path\": \"/\\ud83d\\ude00\"}]}\n]", "files: [{path: /😀}]"),
        ("[{op: add, path: /a~1b~0, value: h}, {op: move, from: /a~1b~0, path: /hostname}, {op: remove, path: /files}]", "hostname: h"),
    ];
    for (patch, expected) in cases {
        assert_eq!(
            read(MODEL, &[patch], &ReadOptions::new()).map(Input::into_machine),
            Ok(machine(expected)),
            "{patch}"
        );
    }
}

#[test]
fn faults_point_at_the_patch() {
    let doubling = "- {op: copy, from: /files, path: /files/-}\n".repeat(40);
    #[rustfmt::skip]
    let cases = [
        ("- {op: remove, path: /file/0}", "patch-failed q:1:22"),
        ("- {op: replace, path: /files/2, value: a}", "patch-failed q:1:23"),
        ("- {op: add, path: /files/01, value: a}", "patch-failed q:1:19"),
        ("- {op: add, path: /users/1, value: a}", "patch-failed q:1:19"),
        ("- {op: test, path: /files/0/path, value: /b}", "patch-failed q:1:20"),
        ("- {op: move, from: /files, path: /files/0}", "patch-failed q:1:20"),
        ("- {op: append, path: files}", "invalid-value q:1:8, invalid-value q:1:22"),
        ("- {op: add, path: /a}\n- {op: copy, path: /a}", "missing-key q:1:3, missing-key q:2:3"),
        ("- {op: add, path: /a, valueFrom: {template: x}}", "unsupported q:1:45"),
        ("files: []", "wrong-type q:1:1"),
        ("", "wrong-type q:1:1"),
        ("- op: add\n  path: /files/0\n  value: {path: a}", "invalid-value q:3:17"),
        ("- {op: add, path: /file/-, value: a}", "unknown-key q:1:19"),
        ("- {op: add, path: /files/0, value: {path: /b}}", "duplicate in:2:28"),
        (&doubling, "limit-exceeded q:17:34"),
    ];
    for (patch, expected) in cases {
        let findings = read(MODEL, &["[]", patch], &ReadOptions::new()).unwrap_err();
        assert_eq!(places(&findings).join(", "), expected, "{patch}\n{findings}");
    }
    let input =
        read(MODEL, &["- {op: add, path: /ntp/servers/-, value: a}"], &ReadOptions::new()).unwrap();
    assert_eq!(
        places(&input.render(&Target::new(Engine::Ignition)).unwrap_err()),
        ["needs-os p:1:19"]
    );
}

#[test]
fn a_patch_for_manifests_goes_to_the_chosen_object_and_has_variables() {
    let patch = "\
- {op: add, path: /spec/template/spec/files/0, value: {path: '/${NAME}'}}
- {op: add, path: /spec/template/spec/ntp/servers/-, valueFrom: {variable: 'time.servers[1]'}}
";
    let values =
        Values::new().set("NAME", "ci").set("time", serde_json::json!({"servers": ["x", "y"]}));
    let patched = |name| -> Machine {
        read(MANIFESTS, &[patch], &object(name).values(values.clone())).unwrap().into_machine()
    };
    assert_eq!(
        patched("a"),
        machine("files: [{path: /ci, method: replaceFile}]\nntp: {servers: [y]}")
    );
    assert_eq!(
        patched("b"),
        machine(
            "files: [{path: /ci, method: replaceFile}, {path: /b, method: replaceFile}]\nntp: {servers: [y]}"
        )
    );
}

#[test]
fn a_path_for_another_kind_is_not_made_up() {
    let patch = "- {op: add, path: /spec/kubeadmConfigSpec/files/-, value: {path: /ci}}";
    assert_eq!(
        places(&read(MANIFESTS, &[patch], &object("b")).unwrap_err()),
        ["patch-failed p:1:19"]
    );
}

#[test]
fn other_formats_are_patched_as_their_own_tools_would_read_them() {
    let cases = [
        (
            "#cloud-config\nwrite_files: [{path: /a, permissions: 0600, append: no, content: \"\\\"\\N😀\\n\"}]",
            "/write_files",
            "{path: PATH, permissions: 0640, content: '1.10'}",
        ),
        (
            "variant: fcos\nversion: 1.5.0\nstorage: {files: [{path: /a, mode: 0600, overwrite: yes, contents: {inline: \"\\\"\\N😀\\n\"}}]}",
            "/storage/files",
            "{path: PATH, mode: 0640, contents: {inline: 1.10}}",
        ),
        (
            r#"{"ignition": {"version": "3.4.0"}, "storage": {"files": [{"path": "/a", "mode": 384, "contents": {"source": "data:,%22%C2%85%F0%9F%98%80%0A"}}]}}"#,
            "/storage/files",
            "{path: PATH, mode: 0640, contents: {source: 'data:,1.10'}}",
        ),
    ];
    let expected = machine(
        "files: [{path: /a, mode: '0600', content: \"\\\"\\N😀\\n\"}, {path: /b, mode: '0640', content: '1.10'}]",
    );
    for (text, list, value) in cases {
        let patch =
            |path| format!("- op: add\n  path: {list}/-\n  value: {}", value.replace("PATH", path));
        let patched = read(text, &[&patch("/b")], &ReadOptions::new()).unwrap().into_machine();
        let files = patched.files.into_iter().map(|file| file.method(Default::default()));
        assert_eq!(Vec::from_iter(files), expected.files, "{text}");
        let findings = read(text, &[&patch("[]")], &ReadOptions::new()).unwrap_err();
        let errors = findings.into_iter().filter(|finding| finding.is_error()).collect();
        // As without a patch, Ignition's reader points at the value, and the others at its key.
        let place = if text.starts_with('{') { "wrong-type p:3:17" } else { "wrong-type p:3:11" };
        assert_eq!(places(&errors), [place], "{errors}");
    }
    assert_eq!(
        places(&read("#!/bin/sh", &["[]"], &ReadOptions::new()).unwrap_err()),
        ["unsupported in"]
    );
}

#[test]
fn a_patch_that_changes_nothing_leaves_the_machine_and_the_findings_as_they_are() {
    let cases = [
        (
            "#cloud-config\nusers: [{name: ops}]\nwrite_files:\n- {path: /a}\n- {path: /usr/b, owner: ops}",
            "write_files.0",
        ),
        (
            "variant: fcos\nversion: 1.5.0\nunknown: 1\nstorage:\n  files:\n  - {path: /a}\n  - {path: /usr/b}",
            "storage.files.0",
        ),
        (
            r#"{"ignition": {"version": "3.4.0"}, "unknown": 1, "storage": {"files": [{"path": "/a"}, {"path": "/usr/b"}]}}"#,
            "storage.files.0",
        ),
    ];
    for (text, skip) in cases {
        for options in [ReadOptions::new(), ReadOptions::new().skip(skip)] {
            let [plain, patched] = [&[][..], &["[]"]].map(|patches| {
                let input = read(text, patches, &options).unwrap();
                let findings = input.render(&Target::for_os(Os::FLATCAR)).unwrap_err();
                (findings.to_string(), input.into_machine())
            });
            assert_eq!(patched, plain, "{text}");
        }
    }
}

#[test]
fn a_number_from_a_variable_can_be_the_content_of_a_butane_file() {
    let text = "variant: fcos\nversion: 1.5.0\nstorage: {files: [{path: /a, contents: {}}]}";
    let patch = "- {op: add, path: /storage/files/0/contents/inline, valueFrom: {variable: port}}";
    let input = read(text, &[patch], &ReadOptions::new().values(Values::new().set("port", 80)));
    assert_eq!(input.unwrap().machine().files[0].content, "80".into());
}

#[test]
fn a_patched_input_keeps_to_the_limits_on_keys_and_lists() {
    let long_key = format!("- {{op: add, path: /{}, value: 1}}", "k".repeat(limits::KEY_BYTES + 1));
    let full_list = format!("#cloud-config\nruncmd: [{}]", "a,".repeat(limits::ITEMS));
    for (text, patch) in [
        (r#"{"ignition": {"version": "3.4.0"}}"#, long_key.as_str()),
        ("variant: fcos\nversion: 1.5.0", &long_key),
        (&full_list, "- {op: add, path: /runcmd/-, value: a}"),
    ] {
        let findings = read(text, &[patch], &ReadOptions::new()).unwrap_err();
        assert_eq!(places(&findings), ["limit-exceeded p:1:19"]);
    }
}
