//! An input against what it renders as.

use std::fs;

use bootstrap_convert::kubeadm::Role;
use bootstrap_convert::model::Revealed;
use bootstrap_convert::{
    Engine, Input, Os, Pack, Platform, ReadOptions, Source, Target, diff, inspect,
};
use proptest::prelude::*;
use testkit::{corpus, repository};

use super::{cloud_config, difference, model};
use crate::{ENGINES, for_debian, generate, kubeadm};

/// How many targets take the input, and each difference from their outputs, whether or not the target is named.
fn against_outputs(
    name: &str,
    bytes: &[u8],
    options: &ReadOptions,
    targets: &[Target],
) -> (usize, String) {
    let Ok(input) = Input::read(bytes, options) else { return Default::default() };
    let (source, mut count, mut faults) = (Source::new(name, bytes), 0, String::new());
    for target in targets {
        let Ok(output) = input.render(target) else { continue };
        let output = Source::new("output", output.value.as_bytes());
        for (before, after, named) in [(&source, &output, Some(target)), (&output, &source, None)] {
            let found = diff(before, after, options, named).map(|it| it.value.to_string());
            let found = found.unwrap_or_else(|refusal| refusal.to_string());
            if !found.is_empty() {
                let os = target.os.as_ref().map(|os| &os.name);
                faults += &format!("{name} for {os:?}, named: {}\n{found}", named.is_some());
            }
        }
        count += 1;
    }
    (count, faults)
}

fn on_aws(systems: &[Os]) -> Vec<Target> {
    systems
        .iter()
        .map(|os| Target::for_os(os.clone()).platform(Platform::AWS).kept_elsewhere())
        .map(|target| target.policy(crate::for_any_image()))
        .collect()
}

#[test]
fn no_example_differs_from_its_outputs() {
    let mut targets = on_aws(&[Os::FEDORA_COREOS, Os::UBUNTU]);
    targets.extend(
        [Os::FLATCAR, Os::RHEL]
            .map(|os| Target::for_os(os).platform(Platform::AZURE).pack(Pack::Always)),
    );
    for name in [
        "examples/web.yaml",
        "examples/kubelet.yaml",
        "examples/layers/base.yaml",
        "convert/tests/convert/boot/machines/imported.mime",
        "tests/rig/examples/basic.ign",
        "tests/cases/butane-file-on-new-mount.bu",
    ] {
        let bytes = fs::read(repository(name)).unwrap();
        let (count, faults) = against_outputs(name, &bytes, &ReadOptions::new(), &targets);
        assert!(count >= 2 && faults.is_empty(), "{name}: {count} outputs\n{faults}");
    }
}

#[test]
fn a_kubeadm_config_does_not_differ_from_its_outputs() {
    let text = fs::read(repository("tests/cases/kubeadm-metadata-node-name.yaml")).unwrap();
    let targets = on_aws(&[Os::FLATCAR, Os::UBUNTU]);
    assert_eq!(against_outputs("node", &text, &for_a_worker(), &targets), (2, String::new()));
}

fn for_a_worker() -> ReadOptions {
    let mut options = kubeadm::options(Role::Worker, "1.34.0");
    options.ca_cert_hashes.push(format!("sha256:{}", "0".repeat(64)).parse().unwrap());
    ReadOptions::new().kubeadm(options)
}

#[test]
fn an_edit_of_the_source_is_all_that_differs_from_the_old_output() {
    let source = fs::read_to_string(repository("examples/web.yaml")).unwrap();
    let edited = source.replace("User=web", "User=ops");
    for os in [Os::FLATCAR, Os::UBUNTU] {
        let input = Input::read(source.as_bytes(), &ReadOptions::new()).unwrap();
        let found =
            difference(input.render(&Target::for_os(os)).unwrap().value.as_bytes(), &edited);
        assert_eq!(found.changes().len(), 1, "{found}");
        assert!(found.with_content().to_string().contains("\n-User=web\n+User=ops\n"), "{found}");
    }
}

