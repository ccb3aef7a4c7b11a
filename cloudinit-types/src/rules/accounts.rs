//! Rules on users, groups and passwords.

use std::collections::{HashMap, HashSet};

use bootstrap_document::{Finding, Findings, Path, path, yaml};

use super::{conflict, ignored, invalid, missing, off_schema};
use crate::{Chpasswd, CloudConfig, PasswordKind, User, UserEntry};

pub(super) fn check(config: &CloudConfig, findings: &mut Findings) {
    let groups: HashSet<_> = config.groups.iter().map(|group| group.name.as_str()).collect();
    for (index, entry) in config.users.iter().flatten().enumerate() {
        let path = || path!["users", index];
        if names(entry).any(is_bad_name) {
            let has_keys = matches!(entry, UserEntry::User(_));
            findings.push(bad_name(if has_keys { path().join("name") } else { path() }));
        }
        let makes_group = match entry {
            UserEntry::User(user) => {
                if user.name.is_none() && user.snapuser.is_none() {
                    let message = "without `name`, this changes the default user";
                    findings
                        .push(missing(path(), message).help("add `name`, which may be `default`"));
                }
                check_user(user, &path, findings);
                user.primary_group.is_none() && user.no_user_group != Some(true)
            }
            _ => true,
        };
        if makes_group && names(entry).any(|name| name != "root" && groups.contains(name)) {
            let message = "useradd fails, because `groups` has made a group with this user's name";
            findings.push(conflict(path(), message).help("name that group as `primary_group`"));
        }
    }
    if let Some(user) = &config.user {
        check_user(user, &|| path!["user"], findings);
        if user.name.is_none() && user.snapuser.is_none() {
            findings.push(off_schema(path!["user"], "cloud-init's schema wants `name` here"));
        }
    }
    check_keys(&config.ssh_authorized_keys, &Path::root, findings);
    check_groups(config, findings);
    if let Some(chpasswd) = &config.chpasswd {
        check_passwords(chpasswd, findings);
    }
}

fn names(entry: &UserEntry) -> Box<dyn Iterator<Item = &str> + '_> {
    match entry {
        UserEntry::Default => Box::new(std::iter::empty()),
        UserEntry::Name(names) => Box::new(names.trim().split(',').filter(|name| !name.is_empty())),
        UserEntry::Names(names) => Box::new(names.iter().map(String::as_str)),
        UserEntry::User(user) => Box::new(user.name.as_deref().into_iter()),
    }
}

/// The users that the config makes, unless the image has them, each with any settings.
pub(super) fn new_users(config: &CloudConfig) -> HashMap<&str, Option<&User>> {
    let mut users = HashMap::new();
    for entry in config.users.iter().flatten() {
        let settings = if let UserEntry::User(user) = entry { Some(&**user) } else { None };
        let new = names(entry).filter(|name| !matches!(*name, "root" | "default"));
        users.extend(new.map(|name| (name, settings)));
    }
    users
}

/// What no distribution's useradd or groupadd takes.
fn is_bad_name(name: &str) -> bool {
    name.is_empty()
        || name.starts_with('-')
        || name.contains(|c: char| c.is_whitespace() || c.is_control() || matches!(c, ':' | ','))
}

fn bad_name(path: Path) -> Finding {
    invalid(path, "a name cannot be empty, start with `-`, or hold a space, `:` or `,`")
        .help("a space beside a comma becomes part of the name, so use a list")
}

/// cloud-init keeps a line only if a type of key that it knows is followed by another word.
fn check_keys(keys: &[String], owner: &dyn Fn() -> Path, findings: &mut Findings) {
    let is_type = |word: &str| {
        matches!(word, "rsa" | "ecdsa" | "ed25519")
            || ["ssh-rsa", "ssh-ed25519", "ssh-xmss", "ecdsa-sha2-", "sk-"]
                .iter()
                .any(|start| word.starts_with(start))
    };
    for (index, key) in keys.iter().enumerate() {
        if key.split_whitespace().skip_while(|word| !is_type(word)).nth(1).is_none() {
            let message = "this is not a public key, and cloud-init drops it without a word";
            findings.push(ignored(owner().join("ssh_authorized_keys").join(index), message));
        }
    }
}

fn check_user(user: &User, path: &dyn Fn() -> Path, findings: &mut Findings) {
    check_keys(&user.ssh_authorized_keys, path, findings);
    let has_keys = !user.ssh_authorized_keys.is_empty() || !user.ssh_import_id.is_empty();
    let redirects = user.ssh_redirect_user == Some(true);
    if (has_keys || redirects) && (user.system == Some(true) || user.no_create_home == Some(true)) {
        let message = "SSH keys need a home directory, so this user and later ones are not made";
        findings.push(conflict(path(), message).help("remove `system` and `no_create_home`"));
    }
    if has_keys && redirects {
        let message = "a user with SSH keys cannot be redirected";
        findings.push(conflict(path().join("ssh_redirect_user"), message));
    }
    if user.name.is_some() && user.snapuser.is_some() {
        findings.push(ignored(path().join("name"), "with `snapuser`, snapd chooses the name"));
    }
    if user.expiredate.as_ref().is_some_and(|date| date.len() != 10 || !yaml::is_timestamp(date)) {
        findings.push(off_schema(path().join("expiredate"), "expected a date, as YYYY-MM-DD"));
    }
}

fn check_groups(config: &CloudConfig, findings: &mut Findings) {
    if config.groups.iter().any(|group| is_bad_name(&group.name)) {
        findings.push(bad_name(path!["groups"]));
    }
    let mut members = config.groups.iter().flat_map(|group| &group.members).peekable();
    let users = members.peek().map(|_| new_users(config)).unwrap_or_default();
    if members.any(|member| users.contains_key(member.as_str())) {
        let message = "groups are made before users, so a member who is new is skipped";
        findings
            .push(ignored(path!["groups"], message).help("name the group in the user's `groups`"));
    }
}

fn check_passwords(chpasswd: &Chpasswd, findings: &mut Findings) {
    for (index, user) in chpasswd.users.iter().enumerate() {
        let path = || path!["chpasswd", "users", index];
        match (user.kind, &user.password) {
            (Some(PasswordKind::Random), Some(_)) => {
                findings.push(ignored(path(), "with `type: RANDOM`, `password` is not used"));
            }
            (Some(PasswordKind::Random), None) | (_, Some(_)) => {}
            (_, None) => findings.push(missing(path(), "`password` is required")),
        }
    }
    for (index, _) in chpasswd.list.iter().enumerate().filter(|(_, line)| !line.contains(':')) {
        findings.push(invalid(path!["chpasswd", "list", index], "expected `name:password`"));
    }
}
