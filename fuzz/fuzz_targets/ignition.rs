//! Ignition configs, as types and as a machine.
#![no_main]

use bootstrap_convert::ignition::Config;
use bootstrap_convert::{Format, ReadOptions, Source};
use firstboot_fuzz::{check_reading, check_refusal};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(read) = Config::parse_compatible(bytes).inspect_err(check_refusal) {
        let (config, lowest) = (&read.value, read.value.lowest_version());
        assert_eq!(Config::parse(&config.to_json()).unwrap().value, *config);
        Config::parse(&config.clone().retarget(lowest).unwrap().value.to_json()).unwrap();
    }
    let options = ReadOptions::new().format(Format::Ignition);
    check_reading(&[Source::new("0", bytes)], &options, bytes.len());
});
