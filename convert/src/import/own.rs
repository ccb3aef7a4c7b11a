//! What our own renderers wrote.
//!
//! Helper scripts and their units have names that a machine may not use. An importer keeps them in
//! the native section, so they return to their engine unchanged. To read one back as the setting
//! that it was made for, recognise it here.

use bootstrap_document::{Finding, Path};
use cloudinit_types::{CloudConfig, Command};

use crate::render::{EARLY_MARK, OWN_PREFIX, is_own_path};

pub(super) fn is_file(path: &str) -> bool {
    is_own_path(path)
}

pub(super) fn is_unit(name: &str) -> bool {
    name.starts_with(OWN_PREFIX)
}

pub(super) fn is_boot_script(command: &Command) -> bool {
    matches!(command, Command::Shell(script) if script.contains(EARLY_MARK))
}

/// Whether a config has helper scripts. They depend on all its other keys, and on their order.
pub(super) fn is_cloud_config(config: &CloudConfig) -> bool {
    config.bootcmd.iter().any(is_boot_script)
        || config.write_files.iter().any(|it| is_file(&it.path))
}

pub(super) fn refusal(at: Path) -> Finding {
    Finding::error("unsupported", at, "firstboot wrote this helper for the other engine")
        .help("render the file that this one was rendered from")
}
