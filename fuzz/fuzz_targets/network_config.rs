//! cloud-init's network-config and meta-data, as types and as a machine.
#![no_main]

use bootstrap_convert::cloud_init::network::{MetaData, NetworkConfig};
use bootstrap_convert::{Format, ReadOptions, Source};
use firstboot_fuzz::{check_reading, check_refusal};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    if let Ok(read) = NetworkConfig::from_yaml(&text).inspect_err(check_refusal) {
        let written = read.value.to_wrapped_yaml().unwrap();
        assert_eq!(NetworkConfig::from_yaml(&written).unwrap().value, read.value);
        if let NetworkConfig::V2(config) = read.value {
            config.without_netplan().to_string();
        }
    }
    if let Ok(read) = MetaData::from_yaml(&text).inspect_err(check_refusal) {
        assert_eq!(MetaData::from_yaml(&read.value.to_yaml().unwrap()).unwrap().value, read.value);
    }
    let options = ReadOptions::new().format(Format::NetworkConfig);
    check_reading(&[Source::new("0", bytes)], &options, bytes.len());
});
