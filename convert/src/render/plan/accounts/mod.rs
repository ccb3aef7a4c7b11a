//! Which groups and users to create, and in what order, so that both engines give out the same numbers.

mod hardening;
mod image;
pub(crate) mod sudo;
mod sudo_password;

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use bootstrap_document::{Path, path};
use bootstrap_model::{AccountName, Group, SshKey, User};

pub(crate) use self::image::is_service;
use self::sudo::Rights;
use super::{Entries, Report, distinct};
use crate::{Engine, Os, SystemUser, Target};

/// The day after the epoch; day 0 means "never" to some programs.
pub(crate) const EXPIRED: &str = "1970-01-02";

pub(crate) struct Accounts<'m> {
    /// The groups to create: those declared, and then those that users name.
    pub(crate) groups: Vec<Cow<'m, Group>>,
    /// The users to create, change or remove.
    pub(crate) users: Vec<Cow<'m, User>>,
    /// The image's accounts that only reserve a name, and make way for a user of that name.
    pub(crate) replaced: Vec<&'m SystemUser>,
    pub(crate) rights: Rights,
    /// Whether the output alone would read back as other accounts, at least on another system.
    pub(crate) need_receipt: bool,
}

impl<'m> Accounts<'m> {
    pub(crate) fn of(machine: Entries<'m>, target: &'m Target, findings: &Report) -> Self {
        let default = machine.default_user;
        image::check_default_name(machine, target, findings);
        let listed = machine.users.iter().enumerate().filter(|(_, user)| !user.existing);
        let mut listed: Vec<_> = listed.map(|(index, user)| (index, Cow::Borrowed(user))).collect();
        let rights = Rights::settle(machine, target, &mut listed, findings);
        let replaced: Vec<_> = listed
            .iter_mut()
            .filter_map(|(index, user)| image::reconcile(user, *index, &rights, target, findings))
            .collect();
        let is_replaced = |name: &str| replaced.iter().any(|account| account.name == name);
        let Groups { to_create: groups, known, has_left_out } =
            Groups::of(machine, &listed, is_replaced, target, findings);

        let is_left_to_cloud_init = leaves_groups_to_cloud_init(machine, target);
        let mut named_so_far: HashSet<_> = machine.groups.iter().map(|group| &group.name).collect();
        let mut group_exists = Vec::new();
        for (_, user) in &listed {
            named_so_far.extend(user.primary_group.iter().chain(&user.groups));
            let groups = if is_left_to_cloud_init { &named_so_far } else { &known };
            group_exists.push(groups.contains(&user.name));
        }
        let need_receipt = rights.needs_receipt
            || listed.len() < machine.users.len()
            || target.new_default_name(default).is_some();
        let mut users: Vec<_> = listed.into_iter().map(|(_, user)| user).collect();
        for (user, group_exists) in users.iter_mut().zip(group_exists) {
            if !is_replaced(&user.name) {
                adapt(user, target);
            }
            // `useradd` refuses to make a user's own group if a group of that name exists.
            if group_exists && user.primary_group.is_none() && !user.absent {
                user.to_mut().primary_group = Some(user.name.clone());
            }
        }
        if target.engine == Engine::Ignition {
            add_default_keys(machine, target, &mut users, findings);
        }
        // cloud-init creates the default user last, and numbers are given out in order.
        users.sort_by_key(|user| {
            let keeps_place = user.plain
                && (target.engine == Engine::CloudInit || default.keep == Some(false))
                || default.name.as_ref() == Some(&user.name);
            let is_last =
                user.uid.is_none() && !keeps_place && target.may_be_default(&user.name, default);
            (!user.absent, is_last)
        });
        let has_adapted = || {
            users.iter().any(|user| matches!(user, Cow::Owned(_))) && is_adapted(machine, target)
        };
        let need_receipt = need_receipt
            || target.os.is_some() && !is_left_to_cloud_init && (has_left_out || has_adapted());
        Self { groups, users, replaced, rights, need_receipt }
    }

