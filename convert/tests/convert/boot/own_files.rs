//! Files of the author's that would override the means by which a machine is set up.

use serde_json::json;

use super::Booted;
use crate::{KEY, machine};

fn booted(files: &str) -> Booted {
    let model = format!(
        r#"sshPasswordLogin: false
users: [{{name: alice, sudo: ["ALL=(ALL) NOPASSWD:ALL"], sshAuthorizedKeys: [{KEY}]}}]
units:
  - name: a.service
    enabled: true
    contents: "[Service]\nType=oneshot\nExecStart=/bin/touch /srv/unit\n[Install]\nWantedBy=multi-user.target\n"
commands:
  - name: look
    script: |
      mkdir -p /run/sshd
      /usr/sbin/sshd -T | tr A-Z a-z | grep -E '^(password|kbdinteractive)auth' >/srv/sshd
      runuser -u alice -- sudo -n id -un >/srv/sudo
      grep -c ^0123 /etc/machine-id >/srv/id || true
files:
{files}"#
    );
    let booted = Booted::new(&machine(&model), 2, &[]);
    booted.expect_node("/srv/unit", "f 0644 root:root");
    let text = "passwordauthentication no\nkbdinteractiveauthentication no\n";
    booted.expect("file:/srv/sshd", json!({"text": text}));
    booted.expect("file:/srv/sudo", json!({"text": "root\n"}));
    booted.expect("user:alice", json!({"keys": [KEY]}));
    booted
}

#[test]
#[ignore = "needs the rig"]
fn replaced_main_files_leave_logins_sudo_and_units_working() {
    let booted = booted(
        r#"- path: /etc/ssh/sshd_config
  content: "Port 2222\nUsePAM yes\nMatch User nobody\n  X11Forwarding no\n"
- {path: /etc/sudoers, mode: "0440", content: "root ALL=(ALL) ALL"}
- {path: /etc/machine-id, content: "0123456789abcdef0123456789abcdef\n"}"#,
    );
    booted.expect("file:/srv/id", json!({"text": "1\n"}));
    // The ID needs no commit, and the new `sudoers` changes the rules of cloud-init's default user.
    booted.assert_same(&["unit:systemd-machine-id-commit.service", "user:debian"]);
}

#[test]
#[ignore = "needs the rig"]
fn dropins_and_marks_leave_them_working_too() {
    booted(
        r#"- {path: /etc/ssh/sshd_config.d/10-own.conf, content: "AuthorizedKeysFile %h/.ssh/authorized_keys\n"}
- {path: /etc/machine-id, content: ""}
- {path: /etc/cloud/cloud.cfg.d/99-own.cfg, content: "cloud_final_modules: []\n"}
- {path: /etc/cloud/cloud-init.disabled, content: ""}"#,
    );
}
