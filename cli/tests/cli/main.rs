//! The command as its users see it.
#![allow(clippy::unwrap_used)]

mod diff;
mod examples;
mod import;
mod inspect;
mod kubeadm;
mod layers;
mod manual;
mod mistakes;
mod options;
mod policy;
mod readme;
mod render;
mod schema;
mod seeds;
mod targets;
mod terminal;
mod validate;

use std::io::Write;
use std::process::{Command, Stdio};

const PROGRAM: &str = env!("CARGO_BIN_EXE_firstboot");

#[derive(Debug)]
struct Done {
    status: i32,
    stdout: String,
    stderr: String,
}

/// Runs the command in the repository's root.
fn firstboot(arguments: &[&str], stdin: &str) -> Done {
    let mut child = Command::new(PROGRAM)
        .args(arguments)
        .current_dir(testkit::repository(""))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    // A usage error ends the command before it reads.
    let _ = child.stdin.take().unwrap().write_all(stdin.as_bytes());
    let done = child.wait_with_output().unwrap();
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    Done {
        status: done.status.code().unwrap(),
        stdout: text(&done.stdout),
        stderr: text(&done.stderr),
    }
}

#[test]
#[ignore = "needs the rig and PyYAML"]
fn the_cases_from_the_field() {
    let done = Command::new(testkit::python())
        .arg(testkit::repository("tests/cases/check"))
        .arg(PROGRAM)
        .output()
        .unwrap();
    assert!(
        done.status.success(),
        "{}",
        String::from_utf8_lossy(&[done.stdout, done.stderr].concat())
    );
}
