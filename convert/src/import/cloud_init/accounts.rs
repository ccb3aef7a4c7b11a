//! `groups`, `users`, and the keys of the default user.

use std::collections::HashSet;

use bootstrap_document::path;
use bootstrap_model::{AccountName, Group, User};
use cloudinit_types::{self as cloud, CloudConfig, UserEntry};

use crate::import::draft::Draft;
use crate::import::entry::Entry;
use crate::{Engine, Os};

pub(super) fn convert(config: &CloudConfig, rest: &mut CloudConfig, draft: &mut Draft<'_>) {
    let mut users = Vec::new();
    // With `user`, cloud-init makes the default user whatever the list says.
    let mut keeps_default = config.users.is_none() || config.user.is_some();
    for (index, item) in config.users.iter().flatten().enumerate() {
        for item in spelt_out(item) {
            let mut entry = draft.entry(path!["users", index]);
            let user = match item.name.as_deref() {
                Some("default") => {
                    keeps_default = true;
                    default_user(&item, &mut entry, draft);
                    None
                }
                _ => user(&item, &mut entry),
            };
            users.push((entry, user));
        }
    }
    if !keeps_default {
        draft.machine.default_user.keep = Some(false);
        draft.origins.add(path!["defaultUser", "keep"], draft.at(path!["users"]));
    }
    let new: HashSet<_> =
        users.iter().filter_map(|(_, user)| Some(user.as_ref()?.name.as_str())).collect();
    let groups: Vec<_> = config
        .groups
        .iter()
        .enumerate()
        .map(|(index, item)| {
            let mut entry = draft.entry(path!["groups", index]);
            let group = group(item, &new, &mut entry);
            (entry, group)
        })
        .collect();

    // Numbers are given out in order, and what a changed default user is called is not known.
    let entries = users.iter().map(|(entry, _)| entry).chain(groups.iter().map(|(entry, _)| entry));
    let is_exact = config.user.is_none()
        && config.system_info.is_empty()
        && entries.into_iter().all(|it| draft.takes(it));
    if is_exact || !draft.is_import() {
        for (entry, group) in groups {
            draft.add(entry, group, "groups", |machine| &mut machine.groups);
        }
        for (entry, user) in users {
            draft.add(entry, user, "users", |machine| &mut machine.users);
        }
        (rest.groups, rest.users) = (Vec::new(), None);
    } else {
        let entries = users
            .into_iter()
            .map(|(entry, _)| entry)
            .chain(groups.into_iter().map(|(entry, _)| entry));
        entries.for_each(|entry| draft.keep_native(entry));
    }
    default_keys(config, keeps_default, rest, draft);
}

/// Each user that an item names.
fn spelt_out(item: &UserEntry) -> Vec<cloud::User> {
    match item {
        UserEntry::User(user) => vec![(**user).clone()],
        UserEntry::Name(names) => names
            .split(',')
            .map(str::trim)
            .filter(|it| !it.is_empty())
            .map(cloud::User::new)
            .collect(),
        UserEntry::Names(names) => names.iter().map(cloud::User::new).collect(),
        _ => vec![cloud::User::new("default")],
    }
}

fn group(item: &cloud::Group, new_users: &HashSet<&str>, entry: &mut Entry) -> Option<Group> {
    // cloud-init passes over a member whom it has yet to create.
    entry.inexact_if(!item.members.is_empty());
    let adds = item.members.iter().any(|name| name == "root" || !new_users.contains(name.as_str()));
    entry.refuse_if(
        adds,
        "",
        "only cloud-init adds the image's users to a group",
        "name the group in each user's `groups`",
    );
    entry.parse::<AccountName>("", &item.name).map(Group::from)
}

/// Settings for the user called `default`, of which only keys have a counterpart.
fn default_user(item: &cloud::User, entry: &mut Entry, draft: &mut Draft<'_>) {
    let mut only_keys = cloud::User::new("default");
    entry.inexact_if(*item != only_keys);
    only_keys.ssh_authorized_keys.clone_from(&item.ssh_authorized_keys);
    entry.refuse_if(
        *item != only_keys,
        "",
        "only cloud-init changes the default user without knowing its name",
        "name it",
    );
    if !draft.is_import() {
        let keys = entry.ssh_keys("ssh_authorized_keys", &item.ssh_authorized_keys);
        draft
            .origins
            .add(path!["defaultUser", "sshAuthorizedKeys"], entry.path("ssh_authorized_keys"));
        draft.machine.default_user.ssh_authorized_keys.extend(keys);
    }
}

