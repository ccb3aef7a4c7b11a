//! Data moves one way: each folder of the crate uses only the stages that are named for it here.

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::path::{Path, PathBuf};

/// A stage may use only stages above it, so there can be no cycle.
const STAGES: [(&str, &[&str]); 10] = [
    ("target", &[]),
    ("template", &[]),
    ("native", &["target"]),
    ("receipt", &["native", "target"]),
    ("import", &["native", "receipt", "target", "template"]),
    ("cluster_api", &["import", "native", "target"]),
    ("check", &["native", "target"]),
    ("render", &["native", "receipt", "target"]),
    (
        "pipeline",
        &["check", "cluster_api", "import", "native", "receipt", "render", "target", "template"],
    ),
    ("review", &["import", "native", "pipeline", "target", "template"]),
];

fn source_folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src")
}

/// The Rust files below `folder`, each with the number of modules from the crate's root to its own.
fn files(folder: &Path, depth: usize) -> Vec<(PathBuf, usize)> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let found = paths.flat_map(|path| match path.file_name().unwrap().to_str().unwrap() {
        _ if path.is_dir() => files(&path, depth + 1),
        "mod.rs" => vec![(path, depth)],
        name if name.ends_with(".rs") => vec![(path, depth + 1)],
        _ => Vec::new(),
    });
    found.collect()
}

fn without_comments(path: &Path) -> String {
    let text = fs::read_to_string(path).unwrap();
    text.lines().filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n")
}

fn first_name(text: &str) -> &str {
    text.trim_start().split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap()
}

/// What follows each `prefix` in `code`: one path, or each path of a group in braces.
fn paths_after<'c>(prefix: &str, code: &'c str) -> Vec<&'c str> {
    let mut paths = Vec::new();
    for rest in code.split(prefix).skip(1) {
        let Some(group) = rest.strip_prefix('{') else {
            paths.push(rest);
            continue;
        };
        paths.push(group);
        let mut depth = 0;
        for (at, character) in group.char_indices() {
            match (character, depth) {
                ('}', 0) => break,
                (',', 0) => paths.push(&group[at + 1..]),
                ('{', _) => depth += 1,
                ('}', _) => depth -= 1,
                _ => {}
            }
        }
    }
    paths
}

/// The stages that `code` names. `exported` has the stage of each item at the crate's root.
fn stages_in<'c>(
    code: &'c str,
    depth: usize,
    exported: &HashMap<&str, &'c str>,
) -> BTreeSet<&'c str> {
    let roots = ["crate::".to_owned(), "super::".repeat(depth)];
    let paths = roots.iter().flat_map(|root| paths_after(root, code));
    let stage = |path: &'c str| {
        let name = first_name(path);
        // `render` is both a stage and a function of the pipeline.
        let is_module = path.trim_start()[name.len()..].starts_with("::");
        let folder = STAGES.iter().find(|(stage, _)| *stage == name).map(|_| name);
        if is_module {
            folder.or(exported.get(name).copied())
        } else {
            exported.get(name).copied().or(folder)
        }
    };
    paths.filter_map(stage).collect()
}

fn exports(root: &str) -> HashMap<&str, &str> {
    let statements = root.split("use self::").skip(1);
    let names = statements.flat_map(|statement| {
        let stage = first_name(statement);
        let items = statement[stage.len()..].split(';').next().unwrap();
        items.split([':', '{', ',']).map(move |item| (first_name(item), stage))
    });
    names.filter(|(name, _)| !name.is_empty()).collect()
}

#[test]
fn each_stage_uses_only_those_that_are_named_for_it() {
    let root = without_comments(&source_folder().join("lib.rs"));
    let (exported, mut wrong) = (exports(&root), Vec::new());
    for (place, (stage, allowed)) in STAGES.into_iter().enumerate() {
        let is_earlier = |name| STAGES[..place].iter().any(|(earlier, _)| earlier == name);
        assert!(allowed.iter().all(is_earlier), "`{stage}` may use a later stage");
        for (path, depth) in files(&source_folder().join(stage), 1) {
            let code = without_comments(&path);
            let mut used = stages_in(&code, depth, &exported);
            used.retain(|name| *name != stage && !allowed.contains(name));
            wrong.extend(used.iter().map(|name| format!("{} uses `{name}`", path.display())));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn all_code_is_in_a_stage() {
    let entries = fs::read_dir(source_folder()).unwrap();
    let found = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let expected = STAGES.iter().map(|(stage, _)| *stage).chain(["lib.rs"]).map(String::from);
    assert_eq!(BTreeSet::from_iter(found), expected.collect());
}

#[test]
fn a_stage_is_found_however_it_is_named() {
    let root = without_comments(&source_folder().join("lib.rs"));
    for (code, expected) in [
        ("use crate::render::plan::Plan;", &["render"][..]),
        ("crate::render(machine, target)", &["pipeline"]),
        ("use crate::{Input, native::{a, check}, UserData};", &["native", "pipeline", "render"]),
        ("use super::super::review::diff;", &["review"]),
        ("use super::check;", &[]),
    ] {
        assert_eq!(Vec::from_iter(stages_in(code, 2, &exports(&root))), expected, "{code}");
    }
}

#[test]
fn the_manual_has_the_same_table() {
    let page = fs::read_to_string(testkit::repository("docs/architecture.md")).unwrap();
    for (stage, allowed) in STAGES {
        let row = page.lines().find(|line| line.starts_with(&format!("| `{stage}` |"))).unwrap();
        let cell = row.rsplit('|').nth(1).unwrap();
        assert_eq!(Vec::from_iter(cell.split('`').skip(1).step_by(2)), allowed, "{stage}");
    }
}
