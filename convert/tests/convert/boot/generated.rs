use serde_json::json;

use super::{Booted, node};
use crate::decode::{expected_files, sha256};
use crate::generate;

fn boot_the_same(range: std::ops::Range<usize>) {
    for machine in &generate::machines(range.end)[range] {
        println!("{}", machine.to_yaml());
        let booted = Booted::new(machine, 1, &[("RIG_RECORD", "/run/generated")]);
        // A command's own unit waits for different things under each engine.
        booted.assert_same(&["file:/etc/systemd/system/*-runner.service*"]);
        for (path, file) in expected_files(machine) {
            booted.expect(&format!("file:{path}"), json!({"sha256": sha256(&file.bytes)}));
            booted.expect(
                &format!("file:{path}"),
                node(&format!("f {:04o} {}:{}", file.mode, file.user, file.group)),
            );
        }
        for command in &machine.commands {
            let text = command.environment.get("VALUE").map_or("", |value| value.as_str());
            booted.expect(
                &format!("file:/var/tmp/{}", command.name),
                json!({"sha256": sha256(text.as_bytes())}),
            );
        }
    }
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
