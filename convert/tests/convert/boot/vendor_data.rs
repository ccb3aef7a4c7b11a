//! Machines on a platform that gives cloud-init vendor-data.

use bootstrap_convert::{Os, Platform, Target, render};
use serde_json::json;
use testkit::rig;

use super::expect;
use crate::{KEY, machine};

const HASH: &str = "$6$salt$IxDD3jeSOb5eB1CX5LBsqZFVkJdido3OUILO5Ifz5iwMuTS4XMS130MTSuDDl3aCI6WouIL9AjRbLCelDCy.g.";

/// Vendor-data with Hetzner's default user, and with lists that a vendor may have.
const IMAGE: &str = "useradd --create-home gone
mkdir -p /var/lib/cloud/seed/nocloud
cat >/var/lib/cloud/seed/nocloud/vendor-data <<'END'
#cloud-config
system_info: {default_user: {name: root, lock_passwd: true, shell: /bin/bash}}
disable_root: false
bootcmd: [echo boot >>/srv/vendor-boots]
write_files:
  - {path: /srv/vendor, content: \"a\\n\\nb: c\\n\", append: true}
  - {path: /srv/deferred, content: vendor, defer: true}
  - {path: /srv/both, content: vendor}
users: [default, ops, gone]
chpasswd: {users: [{name: ops, password: vendor, type: text}]}
runcmd: [echo vendor >>/srv/order, exit]
END";

#[test]
#[ignore = "needs the rig"]
fn the_vendors_commands_and_files_apply_and_the_machine_wins() {
    let machine = machine(&format!(
        "defaultUser: {{sshAuthorizedKeys: [{KEY}]}}
users: [{{name: root, passwordHash: '{HASH}'}}, {{name: ops, passwordHash: '{HASH}'}}, {{name: gone, absent: true}}]
files:
  - {{path: /srv/both, content: ours}}
  - {{path: /srv/deferred, content: ours}}
commands: [{{name: a, script: echo ours >>/srv/order}}]"
    ));
    let target = Target::for_os(Os::DEBIAN).platform(Platform::HETZNER);
    let user_data = render(&machine, &target).unwrap().value;
    let booted =
        rig::boot(rig::Engine::CloudInit, user_data.as_bytes(), 2, &[("RIG_IMAGE", IMAGE)]);
    for boot in [1, 2] {
        let text = |path: &str, text: &str| {
            expect(&booted, boot, &format!("file:/srv/{path}"), &json!({"text": text}));
        };
        text("vendor-boots", &"boot\n".repeat(boot));
        text("vendor", "a\n\nb: c\n");
        text("both", "ours");
        text("order", "vendor\nours\n");
        text("deferred", "ours");
        expect(&booted, boot, "user:ops", &json!({"password": HASH}));
        expect(&booted, boot, "user:root", &json!({"password": HASH, "keys": [KEY]}));
        assert!(booted.account(boot, "user:gone").is_null());
    }
    // Hetzner's `system_info` is deprecated in vendor-data.
    assert!(booted.errors().iter().all(|it| it.contains("system_info")), "{:?}", booted.errors());
}
