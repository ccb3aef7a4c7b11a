use std::process::Command;

use crate::{PROGRAM, firstboot};

const WORKER: &str = "apiVersion: bootstrap.cluster.x-k8s.io/v1beta2\nkind: KubeadmConfig\nspec: {joinConfiguration: {}}\n";
const TOKEN: &str = "abcdef.0123456789abcdef";

#[test]
fn a_join_takes_its_facts_from_options_and_its_token_from_the_environment() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, WORKER).unwrap();
    let hash = format!("sha256:{}", "0".repeat(64));
    let done = Command::new(PROGRAM)
        .args(["render", "--os", "ubuntu", "--kubernetes-version", "1.30"])
        .args(["--endpoint", "api.example.net:443", "--ca-cert-hash", &hash])
        .arg(file.path())
        .env("FIRSTBOOT_TOKEN", TOKEN)
        .output()
        .unwrap();
    let text = String::from_utf8(done.stdout).unwrap();
    for part in ["kubeadm join", "kubeadm.k8s.io/v1beta3", "api.example.net:443", &hash, TOKEN] {
        assert!(text.contains(part), "{part}: {}", String::from_utf8_lossy(&done.stderr));
    }
}

#[test]
fn a_mistyped_token_is_a_usage_error_that_does_not_repeat_it() {
    let done = firstboot(&["render", "--os", "ubuntu", "--token", &TOKEN[1..], "-"], WORKER);
    assert_eq!((done.status, done.stdout.as_str()), (2, ""));
    assert!(done.stderr.contains("--token") && !done.stderr.contains("0123456789"), "{done:?}");
}
