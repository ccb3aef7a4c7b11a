//! Programs that the system lacks.

use super::{NONE, butane, cloud_config, lines};

fn missing(text: &str, os: &str) -> Vec<String> {
    lines("missing-program", text, os)
}

#[test]
fn a_call_of_what_the_image_lacks_is_found() {
    for (command, os, line) in [
        ("apt-get install -y jq", "flatcar", "3!"),
        ("sudo env A=1 /usr/bin/apt-get update", "fedora-coreos", "3!"),
        ("date | python3.12 -c pass", "flatcar", "3!"),
        ("pip3 install requests", "flatcar", "3!"),
        ("a=$(perl -v)", "flatcar", "3!"),
        ("sh -c 'date; dnf update'", "flatcar", "3!"),
        ("cloud-init status --wait", "flatcar", "3!"),
        ("dnf -y install jq", "fedora-coreos", "3!"),
        ("wget https://example.com/a.tar.gz", "fedora-coreos", "3!"),
        ("curl -O https://example.com/a.zip && unzip a.zip", "fedora-coreos", "3!"),
        ("usermod -s /bin/zsh core", "flatcar", "3!"),
        ("apt-get update || exit 1", "flatcar", "3!"),
        ("until apt-get update; do sleep 1; done", "flatcar", "3"),
        ("if [ ! -f /var/done ]; then apt-get update; fi", "flatcar", "3"),
        ("apt-get update; apt-get upgrade; dpkg -l", "rhel", "3"),
        ("apt-get install -y jq; podman ps", "ubuntu", "3"),
        ("rpm-ostree status", "ubuntu", "3"),
    ] {
        assert_eq!(missing(&cloud_config(&[], &[command]), os), [line], "{command}");
    }
}

#[test]
fn a_program_that_is_tested_for_or_supplied_is_left_alone() {
    for (command, os) in [
        ("apt-get update", ""),
        ("echo apt-get is not needed", "flatcar"),
        ("command -v apt-get && apt-get update", "flatcar"),
        ("if which python3; then python3 -c pass; fi", "flatcar"),
        ("[ -x /usr/bin/dnf ] || exit 0; dnf update", "flatcar"),
        ("if [ -f /etc/debian_version ]; then apt-get update; fi", "flatcar"),
        (". /etc/os-release; case $ID in ubuntu) apt-get update;; esac", "flatcar"),
        ("apt-get update || true", "flatcar"),
        ("dnf install --transient jq", "fedora-coreos"),
        ("dnf update || apt-get update", "rhel"),
        ("docker run debian apt-get update", "flatcar"),
        ("python3() { docker run python; }; python3", "flatcar"),
        ("/opt/app/bin/python3 -V", "flatcar"),
        ("curl -o /opt/bin/node https://example.com/a; node -v", "flatcar"),
        ("apt-get install -y docker.io; docker ps", "ubuntu"),
        ("curl -fsSL https://example.com | sh; docker ps", "ubuntu"),
        ("sh /mnt/provision; podman ps", "ubuntu"),
        ("rpm-ostree install --apply-live ansible; python3 -V", "fedora-coreos"),
    ] {
        assert_eq!(missing(&cloud_config(&[], &[command]), os), NONE, "{command}");
    }
}

#[test]
fn a_package_comes_too_late_for_bootcmd() {
    let text = |key| format!("#cloud-config\npackages: [podman]\n{key}: [podman ps]\n");
    assert_eq!(missing(&text("bootcmd"), "ubuntu"), ["3"]);
    assert_eq!(missing(&text("runcmd"), "ubuntu"), NONE);
}

#[test]
fn units_and_the_scripts_that_they_run_are_looked_at() {
    let (python, apt) = ("#!/usr/bin/env python3\npass\n", "#!/bin/sh\napt-get update\n");
    for (path, script, service, expected) in [
        ("/opt/a", "", "ExecStart=/usr/bin/podman ps", &["4!"][..]),
        ("/opt/a", "", "ExecStart=/bin/sh -c 'podman ps'", &["4!"]),
        ("/opt/a", "", "ExecStartPre=-/usr/bin/podman ps\nExecStart=/bin/true", &[]),
        ("/opt/a", python, "ExecStart=/opt/a", &["3!"]),
        ("/opt/a", apt, "ExecStart=/opt/a", &["3!"]),
        ("/opt/bin/a", python, "", &["3"]),
        ("/opt/app/a", python, "ExecStart=/usr/bin/docker run -v /opt/app:/app python /app/a", &[]),
        ("/opt/bin/a", apt, "ExecStart=/usr/bin/docker run -v /opt/bin/a:/a debian /a", &[]),
        ("/opt/bin/podman", "#!/bin/sh\n", "ExecStart=/opt/bin/podman ps", &[]),
        ("/etc/flatcar/enabled-sysext.conf", "podman\n", "ExecStart=/usr/bin/podman ps", &[]),
    ] {
        let text = butane("fcos", &[(path, 0o755, script)], service);
        assert_eq!(missing(&text, "flatcar"), expected, "{text}");
    }
}

#[test]
fn the_interpreter_of_a_script_of_cloud_init_is_looked_at() {
    assert_eq!(missing("#!/usr/bin/python3\npass\n", "flatcar"), ["1!"]);
    assert_eq!(missing("#!/usr/bin/python3\npass\n", "ubuntu"), NONE);
}

#[test]
fn a_login_shell_is_held_against_the_system_of_the_variant() {
    let text = |shell| {
        format!(
            "variant: flatcar\nversion: 1.0.0\npasswd: {{users: [{{name: a, shell: {shell}}}]}}\n"
        )
    };
    assert_eq!(missing(&text("/bin/zsh"), ""), ["3"]);
    assert_eq!(missing(&text("/bin/bash"), ""), NONE);
    assert_eq!(crate::found(&text("/bin/zsh"), "flatcar"), ["not-on-system! 3"]);
}
