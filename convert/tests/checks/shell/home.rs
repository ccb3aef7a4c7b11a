//! `HOME` where nothing sets it.

use super::{assert_lines, file, quiet, runcmd, service, twins};

const CODE: &str = "home-unset";

#[test]
fn in_commands() {
    let table = [
        ("mkdir $HOME/.kube\ncp /a $HOME/.kube", 4, "export HOME=/root\nmkdir $HOME/.kube"),
        ("touch \"${HOME}/a\"\nHOME=/root", 4, "touch \"${HOME:-/root}/a\""),
        ("sudo -u a mkdir $HOME/b", 4, "sudo -u a sh -c 'mkdir $HOME/b'"),
        ("su - a -c \"mkdir $HOME/b\"", 4, "su - a -c \"mkdir \\$HOME/b\""),
        ("bash -c 'mkdir $HOME/b'", 4, "HOME=/root bash -c 'mkdir $HOME/b'"),
        ("cat >/a <<END\n$HOME\nEND", 5, "cat >/a <<'END'\n$HOME\nEND"),
        (". $HOME/.cargo/env", 4, ". /etc/a\n. $HOME/.cargo/env"),
        ("echo a >>~/.bashrc", 4, "echo a >>~root/.bashrc"),
        ("touch ~/a", 4, "bash -c 'touch ~/a'"),
        ("cd\ntouch a", 4, "cd /root\ntouch a"),
        ("git config --global a.b c", 4, "git config --system a.b c"),
        ("git config --global a.b c", 4, "sudo -u a git config --global a.b c"),
        ("go build", 4, "export GOCACHE=/a\ngo build"),
        ("composer install", 4, "COMPOSER_HOME=/a composer install"),
        ("echo $HOME", 4, "[ -n \"$HOME\" ] || HOME=/root\necho $HOME $HOMES"),
    ];
    assert_lines(CODE, "debian", twins(&table, runcmd));
    assert_lines(CODE, "fedora", quiet([runcmd("touch ~/a")]));
    let model =
        |keys: &str| format!("firstboot: v1\ncommands:\n- {{name: a, script: ls $HOME, {keys}}}\n");
    let table = [("", 3, "user: root"), ("", 3, "environment: {HOME: /root}")];
    assert_lines(CODE, "", twins(&table, model));
}

#[test]
fn in_a_file_only_if_what_runs_it_has_none() {
    let table = [
        ("/opt/a.sh", 3, "date"),
        ("bash /opt/a.sh", 3, "su - a -c /opt/a.sh"),
        ("/opt/a.sh", 3, "export HOME=/root; /opt/a.sh"),
        ("env A=b /opt/a.sh", 3, "env HOME=/root /opt/a.sh"),
    ];
    assert_lines(CODE, "", twins(&table, |it| file("#!/bin/bash\nls $HOME\n", it)));
}

#[test]
fn in_a_service_without_a_user() {
    let table = [
        ("ExecStart=/bin/ls ${HOME}/a", 8, "ExecStart=/bin/ls %h/a"),
        ("ExecStart=/bin/sh -c 'ls $HOME'", 8, "User=root\nExecStart=/bin/sh -c 'ls $HOME'"),
        (
            "ExecStart=/bin/sh -c 'ls $$HOME'",
            8,
            "Environment=HOME=/a\nExecStart=/bin/sh -c 'ls $$HOME'",
        ),
        ("ExecStart=/bin/sh -c 'ls ${HOME}'", 8, "ExecStart=/bin/sudo -u core sh -c 'ls $${HOME}'"),
    ];
    assert_lines(CODE, "", twins(&table, service));
    let with_user = service("ExecStart=/bin/ls $HOME")
        + "    dropins: [{name: a.conf, contents: \"[Service]\\nUser=core\"}]\n";
    assert_lines(CODE, "", quiet([with_user]));
}
