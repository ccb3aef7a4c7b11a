//! The size of the workloads once packed.
#![allow(clippy::unwrap_used)]

use bootstrap_convert::{Os, Pack, Target, render};

fn packed(size: &str, os: Os) -> usize {
    let target = Target::for_os(os).pack(Pack::Always);
    render(&benches::machine(size), &target).unwrap().value.as_bytes().len()
}

#[test]
fn a_large_machine_is_no_larger_than_butanes_output() {
    let (ours, butanes) =
        (packed("large", Os::FEDORA_COREOS), benches::text("large", benches::Kind::Ignition).len());
    println!("{ours} bytes, and Butane's {butanes}");
    assert!(ours <= butanes);
}
