use ignition_types::{
    Compression, Config, File, Hash, HashFunction, Mode, Resource, Source, Version,
};
use proptest::prelude::*;

#[test]
fn only_what_is_set_is_written() {
    let mut file = File::new(ignition_types::AbsolutePath::new("/etc/motd").unwrap());
    file.mode = Some(Mode::new(0o644).unwrap());
    file.contents = Resource::from_bytes(b"hello\n");
    let mut config = Config::new(Version::V3_3);
    config.storage.files.push(file);
    assert_eq!(
        config.to_json(),
        r#"{"ignition":{"version":"3.3.0"},"storage":{"files":[{"path":"/etc/motd","mode":420,"contents":{"source":"data:,hello%0A"}}]}}"#
    );
}

#[test]
fn percent_encoding_escapes_what_ignition_refuses_and_no_more() {
    for byte in 0..=u8::MAX {
        let escaped = !byte.is_ascii_graphic() || br##""#%<>[\]^`{|}"##.contains(&byte);
        let raw = format!("data:,{}", char::from(byte));
        let expected = if escaped { format!("data:,%{byte:02X}") } else { raw.clone() };
        assert_eq!(Source::percent_encoded(&[byte]).as_str(), expected);
        assert_eq!(Source::new(raw).is_err(), escaped, "{byte}");
    }
}

#[test]
fn each_form_is_chosen_where_it_is_shortest() {
    assert_eq!(Resource::from_bytes(b"").source.unwrap().as_str(), "data:,");
    assert_eq!(Resource::from_bytes(&[0xff; 6]).source.unwrap().as_str(), "data:;base64,////////");
    assert_eq!(Resource::from_bytes(&[b'a'; 200]).compression, Some(Compression::Gzip));
    assert_eq!(Source::from_bytes(&[b'a'; 200]).len(), 206);
}

#[test]
fn reading_back_keeps_to_the_limit() {
    for resource in [Resource::gzipped(&[0; 1000]), Source::base64(&[0; 1000]).into()] {
        assert_eq!(resource.inline_bytes(1000), Ok(Some(vec![0; 1000])));
        assert!(resource.inline_bytes(999).unwrap_err().to_string().contains("999 bytes"));
    }
    let remote = Resource::from(Source::new("https://example.com/a").unwrap());
    assert_eq!(remote.inline_bytes(0), Ok(None));
}

#[test]
fn the_hash_is_of_the_unpacked_bytes() {
    let abc = "sha256-ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
    assert_eq!(Hash::of(HashFunction::Sha256, b"abc").as_str(), abc);
    assert!(Hash::of(HashFunction::Sha512, b"abc").starts_with("sha512-ddaf35a193617abacc417349"));
    assert!(Hash::new(abc.replace("bf", "BF")).unwrap().matches(b"abc"));
    for function in [HashFunction::Sha256, HashFunction::Sha512] {
        let read =
            |hashed: &[u8]| Resource::gzipped(b"abc").verified(function, hashed).inline_bytes(9);
        assert_eq!(read(b"abc"), Ok(Some(b"abc".to_vec())));
        assert!(read(b"abd").is_err());
    }
}

proptest! {
    #![proptest_config(testkit::seeded(256))]

    #[test]
    fn any_bytes_come_back_from_the_shortest_form(
        bytes in prop_oneof![
            prop::collection::vec(any::<u8>(), 0..600),
            "[a-c %\n]{0,600}".prop_map(String::into_bytes),
            "[!-~]{0,600}".prop_map(String::into_bytes),
        ]
    ) {
        let json = |resource: &Resource| serde_json::to_string(resource).unwrap();
        let shortest = Resource::from_bytes(&bytes);
        let forms = [Source::percent_encoded(&bytes).into(), Source::base64(&bytes).into(), Resource::gzipped(&bytes)];
        prop_assert!(forms.contains(&shortest));
        for form in forms {
            prop_assert!(json(&shortest).len() <= json(&form).len());
            let read: Resource = serde_json::from_str(&json(&form)).unwrap();
            prop_assert_eq!(read.inline_bytes(600), Ok(Some(bytes.clone())));
        }
    }
}
