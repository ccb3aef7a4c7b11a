//! An author's files that take from `core` or the group `sudo` what Fedora CoreOS and Flatcar give them.
//! They would not reach the rules by which another system gets those rights.

use bootstrap_document::path;
use bootstrap_model::{File, Sudo};

use super::sudo::{MAIN, Rights};
use crate::render::plan::replacement::Replacement;
use crate::render::plan::{Entries, Report, lossy_text};
use crate::{Engine, Target};

/// Where Fedora CoreOS has its rule for the group `sudo`.
const OF_COREOS: &str = "/etc/sudoers.d/coreos-sudo-group";
/// Where cloud-init writes the default user's rule, which overrides every file before it.
const OF_CLOUD_INIT: &str = "/etc/sudoers.d/90-cloud-init-users";

pub(super) fn check(machine: Entries<'_>, target: &Target, rights: &Rights, findings: &Report) {
    let default = target.new_default_name(machine.default_user);
    let gives_root = || rights.users.iter().any(|(_, sudo)| *sudo == Sudo::WithoutPassword);
    if target.engine != Engine::CloudInit || default.is_none() && !gives_root() {
        return;
    }
    let drops_rule = |file: &Replacement| {
        let keeps_it = |text: &String| text.contains("NOPASSWD") || text.contains("includedir");
        !file.method.is_plain() && !file.text.as_ref().is_some_and(keeps_it)
    };
    let replaced =
        [MAIN, OF_COREOS].into_iter().filter_map(|path| Replacement::find(machine, path));
    let narrows = |line: &str| {
        let who = line.split_whitespace().next();
        (who == default || who == Some("%sudo"))
            && (!line.contains("NOPASSWD") || line.contains('!'))
    };
    let is_overridden = |file: &File| {
        default.is_some()
            && file.path.starts_with("/etc/sudoers.d/")
            && file.path.as_str() < OF_CLOUD_INIT
            && lossy_text(file).is_ok_and(|text| text.lines().any(narrows))
    };
    let overridden = machine.files.iter().enumerate().filter(|(_, file)| is_overridden(file));
    let overridden = overridden.map(|(index, _)| path!["files", index]);
    for at in replaced.filter(drops_rule).map(|file| file.at).chain(overridden) {
        let message = "this takes away sudo without a password, which cloud-init would give again";
        findings.unsupported(
            at,
            message,
            "write the rules to `/etc/sudoers.d/99-local`, which is read later",
        );
    }
}
