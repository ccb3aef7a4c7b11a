//! `passwd`.

use std::collections::{HashMap, HashSet};

use bootstrap_document::{Path, path};
use bootstrap_model::{AccountName, Group, User};
use ignition_types::{self as ign, Passwd};

use super::each;
use crate::Os;
use crate::import::draft::Draft;
use crate::import::entry::Entry;
use crate::target::sudo_under_ignition;

pub(super) fn convert(passwd: &Passwd, rest: &mut Passwd, draft: &mut Draft) {
    let known = draft.machine.groups.iter().enumerate().filter(|(_, group)| group.existing);
    let existing: HashMap<_, _> = known.map(|(index, group)| (group.name.clone(), index)).collect();
    // Numbers are given out in order, so whatever follows a native account is native too.
    let mut follows_native = false;
    rest.groups = each(&passwd.groups, ["passwd", "groups"], draft, |_, item, mut entry, draft| {
        entry.inexact_if(follows_native);
        let mut group = group(item, &mut entry);
        if let Some(&index) = group.as_ref().and_then(|group| existing.get(&group.name)) {
            draft.origins.add(path!["groups", index], entry.at.clone());
            draft.machine.groups.splice(index..=index, group.take());
        }
        follows_native = !draft.add(entry, group, "groups", |machine| &mut machine.groups);
        follows_native.then(|| item.clone())
    });
    let mut follows_native = false;
    let first = draft.machine.users.len();
    let mut places = Vec::new();
    rest.users = each(&passwd.users, ["passwd", "users"], draft, |_, item, mut entry, draft| {
        entry.inexact_if(follows_native);
        let (user, at) = (user(item, &mut entry), entry.path(""));
        follows_native = !draft.add(entry, user, "users", |machine| &mut machine.users);
        places.extend((!follows_native).then_some(at));
        follows_native.then(|| item.clone())
    });
    add_existing_groups(first, &places, draft);
}

fn group(item: &ign::Group, entry: &mut Entry) -> Option<Group> {
    let has_password = item.password_hash.as_ref().is_some_and(|hash| !hash.is_empty());
    entry.refuse_if(has_password, "passwordHash", "only Ignition gives a group a password", "");
    let is_removed = item.should_exist == Some(false);
    let why = "only Ignition removes a group";
    entry.refuse_if(is_removed, "shouldExist", why, "run `groupdel` from a unit");
    // The model leaves out a group that the system has, and so would need to know the system.
    entry.inexact_if(is_in_some_image(&item.name));
    let gid = entry.number("gid", item.gid);
    let mut group = Group::from(entry.parse::<AccountName>("name", &item.name)?);
    (group.gid, group.system) = (gid, item.system == Some(true));
    group.sudo = sudo_under_ignition(&item.name);
    Some(group)
}

fn is_in_some_image(group: &str) -> bool {
    let has_it = |os: &Os| os.groups.has(group) || os.default_users.has(group);
    Os::USUAL.iter().any(|os| os.ignition.is_some() && has_it(os))
}

fn user(item: &ign::User, entry: &mut Entry) -> Option<User> {
    let mut user = User::from(entry.parse::<AccountName>("name", &item.name)?);
    if item.should_exist == Some(false) {
        let mut bare = ign::User::new(item.name.as_str());
        bare.should_exist = Some(false);
        entry.inexact_if(*item != bare);
        return Some(user.absent(true));
    }
    user.uid = entry.number("uid", item.uid);
    user.gecos = entry.given("gecos", item.gecos.as_deref());
    user.home_dir = entry.given("homeDir", item.home_dir.as_deref());
    user.shell = entry.given("shell", item.shell.as_deref());
    user.primary_group = entry.given("primaryGroup", item.primary_group.as_deref());
    user.groups = entry.each("groups", &item.groups);
    user.password_hash = entry.given("passwordHash", item.password_hash.as_deref());
    user.lock_password = (item.password_hash.as_deref() == Some("")).then_some(true);
    user.ssh_authorized_keys = entry.ssh_keys("sshAuthorizedKeys", &item.ssh_authorized_keys);
    user.system = item.system == Some(true);
    let gets_home = item.no_create_home != Some(true);
    user.create_home = (gets_home != user.gets_home()).then_some(gets_home);

    // A new image has no old login records to clear, and a primary group rules out one of the user's own.
    entry.inexact_if(item.no_log_init == Some(true) || item.no_user_group == Some(true));
    // Ignition takes the default user out of the groups that are not listed, and the model does not.
    let is_listed = |group: &str| item.groups.iter().any(|listed| listed == group);
    let keeps_others = |os: &Os| {
        os.default_users.has(item.name.as_str()) && !os.default_user_groups.texts().all(is_listed)
    };
    entry.inexact_if(!item.groups.is_empty() && Os::USUAL.iter().any(keeps_others));
    let has_no_group = item.no_user_group == Some(true) && user.primary_group.is_none();
    let why = "only Ignition leaves the choice of a primary group to the image";
    entry.refuse_if(has_no_group, "noUserGroup", why, "name a primary group");
    Some(user)
}

/// Ignition stops at a missing group, so one that is named but not declared is the image's.
fn add_existing_groups(first: usize, places: &[Path], draft: &mut Draft) {
    let Draft { machine, origins, .. } = draft;
    let mut seen: HashSet<_> = machine.groups.iter().map(|group| group.name.clone()).collect();
    let mut own_groups = HashSet::new();
    for (user, place) in machine.users[first..].iter().zip(places) {
        for name in user.primary_group.iter().chain(&user.groups) {
            if !own_groups.contains(name) && seen.insert(name.clone()) {
                origins.add(path!["groups", machine.groups.len()], place.clone());
                let mut group = Group::from(name.clone()).existing(true);
                group.sudo = sudo_under_ignition(name);
                machine.groups.push(group);
            }
        }
        let is_default =
            |os: &Os| os.ignition.is_some() && *os.default_users == [user.name.as_str()];
        if !Os::USUAL.iter().any(is_default) && !user.absent && user.primary_group.is_none() {
            own_groups.insert(&user.name);
        }
    }
}
