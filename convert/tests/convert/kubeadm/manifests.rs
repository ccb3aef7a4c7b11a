//! Whole cluster templates.

use bootstrap_convert::kubeadm::{Options, Role};
use bootstrap_convert::{Input, ReadOptions, Source};
use serde_json::{Value, json};

use super::{CA_HASH, TOKEN, certificates, config, options, read, read_with, text_of, yaml};
use crate::summary;

const TEMPLATE: &str = "\
apiVersion: cluster.x-k8s.io/v1beta1
kind: Cluster
metadata: {name: demo}
spec:
  clusterNetwork: {pods: {cidrBlocks: [192.0.2.0/24, '2001:db8::/64']}, serviceDomain: demo.local}
  controlPlaneRef: {kind: KubeadmControlPlane, name: demo}
  infrastructureRef: {kind: ExampleCluster, name: demo}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: ExampleCluster
metadata: {name: demo}
spec: {controlPlaneEndpoint: {host: '2001:db8::1', port: 443}}
---
apiVersion: controlplane.cluster.x-k8s.io/v1beta1
kind: KubeadmControlPlane
metadata: {name: demo}
spec: {version: v1.31.2, kubeadmConfigSpec: {initConfiguration: {}}}
---
apiVersion: cluster.x-k8s.io/v1beta1
kind: MachineDeployment
metadata: {name: demo}
spec:
  template:
    spec: {clusterName: demo, version: v1.30.5, bootstrap: {configRef: {kind: KubeadmConfigTemplate, name: demo}}}
---
apiVersion: bootstrap.cluster.x-k8s.io/v1beta1
kind: KubeadmConfigTemplate
metadata: {name: demo}
spec:
  template:
    spec:
      joinConfiguration: {discovery: {bootstrapToken: {token: aaaaaa.aaaaaaaaaaaaaaaa}}}
      files: [{path: /version, contentFormat: Template, content: '{{ .controlPlane.version }}'}]
";

/// The first of kubeadm's documents, and the first file.
fn chosen(object: &str, mut options: Options) -> (Value, String) {
    options.object = Some(object.into());
    let secrets = certificates("demo");
    let sources = [Source::new("cluster.yaml", TEMPLATE), Source::new("secrets.yaml", &secrets)];
    let mut reading = ReadOptions::new().kubeadm(options);
    reading.format = Some(bootstrap_convert::Format::Kubernetes);
    let machine = Input::read_layers(&sources, &reading).unwrap().into_machine();
    let path = &machine.files.iter().find(|it| it.path.starts_with("/run/kubeadm/")).unwrap().path;
    (yaml(text_of(&machine, path)), text_of(&machine, &machine.files[0].path).into())
}

#[test]
fn the_version_endpoint_network_and_secrets_come_from_the_manifests() {
    let (cluster, _) = chosen("KubeadmControlPlane/demo", Options::default());
    let expected = json!({
        "apiVersion": "kubeadm.k8s.io/v1beta4",
        "kind": "ClusterConfiguration",
        "clusterName": "demo",
        "controlPlaneEndpoint": "[2001:db8::1]:443",
        "kubernetesVersion": "v1.31.2",
        "networking": {"dnsDomain": "demo.local", "podSubnet": "192.0.2.0/24,2001:db8::/64"},
    });
    assert_eq!(cluster, expected);
    let (join, version) = chosen("KubeadmConfigTemplate/demo", Options::default());
    assert_eq!((&join["apiVersion"], &*version), (&json!("kubeadm.k8s.io/v1beta3"), "v1.31.2\n"));
    let expected = json!({"apiServerEndpoint": "[2001:db8::1]:443", "caCertHashes": [CA_HASH], "token": "aaaaaa.aaaaaaaaaaaaaaaa"});
    assert_eq!(join["discovery"]["bootstrapToken"], expected);
}

