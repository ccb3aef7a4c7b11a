//! Bash under `sh`, where that is dash.

use super::{assert_lines, file, quiet, runcmd, service, twins};
use crate::found;

const CODE: &str = "bashism";

/// Each with what dash has for it, or with a look-alike.
const TABLE: &[(&str, usize, &str)] = &[
    ("source /etc/a", 4, ". /etc/a"),
    ("[[ -e /a ]] && date", 4, "grep '[[:space:]]' /a"),
    ("[ \"$a\" == b ]", 4, "[ \"$a\" = b ]"),
    ("(( a = 1 ))", 4, "a=$(( 1 + (2) ))"),
    ("for ((a = 0; a < 2; a++)); do date; done", 4, "for a in 0 1; do date; done"),
    ("function a { date; }", 4, "a() { local b=1; }"),
    ("set-up() { date; }", 4, "set_up() { date; }"),
    ("a=(b c)", 4, "a='(b c)'"),
    ("echo \"${a[0]}\"", 4, "echo \"${a}[0]\""),
    ("a+=b", 4, "echo a+=b"),
    ("cat <<<a", 4, "cat <<a\na"),
    ("cat <(date)", 4, "echo '<(date)'"),
    ("exec > >(tee /a) 2>&1", 4, "exec >/a 2>&1"),
    ("date &>/a", 4, "date >&2"),
    ("date &>>/a", 4, "date >>/a &"),
    ("date >&/a", 4, "date >&-"),
    ("date |& cat", 4, "date 2>&1 | cat"),
    ("exec 200>/a", 4, "exec 9>/a"),
    ("echo >/dev/tcp/a/22", 4, "echo /dev/tcp/a/22"),
    ("echo ${a/b/c}", 4, "echo ${a#b/} ${a%%/*}"),
    ("echo ${a:0:2}", 4, "echo ${a:-0} ${#a}"),
    ("echo ${a,,}", 4, "echo ${a:+b,}"),
    ("echo ${!a}", 4, "echo $!"),
    ("mkdir /a/{b,c}", 4, "echo '{b,c}' {} {\"a\":1}"),
    ("for a in {1..3}; do date; done", 4, "a={1..3}"),
    ("echo $'a\\n'", 4, "grep \"a$\" /a; grep 'a$' /a"),
    ("a=$(</a)", 4, "a=$(cat </a)"),
    ("echo $((2 ** 3))", 4, "echo $((2 * 3))"),
    ("echo $RANDOM", 4, "RANDOM=4; echo $RANDOM"),
    ("echo $HOSTNAME", 4, ". /etc/a; echo $HOSTNAME"),
    ("echo -e 'a\\n'", 4, "/bin/echo -e 'a\\n'; sudo echo -e a; echo -n a"),
    ("set -euo pipefail", 4, "(set -o pipefail) 2>/dev/null && set -o pipefail"),
    ("trap date ERR", 4, "trap date EXIT INT"),
    ("read -s a", 4, "read -r a"),
    ("pushd /a", 4, "pushd() { cd \"$1\"; }; pushd /a"),
    ("declare -A a", 4, "readonly a"),
    ("cat <<END\n${a//b/c}\nEND", 5, "cat <<'END'\n${a//b/c}\nEND"),
    ("date\nsh -c 'source /etc/a'", 5, "date\nbash -c 'source /etc/a'"),
    ("#!/bin/bash\nsource /etc/a", 5, "bash <<END\nsource /etc/a\nEND"),
    ("source /etc/a", 4, "[ -n \"$BASH_VERSION\" ] || exec bash \"$0\"\nsource /etc/a"),
];

#[test]
fn what_dash_lacks_is_found_only_where_sh_is_dash() {
    assert_lines(CODE, "debian", twins(TABLE, runcmd));
    for os in ["fedora", ""] {
        assert_lines(CODE, os, quiet(TABLE.iter().map(|(wrong, ..)| runcmd(wrong))));
    }
    let of_debian = [("apt-get update\nsource /a", 5, "dnf update\nsource /a")];
    assert_lines(CODE, "", twins(&of_debian, runcmd));
    assert_lines(CODE, "ubuntu", quiet([runcmd("ln -sf bash /bin/sh\nsh -c 'source /a'")]));
}

#[test]
fn a_file_is_judged_by_the_shell_that_reads_it() {
    let (for_sh, for_bash) = ("#!/bin/sh\nsource /etc/a\n", "#!/bin/bash\nsource /etc/a\n");
    let table = [
        (file(for_sh, "date"), &[3][..]),
        (file(for_sh, "/opt/a.sh"), &[3]),
        (file(for_sh, "bash /opt/a.sh"), &[]),
        (file(for_bash, "/opt/a.sh"), &[]),
        (file(for_bash, "sh /opt/a.sh"), &[3]),
        (file(for_bash, "[sudo, sh, -x, /opt/a.sh]"), &[3]),
        (file(for_bash, "cd /opt && sh ./a.sh"), &[3]),
        (file(for_bash, ". /opt/a.sh"), &[3]),
        (file(for_bash, "bash -c '. /opt/a.sh'"), &[]),
        (file("source /etc/a\n", "/opt/a.sh"), &[3]),
    ];
    assert_lines(CODE, "ubuntu", table);
}

#[test]
fn only_a_conversion_that_surely_fails_is_refused() {
    let on_ubuntu = |script: &str| {
        let all = found(&service(&format!("ExecStart=/bin/sh -c '{script}'")), "ubuntu");
        Vec::from_iter(all.into_iter().filter(|it| it.starts_with(CODE)))
    };
    assert_eq!(on_ubuntu("source /etc/a"), ["bashism! 8"]);
    assert_eq!(on_ubuntu("if [ -e /a ]; then cat <<<a; fi"), ["bashism! 8"]);
    assert_eq!(on_ubuntu("if [ -e /a ]; then source /a; fi"), ["bashism 8"]);
    assert_eq!(on_ubuntu("echo -e a"), ["bashism 8"]);
    assert_eq!(found(&runcmd("source /etc/a"), "ubuntu"), ["bashism 4"]);
}
