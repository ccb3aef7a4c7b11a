//! Scripts that their shell cannot parse.

use super::{assert_lines, file, quiet, runcmd, service, twins};

const CODE: &str = "shell-syntax";

#[test]
fn the_finding_is_where_the_mistake_is_and_not_where_the_parser_stops() {
    let table = [
        ("date\necho \"a\ndate", 5, "date\necho \"a\"\ndate"),
        ("echo it's\ndate", 4, "echo \"it's\"\ndate"),
        ("echo \"a\necho \"b\"\ndate", 4, "echo \"a\"\necho \"b\"\ndate"),
        ("echo `date\ndate", 4, "echo `date`\ndate"),
        ("a=$(date\ndate", 4, "a=$(date)\ndate"),
        ("echo ${a\ndate", 4, "echo ${a}\ndate"),
        ("if true; then\n  date\ndate", 4, "if true; then\n  date\nfi"),
        ("if true\n  date\nfi", 4, "if true\nthen date\nfi"),
        ("if [ -e /a ] then\n  date\nfi", 4, "if [ -e /a ]; then\n  date\nfi"),
        ("if true; then date fi\ndate", 4, "if true; then date; fi\ndate"),
        ("if true; then\n  # later\nfi", 6, "if true; then\n  :\nfi"),
        ("if true; then; date; fi", 4, "if true; then date; fi"),
        (
            "if true; then\n  :\nelse if false; then\n  :\nfi",
            6,
            "if true; then\n  :\nelif false; then\n  :\nfi",
        ),
        ("for a in b c; do\n  date\ndate", 4, "for a in b c; do\n  date\ndone"),
        ("for a in b c do\n  date\ndone", 4, "for a in b c; do\n  date\ndone"),
        (
            "while true; do\n  if true; then\n    :\ndone",
            5,
            "while true; do\n  if true; then\n    :\n  fi\ndone",
        ),
        (
            "case $a in\n  b) date\n  c) date ;;\nesac",
            6,
            "case $a in\n  b) date ;;\n  c) date\nesac",
        ),
        ("case $a in\n  b) date ;;\ndate", 4, "case $a in\n  b) date ;;\nesac"),
        ("a() {\n  date\ndate", 4, "a() {\n  date\n}"),
        ("{ date }", 4, "{ date; }"),
        ("date\nfi", 5, "date\necho fi"),
        ("date\n}", 5, "date\necho }"),
        ("date\n&& date", 5, "date \\\n&& date"),
        ("date\n| cat", 5, "date |\ncat"),
        ("date &&", 4, "date &"),
        ("date >\ndate", 4, "date >/a\ndate"),
        ("sleep 1 &; date", 4, "sleep 1 & date"),
        ("echo done (1)", 4, "echo 'done (1)'"),
        ("python3 -c print(1)", 4, "python3 -c 'print(1)'"),
        ("a=$(date |)", 4, "a=$(date | cat)"),
        ("date || {echo a; exit 1; }", 4, "date || { echo a; exit 1; }"),
        ("echo \"${a\" \"${b}\"", 4, "echo ${a:-'{\"b\": 1}'} ${a%\\}}"),
        ("date >${a%.*", 4, "date >${a%.*}"),
        ("if [[ -e /a]]; then\n  date\nfi", 4, "if [[ -e /a &&\n  -e /b ]]; then date; fi"),
        ("if [[ $a = \"b ]]; then\n  date\nfi", 4, "if [[ $a =~ ^(b|c)\\\" ]]; then date; fi"),
        ("case $a in\n  b) date\n  ;\nesac", 6, "case $a in\n  b) cat <<END\n;\nEND\n  ;;\nesac"),
        ("a=$(if true; then date)", 4, "a=$(if true; then date; fi)"),
        ("echo \"use `date\"", 4, "echo \"use \\`date\" '`'"),
        ("date\n  exit 1\nfi", 6, "exit 1\n)("),
        ("${SUDO date\necho ${a}", 4, "echo ${a ?\n b : c} ${d:-e\n}"),
        ("(date) date", 4, "(date); date"),
    ];
    assert_lines(CODE, "debian", twins(&table, runcmd));
}

