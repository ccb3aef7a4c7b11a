//! Modes and owners.

use super::{IGNORED, assert_file};
use crate::accounts::{BUTANE, CLOUD_CONFIG, assert_found};

#[test]
fn a_mode_is_one_that_its_reader_takes() {
    for (path, wrong, right) in [
        ("/etc/NetworkManager/system-connections/a.nmconnection", "0644", "0600"),
        ("/etc/NetworkManager/system-connections/a.nmconnection", "0640", "0400"),
        ("/etc/NetworkManager/dispatcher.d/a", "0644", "0755"),
        ("/etc/systemd/network/a.network", "0600", "0644"),
        ("/etc/systemd/network/a.network.d/b.conf", "0640", "0444"),
        ("/etc/systemd/resolved.conf.d/a.conf", "0600", "0644"),
        ("/etc/sudoers.d/a", "0666", "0664"),
        ("/etc/cron.d/a", "0664", "0600"),
        ("/etc/cron.daily/a", "0644", "0755"),
        ("/var/spool/cron/crontabs/root", "0644", "0600"),
        ("/etc/logrotate.d/a", "0666", "0644"),
        ("/etc/ssh/ssh_host_ed25519_key", "0644", "0600"),
    ] {
        let content = r##"content: "#!/bin/sh\n""##;
        assert_file("", path, &format!("permissions: '{wrong}', {content}"), IGNORED);
        assert_file("", path, &format!("permissions: '{right}', {content}"), "");
    }
    for (path, mode) in [
        ("/etc/netplan/a.yaml", "0644"),
        ("/etc/systemd/network/a.link", "0600"),
        ("/etc/NetworkManager/system-connections/ca.pem", "0644"),
        ("/etc/ssh/ssh_host_ed25519_key.pub", "0644"),
    ] {
        assert_file("", path, &format!("permissions: '{mode}', content: a"), "");
    }
}

#[test]
fn an_owner_is_one_that_its_reader_takes() {
    for (path, keys, expected) in [
        ("/etc/sudoers.d/a", "owner: daemon", IGNORED),
        ("/etc/sudoers.d/a", "owner: 'root:adm', permissions: '0660'", IGNORED),
        ("/etc/sudoers.d/a", "owner: 'root:adm', permissions: '0440'", ""),
        ("/etc/cron.d/a", "owner: daemon", IGNORED),
        ("/var/spool/cron/crontabs/daemon", "permissions: '0600'", IGNORED),
        ("/var/spool/cron/crontabs/daemon", "owner: daemon, permissions: '0600'", ""),
        ("/etc/systemd/network/a.netdev", "owner: 'root:systemd-network', permissions: '0640'", ""),
    ] {
        assert_file("", path, &format!("{keys}, content: '# a'"), expected);
    }
    let keyfile =
        "{path: /etc/NetworkManager/system-connections/a, contents: {inline: '[connection]'}";
    assert_found(
        BUTANE,
        "",
        &[
            (
                &format!("storage: {{files: [{keyfile}, mode: 0600, user: {{name: core}}}}]}}"),
                IGNORED,
            ),
            (&format!("storage: {{files: [{keyfile}, mode: 0600, user: {{id: 0}}}}]}}"), ""),
        ],
    );
}

#[test]
fn a_command_may_mend_a_mode() {
    const DIRECTORY: &str = "/etc/NetworkManager/system-connections";
    for (command, expected) in [
        ("chmod 600 DIR/a.nmconnection", ""),
        ("chmod go-r DIR/a.nmconnection", ""),
        ("chmod 600 DIR/*", ""),
        ("sh -c 'chmod -R 600 DIR'", ""),
        ("find DIR -type f -exec chmod 600 {} +", ""),
        ("cd DIR; chmod 600 *.nmconnection", ""),
        ("chmod 644 DIR/a.nmconnection", IGNORED),
        ("chmod 700 DIR", IGNORED),
        ("chmod 600 /srv/* \"$1\"", IGNORED),
        ("nmcli connection load DIR/a.nmconnection", IGNORED),
    ] {
        let body = format!(
            "write_files: [{{path: DIR/a.nmconnection, content: a}}]\nruncmd:\n- {command}"
        );
        assert_found(CLOUD_CONFIG, "", &[(&body.replace("DIR", DIRECTORY), expected)]);
    }
}
