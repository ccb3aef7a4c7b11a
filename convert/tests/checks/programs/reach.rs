//! When a missing program refuses a conversion, when it is only likely to be missed, and when nothing is said.

use bootstrap_convert::{Input, Os, Policy, ReadOptions, Target};

use crate::found;

fn runcmd(script: &str) -> String {
    format!("#cloud-config\nruncmd:\n- |\n  {}\n", script.replace('\n', "\n  "))
}

/// Each finding's code, with `!` for a refusal.
fn codes(text: &str, os: &str) -> String {
    Vec::from_iter(found(text, os).iter().filter_map(|it| it.split(' ').next())).join(" ")
}

#[test]
fn only_a_test_that_may_tell_systems_apart_excuses_a_call() {
    let table = [
        ("if [ \"$(id -u)\" != 0 ]; then exit 1; fi\napt-get update", "missing-program!"),
        ("if [ ! -f /etc/done ]; then apt-get update; fi", "missing-program"),
        ("if ! command -v docker; then apt-get update; fi", "missing-program"),
        ("if [ -d /etc/apt ]; then apt-get update; fi", ""),
        ("if [ \"$FAMILY\" = debian ]; then apt-get update; fi", ""),
        ("if command -v dnf; then true; else apt-get update; fi", ""),
        ("apt-get --help\nif [ $? -eq 0 ]; then date; fi", ""),
        (&format!("{}apt-get update", "# take your time\n".repeat(20)), "missing-program!"),
    ];
    for (script, expected) in table {
        assert_eq!(codes(&runcmd(script), "flatcar"), expected, "{script}");
    }
}

#[test]
fn a_program_outside_the_read_only_tree_refuses_nothing() {
    let install = "curl -fsS https://example.net/install.sh | bash";
    let table = [
        (format!("{install}\nexport PATH=/opt/py/bin:$PATH\npython3 -c pass"), ""),
        (format!("{install}\npython3 -c pass"), "missing-program"),
        ("/opt/bin/python3 -c pass".into(), ""),
        ("/usr/bin/python3 -c pass".into(), "missing-program!"),
        ("systemctl --root=/mnt/a enable cron\nuseradd -R /mnt/a -s /bin/zsh a".into(), ""),
    ];
    for (script, expected) in table {
        assert_eq!(codes(&runcmd(&script), "flatcar"), expected, "{script}");
    }
}

#[test]
fn only_a_unit_that_surely_runs_refuses_a_conversion() {
    let unit = |enabled: bool, line: &str, program: &str| {
        let text = format!(
            "[Unit]\\n{line}\\n[Service]\\nExecStart={program}\\n[Install]\\nWantedBy=multi-user.target"
        );
        format!(
            "variant: fcos\nversion: 1.5.0\nsystemd:\n  units:\n  - {{name: a.service, enabled: {enabled}, contents: \"{text}\"}}\n"
        )
    };
    let table = [
        (unit(true, "", "podman ps"), "missing-program!"),
        (unit(true, "ConditionPathExists=!/var/done", "podman ps"), "missing-program!"),
        (unit(true, "ConditionPathExists=/run/ostree-booted", "podman ps"), "missing-program"),
        (unit(false, "", "podman ps"), "missing-program"),
        (unit(true, "Requires=docker.service", "/opt/app"), "missing-manager!"),
        (unit(true, "After=docker.service", "/opt/app"), ""),
    ];
    for (text, expected) in table {
        assert_eq!(codes(&text, "ubuntu"), expected, "{text}");
    }
}

#[test]
fn a_script_that_only_a_container_runs_makes_no_other_sure() {
    let text = "#cloud-config\nwrite_files:\n\
        - {path: /opt/a/entry.sh, permissions: '0755', content: \"#!/bin/sh\\n/opt/a/b.sh\\n\"}\n\
        - {path: /opt/a/b.sh, permissions: '0755', content: \"#!/bin/sh\\napt-get update\\n\"}\n\
        - {path: /opt/a/containers/systemd/README.md, content: a}\n";
    assert_eq!(codes(text, "flatcar"), "missing-program");
    assert_eq!(codes(&format!("{text}runcmd: [/opt/a/entry.sh]"), "flatcar"), "missing-program!");
}

