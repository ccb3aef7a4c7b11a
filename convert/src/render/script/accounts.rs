//! Groups and users by script.

use bootstrap_model::{Data, Group, User};

use super::{Helper, Script};
use crate::render::plan::accounts::{EXPIRED, group_names};

pub(crate) fn add_group(group: &Group, script: &mut Script) {
    let gid = group.gid.into_iter().flat_map(|gid| ["--gid".into(), gid.to_string()]);
    let words = [group.name.to_string()].into_iter().chain(gid);
    script.call(Helper::ADD_GROUP, words.chain(group.system.then(|| "--system".into())));
}

fn if_exists<'s>(script: &'s mut Script, user: &User, exists: bool) -> &'s mut Script {
    script
        .text(if exists { "! getent passwd" } else { "getent passwd" })
        .word(&user.name)
        .text(" >/dev/null || ")
}

pub(crate) fn remove(user: &User, with_home: bool, script: &mut Script) {
    if_exists(script, user, true)
        .run(if with_home { "userdel --remove" } else { "userdel" }, [user.name.as_str()]);
}

/// The options that are given, each followed by its value.
pub(crate) fn options<const N: usize>(pairs: [(&str, Option<&str>); N]) -> Vec<String> {
    pairs
        .into_iter()
        .filter_map(|(option, value)| Some([option, value.filter(|value| !value.is_empty())?]))
        .flatten()
        .map(Into::into)
        .collect()
}

pub(crate) fn change_user(
    user: &User,
    options: impl IntoIterator<Item = String>,
    script: &mut Script,
) {
    let mut options = options.into_iter().peekable();
    if options.peek().is_some() {
        script.call(Helper::CHANGE_USER, [user.name.to_string()].into_iter().chain(options));
    }
}

/// The options that `useradd` and `usermod` share.
fn settings(user: &User) -> Vec<String> {
    let (uid, groups) = (user.uid.map(|uid| uid.to_string()), group_names(user).join(","));
    let loses_password = user.lock_password == Some(true) && user.password_hash.is_none();
    options([
        ("--uid", uid.as_deref()),
        ("--comment", user.gecos.as_deref()),
        ("--gid", user.primary_group.as_deref()),
        ("--groups", Some(&groups)),
        ("--shell", user.shell.as_deref()),
        ("--home", user.home_dir.as_deref()),
        ("--expiredate", user.inactive.then_some(EXPIRED)),
        ("--password", loses_password.then_some(User::NO_PASSWORD)),
    ])
}

/// The further keys that cloud-init heeds only when it makes the account itself.
fn further_settings(user: &User) -> impl Iterator<Item = String> {
    const OPTIONS: [(&str, &str); 6] = [
        ("passwd", "--password"),
        ("expiredate", "--expiredate"),
        ("inactive", "--inactive"),
        ("selinux_user", "--selinux-user"),
        ("no_user_group", "--no-user-group"),
        ("no_log_init", "--no-log-init"),
    ];
    OPTIONS.into_iter().flat_map(|(key, option)| match user.cloud_config.get(key) {
        Some(Data::Text(text)) if !text.is_empty() => vec![option.into(), text.clone()],
        Some(Data::Bool(true)) if key.starts_with("no_") => vec![option.into()],
        _ => Vec::new(),
    })
}

/// Changes the account, if it exists.
pub(crate) fn change(user: &User, script: &mut Script) {
    let moves = user.home_dir.as_ref().map(|_| "--move-home".into());
    change_user(user, settings(user).into_iter().chain(moves), script);
}

/// Creates the account, unless it exists.
pub(crate) fn create(user: &User, lowest_uid: Option<u32>, script: &mut Script) {
    if_exists(script, user, false).text(if user.system { "useradd --system" } else { "useradd" });
    if let Some(uid) = lowest_uid.filter(|_| !user.system) {
        script.text(&format!(" --key UID_MIN={uid}"));
    }
    script
        .text(if user.gets_home() { " --create-home" } else { " --no-create-home" })
        .word(&user.name)
        .run("", settings(user).into_iter().chain(further_settings(user)));
    if user.system && user.inactive {
        // useradd gives a system account no expiry date.
        script.run("usermod", [&user.name, "--expiredate", EXPIRED]);
    }
}
