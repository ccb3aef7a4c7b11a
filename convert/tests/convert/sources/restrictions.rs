//! Keys that one input may not have.

use bootstrap_convert::document::gzip;
use bootstrap_convert::kubeadm::{Options, Role};
use bootstrap_convert::model::Machine;
use bootstrap_convert::{Format, Input, Os, ReadOptions, Source, Target, render, validate};

use super::{found, read};
use crate::machine;

const MIME: &str = "MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=b\n\n--b\nContent-Type: text/cloud-config\n\ntimezone: UTC\nruncmd: [a]\n--b--\n";

/// Inputs with a time zone or a file, and with the key beside it; that key; and the finding's place.
fn cases() -> Vec<(Source<'static>, &'static str, &'static str)> {
    let text = |text: &'static str| Source::new("t", text);
    let packed = gzip::compress(b"#cloud-config\ntimezone: UTC\nruncmd: [a]\n").leak();
    vec![
        (text("#cloud-config\ntimezone: UTC\nruncmd: [a]\n"), "runcmd", "t:3:1 runcmd"),
        (
            text("timezone: UTC\nruncmd: [a]\n").format(Format::CloudConfig),
            "runcmd",
            "t:2:1 runcmd",
        ),
        (text("#cloud-config\ntimezone: UTC\n<<: {runcmd: [a]}\n"), "runcmd", "t:3:6 runcmd"),
        (
            text("#cloud-config\ntimezone: UTC\napt_upgrade: true\n"),
            "package_upgrade",
            "t:3:14 apt_upgrade",
        ),
        (
            text("## template: jinja\n#cloud-config\ntimezone: UTC\nruncmd: ['{{ v1.region }}']\n"),
            "runcmd",
            "t:4:1 runcmd",
        ),
        (text(MIME), "runcmd", "t:8:1 parts.0.runcmd"),
        (Source::new("t", &*packed), "runcmd", "t:3:1 runcmd"),
        (text("firstboot: v1\ntimezone: UTC\nremove: [users]\n"), "remove", "t:3:1 remove"),
        (
            text("firstboot: v1\ntimezone: UTC\nsysctl: {vm.swappiness: 1}\n"),
            "sysctl.vm.swappiness",
            "t:3:10 sysctl.vm.swappiness",
        ),
        (text("#cloud-config\ntimezone: UTC\napt_sources: []\n"), "apt", "t:3:1 apt_sources"),
        (
            text("firstboot: v1\ntimezone: UTC\nnative: {cloudConfig: {runcmd: [a]}}\n"),
            "runcmd",
            "t:3:24 native.cloudConfig.runcmd",
        ),
        (Source::machine("t", machine("timezone: UTC\nhostname: a")), "hostname", "t hostname"),
    ]
}

#[test]
fn a_forbidden_key_is_refused_where_it_stands() {
    for (source, key, place) in cases() {
        let source = [source.forbid([key, "absent"])];
        let refusal = read(&source).unwrap_err();
        assert_eq!(found(&refusal), [format!("forbidden {place}")]);
        assert_eq!(validate(&source, &ReadOptions::new(), None), refusal);
    }
}

#[test]
fn a_key_is_left_out_with_a_warning() {
    for (source, key, place) in cases() {
        let input = read(&[source.leave_out([key, "absent"])]).unwrap();
        assert_eq!(found(input.warnings()), [format!("no-effect {place}")]);
        assert_eq!(input.machine().canonical(), machine("timezone: UTC"), "{place}");
    }
}

#[test]
fn ignition_and_butane_are_restricted_in_any_spelling() {
    let json = r#"{"ignition": {"version": "3.3.0", "config": {"replace": {"source": null}}},
 "PASSWD": {"users": [{"name": "a"}, {"name": "b", "SSHauthorizedKeys": []}]}}"#;
    let butane = "variant: fcos\nversion: 1.5.0\npasswd:\n  users: [{name: a}, {name: b, ssh_authorized_keys: []}]\n";
    for (text, place) in [(json, "t:2:52"), (butane, "t:4:32")] {
        let refusal = read(&[Source::new("t", text).forbid(["passwd.users.*.sshAuthorizedKeys"])])
            .unwrap_err();
        assert_eq!(
            crate::places(&refusal.into_iter().filter(|it| it.is_error()).collect()),
            [format!("forbidden {place}")]
        );
        let input = read(&[Source::new("t", text).leave_out(["passwd"])]).unwrap();
        assert!(input.machine().users.is_empty());
    }
}

#[test]
fn manifests_are_restricted_in_the_chosen_object() {
    let text =
        "apiVersion: bootstrap.cluster.x-k8s.io/v1beta2\nkind: KubeadmConfig\nmetadata: {name: a}
spec: {users: [{name: a}], preKubeadmCommands: [a]}";
    let options = ReadOptions::new().kubeadm(Options::new(Role::None));
    let read = |source| Input::read_layers(&[source], &options);
    let refusal = read(Source::new("t", text).forbid(["spec.users"])).unwrap_err();
    assert_eq!(found(&refusal), ["forbidden t:4:8 spec.users"]);
    let input = read(Source::new("t", text).leave_out(["spec.users"])).unwrap();
    assert_eq!((input.machine().users.len(), input.machine().commands.len()), (0, 1));
}

