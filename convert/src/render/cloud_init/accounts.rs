//! Groups and users. cloud-init creates plain users; the scripts do the rest.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use bootstrap_document::{Document, Finding, InvalidValue, Path, UnknownKeys, code, path};
use bootstrap_model::{Content, Group, Method, Owner, Section, SshKey, Sudo, User};
use cloudinit_types::{self as cloud, UserEntry};

use super::Scripts;
use super::vendor_data::is_native;
use crate::Os;
use crate::render::plan::accounts::sudo::{add_sudoers, is_relied_on, needs_sudoers_quotes};
use crate::render::plan::accounts::{
    EXPIRED, group_names, is_plain, is_service, key_lines, leaves_groups_to_cloud_init,
};
use crate::render::plan::{Entries, Plan, distinct};
use crate::render::script::accounts::{add_group, change, change_user, create, options, remove};
use crate::render::script::{FileWork, Helper, Script};
use crate::target::paths;

/// Where the numbers of ordinary users start.
const FIRST_UID: u32 = 1000;

/// Adds the accounts, and returns the paths of the files that the early script writes before them.
pub(super) fn add(
    plan: &mut Plan<'_>,
    scripts: &mut Scripts,
) -> Result<HashSet<String>, InvalidValue> {
    if let Some(index) = plan.machine.users.iter().position(|user| user.name.as_str() == "default")
    {
        let message = "to cloud-init, `default` stands for the image's own user";
        plan.findings.unsupported(path!["users", index, "name"], message, "choose another name");
    }
    let (target, default) = (plan.target, plan.machine.default_user);
    let keeps_default = default.keep != Some(false);
    let has_none = |os: &&Os| os.default_users_on(target.platform.as_ref()).is_empty();
    if let Some(os) = target.os.as_ref().filter(has_none)
        && !default.ssh_authorized_keys.is_empty()
        && target.new_default_name(default).is_none()
    {
        let (at, message) =
            (path!["defaultUser", "sshAuthorizedKeys"], format!("{os} has no default user"));
        plan.findings.unsupported(at, message, "give the keys to one of `users`");
    }
    // The image's settings for its default user win over ours, so ours are applied afterwards.
    let is_overruled =
        |user: &User| !is_plain(user) && target.has_default_user(&user.name, default);
    let needs_own_sudoers =
        |user: &User| is_overruled(user) || !is_plain(user) && needs_sudoers_quotes(&user.name);

    let scripted = scripted_count(&plan.accounts.users, is_overruled);
    let has_scripted_groups =
        !plan.accounts.groups.is_empty() && !leaves_groups_to_cloud_init(plan.machine, target);
    let first_default = default_to_make_first(plan)?;
    let written = match scripted > 0 || has_scripted_groups || first_default.is_some() {
        true => write_shaping_files(plan, &mut scripts.early)?,
        false => HashSet::new(),
    };
    for account in &plan.accounts.replaced {
        scripts.early.call(Helper::FREE_NAME, [&account.name, &account.home]);
    }
    let primary_groups: HashSet<_> = (plan.accounts.users.iter())
        .map(|user| user.primary_group.as_ref().unwrap_or(&user.name).as_str())
        .collect();
    // cloud-init creates a missing group with its first member, but gives it no number and no other role.
    let is_bare = |group: &Cow<'_, Group>| {
        group.gid.is_none() && !group.system && !primary_groups.contains(group.name.as_str())
    };
    let can_wait = scripted == 0
        && first_default.is_none()
        && plan.accounts.replaced.is_empty()
        && plan.accounts.groups.iter().all(is_bare)
        && !(plan.is_bootstrap_data() && write_files_needs_a_group(plan));
    add_groups(plan, if can_wait { scripts.soon() } else { &mut scripts.early });
    if let Some(user) = &first_default {
        change(user, &mut scripts.early);
        create(user, None, &mut scripts.early);
    }
    let present = || plan.accounts.users.iter().filter(|user| !user.absent);
    let untouched = present().filter(|user| {
        !is_plain(user) && user.password_field().is_none() && !has_password_key(user)
    });
    // Only the early script can see such a password, so bootstrap data leaves it locked.
    if !plan.is_bootstrap_data() {
        scripts.early.call(Helper::KEEP_PASSWORD, untouched.map(|user| user.name.as_str()));
    }
    // The default user is created last, so a number that it is to have is kept free.
    let (mut lowest_uid, mut created) = (None, HashSet::new());
    for (index, user) in plan.accounts.users.iter().enumerate() {
        if is_plain(user) && index >= scripted {
            continue;
        }
        if user.absent {
            remove(user, !is_service(user, target), &mut scripts.early);
        } else if !is_plain(user) && first_default.as_ref().is_none_or(|it| it.name != user.name) {
            // A new number cannot be given once the user has logged in.
            let is_moved = user.uid.is_some() && target.may_be_default(&user.name, default);
            change(user, if can_wait && !is_moved { scripts.soon() } else { &mut scripts.early });
        }
        let is_default = target.has_default_user(&user.name, default);
        if !user.absent && index < scripted && !is_default {
            create(user, lowest_uid, &mut scripts.early);
            created.insert(&user.name);
        }
        if user.name.as_str() == "root" {
            scripts.late.call(Helper::PREFER_ROOT_KEYS, key_lines(user));
        }
        if is_overruled(user) {
            overrule_image(user, &mut scripts.late);
            lowest_uid = lowest_uid
                .max(user.uid.filter(|&uid| uid >= FIRST_UID).map(|uid| uid.saturating_add(1)));
        }
        // Vendor-data can set any password. It can also make root the default user, whose password cloud-init locks.
        let has_password = user.password_hash.is_some() && !is_plain(user);
        let is_root = user.name.as_str() == "root";
        let may_be_changed =
            has_password && target.platform.as_ref().map_or(is_root, |it| it.has_vendor_data);
        plan.depends_on_platform |= has_password && may_be_changed != is_root;
        if !is_overruled(user) && (has_odd_hash(user) || may_be_changed) {
            change_user(
                user,
                options([("--password", user.password_field().as_deref())]),
                &mut scripts.late,
            );
        }
        if user.absent && is_overruled(user) {
            // The module that prints each user's keys runs after our script, and would miss this one.
            plan.cloud_config.no_ssh_fingerprints = Some(true);
        }
    }
    let places: HashMap<_, _> =
        plan.machine.users.iter().map(|user| &user.name).zip(0_usize..).collect();
    let mut entries = Vec::new();
    for user in present() {
        let place = places[&user.name];
        let at = |field: &'static str| path!["users", place, field];
        if is_plain(user) && user.primary_group != plan.machine.users[place].primary_group {
            let message = "`useradd` would fail, since a group has this name; it becomes the user's primary group";
            plan.findings.differs_from_upstream(at("name"), message);
        }
        let mut entry = entry(user, !needs_own_sudoers(user));
        if is_plain(user) {
            let may_exist = created.contains(&user.name)
                || target.may_be_default(&user.name, default)
                || target.systems().any(|os| os.user(&user.name).is_some());
            plain_password(user, may_exist, &mut entry);
        }
        match with_further_keys(entry, user) {
            Ok(entry) if user.plain && entry == cloud::User::new(user.name.as_str()) => {
                entries.push(UserEntry::Name(user.name.to_string()));
            }
            Ok(mut entry) => {
                // The script has set it, and cloud-init would warn that it does not.
                entry.passwd.take_if(|_| created.contains(&user.name));
                entries.push(entry.into());
            }
            Err(finding) => {
                plan.findings.extend(crate::native::under(&at("cloudConfig"), [finding]))
            }
        }
    }
    if let Some(entry) = default_in_its_group(plan).filter(|_| keeps_default) {
        plan.findings.extend(
            entry.name.as_deref().and_then(|name| default_group_warning(plan.machine, name)),
        );
        entries.push(entry.into());
    }
    add_sudoers(plan, needs_own_sudoers)?;
    if let Some(name) = target.new_default_name(default) {
        // Some platforms' images have root as their default user, and so no rule for it.
        let mut user = cloud::User::new(name);
        user.sudo.extend(Sudo::WithoutPassword.rule().map(Into::into));
        plan.cloud_config.user = Some(Box::new(user));
        // Under Ignition it is in these groups, which the machine may ask for at a login.
        for group in ["wheel", "sudo"].into_iter().filter(|it| is_relied_on(it, plan.machine)) {
            scripts.late.call(Helper::ADD_GROUP, [group]);
            scripts.late.run("usermod --append --groups", [group, name]);
        }
    }
    // The `users` of vendor-data would bring back an account that the machine removes or renames.
    let drops_account = target.new_default_name(default).is_some()
        || plan.accounts.users.iter().any(|user| user.absent);
    if !keeps_default || !entries.is_empty() || drops_account && !is_native(plan, "users") {
        plan.cloud_config.users =
            Some(keeps_default.then_some(UserEntry::Default).into_iter().chain(entries).collect());
    }
    let keys = plan.machine.default_user.ssh_authorized_keys.iter();
    plan.cloud_config.ssh_authorized_keys = distinct(keys.map(SshKey::line));
    Ok(written)
}

