//! Fields of the model that no renderer writes.

use bootstrap_document::{Finding, Findings, path};
use bootstrap_model::Machine;

pub(super) fn refuse(machine: &Machine, findings: &mut Findings) {
    if machine.native != Default::default() {
        findings.push(Finding::error("unsupported", path!["native"], "this cannot be rendered"));
    }
}
