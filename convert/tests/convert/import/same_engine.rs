//! What comes back to its own engine must not do more than it did.

use bootstrap_convert::cloud_init::user_data::{Part, PartKind, UserData};
use bootstrap_convert::ignition::Config;
use bootstrap_convert::{Accepted, Input, Os, ReadOptions, Source, Target};

use super::cloud_config::mime;
use super::meaning::{cloud_config, of_ignition};
use super::{convert, convert_with, places, refusals};

#[test]
fn cloud_config_gains_no_removal_and_opens_no_account() {
    let text = "#cloud-config\nwrite_files: [{path: /etc/a, content: b}]\n\
                users: [default, {name: backup, homedir: /home/backup}, {name: a, passwd: $6$a$b, lock_passwd: false}]";
    let output = convert(text, Os::DEBIAN).unwrap().value;
    assert!(output.contains(" passwd: $6$a$b") && !output.contains("bootcmd"), "{output}");
}

#[test]
fn skipping_a_key_changes_no_number() {
    let mut options = ReadOptions::new();
    options.skip.push("packages".parse().unwrap());
    let text = "#cloud-config\npackages: [a]\nruncmd: [[chmod, 0600, /a]]";
    let output = convert_with(text, &options, &Target::for_os(Os::DEBIAN)).unwrap().value;
    assert!(output.contains("0600"), "{output}");
}

#[test]
fn ignition_still_stops_rather_than_replace_data() {
    let text = "variant: fcos\nversion: 1.5.0\nstorage:\n  \
                filesystems: [{device: /dev/vdb, format: xfs, path: /var/data}]\n  \
                files: [{path: /var/lib/docker, overwrite: false, contents: {inline: a}}]\n  \
                links: [{path: /var/data/db, target: /a}]";
    let output = convert(text, Os::FEDORA_COREOS).unwrap().value;
    assert!(output.contains("/var/data/db") && !output.contains("\"overwrite\":true"), "{output}");
}

#[test]
fn what_would_break_a_system_with_cloud_init_is_refused() {
    let text = "variant: fcos\nversion: 1.5.0\nstorage:\n  \
                directories: [{path: /var/lib/dpkg, overwrite: true}]\n  \
                files: [{path: /opt/a, mode: 0755, contents: {inline: . /run/metadata/flatcar}}]";
    let expected =
        ["4 unsupported storage.directories.0.overwrite", "5 unsupported storage.files.0"];
    assert_eq!(refusals(text, Os::UBUNTU), expected);
}

fn render(layers: &[&str], os: Os) -> Accepted<String> {
    let sources: Vec<_> = layers.iter().map(|text| Source::new("layer", text)).collect();
    let input = Input::read_layers(&sources, &ReadOptions::new()).unwrap();
    input.render(&Target::for_os(os)).unwrap().map(|it| String::from_utf8(it.into_bytes()).unwrap())
}

/// The output, which is the same alone, beside an empty layer and by way of a model file.
#[track_caller]
fn back(text: &str, os: Os) -> Accepted<String> {
    let alone = render(&[text], os.clone());
    let model = super::read(text).to_yaml();
    for layers in [
        &["firstboot: v1", text][..],
        &[text, "firstboot: v1"],
        &[&model],
        &[&model, "firstboot: v1"],
    ] {
        assert_eq!(render(layers, os.clone()).value, alone.value, "{layers:?}");
    }
    alone
}

#[test]
fn cloud_config_keeps_its_keys_and_gains_no_helper() {
    for body in [
        "write_files: [{path: /etc/sysctl.d/a.conf, content: a}, {path: /etc/systemd/system/a.target, content: '[Unit]'}]",
        "users: [default, a]\nwrite_files: [{path: /etc/skel/.vimrc, content: a}, {path: /etc/default/useradd, content: b}]",
        "write_files: [{path: /etc/rc.local, append: true, permissions: '0755', content: a}]",
        "write_files: [{path: /run/a, content: a}, {path: /etc/hostname, content: a}, {path: /srv/a/b, owner: 'syslog:adm', content: c}]",
        "packages: [nginx]\nwrite_files: [{path: /etc/nginx/a, defer: true, permissions: '0600', content: a}]",
        "groups: [ops]\nusers: [default, {name: ubuntu, shell: /bin/zsh}, {name: a, uid: 2000, groups: [ops, new], lock_passwd: false, passwd: $6$a$b}]",
        "users: [{name: a, plain_text_passwd: b, lock_passwd: false, ssh_import_id: ['gh:a'], expiredate: '2030-01-01'}]",
        "users: [default, a, {name: root, shell: /bin/zsh}, {name: b, system: true}]",
        "users: [a, {name: b, groups: [a]}]",
        "ssh_deletekeys: false\nwrite_files: [{path: /etc/ssh/ssh_host_ed25519_key, permissions: '0600', content: a}]",
    ] {
        let text = format!("#cloud-config\n{body}");
        let output = back(&text, Os::UBUNTU);
        assert_eq!(cloud_config(output.value.as_bytes()), cloud_config(text.as_bytes()), "{body}");
        assert_eq!(places(&output.warnings), [""; 0], "{body}");
    }
}

