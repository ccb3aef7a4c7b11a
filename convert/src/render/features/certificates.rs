//! Certificate authorities for the system's store.

use bootstrap_document::{InvalidValue, path};
use bootstrap_model::{Certificate, Content, File};
use cloudinit_types::CaCerts;
use ignition_types::Source;

use crate::render::cloud_init::vendor_data::needs_certificate_files;
use crate::render::plan::{Plan, distinct};
use crate::{CaStore, Engine, Os, Release};

const FIELD: &str = "caCertificates";
/// An older cloud-init puts all certificates into one file, which OpenSSL then leaves out of its index.
const WRITES_EACH: Release = Release::new(23, 1);

/// Each certificate once and by itself, since some stores read only the first in a file.
pub(crate) fn each(bundles: &[Certificate]) -> Vec<String> {
    distinct(Vec::from_iter(bundles.iter().flat_map(Certificate::each)).into_iter())
}

pub(super) fn lower(bundles: &[Certificate], plan: &mut Plan<'_>) -> Result<(), InvalidValue> {
    check_native(plan);
    if bundles.is_empty() {
        return Ok(());
    }
    let certificates = each(bundles);
    let needs_files = plan.target.engine == Engine::CloudInit && needs_certificate_files(plan);
    plan.depends_on_platform |= needs_files;
    let are_joined = certificates.len() > 1
        && plan.target.os.is_some()
        && plan.target.may_have_cloud_init_before(WRITES_EACH);
    if plan.has_module(|os| os.has_ca_module) && !needs_files && !are_joined {
        stand_in_for_module(&certificates, plan);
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
    for (path, certificate) in paths_in(store).zip(certificates) {
        plan.add_file(FIELD, File::new(path, certificate)?);
    }
    if let Some(refresh) = &store.refresh {
        // cloud-init installs packages before the setup script runs, and their repository may need these.
        let is_early = plan.target.engine == Engine::CloudInit;
        let script = if is_early { &mut plan.before_services } else { &mut plan.setup };
        script.text(refresh).text("\n");
    }
    Ok(())
}

fn paths_in(store: &CaStore) -> impl Iterator<Item = String> {
    (1..).map(|number| format!("{}/firstboot-{number}.{}", store.directory, store.extension))
}

/// Fills the stores of the systems whose cloud-init would skip the module, if the image turns out to have one.
fn stand_in_for_module(certificates: &[String], plan: &mut Plan<'_>) {
    let without_module = plan.systems_without(|os| os.has_ca_module).into_iter();
    let mut stores: Vec<_> = without_module.map(|os| &os.ca_store).collect();
    stores.dedup();
    for store in stores {
        let Some(refresh) = &store.refresh else { continue };
        let script =
            plan.before_files.text("if command -v ").text(refresh).text(" >/dev/null; then\n");
        for (path, certificate) in paths_in(store).zip(certificates) {
            script.text("printf %s").word(certificate).run(" >", [path]);
        }
        script.text(refresh).text("\nfi\n");
    }
}

/// Refuses a native `ca_certs`, which asks for more than trust, where cloud-init may skip it in silence.
fn check_native(plan: &Plan<'_>) {
    let Some(Os { name, has_ca_module: false, .. }) = &plan.target.os else { return };
    for (at, ..) in plan.sections.configs.iter().filter(|(_, config, _)| config.ca_certs.is_some())
    {
        let message = format!("cloud-init skips this module on some releases of `{name}`");
        let help =
            "give it only `trusted`, or set `hasCaModule` for an image whose cloud-init runs it";
        plan.findings.unsupported(at.clone().join("ca_certs"), message, help);
    }
}
