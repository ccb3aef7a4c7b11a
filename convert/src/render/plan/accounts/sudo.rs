//! Who may be root. The groups of administrators give other rights on each system, so a user whose
//! group gives too little gets a rule, and one whose group gives too much gets another group.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use bootstrap_document::{Finding, InvalidValue, Path, code, path};
use bootstrap_model::{Account, AccountName, File, Group, Sudo, User};

use super::sudo_password::needs_own_password;
use crate::render::plan::replacement::Replacement;
use crate::render::plan::{Entries, Origin, Plan, Planned, Report, lossy_text};
use crate::target::{CLOUD_USERS, CORE, sudo_under_ignition};
use crate::{Engine, Target};

pub(crate) const MAIN: &str = "/etc/sudoers";
/// It is read early, as a system's rules for its groups are, so that the author's own files override it.
const OF_GROUPS: &str = "/etc/sudoers.d/00-firstboot-groups";
/// Its name has no dot, which sudo would skip, and sorts beside that of cloud-init's.
const OF_USERS: &str = "/etc/sudoers.d/90-firstboot-users";

/// The rights that the machine means and the target's system does not give.
#[derive(Default)]
pub(crate) struct Rights {
    pub(crate) groups: Vec<(AccountName, Sudo)>,
    pub(crate) users: Vec<(AccountName, Sudo)>,
    /// Whether the output alone would be read as other rights, or other groups.
    pub(super) needs_receipt: bool,
}