/// A default user with a name of the machine's, if cloud-init would make other users before it. Configs
/// for Fedora CoreOS count on `core` to have the first number.
fn default_to_make_first(plan: &Plan<'_>) -> Result<Option<User>, InvalidValue> {
    let Some(name) = plan.target.new_default_name(plan.machine.default_user) else {
        return Ok(None);
    };
    let users = || plan.accounts.users.iter();
    let entry = users().find(|user| user.name.as_str() == name);
    let takes_number = |user: &User| {
        user.name.as_str() != name && !(user.absent || user.system || user.name.as_str() == "root")
    };
    let has_first_number = users().any(|user| user.uid == Some(FIRST_UID));
    if entry.is_some_and(|it| it.absent || it.uid.is_some())
        || has_first_number
        || !users().any(|user| user.uid.is_none() && takes_number(user))
    {
        return Ok(None);
    }
    let mut user = entry.map_or_else(|| User::new(name), |it| Ok(it.clone().into_owned()))?;
    if plan.accounts.groups.iter().any(|group| group.name == user.name) {
        user.primary_group.get_or_insert_with(|| user.name.clone());
    }
    // cloud-init gives the image's shell and groups only to an account that it makes itself.
    if user.shell.is_none() {
        user = user.shell("/bin/bash")?;
    }
    Ok(Some(user.group("adm")?.group("systemd-journal")?))
}

