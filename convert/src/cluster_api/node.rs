//! A role's kubeadm configuration, completed from the cluster's facts.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use bootstrap_document::{Finding, Findings, Path, code, path};

use super::api::{
    ClusterConfiguration, JoinConfiguration, KubeConfig, KubeadmConfigSpec, Taint, TokenDiscovery,
};
use super::certificates::{CERTIFICATE, secret_name};
use super::config_file::{self, Schema, Section};
use super::{CaCertHash, Endpoint, Facts, KubernetesVersion, Role};

/// Keeps pods off a worker until Cluster API has given the Node its labels.
const UNINITIALIZED: &str = "node.cluster.x-k8s.io/uninitialized";

/// What kubeadm reads.
#[derive(Default)]
pub(super) struct Configuration {
    pub(super) documents: Vec<Section>,
    /// The path and content of the kubeconfig for discovery.
    pub(super) kubeconfig: Option<(String, serde_json::Value)>,
}

pub(super) fn configuration(
    spec: &KubeadmConfigSpec,
    role: Role,
    facts: &Facts,
    findings: &mut Findings,
) -> Configuration {
    let version = version(spec, facts, findings);
    // Without a version, the rest is still checked.
    let schema = version.as_ref().and_then(Schema::of).unwrap_or(Schema::V1Beta4);
    if role == Role::Init {
        let mut cluster = spec.cluster_configuration.clone().unwrap_or_default();
        config_file::drop_retired(&mut cluster, findings);
        cluster.kubernetes_version = version.map(|it| it.to_string()).unwrap_or_default();
        complete_cluster(&mut cluster, facts);
        let init = spec.init_configuration.clone().unwrap_or_default();
        return Configuration {
            documents: schema.init(&cluster, &init, findings),
            kubeconfig: None,
        };
    }
    let mut join = spec.join_configuration.clone().unwrap_or_default();
    take_role(&mut join, role, findings);
    let own_endpoint = spec.cluster_configuration.as_ref().map(|it| &*it.control_plane_endpoint);
    let endpoint = facts.endpoint.as_deref().or(own_endpoint).unwrap_or_default();
    let mut discovery = Discovery { facts, endpoint, findings };
    let kubeconfig = match &mut join.discovery.file {
        Some(file) => file.kube_config.take().map(|mut config| {
            discovery.by_kubeconfig(&mut config);
            (file.kube_config_path.clone(), config_file::kubeconfig(&config))
        }),
        None => {
            discovery.by_token(&mut join.discovery.bootstrap_token);
            None
        }
    };
    if join.discovery.file.is_some() && join.discovery.bootstrap_token != Default::default() {
        let message = "kubeadm finds the cluster either by `file` or by `bootstrapToken`";
        findings.push(Finding::error(code::CONTRADICTION, discovery_path(), message));
    }
    Configuration { documents: schema.join(&join, findings), kubeconfig }
}

fn discovery_path() -> Path {
    path!["joinConfiguration", "discovery"]
}

fn version(
    spec: &KubeadmConfigSpec,
    facts: &Facts,
    findings: &mut Findings,
) -> Option<KubernetesVersion> {
    let own = || spec.cluster_configuration.as_ref()?.kubernetes_version.parse().ok();
    let version = facts.kubernetes_version.clone().or_else(own);
    let refusal = match &version {
        Some(known) if Schema::of(known).is_some() => return version,
        Some(old) => {
            let message = format!("Kubernetes {old} is older than v1.22, the oldest supported");
            Finding::error(code::UNSUPPORTED, Path::root(), message)
        }
        None => Finding::error(code::NEEDS_VERSION, Path::root(), "no Kubernetes version is given"),
    };
    findings.push(refusal.help("give `--kubernetes-version`"));
    None
}

fn complete_cluster(cluster: &mut ClusterConfiguration, facts: &Facts) {
    if cluster.control_plane_endpoint.is_empty() {
        cluster.control_plane_endpoint = facts.endpoint.as_deref().unwrap_or_default().into();
    }
    for (field, fact) in [
        (&mut cluster.cluster_name, facts.cluster_name.clone()),
        (&mut cluster.networking.pod_subnet, facts.pod_cidrs.join(",")),
        (&mut cluster.networking.service_subnet, facts.service_cidrs.join(",")),
        (&mut cluster.networking.dns_domain, facts.service_domain.clone()),
    ] {
        if !fact.is_empty() {
            *field = fact;
        }
    }
}

