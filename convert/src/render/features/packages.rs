//! Packages, which only cloud-init installs.

use bootstrap_document::path;
use bootstrap_model::{Package, Packages};
use cloudinit_types::PackageEntry;

use crate::Engine;
use crate::render::plan::Plan;

pub(super) fn lower(packages: &Packages, plan: &mut Plan<'_>) {
    if plan.target.engine == Engine::CloudInit {
        plan.cloud_config.package_update = packages.update;
        plan.cloud_config.package_upgrade = packages.upgrade;
        plan.cloud_config.packages = packages.install.iter().map(entry).collect();
        return;
    }
    let advice = plan.target.os.as_ref().map(|os| os.instead_of_packages.clone());
    let help =
        advice.unwrap_or("run the software as a container, or build it into the image".into());
    let asked = [
        ("update", packages.update == Some(true)),
        ("upgrade", packages.upgrade == Some(true)),
        ("install", !packages.install.is_empty()),
    ];
    for (key, _) in asked.into_iter().filter(|(_, is_asked)| *is_asked) {
        plan.findings.unsupported(
            path!["packages", key],
            "Ignition installs no packages",
            help.clone(),
        );
    }
}

fn entry(Package { name, version, .. }: &Package) -> PackageEntry {
    match version {
        Some(version) => PackageEntry::Versioned(vec![name.to_string(), version.to_string()]),
        None => name.as_str().into(),
    }
}
