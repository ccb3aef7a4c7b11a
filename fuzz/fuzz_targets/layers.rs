//! Model files, and inputs of any format as their layers and patches.
#![no_main]

use bootstrap_convert::ReadOptions;
use firstboot_fuzz::{check_reading, files, layers};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    check_reading(&layers(files(bytes)), &ReadOptions::new(), bytes.len());
});
