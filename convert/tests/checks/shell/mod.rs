//! Scripts and commands.

mod bashisms;
mod bounds;
mod home;
mod line_ends;
mod lists;
mod real_shells;
mod syntax;

use serde_json::json;

use crate::found;

/// A cloud-config whose `runcmd` is `script`, which starts in line 4.
fn runcmd(script: &str) -> String {
    format!("#cloud-config\nruncmd:\n- |\n{}", indented(script, 2))
}

/// A Butane config with one service, whose `lines` start in line 8.
fn service(lines: &str) -> String {
    let head = "variant: fcos\nversion: 1.4.0\nsystemd:\n  units:\n  - name: a.service\n";
    format!("{head}    contents: |\n      [Service]\n{}", indented(lines, 6))
}

/// A cloud-config that writes the program `/opt/a.sh` in line 3, and has the entry `command` in line 5.
fn file(content: &str, command: &str) -> String {
    let entry = json!({"path": "/opt/a.sh", "permissions": "0755", "content": content});
    format!("#cloud-config\nwrite_files:\n- {entry}\nruncmd:\n- {command}\n")
}

fn indented(text: &str, width: usize) -> String {
    text.lines().map(|line| format!("{}{line}\n", " ".repeat(width))).collect()
}

/// Asserts that each input has a finding of `code` in each of its lines, and no other of that code.
#[track_caller]
fn assert_lines<'l>(code: &str, os: &str, table: impl IntoIterator<Item = (String, &'l [usize])>) {
    let mut wrong = String::new();
    for (text, lines) in table {
        let all = found(&text, os);
        let line = |it: &String| it.strip_prefix(code)?.trim_start_matches(['!', ' ']).parse().ok();
        let is_refused = all.iter().any(|it| it.contains('!') && !it.starts_with(code));
        if is_refused || all.iter().filter_map(line).collect::<Vec<usize>>() != lines {
            wrong += &format!("{text}\nexpected {lines:?}, found {all:?}\n\n");
        }
    }
    assert!(wrong.is_empty(), "{wrong}");
}

/// Each wrong input with its line, and each right one with none.
fn twins<'t>(
    table: &'t [(&str, usize, &str)],
    input: impl Fn(&str) -> String,
) -> impl Iterator<Item = (String, &'t [usize])> {
    table.iter().flat_map(move |(wrong, line, right)| {
        [(input(wrong), std::slice::from_ref(line)), (input(right), &[])]
    })
}

fn quiet(
    inputs: impl IntoIterator<Item = String>,
) -> impl Iterator<Item = (String, &'static [usize])> {
    inputs.into_iter().map(|text| (text, &[][..]))
}