#[test]
fn a_here_document_that_does_not_end_where_it_was_meant_to() {
    let table = [
        ("cat <<END\n  a\n  END\ndate", 6, "cat <<END\n  a\nEND\ndate"),
        ("cat <<-END\n  a\n  END\ndate", 6, "cat <<-END\n\ta\n\tEND\ndate"),
        ("cat <<END\na\nEND \ndate", 6, "cat <<'END'\na\nEND\ndate"),
        ("cat <<END\na\nEOF\ndate", 4, "cat <<END\nEOF\nEND"),
        ("if true; then\n  cat <<END\n  END\nfi", 6, "if true; then\n  cat <<END\nEND\nfi"),
        ("cat <<E\n E\ncat <<E\nE", 5, "cat <<E\n cat <<E\n E\nE"),
    ];
    assert_lines(CODE, "debian", twins(&table, runcmd));
}

#[test]
fn a_test_or_an_assignment_with_the_wrong_spaces() {
    let table = [
        ("[ -e /a] && date", 4, "[ -e /a ] && date"),
        ("if [-e /a ]; then date; fi", 4, "if [ -e \"${a}\" ]; then date; fi"),
        ("[ \"$a\" = \"b\"] || date", 4, "[ \"$a\" = \"b]\" ] || date"),
        ("REGION = north", 4, "echo = north"),
    ];
    assert_lines(CODE, "debian", twins(&table, runcmd));
}

#[test]
fn a_script_is_read_wherever_it_stands() {
    let inline = [
        ("bash -c 'if true; then date'", 4, "bash -c 'if true; then date; fi'"),
        ("sudo -u a sh -ec \"echo '$a\"", 4, "sudo -u a sh -ec \"echo '$a'\""),
        ("su - a -c \"echo it's\"", 4, "su - a -c 'repeat 2 { date }'"),
        ("bash <<'END'\ndate\nfi\nEND", 6, "cat <<'END'\ndate\nfi\nEND"),
    ];
    assert_lines(CODE, "debian", twins(&inline, runcmd));
    let in_unit = [
        (
            "ExecStart=/bin/sh -c 'until date; do sleep 1 done'",
            8,
            "ExecStart=/bin/sh -c 'until date; do sleep 1; done'",
        ),
        (
            "ExecStart=/bin/sh -c 'date; \\\n  if date; then \\\n  date \\\n  fi'",
            11,
            "ExecStart=/bin/sh -c 'date; \\\n  if date; then \\\n  date; \\\n  fi'",
        ),
        (
            "ExecStart=/bin/sh -c \"echo \\\"%H $${a}\"",
            8,
            "ExecStart=/bin/sh -c \"echo \\\"%H $${a}\\\"\"",
        ),
    ];
    assert_lines(CODE, "", twins(&in_unit, service));
    let in_file = [("#!/bin/bash\nfi\n", 3, "#!/usr/bin/python3\nprint('fi')\n")];
    assert_lines(CODE, "", twins(&in_file, |it| file(it, "date")));
    assert_lines(CODE, "", twins(&[("fi\n", 3, "date\n")], |it| file(it, "sh /opt/a.sh")));
    assert_lines(CODE, "", twins(&[("#!/bin/sh\ndate\ndone\n", 3, "#!/bin/sh\n")], str::to_owned));
}

#[test]
fn what_only_looks_like_a_mistake() {
    let scripts = [
        "echo a} {b a{b ${a}}",
        "echo {a\ndate && (date)",
        "{\\\n date; }",
        "sed -i s/{/x/ /a; echo }",
        "if true; then echo a}; fi",
        "find / -exec rm {} \\{} \\;",
        "date\n(date) >/a\n{ date; } | cat; ! (date)\n!(date)",
        "echo \"${a#\\$\\{}\" ${a%'{'}",
        "echo {{ name | default('a') }} ${var.name} ${join(\",\", a)} <your token>",
        "%{ if a }\nif true; then\n%{ else }\nif false; then\n%{ endif }\ndate; fi",
        "a=$$(mktemp -d)\necho $${a}",
        "a=$(case $b in c) date ;; esac)",
        "echo a # it's\necho a#b\\'",
        "echo \"a\nb\" 'c\nd'",
        "for a\nin b; do date; done",
        "echo\u{a0}é “a”",
    ];
    assert_lines(CODE, "debian", quiet(scripts.map(runcmd)));
    let others = [
        file("#!/bin/bash\nshopt -s extglob\nrm /a/!(b)\n", "date"),
        file("#!/bin/zsh\nfor a (b c) date\n", "date"),
        "#cloud-config\nruncmd:\n- if true; then\n- date\n- fi\n".into(),
        "#cloud-config\nwrite_files:\n- {path: /a.sh, content: \"#!/bin/sh\\nif true; then\\n\"}\n- {path: /a.sh, append: true, content: date; fi}\n".into(),
    ];
    assert_lines(CODE, "debian", quiet(others));
}