fn default_keys(
    config: &CloudConfig,
    keeps_default: bool,
    rest: &mut CloudConfig,
    draft: &mut Draft<'_>,
) {
    if config.ssh_authorized_keys.is_empty() {
        return;
    }
    let mut entry = draft.entry(path!["ssh_authorized_keys"]);
    let is_for_nobody = !keeps_default || draft.machine.default_user.keep == Some(false);
    let why = "these keys are for the default user, whom `users` leaves out";
    entry.refuse_if(is_for_nobody, "", why, "add `default` to `users`, or give the keys to a user");
    let (keys, at) = (entry.ssh_keys("", &config.ssh_authorized_keys), entry.path(""));
    if draft.settle(entry) {
        draft.origins.add(path!["defaultUser", "sshAuthorizedKeys"], at.clone());
        draft.origins.add(path!["defaultUser"], at);
        draft.machine.default_user.ssh_authorized_keys.extend(keys);
        rest.ssh_authorized_keys.clear();
    }
}

fn user(item: &cloud::User, entry: &mut Entry) -> Option<User> {
    refuse_others(item, entry);
    let mut user =
        User::from(entry.parse::<AccountName>(
            "name",
            item.name.as_deref().filter(|_| item.snapuser.is_none())?,
        )?);
    user.sudo = entry.each("sudo", &item.sudo);
    user.ssh_authorized_keys = entry.ssh_keys("ssh_authorized_keys", &item.ssh_authorized_keys);
    user.password_hash = entry.given("hashed_passwd", item.hashed_passwd.as_deref());
    user.lock_password = (item.lock_passwd != Some(false)).then_some(true);
    let of_any_account = user.clone();

    user.password_hash =
        user.password_hash.or_else(|| entry.given("passwd", item.passwd.as_deref()));
    user.gecos = entry.given("gecos", item.gecos.as_deref());
    user.uid = item.uid;
    user.home_dir = entry.given(
        "homedir",
        item.homedir
            .as_deref()
            .map(|home| home.strip_suffix('/').filter(|it| !it.is_empty()).unwrap_or(home)),
    );
    user.shell = entry.given("shell", item.shell.as_deref());
    user.primary_group = entry.given("primary_group", item.primary_group.as_deref());
    user.groups = entry.each("groups", &item.groups);
    user.system = item.system == Some(true);
    user.create_home = (item.no_create_home == Some(true) && !user.system).then_some(false);
    if user.name.as_str() == "root" && user != of_any_account {
        // cloud-init passes over these settings for an account that exists.
        entry.inexact_if(true);
        return Some(of_any_account);
    }
    // Any image may have the account already, and a password would then open it.
    let name = user.name.as_str();
    let may_exist = Os::ALL
        .iter()
        .filter(|os| os.engine == Engine::CloudInit)
        .any(|os| os.users.contains(&name) || os.default_users.contains(&name));
    let opens = item.passwd.is_some() && item.lock_passwd == Some(false);
    entry.inexact_if(opens || (may_exist && user != of_any_account));
    Some(user)
}

fn refuse_others(item: &cloud::User, entry: &mut Entry) {
    let is_on = |flag: Option<bool>| flag == Some(true);
    // On a new image these make no other machine, or else a failure.
    entry.inexact_if(
        is_on(item.no_log_init)
            || is_on(item.no_user_group)
            || item.create_groups == Some(false)
            || !item.extra.is_empty(),
    );
    let has_no_group = is_on(item.no_user_group) && item.primary_group.is_none();
    for (is_set, key, why, advice) in [
        (
            item.plain_text_passwd.is_some(),
            "plain_text_passwd",
            "Ignition takes only a hash",
            "give `hashed_passwd`, from `openssl passwd -6`",
        ),
        (
            !item.ssh_import_id.is_empty(),
            "ssh_import_id",
            "only cloud-init downloads keys",
            "list them in `ssh_authorized_keys`",
        ),
        (!item.doas.is_empty(), "doas", "only cloud-init sets up doas", "use `sudo`"),
        (
            item.expiredate.is_some(),
            "expiredate",
            "Ignition gives an account no expiry date",
            "run `chage` in `runcmd`",
        ),
        (
            item.inactive.is_some(),
            "inactive",
            "Ignition sets no period of inactivity",
            "run `chage` in `runcmd`",
        ),
        (
            item.selinux_user.is_some(),
            "selinux_user",
            "Ignition sets no SELinux user",
            "run `semanage` in `runcmd`",
        ),
        (
            is_on(item.ssh_redirect_user),
            "ssh_redirect_user",
            "only cloud-init redirects logins",
            "",
        ),
        (
            item.snapuser.is_some(),
            "snapuser",
            "only cloud-init makes users through snapd",
            "give a `name` and keys",
        ),
        (
            has_no_group,
            "no_user_group",
            "only cloud-init leaves the choice of a primary group to the image",
            "name a `primary_group`",
        ),
    ] {
        entry.refuse_if(is_set, key, why, advice);
    }
}
