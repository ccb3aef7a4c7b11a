//! Kernel modules, which `systemd-modules-load.service` loads.

use std::collections::HashMap;

use bootstrap_document::{InvalidValue, path};
use bootstrap_model::{Content, File, KernelModule, Method};

use crate::render::catch_up::is_read_from;
use crate::render::plan::{Plan, distinct};

const FIELD: &str = "kernelModules";
pub(super) const UNIT: &str = "systemd-modules-load.service";
const LIST: &str = "/etc/modules-load.d/firstboot.conf";
const DROPIN: &str = "/etc/systemd/system/systemd-modules-load.service.d/firstboot.conf";

pub(super) fn lower(modules: &[KernelModule], plan: &mut Plan<'_>) -> Result<(), InvalidValue> {
    if modules.is_empty() {
        return Ok(());
    }
    plan.check_unmasked(FIELD, UNIT);
    check_blacklists(modules, plan);
    let names = distinct(modules.iter().map(ToString::to_string));
    plan.add_file(FIELD, File::new(LIST, names.join("\n") + "\n")?);
    // The service itself passes over what the image's blacklists name, as Ubuntu's do `softdog`.
    let load = format!("modprobe -qa {}", names.join(" "));
    let mut dropin = File::new(DROPIN, format!("[Service]\nExecStartPre=-{load}\n"))?;
    // Under cloud-init the first boot needs no reload for it, since the scripts run the same command.
    dropin.method = Method::Plain;
    plan.add_file(FIELD, dropin);
    plan.after_files.text(&load).text(" || true\n");
    if can_load_early(plan) {
        plan.before_services.text(&load).text(" || true\n");
    }
    Ok(())
}

/// Whether `write_files` brings all that decides which modules are loaded, and with which options.
pub(super) fn can_load_early(plan: &Plan<'_>) -> bool {
    let is_late = |file: &&File| {
        matches!(file.content, Content::Remote(_))
            || file.method == Method::Deferred
            || !file.metadata.is_empty()
    };
    let is_for_modules =
        |path| ["modprobe.d", "modules-load.d"].iter().any(|it| is_read_from(path, it, ".conf"));
    let own = plan.machine.files.iter().filter(is_late).map(|file| file.path.as_str());
    let native = plan.sections.configs.iter().flat_map(|(_, config, _)| &config.write_files);
    !own.chain(native.filter(|file| file.defer == Some(true)).map(|file| &*file.path))
        .any(is_for_modules)
}

/// Refuses a module that the machine itself forbids.
fn check_blacklists(modules: &[KernelModule], plan: &Plan<'_>) {
    let mut forbidden = HashMap::new();
    for (path, text) in plan.authors_texts(|path| is_read_from(path, "modprobe.d", ".conf")) {
        for line in text.lines() {
            if let ["blacklist", name, ..]
            | [
                "install",
                name,
                "/bin/true" | "/bin/false" | "/usr/bin/true" | "/usr/bin/false",
                ..,
            ] = Vec::from_iter(line.split_whitespace())[..]
            {
                forbidden.insert(name.replace('-', "_"), path);
            }
        }
    }
    let arguments =
        plan.ignition.kernel_arguments.should_exist.iter().filter_map(|it| it.split_once('='));
    for (_, names) in
        arguments.filter(|(key, _)| ["module_blacklist", "modprobe.blacklist"].contains(key))
    {
        forbidden.extend(names.split(',').map(|name| (name.replace('-', "_"), "kernelArguments")));
    }
    for (index, module) in modules.iter().enumerate() {
        if let Some(place) = forbidden.get(&module.replace('-', "_")) {
            let message = format!("`{place}` forbids this module");
            plan.findings.contradiction(path![FIELD, index], message, "keep one of the two");
        }
    }
}
