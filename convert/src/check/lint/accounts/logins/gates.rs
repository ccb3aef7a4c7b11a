//! The lines of sshd's configuration that keep people out, by sshd_config(5).

use std::cell::OnceCell;
use std::collections::HashSet;

use bootstrap_document::{Finding, code, path};

use super::{Giver, Grant, no_login};
use crate::check::lint::accounts::Accounts;
use crate::check::lint::accounts::people::DEFAULT;
use crate::check::lint::accounts::sshd::Setting;
use crate::check::lint::text::is_template;

pub(super) struct Gates<'c, 'v> {
    accounts: Accounts<'c, 'v>,
    no_keys: Option<&'c Setting<'v>>,
    no_root: Option<&'c Setting<'v>>,
    allowed_users: Option<Names<'c, 'v>>,
    allowed_groups: Option<Names<'c, 'v>>,
    denied_users: Option<Names<'c, 'v>>,
    refuses_roots_password: OnceCell<bool>,
}

/// The first line with a keyword, and the names of all of them.
type Names<'c, 'v> = (&'c Setting<'v>, HashSet<&'v str>);

impl<'c, 'v> Gates<'c, 'v> {
    pub(super) fn of(accounts: Accounts<'c, 'v>) -> Self {
        let Accounts { view, people, sshd, later } = accounts;
        let turned_off = |keyword| {
            let lines = sshd.sure(keyword);
            lines
                .first()
                .copied()
                .filter(|_| lines.iter().all(|it| it.value.eq_ignore_ascii_case("no")))
        };
        let names = |keyword| {
            let lines = sshd.sure(keyword);
            let first = *lines.first()?;
            let words = lines.iter().flat_map(|it| it.value.split_whitespace());
            // An entry that names a host lets its user in from there, and keeps it out from there alone.
            let name = |word: &'v str| {
                word.split('@').next().filter(|_| keyword != "DenyUsers").unwrap_or(word)
            };
            let names = HashSet::from_iter(words.map(|it| name(it.trim_matches('"'))));
            (!names.iter().any(|it| it.contains(['*', '?', '!']))).then_some((first, names))
        };
        let may_join = || {
            view.sections.configs.iter().any(|(_, it, _)| !it.groups.is_empty())
                || later.mentions(&["adduser", "gpasswd", "usermod"], "/etc/ssh/")
        };
        let mut allowed_users = names("AllowUsers");
        // Without a system, any stranger may be the default user.
        let may_be_default = |it: &&str| {
            people.may_be_default(it) || view.scope.os.is_none() && people.get(it).is_none()
        };
        if let Some((_, names)) = &mut allowed_users
            && (names.iter().any(may_be_default)
                || names.contains("root") && accounts.lets_root_in())
        {
            names.insert(DEFAULT);
        }
        Self {
            accounts,
            no_keys: turned_off("PubkeyAuthentication"),
            no_root: turned_off("PermitRootLogin"),
            allowed_users,
            allowed_groups: names("AllowGroups").filter(|_| !may_join()),
            denied_users: names("DenyUsers"),
            refuses_roots_password: OnceCell::new(),
        }
    }

    /// What stands against a grant in sshd's configuration.
    pub(super) fn against(&self, grant: &Grant<'_, 'v>) -> Option<Finding> {
        let Accounts { view, sshd, .. } = self.accounts;
        // A password still works on the console, unless the machine shows that it is meant for sshd.
        let is_for_sshd = grant.is_key || view.sections.machine.ssh_password_login == Some(true);
        if !is_for_sshd || is_template(grant.name) {
            return None;
        }
        if let Some((line, why, help)) = self.line_against(grant) {
            return Some(line.text.warning(code::NO_LOGIN, line.range.clone(), why).help(help));
        }
        // OpenSSH takes no password for root by default. Vendor-data, and some images of other families, change that.
        let has_default = || {
            view.is_like_debian() == Some(true)
                && view.scope.platform.is_none_or(|it| !it.has_vendor_data)
                && !sshd.may_change("PermitRootLogin", |it| it != "yes")
        };
        if grant.is_key
            || grant.name != "root"
            || !self.refuses_roots_password.get_or_init(has_default)
        {
            return None;
        }
        let help = "give another user the password, or set `PermitRootLogin yes` for sshd";
        no_login(path!["sshPasswordLogin"], "sshd takes no password for root", help)
    }

    fn line_against(
        &self,
        grant: &Grant<'_, 'v>,
    ) -> Option<(&Setting<'v>, &'static str, &'static str)> {
        let name = grant.name;
        Some(if let Some(line) = self.no_keys.filter(|_| grant.is_key) {
            (line, "this turns every key away", "write `yes`")
        } else if let Some(line) = self.no_root.filter(|_| name == "root") {
            (line, "this keeps root out", "write `prohibit-password`, or give another user a key")
        } else if let Some((line, _)) = self.denied_users.as_ref().filter(|it| it.1.contains(name))
        {
            (line, "this keeps out the user who was to log in", "take the name out")
        } else if let Some((line, _)) =
            self.allowed_users.as_ref().filter(|it| !it.1.contains(name))
        {
            let help = "add such a user, with spaces between the names";
            (line, "this names nobody who has a key or a password", help)
        } else {
            let (line, _) =
                self.allowed_groups.as_ref().filter(|it| !self.may_be_in(grant, &it.1))?;
            (line, "nobody who has a key or a password is in these groups", "add the user to one")
        })
    }

    fn may_be_in(&self, grant: &Grant<'_, 'v>, groups: &HashSet<&str>) -> bool {
        let Giver::Entry(person) = grant.giver else { return true };
        // A conversion may put one of these in the other's place.
        let is_in = |it: &&str| {
            groups.contains(it)
                || ["sudo", "wheel"].contains(it)
                    && (groups.contains("sudo") || groups.contains("wheel"))
        };
        person.groups.iter().chain([&person.name]).any(is_in)
            || person.is_default
            || self.accounts.people.may_be_default(person.name)
    }
}
