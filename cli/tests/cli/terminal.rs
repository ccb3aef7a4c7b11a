//! The habits of a command at a terminal, and in a pipe.

use std::fs::{self, File};
use std::io::{self, Read};
use std::process::{Command, Stdio};

use rustix::pty::{self, OpenptFlags};

use crate::{PROGRAM, firstboot};

const DIFFERING: [&str; 3] = ["diff", "examples/web.yaml", "examples/layers/base.yaml"];
const REFUSED: [&str; 2] = ["validate", "tests/cases/cloud-config-runcmd-mapping.yaml"];
const COLOURFUL: [&[&str]; 6] = [
    &DIFFERING,
    &REFUSED,
    &["inspect", "examples/web.yaml"],
    &["inspect", "no-such-file"],
    &["--help"],
    &["no-such-command"],
];

fn command(arguments: &[&str]) -> Command {
    let mut command = Command::new(PROGRAM);
    command.args(arguments).current_dir(testkit::repository("")).stdin(Stdio::null());
    command.env_clear().env("TERM", "xterm");
    command
}

/// All that a command shows on a terminal of its own.
fn on_terminal(mut command: Command) -> String {
    let screen =
        pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC).unwrap();
    pty::grantpt(&screen).and_then(|()| pty::unlockpt(&screen)).unwrap();
    let name = pty::ptsname(&screen, Vec::new()).unwrap().into_string().unwrap();
    let terminal = File::options().write(true).open(name).unwrap();
    let mut child = command.stdout(terminal.try_clone().unwrap()).stderr(terminal).spawn().unwrap();
    drop(command);
    let mut shown = Vec::new();
    // Linux tells the end of a terminal's output with an error.
    let _ = File::from(screen).read_to_end(&mut shown);
    child.wait().unwrap();
    String::from_utf8(shown).unwrap().replace("\r\n", "\n")
}

fn without_colour(arguments: &[&str]) -> String {
    let mut command = command(arguments);
    command.env("NO_COLOR", "1");
    on_terminal(command)
}

#[test]
fn only_a_terminal_gets_colour_and_not_with_no_color() {
    for arguments in COLOURFUL {
        assert!(on_terminal(command(arguments)).contains("\x1b["), "{arguments:?}");
        let plain = without_colour(arguments);
        assert!(!plain.is_empty() && !plain.contains('\x1b'), "{plain:?}");
        let piped = command(arguments).output().unwrap();
        assert!(![piped.stdout, piped.stderr].concat().contains(&0x1b), "{arguments:?}");
    }
}

#[test]
fn findings_read_like_those_of_rustc() {
    let folder = tempfile::tempdir().unwrap();
    let text =
        "firstboot: v1\nfiles:\n  - path: /etc/motd\n    contents: Hello\n  - path: etc/issue\n";
    fs::write(folder.path().join("node.yaml"), text).unwrap();
    let mut command = command(&["render", "--os", "ubuntu", "node.yaml"]);
    command.current_dir(&folder).env("NO_COLOR", "1");
    insta::assert_snapshot!(on_terminal(command));
}

#[test]
fn a_report_quotes_no_line_of_source_unless_secrets_are_shown() {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, "firstboot: v1\nfiles: [{path: a, content: hunter2}]\n").unwrap();
    let path = file.path().to_str().unwrap();
    for command in [&["inspect", path][..], &["diff", path, path]] {
        for (option, is_quoted) in
            [(None, false), (Some("--show-content"), false), (Some("--show-secrets"), true)]
        {
            let shown = without_colour(&[command, option.as_slice()].concat());
            assert!(shown.contains(":2:16") && shown.contains("hunter2") == is_quoted, "{shown}");
        }
    }
}

#[test]
fn neither_gzip_data_nor_a_sources_control_characters_reach_a_terminal() {
    let packed =
        without_colour(&["render", "--os", "ubuntu", "--pack", "always", "examples/web.yaml"]);
    assert!(
        packed.starts_with("error: the output is gzip data") && packed.contains("-o FILE"),
        "{packed}"
    );
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, "firstboot: v1\nfile: [] # \x1b[2J\n").unwrap();
    let shown = without_colour(&["validate", file.path().to_str().unwrap()]);
    assert!(shown.contains("[2J") && !shown.contains('\x1b'), "{shown:?}");
}

#[test]
fn a_closed_pipe_is_quiet_and_leaves_the_status_as_it_is() {
    let table: [(&[&str], i32); 10] = [
        (&["render", "--os", "ubuntu", "examples/web.yaml"], 0),
        (&["inspect", "examples/web.yaml"], 0),
        (&["variables", "examples/layers/proxy.yaml"], 0),
        (&["validate", "--json", "examples/web.yaml"], 0),
        (&["schema", "ignition"], 0),
        (&["completions", "bash"], 0),
        (&["--help"], 0),
        (&DIFFERING, 1),
        (&REFUSED, 1),
        (&["inspect", "no-such-file"], 2),
    ];
    let closed = || io::pipe().unwrap().1;
    for (arguments, status) in table {
        let done = command(arguments).stdout(closed()).output().unwrap();
        assert_eq!(done.stderr, command(arguments).output().unwrap().stderr, "{arguments:?}");
        let unheard = command(arguments).stdout(closed()).stderr(closed()).status().unwrap();
        assert_eq!([done.status.code(), unheard.code()], [Some(status); 2], "{arguments:?}");
    }
}

#[test]
fn the_version_is_told() {
    assert_eq!(
        firstboot(&["--version"], "").stdout,
        format!("firstboot {}\n", env!("CARGO_PKG_VERSION"))
    );
}

#[test]
fn each_shell_gets_its_completions() {
    for shell in ["bash", "zsh", "fish", "elvish", "powershell"] {
        let done = firstboot(&["completions", shell], "");
        assert!(done.status == 0 && done.stdout.contains("show-secrets"), "{shell}");
    }
    let ask = r#"eval "$("$0" completions bash)"; COMP_WORDS=(firstboot render --os fl) COMP_CWORD=3
        _firstboot firstboot fl --os; echo "${COMPREPLY[@]}""#;
    let done = Command::new("bash").args(["-c", ask, PROGRAM]).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&done.stdout), "flatcar\n");
}
