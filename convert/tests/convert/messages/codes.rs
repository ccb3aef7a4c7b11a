//! Each finding code is spelt once, in `document/src/code.rs`, and is both used and documented.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use testkit::repository;

const CONSTANTS: &str = "document/src/code.rs";
const CRATES: [&str; 6] =
    ["document", "bootstrap-model", "cloudinit-types", "ignition-types", "convert", "cli"];
const PAGES: [&str; 3] =
    ["docs/findings.md", "cloudinit-types/README.md", "ignition-types/README.md"];

/// Codes that are also keys or values in other projects' formats, and so are literals for another reason.
const ALSO_KEYS: [&str; 3] = ["deprecated", "read-only", "template"];

/// What precedes a code, apart from a function that takes one as its first argument.
const BEFORE_A_CODE: [&str; 6] =
    ["code==", "code!=", ".code=", "code:", "Severity::Error,", "Severity::Warning,"];

fn read(path: &str) -> String {
    fs::read_to_string(repository(path)).unwrap()
}

/// The name and the value of each constant.
fn constants() -> Vec<(String, String)> {
    let constant = |line: &str| {
        let (name, value) = line.trim_start().split_once(" = \"")?;
        Some((name.to_owned(), value.strip_suffix("\";")?.to_owned()))
    };
    let text = read(CONSTANTS);
    let constants = Vec::from_iter(text.lines().filter_map(constant));
    assert_eq!(constants.len(), bootstrap_convert::code::ALL.len());
    constants
}

fn rust_files(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let paths = paths.flat_map(|path| if path.is_dir() { rust_files(&path) } else { vec![path] });
    paths.filter(|path| path.extension() == Some("rs".as_ref())).collect()
}

/// Each source file of the product, without its comments, its tests, and the white space that
/// does not part two words.
fn sources() -> Vec<(PathBuf, String)> {
    let paths = CRATES.iter().flat_map(|name| rust_files(&repository(name).join("src")));
    let source = |path: PathBuf| {
        let text = fs::read_to_string(&path).unwrap();
        let lines = text.lines().take_while(|line| *line != "#[cfg(test)]");
        let lines = lines.filter(|line| !line.trim_start().starts_with("//"));
        let mut source = String::new();
        for word in lines.flat_map(str::split_whitespace) {
            if source.ends_with(char::is_alphanumeric) && word.starts_with(char::is_alphanumeric) {
                source.push(' ');
            }
            source.push_str(word);
        }
        (path, source)
    };
    paths.filter(|path| !path.ends_with(CONSTANTS)).map(source).collect()
}

/// `name(` for each function in `source` whose first argument is a code, and `.name(` for each such method.
fn functions_that_take_a_code(source: &str) -> impl Iterator<Item = String> {
    source.match_indices("code:&'static str").filter_map(|(at, _)| {
        let (before, earlier_arguments) = source[..at].rsplit_once('(')?;
        let name = before.rsplit_once("fn ")?.1;
        match earlier_arguments {
            "" => Some(format!("{name}(")),
            "&self," | "&mut self," => Some(format!(".{name}(")),
            _ => None,
        }
    })
}

#[test]
fn no_code_is_a_literal_outside_the_constants() {
    let (sources, mut literals) = (sources(), Vec::new());
    let mut prefixes = BTreeSet::from(BEFORE_A_CODE.map(String::from));
    prefixes.extend(sources.iter().flat_map(|(_, source)| functions_that_take_a_code(source)));
    assert!(prefixes.contains("error(") && prefixes.contains("warning("), "{prefixes:?}");
    let codes = constants().into_iter().map(|(_, code)| code);
    let codes = BTreeSet::from_iter(codes.filter(|code| !ALSO_KEYS.contains(&code.as_str())));
    for (path, source) in &sources {
        for (at, _) in source.match_indices('"') {
            let text = source[at + 1..].split('"').next().unwrap();
            let is_word = !text.is_empty() && text.chars().all(|it| it.is_lowercase() || it == '-');
            let stands_for_a_code = || prefixes.iter().any(|it| source[..at].ends_with(it));
            if codes.contains(text) || is_word && stands_for_a_code() {
                literals.push(format!("{}: \"{text}\"", path.display()));
            }
        }
    }
    assert!(literals.is_empty(), "use a constant of {CONSTANTS} for\n{}", literals.join("\n"));
}

#[test]
fn each_constant_is_named_after_its_code_and_is_used() {
    let sources = sources();
    let mentions = sources.iter().flat_map(|(_, source)| source.split("code::").skip(1));
    let ends_a_name = |it: char| !it.is_uppercase() && !it.is_numeric() && it != '_';
    let used = BTreeSet::from_iter(mentions.filter_map(|rest| rest.split(ends_a_name).next()));
    for (name, code) in constants() {
        assert_eq!(name, code.to_uppercase().replace('-', "_"));
        assert!(used.contains(name.as_str()), "no finding has the code `{code}`");
    }
}

/// The codes that have a section on a page of the checks, which the table of those pages has to list too.
fn codes_of_checks() -> Vec<String> {
    let (table, mut codes) = (read("docs/checks.md"), Vec::new());
    for page in fs::read_dir(repository("docs/checks")).unwrap() {
        let name = format!("checks/{}", page.unwrap().file_name().display());
        let text = read(&format!("docs/{name}"));
        let headings = Vec::from_iter(text.lines().filter_map(|line| line.strip_prefix("## ")));
        let row = format!("({name}) | {} |", headings.join(", "));
        assert!(table.contains(&row), "docs/checks.md lacks {row}");
        codes.extend(headings.iter().map(|heading| heading.trim_matches('`').to_owned()));
    }
    codes
}

#[test]
fn the_manual_lists_every_code_and_no_other() {
    let mut listed = BTreeSet::new();
    for page in PAGES.map(read) {
        let is_of_codes = |table: &&str| {
            ["| Code |", "| Error |", "| Warning |"].iter().any(|it| table.starts_with(it))
        };
        let rows = page.split("\n\n").filter(is_of_codes).flat_map(str::lines);
        let first_cells = rows.filter_map(|row| row.split('|').nth(1));
        let quoted = first_cells.flat_map(|cell| cell.split('`').skip(1).step_by(2));
        listed.extend(quoted.map(String::from));
    }
    listed.extend(codes_of_checks());
    let codes = BTreeSet::from_iter(constants().into_iter().map(|(_, code)| code));
    let (unlisted, unknown) = (&codes - &listed, &listed - &codes);
    assert!(unlisted.is_empty(), "none of {PAGES:?} has {unlisted:?} in a table");
    assert!(unknown.is_empty(), "{CONSTANTS} lacks {unknown:?}");
}

/// The CLI adds its flags to the findings that have a setting. Options of other programs, such as
/// `--password`, stand only in scripts, and so without backticks.
#[test]
fn no_library_names_a_flag() {
    let libraries = sources().into_iter().filter(|(path, _)| !path.starts_with(repository("cli")));
    let names_flag = |(_, source): &(_, String)| {
        source.split("`--").skip(1).any(|rest| rest.starts_with(char::is_alphabetic))
    };
    let files = Vec::from_iter(libraries.filter(names_flag).map(|(path, _)| path));
    assert!(files.is_empty(), "give the finding a `Setting` in {files:?}");
}
