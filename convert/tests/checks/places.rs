//! A finding points at the author's own line, whatever became of the text since.

use bootstrap_convert::kops::{self, AdditionalUserData};
use bootstrap_convert::model::{Command, Machine};
use bootstrap_convert::{
    Finding, Input, Os, ReadOptions, Source, Target, Values, render, validate,
};

use crate::findings;

/// The only finding as `line:column path`, and the line of the text if its message names one.
fn place(found: &[Finding]) -> String {
    let [only] = found else { panic!("{found:#?}") };
    let position = only.position.map(|it| it.to_string()).unwrap_or_default();
    let in_text = only.message.rfind(" (line ").map_or("", |at| &only.message[at..]);
    format!("{position} {}{in_text}", only.path).trim().into()
}

#[test]
fn in_a_unit_of_each_format() {
    for (text, expected) in [
        (
            "variant: fcos\nversion: 1.4.0\nsystemd:\n  units:\n  - name: a.service\n    contents: |\n      [Service]\n\n      ExecStart=/bin/true\n      Restrat=always\n",
            "10:7 systemd.units.0.contents",
        ),
        (
            "variant: fcos\r\nversion: 1.4.0\r\nstorage:\r\n  files:\r\n  - path: /etc/systemd/system/a.service\r\n    contents:\r\n      inline: |\r\n        [Service]\r\n        Restrat=always\r\n        ExecStart=/bin/true\r\n",
            "9:9 storage.files.0.contents.inline",
        ),
        (
            "firstboot: v1\nunits:\n- name: a.service\n  dropins:\n  - name: a.conf\n    contents: |\n      [Service]\n      Restrat=always\n",
            "8:7 units.0.dropins.0.contents",
        ),
        (
            r#"{"ignition":{"version":"3.4.0"},"systemd":{"units":[{"name":"a.service","contents":"[Service]\nExecStart=/bin/true\nRestrat=always"}]}}"#,
            "1:84 systemd.units.0.contents (line 3 of this text)",
        ),
        (
            "#cloud-config\nwrite_files:\n- path: /etc/systemd/system/a.service.d/a.conf\n  encoding: b64\n  content: W1NlcnZpY2VdClJlc3RyYXQ9YWx3YXlzCg==\n",
            "5:12 write_files.0.content (line 2 of this text)",
        ),
    ] {
        for os in ["", "flatcar", "ubuntu"] {
            assert_eq!(place(&findings(text, os)), expected, "{os}: {text}");
        }
    }
}

#[test]
fn in_a_script_that_was_joined_from_entries() {
    let entries =
        "- [echo, \"a\\nb\"]\n- ''\n- |\n  date\n\n- |\n  date\n  source /etc/a\n- date\n";
    let manifest = "apiVersion: bootstrap.cluster.x-k8s.io/v1beta1\nkind: KubeadmConfig\nspec:\n";
    let in_spec = "  - ''\n  - |\n    date\n\n  - |\n    date\n    source /etc/a\n";
    for (text, expected) in [
        (format!("#cloud-config\nruncmd:\n{entries}"), "10:3 runcmd.3"),
        (format!("#cloud-config\nbootcmd:\n{entries}"), "10:3 bootcmd.3"),
        (
            format!(
                "## template: jinja\n#cloud-config\nruncmd:\n{entries}- echo {{{{ v1.distro }}}}\n"
            ),
            "11:3 runcmd.3",
        ),
        ("#cloud-config\nruncmd: [date, 'source /etc/a', date]\n".into(), "2:16 runcmd.1"),
        ("#!/bin/sh\ndate\n  source /etc/a\n".into(), "3:3"),
        ("## template: jinja\n#!/bin/sh\ndate\nsource /etc/{{ v1.distro }}\n".into(), "4:1"),
        (
            format!(
                "{manifest}  initConfiguration: {{}}\n  preKubeadmCommands: [date]\n  postKubeadmCommands:\n{in_spec}"
            ),
            "13:5 spec.postKubeadmCommands.2",
        ),
    ] {
        let mut options = ReadOptions::new();
        options.kubeadm.kubernetes_version =
            "v1.34.0".parse().ok().filter(|_| text.starts_with("api"));
        let target = Target::for_os(Os::UBUNTU);
        let found = validate(&[Source::new("a", &text)], &options, Some(&target));
        let found = Vec::from_iter(found.into_iter().filter(|it| it.code == "bashism"));
        assert_eq!(place(&found), expected, "{text}");
    }
}

#[test]
fn in_each_object_of_manifests_that_have_no_target() {
    let object = |name: &str| {
        format!(
            "---\napiVersion: bootstrap.cluster.x-k8s.io/v1beta1\nkind: KubeadmConfig\nmetadata: {{name: {name}}}\nspec:\n  preKubeadmCommands:\n  - date\n  - echo \"a\n"
        )
    };
    assert_eq!(
        crate::found(&(object("a") + &object("b")), ""),
        ["shell-syntax 8", "shell-syntax 16"]
    );
}

#[test]
fn in_a_later_layer_and_in_a_line_that_a_template_filled_in() {
    let base = Source::new("base", "firstboot: v1\ncommands: [{name: a, script: date}]\n");
    let site = "firstboot: v1\nvariables: {name: {type: string}}\ncommands:\n- name: b\n  script: |\n    date\n    source /etc/{{ name }}\n    date\n";
    let options = ReadOptions::new().values(Values::new().set("name", "a"));
    let input =
        Input::read_layers(&[base, Source::new("site", site)], &options).unwrap().into_owned();
    let warnings = input.render(&Target::for_os(Os::UBUNTU)).unwrap().warnings;
    assert_eq!(place(&warnings), "7:5 commands.0.script");
    assert_eq!(warnings[0].file.as_deref(), Some("site"));
}

#[test]
fn in_code_and_in_a_part_of_kops() {
    let (script, target) = ("#!/bin/sh\ndate\nsource /etc/a\n", Target::for_os(Os::UBUNTU));
    let machine = Machine::new().command(Command::new("a", script).unwrap());
    let warnings = render(&machine, &target).unwrap().warnings;
    assert_eq!(place(&warnings), "commands.0.script (line 3 of this text)");

    let parts = [AdditionalUserData::new("a.sh", "text/x-shellscript", script)];
    let warnings = kops::user_data(Some("#!/bin/bash\n"), &parts, &target).unwrap().warnings;
    assert_eq!(place(&warnings), "3:1 additionalUserData.0");
}
