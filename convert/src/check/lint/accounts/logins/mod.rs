//! Machines that give keys or passwords, none of which lets anyone in.

mod gates;

use bootstrap_document::{Finding, Path, code, path};
use cloudinit_types::CloudConfig;

use self::gates::Gates;
use super::Accounts;
use super::people::{DEFAULT, Person};
use crate::Engine;
use crate::native::cloud_init::named_users;
use crate::native::locks::changed_users;

/// The days that have passed, since the checks have no clock. The first day of 1970 stands for never.
const PAST: std::ops::Range<&str> = "1970-01-02".."2026-01-01";
/// Words by which a machine may open another way in, or mend one.
#[rustfmt::skip]
const OTHER_WAYS: &[&str] = &[
    "--autologin", "AuthorizedKeysCommand", "TrustedUserCAKeys", "authorized_keys", "chage", "chpasswd", "chsh", "realm join",
    "ssh-import-id", "ssm-agent", "tailscale", "teleport",
];
/// The options of `useradd` and `usermod` for a password, a shell and an expiry.
const OTHER_OPTIONS: &[&str] =
    &["-U", "-e", "-p", "-s", "--expiredate", "--password", "--shell", "--unlock"];
/// With these, sshd takes other keys, or serves an account that has no shell.
const OTHER_SETTINGS: [&str; 5] =
    ["AuthorizedKeysCommand", "TrustedUserCAKeys", "ForceCommand", "ChrootDirectory", "PermitOpen"];

/// Keys or a password for someone.
struct Grant<'c, 'v> {
    name: &'v str,
    is_key: bool,
    giver: Giver<'c, 'v>,
}

enum Giver<'c, 'v> {
    Entry(&'c Person<'v>),
    /// A setting for the default user.
    TopLevel(Path),
    Chpasswd,
}

pub(super) fn check(accounts: Accounts<'_, '_>) -> Option<Finding> {
    let (gates, mut first) = (Gates::of(accounts), None);
    let is_dropped = accounts.drops_default_user();
    for grant in accounts.grants(is_dropped) {
        let in_account = match &grant.giver {
            Giver::Entry(person) => in_entry(person, grant.is_key),
            Giver::TopLevel(at) => accounts.for_default_user(&grant, at, is_dropped),
            Giver::Chpasswd => None,
        };
        first.get_or_insert(in_account.or_else(|| gates.against(&grant))?);
    }
    let mut finding = first.filter(|_| !accounts.may_have_other_way())?;
    finding.message.to_mut().insert_str(0, "nobody can log in with what this machine gives: ");
    Some(finding)
}

fn no_login(at: Path, why: &'static str, help: &'static str) -> Option<Finding> {
    Some(Finding::warning(code::NO_LOGIN, at, why).help(help))
}

/// What stands against a user's keys, or its password, in its own entry.
fn in_entry(person: &Person<'_>, is_key: bool) -> Option<Finding> {
    // An account for tunnels or for SFTP needs no shell.
    let needs_shell = || {
        !["bastion", "ftp", "jump", "proxy", "tunnel"].iter().any(|it| person.name.contains(it))
            && person
                .keys
                .iter()
                .all(|key| ["ssh-", "ecdsa-", "sk-"].iter().any(|it| key.starts_with(it)))
    };
    if person.expiry.is_some_and(|day| day.len() == PAST.end.len() && PAST.contains(&day)) {
        no_login(person.further("expiredate"), "this account has expired", "give a later day")
    } else if person.shell.is_some_and(|it| it.ends_with("/nologin") || it.ends_with("/false"))
        && needs_shell()
    {
        let help = "give the user a shell such as `/bin/bash`";
        no_login(person.at.clone().join("shell"), "this shell refuses every login", help)
    } else if !is_key && !person.has_password() {
        let why = "sshd is to take passwords, but this user has none";
        no_login(person.at.clone(), why, "give it an unlocked password, or a key")
    } else if !is_key && person.is_locked {
        let why = "sshd is to take passwords, but this user's is locked";
        no_login(person.at.clone(), why, "unlock it, or give the user a key")
    } else {
        None
    }
}

