//! A native list of cloud-init's modules replaces the image's, and may lack one that the machine needs.

use bootstrap_document::{Finding, Findings, code, path};
use bootstrap_model::{Data, Section};
use cloudinit_types::CloudConfig;

use super::parts::{Layout, Stage};

const INIT: &str = "cloud_init_modules";
const CONFIG: &str = "cloud_config_modules";
const FINAL: &str = "cloud_final_modules";

/// A key that the model writes, a module that it needs, and the list in which images have that.
#[rustfmt::skip]
const NEEDED: [(&str, &str, &str); 19] = [
    ("bootcmd", "bootcmd", INIT), ("write_files", "write_files", INIT), ("users", "users_groups", INIT),
    ("groups", "users_groups", INIT), ("users", "ssh", INIT), ("ssh_authorized_keys", "ssh", INIT),
    ("ca_certs", "ca_certs", INIT), ("hostname", "set_hostname", INIT), ("disk_setup", "disk_setup", INIT),
    ("fs_setup", "disk_setup", INIT), ("mounts", "mounts", INIT), ("ssh_pwauth", "set_passwords", INIT),
    ("ntp", "ntp", CONFIG), ("timezone", "timezone", CONFIG), ("runcmd", "runcmd", CONFIG),
    ("runcmd", "scripts_user", FINAL), ("packages", "package_update_upgrade_install", FINAL),
    ("package_update", "package_update_upgrade_install", FINAL),
    ("package_upgrade", "package_update_upgrade_install", FINAL),
];

/// Refuses each list of `native` that keeps cloud-init from acting on `rendered`.
pub(super) fn check(rendered: &CloudConfig, layout: &Layout<'_>, native: &CloudConfig) -> Findings {
    let mut findings = Findings::new();
    if !changes_modules(native) {
        return findings;
    }
    let (Ok(keys), Ok(lists)) = (Section::of(rendered), Section::of(native)) else {
        return findings;
    };
    let by_key = NEEDED.iter().filter(|(key, ..)| keys.get(key).is_some());
    let mut needed: Vec<_> = by_key.map(|&(_, module, list)| (module, list)).collect();
    let defers = rendered.write_files.iter().any(|file| file.defer == Some(true));
    needed.extend(defers.then_some(("write_files_deferred", FINAL)));
    let stages = layout.scripts.iter().filter(|_| layout.commands > 0);
    needed.extend(stages.map(|(stage, _)| match stage {
        Stage::PerOnce => ("scripts_per_once", FINAL),
        Stage::PerBoot => ("scripts_per_boot", FINAL),
        Stage::PerInstance => ("scripts_per_instance", FINAL),
        Stage::User => ("scripts_user", FINAL),
    }));
    needed.sort_unstable();
    needed.dedup();
    let listed = [INIT, CONFIG, FINAL].into_iter().flat_map(|list| lists.list(list));
    let listed: Vec<_> = listed.filter_map(name).collect();
    for (module, list) in needed {
        if lists.get(list).is_some() && listed.iter().all(|name| name != module) {
            let message = format!(
                "this list replaces the image's, and the rest of the machine needs the module `{module}`"
            );
            let finding = Finding::error(code::CONTRADICTION, path![list], message);
            findings.push(finding.help("add it to the list"));
        }
    }
    findings
}

/// Whether the modules that our helper scripts need may be missing, or run in another order.
pub(crate) fn changes_modules(config: &CloudConfig) -> bool {
    config.cloud_init_modules.is_some()
        || config.cloud_config_modules.is_some()
        || config.cloud_final_modules.is_some()
}

/// The module of an item, which may be `name`, `[name, frequency]` or a mapping.
fn name(item: &Data) -> Option<String> {
    let name = match item {
        Data::List(items) => items.first()?,
        Data::Map(keys) => keys.get("name")?,
        name => name,
    };
    Some(name.as_str()?.trim().trim_start_matches("cc_").replace('-', "_"))
}