#[test]
fn output_that_depends_on_its_system_names_it() {
    let keys = format!("defaultUser: {{sshAuthorizedKeys: [{}]}}", crate::KEY);
    let bodies = ["groups: [{name: docker}]", "users: [{name: core, groups: [sudo]}]", &keys];
    let cases = bodies.map(|body| (Os::FLATCAR, body));
    for (os, body) in cases.into_iter().chain([(Os::RHEL, "groups: [{name: wheel}]")]) {
        let output =
            bootstrap_convert::render(&crate::machine(body), &Target::for_os(os)).unwrap().value;
        assert_eq!(super::difference(model(body), output.as_bytes()).to_string(), "", "{body}");
    }
}

#[test]
fn no_system_is_guessed_for_user_data_without_a_receipt() {
    let (source, output) =
        (model("groups: [{name: docker}]"), r#"{"ignition": {"version": "3.0.0"}}"#);
    let compare = |target: Option<Target>| {
        let (source, output) = (Source::new("a", &source), Source::new("b", output));
        diff(&source, &output, &ReadOptions::new(), target.as_ref()).unwrap().value.to_string()
    };
    assert_eq!(compare(None), "removed groups[docker]\n");
    assert_eq!(compare(Some(Target::for_os(Os::FLATCAR))), "");
    assert_eq!(compare(Some(Target::new(Engine::Ignition).os(Os::DEBIAN))), compare(None));
}

#[test]
fn what_was_skipped_differs_unless_it_is_skipped_again() {
    let source = cloud_config("packages: [jq]\nwrite_files: [{path: /etc/a}]");
    let options = ReadOptions::new().skip("packages");
    let input = Input::read(source.as_bytes(), &options).unwrap();
    let output = input.render(&Target::for_os(Os::FLATCAR)).unwrap().value;
    let found = difference(&source, output.as_bytes());
    assert_eq!(found.to_string(), "removed packages.install[jq]\n");
    let sides = (Source::new("a", &source), Source::new("b", output.as_bytes()));
    assert!(diff(&sides.0, &sides.1, &options, None).unwrap().value.is_empty());
}

proptest! {
    #![proptest_config(testkit::seeded(24))]

    #[test]
    fn no_generated_machine_differs_from_its_outputs(Revealed(machine) in generate::machine().prop_map(Revealed)) {
        for (engine, _) in ENGINES {
            let found = difference(machine.to_yaml(), for_debian(&machine, engine));
            prop_assert!(found.is_empty(), "{}: {}", engine, found);
        }
    }
}

#[test]
#[ignore = "needs the corpus"]
fn no_file_of_the_corpus_differs_from_its_outputs() {
    let targets = on_aws(&[Os::FLATCAR, Os::UBUNTU]);
    for (folder, suffix, options, at_least) in [
        ("cloud-config", ".yaml", ReadOptions::new(), 200),
        ("cloud-config/jinja", ".yaml", ReadOptions::new(), 5),
        ("kops", ".mime", ReadOptions::new(), 8),
        ("butane", ".bu", ReadOptions::new(), 250),
        ("ignition/valid", ".ign", ReadOptions::new(), 160),
        ("kubeadm", "-default.yaml", for_a_worker(), 10),
    ] {
        let (mut total, mut faults) = (0, String::new());
        for name in corpus::files(folder, suffix) {
            let bytes = corpus::bytes(&name);
            let (count, more) = against_outputs(&name, &bytes, &options, &targets);
            (total, faults) = (total + count, faults + &more);
            let report =
                inspect(&[Source::new("a", &bytes)], &options, None).map(|it| it.value.to_string());
            assert!(report.is_ok() || count == 0, "{name}");
        }
        println!("{folder}: {total} outputs");
        assert!(total >= at_least && faults.is_empty(), "{folder}: {total} outputs\n{faults}");
    }
}