/// `write_files` would come too late for the accounts that the script makes.
fn write_shaping_files(
    plan: &Plan<'_>,
    early: &mut Script,
) -> Result<HashSet<String>, InvalidValue> {
    let files = plan.machine.files.iter().filter(|file| {
        file.method == Method::Plain
            && paths::shapes_accounts(&file.path)
            && file.owner.as_ref().is_none_or(Owner::is_root)
            && file.metadata.is_empty()
            && !matches!(file.content, Content::Remote(_))
    });
    let mut work = FileWork::default();
    files.clone().for_each(|file| work.write_whole(file));
    work.add_to(early, &plan.variables)?;
    Ok(files.map(|file| file.path.to_string()).collect())
}

/// Whether `write_files` itself gives a file to one of the machine's groups, and so before the setup script runs.
fn write_files_needs_a_group(plan: &Plan<'_>) -> bool {
    let groups = HashSet::<&str>::from_iter(plan.accounts.groups.iter().map(|it| it.name.as_str()));
    let plain = plan.files.iter().filter(|file| file.method.is_plain());
    let own = plain.filter_map(|file| Some(file.owner.as_ref()?.to_string()));
    let native = plan.sections.configs.iter().flat_map(|(_, config, _)| &config.write_files);
    let mut owners = own.chain(native.filter_map(|entry| entry.owner.clone()));
    owners.any(|owner| owner.split_once(':').is_some_and(|(_, group)| groups.contains(group)))
}

/// Creates the groups by script, unless they are all plain: `groups:` takes no number, and warns of a group that exists.
fn add_groups(plan: &mut Plan<'_>, early: &mut Script) {
    if leaves_groups_to_cloud_init(plan.machine, plan.target) {
        let declared = plan.machine.groups.iter();
        plan.cloud_config.groups =
            declared.map(|group| cloud::Group::new(group.name.as_str())).collect();
    } else {
        plan.accounts.groups.iter().for_each(|group| add_group(group, early));
    }
}

/// If the default user's group is created for someone else, `useradd` has to be told to use it.
fn default_in_its_group(plan: &Plan<'_>) -> Option<cloud::User> {
    let Plan { accounts, target, .. } = plan;
    let new_name = target.new_default_name(plan.machine.default_user);
    let systems = target.systems().filter(|_| new_name.is_none());
    let usual_names =
        systems.filter_map(|os| os.default_users_on(target.platform.as_ref()).texts().next());
    let name = new_name.into_iter().chain(usual_names).find(|&name| {
        accounts.groups.iter().any(|group| group.name.as_str() == name)
            && accounts.users.iter().all(|user| user.name.as_str() != name)
    })?;
    // `admin` is the default user of one system and a group of another, which would get a new administrator.
    if target.systems().any(|os| os.has_only_group(name)) {
        if !leaves_groups_to_cloud_init(plan.machine, target) {
            let what = format_args!("whether `{name}` is a group or the default user");
            plan.findings.needs_os(path!["users"], what);
        }
        return None;
    }
    let mut entry = cloud::User::new(name);
    entry.primary_group = Some(name.to_string());
    Some(entry)
}

