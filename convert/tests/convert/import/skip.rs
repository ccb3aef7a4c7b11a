use bootstrap_convert::{Os, ReadOptions, Target};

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
