//! The paths and units that our own helpers have, by which both readers and writers tell them from an author's.

use bootstrap_document::{Finding, Path, code};
use bootstrap_model::{Unit, is_within};
use cloudinit_types::{CloudConfig, Command};

/// Where our own scripts and records are kept.
pub(crate) const STATE: &str = "/var/lib/firstboot";
/// What the names of our own units and scripts start with.
const OWN_PREFIX: &str = "firstboot-";
pub(crate) const COMMAND_PREFIX: &str = "firstboot-command-";
/// cloud-init runs the scripts in this directory at every boot.
pub(crate) const PER_BOOT: &str = "/var/lib/cloud/scripts/per-boot";
/// Exists once the early script has begun, and has content once it has succeeded. `bootcmd` runs at
/// every boot, but this directory is made anew for each instance.
pub(crate) const EARLY_MARK: &str = "/var/lib/cloud/instance/firstboot";

/// Whether we may give `name` to a unit of ours. Other names with our prefix are free for authors.
pub(crate) fn is_own_unit(name: &str) -> bool {
    const STEMS: [&str; 9] = [
        "disable",
        "disks",
        "gate",
        "instances",
        "metadata",
        "reload",
        "scripts",
        "settings",
        "setup",
    ];
    name.strip_prefix(OWN_PREFIX).is_some_and(|rest| {
        rest.starts_with("command-")
            || rest.starts_with("swap-")
            || rest == "commands.target"
            || rest
                .split_once('.')
                .is_some_and(|(stem, suffix)| STEMS.contains(&stem) && !suffix.contains('.'))
    })
}

/// The name of the service that a command becomes.
pub(crate) fn command_unit(command: &bootstrap_model::Command) -> String {
    let usual = || format!("{COMMAND_PREFIX}{}.service", command.name);
    command.unit.as_deref().map_or_else(usual, String::from)
}

/// Whether only we write to `path`, so that no image has anything there.
pub(crate) fn is_own_path(path: &str) -> bool {
    let entry_in = |directory| path.strip_prefix(directory)?.strip_prefix('/')?.split('/').next();
    // A unit's drop-ins and links lie in directories that are named after it.
    let is_of_own_unit = |entry: &str| {
        let unit = [".d", ".wants", ".requires"].iter().find_map(|end| entry.strip_suffix(end));
        is_own_unit(unit.unwrap_or(entry))
    };
    is_within(path, STATE)
        || entry_in(Unit::DIRECTORY).is_some_and(is_of_own_unit)
        || entry_in(PER_BOOT) == Some("firstboot-commands")
}

pub(crate) fn is_boot_script(command: &Command) -> bool {
    matches!(command, Command::Shell(script) if script.contains(EARLY_MARK))
}

/// Whether a config has helper scripts. They depend on all its other keys, and on their order.
pub(crate) fn has_helpers(config: &CloudConfig) -> bool {
    config.bootcmd.iter().any(is_boot_script)
        || config.write_files.iter().any(|it| is_own_path(&it.path))
}

/// The refusal of a helper that has no valid receipt, for the other engine. Its own gets it back as it is.
pub(crate) fn refusal(at: Path) -> Finding {
    let message = "this is a helper for the other engine, and the input has no valid receipt that says what it is for";
    Finding::error(code::UNSUPPORTED, at, message)
        .help("render the file that this one was rendered from, and make any change there")
}
