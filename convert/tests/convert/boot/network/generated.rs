//! Generated networks, which the real programs load without a boot.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use arbitrary::Unstructured;
use bootstrap_convert::model::{Machine, Network};
use bootstrap_convert::{Delivery, render};
use proptest::prelude::*;
use testkit::network::Manager;
use testkit::rig;

use super::{AMAZON_LINUX, DEBIAN_WITH_IGNITION, FEDORA_COREOS, FLATCAR, RHEL, UBUNTU};
use crate::{decode, generate};

fn put(path: &Path, bytes: &[u8]) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, bytes).unwrap();
}

/// Each manager loads its files, and cloud-init checks and renders the network-config of its seed.
fn load(count: usize) {
    let any = proptest::collection::vec(any::<u8>(), 300..400)
        .prop_map(|bytes| Unstructured::new(&bytes).arbitrary::<Network>().unwrap());
    let (folder, mut machines) = (tempfile::tempdir().unwrap(), BTreeMap::new());
    for (number, network) in generate::sample(any, count).into_iter().enumerate() {
        let machine = Machine::new().network(network);
        // Both engines write the same files, and Ignition's are the easier to get at.
        for (with_files, with_seed) in
            [(FEDORA_COREOS, RHEL), (FLATCAR, AMAZON_LINUX), (DEBIAN_WITH_IGNITION, UBUNTU)]
        {
            let Ok(config) = render(&machine, &with_files.target()) else { continue };
            let name = format!("{}-{number}", with_files.manager.setting().1);
            let case = folder.path().join(&name);
            for (path, file) in decode::from_ignition(config.value.as_bytes()) {
                put(&case.join(&path[1..]), &file.bytes);
            }
            let seed =
                render(&machine, &with_seed.target().delivery(Delivery::NoCloud)).unwrap().value;
            put(&case.join("network-config"), seed.network_config().unwrap().as_bytes());
            machines.insert(name, machine.to_yaml());
        }
    }
    assert!(machines.len() > count * 5 / 2, "only {} were not refused", machines.len());
    let settings = [Manager::Netplan.setting(), ("RIG_TIMEOUT", "3600")];
    let said = rig::run(folder.path(), "python3 -IB /run/rig/network/load.py", &settings);
    let complaints: BTreeMap<String, Vec<String>> = serde_json::from_str(&said).unwrap();
    assert!(complaints.keys().eq(machines.keys()));
    let faults = complaints.iter().filter(|it| !it.1.is_empty());
    let report = String::from_iter(
        faults.map(|(name, said)| format!("{name}: {said:#?}\n{}\n", machines[name])),
    );
    assert!(report.is_empty(), "{report}");
}

#[test]
#[ignore = "needs the rig"]
fn the_real_programs_load_generated_networks() {
    load(12);
}

#[test]
#[ignore = "needs the rig"]
fn slow_the_real_programs_load_a_hundred_generated_networks() {
    load(100);
}
