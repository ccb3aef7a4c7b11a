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

fn render(options: &str, manifests: &str) -> crate::Done {
    let arguments = format!("render --role none {options} -");
    firstboot(&arguments.split(' ').collect::<Vec<_>>(), manifests)
}

#[test]
fn on_aws_the_data_has_to_fit_only_if_it_is_said_to_be_ec2s_user_data() {
    let files = (0..3).map(|n| format!("{{path: /a{n}, content: {}}}", "a".repeat(9000)));
    let files = format!("files: [{}]", Vec::from_iter(files).join(","));
    let large = WORKER.replace("joinConfiguration: {}", &files);
    let done = render("--os ubuntu --platform aws --pack never", &large);
    assert!(done.stdout.starts_with("## template: jinja\n#cloud-config\n"), "{done:?}");
    let done = render("--os ubuntu --pack never --provider aws-user-data", &large);
    assert!(done.stderr.contains("too-large"), "{done:?}");
    let pool =
        large + "---\napiVersion: infrastructure.cluster.x-k8s.io/v1beta2\nkind: AWSMachinePool\n";
    let done = render("--os ubuntu --pack never", &pool);
    assert!(done.stderr.contains("too-large"), "{done:?}");
}

#[test]
fn the_setting_that_a_warning_asks_for_is_found_in_the_manifests() {
    let done = render("--os fedora-coreos --platform aws", WORKER);
    assert!(done.status == 0 && done.stderr.contains("spec.ignition.version"), "{done:?}");
    let template = "---\napiVersion: infrastructure.cluster.x-k8s.io/v1beta2\nkind: AWSMachineTemplate\n\
        spec: {template: {spec: {ignition: {version: '3.4'}}}}\n";
    let done = render("--os fedora-coreos --platform aws", &[WORKER, template].concat());
    assert_eq!((done.status, done.stderr.as_str()), (0, ""));
}
