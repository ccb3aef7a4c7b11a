//! Our own output as input.

use std::fs;

use bootstrap_convert::ignition::{Config, Source};
use bootstrap_convert::model::Machine;
use bootstrap_convert::{
    Engine, Input, Os, Pack, Platform, ReadOptions, Target, UserData, canonical_for, render,
};
use testkit::repository;

use super::meaning::{cloud_config, of_ignition};
use super::{convert, on_aws, read, refusals};
use crate::{generate, machine};

/// Every system and none, with each of its engines, on every platform and on none.
fn targets() -> Vec<Target> {
    let mut targets = Vec::new();
    for platform in [None].into_iter().chain(Platform::ALL.iter().map(Some)) {
        for engine in [Engine::Ignition, Engine::CloudInit] {
            let systems = Os::ALL.iter().filter(|os| os.has_engine(engine)).map(Some);
            for os in systems.chain([None]) {
                let mut target = Target::new(engine);
                (target.os, target.platform) = (os.cloned(), platform.cloned());
                targets.push(target.kept_elsewhere());
            }
        }
    }
    targets
}

fn read_back(user_data: &UserData) -> Machine {
    Input::read(user_data.as_bytes(), &ReadOptions::new()).unwrap().into_machine()
}

/// Nothing if the target refuses the machine, and otherwise what is wrong with reading it back.
pub(super) fn round_trip(machine: &Machine, target: &Target) -> Option<Result<(), String>> {
    let output = render(machine, target).ok()?.value;
    let (os, platform) = (target.os.as_ref(), target.platform.as_ref());
    let names = (target.engine, os.map(|it| &it.name), platform.map(|it| &it.name), target.pack);
    let back = match Input::read(output.as_bytes(), &ReadOptions::new()) {
        Ok(input) if input.warnings().iter().any(|it| it.code.ends_with("-receipt")) => {
            return Some(Err(format!("for {names:?}: {}", input.warnings())));
        }
        Ok(input) => input.into_machine(),
        Err(findings) => return Some(Err(format!("for {names:?}, it is refused: {findings}"))),
    };
    // A receipt gives the very machine, so the oracle needs no renderer unless something was carried over.
    let plain = render(machine, &target.clone().pack(Pack::Never).kept_elsewhere()).ok()?.value;
    let native = &machine.native;
    let is_exact = super::receipt::has_receipt(plain.as_bytes())
        && match target.engine {
            Engine::CloudInit => native.ignition.is_empty(),
            Engine::Ignition => {
                native.cloud_config.is_empty()
                    && native.jinja_config.is_empty()
                    && native.parts.is_empty()
                    && !machine.files.iter().any(|file| file.path.starts_with("/home/ubuntu/"))
            }
        };
    let form = |it: &Machine| if is_exact { it.canonical() } else { canonical_for(it, target) };
    let [before, after] = [machine, &back].map(|it| form(it).to_yaml());
    let same = before.lines().zip(after.lines()).take_while(|(a, b)| a == b).count();
    let excerpt = |text: &str| Vec::from_iter(text.lines().skip(same).take(4)).join("\n");
    let (lost, found) = (excerpt(&before), excerpt(&after));
    Some(if before == after {
        Ok(())
    } else {
        Err(format!("for {names:?}, exact: {is_exact}\n{lost}\nbecame\n{found}"))
    })
}

