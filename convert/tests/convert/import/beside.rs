//! What is imported keeps its meaning and its order beside other layers.

use bootstrap_convert::cloud_init::user_data::UserData;
use bootstrap_convert::{
    Findings, Input, Os, Platform, ReadOptions, Source, Target, canonical_for,
};

const JINJA_SCRIPT: &str = "## template: jinja\n#!/bin/sh\necho one {{ v1.local_hostname }}\n";
const JINJA_CONFIG: &str =
    "## template: jinja\n#cloud-config\nruncmd: ['echo one {{ v1.local_hostname }}']\n";
const COMMAND: &str = "firstboot: v1\ncommands: [{name: a, script: echo two}]";

fn read<'a>(layers: &[&'a str]) -> Result<Input<'a>, Findings> {
    let sources: Vec<_> = layers.iter().map(|&text| Source::new("layer", text)).collect();
    Input::read_layers(&sources, &ReadOptions::new())
}

fn try_render(layers: &[&str], os: Os) -> Result<String, Findings> {
    let output = read(layers)?.render(&Target::for_os(os).platform(Platform::AWS))?;
    Ok(String::from_utf8(output.value.into_bytes()).unwrap())
}

fn render(layers: &[&str]) -> String {
    try_render(layers, Os::UBUNTU).unwrap()
}

/// The word that each of cloud-init's scripts prints, by the name under which it is saved.
fn order_of_scripts(output: &str) -> Vec<&'static str> {
    let parts = UserData::parse(output.as_bytes()).unwrap().parts.into_iter().enumerate();
    let named = parts.map(|(index, part)| {
        let body = String::from_utf8(part.body).unwrap();
        let name = part.filename.unwrap_or(format!("part-{:03}", index + 1));
        (if body.contains("#cloud-config") { "runcmd".into() } else { name }, body)
    });
    let scripts: std::collections::BTreeMap<_, _> = named.collect();
    let words = |body: &String| {
        let found = ["one", "two"].map(|it| body.find(&format!("echo {it}")).map(|at| (at, it)));
        found.into_iter().flatten().collect::<std::collections::BTreeMap<_, _>>().into_values()
    };
    scripts.values().flat_map(words).collect()
}

#[test]
fn scripts_of_two_layers_both_run_and_in_order() {
    let config = "#cloud-config\nruncmd: [echo one]";
    let bound = "#cloud-config\nruncmd: [echo one]\ncloud_final_modules: [scripts_user]";
    let firsts = ["#!/bin/bash\necho one\n", config, JINJA_SCRIPT, JINJA_CONFIG, bound];
    for first in firsts {
        for second in &firsts[..4] {
            let second = second.replace("echo one", "echo two");
            let output = render(&[first, &second]);
            assert_eq!(order_of_scripts(&output), ["one", "two"], "{output}");
            assert!(!output.contains("firstboot-command"), "{output}");
            if first != bound {
                let machine = canonical_for(
                    read(&[first, &second]).unwrap().machine(),
                    &Target::for_os(Os::FLATCAR).platform(Platform::AWS),
                );
                let words = machine.commands.iter().map(|it| it.script.contains("echo two"));
                assert_eq!(Vec::from_iter(words).last(), Some(&true), "{}", machine.to_yaml());
            }
        }
    }
}

#[test]
fn a_command_can_follow_only_the_usual_jinja() {
    for usual in [JINJA_SCRIPT, JINJA_CONFIG] {
        assert!(render(&[usual, COMMAND]).contains("firstboot-command-a.service"));
        let native = &*usual.replace("local_hostname", "cloud_name");
        let refusal = try_render(&[native, COMMAND], Os::UBUNTU).unwrap_err().to_string();
        assert!(refusal.contains("commands.0") && refusal.contains("give that layer last"));
        assert!(render(&[COMMAND, native]).contains("wait_for_commands"));
    }
}