#[test]
fn options_override_the_manifests() {
    let (mut given, hash) = (options(Role::Worker, "1.34"), format!("sha256:{}", "0".repeat(64)));
    given.ca_cert_hashes.push(hash.parse().unwrap());
    let (join, _) = chosen("KubeadmConfigTemplate/demo", given);
    assert_eq!(join["apiVersion"], "kubeadm.k8s.io/v1beta4");
    let expected = json!({"apiServerEndpoint": "api.example.net:6443", "caCertHashes": [hash], "token": TOKEN});
    assert_eq!(join["discovery"]["bootstrapToken"], expected);
}

#[test]
fn a_secret_must_be_whole_and_in_the_objects_namespace() {
    let object = config("{files: [{path: /a, contentFrom: {secret: {name: s, key: k}}}], users: [{name: u, lockPassword: false, passwdFrom: {secret: {name: s, key: p}}}]}")
        .replace("{name: a}", "{name: a, namespace: one}");
    let with =
        |rest: &str| format!("{object}---\nkind: Secret\nmetadata: {{name: s, namespace: {rest}");
    let text = with("one}\ndata: {k: YQ==, p: YQ==}\nstringData: {p: \"$6$x\\n\"}");
    let machine = read(&text).unwrap().into_machine();
    assert_eq!(
        (text_of(&machine, "/a"), machine.users[0].password_hash.as_deref()),
        ("a\n", Some("$6$x"))
    );

    let (file, user) =
        ("missing-secret spec.files.0.contentFrom", "missing-secret spec.users.0.passwdFrom");
    assert_eq!(summary(&read(&with("two}\ndata: {k: YQ==, p: YQ==}")).unwrap_err()), [file, user]);
    let findings = read(&with("one}\ndata: {k: hunter2!}")).unwrap_err();
    assert_eq!(summary(&findings), [user, "invalid-value data.k"]);
    assert_eq!(findings[1].position.unwrap().line, 8);
    assert!(!findings.to_string().contains("hunter2"));
}

#[test]
fn a_field_of_another_version_is_refused_with_its_counterpart() {
    let older = "{clusterConfiguration: {networking: {}}, initConfiguration: {nodeRegistration: {kubeletExtraArgs: {a: b}}}}";
    let text = config(older).replace("v1beta1", "v1beta2") + &certificates("demo");
    assert_eq!(
        summary(&read_with(&text, options(Role::Init, "1.34")).unwrap_err()),
        [
            "unknown-key spec.clusterConfiguration.networking",
            "wrong-type spec.initConfiguration.nodeRegistration.kubeletExtraArgs"
        ]
    );
}

#[test]
fn the_patches_of_a_class_are_not_passed_over_in_silence() {
    let class = "---\nkind: ClusterClass\nspec: {patches: [{definitions: [{selector: {kind: KubeadmConfig}}]}]}";
    let text = config("{}") + class;
    assert_eq!(summary(read(&text).unwrap().warnings()), ["differs-from-upstream spec.patches.0"]);
}

#[test]
fn a_list_stands_for_its_items() {
    let object = config("{files: [{path: /a, contentFrom: {secret: {name: s, key: k}}}]}");
    let secret = json!({"kind": "Secret", "metadata": {"name": "s"}, "data": {"k": "YQ=="}});
    let list = json!({"apiVersion": "v1", "kind": "List", "items": [secret, yaml(&object)]});
    assert_eq!(text_of(read(&list.to_string()).unwrap().machine(), "/a"), "a\n");
}

#[test]
fn validation_alone_judges_every_object_and_needs_no_facts() {
    let judge = |text: &str| {
        let sources = [Source::new("cluster.yaml", TEMPLATE), Source::new("more.yaml", text)];
        bootstrap_convert::validate(&sources, &ReadOptions::new(), None).to_string()
    };
    assert_eq!(judge(&config("{joinConfiguration: {}}")), "");
    let said = judge(&config("{files: [{path: /a}, {path: /a}]}"));
    assert!(said.starts_with("more.yaml:4:35: error[duplicate]: spec.files.1.path"), "{said}");
}
