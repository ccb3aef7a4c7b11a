//! kubeadm's configuration at the other format's path.

use super::{NONE, lines};

const JOIN: &str = "/run/kubeadm/kubeadm-join-config.yaml";
const IGNITION: &str = "/etc/kubeadm.yml";

fn found(format: &str, command: &str) -> Vec<String> {
    let text = format!(
        "apiVersion: bootstrap.cluster.x-k8s.io/v1beta1\nkind: KubeadmConfig\nmetadata: {{name: a}}\nspec:\n  format: {format}\n  \
         joinConfiguration: {{}}\n  preKubeadmCommands:\n  - date\n  - {command:?}\n"
    );
    lines("kubeadm-path", &text, "")
}

#[test]
fn each_format_has_its_own_path() {
    for command in [
        "echo >>PATH",
        "sed -i s/a/b/ \"PATH\"",
        "F=PATH",
        "kubeadm config images pull --config=PATH",
    ] {
        for (format, own, other) in [("ignition", IGNITION, JOIN), ("cloud-config", JOIN, IGNITION)]
        {
            assert_eq!(found(format, &command.replace("PATH", other)), ["9"], "{command}");
            assert_eq!(found(format, &command.replace("PATH", own)), NONE, "{command}");
        }
    }
}

#[test]
fn a_command_that_serves_both_formats_is_left_alone() {
    for command in [
        format!("[ ! -f {JOIN} ] || echo >>{JOIN}"),
        format!("if [ -f {IGNITION} ]; then F={IGNITION}; else F={JOIN}; fi"),
        format!("ln -s {IGNITION} {JOIN}; cat {JOIN}"),
        format!("rm -f {JOIN}"),
    ] {
        assert_eq!(found("ignition", &command), NONE, "{command}");
    }
}
