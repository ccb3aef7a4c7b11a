//! Our verdicts on sudoers, held against those of `visudo -c` in two releases of sudo.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use bootstrap_convert::kubeadm::Role;
use bootstrap_convert::{Input, ReadOptions};
use testkit::{corpus, rig};

use super::sudoers::{RIGHT, WRONG, in_file};
use crate::findings;

const MUTANTS: usize = 8000;

/// What both releases refuse and we take, by a part of visudo's message or of the text.
const MISSES: &[(&str, &str)] = &[
    ("invalid operator", "sudo before 1.9.8 takes `+=` for `=`"),
    ("No such file", "an included file may be in the image"),
    ("is invalid for option", "the values of settings are checked only for their kind"),
    ("no value specified", "any setting may be negated here"),
    ("invalid timeout value", "the order of a duration's units is not checked"),
    ("invalid notbefore value", "only the start of a time is checked"),
    ("^", "regular expressions are not compiled, and before 1.9.10 they are plain arguments"),
    ("2001", "any run of hexadecimal digits and colons passes for an IPv6 address"),
];

/// Every rule and sudoers file of the corpus's machines.
fn of_corpus() -> BTreeSet<String> {
    let mut options = ReadOptions::new();
    options.kubeadm.role = Some(Role::None);
    let mut all = BTreeSet::new();
    for name in ["butane", "cloud-config", "ignition", "kubeadm"]
        .iter()
        .flat_map(|it| corpus::files(it, ""))
    {
        let Ok(bytes) = fs::read(corpus::path(&name)) else { continue };
        let text = String::from_utf8_lossy(&bytes);
        // This also finds the rules of entries that stay native.
        let rules = text.lines().filter_map(|line| Some(&line[line.find("ALL=")?..]));
        let rules = rules
            .filter(|rule| rule.len() < 200)
            .map(|rule| rule.split(['"', '\'', ']']).next().unwrap());
        all.extend(rules.map(|rule| format!("ops {rule}\n")));
        let Ok(input) = text.contains("sudo").then(|| Input::read(&bytes, &options)).ok_or(())
        else {
            continue;
        };
        for machine in input.iter().map(Input::machine) {
            all.extend(
                machine.users.iter().flat_map(|it| &it.sudo).map(|rule| format!("ops {rule}\n")),
            );
            let files = machine.files.iter().filter(|it| it.path.starts_with("/etc/sudoers"));
            all.extend(
                files.filter_map(|it| {
                    String::from_utf8(it.content.bytes(1 << 20).ok()?.into()).ok()
                }),
            );
        }
    }
    all
}

/// Copies with one or two characters dropped, added, replaced or swapped.
fn mutants(texts: &[String]) -> BTreeSet<String> {
    let mut state = 0x2545_F491_4F6C_DD1D_u64;
    let mut below = |limit: usize| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 33) as usize % limit
    };
    let signs = Vec::from_iter(" \t\n,:=()!#%+\\\"/*-_@>aA1é".chars());
    let mutant = |index: usize| {
        let mut text = Vec::from_iter(texts[index % texts.len()].chars());
        for _ in 0..=below(2) {
            let (at, sign) = (below(text.len() - 1), signs[below(signs.len())]);
            match below(4) {
                0 => drop(text.remove(at)),
                1 => text.insert(at, sign),
                2 => text[at] = sign,
                _ => text.swap(at, at + 1),
            }
        }
        String::from_iter(text)
    };
    (0..MUTANTS).map(mutant).collect()
}

/// For each text whether visudo takes it, and what it says.
fn visudo(texts: &[String], suite: &str) -> Vec<(bool, String)> {
    let folder = tempfile::tempdir().unwrap();
    for (index, text) in texts.iter().enumerate() {
        fs::write(folder.path().join(format!("{index:06}")), text).unwrap();
    }
    let script = r#"for file in *; do visudo -c -f "$file" 2>&1; printf '\0%s\0' $?; done"#;
    let said = rig::run(folder.path(), script, &[("RIG_SUITE", suite)]);
    let parts = Vec::from_iter(said.split('\0'));
    let verdicts = Vec::from_iter(parts.chunks_exact(2).map(|it| (it[1] == "0", it[0].to_owned())));
    assert_eq!(verdicts.len(), texts.len());
    verdicts
}

#[test]
#[ignore = "needs the rig and the corpus"]
fn visudo_agrees() {
    let corpus = of_corpus();
    let right =
        Vec::from_iter(RIGHT.iter().map(|it| format!("{it}\n")).chain(corpus.iter().cloned()));
    let written = RIGHT.iter().copied().chain(WRONG.iter().map(|it| it.0)).map(String::from);
    let exact = Vec::from_iter(written.chain(corpus.iter().cloned()));
    let texts = Vec::from_iter(exact.iter().cloned().chain(mutants(&right)));
    let (old, new) = std::thread::scope(|scope| {
        let old = scope.spawn(|| visudo(&texts, "bookworm"));
        let new = visudo(&texts, "forky");
        (old.join().unwrap(), new)
    });
    let (mut counts, mut wrong) = (BTreeMap::<&str, usize>::new(), Vec::new());
    for (index, (text, (old, new))) in texts.iter().zip(old.iter().zip(&new)).enumerate() {
        let found = findings(&in_file(text), "");
        let kind = match (found.is_empty(), old.0 || new.0) {
            (true, true) => Some("both take it"),
            (false, false) => Some("both refuse it"),
            (false, true)
                if new.1.contains("Cmnd_Alias \"")
                    && found[0].help.as_ref().unwrap().contains("`NOPASSWD:`") =>
            {
                Some("visudo only warns of `NOPASSWD` as an undefined alias, which allows nothing")
            }
            (false, true) if text.ends_with("\n\\") => {
                Some("visudo says nothing of a lone backslash at the end")
            }
            (false, true) => (text.matches('"').count() % 2 == 1 && text.ends_with("\\\n"))
                .then_some("visudo says nothing of an open quote that is continued to the end"),
            (true, false) if index < exact.len() => None,
            (true, false) => {
                MISSES.iter().find(|(part, _)| new.1.contains(part)).map(|(_, why)| *why)
            }
        };
        match kind {
            Some(kind) => *counts.entry(kind).or_default() += 1,
            None => {
                wrong.push(format!("{text:?}\n  we: {found}\n  visudo: {:?}", new.1.lines().next()))
            }
        }
    }
    println!("{} texts, {} of the corpus: {counts:#?}", texts.len(), corpus.len());
    assert!(wrong.is_empty(), "{} disagreements:\n{}", wrong.len(), wrong.join("\n"));
}
