//! kubeadm's own configuration, as v1beta3 or v1beta4.
//!
//! Both differ from Cluster API's v1beta2 in only a few fields, so each document is a section of
//! the spec as JSON, with those fields changed.

use bootstrap_document::{Finding, Findings, Path, Segment, code, path};
use serde::Serialize;
use serde_json::{Map, Value, json};

use super::KubernetesVersion;
use super::api::{
    ClusterConfiguration, Duration, InitConfiguration, JoinConfiguration, KubeConfig,
};

/// Fields that came with v1beta4, wherever they stand.
const SINCE_V1BETA4: [&str; 9] = [
    "extraEnvs",
    "imagePullSerial",
    "encryptionAlgorithm",
    "certificateValidityPeriodDays",
    "caCertificateValidityPeriodDays",
    "kubeletHealthCheckSeconds",
    "kubernetesAPICallSeconds",
    "etcdAPICallSeconds",
    "discoverySeconds",
];

/// A version of kubeadm's configuration.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Schema {
    V1Beta3,
    V1Beta4,
}

/// One YAML document, and the path of the spec's section that it was made from.
pub(super) type Section = (Path, Value);

impl Schema {
    pub(super) fn of(version: &KubernetesVersion) -> Option<Self> {
        match (version.is_before(1, 22), version.is_before(1, 31)) {
            (true, _) => None,
            (_, true) => Some(Self::V1Beta3),
            _ => Some(Self::V1Beta4),
        }
    }

    pub(super) fn init(
        self,
        cluster: &ClusterConfiguration,
        init: &InitConfiguration,
        findings: &mut Findings,
    ) -> Vec<Section> {
        let (cluster_at, mut cluster) = self.section("clusterConfiguration", cluster, findings);
        let (init_at, mut init) = self.section("initConfiguration", init, findings);
        // In v1beta3, only a join waits for its certificate.
        if let Some(wait) = self.take_timeouts(&mut init, "controlPlaneComponentHealthCheck") {
            cluster["apiServer"]["timeoutForControlPlane"] = wait;
        }
        vec![(cluster_at, cluster), (init_at, init)]
    }

    pub(super) fn join(self, join: &JoinConfiguration, findings: &mut Findings) -> Vec<Section> {
        let (at, mut join) = self.section("joinConfiguration", join, findings);
        // In v1beta3, a control plane that joins reads its other timeout from the cluster.
        if let Some(wait) = self.take_timeouts(&mut join, "tlsBootstrap") {
            join["discovery"]["timeout"] = wait;
        }
        vec![(at, join)]
    }

    /// v1beta3 has no `timeouts`, so this removes them there, and gives the one that has another place.
    fn take_timeouts(self, section: &mut Value, kept: &str) -> Option<Value> {
        let fields = section.as_object_mut().filter(|_| self == Self::V1Beta3)?;
        fields.remove("timeouts")?.get_mut(kept).map(Value::take)
    }

    fn section(self, key: &'static str, from: &impl Serialize, findings: &mut Findings) -> Section {
        let mut value = json!(from);
        self.adapt(&mut value, &mut vec![key.into()], findings);
        let version = if self == Self::V1Beta3 { "v1beta3" } else { "v1beta4" };
        value["apiVersion"] = format!("kubeadm.k8s.io/{version}").into();
        value["kind"] = (key[..1].to_uppercase() + &key[1..]).into();
        (path![key], value)
    }

    fn adapt(self, value: &mut Value, at: &mut Vec<Segment>, findings: &mut Findings) {
        if let Value::Array(items) = value {
            for (index, item) in items.iter_mut().enumerate() {
                at.push(index.into());
                self.adapt(item, at, findings);
                at.pop();
            }
        }
        let Value::Object(fields) = value else { return };
        for (key, mut value) in std::mem::take(fields) {
            at.push(key.clone().into());
            if self == Self::V1Beta3 && SINCE_V1BETA4.contains(&key.as_str()) {
                let message = "kubeadm has this setting only from Kubernetes 1.31";
                let finding = Finding::error(code::UNSUPPORTED, Path::root().concat(at), message);
                findings.push(finding.help("leave it out"));
            } else if let Some((name, duration)) = as_duration(&key, &value) {
                fields.insert(name.into(), duration.to_string().into());
            } else if self == Self::V1Beta3 && key.ends_with("xtraArgs") {
                fields.insert(key, as_mapping(&value));
            } else {
                // The keys in `featureGates` are the author's own, and no fields.
                if key != "featureGates" {
                    self.adapt(&mut value, at, findings);
                }
                fields.insert(key, value);
            }
            at.pop();
        }
    }
}

/// kubeadm has durations where Cluster API has numbers, with the unit in the field's name.
fn as_duration<'k>(key: &'k str, value: &Value) -> Option<(&'k str, Duration)> {
    [("Seconds", 1), ("Days", 86_400)].into_iter().find_map(|(unit, seconds)| {
        Some((key.strip_suffix(unit)?, Duration(value.as_u64()? * seconds)))
    })
}

fn as_mapping(args: &Value) -> Value {
    let entry = |arg: &Value| Some((arg["name"].as_str()?.to_string(), arg["value"].clone()));
    args.as_array().into_iter().flatten().filter_map(entry).collect()
}

/// Refuses what only kubeadm before 1.22 had, and clears the fields.
pub(super) fn drop_retired(cluster: &mut ClusterConfiguration, findings: &mut Findings) {
    let mut refuse = |at| {
        findings.push(Finding::error(code::UNSUPPORTED, at, "kubeadm no longer has this setting"));
    };
    if !["", "CoreDNS"].contains(&std::mem::take(&mut cluster.dns.kind).as_str()) {
        refuse(path!["clusterConfiguration", "dns", "type"]);
    }
    if std::mem::take(&mut cluster.use_hyper_kube_image) {
        refuse(path!["clusterConfiguration", "useHyperKubeImage"]);
    }
}

/// The file through which a node finds its cluster.
pub(super) fn kubeconfig(config: &KubeConfig) -> Value {
    let cluster = &config.cluster;
    let fields = [
        ("certificate-authority-data", json!(cluster.certificate_authority_data)),
        ("insecure-skip-tls-verify", json!(cluster.insecure_skip_tls_verify)),
        ("proxy-url", json!(cluster.proxy_url)),
        ("server", json!(cluster.server)),
        ("tls-server-name", json!(cluster.tls_server_name)),
    ];
    let given = fields.into_iter().filter(|(_, value)| value != "" && value != false);
    let cluster: Map<_, _> = given.map(|(key, value)| (key.into(), value)).collect();
    let mut user = json!({});
    if let Some(provider) = &config.user.auth_provider {
        user["auth-provider"] = json!(provider);
    }
    if let Some(exec) = &config.user.exec {
        user["exec"] = json!(exec);
        user["exec"]["interactiveMode"] = "Never".into();
        if exec.api_version.is_empty() {
            user["exec"]["apiVersion"] = "client.authentication.k8s.io/v1".into();
        }
    }
    json!({
        "apiVersion": "v1",
        "kind": "Config",
        "clusters": [{"name": "default", "cluster": cluster}],
        "users": [{"name": "default", "user": user}],
        "contexts": [{"name": "default", "context": {"cluster": "default", "user": "default"}}],
        "current-context": "default",
    })
}
