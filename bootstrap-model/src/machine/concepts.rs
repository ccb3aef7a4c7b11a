//! What the shared machinery asks of the large concepts, and the order in which they answer.

use bootstrap_document::{Finding, Findings, code, path};

pub(crate) use super::disks::merge::normalize_selector;
pub(crate) use super::disks::wipes::check as check_layers;
#[cfg(feature = "yaml")]
pub(crate) use super::files::layer_file::check as check_layer_file;
pub(crate) use super::native::check_keys;
pub(crate) use super::native::files::native_files;
use super::{Machine, accounts, commands, disks, files, hostname, metadata, units};

/// The most users, units or commands. Each becomes several files or lines of a script, and so takes
/// kilobytes to render.
const MAX_COSTLY_ENTRIES: usize = 50_000;

/// Lists whose entries have a required field that an earlier layer may give, that field, and a
/// stand-in value with which an entry that lacks the field is read.
#[cfg(feature = "yaml")]
pub(crate) const STAND_INS: [(&str, &str, &str); 4] = [
    ("commands", "script", "true"),
    ("filesystems", "format", "ext4"),
    ("links", "target", "/"),
    ("mounts", "device", "none"),
];

/// Each adds to the machine so far, and may refer to what an earlier one has added.
#[cfg(feature = "arbitrary")]
pub(crate) const GENERATORS: [fn(&mut crate::Draw<'_, '_>, &mut Machine); 6] = [
    accounts::generate::generate,
    files::generate::generate,
    units::generate::generate,
    commands::generate::generate,
    files::generate_system::generate,
    disks::generate::generate,
];

/// Whether merging changes an entry of this layer's machine even if no other layer has that entry.
pub(crate) fn changes_entries(machine: &Machine) -> bool {
    machine.native.plain_write_files
}

/// Refuses a machine that is too large for the other rules to be applied.
pub(crate) fn check_size(machine: &Machine) -> Result<(), Findings> {
    let Machine { users, units, commands, .. } = machine;
    for (list, count) in
        [("users", users.len()), ("units", units.len()), ("commands", commands.len())]
    {
        if count > MAX_COSTLY_ENTRIES {
            let message = format!("a machine has at most {MAX_COSTLY_ENTRIES} {list}");
            return Err(Finding::error(code::LIMIT_EXCEEDED, path![list], message).into());
        }
    }
    Ok(())
}

pub(crate) fn check(machine: &Machine, findings: &mut Findings) {
    accounts::rules::check(machine, findings);
    files::rules::check(machine, findings);
    units::rules::check(machine, findings);
    commands::rules::check(machine, findings);
    metadata::rules::check(machine, findings);
    disks::rules::check(machine, findings);
}

pub(crate) fn canonicalize(machine: &mut Machine) {
    disks::canonical::canonicalize(machine);
    accounts::canonical::canonicalize(machine);
    // Files come before the host name and units, which take over files that have only default settings.
    files::canonical::canonicalize(machine);
    hostname::take_from_files(machine);
    units::canonical::canonicalize(machine);
    commands::canonical::canonicalize(machine);
}
