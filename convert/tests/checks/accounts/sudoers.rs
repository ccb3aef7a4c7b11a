//! `sudoers-syntax`.

use super::{BUTANE, CLOUD_CONFIG, MODEL, assert_found, with_file};
use crate::{findings, found};

/// Entries that between them use the whole grammar.
pub(super) const RIGHT: &[&str] = &[
    "ops ALL=(ALL) NOPASSWD:ALL",
    "ops ALL = (ALL : ALL) NOPASSWD : SETENV: ALL # all of it",
    "%wheel, %#10, #1000, +lab, !guest, \"two words\", first.last, %domain\\ admins ALL=ALL",
    "ops web1, 192.0.2.0/24, 2001:db8::/32, !db*, +lab = (root, #0 : adm) /bin/ls : db1 = (:adm) /bin/id",
    "ops ALL=() /bin/ls \"\", (:) /usr/bin/, !/bin/su, !!/bin/id, list, sudoedit /etc/hosts",
    "ops ALL=/bin/mount -o ro\\,noexec /dev/sd[a-z]*, /bin/chown a\\:b /srv, /bin/env A=b \\= \\\\",
    "ops ALL=/bin/ls, \\\n    /bin/cat -n \\\n    /etc/hosts",
    "ops ALL=^/usr/bin/(ls|id)$, /usr/bin/passwd ^[a-z]{1,8}:?$",
    "ops ALL=(ALL) CWD=/srv TIMEOUT=1h30m NOTBEFORE=20200101000000Z NOEXEC:LOG_OUTPUT: /bin/ls",
    "ops ALL=CWD=* ROLE=sysadm_r TYPE=sysadm_t NOMAIL:FOLLOW:NOINTERCEPT: ALL",
    "ops ALL=sha224:d14a028c2a3a2bc9476102bb288234c415a2b01f828ea62ac5b3e42f /bin/ls",
    "ops ALL=sha256:47DEQpj8HBSa+/TImW+5JCeuQeRkm5NMpJWZG3hSuFU=, sha224:0UoCjCo6K8lHYQK7KII0xBWisB+CjqYqxbPkLw !/bin/ls",
    "User_Alias OPS = ann, %adm : DEV = bob\nCmnd_Alias LOOK = /bin/ls, /bin/id\nOPS, DEV ALL=LOOK",
    "Host_Alias WEB = web1, web2\nRunas_Alias DB = postgres\nCmd_Alias A_1 = ALL\nops WEB=(DB) A_1",
    "Defaults env_reset, !requiretty, timestamp_timeout=-1, umask = 0027, lecture, syslog",
    "Defaults\tenv_keep += \"LANG \\\n  TZ\", env_keep-=HOME, secure_path=/usr/bin:/bin, !logfile",
    "Defaults:ops, %adm !authenticate\nDefaults@web1 log_output\nDefaults>root !set_logname",
    "Defaults!/usr/bin/less,/usr/bin/more noexec\nDefaults logfile=\"/var/log/sudo\", lecture=never",
    "@includedir /etc/sudoers.none\n#includedir /etc/sudoers.none\n@includedir \"/etc/no such\"",
    "# a comment\n\n  #include is one when indented\n#-- so is this\r\nops ALL=ALL\r",
];

/// Entries, each with a part of its remedy.
pub(super) const WRONG: &[(&str, &str)] = &[
    ("ops ALL=(ALL) NOPASSWORD:ALL", "did you mean `NOPASSWD`?"),
    ("ops ALL=(ALL) NO_PASSWD: /bin/ls", "did you mean `NOPASSWD`?"),
    ("ops ALL=(ALL) nopasswd:ALL", "did you mean `NOPASSWD`?"),
    ("ops ALL=(ALL) NOPASSWD:NOSETEVN:ALL", "did you mean `NOSETENV`?"),
    ("ops ALL=(ALL) NOPASSWD ALL", "`NOPASSWD:`"),
    ("ops ALL=(ALL) NOPASSWD", "`NOPASSWD:`"),
    ("ops ALL=(ALL) SETENV /bin/ls", "add `:`"),
    ("ops ALL=(ALL) NOPASSWD:", "has the form"),
    ("ops ALL=(ALL) NOPASSWD:all", "did you mean `ALL`?"),
    ("ops ALL=(ALL) ALL NOPASSWD:ALL", "has the form"),
    ("ops ALL=(ALL) NOPASSWD: systemctl restart a", "whole path"),
    ("ops ALL=(ALL) \"/bin/ls\"", "without quotes"),
    ("ops ALL=(ALL) /bin/mount -o ro,noexec", "backslash"),
    ("ops ALL=(ALL) /bin/chown a:b /srv", "backslash"),
    ("ops ALL=(ALL) /bin/ls,", "has the form"),
    ("ops ALL=(ALL NOPASSWD:ALL", "has the form"),
    ("ops ALL=(ALL:%adm) ALL", "has the form"),
    ("ops ALL=NOPASSWD: (ALL) ALL", "has the form"),
    ("ops ops ALL=(ALL) ALL", "has the form"),
    ("ops ALL (ALL) ALL", "has the form"),
    ("ALL=(ALL) ALL", "has the form"),
    ("% wheel ALL=ALL", "has the form"),
    ("ops ALL=CWD=srv ALL", "start it with"),
    ("ops ALL=TIMEOUT=soon ALL", "duration"),
    ("ops ALL=sha256:abc /bin/ls", "has the form"),
    ("#1 is the first", "space after `#`"),
    ("Default env_reset", "did you mean `Defaults`?"),
    ("Defaults requirety", "did you mean `requiretty`?"),
    ("Defaults requiretty=false", "without a value"),
    ("Defaults!requiretty", "space before `!`"),
    ("Defaults :ops !requiretty", "no space before the colon"),
    ("Defaults secure_path", "give it a value"),
    ("Defaults lecture=no", "one of"),
    ("Defaults passwd_tries=many", "number"),
    ("Defaults logfile=sudo.log", "absolute"),
    ("Defaults env_keep += LANG TZ", "double quotes"),
    ("Defaults env_keep += \"LANG", "close its quotes"),
    ("Cmnd_Alias look = /bin/ls", "capital letters"),
    ("User_alias OPS = ann", "did you mean `User_Alias`?"),
    ("User_Alias A = ann : A = bob", "join"),
];

