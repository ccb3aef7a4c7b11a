//! Input that could be lost, or take another meaning, without a finding.

use bootstrap_convert::document::limits;
use bootstrap_convert::model::{Content, File};
use bootstrap_convert::{
    Engine, Input, Os, Platform, ReadOptions, Source, Target, canonical_for, diff, inspect, render,
    validate,
};

use super::{read, refusals};

#[test]
fn a_native_section_past_the_limit_is_refused() {
    // Each of these takes more room in a data URL.
    let content = "{".repeat(limits::INPUT_BYTES / 4 * 3 + 1024);
    let text = format!(
        "variant: fcos\nversion: 1.4.0\nstorage:\n  files:\n  - path: /a\n    overwrite: false\n    contents:\n      inline: |\n        {content}\n"
    );
    let refusal = Input::read(text.as_bytes(), &ReadOptions::new()).unwrap_err();
    assert_eq!(refusal[0].code, "limit-exceeded");
}

#[test]
fn ignitions_filesystems_have_the_models_limit() {
    let entries: String =
        (0..257).map(|n| format!("  - {{device: /dev/d{n}, format: xfs}}\n")).collect();
    let text = format!("variant: fcos\nversion: 1.4.0\nstorage:\n  filesystems:\n{entries}");
    let refusal = Input::read(text.as_bytes(), &ReadOptions::new()).unwrap_err();
    assert_eq!(refusal[0].code, "limit-exceeded");
}

#[test]
fn ignition_gets_no_jinja_for_a_device_and_drops_no_small_swap_file() {
    for (text, path) in [
        (
            "## template: jinja\n#cloud-config\nmounts: [['fs.{{v1.region}}.example.net:/', /var/a, nfs4]]",
            "mounts",
        ),
        ("#cloud-config\nswap: {filename: /var/swap, size: 500K}", "swap.size"),
    ] {
        let found = refusals(text, Os::FLATCAR);
        assert!(found.len() == 1 && found[0].contains(path), "{found:?}");
    }
}

#[test]
fn additions_that_split_a_character_still_give_text() {
    let machine = read(
        "#cloud-config\nwrite_files:\n- {path: /a, content: a}\n\
         - {path: /a, append: true, encoding: b64, content: ww==}\n\
         - {path: /a, append: true, encoding: b64, content: qQ==}\n",
    );
    assert_eq!(machine.files[0].content, Content::Text("aé".into()));
}

#[test]
fn validation_heeds_what_is_skipped() {
    let sources = [Source::new("a", "#cloud-config\nwrite_files: [{content: x}]\ntimezone: UTC\n")];
    let has_errors = |options| validate(&sources, &options, None).has_errors();
    assert!(has_errors(ReadOptions::new()));
    assert!(!has_errors(ReadOptions::new().skip("write_files")));
    assert!(has_errors(ReadOptions::new().skip("write_files").skip("nothing")));
}

#[test]
fn inspection_hides_the_password_in_a_device() {
    let text = "#cloud-config\nmounts: [['curlftpfs#ops:hunter2@ftp.example.net', /x, fuse]]\n";
    let report =
        inspect(&[Source::new("a", text)], &ReadOptions::new(), None).unwrap().value.to_string();
    assert!(report.contains("@ftp.example.net") && !report.contains("hunter2"), "{report}");
}

#[test]
fn inspection_shows_no_argument_of_an_interpreter() {
    let text =
        "firstboot: v1\ncommands: [{name: a, script: b, interpreter: /usr/bin/mysql -phunter2}]\n";
    let report =
        inspect(&[Source::new("a", text)], &ReadOptions::new(), None).unwrap().value.to_string();
    assert!(report.contains("/usr/bin/mysql") && !report.contains("hunter2"), "{report}");
}

#[test]
fn a_group_that_ignition_creates_differs_from_one_that_it_expects() {
    let config = |groups| {
        let users = r#"[{"name": "a", "groups": ["builders"]}]"#;
        format!(
            r#"{{"ignition": {{"version": "3.2.0"}}, "passwd": {{"users": {users}, "groups": {groups}}}}}"#
        )
    };
    let [expects, creates] = ["[]", r#"[{"name": "builders"}]"#].map(config);
    for target in [None, Some(&Target::for_os(Os::FLATCAR))] {
        let found = diff(
            &Source::new("a", &expects),
            &Source::new("b", &creates),
            &ReadOptions::new(),
            target,
        );
        assert!(found.unwrap().value.to_string().contains("groups[builders].existing"));
    }
}

#[test]
fn our_own_output_is_validated_for_a_platform_without_its_system() {
    let output = |size| {
        let machine = read("firstboot: v1\nntp: {servers: [time.example.net]}\n");
        let machine = machine.file(File::new("/etc/a", "a".repeat(size)).unwrap());
        render(&machine, &Target::for_os(Os::FLATCAR)).unwrap().value.into_bytes()
    };
    let target = Target::new(Engine::Ignition).platform(Platform::AWS);
    let codes = |size| {
        let found =
            validate(&[Source::new("a", &output(size))], &ReadOptions::new(), Some(&target));
        Vec::from_iter(found.iter().map(|finding| finding.code))
    };
    assert_eq!((codes(10), codes(20_000)), (vec![], vec!["too-large"]));
}

#[test]
fn inspection_lists_a_templated_script_among_the_commands() {
    let text = "## template: jinja\n#!/bin/sh\necho {{ v1.region }}\n";
    let report =
        inspect(&[Source::new("a", text)], &ReadOptions::new(), None).unwrap().value.to_string();
    assert!(report.contains("Also part #1"), "{report}");
}

#[test]
fn a_removed_users_group_and_a_start_of_zero_read_back() {
    let target = Target::for_os(Os::FEDORA_COREOS);
    for body in [
        "groups: [{name: ann, existing: true}]\nusers: [{name: ann, absent: true}, {name: b, primaryGroup: ann}]",
        "disks: [{device: /dev/sdb, wipe: true, partitions: [{startMiB: 0}]}]",
    ] {
        let machine = read(&format!("firstboot: v1\ncommands: [{{name: a, script: b}}]\n{body}"));
        let output = render(&machine, &target).unwrap().value;
        let back = Input::read(output.as_bytes(), &ReadOptions::new()).unwrap().into_machine();
        assert_eq!(canonical_for(&back, &target), canonical_for(&machine, &target), "{body}");
    }
}
