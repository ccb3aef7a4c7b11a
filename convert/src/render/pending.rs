//! Fields of the model that no renderer writes.

use bootstrap_document::{Finding, Findings, Path, path};
use bootstrap_model::{Content, Machine};

pub(super) fn refuse(machine: &Machine, findings: &mut Findings) {
    let mut refuse = |is_set: bool, at: &dyn Fn() -> Path| {
        if is_set {
            findings.push(Finding::error("unsupported", at(), "this cannot be rendered"));
        }
    };
    for (is_set, field) in [
        (machine.hostname.is_some(), "hostname"),
        (machine.timezone.is_some(), "timezone"),
        (!machine.ca_certificates.is_empty(), "caCertificates"),
        (machine.ssh_password_login.is_some(), "sshPasswordLogin"),
        (machine.kernel_arguments != Default::default(), "kernelArguments"),
        (machine.packages != Default::default(), "packages"),
        (!machine.default_user.ssh_authorized_keys.is_empty(), "defaultUser"),
        (!machine.disks.is_empty(), "disks"),
        (!machine.filesystems.is_empty(), "filesystems"),
        (!machine.mounts.is_empty(), "mounts"),
        (!machine.swap.is_empty(), "swap"),
        (machine.native != Default::default(), "native"),
    ] {
        refuse(is_set, &|| path![field]);
    }
    for (index, file) in machine.files.iter().enumerate() {
        refuse(matches!(file.content, Content::Remote(_)), &|| path!["files", index, "source"]);
        refuse(!file.metadata.is_empty(), &|| path!["files", index, "metadata"]);
    }
    for (index, unit) in machine.units.iter().enumerate() {
        let refers =
            !unit.metadata.is_empty() || unit.dropins.iter().any(|it| !it.metadata.is_empty());
        refuse(refers, &|| path!["units", index]);
    }
    for (index, command) in machine.commands.iter().enumerate() {
        refuse(!command.metadata.is_empty(), &|| path!["commands", index, "metadata"]);
    }
}
