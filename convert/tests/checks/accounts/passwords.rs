//! `not-a-hash` and `password-locked`.

use bootstrap_convert::kubeadm::Role;
use bootstrap_convert::{Os, ReadOptions, Source, Target, validate};

use super::{BUTANE, CLOUD_CONFIG, HASH, KUBEADM, MODEL, assert_found};
use crate::findings;

const YESCRYPT: &str = "$y$j9T$abcdefghijklmnopqrstu.$0123456789012345678901234567890123456789012";

#[test]
fn a_hash_is_whole() {
    let (cut, escaped) = (&HASH[..HASH.len() - 1], HASH.replace('$', r"\$"));
    let bcrypt = format!("$2b$10${}", "a".repeat(53));
    let rounds = HASH.replace("$6$", "$6$rounds=4096$");
    let wrong = [
        cut,
        &escaped,
        &HASH.replace('$', "$$"),
        "$6$pepper",
        "$6$pepper$",
        "$y$j9T$abcdefghijklmnopqrstu.",
        "kettle",
        "$uperS3cret",
        "$apr1$a$b",
    ];
    let right = [
        HASH,
        YESCRYPT,
        &bcrypt,
        &rounds,
        "*",
        "!",
        "$PASSWORD_HASH",
        "${hash}",
        "$6$pepper$jtz...",
        "$6$salt$example",
    ];
    let cases = wrong.map(|it| (it, "not-a-hash 1")).into_iter().chain(right.map(|it| (it, "")));
    for (hash, expected) in cases {
        for (header, systems, body) in [
            (
                CLOUD_CONFIG,
                &["", "ubuntu"][..],
                "users: [{name: a, lock_passwd: false, passwd: 'H'}]",
            ),
            (
                CLOUD_CONFIG,
                &["", "ubuntu", "flatcar"],
                "users: [default, {name: a, lock_passwd: false, hashed_passwd: 'H'}]",
            ),
            (CLOUD_CONFIG, &["", "ubuntu"], "user: {name: a, lock_passwd: false, passwd: 'H'}"),
            (CLOUD_CONFIG, &["", "ubuntu"], "chpasswd: {users: [{name: ubuntu, password: 'H'}]}"),
            (BUTANE, &["", "ubuntu"], "passwd: {users: [{name: a, password_hash: 'H'}]}"),
            (
                BUTANE,
                &["", "flatcar", "ubuntu"],
                "passwd: {users: [{name: a, no_log_init: true, password_hash: 'H'}]}",
            ),
            (MODEL, &["", "flatcar"], "users: [{name: a, passwordHash: 'H'}]"),
        ] {
            for os in systems {
                assert_found(header, os, &[(&body.replace("'H'", &format!("'{hash}'")), expected)]);
            }
        }
    }
}

#[test]
fn a_hash_is_not_given_as_text() {
    let (listed, top) =
        (format!("chpasswd:\n  list: ['ubuntu:{YESCRYPT}']"), format!("password: {YESCRYPT}"));
    assert_found(
        CLOUD_CONFIG,
        "",
        &[
            (
                "users:\n- name: a\n  lock_passwd: false\n  plain_text_passwd: A_HASH",
                "not-a-hash 4",
            ),
            ("users:\n- name: a\n  lock_passwd: false\n  plain_text_passwd: $6$kettle", ""),
            ("chpasswd:\n  users:\n  - {name: a, type: text, password: A_HASH}", "not-a-hash 3"),
            ("chpasswd:\n  users:\n  - {name: a, type: text, password: kettle}", ""),
            ("chpasswd:\n  users:\n  - {name: a, type: RANDOM}", ""),
            (&listed, "deprecated 2, not-a-hash 2"),
            (&top, "not-a-hash 1"),
            ("password: A_HASH", ""),
            ("password: $6$pepper$jtzKMJHXXsMnDWDhsS", "not-a-hash 1"),
            ("password: kettle", ""),
        ],
    );
}

#[test]
fn useradd_and_root_want_their_own_forms() {
    assert_found(
        CLOUD_CONFIG,
        "",
        &[
            ("runcmd:\n- useradd -m -p kettle a", "not-a-hash 2"),
            ("runcmd:\n- sudo usermod -p \"A_HASH\" a", "not-a-hash 2"),
            ("runcmd:\n- usermod -p 'A_HASH' a", ""),
            ("runcmd:\n- usermod -p \"$(openssl passwd -6 kettle)\" a", ""),
            ("users:\n- name: root\n  lock_passwd: false\n  passwd: A_HASH", "no-effect 4"),
            ("users:\n- name: root\n  lock_passwd: false\n  hashed_passwd: A_HASH", ""),
        ],
    );
}

