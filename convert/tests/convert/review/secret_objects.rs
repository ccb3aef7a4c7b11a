//! What came from a Kubernetes Secret, or is written for kubeadm, stays hidden when content is shown.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use bootstrap_convert::kubeadm::{Options, Role};
use bootstrap_convert::{Input, Os, ReadOptions, Source, Target, diff, inspect};

use super::model;
use crate::kubeadm;

/// A manifest with a public file, and a file with these `fields` whose content is `value` of a Secret.
fn manifests(fields: &str, value: &str) -> String {
    format!(
        "apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
kind: KubeadmConfig
metadata: {{name: a}}
spec:
  files:
    - {{path: /etc/public, content: PUBLIC}}
    - {{{fields}, contentFrom: {{secret: {{name: s, key: k}}}}}}
---
apiVersion: v1
kind: Secret
metadata: {{name: s}}
stringData: {{k: {value:?}}}
"
    )
}

fn no_node() -> ReadOptions {
    ReadOptions::new().kubeadm(Options::new(Role::None))
}

#[track_caller]
fn assert_hidden_in_inspection(sources: &[Source<'_>], options: &ReadOptions, secret: &str) {
    for target in [None, Some(Target::for_os(Os::FLATCAR)), Some(Target::for_os(Os::UBUNTU))] {
        let found = inspect(sources, options, target.as_ref()).unwrap().value;
        let shown = format!("{found}{}", found.with_content());
        assert!(shown.contains("| PUBLIC") && !shown.contains(secret), "{shown}");
        assert!(found.with_secrets().to_string().contains(secret), "{shown}");
    }
}

#[test]
fn a_file_from_a_secret_is_hidden_whatever_its_mode_encoding_or_place() {
    type Spelling = fn(&str) -> String;
    let table: [(&str, Spelling); 8] = [
        ("path: /etc/login", |it| format!("robot:{it}")),
        ("path: /etc//./azure.json, permissions: '0644'", |it| format!("{{\"a\": \"{it}\"}}")),
        ("path: /etc/hosts, append: true", |it| it.into()),
        ("path: /etc/a, encoding: base64", |it| STANDARD.encode(it)),
        ("path: /etc/a", |it| format!("{it} {{{{ ds.meta_data.hostname }}}}")),
        ("path: /etc/systemd/system/a.service", |it| format!("[Unit]\nDescription={it}")),
        ("path: /etc/systemd/system/a.service.d/b.conf", |it| format!("[Unit]\nDescription={it}")),
        ("path: /etc/hostname", |it| it.into()),
    ];
    for (fields, spelt) in table {
        let [old, new] = ["zzold", "zznew"].map(|it| manifests(fields, &spelt(it)));
        assert_hidden_in_inspection(&[Source::new("a", &old)], &no_node(), "zzold");
        let input = Input::read(old.as_bytes(), &no_node()).unwrap();
        // Only the manifests tell of the Secret, on one side or on both.
        let mut others = vec![
            old.clone().into_bytes(),
            input.machine().to_yaml().into_bytes(),
            model("").into_bytes(),
        ];
        let outputs = [Os::FLATCAR, Os::UBUNTU].map(|os| input.render(&Target::for_os(os)));
        others.extend(outputs.into_iter().flatten().map(|it| it.value.into_bytes()));
        for other in &others {
            let (other, new) = (Source::new("a", other), Source::new("b", &new));
            for (before, after) in [(&other, &new), (&new, &other)] {
                let found = diff(before, after, &no_node(), None).unwrap().value;
                let shown = format!("{found}{}", found.with_content());
                assert!(!shown.contains("zzold") && !shown.contains("zznew"), "{fields}\n{shown}");
                assert!(found.with_secrets().to_string().contains("zznew"), "{fields}\n{shown}");
            }
        }
    }
}

#[test]
fn it_stays_hidden_when_a_layer_or_a_patch_has_a_hand_in_it() {
    let text = manifests("path: /etc/a, append: true", "zzsecret");
    let (object, secret) = text.split_once("---\n").unwrap();
    let (object, secret) = (Source::new("object", object), Source::new("secret", secret));
    let before = model("files: [{path: /etc/a, mode: '0644', content: first}]");
    let after = model("files: [{path: /etc/a, append: true, content: last}]");
    let layers = [
        Source::new("before", &before),
        secret.clone(),
        object.clone(),
        Source::new("after", &after),
    ];
    assert_hidden_in_inspection(&layers, &no_node(), "zzsecret");

    let patch = Source::new("patch", "[{op: replace, path: /spec/files/1/path, value: /etc/b}]");
    assert_hidden_in_inspection(&[object.patch(patch), secret], &no_node(), "zzsecret");
}

#[test]
fn certificates_and_kubeadms_files_stay_hidden_when_a_layer_opens_their_mode() {
    let text = format!(
        "{}---\napiVersion: cluster.x-k8s.io/v1beta2\nkind: Cluster\nmetadata: {{name: c}}{}",
        manifests("path: /etc/a", "a"),
        kubeadm::certificates("c")
    );
    let options = ReadOptions::new().kubeadm(kubeadm::options(Role::ControlPlane, "1.34.0"));
    for (path, secret) in [
        ("/run/kubeadm/kubeadm-join-config.yaml", "JoinConfiguration"),
        ("/etc/kubernetes/pki/ca.crt", "BEGIN CERTIFICATE"),
    ] {
        let layer = model(&format!(
            "replace: ['files[{path}].mode']\nfiles: [{{path: {path}, mode: '0644'}}]"
        ));
        let layers = [Source::new("a", &text), Source::new("b", &layer)];
        assert_hidden_in_inspection(&layers, &options, secret);
    }
}
