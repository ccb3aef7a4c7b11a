//! The core of a provider's reconcile step. `Api` stands for its Kubernetes client.

use bootstrap_convert::kubeadm::api::KubeadmConfig;
use bootstrap_convert::kubeadm::{Facts, Provider, Role, bootstrap};
use bootstrap_convert::{Os, Target};
use serde_json::{Value, json};

type Error = Box<dyn std::error::Error>;

fn reconcile(api: &Api, object: Value, role: Role, now: &str) -> Result<(), Error> {
    let config: KubeadmConfig = serde_json::from_value(object)?;

    // From the Cluster, the Machine, and a token created in the workload cluster.
    let mut facts = Facts::new("demo", "v1.34.0".parse()?);
    facts.endpoint = Some("api.example.net:6443".parse()?);
    facts.token = Some("abcdef.0123456789abcdef".parse()?);
    for name in config.spec.secret_names(role, &facts.cluster_name) {
        if let Some(data) = api.secret(&name) {
            facts.secrets.insert(name, data);
        }
    }

    // The Machine's infrastructure decides how the data reaches the node, and so how large it may be.
    let mut target = Target::for_os(Os::FEDORA_COREOS);
    target.provider = Provider::of(&api.infrastructure(), target.engine);

    let done = bootstrap(&config, role, &facts, &target, now);
    if let Some(secret) = &done.secret {
        api.apply(&json!(secret));
    }
    api.apply(&json!({"status": done.status}));
    if done.findings.has_errors() { Err(done.findings.into()) } else { Ok(()) }
}

struct Api;

impl Api {
    fn secret(&self, name: &str) -> Option<Vec<(&str, &str)>> {
        let ca = "-----BEGIN CERTIFICATE-----
MIIBPjCB8aADAgECAhQZkJrs2m8MHi/IS1VQ/GxX9HioOjAFBgMrZXAwFTETMBEG
A1UEAwwKa3ViZXJuZXRlczAeFw0yNzAxMDIwODUzNDVaFw0zNjEyMzAwODUzNDVa
MBUxEzARBgNVBAMMCmt1YmVybmV0ZXMwKjAFBgMrZXADIQDrNuiVuhPjzf549F8E
b8UXCCuzQhtb9nwEg384W0xBD6NTMFEwHQYDVR0OBBYEFH8OWO+0acGCqkO78rOQ
5G9Gr/36MB8GA1UdIwQYMBaAFH8OWO+0acGCqkO78rOQ5G9Gr/36MA8GA1UdEwEB
/wQFMAMBAf8wBQYDK2VwA0EANw9cXV+xnkCmc7BaHxO2TELKE3KDB128dv70pQ7H
WylPG5dklG0cm7DY2WQBtlmQ15WLwavpAha5KusS3pvODQ==
-----END CERTIFICATE-----";
        (name == "demo-ca").then(|| vec![("tls.crt", ca)])
    }

    fn infrastructure(&self) -> Value {
        json!({"kind": "AWSMachine", "spec": {"ignition": {"version": "3.4"}}})
    }

    fn apply(&self, object: &Value) {
        println!("{object:#}");
    }
}

fn main() -> Result<(), Error> {
    let object = json!({
        "apiVersion": "bootstrap.cluster.x-k8s.io/v1beta2",
        "kind": "KubeadmConfig",
        "metadata": {"name": "worker-0", "namespace": "default", "generation": 1},
        "spec": {"preKubeadmCommands": ["swapoff -a"]},
    });
    reconcile(&Api, object, Role::Worker, "2026-01-01T00:00:00Z")
}

#[test]
fn the_worker_is_bootstrapped() -> Result<(), Error> {
    main()
}
