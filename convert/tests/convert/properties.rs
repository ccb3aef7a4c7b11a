use bootstrap_convert::Engine;
use bootstrap_convert::model::Machine;
use proptest::prelude::*;

use crate::{decode, for_debian, generate};

proptest! {
    #![proptest_config(testkit::seeded(300))]

    #[test]
    fn both_outputs_hold_the_bytes_modes_and_owners_that_were_asked_for(machine in generate::machine()) {
        let ignition = decode::from_ignition(&for_debian(&machine, Engine::Ignition));
        let cloud_config = decode::from_cloud_config(&for_debian(&machine, Engine::CloudInit));
        for (path, file) in decode::expected_files(&machine) {
            prop_assert_eq!(ignition.get(&path), Some(&file), "{} under Ignition", path);
            prop_assert_eq!(cloud_config.get(&path), Some(&file), "{} under cloud-init", path);
        }
    }

    #[test]
    fn a_model_file_reads_back_as_the_same_machine(machine in generate::machine()) {
        prop_assert_eq!(Machine::from_yaml(&machine.to_yaml()).unwrap().value, machine);
    }
}

#[test]
#[ignore = "needs the rig"]
fn the_engines_accept_both_outputs() {
    let machines = generate::machines(300).into_iter().map(|machine| (machine.to_yaml(), machine));
    crate::assert_engines_accept(&machines.collect::<Vec<_>>());
}
