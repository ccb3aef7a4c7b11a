//! Groups and users by script.

use bootstrap_model::{Group, User};

use super::{Helper, Script};
use crate::render::plan::accounts::{EXPIRED, group_names};

pub(in crate::render) fn add_group(group: &Group, script: &mut Script) {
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

pub(in crate::render) fn remove(user: &User, with_home: bool, script: &mut Script) {
    if_exists(script, user, true)
        .run(if with_home { "userdel --remove" } else { "userdel" }, [user.name.as_str()]);
}

/// The options that are given, each followed by its value.
pub(in crate::render) fn options<const N: usize>(pairs: [(&str, Option<&str>); N]) -> Vec<String> {
    pairs
        .into_iter()
        .filter_map(|(option, value)| Some([option, value.filter(|value| !value.is_empty())?]))
        .flatten()
        .map(Into::into)
        .collect()
}

pub(in crate::render) fn change_user(
    user: &User,
    options: impl IntoIterator<Item = String>,
    script: &mut Script,
) {
    let mut options = options.into_iter().peekable();
    if options.peek().is_some() {
        script.call(Helper::CHANGE_USER, [user.name.to_string()].into_iter().chain(options));
    }
}

pub(in crate::render) fn change_or_create(
    user: &User,
    creates: bool,
    lowest_uid: Option<u32>,
    script: &mut Script,
) {
    let (uid, groups) = (user.uid.map(|uid| uid.to_string()), group_names(user).join(","));
    let loses_password = user.lock_password == Some(true) && user.password_hash.is_none();
    let settings = options([
        ("--uid", uid.as_deref()),
        ("--comment", user.gecos.as_deref()),
        ("--gid", user.primary_group.as_deref()),
        ("--groups", Some(&groups)),
        ("--shell", user.shell.as_deref()),
        ("--home", user.home_dir.as_deref()),
        ("--expiredate", user.inactive.then_some(EXPIRED)),
        ("--password", loses_password.then_some(User::NO_PASSWORD)),
    ]);
    change_user(
        user,
        settings.iter().cloned().chain(user.home_dir.as_ref().map(|_| "--move-home".into())),
        script,
    );
    if creates {
        if_exists(script, user, false).text(if user.system {
            "useradd --system"
        } else {
            "useradd"
        });
        if let Some(uid) = lowest_uid.filter(|_| !user.system) {
            script.text(&format!(" --key UID_MIN={uid}"));
        }
        script
            .text(if user.gets_home() { " --create-home" } else { " --no-create-home" })
            .word(&user.name)
            .run("", settings);
        if user.system && user.inactive {
            // useradd gives a system account no expiry date.
            script.run("usermod", [&user.name, "--expiredate", EXPIRED]);
        }
    }
}
