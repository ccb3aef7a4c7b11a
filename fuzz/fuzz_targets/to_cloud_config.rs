//! Generated machines to cloud-config, and back.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    firstboot_fuzz::check_converting(bootstrap_convert::Engine::CloudInit, bytes);
});