/// The warning for a group of the default user's name, if cloud-config asked for it.
fn default_group_warning(machine: Entries<'_>, name: &str) -> Option<Finding> {
    let declared = machine.groups.iter().position(|it| it.plain && it.name.as_str() == name);
    let names_it =
        |user: &User| user.primary_group.iter().chain(&user.groups).any(|it| it.as_str() == name);
    let named =
        || Some(path!["users", machine.users.iter().position(|it| it.plain && names_it(it))?]);
    let message = format!(
        "cloud-init would fail to make the default user, since `{name}` is a group by then; it becomes that user's"
    );
    Some(Finding::warning(
        code::DIFFERS_FROM_UPSTREAM,
        declared.map(|index| path!["groups", index]).or_else(named)?,
        message,
    ))
}

/// How many users the script has to create before cloud-init gets to the rest. It gives no system
/// account a home or an expiry date, and the script must not renumber an existing account ahead of its turn.
fn scripted_count(users: &[Cow<'_, User>], is_default: impl Fn(&User) -> bool) -> usize {
    let numbered_default = users.iter().position(|user| user.uid.is_some() && is_default(user));
    let first_unnumbered =
        users.iter().position(|user| user.uid.is_none() && !user.absent).unwrap_or(users.len());
    let needs_script = |(index, user): (usize, &Cow<'_, User>)| {
        (user.system && (user.gets_home() || user.inactive))
            || (user.uid.is_some() && index > first_unnumbered && !is_plain(user))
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
    let hash = user.password_hash.as_ref().filter(|_| !has_odd_hash(user));
    entry.hashed_passwd = hash.cloned().map(Into::into);
    entry.lock_passwd = hash.map(|hash| user.lock_password == Some(true) || hash.starts_with('!'));
    if has_password_key(user) && user.lock_password != Some(true) {
        entry.lock_passwd.get_or_insert(false);
    }
    entry.sudo = user.sudo.iter().filter(|_| with_sudo).map(ToString::to_string).collect();
    entry.ssh_authorized_keys = key_lines(user);
    entry
}

fn has_password_key(user: &User) -> bool {
    ["passwd", "plain_text_passwd"].iter().any(|key| user.cloud_config.get(key).is_some())
}

/// cloud-init sets a hash with `chpasswd`, and creates no further user if that fails. From shadow 4.19
/// on it takes only a whole hash of a few kinds, while `usermod` takes any.
fn has_odd_hash(user: &User) -> bool {
    let Some(hash) = &user.password_hash else { return false };
    let is_digits =
        |text: &str| text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"./".contains(&byte));
    let is_salt = |text: &str, most: usize| (1..=most).contains(&text.len()) && is_digits(text);
    let is_rounds = |text: &str| {
        text.strip_prefix("rounds=").is_some_and(|number| {
            !number.starts_with(['0', '+']) && matches!(number.parse(), Ok(1000..=999_999_999))
        })
    };
    let fields: Vec<_> = hash.strip_prefix('!').unwrap_or(hash).split('$').collect();
    let (is_known, digest, length) = match fields[..] {
        ["*"] => return false,
        ["", "y", cost, salt, digest] => (is_salt(cost, 86) && is_salt(salt, 86), digest, 43),
        ["", "6", salt, digest] => (is_salt(salt, 16), digest, 86),
        ["", "6", rounds, salt, digest] => (is_rounds(rounds) && is_salt(salt, 16), digest, 86),
        _ => return true,
    };
    !(is_known && digest.len() == length && is_digits(digest))
}

/// `passwd` is only for a new account, and `hashed_passwd` for any. cloud-init locks unless told not to.
fn plain_password(user: &User, may_exist: bool, entry: &mut cloud::User) {
    let is_locked = user.lock_password == Some(true)
        || user.password_hash.as_ref().is_some_and(|hash| hash.starts_with("!$"));
    let hash = user.password_hash.clone().map(Into::into);
    (entry.passwd, entry.hashed_passwd) =
        if is_locked && !may_exist { (hash, None) } else { (None, hash) };
    entry.lock_passwd = (!is_locked).then_some(false);
}

fn with_further_keys(entry: cloud::User, user: &User) -> Result<cloud::User, Finding> {
    if user.cloud_config.is_empty() {
        return Ok(entry);
    }
    let mut keys = Section::of(&entry)?;
    if let Some(conflict) = keys.merge(user.cloud_config.clone()).into_iter().next() {
        return Err(crate::native::contradiction(conflict));
    }
    let read = Document::of(&keys.sorted())?.read(UnknownKeys::Ignore).finish();
    let message = "cloud-init does not take these as the keys of a user";
    read.map(|it| it.value).map_err(|_| Finding::error(code::INVALID_VALUE, Path::root(), message))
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
