//! The examples of `--help` and of the manual.

use std::fs;
use std::path::Path;
use std::process::Command;

use testkit::repository;

use crate::{PROGRAM, firstboot};

/// A home with the files that the examples name.
fn scratch() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for name in [
        "examples",
        ".zfunc",
        ".config/fish/completions",
        ".local/share/bash-completion/completions",
    ] {
        fs::create_dir_all(folder.path().join(name)).unwrap();
    }
    for (name, source) in [
        ("examples/web.yaml", "examples/web.yaml"),
        ("node.yaml", "examples/web.yaml"),
        ("base.yaml", "examples/layers/base.yaml"),
        ("gpu.yaml", "examples/layers/gpu.yaml"),
        ("kubeadm-config.yaml", "tests/cases/kubeadm-commands-only.yaml"),
    ] {
        fs::copy(repository(source), folder.path().join(name)).unwrap();
    }
    folder
}

/// The exit status of a line of shell, and all that it prints.
fn shell(line: &str, folder: &Path) -> (i32, String) {
    let path = std::env::var("PATH").unwrap();
    let done = Command::new("sh")
        .args(["-c", &format!("exec 2>&1; {line}")])
        .current_dir(folder)
        .env("HOME", folder)
        .env("PATH", format!("{}:{path}", Path::new(PROGRAM).parent().unwrap().display()))
        .output()
        .unwrap();
    (done.status.code().unwrap(), String::from_utf8(done.stdout).unwrap())
}

fn commands() -> Vec<String> {
    let help = firstboot(&["--help"], "").stdout;
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let names = listed.map_while(|line| line.split_whitespace().next());
    names.filter(|name| *name != "help").map(String::from).collect()
}

#[test]
fn every_command_has_examples_and_they_succeed() {
    let folder = scratch();
    shell("firstboot render --os ubuntu node.yaml -o user-data.yaml", folder.path());
    assert!(commands().len() >= 7);
    for command in [String::new()].into_iter().chain(commands()) {
        let (_, help) = shell(&format!("firstboot {command} --help"), folder.path());
        let (_, examples) = help.split_once("Examples:\n").unwrap();
        assert!(examples.contains(&format!("firstboot {command}")), "{help}");
        for example in examples.lines() {
            let (status, output) = shell(example, folder.path());
            assert_eq!(status, 0, "{example}\n{output}");
        }
    }
}

#[test]
fn the_manual_shows_what_its_commands_print() {
    for (name, command) in [("docs/cli.md", "diff"), ("docs/checks.md", "validate")] {
        let (folder, page) = (scratch(), fs::read_to_string(repository(name)).unwrap());
        let blocks = |language: &str| -> String {
            let starts = page.split("```").skip(1).step_by(2);
            starts.filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n')).collect()
        };
        fs::write(folder.path().join("user-data.yaml"), blocks("yaml")).unwrap();
        let (sessions, mut seen) = (blocks("console"), String::new());
        for line in sessions.lines().filter_map(|line| line.strip_prefix("$ ")) {
            seen += &format!("$ {line}\n{}", shell(line, folder.path()).1);
        }
        assert!(seen.contains(&format!("$ firstboot {command}")));
        assert!(seen == sessions, "{name} should show:\n{seen}");
    }
}

#[test]
fn the_manual_names_every_command_and_option() {
    let page = fs::read_to_string(repository("docs/cli.md")).unwrap();
    for command in commands() {
        assert!(page.contains(&format!("firstboot {command} ")), "{command}");
        let help = firstboot(&[&command, "-h"], "").stdout;
        let words = help.split(|c: char| !c.is_ascii_alphanumeric() && c != '-');
        for option in words.filter(|word| word.starts_with("--")) {
            assert!(page.contains(option), "{command} {option}");
        }
    }
}
