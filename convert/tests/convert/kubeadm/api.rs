//! The typed objects, and the rules of Cluster API's webhook.

use std::collections::BTreeSet;

use bootstrap_convert::kubeadm::CaCertHash;
use bootstrap_convert::kubeadm::api::{
    ApiVersion, KubeadmConfig, KubeadmConfigSpec, KubeadmConfigTemplate,
};
use serde_json::{Value, json};
use testkit::corpus;

use super::{CA, CA_HASH, config, documents, yaml};
use crate::summary;

fn spec(text: &str) -> KubeadmConfigSpec {
    serde_json::from_value(yaml(text)).unwrap()
}

#[test]
fn an_older_spec_is_read_into_the_form_of_v1beta2() {
    let older = spec(
        "clusterConfiguration: {kind: ClusterConfiguration, apiServer: {timeoutForControlPlane: 1h1.5m, extraArgs: {b: '2', a: ''}}}
initConfiguration: {bootstrapTokens: [{token: a, ttl: 24h}], nodeRegistration: {taints: []}}
joinConfiguration: {discovery: {timeout: 90s}}
diskSetup: {partitions: [{device: /dev/a, layout: false, diskLayout: [{percentage: 5}]}]}",
    );
    let newer = "clusterConfiguration: {apiServer: {extraArgs: [{name: a, value: ''}, {name: b, value: '2'}]}}
initConfiguration:
  bootstrapTokens: [{token: a, ttlSeconds: 86400}]
  nodeRegistration: {taints: []}
  timeouts: {controlPlaneComponentHealthCheckSeconds: 3690}
joinConfiguration: {timeouts: {controlPlaneComponentHealthCheckSeconds: 3690, tlsBootstrapSeconds: 90}}
diskSetup: {partitions: [{device: /dev/a, diskLayout: [{percentage: 5}]}]}";
    assert_eq!(older, spec(newer));
    assert_eq!(json!(older), yaml(newer));
}

#[test]
fn objects_keep_their_version_status_and_pattern() {
    let older =
        config("{}\nstatus: {ready: true, errorReason: Broken}").replace("v1beta1", "v1alpha2");
    let object: KubeadmConfig = serde_json::from_value(yaml(&older)).unwrap();
    assert_eq!(object.read_from, ApiVersion::V1Alpha2);
    let status = "{initialization: {dataSecretCreated: true}, deprecated: {v1beta1: {failureReason: Broken}}}";
    let newer = config(&format!("{{}}\nstatus: {status}")).replacen("v1beta1", "v1beta2", 1);
    assert_eq!(json!(object), yaml(&newer));

    let text = config("{template: {metadata: {labels: {a: b}}, spec: {verbosity: 0}}}")
        .replace("KubeadmConfig", "KubeadmConfigTemplate")
        .replace("v1beta1", "v1beta2");
    let template: KubeadmConfigTemplate = serde_json::from_value(yaml(&text)).unwrap();
    assert_eq!(json!(template), yaml(&text));
    assert!(serde_json::from_value::<KubeadmConfig>(yaml(&text)).is_err());
    assert!(serde_json::from_value::<KubeadmConfig>(yaml(&config("{file: []}"))).is_err());
}

