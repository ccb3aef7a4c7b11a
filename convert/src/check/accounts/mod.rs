//! Accounts and shells that a machine relies on, held against those that the system has.

mod owners;
mod supply;

use bootstrap_document::{Finding, Findings, Path, Setting, code, path};
use bootstrap_model::is_within;

use self::supply::Supply;
use crate::native::cloud_init::named_users;
use crate::native::{Sections, ignition};
use crate::target::paths::nodes;
use crate::target::refuse_name_of_group;
use crate::{Engine, Os, Target};

/// Where every system that has a shell has it, under one name or through a link.
const SHELL_DIRECTORIES: [&str; 4] = ["/bin", "/usr/bin", "/sbin", "/usr/sbin"];

pub(super) fn check(sections: &Sections<'_>, target: &Target, findings: &mut Findings) {
    let supply = Supply::of(sections);
    owners::check(sections, target, &supply, findings);
    if target.engine == Engine::Ignition {
        check_fixed(sections, target, findings);
    } else {
        check_homes(sections, target, findings);
    }
    if let Some(os) = &target.os {
        check_native_names(sections, os, findings);
        check_shells(sections, target, os, &supply, findings);
    }
}

/// The users of `native.ignition`, each with its path.
fn native_users<'s>(
    sections: &'s Sections<'_>,
) -> impl Iterator<Item = (impl Fn() -> Path + Copy, &'s ignition_types::User)> {
    let users = sections.ignition.iter().flat_map(|it| it.passwd.users.iter().enumerate());
    users.map(|(index, it)| (move || ignition::base().join("passwd").join("users").join(index), it))
}

/// Refuses the users and groups that the system keeps under `/usr`, where `usermod` does not find them.
fn check_fixed(sections: &Sections<'_>, target: &Target, findings: &mut Findings) {
    let mut check_user = |name: &str, at: &dyn Fn() -> Path| {
        let is_fixed = |os: &Os| os.user(name).is_some_and(|user| user.fixed);
        if let Some(os) = target.systems().find(|os| is_fixed(os)) {
            let message = format!(
                "{} keeps an account `{name}` under `/usr`, where Ignition cannot change it",
                os.name
            );
            findings.push(match target.likely_systems().all(is_fixed) {
                true => Finding::error(code::UNSUPPORTED, at(), message).help("use another name"),
                false => Finding::error(code::NEEDS_OS, at(), message)
                    .help("use another name, or name the system")
                    .setting(Setting::Os),
            });
        }
    };
    for (index, user) in sections.machine.users.iter().enumerate().filter(|(_, it)| !it.existing) {
        check_user(&user.name, &|| path!["users", index, "name"]);
    }
    native_users(sections).for_each(|(at, user)| check_user(&user.name, &|| at().join("name")));
    let Some(os) = &target.os else { return };
    for (at, user) in native_users(sections) {
        let groups = user.groups.iter().chain(&user.primary_group);
        findings.extend(groups.filter_map(|name| os.refuse_fixed_group(name, at)));
    }
}

/// Refuses a user of a native section whose name is a group's, since `useradd` then fails.
fn check_native_names(sections: &Sections<'_>, os: &Os, findings: &mut Findings) {
    let mut check = |name: &str, has_group: bool, at: &dyn Fn() -> Path| {
        if !has_group && os.has_only_group(name) {
            findings.push(refuse_name_of_group(name, at()));
        }
    };
    for (base, config, _) in &sections.configs {
        let listed = config.users.iter().flatten().enumerate().flat_map(|(index, entry)| {
            named_users(entry).into_iter().map(move |user| (path!["users", index], user))
        });
        let default = config.user.iter().map(|user| (path!["user"], (**user).clone()));
        for (at, user) in default.chain(listed) {
            let has_group = user.primary_group.is_some() || user.no_user_group == Some(true);
            check(user.name.as_deref().unwrap_or_default(), has_group, &|| {
                base.concat(at.segments())
            });
        }
    }
    for (at, user) in native_users(sections) {
        let has_group = user.primary_group.is_some()
            || user.no_user_group == Some(true)
            || user.should_exist == Some(false);
        check(&user.name, has_group, &at);
    }
}

/// Refuses Fedora CoreOS' spelling of a home directory, which elsewhere is nobody's home.
fn check_homes(sections: &Sections<'_>, target: &Target, findings: &mut Findings) {
    let machine = sections.machine;
    let is_plain = |list, index: usize| list == "files" && machine.files[index].method.is_plain();
    let mounts = machine.mounts.iter().enumerate().map(|(at, it)| ("mounts", at, it.path.as_str()));
    for (real, usual) in [("/var/home", "/home"), ("/var/roothome", "/root")] {
        let mut inside = nodes(&machine.directories, &machine.files, &machine.links)
            .chain(mounts.clone())
            .filter(|&(list, index, path)| is_within(path, real) && !is_plain(list, index))
            .peekable();
        if inside.peek().is_none()
            || machine.users.iter().flat_map(|it| &it.home_dir).any(|home| is_within(home, real))
            || machine.links.iter().any(|link| link.path.as_str() == usual)
            || target.systems().all(|os| os.links.get(usual).is_some_and(|to| to == real))
        {
            continue;
        }
        for (list, index, path) in inside {
            let message = format!("`{usual}` leads to `{real}` only on Fedora CoreOS and RHCOS");
            let finding = Finding::error(code::UNSUPPORTED, path![list, index, "path"], message);
            findings.push(finding.help(format!("use `{usual}{}`", &path[real.len()..])));
        }
    }
}

fn check_shells(
    sections: &Sections<'_>,
    target: &Target,
    os: &Os,
    supply: &Supply<'_>,
    findings: &mut Findings,
) {
    let mut check = |shell: &str, is_own_engines: bool, at: &dyn Fn() -> Path| {
        let (directory, name) = shell.rsplit_once('/').unwrap_or(("", shell));
        let is_usual = SHELL_DIRECTORIES.contains(&directory);
        // A missing program refuses a login just as well.
        let has_it = ["", "nologin", "false"].contains(&name)
            || is_usual && (os.shells.has(name) || os.programs.has(name))
            || os.shells.has(shell);
        if has_it || supply.has_program(shell, name) {
            return;
        }
        let message = format!("{} has no `{shell}`, so this user could not log in", os.name);
        let help =
            "use `/bin/bash`, install it, or list it among the `shells` of a system of your own";
        findings.push(supply.refusal(is_own_engines, at(), message).help(help));
    };
    for (index, user) in sections.machine.users.iter().enumerate() {
        // cloud-init's own entry changes the shell of neither the image's accounts nor its default user.
        let is_heeded = || {
            !user.plain
                || target.engine == Engine::Ignition
                || os.user(&user.name).is_none()
                    && !target.has_default_user(&user.name, &sections.machine.default_user)
        };
        if let Some(shell) = user.shell.as_ref().filter(|_| is_heeded()) {
            check(shell, user.plain, &|| path!["users", index, "shell"]);
        }
    }
    for (at, user) in native_users(sections) {
        let at = || at().join("shell");
        check(user.shell.as_deref().unwrap_or_default(), false, &at);
    }
}
