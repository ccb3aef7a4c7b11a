//! Each process and each thread seeds its hash maps anew, so an order that leaks from one shows here.

use std::process::Command;

use bootstrap_convert::{Input, Pack, Platform, ReadOptions, render};

use super::targets;
use crate::decode::sha256;
use crate::generate;
use crate::kubeadm::options;

const CHILD: &str = "FIRSTBOOT_PRINT_DIGEST";

/// A digest of each output for `tests/cases`, or of its refusal.
fn digests_of_cases() -> Vec<String> {
    let mut paths: Vec<_> = testkit::repository("tests/cases")
        .read_dir()
        .unwrap()
        .map(|it| it.unwrap().path())
        .collect();
    paths.retain(|it| {
        ["yaml", "bu", "ign", "mime"].iter().any(|end| it.extension() == Some(end.as_ref()))
    });
    paths.sort();
    let options =
        ReadOptions::new().kubeadm(options(bootstrap_convert::kubeadm::Role::None, "v1.34.0"));
    let mut digests = Vec::new();
    for path in paths {
        let bytes = std::fs::read(&path).unwrap();
        let input = Input::read(&bytes, &options);
        for target in targets() {
            let target = target.platform(Platform::AWS).pack(Pack::Always);
            let output = input.as_ref().map_err(Clone::clone).and_then(|it| it.render(&target));
            let bytes = output.map_or_else(|it| it.to_string().into(), |it| it.value.into_bytes());
            digests.push(sha256(&bytes));
        }
    }
    digests
}

fn digest_of_all() -> String {
    let mut all = digests_of_cases().concat();
    for machine in generate::sample(generate::any_machine(), 40) {
        all += &machine.to_yaml();
        for target in targets() {
            let output = render(&machine, &target.platform(Platform::AWS));
            all += &output.map_or_else(|it| it.to_string(), |it| sha256(it.value.as_bytes()));
        }
    }
    sha256(all.as_bytes())
}

#[test]
fn every_thread_and_process_gives_the_same_bytes_and_findings() {
    let digest = digest_of_all();
    if std::env::var_os(CHILD).is_some() {
        return println!("{digest}");
    }
    let this_test = std::thread::current().name().unwrap().to_owned();
    let mut child = Command::new(std::env::current_exe().unwrap());
    let child =
        child.args([&this_test, "--exact", "--nocapture"]).env(CHILD, "1").output().unwrap();
    assert!(String::from_utf8_lossy(&child.stdout).contains(&digest), "{child:?}");
    for thread in [(); 2].map(|()| std::thread::spawn(digest_of_all)) {
        assert_eq!(thread.join().unwrap(), digest);
    }
}
