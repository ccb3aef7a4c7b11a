//! Changed user-data replaces a fleet's nodes, so each change to the output shows in a snapshot here.
//!
//! To accept a change, run these tests with `INSTA_UPDATE=always` and read the diff.

mod listing;

use std::fs;
use std::path::PathBuf;

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use bootstrap_convert::{Engine, Input, Os, Pack, Platform, ReadOptions, Target, render};
use testkit::repository;

use self::listing::{Helpers, Listing};
use crate::machine;

#[track_caller]
fn assert_snapshot(name: &str, text: &str) {
    insta::with_settings!({snapshot_path => "", prepend_module_to_snapshot => false, omit_expression => true}, {
        insta::assert_snapshot!(name, text);
    });
}

/// The machines that the boot tests use, and the examples.
fn inputs() -> Vec<PathBuf> {
    let folders = ["convert/tests/convert/boot/machines", "examples"];
    let entries = folders.into_iter().flat_map(|folder| repository(folder).read_dir().unwrap());
    let mut paths = Vec::from_iter(entries.map(|entry| entry.unwrap().path()));
    paths.retain(|path| path.extension().is_some_and(|end| end == "yaml" || end == "mime"));
    paths.sort();
    paths
}

#[test]
fn each_machine_renders_as_reviewed() {
    let mut helpers = Helpers::default();
    for path in inputs() {
        let name = path.file_stem().unwrap().to_str().unwrap();
        let bytes = fs::read(&path).unwrap();
        let input = Input::read(&bytes, &ReadOptions::new()).unwrap();
        let mut targets = Vec::from(
            [Engine::Ignition, Engine::CloudInit].map(|engine| Target::new(engine).os(Os::DEBIAN)),
        );
        if name == "web" {
            targets.extend([Os::FEDORA_COREOS, Os::UBUNTU].map(Target::for_os));
        }
        let mut listing = Listing::new(&mut helpers);
        for target in targets {
            let target = target.platform(Platform::AWS);
            let title = format!("{} on {}", target.engine, target.os.as_ref().unwrap().name);
            let plain = input.render(&target.clone().kept_elsewhere().pack(Pack::Never));
            match (plain, input.render(&target.pack(Pack::Always))) {
                (Ok(plain), Ok(packed)) => {
                    let [size, packed] = [&plain, &packed].map(|it| it.value.as_bytes().len());
                    let title = format!("{title}: {size} bytes, or {packed} packed");
                    listing.add(&title, str::from_utf8(plain.value.as_bytes()).unwrap());
                }
                (Err(refusal), _) | (_, Err(refusal)) => {
                    listing.add(&format!("{title}: refused"), &refusal.to_string());
                }
            }
        }
        assert_snapshot(name, &listing.into_text());
    }
    assert_snapshot("_helpers", &helpers.to_text());
}

/// The listings undo data URLs and packing, so one small machine shows those byte for byte.
#[test]
fn encodings_are_as_reviewed() {
    let machine = machine(
        r#"timezone: Europe/Paris
files:
  - {path: /etc/text, content: "A line of plain text, then !\"$%&'()*+,/:;<=>?@[\\]^`{|}~ and é.\n"}
  - {path: /etc/words, content: "A-long-line-in-which-only-a-few-signs-are-escaped: 100% of #1 and é.\n"}
  - {path: /etc/bytes, encoding: base64, content: //4A}"#,
    );
    let forms = [
        ("Ignition", Os::FLATCAR, Platform::AWS, Pack::Never),
        ("Ignition, packed", Os::FLATCAR, Platform::AWS, Pack::Always),
        ("cloud-config, packed, here in base64", Os::UBUNTU, Platform::AWS, Pack::Always),
        ("cloud-config, packed as text", Os::UBUNTU, Platform::NUTANIX, Pack::Always),
    ];
    let sections = forms.map(|(title, os, platform, pack)| {
        let target = Target::for_os(os).platform(platform).pack(pack);
        let bytes = render(&machine, &target).unwrap().value.into_bytes();
        let text = String::from_utf8(bytes).unwrap_or_else(|it| STANDARD.encode(it.as_bytes()));
        format!("==== {title}\n{text}\n")
    });
    assert_snapshot("_encodings", &sections.join("\n"));
}
