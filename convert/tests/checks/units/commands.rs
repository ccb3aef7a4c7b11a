//! `Exec` lines.

use super::{assert_input, assert_quiet, assert_unit, cloud_config};

fn service(lines: &str) -> String {
    format!("[Service]\nType=oneshot\nEnvironment=DIR=/a\n{lines}")
}

#[test]
fn shell_syntax_without_a_shell_is_found() {
    for command in [
        "/bin/echo test > /a",
        "/bin/echo a >>/a",
        "/bin/echo a>/a",
        "/bin/echo a>b",
        "/bin/echo \"now $(date)\"",
        "/bin/a |tee /b",
        "/bin/a b;/bin/c",
        "/bin/mkdir -p /a/{b,c}",
        "/sbin/nft list ruleset > /a",
        "/bin/docker run -v $PWD:/a b",
        "/bin/a 2>&1",
        "/bin/a &>/dev/null",
        "/bin/a < /b",
        "/bin/a | /bin/b",
        "/bin/a && /bin/b",
        "-/bin/docker rm a || true",
        "/bin/test -f /a || /bin/b",
        "/bin/a b; /bin/c",
        "/bin/a &",
        "/bin/a --name $(hostname)",
        "/bin/a --name=\"$(hostname)\"",
        "/bin/a `hostname`",
        "/bin/rm -f /a/*.pid",
        "/bin/mkdir ~/a",
        "/bin/a --dir=$DIR",
        "/bin/a $DIR/b",
        "${DIR}/a",
        "cd /a",
        "source /a",
        "A=1 /bin/a",
        "if [ -f /a ]; then /bin/b; fi",
    ] {
        let right = format!("/bin/sh -c '{}'", command.replace('$', "$$"));
        assert_unit(
            "needs-shell",
            "a.service",
            &service(&format!("!ExecStart={command}\n+ExecStart={right}")),
        );
    }
    for diff in [
        "ExecStart=/bin/a \\\n!  | /bin/b\n+  --b",
        "ExecStart=/bin/a\n!ExecStopPost=/bin/sh -c 'date' > /a\n+ExecStopPost=/bin/sh -c 'date > /a'",
        "!ExecStart=/bin/bash -e 'echo a'\n+ExecStart=/bin/bash -ec 'echo a'",
        "!ExecStart=/bin/a > /b\nExecStart=-/bin/rm /etc/systemd/system/a.service",
        "!ExecStart=/bin/bash -c echo a\n+ExecStart=/bin/bash -c 'echo a'",
        "!ExecStart=/bin/sh -c \"$(cat /a)\"\n+ExecStart=/bin/sh -c \"$$(cat /a)\"",
        "ExecStart=/bin/a\n!Environment=PATH=/a:$PATH\n+Environment=PATH=/a:/usr/bin",
    ] {
        assert_unit("needs-shell", "a.service", &service(diff));
    }
}

#[test]
fn signs_that_are_meant_for_the_program_are_left_alone() {
    for command in [
        "/bin/a '>' \"a | b\" --when=a>b --match=a|b",
        "/bin/a --eviction-hard=memory.available<100Mi",
        "/bin/a ; /bin/b",
        "/bin/find /a -name *.log -exec rm {} \\;",
        "/bin/curl https://example.com/?a=1&b=2",
        "/bin/a $DIR ${DIR}/b $OPTIONS",
        "/bin/kill -HUP $MAINPID",
        "/bin/ssh example.com a | b",
        "/bin/sudo /sbin/nft add chain a b { type filter hook input priority 0; }",
        "/bin/docker run a sh -c 'echo $(date) > /a'",
        "/bin/a --token <token> --dir <home>/a",
        "/bin/awk '{ print $1 }' /a",
        "|echo a > /b",
        "-+/bin/a",
        "@/bin/a name",
        "%h/bin/a",
        "\"/opt/a b/c\" d",
        "touch /a",
        "/bin/a --skip=/proc|/usr/a --to a;b",
        "/bin/echo 'a > $(b)' \\;",
        "/bin/mkdir ${DIR}/a /a/${DIR}",
        "/bin/bash '/opt/a b.sh' 'c d'",
        "/bin/bash -o pipefail -c 'a | b'",
    ] {
        assert_quiet("a.service", &service(&format!("ExecStart={command}")));
    }
}

#[test]
fn a_command_that_systemd_rejects_is_found() {
    for command in ["./a", "bin/a", "-~/a", "../a b", "/opt/a/", "- /bin/a", "/bin/sh -c 'date"] {
        for key in ["ExecStart", "ExecStartPre", "ExecStop"] {
            let diff = format!("ExecStart=/bin/a\n!{key}={command}\n+{key}=/bin/a");
            assert_unit("unit-refused", "a.service", &service(&diff));
        }
    }
}

#[test]
fn a_bare_name_for_a_script_outside_the_path_is_found() {
    let unit = service("=ExecStart=a.sh");
    let script = "-  - path: /opt/a.sh\n+  - path: /usr/local/bin/a.sh\n    content: ''\n";
    assert_input("unit-refused", "", &cloud_config(&[("a.service", &unit)], script));
}

#[test]
fn what_systemd_takes_from_a_command_is_found() {
    for diff in [
        "!ExecStart=/bin/sh -c 'for a in 1 2; do echo ${a}; done'\n+ExecStart=/bin/sh -c 'for a in 1 2; do echo $${a} $a ${DIR}; done'",
        "!ExecStart=/bin/a # b\n+ExecStart=/bin/a '#' b",
    ] {
        assert_unit("unit-value", "a.service", &service(diff));
    }
}
