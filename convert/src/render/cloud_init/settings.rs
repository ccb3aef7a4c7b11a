//! What cloud-init's own modules do exactly.

use bootstrap_document::{Finding, Findings, InvalidValue, code, path};
use bootstrap_model::{Content, KernelArguments, Package, SshKey};
use cloudinit_types::{CaCerts, CloudConfig, PackageEntry};

use super::Scripts;
use crate::render::plan::{Plan, certificates, distinct};
use crate::render::settings::HOSTNAME;

pub(super) fn add(
    plan: &mut Plan<'_>,
    config: &mut CloudConfig,
    scripts: &mut Scripts,
    findings: &mut Findings,
) -> Result<(), InvalidValue> {
    let machine = plan.machine;
    if let Some(hostname) = &machine.hostname {
        // Left to itself, cloud-init cuts a name at its dot on some systems, and prefers the platform's on others.
        let is_dotted = hostname.contains('.');
        config.hostname = Some(hostname.to_string());
        config.fqdn = is_dotted.then(|| hostname.to_string());
        config.prefer_fqdn_over_hostname = Some(is_dotted);
        config.preserve_hostname = Some(false);
        plan.check_free("hostname", HOSTNAME, findings);
    }
    if let Some(timezone) = &machine.timezone {
        config.timezone = Some(timezone.to_string());
        plan.check_free("timezone", "/etc/localtime", findings);
    }
    if !machine.ca_certificates.is_empty()
        && plan.target.os.as_ref().is_none_or(|os| os.has_ca_module)
    {
        let mut module = CaCerts::default();
        module.trusted = certificates::certificates(machine);
        config.ca_certs = Some(Box::new(module));
    } else {
        certificates::add(plan, &mut scripts.late, findings)?;
    }
    config.ssh_pwauth = machine.ssh_password_login;
    config.ssh_authorized_keys =
        distinct(machine.default_user.ssh_authorized_keys.iter().map(SshKey::line));
    config.package_update = machine.packages.update;
    config.package_upgrade = machine.packages.upgrade;
    config.packages = machine.packages.install.iter().map(package).collect();

    if machine.kernel_arguments != KernelArguments::default() {
        let finding = Finding::error(
            code::UNSUPPORTED,
            path!["kernelArguments"],
            "cloud-init cannot change the kernel's arguments",
        );
        findings.push(finding.help("build them into the image, or change the boot loader in a command that ends in `reboot`"));
    }
    for (index, file) in machine.files.iter().enumerate() {
        if matches!(&file.content, Content::Remote(remote) if !remote.url.is_http()) {
            let finding = Finding::error(
                code::UNSUPPORTED,
                path!["files", index, "source", "url"],
                "only Ignition fetches this kind of URL",
            );
            findings.push(finding.help("use `https`, with a signed URL if the object is private"));
        }
    }
    Ok(())
}

fn package(package: &Package) -> PackageEntry {
    match &package.version {
        Some(version) => {
            PackageEntry::Versioned(vec![package.name.to_string(), version.to_string()])
        }
        None => package.name.as_str().into(),
    }
}
