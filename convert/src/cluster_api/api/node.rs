//! The settings of one node.

use serde::{Deserialize, Serialize};

use super::record::settings;
use super::{Args, Discovery, Duration, Sensitive};

settings! {
    /// The settings of the first control plane. An empty field leaves kubeadm's default.
    pub struct InitConfiguration {
        /// Tokens to create.
        bootstrap_tokens: Vec<BootstrapToken>,
        /// How the node registers.
        node_registration: NodeRegistration,
        /// Where its API server listens.
        #[serde(rename = "localAPIEndpoint")]
        local_api_endpoint: ApiEndpoint,
        /// Phases that kubeadm leaves out.
        skip_phases: Vec<String>,
        /// Changes to what kubeadm generates.
        patches: Patches,
        /// How long kubeadm waits.
        timeouts: Timeouts,
    } formerly {
        api_version: String,
        kind: String,
    }

    /// The settings of a node that joins. An empty field leaves kubeadm's default.
    pub struct JoinConfiguration {
        /// How the node registers.
        node_registration: NodeRegistration,
        /// Where kubeadm keeps the cluster's CA certificate.
        ca_cert_path: String,
        /// How the node finds and trusts the cluster.
        discovery: Discovery,
        /// Present if the node is a control plane.
        control_plane: Option<JoinControlPlane>,
        /// Phases that kubeadm leaves out.
        skip_phases: Vec<String>,
        /// Changes to what kubeadm generates.
        patches: Patches,
        /// How long kubeadm waits.
        timeouts: Timeouts,
    } formerly {
        api_version: String,
        kind: String,
    }

    /// The settings of a control plane that joins.
    pub struct JoinControlPlane {
        /// Where its API server listens.
        #[serde(rename = "localAPIEndpoint")]
        local_api_endpoint: ApiEndpoint,
    }

    /// Where one API server listens.
    pub struct ApiEndpoint {
        /// The IP address that it announces.
        advertise_address: String,
        /// Its port: 6443 if 0.
        bind_port: u16,
    }

    /// How a node registers.
    pub struct NodeRegistration {
        /// The Node's name: the hostname if empty.
        name: String,
        /// The container runtime's socket.
        cri_socket: String,
        /// The Node's taints. Without a list, a control plane gets kubeadm's own.
        taints: Option<Vec<Taint>>,
        /// Further options for the kubelet.
        kubelet_extra_args: Args,
        /// Checks whose failure is only a warning.
        ignore_preflight_errors: Vec<String>,
        /// When kubeadm pulls images.
        image_pull_policy: Option<PullPolicy>,
        /// Whether it pulls one at a time. Kubernetes 1.31 or later.
        image_pull_serial: Option<bool>,
    }

    /// A mark that keeps pods off a node.
    pub struct Taint {
        /// Its value.
        value: String,
        /// When it was added, in RFC 3339's form.
        time_added: String,
    } required {
        /// Its name.
        key: String,
        /// `NoSchedule`, `PreferNoSchedule` or `NoExecute`.
        effect: String,
    }

    /// A token that lets nodes join.
    pub struct BootstrapToken {
        /// What it is for.
        description: String,
        /// How long it lasts; 0 is for ever.
        ttl_seconds: Option<u32>,
        /// When it ends, in RFC 3339's form.
        expires: String,
        /// `signing`, `authentication` or both.
        usages: Vec<String>,
        /// The groups that its holder is in.
        groups: Vec<String>,
    } required {
        /// The token, such as `abcdef.0123456789abcdef`.
        token: Sensitive,
    } formerly {
        ttl: Duration,
    }

    /// Changes to what kubeadm generates.
    pub struct Patches {
        /// The directory of the patch files.
        directory: String,
    }

    /// How long kubeadm waits. All but the first two need Kubernetes 1.31 or later.
    pub struct Timeouts {
        /// For the control plane's components. Up to v1beta1: `apiServer.timeoutForControlPlane`.
        control_plane_component_health_check_seconds: Option<u32>,
        /// For the kubelet's certificate. Up to v1beta1: `discovery.timeout`.
        tls_bootstrap_seconds: Option<u32>,
        /// For the kubelet.
        kubelet_health_check_seconds: Option<u32>,
        /// For a call to the API server.
        #[serde(rename = "kubernetesAPICallSeconds")]
        kubernetes_api_call_seconds: Option<u32>,
        /// For a call to etcd.
        #[serde(rename = "etcdAPICallSeconds")]
        etcd_api_call_seconds: Option<u32>,
        /// For the cluster to prove who it is.
        discovery_seconds: Option<u32>,
    }
}

/// When kubeadm pulls an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum PullPolicy {
    /// Even if the node has it.
    Always,
    /// Unless the node has it.
    IfNotPresent,
    /// Not at all.
    Never,
}
