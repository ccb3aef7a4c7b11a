//! How a machine's parts are put in place, which is a difference only where the machine shows it.
//!
//! Each importer notes its format's own way, so two inputs that write the same `/etc/motd` seldom agree on it.

use std::collections::HashMap;

use bootstrap_model::{File, Machine, Method};

use crate::render::settings::is_read_early;
use crate::render::shapes_accounts;

/// Takes out of two canonical machines each method and `plain` that changes nothing.
pub(super) fn drop_unless_felt(before: &mut Machine, after: &mut Machine) {
    let has_accounts = has_accounts(before) || has_accounts(after);
    let [old, new] = [&*before, &*after].map(|machine| {
        let effects =
            machine.files.iter().map(|it| (it.path.clone(), Effect::of(it, has_accounts)));
        effects.collect::<HashMap<_, _>>()
    });
    for machine in [before, after] {
        for file in &mut machine.files {
            let [old, new] = [&old, &new].map(|it| it.get(&file.path).copied().unwrap_or_default());
            if old == new {
                file.method = Method::default();
            }
        }
        machine.links.iter_mut().for_each(|link| link.method = Method::default());
        machine.users.iter_mut().for_each(|user| user.plain = false);
    }
}

/// What a file's method does to the first boot.
#[derive(Clone, Copy, Default, PartialEq)]
struct Effect {
    /// The system has read the file's directory already, and nothing makes it read it again.
    waits_for_reboot: bool,
    /// The file is there when the users and groups are made, and has a say in how.
    shapes_accounts: bool,
}

impl Effect {
    fn of(file: &File, has_accounts: bool) -> Self {
        Self {
            waits_for_reboot: file.method.is_plain() && is_read_early(&file.path),
            shapes_accounts: file.method == Method::Plain
                && has_accounts
                && shapes_accounts(&file.path),
        }
    }
}

fn has_accounts(machine: &Machine) -> bool {
    let native = &machine.native;
    !machine.users.is_empty()
        || !machine.groups.is_empty()
        || [&native.cloud_config, &native.jinja_config].iter().any(|it| it.get("users").is_some())
}
