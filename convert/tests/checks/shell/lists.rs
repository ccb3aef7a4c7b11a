//! A list in `runcmd` or `bootcmd` that is written as if a shell read it.

use super::{assert_lines, twins};

#[test]
fn each_item_is_one_word_that_nothing_expands() {
    let table = [
        ("[touch /a]", 4, "[touch, /a b]"),
        ("[/bin/ls -l /a]", 4, "[/opt/my app/run]"),
        ("[sudo, apt-get update]", 4, "[sudo, apt-get, update]"),
        ("[systemctl, restart ssh]", 4, "[logger, restart ssh]"),
        ("[mkdir, -p /a]", 4, "[mkdir, /a b]"),
        ("[A=b, date]", 4, "[env, A=b, date]"),
        ("[echo, a, '>', /a]", 4, "[sh, -c, 'echo a > /a']"),
        ("[echo, 'a >> /a']", 4, "[echo, 'a -> /a']"),
        ("[date, '2>&1']", 4, "[echo, '>>> done']"),
        ("[date, '|', cat]", 4, "[cut, -d, '|', -f1, /a]"),
        ("[docker, ps, '&&', date]", 4, "[ssh, a, date, '&&', date]"),
        ("[date, ;, date]", 4, "[find, /a, -exec, rm, '{}', ;]"),
        ("[rm, /a/*]", 4, "[find, /a, -name, '*']"),
        ("[mkdir, ~/a]", 4, "[mkdir, /a~]"),
        ("[chown, $USER, /a]", 4, "[usermod, -p, $6$a$B, a]"),
        ("[hostnamectl, set-hostname, $(cat /a)]", 4, "[sed, -i, $A, /a]"),
        ("[sh, -c, echo, a]", 4, "[sh, -c, 'echo $0', a]"),
    ];
    for key in ["runcmd", "bootcmd"] {
        for os in ["", "ubuntu"] {
            let input = |entry: &str| format!("#cloud-config\n{key}:\n- date\n- {entry}\n");
            assert_lines("needs-shell", os, twins(&table, input));
        }
    }
}