/// About a quarter of the machine's keys, since small output often has no helper to know it by.
fn thinned(machine: &Machine, number: usize) -> Machine {
    let mut keys = serde_json::to_value(machine).unwrap();
    let mut bits = (number as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    keys.as_object_mut().unwrap().retain(|_, _| {
        bits = bits.rotate_left(2);
        bits.is_multiple_of(4)
    });
    let mut machine: Machine = serde_json::from_value(keys).unwrap();
    // Without helpers around them, scripts are read as commands.
    machine.native.parts.clear();
    machine
}

fn assert_generated_machines_read_back(count: usize) {
    let (targets, mut rendered, mut failures) = (targets(), 0, Vec::new());
    for (number, whole) in generate::sample(generate::any_machine(), count).iter().enumerate() {
        let machine = &if number % 2 == 0 { whole.clone() } else { thinned(whole, number) };
        for target in [3 * number, 7 * number + 5].map(|it| &targets[it % targets.len()]) {
            let pack = if number % 5 == 0 { Pack::Always } else { Pack::Never };
            let Some(outcome) = round_trip(machine, &target.clone().pack(pack)) else { continue };
            rendered += 1;
            failures.extend(outcome.err().map(|why| format!("{why}\nin\n{}", machine.to_yaml())));
        }
    }
    failures.sort_by_key(String::len);
    assert!(
        failures.is_empty(),
        "{} of {rendered}:\n{}",
        failures.len(),
        failures.join("\n=====\n")
    );
    assert!(rendered > count / 2, "only {rendered} were rendered");
}

#[test]
fn generated_machines_read_back() {
    assert_generated_machines_read_back(200);
}

#[test]
#[ignore = "slow: takes minutes"]
fn slow_many_generated_machines_read_back() {
    assert_generated_machines_read_back(5_000);
}

#[test]
fn the_examples_the_workloads_and_the_booted_machines_read_back() {
    let booted = fs::read_dir(repository("convert/tests/convert/boot/machines")).unwrap();
    let others = ["small", "node"].iter().flat_map(|name| {
        ["bu", "ign", "cloud-config.yaml"].map(|kind| format!("benches/workloads/{name}.{kind}"))
    });
    let others = others.chain(["examples/web.yaml".into()]).map(|path| repository(&path));
    let mut failures = Vec::new();
    // The guard that cloud-init's own disk keys get is one more of those keys, and reads back as that.
    let booted = booted
        .map(|entry| entry.unwrap().path())
        .filter(|it| !it.ends_with("disks.cloud-config.yaml"));
    for path in booted.filter(|path| path.extension().is_none_or(|it| it != "sh")).chain(others) {
        let machine = read(&fs::read_to_string(&path).unwrap());
        let on_aws = targets()
            .into_iter()
            .filter(|it| it.platform.as_ref().is_some_and(|it| it.name == "aws"));
        let outcomes: Vec<_> = on_aws.filter_map(|target| round_trip(&machine, &target)).collect();
        assert!(outcomes.len() > 1, "{path:?} is refused");
        failures.extend(
            outcomes.into_iter().filter_map(Result::err).map(|it| format!("{path:?} {it}")),
        );
    }
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}

pub(crate) const SAMPLE: &str = "
hostname: a.example.net
timezone: Europe/Paris
sshPasswordLogin: false
ntp: {servers: [time.example.net]}
filesystems: [{device: /dev/vdb, format: xfs, label: data}]
mounts: [{device: LABEL=data, path: /var/data}]
swap: [{device: /var/swap, sizeMiB: 64}]
users: [{name: ops, groups: [crew], sudo: ['ALL=(ALL) ALL'], inactive: true}]
directories: [{path: /var/drop, mode: '1777'}]
files:
  - {path: /run/token, content: secret, owner: ops, mode: '0600'}
  - {path: /etc/id, content: 'is @ID@', metadata: {'@ID@': providerId}}
links: [{path: /etc/b, target: a}]
commands:
  - {name: first, script: echo one, user: ops, environment: {A: '\"$b'}}
  - {name: second, script: echo two, run: everyBoot, onFailure: continue, after: [multi-user.target]}
";

pub(super) fn sample_for(os: Os) -> String {
    String::from_utf8(render(&machine(SAMPLE), &on_aws(os)).unwrap().value.into_bytes()).unwrap()
}

#[test]
fn output_for_one_engine_converts_to_the_other() {
    for (from, to) in [(Os::FLATCAR, Os::UBUNTU), (Os::AMAZON_LINUX, Os::FEDORA_COREOS)] {
        let back = read(&sample_for(from));
        assert_eq!(back.native, Default::default());
        let converted = read_back(&render(&back, &on_aws(to)).unwrap().value);
        assert_eq!(converted.canonical().to_yaml(), machine(SAMPLE).canonical().to_yaml());
    }
}

#[test]
fn cloud_config_that_went_back_to_cloud_init_reads_back() {
    for entry in [
        "/etc/sysctl.conf, append: true",
        "/etc/a, append: true",
        "/home/b/c/d, owner: b, defer: true",
    ] {
        let machine = read(&format!(
            "#cloud-config\nusers: [b]\nwrite_files: [{{path: {entry}, content: a}}]"
        ));
        assert_eq!(round_trip(&machine, &on_aws(Os::UBUNTU)), Some(Ok(())), "{entry}");
    }
}

#[test]
fn packed_output_reads_back() {
    for os in [Os::FLATCAR, Os::UBUNTU] {
        // The second takes only text, so cloud-init gets MIME.
        for platform in [Platform::AWS, Platform::HETZNER] {
            let target = Target::for_os(os.clone()).platform(platform).pack(Pack::Always);
            assert_eq!(round_trip(&machine(SAMPLE), &target), Some(Ok(())));
        }
    }
}

#[test]
fn an_edited_helper_stays_as_it_is_and_is_refused_for_the_other_engine() {
    let in_unit = ("Description=firstboot command first", "Description=mine");
    for (from, to, edits) in [
        (Os::FLATCAR, Os::UBUNTU, &[in_unit][..]),
        (Os::UBUNTU, Os::FLATCAR, &[in_unit, ("    set -e\n", "    set -eu\n")]),
    ] {
        for (old, new) in edits {
            let edited = sample_for(from.clone()).replace(old, new);
            let mark = new.trim();
            assert!(read(&edited).commands.is_empty(), "{mark}");
            let same =
                super::convert_with(&edited, &ReadOptions::new(), &on_aws(from.clone())).unwrap();
            assert!(same.value.contains(mark), "{mark}");
            assert_eq!(same.warnings[0].code, "invalid-receipt", "{mark}");
            let refusal = convert(&edited, to.clone()).unwrap_err().to_string();
            assert!(refusal.contains("helper for the other engine"), "{refusal}");
        }
    }
}

#[test]
fn an_edited_script_in_an_ignition_config_stays_as_it_is() {
    let mut config = Config::parse(&sample_for(Os::FLATCAR)).unwrap().value;
    let mut files = config.storage.files.iter_mut();
    let setup = files.find(|file| file.path.ends_with("/setup.sh")).unwrap();
    let script = setup.contents.source.as_ref().unwrap().inline_bytes().unwrap();
    setup.contents = Source::from_bytes(&[&script[..], b"touch /etc/mine\n"].concat()).into();
    let edited = config.to_json();
    config.storage.files.retain(|file| !file.path.ends_with("/receipt"));
    let returned = convert(&edited, Os::FLATCAR).unwrap().value;
    assert_eq!(of_ignition(&returned), of_ignition(&config.to_json()));
    let refusal = convert(&edited, Os::UBUNTU).unwrap_err().to_string();
    assert!(refusal.contains("helper for the other engine"), "{refusal}");
}

#[test]
#[ignore = "slow: takes minutes"]
fn slow_no_line_that_is_taken_from_the_output_comes_back() {
    // With a reference, each platform would be tried too.
    let mut machine = machine(SAMPLE);
    machine.files.retain(|file| file.metadata.is_empty());
    let text = String::from_utf8(crate::for_debian(&machine, Engine::CloudInit)).unwrap();
    let mut read = 0;
    for gone in 1..text.lines().count() {
        let lines = text.split_inclusive('\n').enumerate().filter(|(at, _)| *at != gone);
        let edited: String = lines.map(|(_, line)| line).collect();
        let Ok(output) = convert(&edited, Os::DEBIAN) else {
            continue;
        };
        read += 1;
        assert!(
            cloud_config(output.value.as_bytes()) == cloud_config(edited.as_bytes()),
            "line {gone}"
        );
    }
    assert!(read > text.lines().count() / 2, "only {read} were read");
}

#[test]
fn an_edit_to_a_script_is_read() {
    for (os, old, new) in
        [(Os::UBUNTU, "echo two", "echo three"), (Os::FLATCAR, "echo%20two", "echo%20three")]
    {
        let output = sample_for(os);
        assert_eq!(output.matches(old).count(), 1);
        let edited = output.replace(old, new);
        let input = Input::read(edited.as_bytes(), &ReadOptions::new()).unwrap();
        assert_eq!(input.warnings().to_string(), "");
        assert_eq!(input.machine().commands[1].script.as_str(), "echo three");
    }
}

#[test]
fn a_key_that_was_added_is_kept() {
    let edited = sample_for(Os::UBUNTU) + "final_message: done\n";
    let returned = convert(&edited, Os::UBUNTU).unwrap();
    assert_eq!(returned.warnings[0].code, "invalid-receipt");
    assert!(cloud_config(returned.value.as_bytes()) == cloud_config(edited.as_bytes()));
}

#[test]
fn a_refusal_points_at_the_entry_that_was_rendered() {
    let machine = machine("users: [{name: a}]\nfiles: [{path: /etc/a}, {path: /usr/bin/b}]");
    let output = render(&machine, &Target::for_os(Os::UBUNTU)).unwrap().value.into_bytes();
    let text = String::from_utf8(output).unwrap();
    let line = text.lines().position(|line| line.contains("path: /usr/bin/b")).unwrap() + 1;
    assert_eq!(refusals(&text, Os::FLATCAR), [format!("{line} read-only write_files.1.path")]);
}

#[test]
fn a_removed_users_group_and_a_start_of_zero_read_back() {
    let target = Target::for_os(Os::FEDORA_COREOS);
    for body in [
        "groups: [{name: ann, existing: true}]\nusers: [{name: ann, absent: true}, {name: b, primaryGroup: ann}]",
        "disks: [{device: /dev/sdb, wipe: true, partitions: [{startMiB: 0}]}]",
    ] {
        let machine = read(&format!("firstboot: v1\ncommands: [{{name: a, script: b}}]\n{body}"));
        let output = render(&machine, &target).unwrap().value;
        let back = Input::read(output.as_bytes(), &ReadOptions::new()).unwrap().into_machine();
        assert_eq!(canonical_for(&back, &target), canonical_for(&machine, &target), "{body}");
    }
}
