//! cron's tables.

use super::{IGNORED, assert_file};
use crate::accounts::{CLOUD_CONFIG, assert_found, with_file};
use crate::found;

const JOB: &str = r#"content: "0 3 * * * root /bin/true\n""#;

#[test]
fn each_line_is_one_that_some_cron_takes() {
    let wrong = [
        "0 3 * * * /bin/true\n",
        "0 3 * * * root\n",
        "0 3 * * * cd /srv && make\n",
        "0 3 * * * backup --all\n",
        "@daily /bin/true a\n",
        "0 3 * * root /bin/true\n",
        "0 0 3 * * * root a\n",
        "60 * * * * root a\n",
        "0 24 * * * root a\n",
        "0 0 0 * * root a\n",
        "0 0 * 13 * root a\n",
        "0 0 * * 8 root a\n",
        "0 0 ? * 1 root a\n",
        "*/0 * * * * root a\n",
        "@dayly root a\n",
        "export A=b\n",
        "0 3 * * * root a \\\n  b\n",
        "0 3 * * * root tar cf a-$(date +%F) b\n",
        "0 3 * * * root a",
        "0 3 * * * root ls ${HOME}",
        "# a\n@reboot root a",
    ];
    let right = [
        "# a",
        "A = b c\nPATH=/bin\n\n",
        "*/5 1-5,7 1,15 jan-jun Mon-FRI ops A=b c\n",
        "-0~30 * * * 7 root a\n",
        "@reboot\troot\ta\n",
        "0 3 * * * root date +\\%F\n",
        "0 3 * * * root mail a%text\n",
        "${when} root a\n",
        "{{ .When }} root a\n",
        "0 3 * * * ${user} a\n",
        "0 3 * * * $USER a\n",
        "0 3 * * * root a\n# b",
    ];
    let cases =
        wrong.map(|it| (it, &[IGNORED][..])).into_iter().chain(right.map(|it| (it, &[][..])));
    for (content, expected) in cases.chain([("0 3 * * * root a\r\n", &["crlf 1"][..])]) {
        assert_eq!(found(&with_file("/etc/cron.d/a", content), ""), expected, "{content:?}");
    }
}

#[test]
fn the_last_line_break_may_come_later() {
    let first = "write_files:\n- path: /etc/crontab\n  append: true\n  content: |-\n    # a\n    0 3 * * * root a\n";
    assert_found(
        CLOUD_CONFIG,
        "debian",
        &[
            (first, "ignored-file 6"),
            (&format!("{first}- {{path: /etc/crontab, append: true, content: \"\\n\"}}"), ""),
            (&format!("{first}runcmd: [echo >>/etc/crontab]"), ""),
        ],
    );
}

#[test]
fn the_two_crons_differ() {
    for (path, keys, on_debian, on_rhel) in [
        ("/etc/cron.d/a.cron", JOB, IGNORED, ""),
        ("/etc/cron.daily/a.sh", r##"permissions: '0755', content: "#!/bin/sh\n""##, IGNORED, ""),
        ("/etc/cron.d/a", &format!("permissions: '0755', {JOB}"), "", IGNORED),
        ("/var/spool/cron/root", r#"permissions: '0600', content: "@daily a\n""#, IGNORED, ""),
        (
            "/var/spool/cron/crontabs/root",
            r#"permissions: '0600', content: "@daily a\n""#,
            "",
            IGNORED,
        ),
    ] {
        assert_file("ubuntu", path, keys, on_debian);
        assert_file("rhel", path, keys, on_rhel);
        assert_file("", path, keys, "");
    }
    assert_file(
        "",
        "/var/spool/cron/crontabs/root",
        &format!("permissions: '0600', {JOB}"),
        IGNORED,
    );
}

#[test]
fn a_long_table_is_read_to_its_end() {
    for piece in ["0 3 * * * root a\n", "1,", "\\%", "é "] {
        let table =
            ["0 3 * * * root a\n", &piece.repeat(900_000 / piece.len()), "\n61 * * * * root a\n"];
        assert_eq!(found(&with_file("/etc/cron.d/a", &table.concat()), "").len(), 1, "{piece}");
    }
}
