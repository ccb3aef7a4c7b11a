//! What the caller knows about the cluster.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use bootstrap_document::{InvalidValue, checked_string};

/// What a machine needs to know about its cluster. All of it comes from the caller.
///
/// The endpoint, token and hashes fill in what the spec leaves empty, as they do in Cluster API.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Facts {
    /// The Cluster's name, which its certificates' Secrets start with.
    pub cluster_name: String,
    /// The Machine's version, which decides the form of kubeadm's configuration.
    pub kubernetes_version: Option<KubernetesVersion>,
    /// The control plane's version, for files with `contentFormat: Template`.
    pub control_plane_version: Option<KubernetesVersion>,
    /// The Cluster's `controlPlaneEndpoint`.
    pub endpoint: Option<Endpoint>,
    /// The Cluster's ranges for Pods.
    pub pod_cidrs: Vec<String>,
    /// The Cluster's ranges for Services.
    pub service_cidrs: Vec<String>,
    /// The Cluster's domain for Services.
    pub service_domain: String,
    /// The token that the caller has created for this machine to join with.
    pub token: Option<Token>,
    /// The CAs to trust. If there are none, they are derived from the Secret `CLUSTER-ca`.
    pub ca_cert_hashes: Vec<CaCertHash>,
    /// The Secrets that [`secret_names`](super::api::KubeadmConfigSpec::secret_names) lists.
    pub secrets: Secrets,
}

impl Facts {
    /// The facts of the cluster `name`, for a machine of this version.
    pub fn new(name: impl Into<String>, version: KubernetesVersion) -> Self {
        Self { cluster_name: name.into(), kubernetes_version: Some(version), ..Self::default() }
    }
}

/// The data of Secrets in one namespace. `Debug` shows only names and keys.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Secrets(BTreeMap<String, BTreeMap<String, Vec<u8>>>);

impl Secrets {
    /// Adds keys with their decoded values to the Secret `name`.
    pub fn insert<K: Into<String>, V: Into<Vec<u8>>>(
        &mut self,
        name: impl Into<String>,
        data: impl IntoIterator<Item = (K, V)>,
    ) {
        let data = data.into_iter().map(|(key, value)| (key.into(), value.into()));
        self.0.entry(name.into()).or_default().extend(data);
    }

    pub(super) fn contains(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    /// One value, or a message that says whether the Secret or the key is missing.
    pub(super) fn get(&self, name: &str, key: &str) -> Result<&[u8], String> {
        let shown = name.escape_debug();
        let data = self.0.get(name).ok_or_else(|| format!("the Secret `{shown}` is missing"))?;
        let missing = || format!("the Secret `{shown}` has no key `{}`", key.escape_debug());
        data.get(key).map(Vec::as_slice).ok_or_else(missing)
    }
}

impl fmt::Debug for Secrets {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.0.iter().map(|(name, data)| (name, data.keys()))).finish()
    }
}

/// A version of Kubernetes, such as `v1.34.0`. The `v` and the patch number may be left out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KubernetesVersion {
    numbers: [u32; 3],
    /// A pre-release or build, with its `-` or `+`.
    suffix: String,
}

impl KubernetesVersion {
    pub(super) fn is_before(&self, major: u32, minor: u32) -> bool {
        self.numbers < [major, minor, 0]
    }
}

impl FromStr for KubernetesVersion {
    type Err = InvalidValue;

    fn from_str(text: &str) -> Result<Self, InvalidValue> {
        let text = text.strip_prefix('v').unwrap_or(text);
        let (release, suffix) = text.split_at(text.find(['-', '+']).unwrap_or(text.len()));
        let is_plain = suffix.bytes().all(|it| it.is_ascii_alphanumeric() || b"-+.".contains(&it));
        let numbers: Result<Vec<u32>, _> = release.split('.').map(str::parse).collect();
        let numbers = match numbers.as_deref() {
            Ok(&[major, minor]) if is_plain => [major, minor, 0],
            Ok(&[major, minor, patch]) if is_plain => [major, minor, patch],
            _ => {
                return Err(InvalidValue::new("expected a version such as `v1.34.0`")
                    .of("Kubernetes version"));
            }
        };
        Ok(Self { numbers, suffix: suffix.into() })
    }
}

impl fmt::Display for KubernetesVersion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [major, minor, patch] = self.numbers;
        write!(f, "v{major}.{minor}.{patch}{}", self.suffix)
    }
}

checked_string! {
    /// Where an API server answers: `api.example.net:6443` or `[2001:db8::1]:6443`.
    pub struct Endpoint: endpoint;
}

checked_string! {
    /// A bootstrap token, such as `abcdef.0123456789abcdef`.
    pub secret struct Token: token;
}

checked_string! {
    /// `sha256:` and the hash of a CA's public key, in hexadecimal.
    pub struct CaCertHash as "CA certificate hash": ca_cert_hash;
}

impl Endpoint {
    /// The endpoint of a Cluster's `host` and `port`. An IPv6 address gets its brackets.
    pub fn from_parts(host: &str, port: u16) -> Result<Self, InvalidValue> {
        let is_bare_ipv6 = host.contains(':') && !host.starts_with('[');
        Self::new(if is_bare_ipv6 { format!("[{host}]:{port}") } else { format!("{host}:{port}") })
    }

    /// kubeadm's `controlPlaneEndpoint` may leave its port out, and discovery may not.
    pub(super) fn with_default_port(text: &str) -> Result<Self, InvalidValue> {
        Self::new(text).or_else(|_| Self::from_parts(text, 6443))
    }
}

fn endpoint(text: &str) -> Result<(), InvalidValue> {
    let is_name = |host: &str| {
        !host.is_empty() && host.bytes().all(|it| it.is_ascii_alphanumeric() || b"-.".contains(&it))
    };
    let is_valid = text.rsplit_once(':').is_some_and(|(host, port)| {
        port.parse::<std::num::NonZeroU16>().is_ok()
            && !port.starts_with('+')
            && (is_name(host) || text.parse::<std::net::SocketAddrV6>().is_ok())
    });
    InvalidValue::unless(is_valid, "expected `HOST:PORT`, with an IPv6 address in brackets")
}

fn token(text: &str) -> Result<(), InvalidValue> {
    let is_valid = text.split('.').map(str::len).eq([6, 16])
        && text.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'.'));
    InvalidValue::unless(is_valid, "expected 6 small letters or digits, a dot, and 16 more")
}

fn ca_cert_hash(text: &str) -> Result<(), InvalidValue> {
    let is_hash = |hex: &str| hex.len() == 64 && hex.bytes().all(|byte| byte.is_ascii_hexdigit());
    let is_valid = text.strip_prefix("sha256:").is_some_and(is_hash);
    InvalidValue::unless(is_valid, "expected `sha256:` and 64 hexadecimal digits")
}
