//! Which groups and users to create, and in what order, so that both engines give out the same numbers.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use bootstrap_document::{Finding, InvalidValue, Path, code, path};
use bootstrap_model::{AccountName, File, Group, SshKey, User};

use super::{Entries, Origin, Plan, Planned, Report, distinct};
use crate::{Engine, Os, Target};

/// The day after the epoch; day 0 means "never" to some programs.
pub(crate) const EXPIRED: &str = "1970-01-02";
const SUDOERS: &str = "/etc/sudoers.d/90-firstboot-users";

pub(crate) struct Accounts<'m> {
    /// The groups to create: those declared, and then those that users name.
    pub(crate) groups: Vec<Cow<'m, Group>>,
    pub(crate) users: Vec<Cow<'m, User>>,
    /// Whether they are the machine's accounts only on the target's system.
    pub(crate) depend_on_system: bool,
}

impl<'m> Accounts<'m> {
    pub(crate) fn of(machine: Entries<'m>, target: &Target, findings: &Report) -> Self {
        let by_name: HashMap<_, _> = machine.users.iter().map(|user| (&user.name, user)).collect();
        let mut seen = HashSet::new();
        let mut groups = Vec::new();
        let existing =
            machine.groups.iter().filter(|it| it.existing && target.engine == Engine::Ignition);
        let existing: HashSet<_> = existing.map(|group| &group.name).collect();
        for (index, group) in machine.groups.iter().enumerate() {
            seen.insert(&group.name);
            // Only Ignition has to be told that a group exists. cloud-init's script checks at boot.
            if group.existing && target.engine == Engine::Ignition {
                continue;
            }
            if !is_in_image(&group.name, target, || path!["groups", index, "name"], findings) {
                groups.push(Cow::Borrowed(group));
            } else if group.gid.is_some() {
                let message = format!(
                    "the image has `{}` already, and its files belong to its number",
                    group.name
                );
                findings.unsupported(path!["groups", index, "gid"], message, "leave `gid` out");
            }
        }
        for (index, user) in machine.users.iter().enumerate() {
            let further = user.groups.iter().map(|name| (name, "groups"));
            for (name, field) in
                user.primary_group.iter().map(|name| (name, "primaryGroup")).chain(further)
            {
                // Every mention of a group that cannot be joined is reported, so that one run has them all.
                let at = || path!["users", index, field];
                let is_new = !existing.contains(name) && !is_in_image(name, target, at, findings);
                if seen.insert(name) && is_new {
                    let is_for_service = by_name.get(name).is_some_and(|namesake| namesake.system);
                    groups.push(Cow::Owned(Group::from(name.clone()).system(is_for_service)));
                }
            }
        }
        for (index, user) in machine.users.iter().enumerate() {
            check_against_image(user, index, target, findings);
        }
        let is_left_to_cloud_init = leaves_groups_to_cloud_init(machine, target);
        let mut named_so_far: HashSet<_> = machine.groups.iter().map(|group| &group.name).collect();
        let mut users: Vec<_> = machine
            .users
            .iter()
            .map(|user| {
                named_so_far.extend(user.primary_group.iter().chain(&user.groups));
                let groups = if is_left_to_cloud_init { &named_so_far } else { &seen };
                for_target(user, groups.contains(&user.name), target)
            })
            .collect();
        if target.engine == Engine::Ignition {
            add_default_keys(machine, target, &mut users, findings);
        }
        // cloud-init creates the default user last, and numbers are given out in order.
        users.sort_by_key(|user| {
            let keeps_place = user.plain
                && (target.engine == Engine::CloudInit || machine.default_user.keep == Some(false));
            (!user.absent, user.uid.is_none() && !keeps_place && may_be_default(&user.name, target))
        });
        let is_left_out =
            |name: &&AccountName| !existing.contains(name) && is_of_system_alone(name, target);
        let has_left_out =
            || seen.len() > groups.len() + existing.len() && seen.iter().any(is_left_out);
        let has_adapted = || {
            users.iter().any(|user| matches!(user, Cow::Owned(_))) && is_adapted(machine, target)
        };
        let depend_on_system =
            target.os.is_some() && !is_left_to_cloud_init && (has_left_out() || has_adapted());
        Self { groups, users, depend_on_system }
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
        && machine.users.iter().all(is_plain)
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
    if let Some(os) = target.os.as_ref().filter(|os| os.fixed_groups.has(name.as_str())) {
        let message = format!(
            "{} keeps the group `{name}` under `/usr`, where Ignition can neither create nor join it",
            os.name
        );
        let help = format!("use a group of your own, or one of {}", os.groups.join(", "));
        findings.unsupported(at(), message, help);
    }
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

/// Whether [`for_target`] or [`add_default_keys`] changes a user by what only this system has.
fn is_adapted(machine: Entries<'_>, target: &Target) -> bool {
    let anywhere = Target::new(target.engine);
    target.engine == Engine::Ignition && !machine.default_user.ssh_authorized_keys.is_empty()
        || machine
            .users
            .iter()
            .any(|user| for_target(user, false, target) != for_target(user, false, &anywhere))
}

/// Whether this is one of the image's accounts for services. Its home is missing, or is not its own.
pub(crate) fn is_service(user: &User, target: &Target) -> bool {
    let name = user.name.as_str();
    name != "root"
        && target.systems().all(|os| os.user(name).is_some() && !os.default_users.has(name))
}

/// Refuses what the accounts of the image would not allow for the user at `index`.
fn check_against_image(user: &User, index: usize, target: &Target, findings: &Report) {
    let at = |field: &'static str| path!["users", index, field];
    let name = user.name.as_str();
    for (field, path) in [("homeDir", &user.home_dir), ("shell", &user.shell)] {
        if path.as_ref().is_some_and(|path| path.contains(':')) {
            let message = "`/etc/passwd` cannot hold a path with a colon";
            return findings.push(Finding::error(code::INVALID_VALUE, at(field), message));
        }
    }
    if target.engine == Engine::Ignition
        && is_service(user, target)
        && !user.ssh_authorized_keys.is_empty()
    {
        let message = format!(
            "`{name}` has no home of its own in the image, so Ignition cannot write its keys"
        );
        return findings.unsupported(at("sshAuthorizedKeys"), message, "give them to a new user");
    }
    // Joining that group unasked could grant its privileges.
    let has_only_group = target
        .systems()
        .all(|os| os.groups.has(name) && os.user(name).is_none() && !os.default_users.has(name));
    if has_only_group && user.primary_group.is_none() && !user.absent {
        let message =
            format!("the image has a group `{name}`, so this user cannot get one of its own");
        findings.unsupported(at("name"), message, "give it a `primaryGroup`, or another name");
    }
}

/// The user with what the image and the other accounts make necessary.
fn for_target<'m>(user: &'m User, group_exists: bool, target: &Target) -> Cow<'m, User> {
    let mut user = Cow::Borrowed(user);
    // A service's account may have no home. Unless told so, Ignition stops and cloud-init makes one.
    let is_left_to_cloud_init = user.plain && target.engine == Engine::CloudInit;
    if is_service(&user, target)
        && !user.absent
        && user.ssh_authorized_keys.is_empty()
        && !is_left_to_cloud_init
    {
        user.to_mut().create_home = Some(false);
    }
    // Ignition's `usermod --groups` would take these away.
    if let Some(os) =
        target.os.as_ref().filter(|_| !user.groups.is_empty() && may_be_default(&user.name, target))
    {
        user.to_mut()
            .groups
            .extend(os.default_user_groups.texts().filter_map(|name| name.parse().ok()));
    }
    // `useradd` refuses to make a user's own group if a group of that name exists.
    if group_exists && user.primary_group.is_none() && !user.absent {
        user.to_mut().primary_group = Some(user.name.clone());
    }
    user
}

