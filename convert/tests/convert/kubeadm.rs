mod api;
pub(crate) mod bootstrap_data;
mod corpus;
mod doubtful;
mod fields;
mod infrastructure;
mod manifests;
mod provider;
mod roles;

use bootstrap_convert::kubeadm::{Options, Role};
use bootstrap_convert::model::{Content, Data, Machine};
use bootstrap_convert::{Engine, Findings, Input, ReadOptions, Target};

use serde_json::Value;

use crate::{KEY, machine, summary};

const CA: &str = include_str!("kubeadm/ca.crt");
/// As `openssl x509 -pubkey | openssl pkey -pubin -outform der | sha256sum` gives it.
const CA_HASH: &str = "sha256:eb8fa268b2b63a18e580bc81b4110358d3a1aac854f4dd151c04b84333b0b7f7";
pub(crate) const TOKEN: &str = "abcdef.0123456789abcdef";

/// Options with all the facts that a node needs.
pub(crate) fn options(role: Role, version: &str) -> Options {
    let mut options = Options::new(role);
    if role != Role::None {
        options.kubernetes_version = Some(version.parse().unwrap());
        options.endpoint = Some("api.example.net:6443".parse().unwrap());
    }
    options.token =
        Some(TOKEN.parse().unwrap()).filter(|_| !matches!(role, Role::None | Role::Init));
    options
}

pub(crate) fn secret(name: &str, data: Value) -> String {
    let secret = serde_json::json!({"apiVersion": "v1", "kind": "Secret", "metadata": {"name": name}, "stringData": data});
    format!("\n---\n{secret}\n")
}

/// The Secrets of a cluster's certificates. Each key's text is the name of its Secret.
pub(crate) fn certificates(cluster: &str) -> String {
    let pair = |purpose| {
        let name = format!("{cluster}-{purpose}");
        secret(&name, serde_json::json!({"tls.crt": CA, "tls.key": name}))
    };
    ["ca", "etcd", "proxy", "sa", "apiserver-etcd-client"].map(pair).concat()
}

pub(crate) fn read_with(text: &str, options: Options) -> Result<Input<'_>, Findings> {
    Input::read(text.as_bytes(), &ReadOptions::new().kubeadm(options))
}

fn text_of<'m>(machine: &'m Machine, path: &str) -> &'m str {
    match &machine.files.iter().find(|file| file.path.as_str() == path).unwrap().content {
        Content::Text(text) => text,
        other => panic!("{other:?}"),
    }
}

/// The text of the last file that has Jinja.
fn jinja_file(machine: &Machine) -> Option<&str> {
    let Data::List(files) = machine.native.jinja_config.get("write_files")? else { return None };
    let Data::Map(file) = files.last()? else { return None };
    file.get("content")?.as_str()
}

/// The YAML documents of a file.
pub(crate) fn documents(text: &str) -> Vec<Value> {
    use bootstrap_convert::document::{Document, UnknownKeys, yaml::Dialect};
    let all = Document::yaml_stream(text, Dialect::Kubernetes).unwrap();
    all.iter().map(|it| it.read(UnknownKeys::Refuse).finish().unwrap().value).collect()
}

fn yaml(text: &str) -> Value {
    documents(text).remove(0)
}

pub(crate) fn read(text: &str) -> Result<Input<'_>, Findings> {
    read_with(text, Options::new(Role::None))
}

pub(crate) fn config(spec: &str) -> String {
    format!(
        "apiVersion: bootstrap.cluster.x-k8s.io/v1beta1\nkind: KubeadmConfig\nmetadata: {{name: a}}\nspec: {spec}\n"
    )
}

