//! A user of the machine whose name the image has for an account or a group of its own.

use std::borrow::Cow;

use bootstrap_document::{Finding, Path, code, path};
use bootstrap_model::{Data, Sudo, User};

use super::sudo::{Rights, most_of};
use crate::render::plan::{Entries, Report};
use crate::target::{CORE, NAME_OF_GROUP_HELP, refuse_name_of_group};
use crate::{Engine, Os, SystemUser, Target};

/// Whether this is one of the image's accounts for services. Its home is missing, or is not its own.
pub(crate) fn is_service(user: &User, target: &Target) -> bool {
    let mut systems = target.likely_systems();
    // To remove a home that is not the user's fails, so there a doubt is enough.
    match user.absent {
        true => systems.any(|os| os.service(&user.name).is_some()),
        false => systems.all(|os| os.service(&user.name).is_some()),
    }
}

/// Mends or refuses what the image's accounts would not allow for the user at `index`. Gives the
/// image's account if that has to make way for the user.
pub(super) fn reconcile<'t>(
    user: &mut Cow<'_, User>,
    index: usize,
    rights: &Rights,
    target: &'t Target,
    findings: &Report,
) -> Option<&'t SystemUser> {
    let at = |field: &'static str| path!["users", index, field];
    for (field, path) in [("homeDir", &user.home_dir), ("shell", &user.shell)] {
        if path.as_ref().is_some_and(|path| path.contains(':')) {
            let message = "`/etc/passwd` cannot hold a path with a colon";
            findings.push(Finding::error(code::INVALID_VALUE, at(field), message));
            return None;
        }
    }
    if user.absent {
        return None;
    }
    // An account under `/usr` has been refused already.
    let services = target.likely_systems().filter_map(|os| os.service(&user.name));
    let Some(service) = services.clone().find(|service| !service.fixed) else {
        check_own_group(user, at("name"), rights, target, findings);
        return None;
    };
    let has_keys = !user.ssh_authorized_keys.is_empty();
    let has_password = user.password_field().is_some_and(|field| field.starts_with('$'));
    let is_for_login = has_keys || has_password || user.home_dir.is_some();
    let is_scripted = target.engine == Engine::CloudInit && !user.plain;
    if is_scripted && is_for_login && services.clone().all(|service| service.unused) {
        return Some(service);
    }
    findings.extend(check_service(user, service, target.engine, at));
    None
}

fn check_service(
    user: &User,
    service: &SystemUser,
    engine: Engine,
    at: impl Fn(&'static str) -> Path,
) -> Option<Finding> {
    let (name, home) = (&user.name, &service.home);
    let is_left_to_cloud_init = engine == Engine::CloudInit && user.plain;
    let refusal = |field, why: String| {
        let message = format!("`{name}` is an account of the image, {why}");
        Some(
            Finding::error(code::UNSUPPORTED, at(field), message)
                .help("give the user another name"),
        )
    };
    if user.home_dir.as_ref().is_some_and(|new| new.as_str() != home) && !is_left_to_cloud_init {
        return refusal("homeDir", format!("and `usermod` would move `{home}`"));
    }
    if user.ssh_authorized_keys.is_empty() {
        return None;
    }
    if engine == Engine::Ignition || !service.has_own_home() {
        return refusal(
            "sshAuthorizedKeys",
            format!("and keys do not belong in its home `{home}`"),
        );
    }
    if is_left_to_cloud_init && !service.has_shell() {
        let message =
            format!("the image has `{name}` without a shell, and cloud-init gives it none");
        return Some(Finding::warning(code::NO_EFFECT, at("sshAuthorizedKeys"), message));
    }
    if user.shell.is_none() && !service.has_shell() {
        let refusal = refusal("sshAuthorizedKeys", "and has no shell to log in to".into());
        return refusal.map(|it| it.help("give the user another name, or a `shell`"));
    }
    None
}

/// `useradd` fails if a group has the new user's name, and cloud-init then makes no default user either.
fn check_own_group(
    user: &mut Cow<'_, User>,
    at: Path,
    rights: &Rights,
    target: &Target,
    findings: &Report,
) {
    let name = user.name.clone();
    let is_in_the_way = |os: &Os| os.has_only_group(&name);
    let gets_none = user.cloud_config.get("no_user_group") == Some(&Data::Bool(true));
    if user.primary_group.is_some() || gets_none || !target.likely_systems().any(is_in_the_way) {
        return;
    }
    let is_certain = target.likely_systems().all(is_in_the_way);
    if !is_certain && user.plain && target.engine == Engine::CloudInit {
        let names = target.systems().filter(|os| is_in_the_way(os)).map(|os| &*os.name);
        let names = names.collect::<Vec<_>>().join(" and ");
        let message = format!("on {names} a group has this name, so cloud-init would make no user");
        return findings
            .push(Finding::warning(code::NEEDS_OS, at, message).help(NAME_OF_GROUP_HELP));
    }
    // To join a group unasked could grant its privileges, unless the user has all of them anyway.
    let of_group = most_of(&name, target);
    if of_group > Sudo::Never && rights.of(user, target) >= of_group {
        user.to_mut().primary_group = Some(name);
    } else if is_certain {
        findings.push(refuse_name_of_group(&name, at));
    } else {
        findings.needs_os(at, format_args!("whether a group has the name `{name}` already"));
    }
}

/// Refuses a name that the target cannot give to its default user.
pub(super) fn check_default_name(machine: Entries<'_>, target: &Target, findings: &Report) {
    let Some(name) = machine.default_user.name.as_deref() else { return };
    let at = path!["defaultUser", "name"];
    let is_taken = |os: &Os| os.user(name).is_some() || os.has_group(name);
    if target.engine == Engine::CloudInit {
        if let Some(os) = target.systems().find(|os| is_taken(os)) {
            let message = format!("{} has an account or a group `{name}` already", os.name);
            findings.unsupported(at, message, "choose another name");
        }
    } else if target.has_default_user(name, machine.default_user) {
    } else if name != CORE {
        let message = "Ignition cannot give the default user another name";
        findings.unsupported(at, message, "add the user to `users`, with its keys and `sudo`");
    } else if let Some(os) =
        target.os.as_ref().filter(|_| machine.users.iter().any(|it| it.name.as_str() == name))
    {
        let message = format!(
            "under Ignition {} has no default user, so `{name}` gets no sudo and none of the platform's keys",
            os.name
        );
        findings.push(Finding::warning(code::NO_EFFECT, at, message));
    }
}
