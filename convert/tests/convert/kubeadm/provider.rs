//! The Secret and the status.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use bootstrap_convert::kubeadm::api::{KubeadmConfig, OlderStatus};
use bootstrap_convert::kubeadm::{Bootstrap, Facts, Role, bootstrap};
use bootstrap_convert::{Os, Target};
use serde_json::{Value, json};

use super::{CA, TOKEN, config, yaml};
use crate::summary;

fn object(spec: &str) -> KubeadmConfig {
    let text = config(spec).replace("{name: a}", "{name: a, namespace: n1, uid: u, generation: 3}");
    serde_json::from_value(yaml(&text)).unwrap()
}

fn facts() -> Facts {
    let mut facts = Facts::new("demo", "v1.34.0".parse().unwrap());
    facts.endpoint = Some("api.example.net:6443".parse().unwrap());
    facts.token = Some(TOKEN.parse().unwrap());
    facts.secrets.insert("demo-ca", [("tls.crt", CA)]);
    facts
}

fn run(config: &KubeadmConfig, facts: &Facts, now: &str) -> Bootstrap {
    bootstrap(config, Role::Worker, facts, &Target::for_os(Os::FEDORA_COREOS), now)
}

fn conditions(done: &Bootstrap) -> Vec<String> {
    let all = done.status.conditions.iter();
    all.map(|it| format!("{} {:?} {} {}", it.kind, it.status, it.reason, it.last_transition_time))
        .collect()
}

#[test]
fn the_secret_is_cluster_apis_and_has_the_format_of_the_target() {
    let done = run(&object("{}"), &facts(), "t1");
    let secret = done.secret.as_ref().unwrap();
    let owner = json!({"apiVersion": "bootstrap.cluster.x-k8s.io/v1beta1", "kind": "KubeadmConfig", "name": "a", "uid": "u", "controller": true, "blockOwnerDeletion": true});
    let expected = json!({
        "apiVersion": "v1",
        "kind": "Secret",
        "type": "cluster.x-k8s.io/secret",
        "metadata": {"name": "a", "namespace": "n1", "labels": {"cluster.x-k8s.io/cluster-name": "demo"}, "ownerReferences": [owner]},
        "data": {"format": STANDARD.encode("ignition"), "value": STANDARD.encode(secret.value.as_bytes())},
    });
    assert_eq!(json!(secret), expected);
    let ignition: Value = serde_json::from_slice(secret.value.as_bytes()).unwrap();
    assert!(ignition["ignition"]["version"].as_str().unwrap().starts_with("3."));
    let older = OlderStatus::from(done.status);
    assert_eq!((older.ready, &*older.data_secret_name, older.observed_generation), (true, "a", 3));
}

#[test]
fn a_missing_secret_is_waited_for_and_conditions_keep_their_time() {
    let mut config = object("{files: [{path: /etc/a, contentFrom: {secret: {name: s, key: k}}}]}");
    let mut facts = facts();
    assert_eq!(Vec::from_iter(config.spec.secret_names(Role::Worker, "demo")), ["demo-ca", "s"]);
    let first = run(&config, &facts, "t1");
    assert!(first.secret.is_none() && !first.status.initialization.data_secret_created);
    assert_eq!(
        conditions(&first),
        [
            "Ready False NotReady t1",
            "DataSecretAvailable False NotAvailable t1",
            "CertificatesAvailable True Available t1"
        ]
    );
    assert!(
        first.status.conditions[0].message.as_ref().unwrap().contains("the Secret `s` is missing")
    );
    assert_eq!(first.status.deprecated.v1beta1.failure_reason, "");

    config.status = first.status;
    facts.secrets.insert("s", [("k", "v")]);
    assert_eq!(
        conditions(&run(&config, &facts, "t2")),
        [
            "Ready True Ready t2",
            "DataSecretAvailable True Available t2",
            "CertificatesAvailable True Available t1"
        ]
    );
}

#[test]
fn a_fault_of_the_object_is_a_failure_with_a_reason_and_a_message() {
    let done = run(&object("{files: [{path: /etc/a}, {path: /etc/a}]}"), &facts(), "t1");
    assert_eq!(summary(&done.findings), ["duplicate spec.files.1.path"]);
    let older = OlderStatus::from(done.status);
    assert_eq!((older.ready, &*older.failure_reason), (false, "InvalidConfiguration"));
    assert!(older.failure_message.contains("spec.files.1.path"));
}

#[test]
fn a_provider_never_lets_kubeadm_make_its_own_certificates() {
    let facts = Facts::new("demo", "v1.34.0".parse().unwrap());
    let findings = object("{}").spec.to_machine(Role::Init, &facts).unwrap_err();
    assert_eq!(summary(&findings), ["missing-certificate "; 4]);
}

#[test]
fn no_secret_shows_in_debug_output() {
    let config = object(
        "{files: [{path: /etc/a, content: SECRET}], users: [{name: a, passwd: SECRET}], preKubeadmCommands: [SECRET], \
         mounts: [[//a/b, /var/b, cifs, password=SECRET]], joinConfiguration: {discovery: {tlsBootstrapToken: SECRET}, \
         nodeRegistration: {kubeletExtraArgs: {a: SECRET}}}}",
    );
    let mut facts = facts();
    facts.secrets.insert("s", [("k", "SECRET")]);
    let shown = format!("{config:?} {facts:?} {:?}", run(&config, &facts, "t1"));
    assert!(
        !shown.contains("SECRET") && !shown.contains(TOKEN) && !shown.contains("83, 69, 67"),
        "{shown}"
    );
}
