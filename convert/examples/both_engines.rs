//! Reads a cloud-config, and renders it for a system of each engine.
//!
//! Run it with `cargo run -p bootstrap-convert --example both_engines`.

use bootstrap_convert::{Findings, Input, Os, Platform, ReadOptions, Target};

const USER_DATA: &str = "\
#cloud-config
timezone: Europe/Paris
write_files:
  - {path: /etc/motd, content: Managed node}
";

fn main() -> Result<(), Findings> {
    let input = Input::read(USER_DATA.as_bytes(), &ReadOptions::new().name("user-data.yaml"))?;
    for os in [Os::FLATCAR, Os::UBUNTU] {
        let rendered = input.render(&Target::for_os(os).platform(Platform::AWS))?;
        for warning in &rendered.warnings {
            eprintln!("{warning}");
        }
        println!("{}", String::from_utf8_lossy(rendered.value.as_bytes()));
    }
    Ok(())
}
