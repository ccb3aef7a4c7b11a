//! What replaces a node, and what does not.

use std::collections::HashSet;
use std::fs;

use bootstrap_convert::ignition::Version;
use bootstrap_convert::model::Machine;
use bootstrap_convert::{
    Engine, Fingerprint, Input, Os, Pack, Platform, ReadOptions, Target, fingerprint, render,
};

use crate::machine;

fn on_aws() -> Target {
    Target::for_os(Os::FLATCAR).platform(Platform::AWS)
}

/// A change to one of these replaces the nodes of whoever upgrades. Never edit them to make the test pass.
#[test]
fn the_fingerprints_of_stored_machines_never_change() {
    let mut seen = Vec::new();
    for entry in fs::read_dir(testkit::repository("tests/stored/v1")).unwrap() {
        let path = entry.unwrap().path();
        let machine = Machine::from_yaml(&fs::read_to_string(&path).unwrap()).unwrap().value;
        seen.push(format!(
            "{} {}\n",
            fingerprint(&machine, &on_aws()),
            path.file_name().unwrap().display()
        ));
    }
    seen.sort_by_key(|line| line[33..].to_owned());
    let stored = fs::read_to_string(testkit::repository("tests/stored/fingerprints.txt")).unwrap();
    assert_eq!(seen.concat(), stored);
}

#[test]
fn spelling_and_packing_do_not_count() {
    let one = machine("files: [{path: /a, content: a}, {path: /b, content: b}]\nhostname: web");
    let other = machine(
        "hostname: web\nfiles: [{path: /b, content: Yg==, encoding: base64, mode: '0644'}, {path: /a, content: a, owner: root}]",
    );
    let expected = fingerprint(&one, &on_aws());
    assert_eq!(fingerprint(&other, &on_aws()), expected);
    for target in
        [on_aws().pack(Pack::Always), on_aws().spec(Version::V3_3), on_aws().kept_elsewhere()]
    {
        assert_eq!(fingerprint(&one, &target), expected);
    }
}

#[test]
fn whatever_changes_the_node_counts() {
    let machines = [
        "",
        "hostname: a",
        "files: [{path: /a, content: a}]",
        "files: [{path: /a, content: b}]",
        "files: [{path: /a, content: a, mode: '0600'}]",
        "commands: [{name: a, script: a}, {name: b, script: b}]",
        "commands: [{name: b, script: b}, {name: a, script: a}]",
        "users: [{name: a, passwordHash: $6$a$b}]",
        "users: [{name: a, passwordHash: $6$a$c}]",
        "files: [{path: /a/x, owner: daemon, method: plain}, {path: /a/y, method: plain}]",
        "files: [{path: /a/y, method: plain}, {path: /a/x, owner: daemon, method: plain}]",
        "native: {cloudConfig: {groups: {a: [], b: []}}}",
        "native: {cloudConfig: {groups: {b: [], a: []}}}",
        "native: {cloudConfig: {final_message: 1}}",
        "native: {cloudConfig: {final_message: '1'}}",
        "native: {jinjaConfig: {final_message: '1'}}",
    ];
    let custom = |facts| {
        Target::for_os(
            Os::from_yaml(&format!("{{name: own, base: flatcar, {facts}}}")).unwrap().value,
        )
    };
    let targets = [
        on_aws(),
        on_aws().platform(Platform::GCP),
        Target::for_os(Os::FLATCAR),
        Target::for_os(Os::DEBIAN),
        Target::for_os(Os::DEBIAN).bootstrap_data(),
        Target::new(Engine::Ignition).os(Os::DEBIAN),
        Target::new(Engine::Ignition),
        custom("groups: [a]"),
        custom("groups: [b]"),
    ];
    let each = |body| targets.iter().map(move |target| fingerprint(&machine(body), target));
    assert_eq!(
        HashSet::<_>::from_iter(machines.into_iter().flat_map(each)).len(),
        machines.len() * targets.len()
    );
}

#[test]
fn output_that_is_read_back_has_the_fingerprint_of_its_machine() {
    let node = machine("kernelModules: [overlay]\ncommands: [{name: join, script: join}]");
    for os in [Os::FLATCAR, Os::UBUNTU] {
        let target = Target::for_os(os);
        let output = render(&node, &target).unwrap().value;
        let read = Input::read(output.as_bytes(), &ReadOptions::new()).unwrap();
        assert_eq!(read.fingerprint(&Target::new(target.engine)), fingerprint(&node, &target));
    }
}

#[test]
fn it_is_stored_as_text_that_fits_a_label() {
    let value = fingerprint(&Machine::new(), &on_aws());
    let stored = serde_json::to_string(&value).unwrap();
    assert_eq!((stored.len(), &stored), (34, &format!("\"{value}\"")));
    assert_eq!(serde_json::from_str::<Fingerprint>(&stored).unwrap(), value);
    for text in ["", "abc", &format!("+{}", "0".repeat(31))] {
        assert!(text.parse::<Fingerprint>().is_err());
    }
}
