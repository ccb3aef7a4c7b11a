//! Groups and users. cloud-init creates plain users; the scripts do the rest.

use std::borrow::Cow;

use bootstrap_document::{Finding, Findings, InvalidValue, path};
use bootstrap_model::User;
use cloudinit_types::{self as cloud, CloudConfig, UserEntry};

use super::Scripts;
use crate::render::plan::Plan;
use crate::render::plan::accounts::{
    EXPIRED, add_sudoers, group_names, is_service, key_lines, may_be_default, needs_sudoers_quotes,
};
use crate::render::script::{Helper, Script};

/// Where the numbers of ordinary users start.
const FIRST_UID: u32 = 1000;

pub(super) fn add(
    plan: &mut Plan<'_>,
    config: &mut CloudConfig,
    scripts: &mut Scripts,
    findings: &mut Findings,
) -> Result<(), InvalidValue> {
    if let Some(index) = plan.machine.users.iter().position(|user| user.name.as_str() == "default")
    {
        let message = "to cloud-init, `default` stands for the image's own user";
        findings.push(
            Finding::error("unsupported", path!["users", index, "name"], message)
                .help("choose another name"),
        );
    }
    // `groups:` takes no number, and warns of a group that exists.
    for group in &plan.accounts.groups {
        let gid = group.gid.into_iter().flat_map(|gid| ["--gid".into(), gid.to_string()]);
        let words = [group.name.to_string()]
            .into_iter()
            .chain(gid)
            .chain(group.system.then(|| "--system".into()));
        scripts.early.call(Helper::ADD_GROUP, words);
    }
    let target = plan.target;
    let keeps_default = plan.machine.default_user.keep != Some(false);
    // The image's settings for its default user win over ours, so ours are applied afterwards.
    let is_overruled = |user: &User| keeps_default && may_be_default(&user.name, target);
    let needs_own_sudoers = |user: &User| is_overruled(user) || needs_sudoers_quotes(&user.name);

    let present = || plan.accounts.users.iter().filter(|user| !user.absent);
    let untouched = present().filter(|user| user.password_field().is_none());
    scripts.early.call(Helper::KEEP_PASSWORD, untouched.map(|user| user.name.as_str()));
    let scripted = scripted_count(&plan.accounts.users, is_overruled);
    // The default user is created last, so a number that it is to have is kept free.
    let mut lowest_uid = None;
    for (index, user) in plan.accounts.users.iter().enumerate() {
        if user.absent {
            remove(user, !is_service(user, target), &mut scripts.early);
        } else {
            change_or_create(
                user,
                index < scripted && !is_overruled(user),
                lowest_uid,
                &mut scripts.early,
            );
        }
        if user.name.as_str() == "root" {
            scripts.late.call(Helper::PREFER_ROOT_KEYS, key_lines(user));
        }
        if is_overruled(user) {
            overrule_image(user, &mut scripts.late);
            lowest_uid = lowest_uid
                .max(user.uid.filter(|&uid| uid >= FIRST_UID).map(|uid| uid.saturating_add(1)));
        }
        if user.absent && is_overruled(user) {
            // The module that prints each user's keys runs after our script, and would miss this one.
            config.no_ssh_fingerprints = Some(true);
        }
    }
    let mut entries: Vec<_> =
        present().map(|user| entry(user, !needs_own_sudoers(user)).into()).collect();
    entries.extend(default_in_its_group(plan).filter(|_| keeps_default).map(Into::into));
    add_sudoers(plan, needs_own_sudoers, findings)?;
    if !keeps_default || !entries.is_empty() {
        config.users =
            Some(keeps_default.then_some(UserEntry::Default).into_iter().chain(entries).collect());
    }
    Ok(())
}

