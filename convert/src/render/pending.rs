//! Fields of the model that no renderer writes.

use bootstrap_document::{Finding, Findings, Path, path};
use bootstrap_model::Machine;

pub(super) fn refuse(machine: &Machine, findings: &mut Findings) {
    let mut refuse = |is_set: bool, at: &dyn Fn() -> Path| {
        if is_set {
            findings.push(Finding::error("unsupported", at(), "this cannot be rendered"));
        }
    };
    for (is_set, field) in [
        (!machine.disks.is_empty(), "disks"),
        (!machine.filesystems.is_empty(), "filesystems"),
        (!machine.mounts.is_empty(), "mounts"),
        (!machine.swap.is_empty(), "swap"),
        (machine.native != Default::default(), "native"),
    ] {
        refuse(is_set, &|| path![field]);
    }
}
