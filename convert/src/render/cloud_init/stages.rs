//! What would stop cloud-init before it has set the machine up.

use bootstrap_document::path;
use bootstrap_model::{File, Method, Unit};

use crate::render::plan::{Plan, lossy_text};

const DISABLED: &str = "/etc/cloud/cloud-init.disabled";
const UNITS: [&str; 8] = [
    "cloud-config.service",
    "cloud-config.target",
    "cloud-final.service",
    "cloud-init-local.service",
    "cloud-init-main.service",
    "cloud-init-network.service",
    "cloud-init.service",
    "cloud-init.target",
];

/// Defers the files that can wait for cloud-init's last stage, and refuses the rest.
pub(super) fn protect(plan: &mut Plan<'_>) {
    let machine = plan.machine;
    let refuse = |at| {
        let message = "this would stop cloud-init before it has set the machine up";
        let help =
            format!("to keep it from running at later boots, write an empty file `{DISABLED}`");
        plan.findings.unsupported(at, message, help);
    };
    let is_unit = |path: &str| {
        let name = path.strip_prefix(Unit::DIRECTORY).and_then(|rest| rest.strip_prefix('/'));
        name.is_some_and(|name| UNITS.contains(&name))
    };
    for file in plan.files.iter_mut().filter(|file| !file.method.is_plain()) {
        if is_unit(&file.path) {
            refuse(file.origin.path());
        } else if changes_later_stages(file) {
            file.to_mut().method = Method::Deferred;
        }
    }
    for (index, link) in machine.links.iter().enumerate() {
        if is_unit(&link.path) || link.path.as_str() == DISABLED {
            refuse(path!["links", index]);
        }
    }
    for (index, unit) in machine.units.iter().enumerate() {
        let stops =
            unit.masked == Some(true) || unit.enabled == Some(false) || unit.contents.is_some();
        if stops && UNITS.contains(&unit.name.as_str()) {
            refuse(path!["units", index]);
        }
    }
}

/// Whether cloud-init's later stages would read the file. Deferred, it is written once the last has begun.
fn changes_later_stages(file: &File) -> bool {
    let lists_modules = || lossy_text(file).is_ok_and(|text| text.contains("_modules"));
    [DISABLED, "/etc/cloud/cloud.cfg"].contains(&file.path.as_str())
        || file.path.starts_with("/etc/cloud/cloud.cfg.d/") && lists_modules()
}
