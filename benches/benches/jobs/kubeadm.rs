//! A `KubeadmConfig` to bootstrap data, as a provider does it and from a manifest's text.

use bootstrap_convert::kubeadm::api::KubeadmConfig;
use bootstrap_convert::kubeadm::{Facts, Options, Role, bootstrap};
use bootstrap_convert::{Input, Os, ReadOptions, Target};
use criterion::{BenchmarkId, Criterion};
use serde_json::{Value, json};

/// A worker with this many files, and as many commands.
fn worker(entries: usize) -> Value {
    let file =
        |n| json!({"path": format!("/etc/node/{n}.conf"), "content": "key = value\n".repeat(40)});
    json!({
        "apiVersion": "bootstrap.cluster.x-k8s.io/v1beta1",
        "kind": "KubeadmConfig",
        "metadata": {"name": "worker-0"},
        "spec": {
            "joinConfiguration": {
                "discovery": {"bootstrapToken": {
                    "apiServerEndpoint": "api.example.net:6443",
                    "caCertHashes": [format!("sha256:{:064}", 0)],
                    "token": "abcdef.0123456789abcdef",
                }},
                "nodeRegistration": {
                    "name": "{{ ds.meta_data.local_hostname }}",
                    "kubeletExtraArgs": {"cloud-provider": "external"},
                },
            },
            "files": Vec::from_iter((0..entries).map(file)),
            "preKubeadmCommands": Vec::from_iter((0..entries).map(|n| format!("prepare {n}"))),
        },
    })
}

pub(crate) fn run(criterion: &mut Criterion) {
    let facts = Facts::new("demo", "v1.34.0".parse().unwrap());
    let mut options = Options::new(Role::Worker);
    options.kubernetes_version.clone_from(&facts.kubernetes_version);
    let options = ReadOptions::new().kubeadm(options);
    let mut group = criterion.benchmark_group("kubeadm");
    for entries in [10, 100, 1000] {
        let text = serde_yaml::to_string(&worker(entries)).unwrap();
        let config: KubeadmConfig = serde_json::from_value(worker(entries)).unwrap();
        for os in [Os::FLATCAR, Os::UBUNTU] {
            let id = |job| BenchmarkId::new(format!("{job}-{}", os.name), entries);
            let target = Target::for_os(os.clone());
            group.bench_function(id("object"), |run| {
                run.iter(|| bootstrap(&config, Role::Worker, &facts, &target, "").secret.unwrap())
            });
            group.bench_function(id("manifest"), |run| {
                run.iter(|| {
                    Input::read(text.as_bytes(), &options).unwrap().render(&target).unwrap()
                })
            });
        }
    }
}
