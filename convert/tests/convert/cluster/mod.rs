//! Real Kubernetes clusters, formed from our bootstrap data. `tests/rig/README.md` says what is real in them.
#![cfg(unix)]

mod provider;

use bootstrap_convert::Engine;
use bootstrap_convert::kubeadm::Role;
use serde_json::{Map, Value, json};
use testkit::cluster::{self, Node};
use testkit::rig;

use self::provider::Provider;

const CONTROL_PLANE: &str = include_str!("configs/control-plane.yaml");
const WORKER: &str = include_str!("configs/worker.yaml");
const IGNITION_WORKER: &str = include_str!("configs/ignition-worker.yaml");

/// kubeadm reads v1beta4 from the first release, and v1beta3 from the second.
const NEW: &str = "1.34.3";
const OLD: &str = "1.30.3";

#[test]
#[ignore = "needs the rig"]
fn workers_under_cloud_init_join_a_control_plane_under_ignition() {
    let mut cluster = Cluster::init(NEW, Engine::Ignition);
    cluster.join_and_reboot_workers(Engine::CloudInit);
}

#[test]
#[ignore = "needs the rig"]
fn workers_under_ignition_join_a_control_plane_under_cloud_init() {
    let mut cluster = Cluster::init(NEW, Engine::CloudInit);
    cluster.join_and_reboot_workers(Engine::Ignition);
}

#[test]
#[ignore = "needs the rig"]
fn slow_a_second_control_plane_joins_under_the_other_engine() {
    with_two_control_planes(NEW);
}

#[test]
#[ignore = "needs the rig"]
fn slow_kubernetes_1_30_forms_the_same_clusters() {
    with_two_control_planes(OLD);
}

fn with_two_control_planes(kubernetes: &'static str) {
    for (first, others) in
        [(Engine::Ignition, Engine::CloudInit), (Engine::CloudInit, Engine::Ignition)]
    {
        let mut cluster = Cluster::init(kubernetes, first);
        let mut second = cluster.provider.start(4, CONTROL_PLANE, Role::ControlPlane, others);
        cluster.expect_control_plane_joined(&mut second);
        cluster.join_and_reboot_workers(others);
    }
}

struct Cluster {
    first: Node,
    provider: Provider,
    kubernetes: &'static str,
}

impl Cluster {
    fn init(kubernetes: &'static str, engine: Engine) -> Self {
        let provider = Provider::new(kubernetes);
        let mut first = provider.start(1, CONTROL_PLANE, Role::Init, engine);
        let boot = first.wait_for_boot();
        expect_bootstrapped(&first, "init");
        let mut cluster = Self { first, provider, kubernetes };
        cluster.expect_certificates(&cluster.first);
        cluster.expect_ready(&boot, &control_plane(1));
        cluster.provider.create_token(&cluster.first);
        cluster
    }

    fn expect_control_plane_joined(&mut self, second: &mut Node) {
        let boot = second.wait_for_boot();
        expect_bootstrapped(second, "join");
        self.expect_certificates(second);
        self.expect_ready(&boot, &control_plane(4));
        // Its API server asks only its own etcd, which knows of the first Node only as a member of the same cluster.
        let server = cluster::address(4);
        let get = format!("kubectl --server https://{server}:6443 get node ip-1.mars.internal");
        second.wait_for("an API server that knows the first Node", |it| it.try_run(&get));
    }

    /// One worker's spec is written for each engine, since the two keep kubeadm from running again in different ways.
    fn join_and_reboot_workers(&mut self, engine: Engine) {
        let uninitialized = "node.cluster.x-k8s.io/uninitialized=:NoSchedule";
        let blue = json!({
            "name": "ip-2-worker",
            "labels": {"example.com/pool": "blue", "topology.kubernetes.io/zone": "mars-2a"},
            "taints": ["example.com/dedicated=db:NoSchedule", uninitialized],
            "providerID": "aws:///mars-2a/i-02",
        });
        let green = json!({
            "name": "green-0",
            "labels": {"example.com/pool": "green"},
            "taints": [uninitialized],
            "providerID": "example://green/0",
        });
        let mut workers = [
            (self.provider.start(2, WORKER, Role::Worker, engine), blue),
            (self.provider.start(3, IGNITION_WORKER, Role::Worker, engine), green),
        ];
        for (worker, asked) in &mut workers {
            let boot = worker.wait_for_boot();
            expect_bootstrapped(worker, "join");
            self.expect_ready(&boot, asked);

            let boot = worker.reboot();
            expect_one_run(worker, "join");
            expect_healthy(worker);
            self.expect_ready(&boot, asked);
        }
    }

