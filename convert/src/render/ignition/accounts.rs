//! Groups and users as Ignition's `passwd` section.

use bootstrap_document::{Finding, Findings, path};
use bootstrap_model::User;
use ignition_types as ign;

use crate::Engine;
use crate::render::plan::Plan;
use crate::render::plan::accounts::{EXPIRED, group_names, is_service, key_lines};
use crate::render::script::Script;

pub(super) fn passwd(plan: &Plan<'_>, setup: &mut Script, findings: &mut Findings) -> ign::Passwd {
    warn_of_default_user(plan, findings);
    let mut passwd = ign::Passwd::default();
    for group in &plan.accounts.groups {
        let mut entry = ign::Group::new(group.name.as_str());
        entry.gid = group.gid.map(Into::into);
        entry.system = group.system.then_some(true);
        passwd.groups.push(entry);
    }
    for user in &plan.accounts.users {
        if user.absent && is_service(user, plan.target) {
            // Ignition would remove the home too, and stop because it is not the user's.
            setup.run("userdel", [user.name.as_str()]);
            continue;
        }
        passwd.users.push(entry(user));
        if user.inactive {
            setup.run("usermod", [&user.name, "--expiredate", EXPIRED]);
        }
    }
    passwd
}

fn entry(user: &User) -> ign::User {
    let mut entry = ign::User::new(user.name.as_str());
    if user.absent {
        entry.should_exist = Some(false);
        return entry;
    }
    entry.uid = user.uid.map(Into::into);
    entry.gecos = user.gecos.clone().filter(|it| !it.is_empty()).map(Into::into);
    entry.home_dir = user.home_dir.clone().map(Into::into);
    entry.shell = user.shell.clone().map(Into::into);
    entry.primary_group = user.primary_group.clone().map(Into::into);
    entry.groups = group_names(user);
    entry.password_hash = user.password_field().map(|field| field.into_owned().into());
    entry.ssh_authorized_keys = key_lines(user);
    entry.system = user.system.then_some(true);
    entry.no_create_home = (!user.gets_home()).then_some(true);
    entry
}

fn warn_of_default_user(plan: &Plan<'_>, findings: &mut Findings) {
    if plan.machine.default_user.keep != Some(false) {
        return;
    }
    let mut names = plan
        .target
        .systems()
        .filter(|os| os.engine == Engine::Ignition)
        .flat_map(|os| os.default_users);
    if let Some(name) =
        names.find(|name| plan.machine.users.iter().all(|user| user.name.as_str() != **name))
    {
        let message =
            format!("under Ignition the image's user `{name}` stays, with the platform's SSH keys");
        let finding = Finding::warning("default-user-stays", path!["defaultUser", "keep"], message);
        findings
            .push(finding.help(format!("to remove it, add the user `{name}` with `absent: true`")));
    }
}
