use std::ops::Range;
use std::panic::catch_unwind;

use bootstrap_convert::model::Machine;
use serde_json::json;
use testkit::rig;

use super::first_boot::USERS_WITHOUT_PAM;
use super::{Booted, node};
use crate::decode::{expected_files, sha256};
use crate::generate;

/// What the engines need not have alike.
const MEANS: [&str; 5] = [
    // A command's own unit waits for different things under each.
    "file:/etc/systemd/system/*-runner.service*",
    // It has nothing to do where the setup script has written the machine's ID.
    "unit:systemd-machine-id-commit.service",
    "unit:run-user-*",
    // systemd never runs the SysV script of a masked unit.
    "file:/etc/rc?.d/???ssh",
    // An empty slice stays behind an instance whose start was called off.
    "unit:system-*.slice",
];

/// Bookworm's systemd applies no preset if an alias names a unit that is not there, so its image gets those units.
fn image_for(machine: &Machine) -> String {
    let aliases =
        machine.links.iter().filter(|it| it.path.starts_with("/etc/systemd/system/linked-"));
    let units = aliases.filter(|_| rig::is_suite("bookworm")).map(|alias| {
        let path = format!("'/usr/lib/systemd/system/{}'", alias.target);
        format!("[ -e {path} ] || printf '[Service]\\nExecStart=/bin/true\\n' >{path}\n")
    });
    units.chain([USERS_WITHOUT_PAM.into()]).collect()
}

fn assert_boots_the_same(machine: &Machine) {
    let image = image_for(machine);
    let settings = [("RIG_RECORD", "/run/generated"), ("RIG_IMAGE", &image)];
    let booted = Booted::new(machine, 1, &settings);
    booted.assert_same(&MEANS);
    // The rig does not record the machine's id.
    for (path, file) in expected_files(machine).iter().filter(|it| it.0 != "/etc/machine-id") {
        booted.expect(&format!("file:{path}"), json!({"sha256": sha256(&file.bytes)}));
        booted.expect(
            &format!("file:{path}"),
            node(&format!("f {:04o} {}:{}", file.mode, file.user, file.group)),
        );
    }
    for command in &machine.commands {
        let text: String = command.environment.values().map(|value| value.as_str()).collect();
        booted.expect(
            &format!("file:/var/tmp/{}", command.name),
            json!({"sha256": sha256(text.as_bytes())}),
        );
    }
}

/// Boots each of these machines that is not refused, and prints each that fails.
fn boot_the_same(numbers: Range<usize>) {
    let machines = generate::sample(generate::for_the_rig(), numbers.end);
    let (mut refused, mut failed) = (Vec::new(), Vec::new());
    for (number, machine) in machines.iter().enumerate().skip(numbers.start) {
        if let Some(reason) = generate::refusal(machine) {
            println!("machine {number} is refused: {reason}");
            refused.push(number);
        } else if catch_unwind(|| assert_boots_the_same(machine)).is_err() {
            println!("machine {number} failed:\n{}", machine.to_yaml());
            failed.push(number);
        }
    }
    println!("of the machines {numbers:?}, {} were refused: {refused:?}", refused.len());
    assert!(failed.is_empty(), "these machines failed: {failed:?}");
}

#[test]
fn few_generated_machines_are_refused() {
    let machines = generate::sample(generate::for_the_rig(), 100);
    let refusals: Vec<_> = machines.iter().filter_map(generate::refusal).collect();
    assert!(refusals.len() <= 15, "{refusals:#?}");
}

#[test]
#[ignore = "needs the rig"]
fn ten_generated_machines_boot_the_same() {
    boot_the_same(0..10);
}

#[test]
#[ignore = "needs the rig"]
fn ten_more_generated_machines_boot_the_same() {
    boot_the_same(10..20);
}

/// `FIRSTBOOT_MACHINES=40..60` chooses others, or fewer.
#[test]
#[ignore = "needs the rig"]
fn slow_a_hundred_generated_machines_boot_the_same() {
    let chosen = std::env::var("FIRSTBOOT_MACHINES").unwrap_or("0..100".into());
    let (start, end) = chosen.split_once("..").unwrap();
    boot_the_same(start.parse().unwrap()..end.parse().unwrap());
}
