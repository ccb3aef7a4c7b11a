//! An infrastructure provider that gives each machine its host name and an operator's key. The bootstrap data
//! may be cloud-config or Ignition, of spec 2 or 3, packed or not.

use bootstrap_convert::model::{Machine, User};
use bootstrap_convert::{Findings, Input, Os, Outcome, ReadOptions, Source, Target, UserData};

/// The bootstrap data with these additions, for an image of `os`.
pub(crate) fn enrich(data: &[u8], os: Os, hostname: &str, key: &str) -> Outcome<UserData> {
    let ours = Machine::new().hostname(hostname)?.user(User::new("ops")?.ssh_key(key)?);
    let sources = [
        Source::new("bootstrap data", data),
        // The machine's name holds even if the data has another.
        Source::machine("infrastructure", ours).overriding(),
    ];
    let target = Target::for_os(os);
    Input::read_for(&sources, &ReadOptions::new(), &target)?.render(&target)
}

fn main() -> Result<(), Findings> {
    let key = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIPf+CxlxIMuzXfZ0fxWVTW6wozkXI7y5J+cPeiiYFxWb";
    let cloud_config = "## template: jinja\n#cloud-config\nruncmd: ['join {{ v1.instance_id }}']\n";
    let ignition = r#"{"ignition": {"version": "2.3.0"}, "passwd": {"users": [{"name": "ops"}]}}"#;
    for (data, os) in [(cloud_config, Os::UBUNTU), (ignition, Os::FLATCAR)] {
        let enriched = enrich(data.as_bytes(), os, "worker-7", key)?;
        enriched.warnings.iter().for_each(|warning| eprintln!("{warning}"));
        println!("{}", String::from_utf8_lossy(enriched.value.as_ref()));
    }
    Ok(())
}
