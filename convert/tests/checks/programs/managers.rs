//! Files and units for a manager that the system does not run.

use super::{NONE, butane, cloud_config, lines};

fn missing(text: &str, os: &str) -> Vec<String> {
    lines("missing-manager", text, os)
}

#[test]
fn a_file_is_found_only_where_nothing_reads_it() {
    for (path, content, lacking, line, having) in [
        ("/etc/netplan/60-a.yaml", "network: {version: 2}\n", "flatcar", "2!", "ubuntu"),
        ("/etc/cron.d/a", "@daily root date\n", "fedora-coreos", "2!", "ubuntu"),
        ("/etc/ufw/user.rules", "*filter\n", "flatcar", "2!", "ubuntu"),
        ("/etc/apt/apt.conf.d/90a", "APT::A \"1\";\n", "flatcar", "2", "debian"),
        ("/etc/yum.repos.d/a.repo", "[a]\n", "ubuntu", "2", "fedora-coreos"),
        ("/etc/zincati/config.d/a.toml", "[updates]\n", "flatcar", "2", "fedora-coreos"),
        (
            "/etc/NetworkManager/system-connections/a.nmconnection",
            "[connection]\n",
            "flatcar",
            "2!",
            "rhel",
        ),
        ("/etc/systemd/network/a.network", "[Match]\nName=a\n", "fedora-coreos", "2!", "ubuntu"),
        (
            "/etc/containers/systemd/a.container",
            "[Container]\nImage=a\n",
            "ubuntu",
            "2",
            "fedora-coreos",
        ),
    ] {
        let text = cloud_config(&[(path, "0600", content)], &[]);
        assert_eq!(missing(&text, lacking), [line], "{path}");
        assert_eq!(missing(&text, having), NONE, "{path}");
        assert_eq!(missing(&text, ""), NONE, "{path}");
    }
}

#[test]
fn a_manager_that_is_installed_or_provided_for_is_left_alone() {
    let (cron, netplan) = (
        ("/etc/cron.d/a", 0o644, "@daily root date\n"),
        ("/etc/netplan/a.yaml", 0o600, "network: {}\n"),
    );
    for (files, service) in [
        (&[cron][..], "ExecStart=/usr/bin/rpm-ostree install cronie"),
        (&[cron], "ExecStart=/usr/bin/podman run -v /etc/cron.d:/etc/cron.d cron"),
        (&[("/etc/cron.d/a", 0o644, "# nothing\n")], ""),
        (
            &[
                netplan,
                ("/etc/NetworkManager/system-connections/a.nmconnection", 0o600, "[connection]\n"),
            ],
            "",
        ),
        (&[("/etc/systemd/network/a.link", 0o644, "[Link]\nName=a\n")], ""),
    ] {
        let text = butane("fcos", files, service);
        assert_eq!(missing(&text, ""), NONE, "{text}");
    }
    assert_eq!(missing(&butane("fcos", &[cron, netplan], ""), ""), ["3", "3"]);
}

#[test]
fn the_unit_of_a_missing_manager_is_found() {
    let enabled = |name| {
        format!(
            "variant: flatcar\nversion: 1.0.0\nsystemd: {{units: [{{name: {name}, enabled: true}}]}}\n"
        )
    };
    assert_eq!(missing(&enabled("docker.service"), "ubuntu"), ["3!"]);
    assert_eq!(missing(&enabled("docker.service"), "flatcar"), NONE);
    let commands = |all| missing(&cloud_config(&[], all), "ubuntu");
    assert_eq!(commands(&["systemctl enable --now firewalld"]), ["3"]);
    assert_eq!(commands(&["systemctl disable firewalld"]), NONE);
    assert_eq!(commands(&["apt-get install -y firewalld", "systemctl start firewalld"]), NONE);
}
