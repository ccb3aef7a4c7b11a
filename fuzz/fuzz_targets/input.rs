//! Any bytes are refused, or give a machine that survives its own file and valid Ignition.
#![no_main]

use bootstrap_convert::ignition::Config;
use bootstrap_convert::model::Machine;
use bootstrap_convert::{Engine, Input, Os, ReadOptions, Target, kubeadm};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let options = ReadOptions::new().kubeadm(kubeadm::Options::new(kubeadm::Role::None));
    let Ok(input) = Input::read(bytes, &options) else { return };
    assert_eq!(Machine::from_yaml(&input.machine().to_yaml()).unwrap().value, *input.machine());
    let _ = input.render(&Target::for_os(Os::DEBIAN));
    if let Ok(ignition) = input.render(&Target::new(Engine::Ignition).os(Os::DEBIAN)) {
        Config::parse(str::from_utf8(ignition.value.as_bytes()).unwrap()).unwrap();
    }
});
