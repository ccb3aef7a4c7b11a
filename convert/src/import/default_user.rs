//! What a machine gives to `ubuntu` or its like, on a target whose default user has another name.

use bootstrap_document::{Finding, Findings, Path, code, limits, path};
use bootstrap_model::{AbsolutePath, Account, AccountName, Machine, Owner, is_within};

use crate::target::CLOUD_USERS;
use crate::{Engine, Target};

/// Each default user of another system that `machine` relies on, with the name that the target's has.
pub(super) fn renamings(machine: &Machine, target: &Target) -> Vec<(&'static str, AccountName)> {
    let default = &machine.default_user;
    let new = match (target.engine, &target.os) {
        (Engine::CloudInit, _) => target.new_default_name(default),
        (Engine::Ignition, Some(os)) if os.engine == Engine::Ignition => {
            os.default_users_on(target.platform.as_ref()).texts().next()
        }
        _ => None,
    };
    let Some(new) = new.filter(|_| default.keep != Some(false)) else { return Vec::new() };
    let mut used = Vec::new();
    let mut note = |name: &str| used.extend(CLOUD_USERS.into_iter().filter(|it| *it == name));
    for account in owners(machine).flat_map(|it| it.user().into_iter().chain(it.group())) {
        if let Account::Name(name) = account {
            note(name);
        }
    }
    machine.commands.iter().flat_map(|it| &it.user).for_each(|name| note(name));
    // A path alone means that user only in cloud-config.
    let plain = machine.files.iter().filter(|file| file.method.is_plain());
    plain.filter_map(|it| it.path.strip_prefix("/home/")?.split('/').next()).for_each(note);
    used.sort_unstable();
    used.dedup();
    let is_foreign = |old: &&str| {
        let groups = machine.users.iter().flat_map(|it| it.primary_group.iter().chain(&it.groups));
        let mut names = (machine.users.iter().map(|it| &it.name).chain(groups))
            .chain(machine.groups.iter().map(|it| &it.name));
        *old != new
            && names.all(|name| name.as_str() != *old)
            && target.systems().all(|os| os.user(old).is_none())
    };
    used.into_iter().filter(is_foreign).filter_map(|old| Some((old, new.parse().ok()?))).collect()
}

fn owners(machine: &Machine) -> impl Iterator<Item = &Owner> {
    let files = machine.files.iter().map(|it| &it.owner);
    let directories = machine.directories.iter().map(|it| &it.owner);
    files.chain(directories).chain(machine.links.iter().map(|it| &it.owner)).flatten()
}

/// Gives to `new` what `old` owns, runs or has in its home. A text that names `old` is refused, since
/// only its author knows what the word means there.
pub(super) fn rename(machine: &mut Machine, old: &str, new: &AccountName) -> Findings {
    let old_home = format!("/home/{old}");
    let moved = |path: &str| {
        is_within(path, &old_home).then(|| format!("/home/{new}{}", &path[old_home.len()..]))
    };
    let account = |account: Option<&Account>| match account? {
        Account::Name(name) if name.as_str() == old => Some(Account::Name(new.clone())),
        other => Some(other.clone()),
    };
    let change = |path: &mut AbsolutePath, owner: &mut Option<Owner>| {
        if let Some(Ok(new)) = moved(path).map(AbsolutePath::new) {
            *path = new;
        }
        *owner = owner.as_ref().and_then(|it| Owner::new(account(it.user()), account(it.group())));
    };
    machine.files.iter_mut().for_each(|it| change(&mut it.path, &mut it.owner));
    machine.directories.iter_mut().for_each(|it| change(&mut it.path, &mut it.owner));
    for link in &mut machine.links {
        change(&mut link.path, &mut link.owner);
        if let Some(Ok(target)) = moved(&link.target).map(|it| it.parse()) {
            link.target = target;
        }
    }
    let runners = machine.commands.iter_mut().flat_map(|it| &mut it.user);
    runners.filter(|user| user.as_str() == old).for_each(|user| *user = new.clone());

    let refusal = |at| {
        let message = format!("this names `{old}`, but the target's default user is `{new}`");
        let help =
            format!("write `{new}`, or add `{old}` to `users` to have an account of that name");
        Finding::error(code::NOT_ON_SYSTEM, at, message).help(help)
    };
    mentions(machine, old, &old_home).into_iter().map(refusal).collect()
}

/// The entries whose path or text has the account's name as a word, or its home.
fn mentions(machine: &Machine, name: &str, home: &str) -> Vec<Path> {
    let names_it = |text: &str| {
        let is_border = |c: char| c.is_whitespace() || "=:;,~'\"()".contains(c);
        let is_it = |word: &str| {
            word == name || word.find(home).is_some_and(|at| is_within(&word[at..], home))
        };
        let lines = text.lines().filter(|line| !line.trim_start().starts_with('#'));
        text.contains(name) && lines.flat_map(|line| line.split(is_border)).any(is_it)
    };
    let mut found = Vec::new();
    for (index, file) in machine.files.iter().enumerate() {
        let bytes = file.content.bytes(limits::DECOMPRESSED_BYTES).unwrap_or_default();
        // Some files are a user's by their name, such as a crontab.
        let is_named = file.path.starts_with("/var/") && file.path.rsplit('/').next() == Some(name);
        if is_named || names_it(&String::from_utf8_lossy(&bytes)) {
            found.push(path!["files", index]);
        }
    }
    let units = machine.units.iter().enumerate().filter(|(_, it)| it.texts().any(names_it));
    found.extend(units.map(|(index, _)| path!["units", index]));
    let commands = machine.commands.iter().enumerate().filter(|(_, command)| {
        names_it(&command.script) || command.environment.values().any(|value| names_it(value))
    });
    found.extend(commands.map(|(index, _)| path!["commands", index]));
    found
}
