//! A role's kubeadm configuration, completed from the cluster's facts.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use bootstrap_document::{Finding, Path, Setting, code, path};

use super::Converter;
use crate::cluster_api::api::{
    ClusterConfiguration, JoinConfiguration, KubeConfigCluster, Taint, TokenDiscovery,
};
use crate::cluster_api::certificates::{CERTIFICATE, secret_name};
use crate::cluster_api::config_file::{self, Schema};
use crate::cluster_api::{CaCertHash, Endpoint, KubernetesVersion, Role};

/// Keeps pods off a worker until Cluster API has given the Node its labels.
const UNINITIALIZED: &str = "node.cluster.x-k8s.io/uninitialized";

impl Converter<'_> {
    /// The machine's version of Kubernetes, if it is known and supported.
    pub(super) fn version(&mut self) -> Option<KubernetesVersion> {
        let own = || self.spec.cluster_configuration.as_ref()?.kubernetes_version.parse().ok();
        let (code, message) = match self.facts.kubernetes_version.clone().or_else(own) {
            Some(version) if Schema::of(&version).is_some() => return Some(version),
            Some(old) => {
                let message = format!("Kubernetes {old} is older than v1.22, the oldest supported");
                (code::UNSUPPORTED, message)
            }
            None => (code::NEEDS_VERSION, "no Kubernetes version is given".into()),
        };
        let finding = Finding::error(code, Path::root(), message).help("give the version");
        self.findings.push(finding.setting(Setting::KubernetesVersion));
        None
    }

    pub(super) fn cluster(&mut self, version: Option<KubernetesVersion>) -> ClusterConfiguration {
        let facts = self.facts;
        let mut cluster = self.spec.cluster_configuration.clone().unwrap_or_default();
        config_file::drop_retired(&mut cluster, self.findings);
        cluster.kubernetes_version = version.map(|it| it.to_string()).unwrap_or_default();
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
        cluster
    }

    pub(super) fn join(&mut self) -> JoinConfiguration {
        let mut join = self.spec.join_configuration.clone().unwrap_or_default();
        self.apply_role(&mut join);
        let discovery = &mut join.discovery;
        match discovery.file.as_mut().map(|file| &mut file.kube_config) {
            Some(Some(kubeconfig)) => self.complete_kubeconfig(&mut kubeconfig.cluster),
            Some(None) => {}
            None => self.complete_token(&mut discovery.bootstrap_token),
        }
        if discovery.file.is_some() && discovery.bootstrap_token != Default::default() {
            let message = "kubeadm finds the cluster either by `file` or by `bootstrapToken`";
            self.error(code::CONTRADICTION, path!["joinConfiguration", "discovery"], message);
        }
        join
    }

    fn apply_role(&mut self, join: &mut JoinConfiguration) {
        if self.role == Role::ControlPlane {
            join.control_plane.get_or_insert_default();
            return;
        }
        if join.control_plane.is_some() {
            let at = path!["joinConfiguration", "controlPlane"];
            let finding =
                Finding::error(code::CONTRADICTION, at, "a worker is not a control plane")
                    .help("leave this out, or choose the role `control-plane`");
            self.findings.push(finding.setting(Setting::Role));
        }
        let taint =
            Taint { key: UNINITIALIZED.into(), effect: "NoSchedule".into(), ..Taint::default() };
        let taints = join.node_registration.taints.get_or_insert_default();
        if !taints.iter().any(|other| other.key == taint.key && other.effect == taint.effect) {
            taints.push(taint);
        }
    }

    fn needs(&mut self, code: &'static str, what: &str, help: &str, setting: Option<Setting>) {
        let at = path!["joinConfiguration", "discovery"];
        let finding = Finding::error(code, at, format!("a join needs {what}"));
        self.findings.push(finding.help(help.to_owned()).setting(setting));
    }

    fn endpoint(&mut self) -> String {
        let own = self.spec.cluster_configuration.as_ref().map(|it| &*it.control_plane_endpoint);
        let endpoint = self.facts.endpoint.as_deref().or(own).unwrap_or_default();
        if endpoint.is_empty() {
            let help = "give a Cluster with a `controlPlaneEndpoint`, or give `HOST:PORT`";
            self.needs(
                code::NEEDS_ENDPOINT,
                "the API server's endpoint",
                help,
                Some(Setting::Endpoint),
            );
        }
        // An invalid endpoint may hold a placeholder that a command fills in.
        Endpoint::with_default_port(endpoint).map_or(endpoint.into(), String::from)
    }

    fn complete_token(&mut self, discovery: &mut TokenDiscovery) {
        if discovery.api_server_endpoint.is_empty() {
            discovery.api_server_endpoint = self.endpoint();
        }
        if discovery.token.is_empty() {
            match &self.facts.token {
                Some(token) => discovery.token = token.as_str().into(),
                None => self.needs(
                    code::NEEDS_TOKEN,
                    "a bootstrap token",
                    "give one",
                    Some(Setting::Token),
                ),
            }
        }
        // An empty variable in a template leaves an empty hash.
        discovery.ca_cert_hashes.retain(|hash| !hash.is_empty());
        if !discovery.ca_cert_hashes.is_empty() {
            return;
        }
        let secret = secret_name(&self.facts.cluster_name, "ca");
        let hashes = match &self.facts.ca_cert_hashes[..] {
            [] if self.facts.secrets.contains(&secret) => {
                let pem = self.facts.secrets.get(&secret, CERTIFICATE).unwrap_or_default();
                CaCertHash::of_certificates(pem).unwrap_or_else(|error| {
                    let message = format!("in `{CERTIFICATE}` of the Secret `{secret}`: {error}");
                    self.error(code::INVALID_CERTIFICATE, Path::root(), message);
                    Vec::new()
                })
            }
            [] if !discovery.unsafe_skip_ca_verification => {
                let help = format!("give the Secret `{secret}`, or give the CA's hash");
                return self.needs(
                    code::NEEDS_CA,
                    "a way to trust the cluster's CA",
                    &help,
                    Some(Setting::CaCertHashes),
                );
            }
            given => given.to_vec(),
        };
        discovery.ca_cert_hashes = hashes.into_iter().map(String::from).collect();
    }

    fn complete_kubeconfig(&mut self, cluster: &mut KubeConfigCluster) {
        if cluster.server.is_empty() {
            cluster.server = format!("https://{}", self.endpoint());
        }
        // A client refuses a CA that it is told not to use.
        if cluster.certificate_authority_data.is_empty() && !cluster.insecure_skip_tls_verify {
            let secret = secret_name(&self.facts.cluster_name, "ca");
            let pem = self.facts.secrets.get(&secret, CERTIFICATE).unwrap_or_default();
            cluster.certificate_authority_data = STANDARD.encode(pem);
            if pem.is_empty() {
                let help = format!("give the Secret `{secret}`");
                self.needs(code::NEEDS_CA, "the CA's certificate", &help, None);
            }
        }
    }
}
