//! A file of values, and then templates.
#![no_main]

use bootstrap_convert::{Format, ReadOptions, Source, Values, variables};
use firstboot_fuzz::{check_reading, check_refusal, files, layers};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut files = files(bytes);
    let values = Values::new().read(&Source::new("values", files.next().unwrap_or_default()));
    let Ok(values) = values.inspect_err(check_refusal) else { return };
    let (sources, options) =
        (layers(files), ReadOptions::new().format(Format::Model).values(values));
    if variables(&sources, &options).inspect_err(check_refusal).is_ok() {
        check_reading(&sources, &options, bytes.len());
    }
});
