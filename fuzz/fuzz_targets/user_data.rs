//! cloud-init's user-data in every envelope, as types, as a machine and as parts for kops.
#![no_main]

use bootstrap_convert::cloud_init::user_data::{Part, UserData};
use bootstrap_convert::kops::{self, AdditionalUserData};
use bootstrap_convert::{Engine, Format, ReadOptions, Source, cloud_init};
use firstboot_fuzz::{check_reading, check_refusal, check_rendering, target};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let options = ReadOptions::new().format(Format::CloudInit);
    check_reading(&[Source::new("0", bytes)], &options, bytes.len());
    let Ok(user_data) = UserData::parse(bytes).inspect_err(check_refusal) else { return };
    if let Ok(written) = user_data.to_bytes() {
        let essence = |part: &Part| (part.kind(), part.filename.clone(), part.body.clone());
        let back = UserData::parse(&written).unwrap();
        assert!(back.parts.iter().map(essence).eq(user_data.parts.iter().map(essence)));
    }
    if let Ok(merged) = user_data.merged_config() {
        let written = merged.value.config.to_yaml_with(merged.value.jinja).unwrap();
        let back = cloud_init::Source::new(&written)
            .and_then(|source| source.read())
            .unwrap_or_else(|why| panic!("{why}\n{written}"));
        // Compared as text, since `.nan` equals nothing.
        assert_eq!(back.value.to_yaml_with(merged.value.jinja).unwrap(), written);
    }
    if user_data.multipart {
        let entries: Vec<_> = user_data.parts.iter().filter_map(for_kops).collect();
        let engine = [Engine::Ignition, Engine::CloudInit][bytes.len() % 2];
        let target = target(engine, bytes.len() / 2);
        check_rendering(kops::user_data(Some("#!/bin/bash\nnodeup\n"), &entries, &target));
    }
});

fn for_kops(part: &Part) -> Option<AdditionalUserData> {
    let content = str::from_utf8(&part.body).ok()?;
    Some(AdditionalUserData::new(part.filename.clone()?, part.kind()?.mime_type(), content))
}
