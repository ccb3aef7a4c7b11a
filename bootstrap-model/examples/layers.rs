//! Merges a model file with a machine built in code, and prints the result as a model file.
//!
//! Run it with `cargo run -p bootstrap-model --example layers`.

use bootstrap_model::{Command, File, Findings, Layer, Machine, Position};

const BASE: &str = "\
firstboot: v1
files:
  - {path: /etc/motd, content: Managed node}
commands:
  - {name: join, script: join-cluster}
";

fn main() -> Result<(), Findings> {
    let base = Layer::from_yaml(BASE)?;
    let test_node = Machine::new()
        .file(File::new("/etc/motd", "Test node")?)
        .command(Command::new("fetch", "fetch-artifacts")?);
    let test_node =
        Layer::new(test_node).replace("files[/etc/motd]")?.position("fetch", Position::First)?;

    let merged = Machine::merge([base.value, test_node])?;
    for warning in base.warnings.iter().chain(&merged.warnings) {
        eprintln!("{warning}");
    }
    print!("{}", merged.value.to_yaml());
    Ok(())
}