#[test]
fn every_kind_and_version_gives_the_same_machine() {
    let spec = "{files: [{path: /a}], joinConfiguration: {x: '{{ y }}'}, verbosity: 5, useExperimentalRetryJoin: true}";
    let kinds = [
        ("bootstrap", "KubeadmConfig", spec.to_string()),
        ("bootstrap", "KubeadmConfigTemplate", format!("{{template: {{spec: {spec}}}}}")),
        (
            "controlplane",
            "KubeadmControlPlane",
            format!("{{replicas: 3, kubeadmConfigSpec: {spec}}}"),
        ),
        (
            "controlplane",
            "KubeadmControlPlaneTemplate",
            format!("{{template: {{spec: {{kubeadmConfigSpec: {spec}}}}}}}"),
        ),
    ];
    for (group, kind, spec) in kinds {
        for version in ["v1alpha2", "v1alpha3", "v1alpha4", "v1beta1", "v1beta2"] {
            let text = format!(
                "apiVersion: {group}.cluster.x-k8s.io/{version}\nkind: {kind}\nspec: {spec}"
            );
            assert_eq!(
                *read(&text).unwrap().machine(),
                machine("files: [{path: /a, method: replaceFile}]"),
                "{text}"
            );
        }
    }
}

#[test]
fn fields_keep_the_meaning_that_cluster_api_gives_them() {
    let table = [
        (r#"{files: [{path: //a/./b, owner: root, permissions: "644", content: "a\n\n", append: true}]}"#.into(),
         r#"files: [{path: /a/b, owner: root, mode: "0644", content: "a\n", append: true, method: replaceFile}]"#.into()),
        ("{files: [{path: /a, encoding: base64, content: e3sgYSB9fQ==, owner: ''}]}".into(),
         "files: [{path: /a, method: replaceFile, content: '{{ a }}'}]".into()),
        (format!("{{users: [{{name: a, groups: 'b,c, d', passwd: $6$x, sudo: 'ALL=(ALL) NOPASSWD: ALL', sshAuthorizedKeys: [{KEY}]}}]}}"),
         format!("defaultUser: {{keep: false}}\nusers: [{{name: a, groups: [b, c, d], passwordHash: $6$x, lockPassword: true, \
                  sudo: ['ALL=(ALL) NOPASSWD: ALL'], sshAuthorizedKeys: [{KEY}]}}]")),
        ("{format: ignition, users: [{name: a, passwd: $6$x, homeDir: /srv/a/, shell: /bin/sh, primaryGroup: b, gecos: c}]}".into(),
         "users: [{name: a, passwordHash: $6$x, homeDir: /srv/a, shell: /bin/sh, primaryGroup: b, gecos: c}]".into()),
        ("{ntp: {servers: [a]}}".into(), "ntp: {servers: [a]}".into()),
        ("{ntp: {enabled: false, servers: [a]}}".into(), String::new()),
        ("{postKubeadmCommands: [b], preKubeadmCommands: ['a ${#x}']}".into(),
         r#"commands: [{name: kubeadm, script: "a ${#x}\nb\n", interpreter: /bin/sh, onFailure: continue, after: [multi-user.target]}]"#.into()),
        ("{format: ignition, preKubeadmCommands: ['{{ a }}']}".into(),
         r#"commands: [{name: kubeadm, script: "{{ a }}\n", interpreter: /bin/bash}]"#.into()),
        ("{files: null, mounts: [], diskSetup: {}}".into(), String::new()),
    ];
    for (spec, expected) in table as [(String, String); 9] {
        assert_eq!(*read(&config(&spec)).unwrap().machine(), machine(&expected), "{spec}");
    }
}

#[test]
fn all_that_is_refused_comes_in_one_run_with_its_line() {
    let spec = "
  mounts: [[]]
  diskSetup: {partitions: [{device: /dev/a}]}
  ignition: {containerLinuxConfig: {additionalConfig: a}}
  preKubeadmCommand: []
  postKubeadmCommands: [a, 'echo {{ .Name }}']
  files:
    - path: C:/a
    - {path: /a, permissions: 0644}
    - {path: /a, contentFrom: {secret: {name: b, key: c}}}
  users:
    - {name: a, passwdFrom: {}, sshAuthorizedKeys: [not a key]}";
    let findings = read(&config(spec)).unwrap_err();
    let expected = [
        "5 invalid-value spec.mounts.0",
        "6 invalid-value spec.diskSetup.partitions.0",
        "7 contradiction spec.ignition",
        "8 unknown-key spec.preKubeadmCommand",
        "9 invalid-value spec.postKubeadmCommands.1",
        "11 unsupported spec.files.0.path",
        "12 wrong-type spec.files.1.permissions",
        "13 duplicate spec.files.2.path",
        "13 missing-secret spec.files.2.contentFrom",
        "15 missing-key spec.users.0.passwdFrom",
        "15 invalid-value spec.users.0.sshAuthorizedKeys.0",
    ];
    let lines = findings.iter().map(|finding| finding.position.unwrap().line);
    assert_eq!(
        lines
            .zip(summary(&findings))
            .map(|(line, rest)| format!("{line} {rest}"))
            .collect::<Vec<_>>(),
        expected
    );
}

#[test]
fn a_refusal_by_the_target_points_into_the_manifest() {
    let text = config("\n  users:\n    - name: a\n      groups: wheel");
    let findings = read(&text).unwrap().render(&Target::new(Engine::Ignition)).unwrap_err();
    assert_eq!(
        summary(&findings),
        ["default-user-stays spec.users", "needs-os spec.users.0.groups"]
    );
    assert_eq!(findings[1].position.unwrap().line, 7);
}

#[test]
fn a_configuration_at_the_wrong_level_is_not_taken_for_an_empty_one() {
    let text = config("{files: [{path: /a}]}").replace("KubeadmConfig", "KubeadmConfigTemplate");
    assert_eq!(summary(&read(&text).unwrap_err()), ["unknown-key spec.files"]);
}

#[test]
fn one_of_several_objects_has_to_be_chosen() {
    let text = format!(
        "{}---\napiVersion: v1\nkind: Secret\n---\n{}",
        config("{}"),
        config("{ntp: {servers: [b]}}").replace("name: a", "name: b")
    );
    assert!(
        read(&text).unwrap_err().to_string().ends_with("one of KubeadmConfig/a, KubeadmConfig/b")
    );
    let mut options = Options::new(Role::None);
    options.object = Some("b".into());
    let chosen = Input::read(text.as_bytes(), &ReadOptions::new().kubeadm(options)).unwrap();
    assert_eq!(*chosen.machine(), machine("ntp: {servers: [b]}"));
}

#[test]
fn a_namespace_tells_two_objects_of_one_name_apart() {
    let in_namespace = |namespace: &str| {
        let spec = format!("{{ntp: {{servers: [{namespace}]}}}}");
        config(&spec).replace("name: a", &format!("name: a, namespace: {namespace}"))
    };
    let text = [config("{ntp: {servers: [default]}}"), in_namespace("prod")].join("---\n");
    let choose = |object: &str| {
        let mut options = Options::new(Role::None);
        options.object = Some(object.into());
        let input = Input::read(text.as_bytes(), &ReadOptions::new().kubeadm(options));
        input.map(|input| input.machine().ntp.servers[0].to_string())
    };
    assert_eq!(choose("prod/a").unwrap(), "prod");
    assert_eq!(choose("prod/KubeadmConfig/a").unwrap(), "prod");
    assert_eq!(choose("default/a").unwrap(), "default");
    for unclear in ["a", "KubeadmConfig/a", "test/a", "prod/KubeadmControlPlane/a"] {
        let refusal = choose(unclear).unwrap_err().to_string();
        assert!(refusal.ends_with("default/KubeadmConfig/a, prod/KubeadmConfig/a"), "{refusal}");
    }
}

#[test]
fn ntp_without_servers_is_not_passed_over_in_silence() {
    let text = config("{ntp: {enabled: true}}");
    let options = ReadOptions::new().kubeadm(Options::new(Role::None));
    let input = Input::read(text.as_bytes(), &options).unwrap();
    assert_eq!(*input.machine(), machine("ntp: {enabled: true}"));
    assert_eq!(summary(input.warnings()), ["no-effect spec.ntp.enabled"]);
}