pub(super) fn in_file(text: &str) -> String {
    with_file("/etc/sudoers.d/ops", text)
}

#[test]
fn the_whole_grammar_is_taken() {
    for entry in RIGHT {
        assert_eq!(found(&in_file(entry), ""), [""; 0], "{entry}");
    }
}

#[test]
fn each_slip_has_its_remedy() {
    for (entry, remedy) in WRONG {
        let found = findings(&in_file(&format!("root ALL=ALL\n{entry}\nroot ALL=ALL\n")), "");
        assert!(found.len() == 1 && found[0].code == "sudoers-syntax", "{entry}\n{found}");
        assert!(found[0].help.as_ref().unwrap().contains(remedy), "{entry}\n{found}");
    }
}

#[test]
fn the_last_line_cannot_be_continued() {
    assert_eq!(found(&in_file("ops ALL=/bin/ls \\\n"), ""), ["sudoers-syntax 1"]);
    assert_eq!(found(&in_file("ops ALL=/bin/ls \\\n\n"), ""), [""; 0]);
}

#[test]
fn rules_and_files_are_found_in_every_format() {
    for os in ["", "debian", "flatcar"] {
        assert_found(
            CLOUD_CONFIG,
            os,
            &[
                (
                    "users:\n- default\n- name: a\n  sudo: ALL=(ALL) NOPASSWORD:ALL",
                    "sudoers-syntax 4",
                ),
                (
                    "users:\n- default\n- name: a\n  sudo:\n  - ALL=(ALL) ALL\n  - ALL=(ALL) ls",
                    "sudoers-syntax 6",
                ),
                ("users:\n- default\n- name: a\n  sudo: 'ALL=(ALL:ALL) NOPASSWD: /bin/ls'", ""),
                (
                    "write_files:\n- path: /etc/sudoers.d/a\n  content: |\n    # a\n    a ALL=ls\n\n    a ALL=\n",
                    "sudoers-syntax 5, sudoers-syntax 7",
                ),
                ("write_files:\n- path: /etc/sudoers.d/a\n  content: ${user} ALL=ALL", ""),
                ("write_files:\n- path: /etc/sudoers.d/a\n  content: <user> ALL=ALL", ""),
                (
                    "write_files:\n- {path: /etc/sudoers.d/a, content: a ALL=WHAT IT}\nruncmd: [sed -i s/WHAT.IT/ALL/ /etc/sudoers.d/a]",
                    "",
                ),
            ],
        );
    }
    assert_found(
        CLOUD_CONFIG,
        "",
        &[
            ("users:\n- name: a\n  sudo: a ALL=(ALL) ALL", "invalid-value 3"),
            ("user:\n  name: a\n  sudo: a ALL=(ALL) ALL", "sudoers-syntax 3"),
            ("runcmd:\n- echo 'a ALL=ls' >>/etc/sudoers", "sudoers-syntax 2"),
            ("runcmd:\n- echo 'a ALL=/bin/ls' >>/etc/sudoers", ""),
            ("runcmd:\n- echo \"$rule\" >>/etc/sudoers", ""),
            ("runcmd:\n- |\n  cat >/etc/sudoers.d/a <<EOF\n  a ALL=ls\n  EOF", "sudoers-syntax 4"),
            ("runcmd:\n- |\n  tee /etc/sudoers.d/a <<EOF\n  a ALL=ALL\n  EOF", ""),
            (
                "write_files:\n- {path: /etc/sudoers, append: true, content: a ALL=ls}",
                "sudoers-syntax 2",
            ),
        ],
    );
    let file = "storage:\n  files:\n  - path: /etc/sudoers.d/a\n    contents:\n      inline: |\n        a ALL=ls";
    assert_found(BUTANE, "", &[(file, "sudoers-syntax 6")]);
    assert_found(MODEL, "", &[("users: [{name: a, sudo: [ALL=ls]}]", "sudoers-syntax 1")]);
}

#[test]
fn a_fault_is_found_in_a_long_text() {
    for (start, piece) in [
        ("", "^a,"),
        ("a ALL=", "/a ^b,"),
        ("a ALL=/a", " \\\n"),
        ("", "!"),
        ("", "é\\é\"("),
        ("", "a:"),
        ("", "<a"),
        ("", "a\n"),
        ("Defaults ", "\""),
        ("a ALL=", "(a)"),
        ("Cmnd_Alias A=/a", ":A=/a"),
        ("a ALL=/a", " ^\\$"),
    ] {
        let text = [start, &piece.repeat(900_000 / piece.len()), "\n\na ALL\n"].concat();
        assert!(!found(&in_file(&text), "").is_empty(), "{piece}");
    }
}
