//! `groups`, `users`, and the keys of the default user.

use std::collections::HashSet;

use bootstrap_document::path;
use bootstrap_model::{AccountName, Group, Section, User};
use cloudinit_types::{self as cloud, CloudConfig, UserEntry};

use super::{note_native, without_final_slash};
use crate::import::draft::Draft;
use crate::import::entry::Entry;
use crate::native::cloud_init::{named_users, unlocked};
use crate::{Engine, Os};

/// Takes out of `config` what fits the draft.
pub(super) fn convert(config: &mut CloudConfig, draft: &mut Draft) {
    let items = config.users.as_deref().unwrap_or_default();
    let is_default = |user: &cloud::User| user.name.as_deref() == Some("default");
    // With `user`, cloud-init makes the default user whatever the list says.
    let keeps_default = config.users.is_none()
        || config.user.is_some()
        || items.iter().flat_map(named_users).any(|it| is_default(&it));
    if !keeps_default {
        draft.machine.default_user.keep = Some(false);
        draft.note_origin(path!["defaultUser", "keep"], path!["users"]);
    }
    let (mut native, mut follows_native, mut names) = (Vec::new(), false, HashSet::new());
    for (index, item) in items.iter().enumerate() {
        for item in named_users(item) {
            let mut entry = draft.entry(path!["users", index]);
            let is_taken = if is_default(&item) {
                default_user(&item, &mut entry, draft);
                draft.accept(entry)
            } else {
                names.extend(item.name.clone());
                // Numbers are given out in order, so whatever follows a native user is native too.
                entry.inexact_if(follows_native);
                let (user, at) = (user(&item, &mut entry), entry.path(""));
                let place = path!["users", draft.machine.users.len()];
                follows_native = !draft.add(entry, user, "users", |machine| &mut machine.users);
                if !follows_native {
                    let key = if item.hashed_passwd.is_some() { "hashed_passwd" } else { "passwd" };
                    draft.origins.add(place.clone().join("passwordHash"), at.clone().join(key));
                    draft.origins.add(place.join("cloudConfig"), at);
                }
                !follows_native
            };
            if !is_taken {
                let is_named = matches!(items[index], UserEntry::Name(_) | UserEntry::Names(_));
                let name = item.name.clone().filter(|_| is_named);
                native.push((index, name.map_or_else(|| item.into(), UserEntry::Name)));
            } else if is_default(&item) {
                native.push((index, UserEntry::Default));
            }
        }
    }
    // A list without `default` would remove that user, but the model's users come with it.
    let has_others = native.iter().any(|(_, item)| *item != UserEntry::Default);
    native.retain(|(_, item)| {
        *item != UserEntry::Default || has_others && draft.machine.users.is_empty()
    });
    for (kept, (index, _)) in native.iter().enumerate() {
        note_native(path!["users", kept], path!["users", *index], draft);
    }
    config.users = has_others.then(|| native.into_iter().map(|(_, item)| item).collect());
    groups(config, &names, draft);
    default_keys(config, keeps_default, draft);
}

/// The machine takes all groups or none, so that they keep their order.
fn groups(config: &mut CloudConfig, users: &HashSet<String>, draft: &mut Draft) {
    let groups = config.groups.iter().enumerate().map(|(index, item)| {
        let mut entry = draft.entry(path!["groups", index]);
        let group = group(item, users, &mut entry);
        (entry, group)
    });
    let groups: Vec<_> = groups.collect();
    if draft.is_import && !groups.iter().all(|(entry, _)| draft.takes(entry)) {
        return groups.into_iter().for_each(|(entry, _)| draft.keep_native(entry));
    }
    for (entry, group) in groups {
        draft.add(entry, group, "groups", |machine| &mut machine.groups);
    }
    config.groups.clear();
}

fn group(item: &cloud::Group, new_users: &HashSet<String>, entry: &mut Entry) -> Option<Group> {
    // cloud-init passes over a member whom it has yet to create.
    entry.inexact_if(!item.members.is_empty());
    let adds = item.members.iter().any(|name| name == "root" || !new_users.contains(name.as_str()));
    let why = "only cloud-init adds the image's users to a group";
    entry.refuse_if(adds, "", why, "name the group in each user's `groups`");
    entry.parse::<AccountName>("", &item.name).map(|name| Group::from(name).plain(true))
}