#[test]
fn each_layer_keeps_the_frequency_of_its_script() {
    let once = "Content-Type: multipart/mixed; boundary=B\nMIME-Version: 1.0\n\n--B\n\
                Content-Type: text/x-shellscript-per-once\n\n#!/bin/sh\necho one\n--B--\n";
    let output = render(&[once, "#!/bin/sh\necho two\n"]);
    let at = |text| output.find(text).unwrap();
    assert!(at("per-once") < at("echo one") && at("echo one") < at("echo two"), "{output}");
    assert!(!output.contains("runcmd") && !output.contains("firstboot"), "{output}");
}

#[test]
fn another_layer_takes_no_key_from_an_imported_user() {
    let users = "#cloud-config\nusers: [{name: a, passwd: $6$a$b, lock_passwd: false, expiredate: '2030-01-01'}]";
    let changed = render(&[users, "firstboot: v1\nusers: [{name: a, shell: /bin/bash}]"]);
    assert!(changed.contains("lock_passwd: false"), "{changed}");
    let made_early = render(&[users, "firstboot: v1\nusers: [{name: b, uid: 2000}]"]);
    let line = made_early.lines().find(|it| it.contains("useradd --create-home a")).unwrap();
    assert!(line.contains("--password '$6$a$b' --expiredate 2030-01-01"), "{line}");
}

#[test]
fn an_addition_to_a_deferred_file_waits_for_the_package_too() {
    let config = "#cloud-config\npackages: [a]\nwrite_files: [{path: /etc/a.conf, content: a, append: true, defer: true}]";
    let model = "firstboot: v1\nfiles: [{path: /etc/a.conf, content: b, append: true}]";
    for layers in [[config, model], [model, config]] {
        let output = render(&layers);
        assert!(output.contains("defer: true") && !output.contains("bootcmd"), "{output}");
    }
}

#[test]
fn a_private_mode_from_a_model_file_holds_from_the_first_byte() {
    let config = "#cloud-config\nwrite_files: [{path: /etc/a.conf, content: a}]";
    let output = render(&[config, "firstboot: v1\nfiles: [{path: /etc/a.conf, mode: '0600'}]"]);
    assert!(output.contains("make_private /etc/a.conf"), "{output}");
}

#[test]
fn a_list_of_modules_must_have_what_other_layers_need() {
    let model = "firstboot: v1\nusers: [{name: a}]\nfiles: [{path: /etc/a, owner: a}]";
    let list = |more| format!("#cloud-config\ncloud_final_modules: [[scripts-user, always]{more}]");
    let refusal = try_render(&[&list(""), model], Os::UBUNTU).unwrap_err().to_string();
    assert!(refusal.contains("`write_files_deferred`"), "{refusal}");
    assert!(render(&[&list(", write-files-deferred"), model]).contains("defer: true"));
}

#[test]
fn ignition_gives_no_script_to_a_user_who_is_made_later() {
    let config = "#cloud-config\nusers: [app]\nwrite_files: [{path: /etc/skel/.vimrc, content: a}]";
    let model = "firstboot: v1\ncommands: [{name: a, user: app, script: id}]";
    let output = try_render(&[config, model], Os::FLATCAR).unwrap();
    assert!(!output.contains(r#""name":"app""#), "{output}");
}

#[test]
fn the_refusal_of_a_lone_part_has_a_path_to_skip() {
    let refusal = try_render(&["#include\nhttps://example.net/a"], Os::FLATCAR).unwrap_err();
    assert_eq!(refusal[0].path.to_string(), "parts.0");
}

#[test]
fn a_refusal_is_not_also_a_warning() {
    let refusal = try_render(&["#cloud-config\ntimezone: Europe/Pariss"], Os::FLATCAR).unwrap_err();
    assert_eq!(refusal.len(), 1, "{refusal}");
}

#[test]
fn a_plain_password_is_noticed_where_it_was_typed() {
    for lock in [true, false] {
        let text = format!("#cloud-config\nusers: [{{name: a, passwd: b, lock_passwd: {lock}}}]");
        let input = Input::read(text.as_bytes(), &ReadOptions::new()).unwrap();
        let warnings = input.warnings().to_string();
        assert!(warnings.contains("[not-a-hash]: users.0.passwd:"), "{warnings}");
    }
}