#[test]
fn a_users_key_is_forbidden_for_each_user_and_for_the_default_one() {
    for key in ["users.*.sudo", "users.sudo"] {
        for (text, path) in [
            ("users: [a, {name: b, sudo: x}]", "users.1.sudo"),
            ("user: {name: a, sudo: x}", "user.sudo"),
            ("system_info: {default_user: {sudo: x}}", "system_info.default_user.sudo"),
        ] {
            let refusal = read(&[Source::new("t", text).format(Format::CloudConfig).forbid([key])])
                .unwrap_err();
            assert_eq!(crate::summary(&refusal)[0], format!("forbidden {path}"));
        }
    }
}

#[test]
fn a_path_that_could_never_match_is_an_error() {
    for key in ["", "users[*].sudo", "/users/0", "users..sudo"] {
        let refusal = read(&[Source::new("t", "#cloud-config\n{}").forbid([key])]).unwrap_err();
        assert_eq!(found(&refusal), ["invalid-value t"]);
    }
}

#[test]
fn restrictions_hold_for_their_own_input_only_and_forbidding_wins() {
    let text = "#cloud-config\nruncmd: [a]\n";
    let input =
        read(&[Source::new("ours", text), Source::new("t", text).leave_out(["runcmd"])]).unwrap();
    assert_eq!(input.machine().commands.len(), 1);
    let both = Source::new("t", text).forbid(["runcmd"]).leave_out(["runcmd"]);
    assert_eq!(found(&read(&[both]).unwrap_err()), ["forbidden t:2:1 runcmd"]);
}

#[test]
fn other_faults_come_in_the_same_run() {
    for header in ["", "#cloud-config\n"] {
        let text = format!("{header}runcmd: [a]\npackages: 1\n");
        let source = Source::new("t", &text).format(Format::CloudConfig).forbid(["runcmd"]);
        assert_eq!(
            crate::summary(&read(&[source]).unwrap_err()),
            ["forbidden runcmd", "wrong-type packages"]
        );
    }
}

#[test]
fn what_could_hide_a_key_is_refused() {
    let jinja = |body: &str| format!("## template: jinja\n#cloud-config\n{body}\n");
    for text in [
        "#include\nhttps://example.net/a\n".into(),
        "#cloud-config-jsonp\n[{\"op\": \"add\", \"path\": \"/runcmd\", \"value\": [\"a\"]}]".into(),
        "#part-handler\n".into(),
        "firstboot: v1\nnative: {parts: [{content: \"#cloud-config\\nruncmd: [a]\"}]}".into(),
        r#"{"ignition": {"version": "2.3.0"}}"#.into(),
        "#cloud-config-archive\n- {type: text/cloud-config, content: 'runcmd: [a]'}\n".into(),
        jinja("{% if true %}\nruncmd: [a]\n{% endif %}"),
        jinja("{{ 'run' ~ 'cmd' }}: [a]"),
        jinja("run{{ v1.region }}: [a]"),
        jinja("final_message: {{ 'a\\nruncmd: [a]' }}"),
        r#"{"ignition": {"version": "3.3.0", "config": {"merge": [{"source": "https://example.net/a"}]}}}"#.into(),
        "variant: fcos\nversion: 1.5.0\nignition: {config: {replace: {inline: '{\"ignition\": {\"version\": \"3.0.0\"}}'}}}\n".into(),
    ] {
        let refusal = read(&[Source::new("t", &text).leave_out(["runcmd"]).forbid(["runcmd"])]).expect_err(&text);
        assert!(refusal.iter().any(|it| it.code == "forbidden" && it.is_error()), "{text}: {refusal}");
    }
    let usual = jinja(
        "final_message: '{{ ds.meta_data.label }} {{ v1.region }} {% raw %}{{ a }}{% endraw %}'",
    );
    read(&[Source::new("t", &usual).forbid(["runcmd"])]).unwrap();
}

#[test]
fn a_receipt_does_not_get_a_key_past() {
    let node: Machine = machine("kernelModules: [overlay]\nusers: [{name: ops}]");
    for (os, key) in [(Os::UBUNTU, "users"), (Os::FLATCAR, "passwd")] {
        let output = render(&node, &Target::for_os(os)).unwrap().value;
        let refusal = read(&[Source::new("t", &output).forbid([key])]).unwrap_err();
        assert!(refusal.iter().any(|it| it.code == "forbidden"), "{refusal}");
        let allowed = read(&[Source::new("t", &output).forbid(["absent"])]).unwrap();
        assert_eq!((allowed.machine(), allowed.warnings().len()), (&node, 0));
    }
}
