//! Butane configs, with a folder of local files.
#![no_main]

use std::collections::BTreeMap;

use bootstrap_convert::{Format, ReadOptions, Source};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let files = [("a", &b"text\n"[..]), ("tree/b", b"\xff\0"), ("tree/c/d", b"")];
    let files = BTreeMap::from(files.map(|(path, content)| (path.to_owned(), content.to_vec())));
    let options = ReadOptions::new().format(Format::Butane).files(files);
    firstboot_fuzz::check_reading(&[Source::new("0", bytes)], &options, bytes.len());
});