#[test]
fn each_rule_of_the_webhook_names_its_place() {
    let from = "{secret: {name: a, key: b}}";
    let disk = |layout: &str| {
        format!("diskSetup: {{partitions: [{{device: /dev/a, diskLayout: {layout}}}]}}")
    };
    let table: [(String, &str); 13] = [
        (format!("files: [{{path: /a, content: a, contentFrom: {from}}}]"), "contradiction files.0.contentFrom"),
        (format!("users: [{{name: a, passwd: a, passwdFrom: {from}}}]"), "contradiction users.0.passwdFrom"),
        ("files: [{path: /a, contentFrom: {secret: {name: a, key: ''}}}]".into(), "invalid-value files.0.contentFrom.secret.key"),
        ("files: [{path: /a}, {path: /a, append: true}]".into(), "duplicate files.1.path"),
        (disk("[{percentage: 60}, {percentage: 41}]"), "invalid-value diskSetup.partitions.0.diskLayout"),
        (disk("[{percentage: 1, partitionType: Swap}]"), "invalid-value diskSetup.partitions.0.diskLayout.0.partitionType"),
        ("ignition: {containerLinuxConfig: {strict: true}}".into(), "contradiction ignition"),
        ("joinConfiguration: {discovery: {file: {kubeConfigPath: /a, kubeConfig: {user: {exec: {command: a}, authProvider: {name: b}}}}}}".into(),
         "contradiction joinConfiguration.discovery.file.kubeConfig.user"),
        ("clusterConfiguration: {scheduler: {extraArgs: [{name: a, value: b}, {name: a, value: c}]}}".into(),
         "duplicate clusterConfiguration.scheduler.extraArgs.1.name"),
        ("initConfiguration: {bootstrapTokens: [{token: a}]}".into(), "invalid-value initConfiguration.bootstrapTokens.0.token"),
        ("initConfiguration: {timeouts: {controlPlaneComponentHealthCheckSeconds: 1}}".into(),
         "contradiction initConfiguration.timeouts.controlPlaneComponentHealthCheckSeconds"),
        (format!("bootCommands: [{}]", "a".repeat(10_241)), "limit-exceeded bootCommands.0"),
        (format!("ntp: {{servers: [{}]}}", "a,".repeat(101)), "limit-exceeded ntp.servers"),
    ];
    for (text, expected) in table {
        assert_eq!(summary(&spec(&text).validate_control_plane(ApiVersion::V1Beta2)), [expected]);
    }
    let lifted = spec(
        "{format: ignition, bootCommands: [a], files: [{path: /a, encoding: gzip+base64}], users: [{name: a, inactive: true}]}",
    );
    assert!(lifted.validate(ApiVersion::V1Beta2).is_empty());
}

#[test]
fn the_hash_is_that_of_each_public_key_however_the_text_was_saved() {
    let hashes = |pem: &str| {
        let hashes = CaCertHash::of_certificates(pem.as_bytes()).ok()?;
        Some(hashes.into_iter().map(String::from).collect::<Vec<_>>())
    };
    for pem in [CA.into(), CA.replace('\n', "\r\n"), format!("\u{feff}{}", CA.trim_end())] {
        assert_eq!(hashes(&pem).unwrap(), [CA_HASH]);
    }
    assert_eq!(hashes(&format!("{CA}\nsubject=b\n{CA}")).unwrap(), [CA_HASH; 2]);
    for pem in ["", "not PEM", &CA.replacen("MIIB", "MIIC", 1), &CA[..200]] {
        assert_eq!(hashes(pem), None);
    }
}

/// A value with every field of an OpenAPI schema.
fn example(schema: &Value, key: &str) -> Value {
    match schema["type"].as_str() {
        _ if schema["enum"].is_array() => {
            schema["enum"].as_array().unwrap().last().unwrap().clone()
        }
        // Old CRDs call it an object, but it has always been text.
        _ if key == "token" => json!("a"),
        _ if key == "tableType" => json!("gpt"),
        _ if key == "status" => json!("True"),
        Some("object") => match schema["properties"].as_object() {
            Some(fields) => {
                fields.iter().map(|(key, it)| (key.clone(), example(it, key))).collect()
            }
            None => json!({"a": example(&schema["additionalProperties"], "")}),
        },
        Some("array") => json!([example(&schema["items"], key)]),
        Some("integer") => json!(7),
        Some("boolean") => json!(true),
        _ if key.starts_with("timeout") || key == "ttl" => json!("7s"),
        _ => json!("a"),
    }
}

#[test]
#[ignore = "needs the corpus"]
fn every_field_of_every_crd_is_read_and_v1beta2_is_written_back() {
    let mut versions = BTreeSet::new();
    for file in corpus::files("kubeadm/crd", ".yaml") {
        let crd = documents(&corpus::text(&file)).into_iter().find(Value::is_object).unwrap();
        for version in crd["spec"]["versions"].as_array().unwrap() {
            let schema = &version["schema"]["openAPIV3Schema"]["properties"];
            let name = version["name"].as_str().unwrap();
            let mut object = json!({
                "apiVersion": format!("bootstrap.cluster.x-k8s.io/{name}"),
                "kind": "KubeadmConfig",
                "metadata": {},
                "spec": example(&schema["spec"], ""),
                "status": example(&schema["status"], ""),
            });
            let read: KubeadmConfig = serde_json::from_value(object.clone()).unwrap();
            assert!(read.status.initialization.data_secret_created);
            if name == "v1beta2" {
                object["spec"]["diskSetup"]["partitions"][0]
                    .as_object_mut()
                    .unwrap()
                    .remove("layout");
                assert_eq!(json!(read), object);
            }
            versions.insert(read.read_from);
        }
    }
    assert_eq!(versions.len(), 5);
}
