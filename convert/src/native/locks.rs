//! Passwords that cloud-init sets and then locks, as `Distro.create_user` does unless it is told not to.
//!
//! The model does not say whether a lock was asked for. So this check looks at an input, and its reader calls it.

use std::cell::LazyCell;
use std::collections::HashSet;

use bootstrap_document::{Finding, Path, code, path};
use cloudinit_types::user_data::{Part, PartKind};
use cloudinit_types::{CloudConfig, User, UserEntry};

use super::cloud_init::shell_line;
use crate::target::CLOUD_USERS;

/// The warning for a password at `at`, which `remedy` would unlock.
pub(crate) fn locked_by_default(at: Path, remedy: &str) -> Option<Finding> {
    let message =
        "this password is locked by default, so it works neither for logging in nor for sudo";
    let finding = Finding::warning(code::PASSWORD_LOCKED, at, message);
    cfg!(feature = "checks").then(|| finding.help(format!("add `{remedy}`")))
}

/// Whether `text` is a password or a hash, and not a way to say that there is none.
pub(crate) fn is_password(text: &str) -> bool {
    !text.is_empty() && !text.starts_with(['!', '*'])
}

/// Whether a script may unlock a password, or set another.
pub(crate) fn may_unlock(script: &str) -> bool {
    script.lines().filter(|line| line.contains("passwd") || line.contains("usermod")).any(|line| {
        let words = line.split(|it: char| it.is_whitespace() || "'\";|&(".contains(it));
        let has = |wanted: &[&str]| {
            words.clone().any(|word| wanted.contains(&word.rsplit("bin/").next().unwrap_or(word)))
        };
        has(&["chpasswd"])
            || has(&["usermod"]) && has(&["-U", "--unlock", "-p", "--password"])
            || has(&["passwd"]) && (has(&["-u", "--unlock", "--stdin"]) || !has(&["-l", "-e"]))
    })
}

/// The users whose password `chpasswd` replaces, and with it the lock.
pub(crate) fn changed_users(config: &CloudConfig) -> impl Iterator<Item = &str> {
    config.chpasswd.iter().flat_map(|it| {
        let listed = it.list.iter().filter_map(|line| line.split(':').next());
        listed.map(str::trim).chain(it.users.iter().map(|user| user.name.as_str()))
    })
}

/// The findings for the users of `config`, into which the configs among `parts` have been merged.
pub(crate) fn in_cloud_config(config: &CloudConfig, parts: &[Part]) -> Vec<Finding> {
    let changed = LazyCell::new(|| HashSet::<_>::from_iter(changed_users(config)));
    let has_script = LazyCell::new(|| {
        let mut files = config.write_files.iter().filter_map(|it| it.content.as_deref());
        let mut scripts =
            parts.iter().filter(|it| it.rendered_kind() != Some(PartKind::CloudConfig));
        config.runcmd.iter().any(|command| may_unlock(&shell_line(command, false)))
            || files.any(|text| text.starts_with("#!") && may_unlock(text))
            || scripts.any(|part| may_unlock(&String::from_utf8_lossy(&part.body)))
    });
    let check = |user: &User, index: Option<usize>| {
        let key = password_key(user).filter(|_| user.lock_passwd.is_none())?;
        let name = user.name.as_deref().unwrap_or("default");
        let may_be_default = index.is_none()
            || name == "default"
            || CLOUD_USERS.contains(&name)
            || config.user.as_ref().is_some_and(|it| it.name == user.name);
        let is_replaced = changed.contains(name)
            || name == "default" && !changed.is_empty()
            || may_be_default && config.password.is_some();
        let at = index.map_or_else(|| path!["user", key], |index| path!["users", index, key]);
        locked_by_default(at, "lock_passwd: false").filter(|_| !is_replaced && !*has_script)
    };
    let listed = config.users.iter().flatten().enumerate().filter_map(|(index, it)| match it {
        UserEntry::User(user) => check(user, Some(index)),
        _ => None,
    });
    listed.chain(config.user.as_deref().and_then(|user| check(user, None))).collect()
}

fn password_key(user: &User) -> Option<&'static str> {
    let hashes = [("hashed_passwd", &user.hashed_passwd), ("passwd", &user.passwd)];
    let hash = hashes.into_iter().find(|(_, it)| it.as_deref().is_some_and(is_password));
    let plain = user.plain_text_passwd.as_ref().filter(|it| !it.is_empty());
    hash.map(|(key, _)| key).or(plain.map(|_| "plain_text_passwd"))
}
