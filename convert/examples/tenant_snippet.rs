//! A bootstrap provider for k3s. It joins its own machine with a tenant's cloud-config, for any system, and
//! reports the snippet's faults in a condition.

use bootstrap_convert::model::{Command, File, Machine};
use bootstrap_convert::{
    Findings, Format, Input, Os, Outcome, ReadOptions, Source, Target, UserData,
};
use serde_json::{Value, json};

/// The part of the custom resource that its tenant writes.
pub(crate) struct Spec {
    pub(crate) server: String,
    pub(crate) labels: Vec<String>,
    pub(crate) user_data: String,
}

const JOIN: &str = "systemctl enable --now k3s-agent.service
mkdir -p /run/cluster-api
echo success >/run/cluster-api/bootstrap-success.complete";

fn agent(spec: &Spec, token: &str) -> Result<Machine, Findings> {
    let config = json!({"server": spec.server, "token": token, "node-label": spec.labels});
    Ok(Machine::new()
        .kernel_modules(["overlay", "br_netfilter"])?
        .file(File::new("/etc/rancher/k3s/config.yaml", config.to_string())?.mode("0600")?)
        .command(Command::new("join", JOIN)?))
}

fn bootstrap_data(spec: &Spec, token: &str, target: &Target) -> Outcome<UserData> {
    // The snippet comes first, so that its commands run before the node joins.
    let sources = [
        Source::new("spec.userData", &spec.user_data)
            .format(Format::CloudConfig)
            .forbid(["power_state", "cloud_final_modules"])
            .leave_out(["hostname", "fqdn"]),
        Source::machine("k3s", agent(spec, token)?),
    ];
    Input::read_for(&sources, &ReadOptions::new(), target)?.render(target)
}

/// The data for the Secret, unless there are errors, and the condition to report.
pub(crate) fn reconcile(spec: &Spec, token: &str, os: Os) -> (Option<UserData>, Value) {
    let mut findings = Findings::new();
    let data = findings.absorb(bootstrap_data(spec, token, &Target::for_os(os)));
    let (status, reason) =
        if data.is_some() { ("True", "Available") } else { ("False", "Invalid") };
    let message = findings.summary(1024);
    (data, json!({"type": "Ready", "status": status, "reason": reason, "message": message}))
}

fn main() {
    let spec = Spec {
        server: "https://api.example.net:6443".into(),
        labels: vec!["pool=web".into()],
        user_data: "timezone: Europe/Paris\npackages: [nfs-common]\n".into(),
    };
    for os in [Os::UBUNTU, Os::FLATCAR] {
        println!("{:#}", reconcile(&spec, "a token", os).1);
    }
}