impl Rights {
    /// Also moves each of `users`, which come with their places in the machine, out of a group that gives too much.
    pub(super) fn settle(
        machine: Entries<'_>,
        target: &Target,
        users: &mut [(usize, Cow<'_, User>)],
        findings: &Report,
    ) -> Self {
        let stated = machine.groups.iter().filter(|group| group.sudo.is_some());
        let mut settler = Settler {
            machine,
            target,
            findings,
            stated: stated.clone().map(|group| (group.name.as_str(), group)).collect(),
            plain: machine.groups.iter().filter(|it| it.plain).map(|it| it.name.as_str()).collect(),
            namesakes: machine.users.iter().filter(|it| CLOUD_USERS.contains(&&*it.name)).count(),
            overruled: Vec::new(),
            relied_on: HashMap::new(),
            has_need: HashMap::new(),
            rights: Self::default(),
        };
        for (index, user) in users.iter_mut().filter(|(_, user)| !user.absent) {
            settler.settle(user, *index);
        }
        let Settler { has_need, overruled, mut rights, .. } = settler;
        for group in stated.filter(|group| !is_assumed(group)) {
            let lacking = group.sudo.filter(|&sudo| sudo > least_of(&group.name, target));
            // A group without members is for users who come later.
            let is_needed = has_need.get(&group.name).is_none_or(|&has_need| has_need);
            rights.groups.extend(lacking.filter(|_| is_needed).map(|it| (group.name.clone(), it)));
        }
        // sudo follows the last rule that matches, so the greater right has to come after the lesser.
        rights.groups.sort_by_key(|(_, sudo)| *sudo);
        let written: HashSet<_> = rights.groups.iter().map(|(name, _)| name).collect();
        let overruled = overruled.into_iter().filter(|(_, group)| written.contains(group));
        rights.users.extend(overruled.map(|(user, _)| (user, Sudo::WithoutPassword)));
        super::hardening::check(machine, target, &rights, findings);
        // The author's own sudoers takes the place of the system's, and so of its rules that ask for a password.
        if !rights.users.is_empty() && Replacement::find(machine, MAIN).is_some() {
            rights.users.retain(|(_, sudo)| *sudo == Sudo::WithoutPassword);
        }
        rights.needs_receipt |= !rights.is_empty();
        rights
    }

    /// What the user may do on the target, by its own rules, by its groups or by one of these.
    pub(super) fn of(&self, user: &User, target: &Target) -> Sudo {
        let own = self.users.iter().filter(|(name, _)| *name == user.name);
        let groups = self.groups.iter().filter(|(name, _)| memberships(user).any(|it| it == name));
        let of_system = memberships(user).map(|group| least_of(group, target));
        own.chain(groups)
            .map(|(_, sudo)| *sudo)
            .chain(of_system)
            .fold(Sudo::of(&user.sudo), Sudo::max)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.groups.is_empty() && self.users.is_empty()
    }
}

/// Whether the group is as an Ignition config takes it to be without saying so.
fn is_assumed(group: &Group) -> bool {
    group.existing && group.sudo.is_some() && group.sudo == sudo_under_ignition(&group.name)
}

/// Whether the group was assumed for another system than the target's, which lacks it.
pub(super) fn is_missing(group: &Group, target: &Target) -> bool {
    is_assumed(group) && target.os.as_ref().is_some_and(|os| !os.groups.has(&group.name))
}

fn least_of(group: &str, target: &Target) -> Sudo {
    target.systems().map(|os| os.sudo_of(group)).min().unwrap_or(Sudo::Never)
}

pub(super) fn most_of(group: &str, target: &Target) -> Sudo {
    target.systems().map(|os| os.sudo_of(group)).max().unwrap_or(Sudo::Never)
}

fn memberships(user: &User) -> impl Iterator<Item = &AccountName> {
    user.primary_group.iter().chain(&user.groups)
}

struct Settler<'s> {
    machine: Entries<'s>,
    target: &'s Target,
    findings: &'s Report,
    /// The groups that have `sudo`.
    stated: HashMap<&'s str, &'s Group>,
    /// The groups that were written for cloud-init.
    plain: HashSet<&'s str>,
    /// How many users are called as the default user of some image with cloud-init is.
    namesakes: usize,
    /// Each user who needs no password, with a stated group of theirs that asks for one.
    overruled: Vec<(AccountName, AccountName)>,
    /// What [`is_relied_on`] has said of each group.
    relied_on: HashMap<AccountName, bool>,
    /// For each stated group that has members, whether one of them lacks its right otherwise.
    has_need: HashMap<AccountName, bool>,
    rights: Rights,
}

impl Settler<'_> {
    fn settle(&mut self, user: &mut Cow<'_, User>, index: usize) {
        let target = self.target;
        let meant = |group: &AccountName| Some((group.clone(), self.meaning(group, user)?));
        let meant: Vec<_> = memberships(user).filter_map(meant).collect();
        let mut wanted = self.as_default_at_home(user, index);
        if meant.is_empty() && wanted == Sudo::Never {
            return;
        }
        let mut has = Sudo::of(&user.sudo).max(self.as_default_on_target(user));
        let allowed = meant.iter().map(|(_, sudo)| *sudo).fold(has.max(wanted), Sudo::max);
        for (group, sudo) in meant {
            let is_misread = sudo_under_ignition(&group).is_some_and(|read| read > allowed);
            self.rights.needs_receipt |= is_misread && target.engine == Engine::Ignition;
            if most_of(&group, target) > allowed {
                self.leave(&group, sudo, user, index);
                has = has.max(sudo);
            } else if self.stated.get(group.as_str()).is_some_and(|it| !is_assumed(it)) {
                if sudo == Sudo::WithPassword && allowed > sudo && Sudo::of(&user.sudo) < allowed {
                    self.overruled.push((user.name.clone(), group.clone()));
                }
                *self.has_need.entry(group).or_default() |= sudo > has;
                has = has.max(sudo);
            } else {
                wanted = wanted.max(sudo);
            }
        }
        if wanted > memberships(user).map(|group| least_of(group, target)).fold(has, Sudo::max) {
            self.rights.users.push((user.name.clone(), wanted));
        }
    }

    /// What the user is meant to get from the group. An entry that returns to its own engine gets
    /// whatever the system gives, so there is nothing to say.
    fn meaning(&self, group: &str, user: &User) -> Option<Sudo> {
        let engine = self.target.engine;
        match self.stated.get(group) {
            Some(stated) if !is_assumed(stated) => stated.sudo,
            Some(assumed) if !user.plain => assumed
                .sudo
                .filter(|_| engine != Engine::Ignition || is_missing(assumed, self.target)),
            _ if engine == Engine::CloudInit && (user.plain || self.plain.contains(group)) => None,
            _ => Sudo::GROUPS.contains(&group).then_some(Sudo::WithPassword),
        }
    }

