//! Adds a file and a key to a config of any spec, and prints the result in spec 3.
//!
//! Run it with `cargo run -p ignition-types --example add_motd`.

use ignition_types::{Config, File, Findings, User};

/// Cluster API's kubeadm provider writes this spec.
const BASE: &str = r#"{
    "ignition": {"version": "2.3.0"},
    "passwd": {"users": [{"name": "core", "groups": ["wheel"]}]},
    "systemd": {"units": [{"name": "containerd.service", "enable": true}]}
}"#;

fn main() -> Result<(), Findings> {
    let mut findings = Findings::new();
    let Some(base) = findings.absorb(Config::parse_compatible(BASE)) else { return Err(findings) };

    let config = base
        .file(File::inline("/etc/motd", "Welcome.\n")?.mode("0644")?)
        .user(User::new("core").ssh_authorized_keys("ssh-ed25519 AAAA")?);

    findings.extend(config.validate());
    let checked = findings.conclude(config)?;
    for warning in &checked.warnings {
        eprintln!("{warning}");
    }
    println!("{}", checked.value.to_json());
    Ok(())
}
