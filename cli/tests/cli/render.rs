use std::fs;
use std::os::unix::fs::PermissionsExt;

use crate::firstboot;

const MODEL: &str = "firstboot: v1\nfiles:\n  - path: /a\n    content: SECRET\n";

#[test]
fn the_system_implies_the_format() {
    let table: [(&[&str], &str); 5] = [
        (&["--os", "flatcar"], r#"{"ignition":{"version":"3.0.0"}"#),
        (&["--os", "debian"], "#cloud-config\n"),
        (
            &["--os", "debian", "--to", "ignition", "--spec", "3.3"],
            r#"{"ignition":{"version":"3.3.0"}"#,
        ),
        (&["--to", "cloud-config"], "#cloud-config\n"),
        (&["--to", "model"], MODEL),
    ];
    for (options, start) in table {
        let done = firstboot(&[&["render", "-"], options].concat(), MODEL);
        assert!(done.status == 0 && done.stdout.starts_with(start), "{options:?}: {done:?}");
    }
}

#[test]
fn a_refusal_exits_1_and_shows_no_source_in_a_log() {
    let folder = tempfile::tempdir().unwrap();
    let output = folder.path().join("out");
    fs::write(&output, "earlier").unwrap();
    let done = firstboot(
        &["render", "--os", "ubuntu", "-", "-o", output.to_str().unwrap()],
        "firstboot: v1\nfiles: [{path: a, content: SECRET}]",
    );
    let expected =
        "<stdin>:2:16: error[invalid-value]: files.0.path: expected a path that starts with `/`\n";
    assert_eq!((done.status, done.stdout.as_str(), done.stderr.as_str()), (1, "", expected));
    assert_eq!(fs::read_to_string(output).unwrap(), "earlier");
}

#[test]
fn a_warning_does_not_stop_the_output() {
    let done =
        firstboot(&["render", "--os", "flatcar", "-"], "firstboot: v1\ndefaultUser: {keep: false}");
    assert!(
        done.status == 0
            && done.stdout.starts_with('{')
            && done.stderr.contains("warning[default-user-stays]"),
        "{done:?}"
    );
}

#[test]
fn usage_and_io_errors_exit_2() {
    let table: [(&[&str], &str); 4] = [
        (&["-"], "name the system with `--os`"),
        (&["-", "--os", "windows"], "fedora-coreos"),
        (&["no-such-file", "--os", "ubuntu"], "cannot read no-such-file"),
        (&["-", "--os", "ubuntu", "-o", "no/such/folder"], "cannot write no/such/folder"),
    ];
    for (arguments, message) in table {
        let done = firstboot(&[&["render"], arguments].concat(), MODEL);
        assert!(done.status == 2 && done.stderr.contains(message), "{arguments:?}: {done:?}");
    }
}

#[test]
fn an_output_file_is_private_even_if_it_replaces_a_public_one() {
    let folder = tempfile::tempdir().unwrap();
    let output = folder.path().join("out");
    fs::write(&output, "earlier").unwrap();
    assert_eq!(
        firstboot(&["render", "--to", "model", "-", "-o", output.to_str().unwrap()], MODEL).status,
        0
    );
    assert_eq!(fs::read_to_string(&output).unwrap(), MODEL);
    assert_eq!(fs::metadata(&output).unwrap().permissions().mode() & 0o777, 0o600);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}