    /// What the user had as the default user of the system that its entry was written for.
    fn as_default_at_home(&self, user: &User, index: usize) -> Sudo {
        let (default, target, name) = (self.machine.default_user, self.target, user.name.as_str());
        let is_for_ignition = target.engine == Engine::Ignition;
        if default.name.as_deref() == Some(name) {
            return if is_for_ignition { Sudo::Never } else { Sudo::WithoutPassword };
        }
        let warn = |message: String, help| {
            let at = path!["users", index, "name"];
            if Sudo::of(&user.sudo) < Sudo::WithoutPassword {
                self.findings
                    .push(Finding::warning(code::DEFAULT_USER_DIFFERS, at, message).help(help));
            }
        };
        if user.plain && name == CORE && is_for_ignition && target.has_default_user(name, default) {
            warn(
                format!("`{name}` is the target's default user, and so has sudo"),
                "give the user another name to avoid that",
            );
        }
        // Beside a named default user, only a cloud-config can still mean another one.
        let has_crossed = if default.name.is_some() { user.plain } else { is_for_ignition };
        if !has_crossed || default.keep == Some(false) || !CLOUD_USERS.contains(&name) {
            return Sudo::Never;
        }
        // Only one can have been the default user, and Rocky is a person's name too.
        if user.plain && self.namesakes == 1 && name != "rocky" {
            return Sudo::WithoutPassword;
        }
        let message =
            format!("`{name}` has sudo where it is the default user, but none on the target");
        warn(message, "give it a rule of its own, if it is to have sudo");
        Sudo::Never
    }

    fn as_default_on_target(&self, user: &User) -> Sudo {
        let (default, target) = (self.machine.default_user, self.target);
        if !target.has_default_user(&user.name, default)
            || target.renaming_platform(default).is_some()
        {
            return Sudo::Never;
        }
        if target.new_default_name(default).is_some() {
            return Sudo::WithoutPassword;
        }
        let of_system = |os: &crate::Os| {
            let has_it = os.default_users_on(target.platform.as_ref()).has(&user.name);
            os.default_user_sudo.filter(|_| has_it).unwrap_or(Sudo::Never)
        };
        target.likely_systems().map(of_system).min().unwrap_or(Sudo::Never)
    }

    /// Puts the user into a group that gives just `meant`, in place of one that gives more, or refuses.
    fn leave(&mut self, group: &AccountName, meant: Sudo, user: &mut Cow<'_, User>, index: usize) {
        let (machine, target) = (self.machine, self.target);
        let is_primary = user.primary_group.as_ref() == Some(group);
        let at = path!["users", index, if is_primary { "primaryGroup" } else { "groups" }];
        // In a model file, `sudo` may be written with either family of systems in mind.
        let is_clear = user.plain
            || self.plain.contains(group.as_str())
            || self.stated.contains_key(group.as_str());
        if is_clear && target.os.is_none() {
            return self
                .findings
                .needs_os(at, format_args!("what sudo allows the group `{group}`"));
        }
        let fits = |other: &&str| {
            target.systems().all(|os| os.groups.has(other) && os.sudo_of(other) == meant)
        };
        let other: Option<AccountName> =
            Sudo::GROUPS.into_iter().find(fits).and_then(|name| name.parse().ok());
        // What the machine gives to either group would be lost or gained by the exchange.
        let is_relied_on = other.iter().chain([group]).any(|group| {
            *self.relied_on.entry(group.clone()).or_insert_with(|| is_relied_on(group, machine))
        });
        match other.filter(|_| is_clear && meant != Sudo::Never && !is_primary && !is_relied_on) {
            Some(other) => {
                let groups = &mut user.to_mut().groups;
                groups.retain(|it| it != group);
                groups.push(other);
                self.rights.needs_receipt = true;
            }
            None => self.refuse(group, meant, is_clear, at),
        }
    }