#[test]
fn a_password_is_locked_by_default() {
    for os in ["", "debian"] {
        assert_found(
            CLOUD_CONFIG,
            os,
            &[
                ("users:\n- name: a\n  passwd: A_HASH", "password-locked 3"),
                ("users:\n- name: a\n  hashed_passwd: A_HASH", "password-locked 3"),
                ("users:\n- name: a\n  plain_text_passwd: kettle", "password-locked 3"),
                ("users:\n- name: a\n  passwd: A_HASH\nruncmd: [passwd -e a]", "password-locked 3"),
                (
                    "users:\n- name: root\n  shell: /bin/sh\n  hashed_passwd: A_HASH",
                    "password-locked 4",
                ),
                ("users:\n- name: default\n  hashed_passwd: A_HASH", "password-locked 3"),
                ("user:\n  name: a\n  passwd: A_HASH", "password-locked 3"),
                (
                    "users:\n- {name: a, passwd: A_HASH}\npassword: kettle\nuser: {name: b}",
                    "password-locked 2",
                ),
                ("users:\n- {name: a, passwd: A_HASH, lock_passwd: false}", ""),
                ("users:\n- {name: a, passwd: A_HASH, lock_passwd: true}", ""),
                ("users:\n- {name: a, passwd: '*'}", ""),
                (
                    "users:\n- {name: a, passwd: A_HASH}\nchpasswd: {users: [{name: a, password: A_HASH}]}",
                    "",
                ),
                ("users:\n- {name: a, passwd: A_HASH}\nruncmd: [[passwd, -u, a]]", ""),
                ("users:\n- {name: a, passwd: A_HASH}\nruncmd: [usermod -U a]", ""),
                (
                    "users:\n- {name: a, passwd: A_HASH}\nruncmd: [cat /etc/passwd, usermod -aG adm a]",
                    "password-locked 2",
                ),
                ("user: {name: a, passwd: A_HASH}\npassword: kettle", ""),
            ],
        );
    }
    assert_found(
        CLOUD_CONFIG,
        "flatcar",
        &[("users:\n- default\n- {name: a, passwd: A_HASH}", "password-locked 3")],
    );
    assert_found(
        MODEL,
        "",
        &[("users: [{name: a, passwordHash: A_HASH, lockPassword: true}]", "")],
    );
}

#[test]
fn a_kubeadm_config_has_the_same_mistakes() {
    let mut options = ReadOptions::new();
    options.kubeadm.role = Some(Role::None);
    for (user, more, expected) in [
        ("passwd: A_HASH", "", &["password-locked"][..]),
        ("passwd: A_HASH, lockPassword: true", "", &[]),
        ("passwd: A_HASH, lockPassword: false", "", &[]),
        ("passwd: A_HASH", "preKubeadmCommands: [passwd -u a]", &[]),
        ("passwd: kettle, lockPassword: false", "", &["not-a-hash"]),
        ("passwd: $6$pepper, lockPassword: false", "", &["not-a-hash"]),
        ("sudo: 'ALL=(ALL) NOPASSWORD:ALL'", "", &["sudoers-syntax"]),
    ] {
        let text =
            format!("{KUBEADM}  users: [{{name: a, {user}}}]\n  {more}\n").replace("A_HASH", HASH);
        let found =
            validate(&[Source::new("input", &text)], &options, Some(&Target::for_os(Os::UBUNTU)));
        assert_eq!(Vec::from_iter(found.iter().map(|it| it.code)), expected, "{text}");
    }
}

#[test]
fn no_finding_repeats_a_secret() {
    let text = format!(
        "{CLOUD_CONFIG}users:\n- {{name: a, passwd: kettle}}\n- {{name: b, plain_text_passwd: '{HASH}'}}\n\
         - {{name: c, hashed_passwd: 'kettle: on'}}\n- {{name: d, passwd: $6$pepper}}\n\
         chpasswd: {{users: [{{name: e, password: kettle}}]}}\nruncmd: [useradd -p kettle f]\n"
    );
    for os in ["", "ubuntu", "flatcar"] {
        let found = findings(&text, os);
        assert!(found.iter().filter(|it| it.code == "not-a-hash").count() >= 4, "{found}");
        let said = format!("{found} {found:?} {}", serde_json::to_string(&found).unwrap());
        assert!(!said.contains("kettle") && !said.contains("pepper"), "{said}");
    }
}
