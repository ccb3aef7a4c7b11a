//! Machines on a platform that gives cloud-init vendor-data.

use bootstrap_convert::{Os, Platform, Target, render};
use serde_json::json;
use testkit::rig;

use super::expect;
use crate::{KEY, machine};

const HASH: &str = "$6$salt$IxDD3jeSOb5eB1CX5LBsqZFVkJdido3OUILO5Ifz5iwMuTS4XMS130MTSuDDl3aCI6WouIL9AjRbLCelDCy.g.";
const VENDORS_KEY: &str =
    "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIPf+CxlxIMuzXfZ0fxWVTW6wozkXI7y5J+cPeiiYFxWc";

/// Vendor-data with Hetzner's default user, and with lists that a vendor may have.
fn image() -> String {
    format!(
        "{}mkdir -p /var/lib/cloud/seed/nocloud
cat >/var/lib/cloud/seed/nocloud/vendor-data <<'END'
#cloud-config
system_info: {{default_user: {{name: root, lock_passwd: true, shell: /bin/bash}}}}
disable_root: false
bootcmd: [echo boot >>/srv/vendor-boots]
write_files:
  - {{path: /srv/vendor, content: \"a\\n\\nb: c\\n\", append: true}}
  - {{path: /srv/vendor-deferred, owner: support, defer: true}}
  - {{path: /srv/both, content: vendor}}
users: [default, support]
ssh_authorized_keys: [{VENDORS_KEY}]
packages: [demo]
runcmd: [echo vendor >>/srv/order, exit]
END",
        include_str!("package.sh")
    )
}

#[test]
#[ignore = "needs the rig"]
fn hetzners_root_keeps_its_password_and_the_vendors_lists_apply() {
    let machine = machine(&format!(
        "defaultUser: {{sshAuthorizedKeys: [{KEY}]}}
users: [{{name: root, passwordHash: '{HASH}'}}, {{name: ops, uid: 1000}}]
files: [{{path: /srv/both, content: ours}}]
packages: {{install: [{{name: tzdata}}]}}
commands: [{{name: a, script: echo ours >>/srv/order}}]"
    ));
    let target = Target::for_os(Os::DEBIAN).platform(Platform::HETZNER);
    let user_data = render(&machine, &target).unwrap().value;
    let booted =
        rig::boot(rig::Engine::CloudInit, user_data.as_bytes(), 2, &[("RIG_IMAGE", &image())]);
    for boot in [1, 2] {
        let text = |path: &str, text: &str| {
            expect(&booted, boot, &format!("file:/srv/{path}"), &json!({"text": text}));
        };
        text("vendor-boots", &"boot\n".repeat(boot));
        text("vendor", "a\n\nb: c\n");
        text("both", "ours");
        text("order", "vendor\nours\n");
        expect(&booted, boot, "file:/srv/vendor-deferred", &json!({"owner": "support"}));
        expect(&booted, boot, "unit:eager.service", &json!({"active": "active"}));
        expect(&booted, boot, "user:ops", &json!({"uid": 1000}));
        expect(&booted, boot, "user:root", &json!({"password": HASH, "keys": [KEY, VENDORS_KEY]}));
    }
    // Hetzner's `system_info` is deprecated in vendor-data.
    assert!(booted.errors().iter().all(|it| it.contains("system_info")), "{:?}", booted.errors());
}
