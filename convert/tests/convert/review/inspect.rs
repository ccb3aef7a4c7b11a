use bootstrap_convert::cloud_init::user_data::{Part, PartKind, UserData};
use bootstrap_convert::document::gzip;
use bootstrap_convert::ignition::Version;
use bootstrap_convert::model::{File, Machine};
use bootstrap_convert::{
    Engine, Inspection, Os, Pack, Platform, ReadOptions, Source, Target, inspect, render,
};

use super::{cloud_config, ignition, inspection, model};
use crate::summary;

#[track_caller]
fn assert_has(report: &str, lines: &[&str]) {
    for line in lines {
        assert!(report.contains(line), "no `{line}` in:\n{report}");
    }
}

#[test]
fn packed_forms_are_opened_and_said() {
    let machine = Machine::new().file(File::new("/etc/a", "a".repeat(2_000)).unwrap());
    for (target, packing) in [
        (Target::for_os(Os::UBUNTU), "    gzip, which opens to 2,"),
        (Target::for_os(Os::FLATCAR), "    replaced by a config inside it: gzip, which opens to "),
    ] {
        let packed = render(&machine, &target.pack(Pack::Always)).unwrap().value;
        let found = inspection(packed.as_bytes(), None);
        assert_eq!(found.size.as_ref().map(|it| it.bytes), Some(packed.as_bytes().len()));
        assert_has(&found.to_string(), &[packing, "2,000 bytes", "/etc/a"]);
    }
}

#[test]
fn the_size_is_the_inputs_own_if_it_is_ready_and_else_that_of_the_output() {
    let input =
        cloud_config(&format!("write_files: [{{path: /a, content: {}}}]", "a".repeat(20_000)));
    let size = |target: Option<Target>| inspection(&input, target.as_ref()).size.unwrap();
    let own = size(Some(Target::for_os(Os::UBUNTU).platform(Platform::AWS)));
    assert_eq!((own.bytes, own.is_rendered, own.fits()), (input.len(), false, false));
    assert_eq!(
        own.to_string(),
        "20,050 bytes as it is for cloud-init: too large by 3,666 bytes, as aws takes 16,384 bytes"
    );
    assert!(size(None).to_string().contains("too large for aws"));
    let rendered = size(Some(Target::for_os(Os::FLATCAR).platform(Platform::AWS)));
    assert!(rendered.is_rendered && rendered.fits() && rendered.engine == Engine::Ignition);
    let unpacked =
        size(Some(Target::for_os(Os::FLATCAR).platform(Platform::AWS).pack(Pack::Never)));
    assert!(unpacked.is_rendered && !unpacked.fits() && unpacked.bytes > 20_000);
    assert_eq!(inspection(model(""), None).size, None);
}

#[test]
fn what_the_target_refuses_is_still_described() {
    let input = cloud_config("packages: [jq]");
    let target = Target::for_os(Os::FLATCAR);
    let found = inspect(&[Source::new("a", &input)], &ReadOptions::new(), Some(&target)).unwrap();
    assert_eq!(summary(&found.warnings), ["unsupported packages"]);
    assert!(found.value.is_refused);
    assert_has(&found.value.to_string(), &["the target refuses", "    jq\n"]);
}

#[test]
fn a_target_translates_what_was_kept_for_the_other_engine() {
    let input =
        ignition(r#""storage": {"filesystems": [{"device": "/dev/vdb", "format": "xfs"}]}"#);
    assert_has(
        &inspection(&input, None).to_string(),
        &["Ignition's own terms", "/dev/vdb: format xfs"],
    );
    let translated = inspection(&input, Some(&Target::for_os(Os::UBUNTU))).to_string();
    assert!(
        translated.contains("Filesystems\n  /dev/vdb: format xfs")
            && !translated.contains("own terms")
    );
}

#[test]
fn parts_that_the_model_cannot_read_are_opened_too() {
    let parts = UserData::new([
        Part::new(PartKind::Include, "#include\nhttps://example.net/more?token=x\n"),
        Part::new(
            PartKind::CloudConfig,
            "bootcmd: [a]\nwrite_files: [{path: /a, content: hi, permissions: 0600}]\nmade_up: 1\n",
        ),
        Part::new(PartKind::Script, "#!/bin/sh\n").named("last.sh"),
    ]);
    let report = inspection(parts.to_bytes().unwrap(), None).to_string();
    assert_has(
        &report,
        &[
            "urls: https://example.net/…\n",
            "/a: content 2 bytes, permissions 0600\n",
            "made_up",
            "1. bootcmd: at every boot",
            "Also part last.sh: in cloud-init's last stage",
        ],
    );
}

#[test]
fn no_control_character_reaches_the_terminal() {
    let input = cloud_config(
        r#"users: [{name: a, sudo: "b\nc\x9b", shell: "/a\e[2J"}]
write_files: [{path: "/d\e]0;x\a\u202e"}]
"e\e[1m": {"f\r": 1}"#,
    );
    let source = Source::new("name\x1b", &input);
    let report = inspect(&[source], &ReadOptions::new(), None).unwrap().value.to_string();
    assert!(
        !report.contains(|c: char| c.is_control() && c != '\n' || c == '\u{202e}'),
        "{report:?}"
    );
    assert_has(&report, &[r"a\u{1b}[2J", r"b\nc\u{9b}", r"name\u{1b}"]);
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
fn inspection_lists_a_templated_script_among_the_commands() {
    let text = "## template: jinja\n#!/bin/sh\necho {{ v1.region }}\n";
    let report =
        inspect(&[Source::new("a", text)], &ReadOptions::new(), None).unwrap().value.to_string();
    assert!(report.contains("Also part #1"), "{report}");
}

#[test]
fn inspection_lists_the_files_that_cloud_init_runs_among_the_commands() {
    let file = |name, mode| format!("{{path: /var/lib/cloud/scripts/{name}, mode: '{mode}'}}");
    let files =
        [file("per-boot/b", "0755"), file("per-once/a", "0700"), file("per-boot/c", "0644")];
    let report = inspection(model(&format!("files: [{}]", files.join(", "))), None).to_string();
    let expected = "Commands, in order
  Also /var/lib/cloud/scripts/per-once/a: once, even for later instances, in cloud-init's last stage, as root
  Also /var/lib/cloud/scripts/per-boot/b: at every boot, in cloud-init's last stage, as root
";
    assert!(report.ends_with(expected), "{report}");
}

#[test]
fn the_target_is_heeded_for_an_input_that_is_ready_for_its_engine() {
    let input = ignition(r#""storage": {"files": [{"path": "/usr/bin/a"}]}"#);
    let with =
        |target| inspect(&[Source::new("a", &input)], &ReadOptions::new(), Some(&target)).unwrap();
    let refused = with(Target::for_os(Os::FLATCAR));
    assert_eq!(summary(&refused.warnings), ["read-only storage.files.0.path"]);
    assert!(refused.value.is_refused);
    let is_rendered = |found: Inspection| found.size.unwrap().is_rendered;
    assert!(!is_rendered(refused.value));
    assert!(is_rendered(with(Target::new(Engine::Ignition).spec(Version::V3_2)).value));

    let packed = gzip::compress(cloud_config("timezone: UTC").as_bytes());
    let target = Target::new(Engine::CloudInit);
    assert!(!is_rendered(inspection(&packed, Some(&target))));
    assert!(is_rendered(inspection(&packed, Some(&target.pack(Pack::Never)))));
}
