//! Size limits, packing and pointers.

use bootstrap_convert::document::gzip;
use bootstrap_convert::ignition::{Config, Version};
use bootstrap_convert::model::{File, Machine};
use bootstrap_convert::{Os, Pack, Platform, Target, render};
use sha2::{Digest, Sha512};

use crate::{decode, summary};

fn repetitive() -> Machine {
    Machine::new().file(File::new("/etc/rules", "allow \"a\" <b> {c} ü\n".repeat(2000)).unwrap())
}

fn bytes(machine: &Machine, target: &Target) -> Vec<u8> {
    render(machine, target).unwrap().value.into_bytes()
}

#[test]
fn what_does_not_fit_is_packed_and_holds_the_same() {
    let (coreos, ubuntu) = (Target::for_os(Os::FEDORA_COREOS), Target::for_os(Os::UBUNTU));
    let packed = bytes(&repetitive(), &ubuntu.clone().platform(Platform::AWS));
    assert_eq!(gzip::decompress(&packed, usize::MAX).unwrap(), bytes(&repetitive(), &ubuntu));

    let packed = bytes(&repetitive(), &coreos.clone().platform(Platform::AWS));
    let wrapper = Config::parse(str::from_utf8(&packed).unwrap()).unwrap().value;
    assert_eq!(wrapper.version(), Version::V3_1);
    let inner = wrapper.ignition.config.replace.inline_bytes(usize::MAX).unwrap().unwrap();
    assert_eq!(
        decode::from_ignition(&inner),
        decode::from_ignition(&bytes(&repetitive(), &coreos))
    );
}

#[test]
fn a_platform_that_takes_only_text_gets_text() {
    let packed = bytes(&repetitive(), &Target::for_os(Os::UBUNTU).platform(Platform::NUTANIX));
    assert!(packed.is_ascii() && packed.len() < 1500);
}

#[test]
fn the_limit_is_exact() {
    for os in [Os::FLATCAR, Os::UBUNTU] {
        let size = bytes(&repetitive(), &Target::for_os(os.clone())).len();
        let limited = |limit| {
            let mut platform = Platform::AWS;
            platform.limit = Some(limit);
            Target::for_os(os.clone()).platform(platform)
        };
        assert_eq!(bytes(&repetitive(), &limited(size)).len(), size);
        assert!(bytes(&repetitive(), &limited(size - 1)).len() < size / 10);
        let refused = render(&repetitive(), &limited(size - 1).pack(Pack::Never)).unwrap_err();
        assert_eq!(summary(&refused), ["too-large "]);
    }
}

#[test]
fn what_cannot_fit_is_refused_with_its_largest_items() {
    let noise: Vec<u8> = (0..300_u16).flat_map(|seed| Sha512::digest(seed.to_le_bytes())).collect();
    let machine = repetitive().file(File::new("/etc/noise", noise).unwrap());
    for os in [Os::FLATCAR, Os::UBUNTU] {
        let target = Target::for_os(os).platform(Platform::AWS);
        let size = bytes(&machine, &target.clone().kept_elsewhere().pack(Pack::Always)).len();
        let expected = format!(
            "the user-data is {size} bytes, and aws takes 16384; the largest items are \
             the file `/etc/noise` (19200 bytes), the file `/etc/rules` (42000 bytes)"
        );
        assert_eq!(render(&machine, &target).unwrap_err()[0].message, expected);
    }
}

#[test]
fn spec_3_0_is_never_packed() {
    let target = Target::for_os(Os::FLATCAR).spec(Version::V3_0);
    let refusal = |target: Target| summary(&render(&repetitive(), &target).unwrap_err());
    assert_eq!(refusal(target.clone().platform(Platform::AWS)), ["too-large "]);
    assert_eq!(refusal(target.pack(Pack::Always)), ["unsupported "]);
}

#[test]
fn a_pointer_has_a_hash_where_the_engine_checks_one() {
    let stored = render(&repetitive(), &Target::for_os(Os::FLATCAR)).unwrap().value;
    let pointer = stored.pointer("gs://bucket/node").unwrap();
    let config = Config::parse(str::from_utf8(pointer.as_bytes()).unwrap()).unwrap().value;
    assert_eq!(config.version(), Version::V3_2);
    assert!(config.ignition.config.replace.verification.hash.unwrap().matches(stored.as_bytes()));

    let stored = render(&repetitive(), &Target::for_os(Os::UBUNTU)).unwrap().value;
    assert!(stored.pointer("gs://bucket/node").is_err());
    assert!(stored.pointer("https://example.net/a\nhttps://example.net/b").is_err());
}

#[test]
fn a_part_is_not_compressed_if_that_would_lose_how_it_merges() {
    use bootstrap_convert::cloud_init;
    let machine = crate::machine(
        "hostname: a\nnative: {parts: [{content: \"#cloud-config\\nruncmd: [b]\"}]}",
    );
    let target = Target::for_os(Os::UBUNTU).platform(Platform::GCP).pack(Pack::Always);
    let output = render(&machine, &target).unwrap().value;
    let parts = cloud_init::user_data::UserData::parse(output.as_bytes()).unwrap().parts;
    assert!(parts[1].headers.keys().any(|name| name == "Merge-Type"));
}
