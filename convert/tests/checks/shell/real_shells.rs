//! Our verdicts against those of `dash -n` and `bash -n`, which parse a script and run nothing.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use bootstrap_convert::model::{Command, Machine};
use bootstrap_convert::{Finding, Input, Os, ReadOptions, Target, render};
use serde_json::Value;
use testkit::{corpus, rig};

/// How many changed copies each script gets.
const MUTANTS: usize = 48;

/// Adds the scripts in `value`, which is a part of a saved machine or of a manifest and stands under `key`.
fn add_scripts(key: &str, value: &Value, all: &mut BTreeSet<String>) {
    let quoted = |word: &Value| format!("'{}'", word.as_str().unwrap_or("").replace('\'', r"'\''"));
    let line = |entry: &Value| match entry {
        Value::Array(words) => Vec::from_iter(words.iter().map(quoted)).join(" ") + "\n",
        other => other.as_str().unwrap_or_default().to_owned() + "\n",
    };
    match (key, value) {
        (_, Value::Array(entries)) if key.ends_with("cmd") || key.ends_with("Commands") => {
            all.extend([entries.iter().map(line).collect()])
        }
        (_, Value::Array(items)) => items.iter().for_each(|it| add_scripts(key, it, all)),
        (_, Value::Object(keys)) => keys.iter().for_each(|(key, it)| add_scripts(key, it, all)),
        (_, Value::String(text)) if is_for_shell(text).unwrap_or(key == "script") => {
            all.extend([text.clone()])
        }
        ("content" | "contents", Value::String(unit)) => {
            let unit = unit.replace("\\\n", " ").replace("$$", "$");
            all.extend(unit.lines().filter_map(|line| {
                let word = line.split_once("sh -c ")?.1.trim();
                let quote = word.chars().next().filter(|it| "'\"".contains(*it))?;
                Some(word[1..].strip_suffix(quote)?.replace("\\\"", "\"") + "\n")
            }));
        }
        _ => {}
    }
}

fn is_for_shell(script: &str) -> Option<bool> {
    Some(script.strip_prefix("#!")?.lines().next()?.split_whitespace().any(|it| it.ends_with("sh")))
}

fn corpus_scripts() -> BTreeSet<String> {
    let mut all = BTreeSet::new();
    let folders = [
        "butane",
        "cloud-config",
        "cloud-config/jinja",
        "cloud-config/user-data",
        "ignition/valid",
        "kops",
    ];
    let names = folders.into_iter().flat_map(|it| corpus::files(it, ""));
    for name in names.filter(|it| corpus::path(it).is_file()) {
        let bytes = corpus::bytes(&name);
        // A Butane config that we refuse is there as Ignition too.
        let Ok(input) = Input::read(&bytes, &ReadOptions::new()) else { continue };
        add_scripts("", &serde_json::to_value(input.machine()).unwrap(), &mut all);
        for bytes in input.machine().files.iter().filter_map(|it| it.content.bytes(1 << 20).ok()) {
            add_scripts("", &String::from_utf8_lossy(&bytes).into(), &mut all);
        }
    }
    // Many of these cannot become a machine without their Secrets.
    let manifests =
        Vec::from_iter(corpus::files("kubeadm", ".yaml").iter().map(|it| corpus::text(it)));
    testkit::pyyaml(&manifests).iter().for_each(|it| add_scripts("", it, &mut all));
    all
}

/// `script` with one slip, and the offset of that. `seed` chooses the kind and the place.
fn mutant(script: &str, seed: usize) -> Option<(String, usize)> {
    let pick = |places: Vec<usize>| {
        let number = (seed + script.len()).wrapping_mul(2_654_435_761) >> 7;
        places.get(number % places.len().max(1)).copied()
    };
    let after =
        |letters: &[char]| pick(script.match_indices(letters).map(|(at, _)| at + 1).collect());
    let replace = |start: usize, end: usize, new: &str| {
        ([&script[..start], new, &script[end..]].concat(), start)
    };
    let tokens = [
        "\"", "'", "`", "(", ")", "{ ", "} ", "{", "}", "; ", "| ", "&& ", "$(", "${", "> ", "fi ",
        "do ",
    ];
    Some(match seed % 8 {
        0 => after(&['"', '\'', '`']).map(|at| replace(at - 1, at, ""))?,
        1 => after(&['(', ')', '{', '}', ';', '\\']).map(|at| replace(at - 1, at, ""))?,
        2 => after(&['\n'])
            .and_then(|at| Some(replace(at, at + script[at..].find('\n')? + 1, "")))?,
        3 => after(&['\n']).map(|at| replace(at - 1, at, " "))?,
        4 => after(&['\n']).map(|at| replace(at, at, " "))?,
        5 => after(&[' ']).map(|at| replace(at - 1, at, "\n"))?,
        _ => after(&[' ', '\n'])
            .map(|at| replace(at, at, tokens[(seed + script.len()) % tokens.len()]))?,
    })
}

