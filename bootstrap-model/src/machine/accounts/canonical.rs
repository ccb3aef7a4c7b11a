//! The canonical form of groups and users.

use std::collections::HashSet;

use super::ssh_key::canonicalize_keys;
use crate::canonical::as_set;
use crate::{Group, Machine, PasswordHash, User};

/// Every system has these, so they take no number and their place in the list says nothing.
const IN_EVERY_IMAGE: [&str; 3] = ["root", "adm", "systemd-journal"];

pub(crate) fn canonicalize(machine: &mut Machine) {
    let Machine { groups, users, .. } = machine;
    let services: HashSet<_> = users.iter().filter(|it| it.system).map(|it| &it.name).collect();
    let mut known: HashSet<_> = groups.iter().map(|group| group.name.clone()).collect();
    let named = users.iter().flat_map(|user| user.primary_group.iter().chain(&user.groups));
    for name in named.filter(|&name| known.insert(name.clone())) {
        groups.push(Group::from(name.clone()).system(services.contains(name)));
    }
    groups.retain(|group| {
        group.gid.is_some()
            || group.sudo.is_some()
            || !IN_EVERY_IMAGE.contains(&group.name.as_str())
    });
    groups.iter_mut().for_each(|group| group.plain = false);
    // Groups that the image has take no number, so their order does not matter.
    groups.sort_by_cached_key(|group| group.existing.then(|| group.name.clone()));

    for user in users.iter_mut().filter(|user| !user.absent && !user.existing) {
        if known.contains(&user.name) {
            user.primary_group.get_or_insert_with(|| user.name.clone());
        }
        user.gecos.take_if(|gecos| gecos.is_empty());
        let gets_home = user.gets_home();
        user.create_home = None;
        user.create_home = (user.gets_home() != gets_home).then_some(gets_home);
        as_set(&mut user.groups);
        password(user);
        canonicalize_keys(&mut user.ssh_authorized_keys);
    }
    // Accounts are removed before any is created.
    users.sort_by_cached_key(|user| (!user.absent, user.absent.then(|| user.name.clone())));
}

/// A lock is spelt as `lockPassword`, and not as part of the hash.
fn password(user: &mut User) {
    let field = user.password_field().map(String::from);
    let behind_lock = |field: &str| {
        PasswordHash::new(field.strip_prefix('!').filter(|hash| !hash.starts_with('!'))?).ok()
    };
    (user.password_hash, user.lock_password) = match field.as_deref() {
        None => (None, None),
        Some(User::NO_PASSWORD) => (None, Some(true)),
        Some(field) => match behind_lock(field) {
            Some(hash) => (Some(hash), Some(true)),
            None => (field.parse().ok(), None),
        },
    };
}
