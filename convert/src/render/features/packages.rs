//! Packages, which only cloud-init installs.

use bootstrap_document::path;
use bootstrap_model::{Package, Packages};
use cloudinit_types::PackageEntry;

use crate::Engine;
use crate::render::plan::Plan;

pub(super) fn lower(packages: &Packages, plan: &mut Plan<'_>) {
    let without_manager = plan.target.os.as_ref().filter(|os| os.package_manager.is_none());
    if plan.target.engine == Engine::CloudInit && without_manager.is_none() {
        plan.cloud_config.package_update = packages.update;
        plan.cloud_config.package_upgrade = packages.upgrade;
        plan.cloud_config.packages = packages.install.iter().map(entry).collect();
        return;
    }
    let (message, help) = match without_manager.filter(|_| plan.target.engine == Engine::CloudInit)
    {
        Some(os) => (
            format!("{os} has no package manager"),
            "name its `packageManager`, or build the software into the image".into(),
        ),
        None => {
            let advice = plan.target.os.as_ref().map(|os| os.instead_of_packages.clone());
            let usual = "run the software as a container, or build it into the image";
            ("Ignition installs no packages".into(), advice.unwrap_or(usual.into()))
        }
    };
    let asked = [
        ("update", packages.update == Some(true)),
        ("upgrade", packages.upgrade == Some(true)),
        ("install", !packages.install.is_empty()),
    ];
    for (key, _) in asked.into_iter().filter(|(_, is_asked)| *is_asked) {
        plan.findings.unsupported(path!["packages", key], message.clone(), help.clone());
    }
}

fn entry(Package { name, version, .. }: &Package) -> PackageEntry {
    match version {
        Some(version) => PackageEntry::Versioned(vec![name.to_string(), version.to_string()]),
        None => name.as_str().into(),
    }
}
