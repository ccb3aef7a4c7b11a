use std::str::FromStr;

use bootstrap_model::*;

use crate::KEY;

#[track_caller]
fn check<T: FromStr>(accepted: &[&str], refused: &[&str]) {
    for text in accepted {
        assert!(text.parse::<T>().is_ok(), "{text:?} is refused");
    }
    for text in refused {
        assert!(text.parse::<T>().is_err(), "{text:?} is accepted");
    }
}

#[test]
fn paths() {
    let long = format!("/{}", "a".repeat(256));
    check::<AbsolutePath>(
        &["/", "/a b/'$é%", "/.a/..b"],
        &["", "a", "/a/", "/a//b", "/a/../b", "/a\nb", "C:/a", &long],
    );
    check::<LinkTarget>(&["../a", "/a/", "-a"], &["", "a\0"]);
}

#[test]
fn modes() {
    assert_eq!(
        ["644", "0644", "0o644", "04755", "0"].map(|text| Mode::from_str(text).unwrap().bits()),
        [0o644, 0o644, 0o644, 0o4755, 0]
    );
    check::<Mode>(&[], &["", "0689", "17777", "+644", "u+x"]);
}

#[test]
fn accounts() {
    check::<AccountName>(
        &["_apt", "first.last", "ec2-user", "Ops", "3com"],
        &["", "1000", "-r", "..", "a b", "a:b", "a,b", "é"],
    );
    check::<Owner>(&["a", "a:b", ":b", "0:0", "a:"], &["", ":", "a:b:c", "+1", "4294967295"]);
    check::<Gecos>(&["", "On call #1, é"], &["a:b", "a\nb"]);
    check::<PasswordHash>(&["$6$a$b/.", "!"], &["", "a b", "a:b", "a\n"]);
}

#[test]
fn sudo_rules() {
    let accepted = ["ALL=(ALL) NOPASSWD: ALL", "ALL = /bin/ls, /bin/id", "a, b=(ALL:ALL) ALL"];
    let refused = [
        "",
        "ALL",
        "true",
        "ops ALL=(ALL) ALL",
        ", ALL ALL=ALL",
        "ALL=(ALL)",
        "ALL=(ALL",
        "ALL=ALL\\",
        "ALL=ALL\nx ALL=ALL",
    ];
    check::<SudoRule>(&accepted, &refused);
}

#[test]
fn ssh_keys() {
    let with_options = format!("command=\"a \\\" b\",no-pty  {KEY}\tmy  laptop\n");
    assert_eq!(
        SshKey::new(with_options).unwrap().line(),
        format!("command=\"a \\\" b\",no-pty {KEY} my  laptop")
    );
    let (wrong_type, cut, two, comment) = (
        KEY.replace("ssh-ed25519", "ssh-rsa"),
        &KEY[..61],
        format!("{KEY}\n{KEY}"),
        format!("# {KEY}"),
    );
    check::<SshKey>(
        &[KEY],
        &["", "key", "ssh-rsa", "ssh-rsa AAAA...", &wrong_type, cut, &two, &comment],
    );
}

#[test]
fn units_and_commands() {
    check::<UnitName>(
        &["a.service", "a@.service", "a@b:c.timer", "-.mount", "a\\x2db.mount"],
        &["a", ".service", "a b.service", "a/b.service", "%i.service", "-H.service"],
    );
    check::<DropinName>(&["10-a.conf"], &["a", "../a.conf", ".a.conf"]);
    check::<Interpreter>(
        &["bash", "/usr/bin/env python3 -u"],
        &["", "./a", "-a", "sh -c 'a'", "a%b", "a;"],
    );
    check::<EnvValue>(&["", "$a %b \"\\\n"], &["a\rb", "\0"]);
    check::<Host>(
        &["time.example.net", "192.0.2.1", "2001:db8::1"],
        &["", "a b", "a\nserver b", "-a", "a:123", "ntp://a"],
    );
}

#[test]
fn a_setting_is_read_across_lines_and_drop_ins() {
    let unit = Unit::new("a.service")
        .unwrap()
        .contents("[Unit]\n#After=x\nAfterX=y\n After = a b\\\n  c\nWants=z\n")
        .unwrap();
    let unit = unit.dropin(Dropin::new("a.conf", "[Unit]\r\nAfter=d\r\n").unwrap());
    assert_eq!(unit.setting("After").collect::<Vec<_>>(), ["a", "b", "c", "d"]);
}

#[test]
fn only_a_line_of_its_own_is_a_setting() {
    for (text, after) in [
        ("After = a\r\n  After=b \\\r\n c\r\nWants=d", &["a", "b", "c"][..]),
        ("ExecStart=run \\\n  After=a\nAfter=b", &["b"]),
        ("# After=a\nDescription=After=b\nAfterwards=c\n", &[]),
        ("# not continued \\\nAfter=a", &["a"]),
    ] {
        let unit = Unit::new("a.service").unwrap().contents(text).unwrap();
        assert_eq!(unit.setting("After").collect::<Vec<_>>(), after, "{text}");
    }
}
