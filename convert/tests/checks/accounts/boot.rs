//! One boot, in which each mistake fails and its mended twin works.

use std::collections::BTreeSet;

use bootstrap_convert::{Input, Os, ReadOptions, Target};
use testkit::rig;

use super::{HASH, KEY};

#[test]
#[ignore = "needs the rig"]
fn what_is_reported_fails_and_its_twin_works() {
    let text = include_str!("twins.yaml").replace("KEY_LINE", KEY).replace("A_HASH", HASH);
    let input = Input::read(text.as_bytes(), &ReadOptions::new()).unwrap();
    let found = input.render(&Target::for_os(Os::DEBIAN)).unwrap().warnings;
    let reported = BTreeSet::from_iter(found.iter().map(|it| it.position.unwrap().line));
    let wrong = text.lines().zip(1..).filter(|(line, _)| line.ends_with("# wrong"));
    assert_eq!(reported, wrong.map(|(_, number)| number).collect(), "{found}");

    // The engine gets the text as it is written.
    let booted = rig::boot(rig::Engine::CloudInit, text.as_bytes(), 1, &[]);
    let results = booted.fact(1, "file:/var/results")["text"].as_str().unwrap().to_owned();
    let expected = [
        "login good",
        "sudo good",
        "password good",
        "tmpfiles good",
        "dropin good",
        "unit good",
        "sshd good",
        "profile good",
        "hostkey good",
        "networkd good",
    ];
    assert_eq!(Vec::from_iter(results.lines()), expected);
}
