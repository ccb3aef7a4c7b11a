//! Adds a file to a config, and prints the result in the oldest spec that can hold it.
//!
//! Run it with `cargo run -p ignition-types --example add_motd`.

use ignition_types::{AbsolutePath, Config, File, Mode, Resource};

const BASE: &str = r#"{
    "ignition": {"version": "3.5.0"},
    "kernelArguments": {"shouldExist": ["nosmt"]},
    "passwd": {"users": [{"name": "core", "groups": ["wheel"]}]}
}"#;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let base = Config::parse(BASE)?;
    for warning in &base.warnings {
        eprintln!("{warning}");
    }

    let mut motd = File::new(AbsolutePath::new("/etc/motd")?);
    motd.overwrite = Some(true);
    motd.mode = Some(Mode::new(0o644)?);
    motd.contents = Resource::from_bytes(b"Welcome.\n");
    let mut addition = Config::default();
    addition.storage.files.push(motd);

    let merged = base.value.merge(addition);
    let lowest = merged.lowest_version();
    println!("{}", merged.retarget(lowest)?.value.to_json());
    Ok(())
}
