//! How a node finds and trusts its cluster.

use std::collections::BTreeMap;

use super::record::settings;
use super::{Duration, Sensitive};

settings! {
    /// How a node finds and trusts its cluster: by a token, unless a file is given.
    pub struct Discovery {
        /// By a token.
        bootstrap_token: TokenDiscovery,
        /// By a kubeconfig.
        file: Option<FileDiscovery>,
        /// The token with which the kubelet asks for its certificate, if that is another.
        tls_bootstrap_token: Sensitive,
    } formerly {
        timeout: Duration,
    }

    /// Discovery by a token. What is empty is taken from the cluster's facts.
    pub struct TokenDiscovery {
        /// The token.
        token: Sensitive,
        /// The API server, as `HOST:PORT`.
        api_server_endpoint: String,
        /// The CAs to trust, as `sha256:` and the hash of a public key.
        ca_cert_hashes: Vec<String>,
        /// Whether to trust any CA when no hash is known.
        #[serde(rename = "unsafeSkipCAVerification")]
        unsafe_skip_ca_verification: bool,
    }

    /// Discovery by a kubeconfig.
    pub struct FileDiscovery {
        /// The kubeconfig to write there. Without one, it must come from elsewhere.
        kube_config: Option<KubeConfig>,
    } required {
        /// Its path or URL.
        kube_config_path: String,
    }

    /// A kubeconfig with one cluster and one user.
    pub struct KubeConfig {
        /// The cluster.
        cluster: KubeConfigCluster,
    } required {
        /// The user.
        user: KubeConfigUser,
    }

    /// A kubeconfig's cluster.
    pub struct KubeConfigCluster {
        /// The API server's URL. If empty, it is made from the cluster's endpoint.
        server: String,
        /// The name to expect in its certificate.
        tls_server_name: String,
        /// Whether to trust any certificate.
        #[serde(rename = "insecureSkipTLSVerify")]
        insecure_skip_tls_verify: bool,
        /// The CA's PEM text, in base64. If empty, it is the cluster's.
        certificate_authority_data: String,
        /// A proxy to go through.
        #[serde(rename = "proxyURL")]
        proxy_url: Sensitive,
    }

    /// A kubeconfig's user: one of the two.
    pub struct KubeConfigUser {
        /// A plugin that is built into the client.
        auth_provider: Option<AuthProvider>,
        /// A program that prints credentials.
        exec: Option<AuthExec>,
    }

    /// A plugin that is built into the client.
    pub struct AuthProvider {
        /// Its settings.
        config: BTreeMap<String, Sensitive>,
    } required {
        /// Which.
        name: String,
    }

    /// A program that prints credentials.
    pub struct AuthExec {
        /// Its arguments.
        args: Vec<Sensitive>,
        /// Further variables.
        env: Vec<AuthExecEnv>,
        /// The version of what it prints: `client.authentication.k8s.io/v1` if empty.
        api_version: String,
        /// Whether it is told about the cluster.
        provide_cluster_info: bool,
    } required {
        /// The program.
        command: String,
    }

    /// A variable for a program that prints credentials.
    pub struct AuthExecEnv {} required {
        /// Its name.
        name: String,
        /// Its value.
        value: Sensitive,
    }
}
