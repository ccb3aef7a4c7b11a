//! Groups and users as Ignition's `passwd` section.

use std::collections::{HashMap, HashSet};

use bootstrap_document::{Finding, code, path};
use bootstrap_model::{AccountName, Data, Method, PasswordHash, User};
use ignition_types as ign;

use crate::Engine;
use crate::native::cloud_init::unlocked;
use crate::native::unsupported;
use crate::render::plan::Plan;
use crate::render::plan::accounts::{EXPIRED, group_names, is_service, key_lines};
use crate::render::script::accounts::add_group;
use crate::render::script::{Helper, Script, accounts as script};
use crate::target::paths;

/// Keys of a user's cloud-config that Ignition has nothing for: why, and what to do.
#[rustfmt::skip]
const REFUSED_KEYS: [(&str, &str, &str); 8] = [
    ("plain_text_passwd", "Ignition takes only a hash", "give `hashed_passwd`, from `openssl passwd -6`"),
    ("ssh_import_id", "only cloud-init downloads keys", "list them in `ssh_authorized_keys`"),
    ("doas", "only cloud-init sets up doas", "use `sudo`"),
    ("expiredate", "Ignition gives an account no expiry date", "run `chage` in `runcmd`"),
    ("inactive", "Ignition sets no period of inactivity", "run `chage` in `runcmd`"),
    ("selinux_user", "Ignition sets no SELinux user", "run `semanage` in `runcmd`"),
    ("ssh_redirect_user", "only cloud-init redirects logins", ""),
    ("no_user_group", "only cloud-init leaves the choice of a primary group to the image", "name a `primary_group`"),
];

/// The new accounts, if the setup script has to make them. cloud-init makes them after a file such as
/// `/etc/login.defs`, and Ignition would before.
#[derive(Default)]
pub(super) struct Scripted {
    /// The names of both users and groups.
    pub(super) names: HashSet<AccountName>,
    pub(super) homes: HashSet<String>,
}

/// Takes over a user's further keys, or refuses them.
pub(super) fn translate_keys(plan: &mut Plan<'_>) {
    let mut hashes = HashMap::new();
    for (index, user) in plan.machine.users.iter().enumerate() {
        for (key, value) in &user.cloud_config.0 {
            let key = key.key_text();
            let at = path!["users", index, "cloudConfig", key.clone()];
            match (key.as_str(), value) {
                // On a new image these make no other machine, or else a failure.
                ("no_log_init" | "create_groups", _) | (_, Data::Bool(false)) => {}
                ("no_user_group", _) if user.primary_group.is_some() => {}
                // cloud-init passes over it for an account that exists.
                ("passwd", _) if user.name.as_str() == "root" || user.password_hash.is_some() => {}
                ("passwd", Data::Text(hash)) => {
                    match PasswordHash::new(unlocked(hash, user.lock_password)) {
                        Ok(hash) => drop(hashes.insert(&user.name, hash)),
                        Err(error) => plan.findings.push(error.finding(code::INVALID_VALUE, at)),
                    }
                }
                _ => {
                    let known = REFUSED_KEYS.iter().find(|(name, ..)| *name == key);
                    let (why, advice) = known
                        .map_or(("only cloud-init reads this key", ""), |&(_, why, advice)| {
                            (why, advice)
                        });
                    plan.findings.push(unsupported(at, why, advice));
                }
            }
        }
    }
    for user in &mut plan.accounts.users {
        if let Some(hash) = hashes.remove(&user.name) {
            user.to_mut().password_hash = Some(hash);
        }
    }
}

pub(super) fn passwd(plan: &Plan<'_>, setup: &mut Script) -> (ign::Passwd, Scripted) {
    warn_of_default_user(plan);
    let (mut passwd, mut scripted) = (ign::Passwd::default(), Scripted::default());
    let early = plan.machine.files.iter().filter(|file| file.method == Method::Plain);
    let is_shaped = early.clone().any(|file| paths::shapes_accounts(&file.path));
    let is_in_image = |user: &User| {
        let name = user.name.as_str();
        user.absent
            || plan.target.systems().any(|os| {
                os.user(name).is_some()
                    || os.engine == Engine::Ignition && os.default_users.has(name)
            })
    };
    let of_image = plan.accounts.users.iter().filter(|user| is_shaped && is_in_image(user));
    let joined: HashSet<_> =
        of_image.flat_map(|it| it.primary_group.iter().chain(&it.groups)).collect();
    for group in &plan.accounts.groups {
        if is_shaped && !joined.contains(&group.name) {
            add_group(group, setup);
            scripted.names.insert(group.name.clone());
            continue;
        }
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
        if is_shaped && !is_in_image(user) {
            create(user, setup);
            scripted.names.insert(user.name.clone());
            scripted.homes.insert(user.home());
            continue;
        }
        passwd.users.push(entry(user));
        if user.inactive {
            setup.run("usermod", [&user.name, "--expiredate", EXPIRED]);
        }
    }
    // cloud-init's default user is new too, and so gets the skeleton.
    let skeleton = early.filter_map(|file| file.path.strip_prefix("/etc/skel/"));
    let system = plan.target.os.as_ref().filter(|os| os.engine == Engine::Ignition);
    if let Some(name) = system
        .and_then(|os| os.default_users.texts().next())
        .filter(|_| skeleton.clone().next().is_some())
    {
        setup.call(Helper::COPY_SKELETON, [name].into_iter().chain(skeleton));
    }
    (passwd, scripted)
}

fn create(user: &User, setup: &mut Script) {
    script::change(user, setup);
    script::create(user, None, setup);
    let password = user.password_field().unwrap_or(User::NO_PASSWORD.into());
    setup.run("usermod", [&user.name, "--password", &password]);
    if !user.ssh_authorized_keys.is_empty() {
        setup.call(
            Helper::ADD_KEYS,
            [user.name.to_string(), user.home()].into_iter().chain(key_lines(user)),
        );
    }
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

fn warn_of_default_user(plan: &Plan<'_>) {
    if plan.machine.default_user.keep != Some(false) {
        return;
    }
    let mut names = plan
        .target
        .systems()
        .filter(|os| os.engine == Engine::Ignition)
        .flat_map(|os| os.default_users.texts());
    if let Some(name) =
        names.find(|name| plan.machine.users.iter().all(|user| user.name.as_str() != *name))
    {
        let message =
            format!("under Ignition the image's user `{name}` stays, with the platform's SSH keys");
        plan.findings.push(
            Finding::warning(code::DEFAULT_USER_STAYS, path!["defaultUser", "keep"], message)
                .help(format!("to remove it, add the user `{name}` with `absent: true`")),
        );
    }
}
