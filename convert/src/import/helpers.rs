//! Our own helpers in an input that has no valid receipt. They return to their engine as they are.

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
    let message = "this is a helper for the other engine, and not what firstboot writes for the rest of this file";
    Finding::error("unsupported", at, message)
        .help("render the file that this one was rendered from, and make any change there")
}
