//! `unread-keys`.

use super::{BUTANE, CLOUD_CONFIG, KEY, MODEL, assert_found, with_file};
use crate::found;

const UNREAD: &str = "unread-keys 3";

/// Butane with the user `dana`, and a file of keys that has these fields, in its third line.
fn file(path: &str, fields: &str) -> String {
    format!(
        "passwd: {{users: [{{name: dana, uid: 1500}}, {{name: eve, home_dir: /srv/eve}}]}}\n\
         storage:\n  files: [{{path: {path}, contents: {{inline: KEY_LINE}}, {fields}}}]"
    )
}

#[test]
fn the_owner_and_the_mode_let_sshd_read() {
    for (fields, expected) in [
        ("mode: 0600", UNREAD),
        ("mode: 0640", UNREAD),
        ("mode: 0600, group: {name: dana}", UNREAD),
        ("mode: 0644, user: {name: eve}", UNREAD),
        ("mode: 0600, user: {id: 1000}", UNREAD),
        ("mode: 0666, user: {name: dana}", UNREAD),
        ("mode: 0664, user: {name: dana}", UNREAD),
        ("mode: 0200, user: {name: dana}", UNREAD),
        ("mode: 0644", ""),
        ("mode: 0640, group: {name: dana}", ""),
        ("mode: 0600, user: {name: dana}", ""),
        ("mode: 0600, user: {id: 1500}", ""),
    ] {
        for os in ["", "debian"] {
            assert_found(
                BUTANE,
                os,
                &[(&file("/home/dana/.ssh/authorized_keys", fields), expected)],
            );
        }
    }
    let shared = file(
        "/home/dana/.ssh/authorized_keys",
        "mode: 0660, user: {name: dana}, group: {name: dana}",
    );
    assert_found(BUTANE, "debian", &[(&shared, "")]);
    assert_found(
        BUTANE,
        "",
        &[
            (&shared, UNREAD),
            (&file("/var/home/core/.ssh/authorized_keys.d/a", "mode: 0600"), UNREAD),
            (&file("/srv/eve/.ssh/authorized_keys", "mode: 0600"), UNREAD),
            (&file("/root/.ssh/authorized_keys", "mode: 0600"), ""),
        ],
    );
}

#[test]
fn a_command_may_mend_it() {
    let start = "write_files:\n- content: KEY_LINE\n  path: /home/ubuntu/.ssh/authorized_keys\n  defer: true\n  permissions: '0600'\n";
    for (command, expected) in [
        ("echo a", UNREAD),
        ("chmod 600 /home/ubuntu/.ssh/authorized_keys", UNREAD),
        ("chown -R ubuntu /srv", UNREAD),
        ("chown ubuntu /home/ubuntu/.ssh", UNREAD),
        ("chmod 644 /home/ubuntu/.ssh/authorized_keys", ""),
        ("[chown, -R, 'ubuntu:ubuntu', /home/ubuntu/]", ""),
        ("sudo chown ubuntu /home/ubuntu/.ssh/*", ""),
        ("cd /home/ubuntu && chown -R ubuntu .ssh", ""),
        ("chown -R ubuntu ~ubuntu", ""),
        ("for u in ubuntu; do chown -R $u /home/$u; done", ""),
    ] {
        assert_found(CLOUD_CONFIG, "", &[(&format!("{start}runcmd:\n- {command}"), expected)]);
    }
}

#[test]
fn the_directories_count_too() {
    let directory = |user: &str, entry: &str| {
        let keys = "files: [{path: /home/dana/.ssh/authorized_keys, contents: {inline: KEY_LINE}}]";
        format!(
            "passwd: {{users: [{{name: dana{user}}}]}}\nstorage:\n  directories: [{{{entry}}}]\n  {keys}"
        )
    };
    assert_found(
        BUTANE,
        "",
        &[
            (&directory("", "path: /home/dana/.ssh, mode: 0700"), UNREAD),
            (&directory("", "path: /home/dana/.ssh, mode: 0600, user: {name: dana}"), UNREAD),
            (&directory("", "path: /home/dana/.ssh, user: {name: core}"), UNREAD),
            (&directory("", "path: /home/dana, mode: 0777"), UNREAD),
            (&directory("", "path: /home/dana/.ssh, mode: 0700, user: {name: dana}"), ""),
            (&directory("", "path: /home/dana, mode: 0700"), ""),
            (&directory("", "path: /home/dana/share, mode: 0777"), ""),
            (
                &directory(
                    ", ssh_authorized_keys: [KEY_LINE]",
                    "path: /home/dana/.ssh, mode: 0700",
                ),
                "",
            ),
        ],
    );
    assert_found(
        MODEL,
        "",
        &[("users: [{name: a}]\ndirectories: [{path: /home/a, mode: '0777'}]", "")],
    );
}

