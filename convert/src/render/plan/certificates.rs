//! Certificate authorities as the files of the system's store.

use bootstrap_document::{Findings, InvalidValue, path};
use bootstrap_model::{Certificate, File, Machine};

use super::{Plan, distinct};
use crate::render::needs_os;
use crate::render::script::Script;

/// One at a time, since some stores read only the first of a file; and without repeats.
pub(crate) fn certificates(machine: &Machine) -> Vec<String> {
    let all: Vec<_> = machine.ca_certificates.iter().flat_map(Certificate::each).collect();
    distinct(all.into_iter())
}

/// Adds the files, and to `script` what makes them count.
pub(crate) fn add(
    plan: &mut Plan<'_>,
    script: &mut Script,
    findings: &mut Findings,
) -> Result<(), InvalidValue> {
    if plan.machine.ca_certificates.is_empty() {
        return Ok(());
    }
    let Some(os) = &plan.target.os else {
        findings.push(needs_os(path!["caCertificates"], "the store of certificates"));
        return Ok(());
    };
    for (number, certificate) in (1..).zip(certificates(plan.machine)) {
        let path =
            format!("{}/firstboot-{number}.{}", os.ca_store.directory, os.ca_store.extension);
        plan.add_for("caCertificates", File::new(path, certificate)?, findings);
    }
    if let Some(refresh) = os.ca_store.refresh {
        script.text(refresh).text("\n");
    }
    Ok(())
}
