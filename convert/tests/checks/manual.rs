//! The manual's examples. Each is a `diff` block under its code's heading, and may name a system after that word.

use std::fs;

use testkit::repository;

use crate::findings;

/// The example as it is before the change, for `-`, or after it, for `+`.
fn side(diff: &str, sign: char) -> String {
    let lines = diff.lines().filter(|line| line.is_empty() || line.starts_with([' ', sign]));
    lines.flat_map(|line| [line.get(1..).unwrap_or_default(), "\n"]).collect()
}

#[test]
fn each_wrong_example_has_its_finding_and_each_right_one_has_none() {
    for page in fs::read_dir(repository("docs/checks")).unwrap() {
        let page = fs::read_to_string(page.unwrap().path()).unwrap();
        for section in page.split("\n## `").skip(1) {
            let (code, rest) = section.split_once('`').unwrap();
            let examples = Vec::from_iter(rest.split("\n```diff").skip(1));
            assert!(!examples.is_empty(), "`{code}` has no example");
            for example in examples {
                let (os, diff) = example.split_once("\n```").unwrap().0.split_once('\n').unwrap();
                let [wrong, right] = ['-', '+'].map(|sign| findings(&side(diff, sign), os.trim()));
                assert!(
                    !wrong.is_empty() && wrong.iter().all(|it| it.code == code),
                    "{diff}\n{wrong}"
                );
                assert!(right.is_empty(), "{diff}\n{right}");
            }
        }
    }
}