fn take_role(join: &mut JoinConfiguration, role: Role, findings: &mut Findings) {
    if role == Role::ControlPlane {
        join.control_plane.get_or_insert_default();
        return;
    }
    if join.control_plane.is_some() {
        let at = path!["joinConfiguration", "controlPlane"];
        let finding = Finding::error(code::CONTRADICTION, at, "a worker is not a control plane");
        findings.push(finding.help("leave this out, or give `--role control-plane`"));
    }
    let taint =
        Taint { key: UNINITIALIZED.into(), effect: "NoSchedule".into(), ..Taint::default() };
    let taints = join.node_registration.taints.get_or_insert_default();
    if !taints.iter().any(|other| other.key == taint.key && other.effect == taint.effect) {
        taints.push(taint);
    }
}

struct Discovery<'d> {
    facts: &'d Facts,
    endpoint: &'d str,
    findings: &'d mut Findings,
}

impl Discovery<'_> {
    fn needs(&mut self, code: &'static str, what: &str, help: impl Into<String>) {
        let finding = Finding::error(code, discovery_path(), format!("a join needs {what}"));
        self.findings.push(finding.help(help.into()));
    }

    fn endpoint(&mut self) -> String {
        if self.endpoint.is_empty() {
            let help = "give `--endpoint HOST:PORT`, or a Cluster with a `controlPlaneEndpoint`";
            self.needs(code::NEEDS_ENDPOINT, "the API server's endpoint", help);
        }
        // It may hold a placeholder that a command fills in.
        Endpoint::with_default_port(self.endpoint).map_or(self.endpoint.into(), String::from)
    }

    fn ca_secret(&self) -> String {
        secret_name(&self.facts.cluster_name, "ca")
    }

    fn by_token(&mut self, discovery: &mut TokenDiscovery) {
        if discovery.api_server_endpoint.is_empty() {
            discovery.api_server_endpoint = self.endpoint();
        }
        if discovery.token.is_empty() {
            match &self.facts.token {
                Some(token) => discovery.token = token.as_str().into(),
                None => self.needs(code::NEEDS_TOKEN, "a bootstrap token", "give `--token`"),
            }
        }
        // An empty variable in a template leaves an empty hash.
        discovery.ca_cert_hashes.retain(|hash| !hash.is_empty());
        if !discovery.ca_cert_hashes.is_empty() {
            return;
        }
        let secret = self.ca_secret();
        let hashes = match &self.facts.ca_cert_hashes[..] {
            [] if self.facts.secrets.contains(&secret) => {
                let pem = self.facts.secrets.get(&secret, CERTIFICATE).unwrap_or_default();
                CaCertHash::of_certificates(pem).unwrap_or_else(|error| {
                    let message = format!("in `{CERTIFICATE}` of the Secret `{secret}`: {error}");
                    self.findings.push(Finding::error(
                        code::INVALID_CERTIFICATE,
                        Path::root(),
                        message,
                    ));
                    Vec::new()
                })
            }
            [] if !discovery.unsafe_skip_ca_verification => {
                let help = format!("give `--ca-cert-hash`, or the Secret `{secret}`");
                return self.needs(code::NEEDS_CA, "a way to trust the cluster's CA", help);
            }
            given => given.to_vec(),
        };
        discovery.ca_cert_hashes = hashes.into_iter().map(String::from).collect();
    }

    fn by_kubeconfig(&mut self, KubeConfig { cluster, .. }: &mut KubeConfig) {
        if cluster.server.is_empty() {
            cluster.server = format!("https://{}", self.endpoint());
        }
        // A client refuses a CA that it is told not to use.
        if cluster.certificate_authority_data.is_empty() && !cluster.insecure_skip_tls_verify {
            let secret = self.ca_secret();
            match self.facts.secrets.get(&secret, CERTIFICATE) {
                Ok(pem) if !pem.is_empty() => {
                    cluster.certificate_authority_data = STANDARD.encode(pem)
                }
                _ => {
                    self.needs(
                        code::NEEDS_CA,
                        "the CA's certificate",
                        format!("give the Secret `{secret}`"),
                    );
                }
            }
        }
    }
}
