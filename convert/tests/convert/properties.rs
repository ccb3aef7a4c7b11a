use std::collections::BTreeSet;

use bootstrap_convert::Engine;
use bootstrap_convert::model::{Machine, Revealed};
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::{decode, for_debian, generate};

proptest! {
    #![proptest_config(testkit::seeded(300))]

    #[test]
    fn both_outputs_hold_the_bytes_modes_and_owners_that_were_asked_for(Revealed(machine) in generate::machine().prop_map(Revealed)) {
        let ignition = decode::from_ignition(&for_debian(&machine, Engine::Ignition));
        let cloud_config = decode::from_cloud_config(&for_debian(&machine, Engine::CloudInit));
        for (path, file) in decode::expected_files(&machine) {
            // A file that only asks for a new ID is left out under Ignition.
            if path == "/etc/machine-id" && !ignition.contains_key(&path) && !file.bytes.iter().any(u8::is_ascii_digit) {
                continue;
            }
            prop_assert_eq!(ignition.get(&path), Some(&file), "{} under Ignition", path);
            prop_assert_eq!(cloud_config.get(&path), Some(&file), "{} under cloud-init", path);
        }
    }

    #[test]
    fn a_model_file_reads_back_as_the_same_machine(machine in generate::any_machine().prop_map(Revealed)) {
        prop_assert_eq!(Revealed(Machine::from_yaml(&machine.to_yaml()).unwrap().value), machine);
    }
}

/// The fields are taken from the reader, which lists them when it meets an unknown one.
#[test]
fn generated_machines_pass_the_rules_and_reach_every_field() {
    fn collect(value: &Value, path: String, seen: &mut BTreeSet<String>) {
        for (key, field) in value.as_object().into_iter().flatten() {
            collect(field, format!("{path}/{key}"), seen);
        }
        for item in value.as_array().into_iter().flatten() {
            collect(item, format!("{path}/0"), seen);
        }
        seen.insert(path);
    }
    let mut seen = BTreeSet::new();
    for machine in generate::sample(generate::any_machine(), 600) {
        assert!(!machine.validate().has_errors());
        collect(&json!(machine), String::new(), &mut seen);
    }
    let mut fields = 0;
    for path in &seen {
        let probe = path.rsplit('/').fold(json!({"?": 0}), |inner, step| match step {
            "" => inner,
            "0" => json!([inner]),
            key => json!({key: inner}),
        });
        let refusal = serde_json::from_value::<Machine>(probe).err().map(|it| it.to_string());
        let known = refusal.as_ref().and_then(|it| it.strip_prefix("unknown field `?`"));
        for field in known.unwrap_or_default().split('`').skip(1).step_by(2) {
            assert!(seen.contains(&format!("{path}/{field}")), "{path}/{field} is never set");
            fields += 1;
        }
    }
    assert!(fields > 120, "only {fields} fields were found");
}

#[test]
#[ignore = "needs the rig"]
fn the_engines_accept_both_outputs() {
    let machines = generate::machines(300).into_iter().map(|machine| (machine.to_yaml(), machine));
    crate::assert_engines_accept(&machines.collect::<Vec<_>>());
}

#[cfg(feature = "arbitrary")]
proptest! {
    #[test]
    fn the_empty_machine_renders_for_every_generated_target(bytes in any::<[u8; 16]>()) {
        let target: bootstrap_convert::Target = arbitrary::Unstructured::new(&bytes).arbitrary().unwrap();
        let rendered = bootstrap_convert::render(&bootstrap_convert::model::Machine::new(), &target);
        prop_assert!(rendered.is_ok(), "{rendered:?}");
    }
}
