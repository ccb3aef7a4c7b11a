//! `validate` on user-data that is ready for its engine.

use bootstrap_convert::model::File;
use bootstrap_convert::{Engine, Os, Platform, ReadOptions, Source, Target, render, validate};

use super::read;

#[test]
fn validation_heeds_what_is_skipped() {
    let sources = [Source::new("a", "#cloud-config\nwrite_files: [{content: x}]\ntimezone: UTC\n")];
    let has_errors = |options| validate(&sources, &options, None).has_errors();
    assert!(has_errors(ReadOptions::new()));
    assert!(!has_errors(ReadOptions::new().skip("write_files")));
    assert!(has_errors(ReadOptions::new().skip("write_files").skip("nothing")));
}

#[test]
fn our_own_output_is_validated_for_a_platform_without_its_system() {
    let output = |size| {
        let machine = read("firstboot: v1\nntp: {servers: [time.example.net]}\n");
        let machine = machine.file(File::new("/etc/a", "a".repeat(size)).unwrap());
        render(&machine, &Target::for_os(Os::FLATCAR)).unwrap().value.into_bytes()
    };
    let target =
        Target::new(Engine::Ignition).platform(Platform::AWS).pack(bootstrap_convert::Pack::Never);
    let codes = |size| {
        let found =
            validate(&[Source::new("a", &output(size))], &ReadOptions::new(), Some(&target));
        Vec::from_iter(found.iter().map(|finding| finding.code))
    };
    assert_eq!((codes(10), codes(20_000)), (vec![], vec!["too-large"]));
}