/// Settings for the user called `default`, of which only keys have a counterpart.
fn default_user(item: &cloud::User, entry: &mut Entry, draft: &mut Draft) {
    let mut only_keys = cloud::User::new("default");
    entry.inexact_if(*item != only_keys);
    only_keys.ssh_authorized_keys.clone_from(&item.ssh_authorized_keys);
    let why = "only cloud-init changes the default user without knowing its name";
    entry.refuse_if(*item != only_keys, "", why, "name it");
    if !draft.is_import {
        const KEY: &str = "ssh_authorized_keys";
        let keys = entry.ssh_keys(KEY, &item.ssh_authorized_keys);
        draft.origins.add(path!["defaultUser", "sshAuthorizedKeys"], entry.path(KEY));
        draft.machine.default_user.ssh_authorized_keys.extend(keys);
    }
}

fn default_keys(config: &mut CloudConfig, keeps_default: bool, draft: &mut Draft) {
    if config.ssh_authorized_keys.is_empty() {
        return;
    }
    let mut entry = draft.entry(path!["ssh_authorized_keys"]);
    let is_for_nobody = !keeps_default || draft.machine.default_user.keep == Some(false);
    let why = "these keys are for the default user, whom `users` leaves out";
    entry.refuse_if(is_for_nobody, "", why, "add `default` to `users`, or give the keys to a user");
    let (keys, at) = (entry.ssh_keys("", &config.ssh_authorized_keys), entry.path(""));
    if draft.accept(entry) {
        draft.origins.add(path!["defaultUser", "sshAuthorizedKeys"], at.clone());
        draft.origins.add(path!["defaultUser"], at);
        draft.machine.default_user.ssh_authorized_keys.extend(keys);
        config.ssh_authorized_keys.clear();
    }
}

fn user(item: &cloud::User, entry: &mut Entry) -> Option<User> {
    let why = "only cloud-init makes users through snapd";
    entry.refuse_if(item.snapuser.is_some(), "snapuser", why, "give a `name` and keys");
    entry.inexact_if(!item.extra.is_empty());
    let name = item.name.as_deref().filter(|_| item.snapuser.is_none())?;
    let mut user = User::from(entry.parse::<AccountName>("name", name)?);
    user.sudo = entry.each("sudo", &item.sudo);
    user.ssh_authorized_keys = entry.ssh_keys("ssh_authorized_keys", &item.ssh_authorized_keys);
    user.lock_password = (item.lock_passwd != Some(false)).then_some(true);
    let hash = item.hashed_passwd.as_deref().map(|hash| unlocked(hash, user.lock_password));
    user.password_hash = entry.given("hashed_passwd", hash);
    // `passwd` is only for a new account, and any image may have this one already.
    let name = user.name.as_str();
    let mut images = Os::USUAL.iter().filter(|os| os.engine == Engine::CloudInit);
    let may_exist = images.any(|os| os.user(name).is_some() || os.default_users.has(name));
    let is_harmless = user.lock_password.is_some() && user.password_hash.is_none() && !may_exist;
    if is_harmless {
        user.password_hash = entry.given("passwd", item.passwd.as_deref());
    }
    user.cloud_config = further_keys(item, !is_harmless, entry);
    user.plain = true;
    let as_existing = user.clone();

    user.gecos = entry.given("gecos", item.gecos.as_deref());
    user.uid = item.uid;
    user.home_dir = entry.given("homedir", item.homedir.as_deref().map(without_final_slash));
    user.shell = entry.given("shell", item.shell.as_deref());
    user.primary_group = entry.given("primary_group", item.primary_group.as_deref());
    user.groups = entry.each("groups", &item.groups);
    user.system = item.system == Some(true);
    user.create_home = (item.no_create_home == Some(true) && !user.system).then_some(false);
    if user.name.as_str() == "root" && user != as_existing {
        // cloud-init passes over these settings for an account that exists.
        entry.inexact_if(true);
        return Some(as_existing);
    }
    Some(user)
}

/// The keys that the model has no field for.
fn further_keys(item: &cloud::User, with_passwd: bool, entry: &mut Entry) -> Section {
    let mut keys = cloud::User::default();
    keys.passwd = item.passwd.clone().filter(|_| with_passwd);
    (keys.create_groups, keys.no_user_group) = (item.create_groups, item.no_user_group);
    (keys.no_log_init, keys.ssh_redirect_user) = (item.no_log_init, item.ssh_redirect_user);
    (keys.expiredate, keys.inactive) = (item.expiredate.clone(), item.inactive.clone());
    (keys.doas, keys.ssh_import_id) = (item.doas.clone(), item.ssh_import_id.clone());
    keys.plain_text_passwd.clone_from(&item.plain_text_passwd);
    keys.selinux_user.clone_from(&item.selinux_user);
    if keys == cloud::User::default() {
        return Section::default();
    }
    let keys = Section::of(&keys).unwrap_or_default().sorted();
    entry.refuse_jinja("", &keys);
    keys
}