#[test]
fn a_mend_is_told_at_its_entry() {
    for (body, place, effect) in [
        (
            "write_files: [{path: /a, permissions: '2755'}]",
            "write_files.0.permissions",
            "chmod 2755 /a",
        ),
        ("write_files: [{path: /home/ubuntu/a}]", "write_files.0.path", "defer: true"),
        ("write_files: [{path: /a, owner: ubuntu}]", "write_files.0.owner", "defer: true"),
        (
            "write_files: [{path: /etc/ssh/ssh_host_rsa_key}]",
            "write_files.0.path",
            "ssh_deletekeys: false",
        ),
        ("users: [default, {name: b, groups: [ubuntu]}]", "users.1", "primary_group: ubuntu"),
        ("users: [{name: b, groups: [a]}, {name: a}]", "users.1.name", "primary_group: a"),
    ] {
        let output = back(&format!("#cloud-config\n{body}"), Os::UBUNTU);
        assert!(output.value.contains(effect), "{}", output.value);
        let mends = output.warnings.iter().filter(|it| it.code == "differs-from-upstream");
        assert_eq!(Vec::from_iter(mends.map(|it| it.path.to_string())), [place], "{body}");
    }
}

const SCRIPT: &str = "#!/bin/bash\necho ran\n";

fn parts(user_data: &str) -> Vec<Part> {
    UserData::parse(user_data.as_bytes()).unwrap().parts
}

#[test]
fn scripts_stay_scripts_and_parts_stay_parts() {
    assert_eq!(back(SCRIPT, Os::AMAZON_LINUX).value, SCRIPT);
    let script = |kind| Part::new(kind, SCRIPT);
    for text in [
        mime([script(PartKind::Script)]),
        mime([Part::new(PartKind::Script, "export A=1\n")]),
        mime([Part::new(PartKind::CloudConfig, "#cloud-config\ntimezone: UTC\n")]),
        mime([
            script(PartKind::Script).named("z (1).sh"),
            Part::new(PartKind::from_mime_type("application/node.eks.aws"), "kind: NodeConfig\n"),
            Part::new(PartKind::CloudConfig, "#cloud-config\nruncmd:\n  - |\n    a\n")
                .named("config"),
            script(PartKind::Script),
            script(PartKind::ScriptPerOnce),
            Part::new(PartKind::Boothook, "#cloud-boothook\ntrue\n"),
            script(PartKind::ScriptPerBoot).named("a"),
        ]),
    ] {
        assert_eq!(back(&text, Os::UBUNTU).value, text);
    }
}

#[test]
fn beside_other_layers_they_keep_their_form_unless_their_order_needs_a_service() {
    let (file, command) = (
        "firstboot: v1\nfiles: [{path: /etc/a}]",
        "firstboot: v1\ncommands: [{name: a, script: b}]",
    );
    for layers in
        [[file, SCRIPT], [SCRIPT, file], [SCRIPT, command], ["#cloud-config\nruncmd: [a]", SCRIPT]]
    {
        let output = render(&layers, Os::UBUNTU);
        assert_eq!(parts(&output.value)[0].body, SCRIPT.as_bytes(), "{layers:?}");
        assert!(output.warnings.is_empty());
    }
    let output = render(&[command, SCRIPT], Os::UBUNTU);
    assert!(output.value.contains("firstboot-command-part-001.service"));
    assert_eq!(output.warnings[0].code, "differs-from-upstream");

    let removed = render(&[SCRIPT, "firstboot: v1\nremove: ['commands[part-001]']"], Os::UBUNTU);
    assert!(!removed.value.contains("echo ran"));
}

#[test]
fn a_file_is_reloaded_only_if_its_own_layer_asks_for_that() {
    let plain = "#cloud-config\nwrite_files: [{path: /etc/modules-load.d/a.conf, content: b}]";
    // As `--to model` wrote it before files had a method.
    let stored = "firstboot: v1\nfiles:\n  - path: /etc/modules-load.d/a.conf\n    content: b\nnative:\n  plainWriteFiles: true\n";
    assert_eq!(back(stored, Os::DEBIAN).value, back(plain, Os::DEBIAN).value);
    for first in [plain, stored] {
        let output =
            render(&[first, "firstboot: v1\nfiles: [{path: /etc/sysctl.d/b.conf}]"], Os::DEBIAN)
                .value;
        assert!(output.contains("systemd-sysctl") && !output.contains("systemd-modules-load"));
    }
}

#[test]
fn ignition_gains_no_group_and_no_unit() {
    let text = r#"{"ignition": {"version": "3.0.0"}, "passwd": {"users": [{"name": "core", "groups": ["docker"]}]},
        "systemd": {"units": [{"name": "a@.service", "enabled": true}, {"name": "a@1.service", "enabled": true},
        {"name": "getty@tty1.service", "enabled": false}, {"name": "b.service", "contents": "[Unit]\nAfter=cloud-final.service"}]}}"#;
    assert_eq!(of_ignition(&back(text, Os::FLATCAR).value), of_ignition(text));
}

#[test]
fn an_ignition_entry_overwrites_only_a_file_that_the_system_is_known_to_have() {
    let text = r#"{"ignition": {"version": "3.3.0"}, "storage": {
        "files": [{"path": "/etc/a", "contents": {"source": "data:,"}}, {"path": "/etc/chrony.conf", "contents": {"source": "data:,"}}],
        "links": [{"path": "/var/lib/app", "target": "/srv"}, {"path": "/var/b", "target": "/srv", "overwrite": true}]}}"#;
    for (os, expected, mends) in [
        (
            Os::FEDORA_COREOS,
            &["/etc/chrony.conf", "/var/b"][..],
            &["2 differs-from-upstream storage.files.1.path"][..],
        ),
        (Os::FLATCAR, &["/var/b"], &[]),
    ] {
        let output = back(text, os);
        let storage = Config::parse(&output.value).unwrap().value.storage;
        let files = storage.files.iter().map(|it| (it.path.as_str(), it.overwrite));
        let entries = files.chain(storage.links.iter().map(|it| (it.path.as_str(), it.overwrite)));
        assert_eq!(
            Vec::from_iter(entries.filter_map(|(path, overwrite)| overwrite.map(|_| path))),
            expected
        );
        assert_eq!(places(&output.warnings), mends);
    }
}
