//! Scripts with the line ends of Windows.

use super::{assert_lines, file, twins};
use crate::found;

#[test]
fn a_carriage_return_counts_where_it_joins_a_word() {
    let table = [
        ("#!/bin/sh\r\ndate\r\n", 3, "#!/bin/sh\ndate\n"),
        ("#!/bin/sh -e\r\ndate\r\n", 3, "#!/bin/sh\n# a\r\ndate\n"),
        ("#!/bin/sh\ndate\ndate >/a\r\ndate\n", 3, "#!/bin/sh\ncat <<END\na\r\nb\r\nc\r\nEND\n"),
        ("#!/bin/sh\nA=b\r\n", 3, "#!/bin/sh\nA='b\r\n'\n"),
        ("#!/usr/bin/env python3\r\n", 3, "#!/usr/bin/python3 -u\r\n"),
    ];
    assert_lines("crlf", "", twins(&table, |it| file(it, "/opt/a.sh")));
    let table =
        [("/opt/a.sh", 3, "sed -i 's/\\r$//' /opt/a.sh"), ("date", 3, "dos2unix /opt/a.sh")];
    assert_lines("crlf", "", twins(&table, |it| file("#!/bin/sh\r\n", it)));
    assert_lines(
        "crlf",
        "",
        twins(&[(". /opt/a.sh", 3, "cat /opt/a.sh")], |it| file("A=b\r\n", it)),
    );
    let table = [("/opt/a.sh", 3, "python3 /opt/a.sh")];
    assert_lines("crlf", "", twins(&table, |it| file("#!/usr/bin/python3\r\n", it)));
}

#[test]
fn in_commands_unless_yaml_or_cloud_init_takes_it_out() {
    let model = "firstboot: v1\ncommands: [{name: a, script: \"if true; then\\r\\n date\\r\\nfi\\r\\n\"}]\n";
    assert_eq!(found(model, ""), ["crlf 2"]);
    assert_eq!(found("#cloud-config\nruncmd:\n- date\n- \"date\\r\"\n", ""), ["crlf 4"]);
    for text in ["#cloud-config\r\nruncmd:\r\n- |\r\n  date\r\n  date\r\n", "#!/bin/sh\r\ndate\r\n"]
    {
        assert_eq!(found(text, "ubuntu"), [""; 0], "{text}");
    }
}
