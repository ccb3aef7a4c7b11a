//! How a machine's parts are put in place, which is a difference only where the machine shows it.
//!
//! Each importer notes its format's own way, so two inputs that write the same `/etc/motd` seldom agree on it.

use std::collections::{HashMap, HashSet};

use bootstrap_model::{Machine, Method, User};

use crate::pipeline::is_read_early;
use crate::target::paths::shapes_accounts;
use crate::{Engine, Os};

/// Gives a machine's form for one target the methods and `plain` of the machine itself.
pub(super) fn restored(mut form: Machine, machine: &Machine) -> Machine {
    let methods = methods(&machine.with_methods());
    let files = form.files.iter_mut().map(|it| (&it.path, &mut it.method));
    for (path, method) in files.chain(form.links.iter_mut().map(|it| (&it.path, &mut it.method))) {
        *method = methods.get(path.as_str()).copied().unwrap_or(*method);
    }
    let plain: HashSet<_> = machine.users.iter().filter(|it| it.plain).map(|it| &it.name).collect();
    form.users.iter_mut().for_each(|user| user.plain = plain.contains(&user.name));
    form
}

/// Takes out of two canonical machines each method and `plain` that changes nothing, under `engine`
/// or else under either.
pub(super) fn drop_unless_felt(before: &mut Machine, after: &mut Machine, engine: Option<Engine>) {
    let facts = Facts {
        has_accounts: has_accounts(before) || has_accounts(after),
        has_packages: has_packages(before) || has_packages(after),
        may_be_cloud_init: engine != Some(Engine::Ignition),
    };
    let (old, new) = (methods(before), methods(after));
    for machine in [before, after] {
        let files = machine.files.iter_mut().map(|it| (&it.path, &mut it.method));
        let links = machine.links.iter_mut().map(|it| (&it.path, &mut it.method));
        for (path, method) in files.chain(links) {
            let [old, new] = [&old, &new].map(|it| it.get(path.as_str()).copied());
            if !facts.tell_apart(path, old, new) {
                *method = Method::default();
            }
        }
        for user in &mut machine.users {
            user.plain &= facts.may_be_cloud_init && is_passed_over(user);
        }
    }
}

fn methods(machine: &Machine) -> HashMap<String, Method> {
    let files = machine.files.iter().map(|it| (it.path.to_string(), it.method));
    files.chain(machine.links.iter().map(|it| (it.path.to_string(), it.method))).collect()
}

struct Facts {
    has_accounts: bool,
    has_packages: bool,
    may_be_cloud_init: bool,
}

impl Facts {
    fn tell_apart(&self, path: &str, old: Option<Method>, new: Option<Method>) -> bool {
        use Method::{Create, Deferred, Overwrite, Plain, Replace, ReplaceFile};
        let is_pair = |a, b| [(Some(a), Some(b)), (Some(b), Some(a))].contains(&(old, new));
        let effects = |method: Option<Method>| {
            let waits_for_reboot = self.may_be_cloud_init
                && method.is_some_and(Method::is_plain)
                && is_read_early(path);
            let shapes = method == Some(Plain) && self.has_accounts && shapes_accounts(path);
            (waits_for_reboot, shapes)
        };
        // Within one format these were the author's choice, and decide whether a directory is deleted.
        is_pair(Create, Overwrite)
            || is_pair(Replace, ReplaceFile)
            || self.has_packages
                && old.zip(new).is_some_and(|(a, b)| (a == Deferred) != (b == Deferred))
            || effects(old) != effects(new)
    }
}

/// Whether an image may have the account, to which cloud-init itself then gives none of these settings.
fn is_passed_over(user: &User) -> bool {
    let has_settings = user.shell.is_some()
        || user.uid.is_some()
        || user.gecos.is_some()
        || user.home_dir.is_some()
        || user.primary_group.is_some()
        || !user.groups.is_empty();
    let mut images = Os::ALL.iter().filter(|os| os.engine == Engine::CloudInit);
    has_settings && images.any(|os| os.users.contains(&user.name.as_str()))
}

fn has_accounts(machine: &Machine) -> bool {
    !machine.users.is_empty() || !machine.groups.is_empty() || has_native(machine, "users")
}

fn has_packages(machine: &Machine) -> bool {
    !machine.packages.install.is_empty()
        || machine.packages.upgrade == Some(true)
        || has_native(machine, "packages")
}

fn has_native(machine: &Machine, key: &str) -> bool {
    [&machine.native.cloud_config, &machine.native.jinja_config]
        .iter()
        .any(|it| it.get(key).is_some())
}