    /// kubeadm took the provider's keys, and did not make its own.
    fn expect_certificates(&self, node: &Node) {
        let found =
            node.run("cd /etc/kubernetes/pki; cat ca.crt etcd/ca.crt front-proxy-ca.crt sa.pub");
        assert_eq!(found, self.provider.public_keys, "the public keys");
    }

    /// Waits until the kubelet of this boot reports Ready, and compares its Node with what was asked for.
    fn expect_ready(&mut self, boot: &str, asked: &Value) {
        let node = self.first.wait_for(&format!("a Ready Node for {}", asked["name"]), |first| {
            let list: Value =
                serde_json::from_str(&first.try_run("kubectl get nodes -o json")?).unwrap();
            let node = items(&list["items"]).find(|it| it["status"]["nodeInfo"]["bootID"] == boot);
            let node = node.ok_or(format!("no Node reports the boot {boot}"))?;
            let conditions = &node["status"]["conditions"];
            let is_ready =
                items(conditions).any(|it| it["type"] == "Ready" && it["status"] == "True");
            if is_ready { Ok(node.clone()) } else { Err(format!("{conditions:#}")) }
        });
        assert_eq!(&registration(&node), asked, "the Node");
        assert_eq!(node["status"]["nodeInfo"]["kubeletVersion"], format!("v{}", self.kubernetes));
    }
}

fn control_plane(number: u8) -> Value {
    json!({
        "name": format!("ip-{number}.mars.internal"),
        "labels": {
            "example.com/pool": "system",
            "topology.kubernetes.io/zone": format!("mars-{number}a"),
            "node-role.kubernetes.io/control-plane": "",
            "node.kubernetes.io/exclude-from-external-load-balancers": "",
        },
        "taints": ["example.com/reserved=:NoExecute"],
        "providerID": format!("aws:///mars-{number}a/i-0{number}"),
    })
}

/// A Node's name, labels, taints and provider ID, less every kubelet's own labels and the taints that follow conditions.
fn registration(node: &Value) -> Value {
    let mut labels: Map<_, _> = node["metadata"]["labels"].as_object().unwrap().clone();
    labels.retain(|key, _| !key.trim_start_matches("beta.").starts_with("kubernetes.io/"));
    let mut taints: Vec<_> = items(&node["spec"]["taints"])
        .map(|taint| {
            ["key", "value", "effect"].map(|field| taint[field].as_str().unwrap_or_default())
        })
        .map(|[key, value, effect]| format!("{key}={value}:{effect}"))
        .filter(|taint| !taint.starts_with("node.kubernetes.io/"))
        .collect();
    taints.sort();
    json!({"name": node["metadata"]["name"], "labels": labels, "taints": taints, "providerID": node["spec"]["providerID"]})
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn expect_bootstrapped(node: &Node, subcommand: &str) {
    assert_eq!(node.run("cat /run/cluster-api/bootstrap-success.complete"), "success\n");
    expect_one_run(node, subcommand);
    expect_healthy(node);
}

/// The image's kubeadm and the specs' commands write to one file, which lasts across boots.
fn expect_one_run(node: &Node, subcommand: &str) {
    let calls = node.run("cat /var/log/kubeadm-calls");
    assert_eq!(calls, format!("pre\n{subcommand}\npost\n"), "what has run");
}

/// No unit failed, and the engine neither failed nor warned.
fn expect_healthy(node: &Node) {
    assert_eq!(node.run("systemctl --failed --no-legend"), "", "the failed units");
    match node.engine {
        rig::Engine::CloudInit => _ = node.run("cloud-init status --long"),
        rig::Engine::Ignition => {
            let complaints =
                node.run("sed -En '/^(CRITICAL|ERROR|WARNING)/p' /run/rig/ignition.log");
            assert_eq!(complaints, "", "Ignition's complaints");
        }
    }
}
