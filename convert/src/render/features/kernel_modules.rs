//! Kernel modules, as a file for `systemd-modules-load`.

use std::collections::HashMap;

use bootstrap_document::{InvalidValue, path};
use bootstrap_model::{Content, File, KernelModule, Method};

use crate::render::catch_up::is_read_from;
use crate::render::plan::{Plan, Report, distinct, lossy_text};

const FIELD: &str = "kernelModules";
const FILE: &str = "/etc/modules-load.d/firstboot.conf";

pub(super) fn lower(modules: &[KernelModule], plan: &mut Plan<'_>) -> Result<(), InvalidValue> {
    if modules.is_empty() {
        return Ok(());
    }
    let mut modprobe =
        plan.machine.files.iter().filter(|it| is_read_from(&it.path, "modprobe.d", ".conf"));
    check_blacklists(modules, modprobe.clone(), &plan.findings);
    let lines = distinct(modules.iter().map(|module| format!("{module}\n")));
    plan.add_file(FIELD, File::new(FILE, lines.concat())?);
    // A module takes its options only as it is loaded, so it waits for a file of them that comes late.
    let is_late = |file: &File| {
        matches!(file.content, Content::Remote(_))
            || file.method == Method::Deferred
            || !file.metadata.is_empty()
    };
    plan.early_files.extend((!modprobe.any(is_late)).then_some(FILE));
    Ok(())
}

/// `systemd-modules-load` passes over a module that is on a blacklist, and reports no failure.
fn check_blacklists<'f>(
    modules: &[KernelModule],
    files: impl Iterator<Item = &'f File>,
    findings: &Report,
) {
    let mut listed = HashMap::new();
    for file in files {
        for line in lossy_text(file).unwrap_or_default().lines() {
            let mut words = line.split_whitespace();
            if let (Some("blacklist"), Some(name)) = (words.next(), words.next()) {
                listed.insert(name.replace('-', "_"), &file.path);
            }
        }
    }
    for (index, module) in modules.iter().enumerate() {
        if let Some(path) = listed.get(&module.replace('-', "_")) {
            let message = format!("`{path}` has this module on its blacklist");
            findings.contradiction(path![FIELD, index], message, "keep one of the two");
        }
    }
}
