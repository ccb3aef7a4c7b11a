//! What a machine gives to `ubuntu` or its like, on a target whose default user has another name.

use std::cell::LazyCell;

use bootstrap_document::{Finding, Findings, Path, code, path};
use bootstrap_model::{AbsolutePath, Account, AccountName, Machine, Owner, is_within};

use super::mentions::{self, Mention};
use crate::target::CLOUD_USERS;
use crate::{Engine, Target};

/// The name of the target's default user, if it is another than a cloud-config would find.
fn new_name<'a>(machine: &'a Machine, target: &'a Target) -> Option<&'a str> {
    let default = &machine.default_user;
    let new = match (target.engine, &target.os) {
        (Engine::CloudInit, _) => target.new_default_name(default),
        (Engine::Ignition, Some(os)) if os.engine == Engine::Ignition => {
            os.default_users_on(target.platform.as_ref()).texts().next()
        }
        _ => None,
    };
    new.filter(|_| default.keep != Some(false))
}

/// Whether neither the machine nor the target has an account or a group called `old`.
fn is_foreign(old: &str, machine: &Machine, target: &Target) -> bool {
    let groups = machine.users.iter().flat_map(|it| it.primary_group.iter().chain(&it.groups));
    let mut names = (machine.users.iter().map(|it| &it.name).chain(groups))
        .chain(machine.groups.iter().map(|it| &it.name));
    Some(old) != new_name(machine, target)
        && names.all(|name| name.as_str() != old)
        && target.systems().all(|os| os.user(old).is_none())
}

/// Each default user of another system that `machine` gives something to, with the name that the target's has.
pub(super) fn renamings(machine: &Machine, target: &Target) -> Vec<(&'static str, AccountName)> {
    let Some(new) = new_name(machine, target) else { return Vec::new() };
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
    used.retain(|old| is_foreign(old, machine, target));
    used.into_iter().filter_map(|old| Some((old, new.parse().ok()?))).collect()
}

/// Warns of a cloud-config's texts that name the default user of another system. A script may well
/// look for that account before it uses it.
pub(super) fn doubts(machine: &Machine, target: &Target) -> Findings {
    let Some(new) = new_name(machine, target) else { return Findings::new() };
    let files = machine.files.iter().enumerate();
    let files = files.filter(|(_, it)| it.method.is_plain() && mentions::is_about_accounts(it));
    let files = files.map(|(index, it)| ("files", index, mentions::text_of(it)));
    let commands = machine.commands.iter().enumerate().filter(|(_, it)| it.plain);
    let commands = commands.map(|(index, it)| ("commands", index, it.script.as_str().into()));
    let is_foreign = CLOUD_USERS.map(|old| LazyCell::new(move || is_foreign(old, machine, target)));
    let mut findings = Findings::new();
    for (list, index, text) in files.chain(commands) {
        for (old, is_foreign) in CLOUD_USERS.iter().zip(&is_foreign) {
            if mentions::in_text(&text, old) == Mention::Account && **is_foreign {
                findings.push(misnamed(path![list, index], old, new, false));
            }
        }
    }
    findings
}

fn misnamed(at: Path, old: &str, new: &str, is_sure: bool) -> Finding {
    let message = format!("this names `{old}`, but the target's default user is `{new}`");
    let finding = match is_sure {
        true => Finding::error(code::NOT_ON_SYSTEM, at, message),
        false => Finding::warning(code::DEFAULT_USER_DIFFERS, at, message),
    };
    finding
        .help(format!("write `{new}`, or add `{old}` to `users` to have an account of that name"))
}

fn owners(machine: &Machine) -> impl Iterator<Item = &Owner> {
    let files = machine.files.iter().map(|it| &it.owner);
    let directories = machine.directories.iter().map(|it| &it.owner);
    files.chain(directories).chain(machine.links.iter().map(|it| &it.owner)).flatten()
}

/// Gives to `new` what `old` owns, runs or has in its home. A text that names `old` is not
/// rewritten, but reported.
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

    let files =
        machine.files.iter().enumerate().map(|(at, it)| ("files", at, mentions::in_file(it, old)));
    let in_texts = |texts: &mut dyn Iterator<Item = &str>| {
        texts.map(|text| mentions::in_text(text, old)).max().unwrap_or(Mention::None)
    };
    let units =
        machine.units.iter().enumerate().map(|(at, it)| ("units", at, in_texts(&mut it.texts())));
    let commands = machine.commands.iter().enumerate().map(|(at, it)| {
        let values = it.environment.values().map(|value| value.as_str());
        ("commands", at, in_texts(&mut values.chain([it.script.as_str()])))
    });
    let named = files.chain(units).chain(commands).filter(|(.., it)| *it != Mention::None);
    named
        .map(|(list, at, it)| misnamed(path![list, at], old, new, it == Mention::Account))
        .collect()
}