/// What we find in a script that `shell` reads.
fn ours(script: &str, shell: &str) -> Vec<Finding> {
    let command = Command::new("a", script).unwrap().interpreter(shell).unwrap();
    let outcome = render(&Machine::new().command(command), &Target::for_os(Os::DEBIAN));
    let all = outcome.map_or_else(|refusal| refusal, |it| it.warnings);
    all.iter().filter(|it| matches!(it.code, "shell-syntax" | "bashism")).cloned().collect()
}

/// Why we may report a mistake in a script that its shell parses.
fn excuse_for_finding(script: &str, message: &str, bash_objects: bool) -> Option<&'static str> {
    let has_inner = ["sh -c ", "c' '", "sh <<"].iter().any(|it| script.contains(it));
    first_that_holds([
        (message.contains("here-document"), "a here-document may run to the end of the script"),
        (message.contains("test always fails"), "`[` looks for its `]` only when it runs"),
        (message.contains("`${` has no"), "a later `}` ends it, and it fails only when it runs"),
        (script.contains("! ;"), "bash takes `!` without a command"),
        (
            bash_objects && script.contains("[[ "),
            "to dash `[[` is a command, which takes any words",
        ),
        (has_inner, "a shell does not look into the script that it hands to another"),
    ])
}

/// Why we may be silent about the `change` to a script that its shell rejects.
fn excuse_for_silence(script: &str, change: usize) -> Option<&'static str> {
    let (before, after) = script.split_at(change);
    let start = before.rfind('\n').map_or(0, |it| it + 1);
    let line = &script[start..change + after.find('\n').unwrap_or(after.len())];
    let is_in_document = before.rsplit_once("<<").is_some_and(|(_, it)| !it.contains("\nEOF"));
    first_that_holds([
        (before.contains("\nexit "), "the script ends before the mistake"),
        (before.contains("[\\.[0-9]+ ]]"), "the parser gives up at a pattern with an open `[`"),
        (line.contains("[[ "), "between `[[` and `]]` the parser is not trusted"),
        (
            line.matches('{').count() > line.matches('}').count() && line.contains("${"),
            "a `${` may be one of Terraform",
        ),
        (
            line.contains("$(") || line.contains('`'),
            "the parser skips what it cannot read in a substitution",
        ),
        (is_in_document, "the parser does not check a here-document"),
    ])
}

fn first_that_holds<const N: usize>(excuses: [(bool, &'static str); N]) -> Option<&'static str> {
    excuses.into_iter().find(|(holds, _)| *holds).map(|(_, excuse)| excuse)
}

#[test]
#[ignore = "needs the rig, the corpus and PyYAML"]
fn a_script_has_a_finding_if_its_shell_cannot_parse_it() {
    let originals = corpus_scripts();
    let mutants = originals.iter().flat_map(|it| (0..MUTANTS).filter_map(|seed| mutant(it, seed)));
    let mutants = BTreeMap::from_iter(mutants.filter(|(it, _)| !originals.contains(it)));
    let scripts = Vec::from_iter(originals.iter().chain(mutants.keys()));
    assert!(originals.len() > 150, "{}", originals.len());

    let folder = tempfile::tempdir().unwrap();
    for (index, script) in scripts.iter().enumerate() {
        fs::write(folder.path().join(format!("{index:06}")), script).unwrap();
    }
    let judge = r#"for it in *; do for shell in dash bash; do $shell -n "$it" 2>&1; printf '\0'; done; done"#;
    let said = rig::run(folder.path(), judge, &[]);
    let objections = Vec::from_iter(said.split_terminator('\0'));
    assert_eq!(objections.len(), 2 * scripts.len());

    let (mut counts, mut unexplained) = (BTreeMap::<_, usize>::new(), String::new());
    for (script, objections) in scripts.iter().zip(objections.chunks(2)) {
        // No excuse holds for a script of the corpus itself.
        let change = mutants.get(*script);
        for (shell, objection) in ["dash", "bash"].into_iter().zip(objections) {
            let found = ours(script, shell);
            let verdict = match (*objection, found.iter().find(|it| it.code == "shell-syntax")) {
                ("", None) => Some("both accept"),
                ("", Some(mistake)) => change.and_then(|_| {
                    excuse_for_finding(script, &mistake.message, !objections[1].is_empty())
                }),
                _ if found.is_empty() => change.and_then(|at| excuse_for_silence(script, *at)),
                _ => Some("both reject"),
            };
            match verdict {
                Some(verdict) => *counts.entry((verdict, shell)).or_default() += 1,
                None => unexplained += &format!("{script}\n{shell}: {objection}{found:?}\n\n"),
            }
        }
    }
    println!("{} scripts and {} mutants", originals.len(), mutants.len());
    counts.iter().for_each(|((verdict, shell), count)| println!("{count:5} {shell}: {verdict}"));
    assert!(unexplained.is_empty(), "{unexplained}");
    let excused = counts.iter().filter(|((verdict, _), _)| !verdict.starts_with("both"));
    assert!(excused.map(|(_, count)| count).sum::<usize>() < objections.len() / 50);
}
