//! Settings of sshd that lose to an earlier one.

use super::{NONE, butane, cloud_config, lines};

const YES: &str = "PasswordAuthentication yes\n";

fn dropins(all: &[(&str, &str)], commands: &[&str]) -> String {
    let path = |name| &*format!("/etc/ssh/sshd_config.d/{name}.conf").leak();
    cloud_config(
        &Vec::from_iter(all.iter().map(|(name, text)| (path(name), "0644", *text))),
        commands,
    )
}

#[test]
fn a_dropin_loses_to_an_earlier_one_that_differs() {
    for (all, os, expected) in [
        (&[("90-a", YES)][..], "fedora-coreos", &["2!"][..]),
        (&[("90-a", YES)], "ubuntu", &["2"]),
        (&[("a", "challengeresponseauthentication=yes\n")], "fedora", &["2"]),
        (&[("90-a", "PermitRootLogin no\n"), ("10-a", "PermitRootLogin yes\n")], "", &["2"]),
        (&[("20-a", YES)], "fedora-coreos", &[]),
        (&[("90-a", YES)], "debian", &[]),
        (&[("90-a", "PasswordAuthentication No\n")], "ubuntu", &[]),
        (&[("60-cloudimg-settings", YES), ("90-a", YES)], "ubuntu", &[]),
        (&[("10-a", YES), ("90-a", YES)], "ubuntu", &[]),
        (&[("90-a", "Match User a\nPasswordAuthentication yes\n")], "ubuntu", &[]),
        (&[("10-a", "Port 22\nAllowUsers a\n"), ("90-a", "Port 23\nAllowUsers b\n")], "", &[]),
    ] {
        assert_eq!(lines("sshd-order", &dropins(all, &[]), os), expected, "{all:?} on {os}");
    }
    let own = butane("fcos", &[("/etc/ssh/sshd_config.d/90-a.conf", 0o644, YES)], "");
    assert_eq!(lines("sshd-order", &own, ""), ["3"]);
    let removed = dropins(&[("90-a", YES)], &["rm /etc/ssh/sshd_config.d/60-*"]);
    assert_eq!(lines("sshd-order", &removed, "ubuntu"), NONE);
}

#[test]
fn cloud_init_has_a_dropin_of_its_own() {
    let found = |value, os| {
        lines("sshd-order", &format!("{}ssh_pwauth: {value}\n", dropins(&[("90-a", YES)], &[])), os)
    };
    assert_eq!(found(false, "debian"), ["2"]);
    assert_eq!(found(true, "ubuntu"), NONE);
}

#[test]
fn what_is_put_into_the_main_file_loses_too() {
    for command in [
        "echo 'PasswordAuthentication yes' >>/etc/ssh/sshd_config",
        "echo 'PasswordAuthentication yes' >/etc/ssh/sshd_config.d/99-a.conf",
        "cat >>/etc/ssh/sshd_config <<EOF\nPasswordAuthentication yes\nEOF",
        "sed -i -e '/^#PasswordAuthentication/s/^.*$/PasswordAuthentication yes/' /etc/ssh/sshd_config",
        "sed -i 's/.*PasswordAuthentication.*/PasswordAuthentication yes/' /etc/ssh/sshd_config",
    ] {
        let text = dropins(&[], &[command]);
        assert_eq!(lines("sshd-order", &text, "ubuntu"), ["3"], "{command}");
        assert_eq!(lines("sshd-order", &text, "debian"), NONE, "{command}");
        assert_eq!(
            lines("sshd-order", &(text + "ssh_pwauth: true\n"), "ubuntu"),
            NONE,
            "{command}"
        );
    }
    let include = "Include /etc/ssh/sshd_config.d/*.conf\n";
    for (main, expected) in [([include, YES], &["2"][..]), ([YES, include], &[]), ([YES, ""], &[])]
    {
        let text = cloud_config(&[("/etc/ssh/sshd_config", "0644", &main.concat())], &[]);
        assert_eq!(lines("sshd-order", &text, "ubuntu"), expected, "{main:?}");
    }
}