#[test]
fn accepting_one_entry_accepts_no_other() {
    let text = "#cloud-config\nruncmd:\n- apt-get update\n- date\n- apt-get clean\n";
    let policy = Policy::new().allow("missing-program:runcmd.0").unwrap();
    let input = Input::read(text, &ReadOptions::new()).unwrap();
    let refusal = input.render(&Target::for_os(Os::FLATCAR).policy(policy)).unwrap_err();
    assert_eq!(Vec::from_iter(refusal.iter().map(|it| it.path.to_string())), ["runcmd.2"]);
}

#[test]
fn text_that_is_piped_into_tee_is_read() {
    let table = [
        (
            "cat <<EOF | sudo tee /etc/systemd/system/a.service\n[Service]\nExecStart=/a\nRestrat=no\nEOF",
            "unit-key",
        ),
        ("echo 'a ALL=(ALL) NOPASSWORD:ALL' | sudo tee /etc/sudoers.d/a", "sudoers-syntax"),
        ("echo 'a ALL=(ALL) NOPASSWD:ALL' | sudo tee /etc/sudoers.d/a >/dev/null", ""),
        ("echo -n 'a ALL=' >/etc/sudoers.d/a\necho '(ALL) ALL' >>/etc/sudoers.d/a", ""),
    ];
    for (script, expected) in table {
        assert_eq!(codes(&runcmd(script), "ubuntu"), expected, "{script}");
    }
}

#[test]
fn a_vague_edit_of_sshds_files_may_remove_the_images_own() {
    let text = "#cloud-config\nwrite_files:\n- {path: /etc/ssh/sshd_config.d/99-a.conf, content: PasswordAuthentication yes}\n";
    assert_eq!(codes(text, "fedora-coreos"), "sshd-order!");
    for command in ["D=/etc/ssh/sshd_config.d; rm $D/40-*", "find /etc/ssh -name '40-*' -delete"] {
        assert_eq!(
            codes(&format!("{text}runcmd:\n- {command}\n"), "fedora-coreos"),
            "",
            "{command}"
        );
    }
}

#[test]
fn a_kubeadm_config_is_checked_like_cloud_config() {
    let spec = |rest: &str| {
        "apiVersion: bootstrap.cluster.x-k8s.io/v1beta1\nkind: KubeadmConfig\nmetadata: {name: a}\nspec:\n  joinConfiguration: {}\n".to_owned() + rest
    };
    let late_unit = "  files: [{path: /etc/systemd/system/a.service, content: \"[Unit]\\nAfter=cloud-final.service\\n[Service]\\nExecStart=/a\"}]\n";
    let table = [
        (
            "  format: ignition\n  preKubeadmCommands: [apt-get update]\n".into(),
            "flatcar",
            "missing-program",
        ),
        (
            "  format: ignition\n  preKubeadmCommands: ['echo {{ v1.region }}']\n".into(),
            "flatcar",
            "jinja-header",
        ),
        (format!("{late_unit}  preKubeadmCommands: [systemctl start a]\n"), "ubuntu", "deadlock"),
        (format!("{late_unit}  preKubeadmCommands: [systemctl start a]\n"), "flatcar", ""),
    ];
    for (rest, os, expected) in table {
        assert_eq!(codes(&spec(&rest), os), expected, "{rest}");
    }
}

#[test]
fn look_alikes_are_left_alone() {
    let service = |line: &str| {
        format!(
            "#cloud-config\nwrite_files:\n- path: /etc/systemd/system/a.service\n  content: |\n    [Service]\n    {line}\n"
        )
    };
    let texts = [
        service("ExecStart=/usr/bin/irc --channel #ops"),
        service("ExecStart=/usr/sbin/sysctl -w kernel.core_pattern=|/bin/false"),
        "#cloud-config\nruncmd:\n- [chroot, /a, find, /b, -exec, rm, '{}', ';']\n".into(),
        "#cloud-config\nwrite_files:\n- {path: /etc/cron.d/a, content: \"0 3 * * * root /a # don't pass 90% here\\n\"}\n".into(),
    ];
    for text in texts {
        assert_eq!(codes(&text, "ubuntu"), "", "{text}");
    }
}
