//! One boot, in which each mistake fails and its mended twin works.

use std::collections::BTreeSet;

use testkit::rig;

#[test]
#[ignore = "needs the rig"]
fn what_is_reported_fails_and_its_twin_works() {
    let text = include_str!("twins.yaml");
    let found = crate::findings(text, "debian");
    let reported = BTreeSet::from_iter(found.iter().map(|it| it.position.unwrap().line));
    // A comment would change a script's first line, so the mark stands in the line before.
    let wrong =
        text.lines().zip(2..).filter(|(line, _)| line.ends_with("# The next line is wrong."));
    assert_eq!(reported, wrong.map(|(_, number)| number).collect(), "{found}");

    // The engine gets the text as it is written.
    let booted = rig::boot(rig::Engine::CloudInit, text.as_bytes(), 1, &[]);
    let results = booted.fact(1, "file:/var/results")["text"].as_str().unwrap().to_owned();
    let expected =
        ["early", "mode", "first-line", "arguments", "path", "user", "order", "program", "sshd"];
    assert_eq!(Vec::from_iter(results.lines()), expected.map(|it| format!("{it} good")));
}
