//! Cluster API's bootstrap data, which an infrastructure provider takes on its way to the machine.
//!
//! Providers count on the form that Cluster API's own bootstrap provider writes: one Jinja template, with
//! no key that the machine does not call for. So the cloud-init back end does at the start of its setup
//! script what it would do in `bootcmd`, and [`scripts`] puts what would be MIME parts into `runcmd`.

pub(super) mod providers;
pub(super) mod scripts;

use bootstrap_model::{Content, Data, File, Machine};

/// The file by which, under Cluster API's contract, every bootstrap provider reports success.
const SENTINEL: &str = "/run/cluster-api/bootstrap-success.complete";
/// Where a spec of `format: ignition` has its commands.
const KUBEADM_SCRIPT: &str = "/etc/kubeadm.sh";

/// Whether the machine's commands name Cluster API's sentinel file.
pub(crate) fn is_bootstrap_data(machine: &Machine) -> bool {
    let native = &machine.native;
    let is_script = |file: &&File| file.path.as_str() == KUBEADM_SCRIPT;
    let scripts = machine.files.iter().filter(is_script).map(|file| &file.content);
    let mut scripts = scripts.chain(native.parts.iter().map(|part| &part.content));
    let mut runcmd =
        [&native.cloud_config, &native.jinja_config].into_iter().flat_map(|it| it.list("runcmd"));
    machine.commands.iter().any(|command| command.script.contains(SENTINEL))
        || scripts.any(|script| matches!(script, Content::Text(text) if text.contains(SENTINEL)))
        || runcmd.any(names_sentinel)
}

fn names_sentinel(command: &Data) -> bool {
    match command {
        Data::List(words) => words.iter().any(names_sentinel),
        line => line.as_str().is_some_and(|line| line.contains(SENTINEL)),
    }
}

/// Whether the text has the words after which the Docker provider puts its options.
pub(super) fn runs_kubeadm(text: &str) -> bool {
    text.contains("kubeadm init") || text.contains("kubeadm join")
}

/// A script as entries of `runcmd`. The Docker provider changes only the first call of kubeadm in each, so
/// the one that reports success starts an entry if another comes before it.
pub(super) fn runcmd_entries(script: &str) -> Vec<&str> {
    let line = script.find(SENTINEL).and_then(|at| script[..at].rfind('\n'));
    match line.map(|end| script.split_at(end + 1)) {
        Some((before, rest)) if runs_kubeadm(before) && rest.starts_with("kubeadm ") => {
            vec![&before[..before.len() - 1], rest]
        }
        _ => vec![script],
    }
}
