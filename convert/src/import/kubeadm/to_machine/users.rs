//! The spec's accounts.

use bootstrap_document::{Finding, Path, path};
use bootstrap_model::{AccountName, User};

use super::{Converter, simplified};
use crate::import::kubeadm::api;

impl Converter<'_> {
    pub(super) fn users(&mut self) {
        // Cluster API's `users` list has no `default`, so it takes the place of the image's user.
        if !self.is_for_ignition() && !self.spec.users.is_empty() {
            self.machine.default_user.keep = Some(false);
            self.origins.add(path!["defaultUser", "keep"], path!["users"]);
        }
        for (index, user) in self.spec.users.iter().enumerate() {
            self.user(user, &path!["users", index]);
        }
    }

    fn user(&mut self, user: &api::User, entry: &Path) {
        let at = |key: &'static str| move || entry.clone().join(key);
        let password_key = if user.passwd_from.is_some() { "passwdFrom" } else { "passwd" };
        let password = match &user.passwd_from {
            Some(source) => {
                String::from_utf8_lossy(self.secret(source, at(password_key)()).unwrap_or_default())
            }
            None => (*user.passwd).into(),
        };
        let Some(name) = self.parse::<AccountName>(&user.name, at("name")) else { return };
        let mut converted = User::from(name);
        converted.gecos = self.field(&user.gecos, entry, "gecos");
        converted.home_dir = self.field(&simplified(&user.home_dir), entry, "homeDir");
        converted.shell = self.field(&user.shell, entry, "shell");
        converted.primary_group = self.field(&user.primary_group, entry, "primaryGroup");
        converted.password_hash = self.field(&password, entry, password_key);
        converted.sudo.extend(self.field(&user.sudo, entry, "sudo"));
        for group in user.groups.split(',').filter(|group| !group.trim().is_empty()) {
            converted.groups.extend(self.parse(group, at("groups")));
        }
        for (index, key) in user.ssh_authorized_keys.iter().enumerate() {
            let key = self.parse(key, || at("sshAuthorizedKeys")().join(index));
            converted.ssh_authorized_keys.extend(key);
        }
        // cloud-init locks a password unless it is told not to.
        converted.lock_password = user.lock_password.or((!self.is_for_ignition()).then_some(true));
        converted.inactive = user.inactive;
        if converted.inactive {
            let message = "this account will allow no login, although Cluster API's own output ignores the field";
            self.findings.push(Finding::warning(
                "differs-from-upstream",
                at("inactive")(),
                message,
            ));
        }
        let in_machine = path!["users", self.machine.users.len()];
        self.origins.add(in_machine.clone().join("passwordHash"), at(password_key)());
        self.origins.add(in_machine, entry.clone());
        self.machine.users.push(converted);
    }
}
