//! The settings of the whole cluster. An empty field leaves kubeadm's default.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::record::settings;
use super::{Args, Duration, EnvVar};

settings! {
    /// The settings of the whole cluster. An empty field leaves kubeadm's default.
    pub struct ClusterConfiguration {
        /// The store.
        etcd: Etcd,
        /// The address that stands for all API servers. If empty, it is the Cluster's.
        control_plane_endpoint: String,
        /// The API server.
        api_server: ApiServer,
        /// The controller manager.
        controller_manager: Component,
        /// The scheduler.
        scheduler: Component,
        /// CoreDNS.
        dns: Dns,
        /// Where the certificates go: `/etc/kubernetes/pki` if empty.
        certificates_dir: String,
        /// Where images are pulled from.
        image_repository: String,
        /// kubeadm's own feature gates.
        feature_gates: BTreeMap<String, bool>,
        /// How long kubeadm's certificates last, at most 1,095. Kubernetes 1.31 or later.
        certificate_validity_period_days: Option<u32>,
        /// How long CAs last, at most 36,500. Kubernetes 1.31 or later.
        ca_certificate_validity_period_days: Option<u32>,
        /// The kind of new keys. Kubernetes 1.31 or later.
        encryption_algorithm: Option<EncryptionAlgorithm>,
        /// Up to v1beta1. It serves where the Cluster says nothing.
        networking: Networking,
        /// Up to v1beta1. It serves where the Machine has no version.
        kubernetes_version: String,
        /// Up to v1beta1. It serves where the Cluster's name is not known.
        cluster_name: String,
        /// Up to v1alpha3. No supported kubeadm has that image, so `true` is refused.
        use_hyper_kube_image: bool,
    } formerly {
        api_version: String,
        kind: String,
    }

    /// The API server.
    pub struct ApiServer {
        /// Further options.
        extra_args: Args,
        /// Further directories of the host.
        extra_volumes: Vec<HostPathMount>,
        /// Further variables. Kubernetes 1.31 or later.
        extra_envs: Vec<EnvVar>,
        /// Further names and addresses for its certificate.
        #[serde(rename = "certSANs")]
        cert_sans: Vec<String>,
    } formerly {
        timeout_for_control_plane: Duration,
    }

    /// The controller manager or the scheduler.
    pub struct Component {
        /// Further options.
        extra_args: Args,
        /// Further directories of the host.
        extra_volumes: Vec<HostPathMount>,
        /// Further variables. Kubernetes 1.31 or later.
        extra_envs: Vec<EnvVar>,
    }

    /// A path of the host that a static pod sees.
    pub struct HostPathMount {
        /// Whether the pod cannot write there.
        read_only: bool,
        /// What must be at the path, such as `DirectoryOrCreate`.
        path_type: String,
    } required {
        /// The volume's name.
        name: String,
        /// The path on the host.
        host_path: String,
        /// The path in the pod.
        mount_path: String,
    }

    /// The cluster's DNS server.
    pub struct Dns {
        /// Where its image is pulled from.
        image_repository: String,
        /// The image's version.
        image_tag: String,
        /// Up to v1alpha3. Anything but `CoreDNS` is refused.
        #[serde(rename = "type")]
        kind: String,
    }

    /// The store: one of the two.
    pub struct Etcd {
        /// One that runs on the control planes, which is the default.
        local: Option<LocalEtcd>,
        /// One that runs elsewhere.
        external: Option<ExternalEtcd>,
    }

    /// etcd on the control planes.
    pub struct LocalEtcd {
        /// Where its image is pulled from.
        image_repository: String,
        /// The image's version.
        image_tag: String,
        /// Where it keeps its data.
        data_dir: String,
        /// Further options.
        extra_args: Args,
        /// Further variables. Kubernetes 1.31 or later.
        extra_envs: Vec<EnvVar>,
        /// Further names for the certificate that clients see.
        #[serde(rename = "serverCertSANs")]
        server_cert_sans: Vec<String>,
        /// Further names for the certificate that members see.
        #[serde(rename = "peerCertSANs")]
        peer_cert_sans: Vec<String>,
    }

    /// etcd outside the cluster.
    pub struct ExternalEtcd {} required {
        /// The members' URLs.
        endpoints: Vec<String>,
        /// Where the certificate of the Secret `CLUSTER-etcd` goes.
        ca_file: String,
        /// Where the certificate of the Secret `CLUSTER-apiserver-etcd-client` goes.
        cert_file: String,
        /// Where that Secret's key goes.
        key_file: String,
    }

    /// The cluster's addresses and names.
    pub struct Networking {
        /// The ranges for Services, with commas between them.
        service_subnet: String,
        /// The ranges for Pods, with commas between them.
        pod_subnet: String,
        /// The domain of Services.
        dns_domain: String,
    }
}

/// A kind of key, with its size.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum EncryptionAlgorithm {
    /// ECDSA on the curve P-256.
    #[serde(rename = "ECDSA-P256")]
    EcdsaP256,
    /// ECDSA on the curve P-384.
    #[serde(rename = "ECDSA-P384")]
    EcdsaP384,
    /// RSA with 2,048 bits.
    #[serde(rename = "RSA-2048")]
    Rsa2048,
    /// RSA with 3,072 bits.
    #[serde(rename = "RSA-3072")]
    Rsa3072,
    /// RSA with 4,096 bits.
    #[serde(rename = "RSA-4096")]
    Rsa4096,
}
