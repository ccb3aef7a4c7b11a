//! A file of values, and then Cluster API's manifests and their patches.
#![no_main]

use bootstrap_convert::kubeadm::{Options, Role};
use bootstrap_convert::{Format, ReadOptions, Source, Values};
use firstboot_fuzz::{check_reading, check_refusal, files, layers};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut files = files(bytes);
    let values = Values::new().read(&Source::new("values", files.next().unwrap_or_default()));
    let Ok(values) = values.inspect_err(check_refusal) else { return };
    let mut kubeadm = Options::default();
    let roles = [Role::Init, Role::ControlPlane, Role::Worker, Role::None];
    kubeadm.role = roles.get(bytes.len() / 3 % 5).copied();
    kubeadm.kubernetes_version = ["v1.29.0", "v1.34.1"][bytes.len() % 2].parse().ok();
    kubeadm.endpoint = "api.example.net:6443".parse().ok();
    kubeadm.token = "abcdef.0123456789abcdef".parse().ok();
    kubeadm.ca_cert_hashes.extend(format!("sha256:{}", "0".repeat(64)).parse().ok());
    let options = ReadOptions::new().format(Format::Kubernetes).values(values).kubeadm(kubeadm);
    check_reading(&layers(files), &options, bytes.len());
});
