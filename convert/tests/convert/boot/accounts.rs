use serde_json::{Value, json};

use super::{Booted, expect};
use crate::{KEY, machine};

const IMAGE: &str = r"
    groupadd baked
    for name in moved locked gone; do useradd --create-home --groups baked --password '$6$salt$old' $name; done
    usermod --password '$6$salt$root' root
";

#[test]
#[ignore = "needs the rig"]
fn new_and_existing_accounts() {
    let booted = Booted::twice(include_str!("machines/accounts.yaml"), &[("RIG_IMAGE", IMAGE)]);
    booted.assert_same(&[]);

    let restricted = "command=\"echo a: b\",no-pty ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIHaSw601QLuAPAILOu5mzYiHEjI06gxucUPArdc/9DHt a comment";
    let alice = json!({
        "uid": 1500, "gecos": "Alice O'Neil #1, é", "home": "/srv/alice", "shell": "/bin/bash", "group": "ops",
        "groups": ["adm", "baked", "dave", "missing"], "password": "$6$salt$usable", "keys": [restricted, KEY],
        "sudo": ["(ALL) NOPASSWD: ALL", "(root) /bin/ls"],
    });
    booted.expect("user:alice", alice);
    booted.expect("group:ops", json!({"gid": 2000}));
    booted.expect("user:first.last", json!({"password": "!$6$salt$locked", "sudo": ["(ALL) ALL"]}));
    booted.expect("user:carol", json!({"group": "ops", "sudo": []}));
    booted.expect("user:dave", json!({"group": "dave"}));
    // The account expired on day 1. The fields before that are the image's defaults.
    assert!(booted.ignition.fact(2, "user:dave")["ageing"].as_str().unwrap().ends_with("::1:"));
    booted.expect("user:ALL", json!({"sudo": ["(root) /bin/id"]}));
    booted.expect("file:/home/homeless", Value::Null);
    booted.expect("user:git", json!({ "keys": [KEY]}));
    booted.expect_node("/var/lib/git", "d 0700 git:git");
    booted.expect("file:/home/daemon1", Value::Null);
    for system in ["user:daemon1", "user:git"] {
        assert!(booted.ignition.fact(1, system)["uid"].as_u64().unwrap() < 1000);
    }
    assert!(booted.ignition.fact(1, "group:svc")["gid"].as_u64().unwrap() < 1000);

    booted.expect(
        "user:root",
        json!({"shell": "/bin/sh", "password": "$6$salt$root", "keys": [KEY]}),
    );
    booted.expect("user:www-data", json!({"shell": "/bin/sh", "gecos": "Web", "groups": ["ops"]}));
    booted.expect(
        "user:moved",
        json!({"uid": 1600, "home": "/srv/moved", "groups": ["ops"], "password": "$6$salt$new"}),
    );
    booted.expect_node("/srv/moved/.profile", "f 0644 moved:moved");
    assert!(booted.cloud_init.fact(1, "user:locked")["password"].as_str().unwrap().ends_with('*'));
    booted.expect("user:gone", Value::Null);
    booted.expect("file:/home/gone", Value::Null);
}

/// The rig reports what differs from a boot without user-data, which has the default user.
#[test]
#[ignore = "needs the rig"]
fn the_default_user_can_be_changed_or_left_out() {
    let changed = machine(&format!(
        "users:\n- {{name: debian, shell: /bin/sh, gecos: Ours, passwordHash: $6$a$b, groups: [ops], \
         sudo: ['ALL=(root) /bin/id'], sshAuthorizedKeys: [{KEY}]}}\n- name: alice"
    ));
    let booted = Booted::new(&changed, 2, &[]);
    booted.expect(
        "user:debian",
        json!({"shell": "/bin/sh", "gecos": "Ours", "password": "$6$a$b", "keys": [KEY]}),
    );
    booted.expect("user:alice", json!({"uid": 1000}));
    let debian = booted.cloud_init.fact(2, "user:debian");
    assert_eq!(debian["sudo"], json!(["(ALL : ALL) ALL", "(ALL) NOPASSWD: ALL", "(root) /bin/id"]));
    assert!(
        ["ops", "sudo"]
            .iter()
            .all(|group| debian["groups"].as_array().unwrap().contains(&json!(group)))
    );

    for body in ["defaultUser: {keep: false}", "users: [{name: debian, absent: true}]"] {
        let user_data = crate::for_debian(&machine(body), bootstrap_convert::Engine::CloudInit);
        let snapshot = testkit::rig::boot(testkit::rig::Engine::CloudInit, &user_data, 1, &[]);
        assert!(snapshot.is_gone(1, "user:debian"), "{body}");
        expect(&snapshot, 1, "user:root", &Value::Null);
        assert_eq!(snapshot.errors(), [""; 0]);
    }
}

#[test]
#[ignore = "needs the rig"]
fn a_hash_that_a_new_chpasswd_refuses_is_set_in_another_way() {
    let whole = format!("$6$salt${}", "a".repeat(86));
    let image = format!(
        r#"printf '%s\n' '#!/bin/sh' 'grep -F '"'{whole}'"' >/run/line && exec /usr/sbin/chpasswd "$@" </run/line' |
            install /dev/stdin /usr/local/sbin/chpasswd"#
    );
    let hashes = ["$6$salt$usable", "!!", "$1$abcdefgh$0123456789012345678901", &whole];
    let users = hashes
        .iter()
        .enumerate()
        .map(|(at, hash)| json!({"name": format!("u{at}"), "passwordHash": hash}));
    let machine = crate::machine(&format!("users: {}", json!(Vec::from_iter(users))));
    let booted = Booted::new(&machine, 1, &[("RIG_IMAGE", &image)]);
    booted.assert_same(&[]);
    for (at, hash) in hashes.iter().enumerate() {
        booted.expect(&format!("user:u{at}"), json!({"password": hash}));
    }
}