/// If the default user's group is created for someone else, `useradd` has to be told to use it.
fn default_in_its_group(plan: &Plan<'_>) -> Option<cloud::User> {
    let Plan { accounts, target, .. } = plan;
    let mut usual_names =
        target.systems().filter_map(|os| os.default_users_on(target.platform.as_ref()).first());
    let name = usual_names.find(|&&name| {
        accounts.groups.iter().any(|group| group.name.as_str() == name)
            && accounts.users.iter().all(|user| user.name.as_str() != name)
    })?;
    let mut entry = cloud::User::new(*name);
    entry.primary_group = Some(name.to_string());
    Some(entry)
}

/// How many users the script has to create before cloud-init gets to the rest. It gives no system
/// account a home or an expiry date, and the script must not renumber an existing account ahead of its turn.
fn scripted_count(users: &[Cow<'_, User>], is_default: impl Fn(&User) -> bool) -> usize {
    let numbered_default = users.iter().position(|user| user.uid.is_some() && is_default(user));
    let first_unnumbered =
        users.iter().position(|user| user.uid.is_none() && !user.absent).unwrap_or(users.len());
    let needs_script = |(index, user): (usize, &Cow<'_, User>)| {
        (user.system && (user.gets_home() || user.inactive))
            || (user.uid.is_some() && index > first_unnumbered)
            || numbered_default.is_some_and(|default| index > default)
    };
    users.iter().enumerate().rposition(needs_script).map_or(0, |last| last + 1)
}

fn entry(user: &User, with_sudo: bool) -> cloud::User {
    let mut entry = cloud::User::new(user.name.as_str());
    entry.gecos = user.gecos.clone().filter(|it| !it.is_empty()).map(Into::into);
    entry.uid = user.uid;
    entry.primary_group = user.primary_group.clone().map(Into::into);
    entry.groups = group_names(user);
    entry.homedir = user.home_dir.clone().map(Into::into);
    entry.shell = user.shell.clone().map(Into::into);
    entry.system = (user.system && !user.gets_home()).then_some(true);
    entry.no_create_home = (!user.system && !user.gets_home()).then_some(true);
    entry.expiredate = user.inactive.then(|| EXPIRED.into());
    entry.hashed_passwd = user.password_hash.clone().map(Into::into);
    entry.lock_passwd = user
        .password_hash
        .as_ref()
        .map(|hash| user.lock_password == Some(true) || hash.starts_with('!'));
    entry.sudo = user.sudo.iter().filter(|_| with_sudo).map(ToString::to_string).collect();
    entry.ssh_authorized_keys = key_lines(user);
    entry
}

fn if_exists<'s>(script: &'s mut Script, user: &User, exists: bool) -> &'s mut Script {
    script
        .text(if exists { "! getent passwd" } else { "getent passwd" })
        .word(&user.name)
        .text(" >/dev/null || ")
}

fn remove(user: &User, with_home: bool, script: &mut Script) {
    if_exists(script, user, true)
        .run(if with_home { "userdel --remove" } else { "userdel" }, [user.name.as_str()]);
}

/// The options that are given, each followed by its value.
fn options<const N: usize>(pairs: [(&str, Option<&str>); N]) -> Vec<String> {
    pairs
        .into_iter()
        .filter_map(|(option, value)| Some([option, value.filter(|value| !value.is_empty())?]))
        .flatten()
        .map(Into::into)
        .collect()
}

fn change_user(user: &User, options: impl IntoIterator<Item = String>, script: &mut Script) {
    let mut options = options.into_iter().peekable();
    if options.peek().is_some() {
        script.call(Helper::CHANGE_USER, [user.name.to_string()].into_iter().chain(options));
    }
}

fn change_or_create(user: &User, creates: bool, lowest_uid: Option<u32>, script: &mut Script) {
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

fn overrule_image(user: &User, script: &mut Script) {
    if user.absent {
        return remove(user, true, script);
    }
    let password = user.password_field().filter(|_| user.password_hash.is_some());
    let settings = [
        ("--comment", user.gecos.as_deref()),
        ("--shell", user.shell.as_deref()),
        ("--password", password.as_deref()),
    ];
    change_user(user, options(settings), script);
}
