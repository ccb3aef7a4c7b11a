//! Merges a model file with a machine built in code, and prints the result as a model file.
//!
//! Run it with `cargo run -p bootstrap-model --example layers`.

use bootstrap_model::{Command, File, Layer, Machine, Position};

const BASE: &str = "\
firstboot: v1
files:
  - {path: /etc/motd, content: Managed node}
commands:
  - {name: join, script: join-cluster}
";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let base = Layer::from_yaml(BASE)?.value;
    let test_node = Machine::new()
        .file(File::new("/etc/motd", "Test node")?)
        .command(Command::new("fetch", "fetch-artifacts")?);
    let test_node =
        Layer::new(test_node).replace("files[/etc/motd]")?.position("fetch", Position::First)?;

    print!("{}", Machine::merge([base, test_node])?.value.to_yaml());
    Ok(())
}
