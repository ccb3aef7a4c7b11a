//! The cluster's certificates: their Secrets, their files, and the hash that a joining node trusts.

use bootstrap_document::InvalidValue;
use der::asn1::AnyRef;
use der::{Decode, Reader, SliceReader, Tag};
use rustls_pki_types::CertificateDer;
use rustls_pki_types::pem::PemObject;
use sha2::{Digest, Sha256};

use super::CaCertHash;
use super::api::ClusterConfiguration;

pub(super) const CERTIFICATE: &str = "tls.crt";
const KEY: &str = "tls.key";

/// One file of a control plane, and where its content is kept.
pub(super) struct Certificate {
    /// The end of the Secret's name, as `ca` is in `CLUSTER-ca`.
    pub(super) purpose: &'static str,
    pub(super) key: &'static str,
    pub(super) path: String,
}

impl Certificate {
    pub(super) fn mode(&self) -> u32 {
        if self.key == KEY { 0o600 } else { 0o640 }
    }
}

pub(super) fn secret_name(cluster: &str, purpose: &str) -> String {
    format!("{}-{purpose}", if cluster.is_empty() { "CLUSTER" } else { cluster })
}

/// What every control plane gets, in Cluster API's order.
pub(super) fn of_control_plane(cluster: Option<&ClusterConfiguration>) -> Vec<Certificate> {
    let directory = cluster.map(|it| it.certificates_dir.as_str()).filter(|it| !it.is_empty());
    let within = |name| format!("{}/{name}", directory.unwrap_or("/etc/kubernetes/pki"));
    let external = cluster.and_then(|cluster| cluster.etcd.external.as_ref());
    let etcd = match external {
        Some(etcd) => [etcd.ca_file.clone(), String::new()],
        None => ["etcd/ca.crt", "etcd/ca.key"].map(within),
    };
    let client = external.map(|etcd| [etcd.cert_file.clone(), etcd.key_file.clone()]);
    let pairs = [
        ("ca", ["ca.crt", "ca.key"].map(within)),
        ("etcd", etcd),
        ("proxy", ["front-proxy-ca.crt", "front-proxy-ca.key"].map(within)),
        ("sa", ["sa.pub", "sa.key"].map(within)),
        ("apiserver-etcd-client", client.unwrap_or_default()),
    ];
    let files = pairs.into_iter().flat_map(|(purpose, [public, private])| {
        [(CERTIFICATE, public), (KEY, private)].map(|(key, path)| Certificate {
            purpose,
            key,
            path,
        })
    });
    files.filter(|file| !file.path.is_empty()).collect()
}

impl CaCertHash {
    /// The hash of each certificate in a PEM text, as `kubeadm join` checks it.
    ///
    /// # Errors
    ///
    /// If the text has no certificate, or a damaged one.
    pub fn of_certificates(pem: &[u8]) -> Result<Vec<Self>, InvalidValue> {
        let invalid = || InvalidValue::new("expected X.509 certificates in PEM's form");
        let hash = |certificate: Result<CertificateDer<'_>, _>| {
            let certificate = certificate.map_err(|_| invalid())?;
            let digest = Sha256::digest(public_key_info(&certificate).map_err(|_| invalid())?);
            let hex: String = digest.iter().map(|byte| format!("{byte:02x}")).collect();
            Self::new(format!("sha256:{hex}"))
        };
        let pem = pem.strip_prefix("\u{feff}".as_bytes()).unwrap_or(pem);
        let hashes =
            CertificateDer::pem_slice_iter(pem).map(hash).collect::<Result<Vec<_>, _>>()?;
        if hashes.is_empty() { Err(invalid()) } else { Ok(hashes) }
    }
}

/// The SubjectPublicKeyInfo as it is written, which is what gets hashed.
fn public_key_info(certificate: &[u8]) -> der::Result<&[u8]> {
    let mut parts = SliceReader::new(AnyRef::from_der(certificate)?.value())?;
    let mut signed = SliceReader::new(AnyRef::decode(&mut parts)?.value())?;
    let has_version = Tag::peek(&signed)?.is_context_specific();
    // The serial number, the signature's algorithm, the issuer, the validity and the subject.
    for _ in 0..5 + usize::from(has_version) {
        signed.tlv_bytes()?;
    }
    Tag::peek(&signed)?.assert_eq(Tag::Sequence)?;
    signed.tlv_bytes()
}