    /// Whether the image's account or group of this name makes way for one of the machine's.
    pub(crate) fn replaces(&self, name: &str) -> bool {
        self.replaced.iter().any(|account| account.name == name)
    }
}

struct Groups<'m, 'u> {
    to_create: Vec<Cow<'m, Group>>,
    /// The names of all that the machine declares or its users name.
    known: HashSet<&'u AccountName>,
    /// Whether one is not created only because the target's system has it.
    has_left_out: bool,
}

impl<'m: 'u, 'u> Groups<'m, 'u> {
    fn of(
        machine: Entries<'m>,
        users: &'u [(usize, Cow<'m, User>)],
        is_replaced: impl Fn(&str) -> bool,
        target: &Target,
        findings: &Report,
    ) -> Self {
        let by_name: HashMap<_, _> = machine.users.iter().map(|user| (&user.name, user)).collect();
        let (mut known, mut to_create) = (HashSet::new(), Vec::new());
        // Only Ignition has to be told that a group exists. cloud-init's script checks at boot.
        let existing = machine.groups.iter().filter(|group| {
            group.existing && target.engine == Engine::Ignition && !sudo::is_missing(group, target)
        });
        let existing: HashSet<_> = existing.map(|group| &group.name).collect();
        let refuse_fixed = |name: &str, at: &dyn Fn() -> Path| {
            findings.extend(target.os.as_ref().and_then(|os| os.refuse_fixed_group(name, at)));
        };
        let is_there = |name: &AccountName, at: &dyn Fn() -> Path| {
            existing.contains(name) || !is_replaced(name) && is_in_image(name, target, at, findings)
        };
        for (index, group) in machine.groups.iter().enumerate() {
            known.insert(&group.name);
            if existing.contains(&group.name) {
                continue;
            }
            let at = || path!["groups", index, "name"];
            refuse_fixed(&group.name, &at);
            if !is_there(&group.name, &at) {
                to_create.push(Cow::Borrowed(group));
            } else if group.gid.is_some() {
                let message = format!(
                    "the image has `{}` already, and its files belong to its number",
                    group.name
                );
                findings.unsupported(path!["groups", index, "gid"], message, "leave `gid` out");
            }
        }
        for (index, user) in users {
            let further = user.groups.iter().map(|name| (name, "groups"));
            for (name, field) in
                user.primary_group.iter().map(|name| (name, "primaryGroup")).chain(further)
            {
                // Every mention of a group that cannot be joined is reported, so that one run has them all.
                let at = || path!["users", *index, field];
                refuse_fixed(name, &at);
                if known.insert(name) && !is_there(name, &at) {
                    let is_for_service = by_name.get(name).is_some_and(|namesake| namesake.system);
                    to_create.push(Cow::Owned(Group::from(name.clone()).system(is_for_service)));
                }
            }
        }
        let is_left_out =
            |name: &&AccountName| !existing.contains(name) && is_of_system_alone(name, target);
        let has_left_out =
            known.len() > to_create.len() + existing.len() && known.iter().any(is_left_out);
        Self { to_create, known, has_left_out }
    }
}

/// Whether cloud-init's own entry is all that the user is to get, and can say all of it.
pub(crate) fn is_plain(user: &User) -> bool {
    user.plain && !user.absent && !(user.system && (user.gets_home() || user.inactive))
}

/// Whether no script has to do with groups. cloud-init then makes one that is not declared along with
/// its first member.
pub(crate) fn leaves_groups_to_cloud_init(machine: Entries<'_>, target: &Target) -> bool {
    let is_bare =
        |group: &Group| group.plain && group.gid.is_none() && !group.system && !group.existing;
    target.engine == Engine::CloudInit
        && machine.users.iter().all(|user| user.existing || is_plain(user))
        && machine.groups.iter().all(is_bare)
}