    fn refuse(&self, group: &str, meant: Sudo, is_clear: bool, at: Path) {
        let system = self.target.os.as_ref().map_or("some systems", |os| &os.name);
        let saying = |sudo| format!("`groups: [{{name: {group}, sudo: {sudo}}}]`");
        if meant == Sudo::Never {
            let message = format!("on {system}, sudo lets the members of `{group}` be root");
            return self.findings.unsupported(at, message, "give the group another name");
        }
        let message = format!(
            "the members of `{group}` are root without a password on {system}, and need one elsewhere"
        );
        let help = match is_clear {
            true => format!(
                "use `wheel`, or allow it with {} in a model file",
                saying("withoutPassword")
            ),
            false => {
                format!("say which is meant: {}, or `withPassword`", saying("withoutPassword"))
            }
        };
        self.findings.unsupported(at, message, help);
    }
}

/// Whether the machine gives the group a file, or names it to sudo or sshd.
pub(crate) fn is_relied_on(group: &str, machine: Entries<'_>) -> bool {
    let is_it =
        |account: &Account| matches!(account, Account::Name(name) if name.as_str() == group);
    let names_it = |file: &File| {
        let word = match file.path.as_str() {
            path if path.starts_with(MAIN) => format!("%{group}"),
            path if path.starts_with("/etc/ssh/sshd_config") => group.into(),
            _ => return false,
        };
        let has_word = |text: String| text.split([' ', '\t', '\r', '\n', ',']).any(|it| it == word);
        lossy_text(file).ok().is_none_or(has_word)
    };
    let owners = machine.files.iter().map(|it| &it.owner);
    let owners = owners.chain(machine.directories.iter().map(|it| &it.owner));
    owners.flatten().filter_map(|owner| owner.group()).any(is_it)
        || machine.files.iter().any(names_it)
}

/// Whether sudoers would take the bare name for an alias, a keyword or an address.
pub(crate) fn needs_sudoers_quotes(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_uppercase() || first.is_ascii_digit())
}

fn in_sudoers(name: &str) -> Cow<'_, str> {
    if needs_sudoers_quotes(name) { format!("\"{name}\"").into() } else { name.into() }
}

/// Writes the [`Rights`], and the rules of the `chosen` users.
pub(crate) fn add_sudoers(
    plan: &mut Plan<'_>,
    chosen: impl Fn(&User) -> bool,
) -> Result<(), InvalidValue> {
    let (rights, users) = (&plan.accounts.rights, &plan.accounts.users);
    let of_users: HashMap<_, _> = rights.users.iter().map(|(name, sudo)| (name, *sudo)).collect();
    let asks_for_roots = plan.target.os.as_ref().is_some_and(|os| os.sudo_asks_for_root_password);
    let (mut early, mut late) = (String::new(), String::new());
    for (name, sudo) in &rights.groups {
        if asks_for_roots && *sudo == Sudo::WithPassword {
            early.extend(["Defaults:%", name, " !targetpw\n"]);
        }
        early.extend(sudo.rule().into_iter().flat_map(|rule| ["%", name, " ", rule, "\n"]));
    }
    for user in users {
        let by_group = of_users.get(&user.name).copied().unwrap_or(Sudo::Never);
        let name = in_sudoers(&user.name);
        early.extend(by_group.rule().into_iter().flat_map(|rule| [&name, " ", rule, "\n"]));
        if chosen(user) {
            if needs_own_password(user, by_group, plan) {
                late.extend(["Defaults:", &name, " !targetpw\n"]);
            }
            late.extend(user.sudo.iter().flat_map(|rule| [&name, " ", rule, "\n"]));
        }
    }
    for (path, text) in [(OF_GROUPS, early), (OF_USERS, late)] {
        if !text.is_empty() && plan.check_free("sudo", path) {
            let file = File::new(path, text)?.mode(0o440)?;
            plan.files.push(Planned::new(Origin::Field("users"), file));
        }
    }
    Ok(())
}
