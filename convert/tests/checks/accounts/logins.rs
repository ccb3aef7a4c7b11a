//! `no-login`.

use super::{BUTANE, CLOUD_CONFIG, assert_found};

#[test]
fn the_default_user_has_to_be_there() {
    for os in ["", "ubuntu"] {
        assert_found(
            CLOUD_CONFIG,
            os,
            &[
                ("users: [{name: a}]\nssh_authorized_keys: [KEY_LINE]", "no-login 2"),
                ("users: [{name: ubuntu}]\nssh_import_id: [gh:a]", "no-login 2"),
                ("users: [{name: a}]\npassword: kettle\nssh_pwauth: true", "no-login 2"),
                ("user: {name: root}\nssh_authorized_keys: [KEY_LINE]", "no-login 2"),
                ("user: {name: root}\nssh_authorized_keys: [KEY_LINE]\ndisable_root: false", ""),
                ("users: [default, {name: a}]\nssh_authorized_keys: [KEY_LINE]", ""),
                ("users: [{name: a}]\nuser: {name: b}\nssh_authorized_keys: [KEY_LINE]", ""),
                ("users: [{name: a}]\nssh_authorized_keys: [KEY_LINE]\ndisable_root: false", ""),
                (
                    "users: [{name: a, ssh_authorized_keys: [KEY_LINE]}]\nssh_authorized_keys: [KEY_LINE]",
                    "",
                ),
                (
                    "users: [{name: a}]\nssh_authorized_keys: [KEY_LINE]\nruncmd: [ssh-import-id gh:a]",
                    "",
                ),
                (
                    "users: [{name: a, ssh_authorised_keys: [KEY_LINE]}]\nssh_pwauth: true",
                    "unknown-key 1",
                ),
                (
                    "users: [{name: a}]\nssh_authorized_keys: [KEY_LINE]\nruncmd: [usermod -aG adm a]",
                    "no-login 2",
                ),
                (
                    "users: [{name: a}]\nssh_authorized_keys: [KEY_LINE]\nruncmd: [usermod -p 'A_HASH' a]",
                    "",
                ),
                ("users: [{name: a}]", ""),
            ],
        );
    }
}

#[test]
fn the_account_has_to_let_someone_in() {
    assert_found(
        CLOUD_CONFIG,
        "",
        &[
            (
                "users:\n- name: a\n  shell: /usr/sbin/nologin\n  ssh_authorized_keys: [KEY_LINE]",
                "no-login 3",
            ),
            (
                "users:\n- name: a\n  expiredate: '2020-01-01'\n  ssh_authorized_keys: [KEY_LINE]",
                "no-login 3",
            ),
            ("users:\n- {name: a, expiredate: '2099-01-01', ssh_authorized_keys: [KEY_LINE]}", ""),
            ("users:\n- {name: tunnel, shell: /bin/false, ssh_authorized_keys: [KEY_LINE]}", ""),
            (
                "users:\n- {name: a, shell: /bin/false, ssh_authorized_keys: ['restrict KEY_LINE']}",
                "",
            ),
            (
                "users:\n- {name: a, shell: /bin/false, ssh_authorized_keys: [KEY_LINE]}\n- {name: b, ssh_import_id: [gh:b]}",
                "",
            ),
            ("users:\n- {name: root, ssh_authorized_keys: [KEY_LINE]}", ""),
        ],
    );
    for os in ["", "ubuntu"] {
        let user = "passwd:\n  users:\n  - {name: a, shell: /sbin/nologin, ssh_authorized_keys: [KEY_LINE]}";
        assert_found(BUTANE, os, &[(user, "no-login 3")]);
    }
}

#[test]
fn passwords_for_sshd_have_to_work() {
    assert_found(
        CLOUD_CONFIG,
        "ubuntu",
        &[
            ("ssh_pwauth: true\nusers: [{name: a}]", "no-login 2"),
            ("ssh_pwauth: true\nusers: [{name: a, lock_passwd: false}]", "no-login 2"),
            ("ssh_pwauth: true\nusers: [default, {name: a}]", ""),
            (
                "ssh_pwauth: true\nusers: [{name: a, passwd: A_HASH, lock_passwd: true}]",
                "no-login 2",
            ),
            ("ssh_pwauth: true\nchpasswd: {users: [{name: root, password: A_HASH}]}", "no-login 1"),
            (
                "ssh_pwauth: true\nchpasswd: {users: [{name: root, password: A_HASH}]}\nruncmd: [echo PermitRootLogin yes >>/etc/ssh/sshd_config]",
                "",
            ),
            ("chpasswd: {users: [{name: root, password: A_HASH}]}", ""),
            ("ssh_pwauth: true\nusers: [{name: a, passwd: A_HASH, lock_passwd: false}]", ""),
            (
                "ssh_pwauth: true\nusers: [{name: a, passwd: A_HASH, lock_passwd: true, ssh_authorized_keys: [KEY_LINE]}]",
                "",
            ),
            ("ssh_pwauth: true\nusers: [{name: a}]\nruncmd: ['echo a:b | chpasswd']", ""),
            ("ssh_pwauth: true", ""),
        ],
    );
}

#[test]
fn sshd_has_to_let_someone_in() {
    for (user, setting, expected) in [
        ("a", "AllowUsers b", "no-login 4"),
        ("a", "AllowUsers a,b", "no-login 4"),
        ("a", "DenyUsers a", "no-login 4"),
        ("a", "AllowGroups ssh-users", "no-login 4"),
        ("a", "PubkeyAuthentication no", "no-login 4"),
        ("root", "PermitRootLogin no", "no-login 4"),
        ("a", "AllowUsers b a@192.0.2.*", ""),
        ("a", "AllowUsers b\\nAllowUsers a", ""),
        ("a", "AllowUsers ?", ""),
        ("a", "AllowUsers ${user}", ""),
        ("a", "Match Address 192.0.2.1\\nAllowUsers b", ""),
        ("a", "DenyUsers a@192.0.2.1", ""),
        ("a", "AllowGroups adm", ""),
        ("a", "PermitRootLogin no", ""),
        ("root", "PermitRootLogin prohibit-password", ""),
    ] {
        let groups = if user == "a" { ", groups: [adm]" } else { "" };
        let body = format!(
            "users: [{{name: {user}{groups}, ssh_authorized_keys: [KEY_LINE]}}]\nwrite_files:\n\
             - path: /etc/ssh/sshd_config.d/10-a.conf\n  content: \"{setting}\""
        );
        assert_found(CLOUD_CONFIG, "", &[(&body, expected)]);
    }
    let allow = |name: &str| {
        format!(
            "ssh_authorized_keys: [KEY_LINE]\nwrite_files: [{{path: /etc/ssh/sshd_config.d/a.conf, content: AllowUsers {name}}}]"
        )
    };
    assert_found(CLOUD_CONFIG, "ubuntu", &[(&allow("ops"), "no-login 2"), (&allow("ubuntu"), "")]);
    assert_found(CLOUD_CONFIG, "", &[(&allow("ops"), "")]);
}