/// Whether the image has the group, as far as its system tells. Ignition must know: a missing group
/// stops the boot, and before 2.25 so does creating one that exists.
fn is_in_image(
    name: &AccountName,
    target: &Target,
    at: impl Fn() -> Path,
    findings: &Report,
) -> bool {
    let has_it = |os: &Os| has_group(os, name);
    let everywhere = target.systems().all(has_it);
    if target.engine == Engine::Ignition && !everywhere && target.systems().any(has_it) {
        findings.needs_os(at(), format_args!("whether the group `{name}` exists"));
    }
    everywhere
}

/// Under Ignition the default user, and with it its group, is part of the image.
fn has_group(os: &Os, name: &str) -> bool {
    os.groups.has(name) || os.engine == Engine::Ignition && os.default_users.has(name)
}

/// Whether the target's system has a group that another with the same engine lacks.
fn is_of_system_alone(name: &str, target: &Target) -> bool {
    let is_everywhere = |target: &Target| target.systems().all(|os| has_group(os, name));
    is_everywhere(target) && !is_everywhere(&Target::new(target.engine))
}

/// Whether [`adapt`] or [`add_default_keys`] changes a user by what only this system has.
fn is_adapted(machine: Entries<'_>, target: &Target) -> bool {
    let anywhere = Target::new(target.engine);
    let differs = |user| {
        let [mut here, mut elsewhere] = [Cow::Borrowed(user), Cow::Borrowed(user)];
        adapt(&mut here, target);
        adapt(&mut elsewhere, &anywhere);
        here != elsewhere
    };
    target.engine == Engine::Ignition && !machine.default_user.ssh_authorized_keys.is_empty()
        || machine.users.iter().any(differs)
}

/// Gives the user what the image's account of its name makes necessary.
fn adapt(user: &mut Cow<'_, User>, target: &Target) {
    // A service's account may have no home. Unless told so, Ignition stops and cloud-init makes one.
    let is_left_to_cloud_init = user.plain && target.engine == Engine::CloudInit;
    if is_service(user, target)
        && !user.absent
        && user.ssh_authorized_keys.is_empty()
        && !is_left_to_cloud_init
    {
        user.to_mut().create_home = Some(false);
    }
    // Ignition's `usermod --groups` would take these away.
    let is_default = |os: &&Os| os.default_users_on(target.platform.as_ref()).has(&user.name);
    if let Some(os) = target.os.as_ref().filter(|_| !user.groups.is_empty()).filter(is_default) {
        let kept = os.default_user_groups.texts().filter_map(|name| name.parse().ok());
        user.to_mut().groups.extend(kept);
    }
}

/// Under Ignition the default user is an account like any other, known by its name.
fn add_default_keys(
    machine: Entries<'_>,
    target: &Target,
    users: &mut Vec<Cow<'_, User>>,
    findings: &Report,
) {
    let (keys, at) =
        (&machine.default_user.ssh_authorized_keys, || path!["defaultUser", "sshAuthorizedKeys"]);
    if keys.is_empty() {
        return;
    }
    let Some(os) = &target.os else {
        return findings.needs_os(at(), "the default user's name");
    };
    let name = os
        .default_users_on(target.platform.as_ref())
        .texts()
        .next()
        .filter(|_| os.engine == Engine::Ignition);
    let named = name.and_then(|name| User::new(name).ok());
    let Some(default) =
        named.filter(|it| !users.iter().any(|user| user.absent && user.name == it.name))
    else {
        let message = format!("under Ignition this {} has no default user", os.name);
        return findings.unsupported(at(), message, "give the keys to one of `users`");
    };
    let index = users.iter().position(|user| user.name == default.name).unwrap_or_else(|| {
        users.push(Cow::Owned(default));
        users.len() - 1
    });
    users[index].to_mut().ssh_authorized_keys.extend_from_slice(keys);
}

/// The user's SSH keys without repeats, which Ignition refuses.
pub(crate) fn key_lines(user: &User) -> Vec<String> {
    distinct(user.ssh_authorized_keys.iter().map(SshKey::line))
}

/// The user's further groups without repeats, which Ignition refuses.
pub(crate) fn group_names(user: &User) -> Vec<String> {
    distinct(user.groups.iter().map(ToString::to_string))
}