pub(crate) fn may_be_default(name: &str, target: &Target) -> bool {
    target.systems().any(|os| os.default_users_on(target.platform.as_ref()).has(name))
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

/// Whether sudoers would take the bare name for an alias, a keyword or an address.
pub(crate) fn needs_sudoers_quotes(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_uppercase() || first.is_ascii_digit())
}

/// Writes the sudo rules of the `chosen` users to one file. Its name has no dot, which sudo would
/// skip, and sorts beside that of cloud-init's.
pub(crate) fn add_sudoers(
    plan: &mut Plan<'_>,
    chosen: impl Fn(&User) -> bool,
) -> Result<(), InvalidValue> {
    let mut rules = String::new();
    for user in plan.accounts.users.iter().filter(|user| chosen(user)) {
        let quote = if needs_sudoers_quotes(&user.name) { "\"" } else { "" };
        if super::sudo_password::needs_own_password(user, plan) {
            rules.extend(["Defaults:", quote, &user.name, quote, " !targetpw\n"]);
        }
        rules.extend(user.sudo.iter().flat_map(|rule| [quote, &user.name, quote, " ", rule, "\n"]));
    }
    if !rules.is_empty() && plan.check_free("sudo", SUDOERS) {
        let file = File::new(SUDOERS, rules)?.mode(0o440)?;
        plan.files.push(Planned::new(Origin::Field("users"), file));
    }
    Ok(())
}