#[test]
fn the_place_is_one_that_sshd_knows() {
    let wrong = [
        "/home/dana/.ssh/authorised_keys",
        "/home/dana/.ssh/authorized_key",
        "/home/dana/.ssh/authorized-keys",
        "/home/dana/.ssh/authorized_keys.pub",
        "/home/dana/authorized_keys",
        "/home/dana/ssh/authorized_keys",
        "/home/root/.ssh/authorized_keys",
        "/home/danna/.ssh/authorized_keys",
        "/home/eve/.ssh/authorized_keys",
        "/etc/ssh/authorized_keys",
    ];
    let right = [
        "/home/dana/.ssh/authorized_keys2",
        "/home/dana/.ssh/authorized_keys.bak",
        "/home/dana/.ssh/id_ed25519.pub",
        "/etc/skel/.ssh/authorized_keys",
        "/srv/git/authorized_keys",
        "/home/core/.ssh/authorized_keys",
    ];
    for (path, expected) in wrong.map(|it| (it, UNREAD)).into_iter().chain(right.map(|it| (it, "")))
    {
        assert_found(BUTANE, "", &[(&file(path, "mode: 0644"), expected)]);
    }
    let start = "write_files:\n- {path: /etc/ssh/authorized_keys, content: KEY_LINE}\n";
    assert_found(
        CLOUD_CONFIG,
        "",
        &[
            (
                &format!(
                    "{start}- {{path: /etc/ssh/sshd_config.d/a.conf, content: AuthorizedKeysFile /etc/ssh/%u}}"
                ),
                "",
            ),
            (&format!("{start}runcmd: [cp /etc/ssh/authorized_keys /root/.ssh/]"), ""),
            (
                "write_files:\n- {path: /root/.ssh/authorized_keys.d/a, content: KEY_LINE}",
                "unread-keys 2",
            ),
        ],
    );
}

#[test]
fn the_content_is_keys() {
    let (broken, cut) = (format!("{}\n{}\n", &KEY[..48], &KEY[48..]), &KEY[..KEY.len() - 4]);
    let wrong = [
        &broken,
        cut,
        &KEY[12..],
        "-----BEGIN OPENSSH PRIVATE KEY-----\nAAAA",
        "---- BEGIN SSH2 PUBLIC KEY ----",
        "~/.ssh/id_rsa.pub",
        "https://example.com/a.keys",
    ];
    let (with_options, with_crlf) =
        (format!("# a\n\nno-pty,command=\"a b\" {KEY} a b"), format!("{KEY}\r\n"));
    let right =
        [&with_options, &with_crlf, "", "${key}", "$KEY", "ssh-rsa YOUR_KEY", "ssh-rsa AAAA..."];
    for (content, count) in wrong.map(|it| (it, 1)).into_iter().chain(right.map(|it| (it, 0))) {
        let found = found(&with_file("/root/.ssh/authorized_keys", content), "");
        assert!(
            found.len() == count && found.iter().all(|it| it.starts_with("unread-keys")),
            "{content}: {found:?}"
        );
    }
}

#[test]
fn many_users_are_checked() {
    let each =
        |line: &str| String::from_iter((0..15_000).map(|it| line.replace('N', &it.to_string())));
    let users = each("- {name: uN, shell: /bin/false, passwordHash: $6$a}\n");
    let files = each("- {path: /home/uN/.ssh/authorized_keys, content: 'chown uN /srv/N'}\n");
    let damaged = found(&format!("{MODEL}users:\n{users}files:\n{files}"), "");
    assert!(damaged.iter().any(|it| it.starts_with("not-a-hash")), "{:?}", damaged.first());
    let unlocked = found(
        &format!(
            "{CLOUD_CONFIG}users:\n{}runcmd:\n{}- passwd -u a\n",
            each("- {name: uN, passwd: $A_B}\n"),
            each("- echo N\n")
        ),
        "",
    );
    assert_eq!(unlocked, [""; 0]);
}
