//! How a machine's parts are put in place, which is a difference only where the machine shows it.
//!
//! Each importer notes its format's own way, so two inputs that write the same `/etc/motd` seldom agree on it.

use std::collections::{HashMap, HashSet};

use bootstrap_model::{Machine, Method, User};

use crate::pipeline::MethodEffects;
use crate::{Engine, Os};

/// Gives a machine's form for one target the methods and `plain` of the machine itself.
pub(super) fn restore(mut form: Machine, machine: &Machine) -> Machine {
    let original = by_path(&machine.with_methods());
    for (path, method) in methods_mut(&mut form) {
        *method = original.get(path).copied().unwrap_or(*method);
    }
    let plain: HashSet<_> = machine.users.iter().filter(|it| it.plain).map(|it| &it.name).collect();
    form.users.iter_mut().for_each(|user| user.plain = plain.contains(&user.name));
    form
}

/// Takes out of two canonical machines each method and `plain` that changes nothing, under `engine`
/// or else under either.
pub(super) fn drop_ineffective(before: &mut Machine, after: &mut Machine, engine: Option<Engine>) {
    use Method::{Create, Deferred, Overwrite, Replace, ReplaceFile};
    let has_accounts = has_accounts(before) || has_accounts(after);
    let has_packages = has_packages(before) || has_packages(after);
    let has_methods =
        [&mut *before, &mut *after].into_iter().flat_map(methods_mut).any(|(_, it)| *it != Replace);
    let sides = if has_methods { [by_path(before), by_path(after)] } else { Default::default() };
    let makes_a_difference = |path: &str| {
        let [old, new] = sides.each_ref().map(|methods| methods.get(path).copied());
        let [old_effects, new_effects] = [old, new]
            .map(|method| MethodEffects::of(path, method.unwrap_or(Replace), engine, has_accounts));
        match old.zip(new) {
            _ if old_effects != new_effects => true,
            // Within one format these were the author's choice, and decide whether a directory is deleted.
            Some((Create, Overwrite) | (Overwrite, Create)) => true,
            Some((Replace, ReplaceFile) | (ReplaceFile, Replace)) => true,
            Some((old, new)) => has_packages && (old == Deferred) != (new == Deferred),
            None => false,
        }
    };
    for machine in [before, after] {
        for (_, method) in methods_mut(machine).filter(|(path, _)| !makes_a_difference(path)) {
            *method = Method::default();
        }
        for user in &mut machine.users {
            user.plain &= engine != Some(Engine::Ignition) && has_ignored_settings(user);
        }
    }
}

fn by_path(machine: &Machine) -> HashMap<String, Method> {
    let files = machine.files.iter().map(|it| (it.path.to_string(), it.method));
    files.chain(machine.links.iter().map(|it| (it.path.to_string(), it.method))).collect()
}

fn methods_mut(machine: &mut Machine) -> impl Iterator<Item = (&str, &mut Method)> {
    let files = machine.files.iter_mut().map(|it| (it.path.as_str(), &mut it.method));
    files.chain(machine.links.iter_mut().map(|it| (it.path.as_str(), &mut it.method)))
}

/// Whether an image may have the account already, so that cloud-init itself would ignore its settings.
fn has_ignored_settings(user: &User) -> bool {
    let has_settings = user.shell.is_some()
        || user.uid.is_some()
        || user.gecos.is_some()
        || user.home_dir.is_some()
        || user.primary_group.is_some()
        || !user.groups.is_empty();
    let mut images = Os::USUAL.iter().filter(|os| os.engine == Engine::CloudInit);
    has_settings && images.any(|os| os.user(user.name.as_str()).is_some())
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
