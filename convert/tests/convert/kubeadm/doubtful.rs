//! Facts that are empty, stale or someone else's must not make a node that cannot join.

use bootstrap_convert::kubeadm::Role;
use bootstrap_convert::{Os, Target};
use serde_json::json;

use super::{CA, CA_HASH, TOKEN, certificates, config, options, read_with, secret};

fn codes(text: &str, role: Role) -> Vec<&'static str> {
    let findings = read_with(text, options(role, "v1.34.0"))
        .map_or_else(|errors| errors, |input| input.warnings().clone());
    findings.iter().map(|finding| finding.code).collect()
}

#[test]
fn what_is_empty_or_unrelated_is_no_trust() {
    let uses = |name| {
        config(&format!(
            "{{files: [{{path: /a, contentFrom: {{secret: {{name: {name}, key: tls.crt}}}}}}]}}"
        ))
    };
    let pair = |name| secret(name, json!({"tls.crt": CA, "tls.key": "a"}));
    let no_trust = codes(&config("{}"), Role::Worker);
    assert_eq!(no_trust.len(), 1);
    assert_eq!(codes(&(uses("registry-ca") + &pair("registry-ca")), Role::Worker), no_trust);
    assert_eq!(
        codes(
            &config("{joinConfiguration: {discovery: {bootstrapToken: {caCertHashes: ['']}}}}"),
            Role::Worker
        ),
        no_trust
    );

    let without_key = certificates("demo").replace(r#""tls.key":"demo-sa""#, r#""tls.key":"""#);
    assert_eq!(codes(&(config("{}") + &without_key), Role::ControlPlane).len(), 1);
    let in_namespace = |name: &str| {
        pair("s").replace(r#""name":"s""#, &format!(r#""name":"s","namespace":"{name}""#))
    };
    assert_eq!(
        codes(&(uses("s") + &in_namespace("a") + &in_namespace("b")), Role::None),
        ["duplicate"]
    );
}

#[test]
fn a_given_token_is_used_or_warned_of() {
    let old = "oldold.0123456789abcdef";
    let spec = format!(
        "{{joinConfiguration: {{discovery: {{tlsBootstrapToken: {old}, bootstrapToken: {{token: {old}, caCertHashes: ['{CA_HASH}']}}}}}}}}"
    );
    let model =
        read_with(&config(&spec), options(Role::Worker, "v1.34.0")).unwrap().machine().to_yaml();
    assert!(model.contains(TOKEN) && !model.contains(old));
    let by_file = config("{joinConfiguration: {discovery: {file: {kubeConfigPath: /a}}}}");
    assert_eq!(codes(&by_file, Role::Worker), ["no-effect"]);
}

#[test]
fn a_mistyped_version_is_not_passed_over() {
    let machine = "\n---\napiVersion: cluster.x-k8s.io/v1beta1\nkind: Machine\n\
                   spec: {version: v1.30.O, bootstrap: {configRef: {kind: KubeadmConfig, name: a}}}";
    let mut options = options(Role::Init, "v1.34.0");
    options.kubernetes_version = None;
    let text = config("{clusterConfiguration: {kubernetesVersion: v1.34.0}}") + machine;
    assert!(read_with(&text, options).unwrap_err().to_string().contains("`version`"));
}

#[test]
fn a_raw_block_may_hold_a_go_template() {
    let text = config("{files: [{path: /a, content: '{% raw %}{{ .Name }}{% endraw %}'}]}");
    let input = read_with(&text, options(Role::None, "v1.34.0")).unwrap();
    let output = input.render(&Target::for_os(Os::UBUNTU)).unwrap().value.into_bytes();
    let output = String::from_utf8(output).unwrap();
    assert!(
        output.contains("{% raw %}{{ .Name }}{% endraw %}") || output.contains("e3sgLk5hbWUgfX0"),
        "{output}"
    );
}