impl<'c, 'v> Accounts<'c, 'v> {
    /// The one whose failure says the most comes first.
    fn grants(self, drops_default_user: bool) -> Vec<Grant<'c, 'v>> {
        let (machine, people) = (self.view.sections.machine, &self.people.all);
        let entry =
            |it: &'c Person<'v>, is_key| Grant { name: it.name, is_key, giver: Giver::Entry(it) };
        let mut all =
            Vec::from_iter(people.iter().filter(|it| it.has_keys()).map(|it| entry(it, true)));
        let renamed = people.iter().find(|it| it.is_default).map(|it| it.name);
        let name = machine.default_user.name.as_deref().or(renamed).unwrap_or(DEFAULT);
        let top_level = |at, is_key| Grant { name, is_key, giver: Giver::TopLevel(at) };
        if !machine.default_user.ssh_authorized_keys.is_empty() {
            all.push(top_level(path!["defaultUser", "sshAuthorizedKeys"], true));
        }
        for (base, config, _) in &self.view.sections.configs {
            let given = [
                ("ssh_authorized_keys", !config.ssh_authorized_keys.is_empty()),
                ("ssh_import_id", !config.ssh_import_id.is_empty()),
                ("password", config.password.is_some()),
            ];
            for (key, _) in given.into_iter().filter(|(_, is_given)| *is_given) {
                all.push(top_level(base.clone().join(key), key != "password"));
            }
            let changed = |name| Grant { name, is_key: false, giver: Giver::Chpasswd };
            all.extend(changed_users(config).map(changed));
        }
        // Whoever tells sshd to take passwords means somebody to have one.
        let takes_passwords = machine.ssh_password_login == Some(true);
        let with_password =
            |it: &&Person<'_>| it.has_password() && (!it.is_locked || takes_passwords);
        all.extend(people.iter().filter(with_password).map(|it| entry(it, false)));
        if all.is_empty() && takes_passwords && drops_default_user && !self.lets_root_in() {
            all.extend(people.iter().find(|it| it.name != "root").map(|it| entry(it, false)));
        }
        all
    }

    fn drops_default_user(self) -> bool {
        let sections = self.view.sections;
        let is_listed = |(_, config, _): &(_, CloudConfig, _)| {
            let mut entries = config.users.iter().flatten().flat_map(named_users);
            config.users.is_none() || entries.any(|it| it.name.as_deref() == Some(DEFAULT))
        };
        let is_left_out =
            || sections.machine.users.is_empty() && !sections.configs.iter().all(is_listed);
        self.view.scope.engine != Some(Engine::Ignition)
            && !self.people.all.iter().any(|it| it.is_default)
            && sections.machine.default_user.keep.map_or_else(is_left_out, |keep| !keep)
    }

    /// Whether cloud-init gives the default user's keys to root as well, without a command that turns them away.
    fn lets_root_in(self) -> bool {
        let mut configs = self.view.sections.configs.iter();
        configs.any(|(_, it, _)| it.disable_root == Some(false) || it.disable_root_opts.is_some())
            || self.view.scope.platform.is_some_and(|it| it.default_users.has("root"))
    }

    fn for_default_user(
        self,
        grant: &Grant<'_, 'v>,
        at: &Path,
        is_dropped: bool,
    ) -> Option<Finding> {
        if self.view.scope.engine == Some(Engine::Ignition) || grant.is_key && self.lets_root_in() {
            None
        } else if is_dropped {
            let help = "add `default` to `users`, or move this into a user's entry";
            no_login(at.clone(), "this is for the default user, whom `users` leaves out", help)
        } else if grant.is_key && grant.name == "root" {
            no_login(
                at.clone(),
                "cloud-init turns these keys away for root",
                "add `disable_root: false`",
            )
        } else {
            None
        }
    }

    fn may_have_other_way(self) -> bool {
        let Self { view, people, sshd, later } = self;
        let packages = &view.sections.machine.packages.install;
        view.is_partial()
            // Such a key has its own finding, and may have been meant to give access.
            || people.all.iter().any(|it| it.has_unknown_key)
            || view.sections.configs.iter().any(|(_, it, _)| !it.system_info.is_empty())
            || view.files.iter().any(|it| it.path.contains("authorized_keys"))
            || packages.iter().any(|it| OTHER_WAYS.iter().any(|word| it.name.contains(word)))
            || OTHER_SETTINGS.iter().any(|keyword| sshd.all(keyword).next().is_some())
            || later.mentions(OTHER_WAYS, "/etc/ssh/")
            || later.runs(&["adduser", "useradd", "usermod"], OTHER_OPTIONS)
            || later.says("passwd")
    }
}
