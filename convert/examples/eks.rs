//! User-data for an EKS node on Amazon Linux 2023. What the user gave comes first: a script, a cloud-config,
//! a NodeConfig, or MIME with any of them. nodeadm merges its parts in order, so the provider's has the last word.

use bootstrap_convert::model::{Command, Machine, OnFailure};
use bootstrap_convert::{
    Findings, Format, Input, Os, Outcome, Platform, ReadOptions, Source, Target, UserData,
};
use serde_json::{Value, json};

const NODEADM: &str = "application/node.eks.aws";

/// `cluster` is the `spec.cluster` of a NodeConfig.
pub(crate) fn user_data(given: &str, cluster: &Value) -> Outcome<UserData> {
    let config = json!({
        "apiVersion": "node.eks.aws/v1alpha1",
        "kind": "NodeConfig",
        "spec": {"cluster": cluster},
    });
    // cloud-init runs a plain command itself, which saves a service and its share of the 16 KB.
    let disks = Command::new("disks", "setup-local-disks raid0")?;
    let disks = disks.plain(true).on_failure(OnFailure::Continue);
    let sources = [
        match Format::detect(given) {
            Ok(Format::Kubernetes) => Source::part("spec.userData", NODEADM, given),
            _ => Source::new("spec.userData", given).format(Format::CloudInit),
        },
        Source::part("nodeadm", NODEADM, config.to_string()),
        Source::machine("provider", Machine::new().command(disks)),
    ];
    let target = Target::for_os(Os::AMAZON_LINUX).platform(Platform::AWS);
    Input::read_for(&sources, &ReadOptions::new().part_type(NODEADM), &target)?.render(&target)
}

fn main() -> Result<(), Findings> {
    let cluster = json!({"name": "demo", "apiServerEndpoint": "https://api.example.net"});
    let merged = user_data("#!/bin/bash\necho before the node joins\n", &cluster)?;
    merged.warnings.iter().for_each(|warning| eprintln!("{warning}"));
    println!("{}", String::from_utf8_lossy(merged.value.as_ref()));
    Ok(())
}
