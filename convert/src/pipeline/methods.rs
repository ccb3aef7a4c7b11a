//! What a machine shows of the method by which a file was written.

use bootstrap_model::{Machine, Method};

use crate::Engine;
use crate::render::catch_up::is_read_early;
use crate::target::paths::shapes_accounts;

/// The effects of a method on an image that has nothing in the file's way.
#[derive(Default, PartialEq)]
pub(crate) struct MethodEffects {
    /// The system has read the file already, and nothing reloads it.
    waits_for_reboot: bool,
    /// The file is there when the accounts are made.
    shapes_accounts: bool,
}

impl MethodEffects {
    /// The effects of writing the file at `path` under `engine`, or else under either engine.
    pub(crate) fn of(
        path: &str,
        method: Method,
        engine: Option<Engine>,
        has_accounts: bool,
    ) -> Self {
        let may_be_cloud_init = engine != Some(Engine::Ignition);
        Self {
            waits_for_reboot: may_be_cloud_init && method.is_plain() && is_read_early(path),
            shapes_accounts: has_accounts && method == Method::Plain && shapes_accounts(path),
        }
    }
}

/// Reduces each method to `Plain` if it has an effect, and else to the default.
pub(super) fn canonicalize(machine: &mut Machine, engine: Engine) {
    let has_accounts = machine.users.len() + machine.groups.len() > 0;
    for file in &mut machine.files {
        let effects = MethodEffects::of(&file.path, file.method, Some(engine), has_accounts);
        let has_none = effects == MethodEffects::default();
        file.method = if has_none { Method::Replace } else { Method::Plain };
    }
    machine.links.iter_mut().for_each(|link| link.method = Method::Replace);
    machine.users.iter_mut().for_each(|user| user.plain = false);
}
