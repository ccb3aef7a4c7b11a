use bootstrap_convert::{Input, Os, ReadOptions, Source, Target};

use super::{convert_with, places};

/// Three files, one a line from the fourth on, in each format; and the path of their list.
const INPUTS: [(&str, &str); 4] = [
    (
        "#cloud-config\n\nwrite_files:\n- path: /usr/a\n- path: /etc/b.conf\n- path: /usr/c\n",
        "write_files",
    ),
    ("firstboot: v1\n\nfiles:\n- path: /usr/a\n- path: /etc/b.conf\n- path: /usr/c\n", "files"),
    (
        "variant: flatcar\nversion: 1.0.0\nstorage: {files: [\n  {path: /usr/a},\n  {path: /etc/b.conf},\n  {path: /usr/c}]}",
        "storage.files",
    ),
    (
        "{\"ignition\": {\"version\": \"3.0.0\"},\n\n\"storage\": {\"files\": [\n{\"path\": \"/usr/a\"},\n{\"path\": \"/etc/b.conf\"},\n{\"path\": \"/usr/c\"}]}}",
        "storage.files",
    ),
];

#[test]
fn just_that_is_left_out_and_the_rest_keeps_its_path() {
    let flatcar = Target::for_os(Os::FLATCAR);
    for (text, list) in INPUTS {
        let one = ReadOptions::new().skip(format!("{list}.0"));
        let findings = convert_with(text, &one, &flatcar).unwrap_err();
        assert_eq!(places(&findings), [format!("6 read-only {list}.2.path")]);
        let output = convert_with(text, &one.skip(format!("{list}.2")), &flatcar).unwrap().value;
        assert!(output.contains("/etc/b.conf") && !output.contains("/usr/"), "{output}");
    }
}

#[test]
fn a_path_that_names_nothing_is_refused() {
    for (text, list) in INPUTS {
        let options = ReadOptions::new().skip(format!("{list}.3"));
        let findings = convert_with(text, &options, &Target::for_os(Os::UBUNTU)).unwrap_err();
        assert_eq!(crate::summary(&findings), ["not-there "]);
    }
}

#[test]
fn a_key_may_hold_dots_and_what_is_skipped_need_not_be_valid() {
    let text = "#cloud-config\nyum_repos:\n  a.b: 3\n  c: {baseurl: 'https://c.example'}\n";
    let options = ReadOptions::new().skip("yum_repos.a.b");
    let output = convert_with(text, &options, &Target::for_os(Os::RHEL)).unwrap().value;
    assert!(output.contains("c.example") && !output.contains("a.b"));
}

#[test]
fn a_repeated_key_of_ignition_loses_nothing_to_a_skip_or_a_patch() {
    let text = r#"{"ignition": {"version": "3.3.0"},
        "storage": {"files": [{"path": "/etc/kept"}]},
        "storage": {"links": [{"path": "/etc/gone", "target": "/a"}]}}"#;
    let source = Source::new("node.ign", text);
    let patch = Source::new("patch.yaml", "- {op: remove, path: /storage/links/0}");
    for (source, options) in [
        (source.clone(), ReadOptions::new().skip("storage.links.0")),
        (source.patch(patch), ReadOptions::new()),
    ] {
        let input = Input::read_layers(&[source], &options).unwrap();
        let paths: Vec<_> = input.machine().files.iter().map(|file| file.path.as_str()).collect();
        assert_eq!((paths, input.machine().links.len()), (vec!["/etc/kept"], 0));
        assert_eq!(crate::summary(input.warnings()), ["duplicate-key storage"]);
    }
}
