//! Certificate authorities for the system's store.

use bootstrap_document::{InvalidValue, path};
use bootstrap_model::{Certificate, Content, File};
use cloudinit_types::CaCerts;
use ignition_types::Source;

use crate::Engine;
use crate::render::cloud_init::vendor_data::needs_certificate_files;
use crate::render::plan::{Plan, distinct};

const FIELD: &str = "caCertificates";

/// Each certificate once and by itself, since some stores read only the first in a file.
pub(crate) fn each(bundles: &[Certificate]) -> Vec<String> {
    distinct(Vec::from_iter(bundles.iter().flat_map(Certificate::each)).into_iter())
}

pub(super) fn lower(bundles: &[Certificate], plan: &mut Plan<'_>) -> Result<(), InvalidValue> {
    if bundles.is_empty() {
        return Ok(());
    }
    let certificates = each(bundles);
    let needs_files = plan.target.engine == Engine::CloudInit && needs_certificate_files(plan);
    plan.depends_on_platform |= needs_files;
    if plan.has_module(|os| os.has_ca_module) && !needs_files {
        let mut module = CaCerts::default();
        module.trusted = certificates;
        plan.cloud_config.ca_certs = Some(Box::new(module));
        return Ok(());
    }
    let is_remote = |file: &File| matches!(file.content, Content::Remote(_));
    if plan.target.engine == Engine::Ignition && plan.machine.files.iter().any(is_remote) {
        // Ignition downloads before there is a store.
        plan.ignition.ignition.security.tls.certificate_authorities =
            certificates.iter().map(|pem| Source::from_bytes(pem.as_bytes()).into()).collect();
    }
    let Some(store) = plan.target.os.as_ref().map(|os| &os.ca_store) else {
        plan.findings.needs_os(path![FIELD], "the store of certificates");
        return Ok(());
    };
    for (number, certificate) in (1..).zip(certificates) {
        let path = format!("{}/firstboot-{number}.{}", store.directory, store.extension);
        plan.add_file(FIELD, File::new(path, certificate)?);
    }
    if let Some(refresh) = &store.refresh {
        plan.setup.text(refresh).text("\n");
    }
    Ok(())
}
