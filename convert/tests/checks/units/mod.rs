//! Units.
//!
//! A case is a diff. Its `-` side has one finding, on the line that is marked `!`, and its `+` side has none. A line that is
//! marked `!` is on the `-` side only, and one that is marked `=` is on both.

mod commands;
mod lines;
mod names;
mod order;
mod sources;
mod systemd;
mod values;

use crate::{findings, found};

const NONE: [&str; 0] = [];
/// Programs and modes are the matter of other checks.
#[rustfmt::skip]
const CODES: [&str; 10] = [
    "deadlock", "needs-shell", "never-starts", "ordering-cycle", "unit-key", "unit-name", "unit-refused", "unit-specifier",
    "unit-syntax", "unit-value",
];

/// The wrong text, the right one, and the number of the line that has the finding.
fn sides(diff: &str) -> (String, String, usize) {
    let lines =
        |others: &'static [char]| diff.lines().filter(move |line| !line.starts_with(others));
    let text = |others| {
        let unmarked = lines(others).map(|it| it.strip_prefix(['-', '+', '!', '=']).unwrap_or(it));
        unmarked.flat_map(|line| [line, "\n"]).collect()
    };
    let marked = lines(&['+']).position(|line| line.starts_with(['!', '='])).expect("a mark");
    (text(&['+']), text(&['-', '!']), marked + 1)
}

/// Inputs that have `text` as the unit or drop-in at `name`, which is a path below `/etc/systemd/system`. It ends each input.
fn in_each_format(name: &str, text: &str) -> Vec<String> {
    let path = format!("/etc/systemd/system/{name}");
    let text = String::from_iter(text.lines().map(|line| format!("        {line}\n")));
    let entry = match name.split_once(".d/") {
        Some((unit, dropin)) => format!(
            "  - name: {unit}\n    dropins:\n    - name: {dropin}\n      contents: |\n{text}"
        ),
        None => format!("  - name: {name}\n    contents: |\n{text}"),
    };
    vec![
        format!("#cloud-config\nwrite_files:\n- path: {path}\n  content: |\n{text}"),
        format!(
            "variant: flatcar\nversion: 1.0.0\nstorage:\n  files:\n  - path: {path}\n    contents:\n      inline: |\n{text}"
        ),
        format!("variant: flatcar\nversion: 1.0.0\nsystemd:\n  units:\n{entry}"),
        format!("firstboot: v1\nunits:\n{entry}"),
    ]
}

/// What [`found`] gives for the codes of units.
fn of_units(text: &str, os: &str) -> Vec<String> {
    let is_kept = |it: &String| it.contains('!') || CODES.contains(&it.split(' ').next().unwrap());
    found(text, os).into_iter().filter(is_kept).collect()
}

/// Holds the diff of a unit's text to its marks. Ignition's own rules come first for `unit-syntax`, so that is tried in files only.
#[track_caller]
fn assert_unit(code: &str, name: &str, diff: &str) {
    let (wrong, right, line) = sides(diff);
    for input in in_each_format(name, &wrong).iter().take(if code == "unit-syntax" { 2 } else { 4 })
    {
        let line = input.lines().count() - wrong.lines().count() + line;
        assert_eq!(of_units(input, ""), [format!("{code} {line}")], "{input}");
    }
    assert_quiet(name, &right);
}

#[track_caller]
fn assert_quiet(name: &str, text: &str) {
    for input in in_each_format(name, text) {
        assert_eq!(of_units(&input, ""), NONE, "{input}");
    }
}

/// Holds the diff of a whole input to its marks. Its lists are indented, so that a `-` at the start of a line is a mark.
#[track_caller]
fn assert_input(code: &str, os: &str, diff: &str) {
    let (wrong, right, line) = sides(diff);
    assert_eq!(of_units(&wrong, os), [format!("{code} {line}")], "{wrong}");
    assert_eq!(of_units(&right, os), NONE, "{right}");
}

/// The remedy of the first finding about a unit's text.
fn help(name: &str, text: &str) -> String {
    findings(&in_each_format(name, text)[0], "")[0].help.as_deref().unwrap().into()
}

/// A cloud-config with these units as files, and then `rest`. A line of a unit may have a mark.
fn cloud_config(units: &[(&str, &str)], rest: &str) -> String {
    let file = |(name, text): &(&str, &str)| {
        format!("  - path: /etc/systemd/system/{name}\n    content: |\n{}", marked(text))
    };
    format!("#cloud-config\nwrite_files:\n{}{rest}", String::from_iter(units.iter().map(file)))
}

/// A Butane config that enables each of these units that has an `[Install]` section.
fn butane(units: &[(&str, &str)]) -> String {
    let entry = |(name, text): &(&str, &str)| {
        let enabled = if text.contains("[Install]") { "    enabled: true\n" } else { "" };
        format!("  - name: {name}\n{enabled}    contents: |\n{}", marked(text))
    };
    format!(
        "variant: fcos\nversion: 1.5.0\nsystemd:\n  units:\n{}",
        String::from_iter(units.iter().map(entry))
    )
}

/// Indents the lines of a diff behind their marks.
fn marked(diff: &str) -> String {
    let line = |line: &str| {
        let (mark, rest) = line.split_at(usize::from(line.starts_with(['-', '+', '!', '='])));
        format!("{mark}      {rest}\n")
    };
    diff.lines().map(line).collect()
}
