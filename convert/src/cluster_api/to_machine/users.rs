//! The spec's accounts.

use std::cell::LazyCell;

use bootstrap_document::yaml::Dialect;
use bootstrap_document::{Document, Finding, Path, Value, code, path};
use bootstrap_model::{AccountName, Content, Group, Sudo, User};

use super::{Converter, simplified};
use crate::cluster_api::api;
use crate::native::locks::{is_password, locked_by_default, may_unlock};
use crate::target::{CORE, sudo_under_ignition};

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
        if !self.is_for_ignition() {
            self.check_locks();
        }
        self.keep_meaning_of_accounts();
    }

    fn check_locks(&mut self) {
        let spec = self.spec;
        let has_script = LazyCell::new(|| {
            let commands = spec.pre_kubeadm_commands.iter().chain(&spec.post_kubeadm_commands);
            let files = spec.files.iter().filter_map(|it| match &it.content {
                Content::Text(text) if text.starts_with("#!") => Some(&**text),
                _ => None,
            });
            commands.map(|it| &**it).chain(files).any(may_unlock)
        });
        for (index, user) in spec.users.iter().enumerate() {
            let key = if user.passwd_from.is_some() { "passwdFrom" } else { "passwd" };
            let has_password = user.passwd_from.is_some() || is_password(&user.passwd);
            if has_password && user.lock_password.is_none() && !*has_script {
                self.findings
                    .extend(locked_by_default(path!["users", index, key], "lockPassword: false"));
            }
        }
    }

    /// The format tells the family of systems that `core` and the groups of administrators were meant for.
    fn keep_meaning_of_accounts(&mut self) {
        let is_for_ignition = self.is_for_ignition();
        let machine = &mut self.machine;
        let core = machine.users.iter().position(|user| user.name.as_str() == CORE);
        if let Some(index) = core.filter(|_| is_for_ignition) {
            machine.default_user.name = Some(machine.users[index].name.clone());
            self.origins.add(path!["defaultUser", "name"], self.origins.of(&path!["users", index]));
        }
        for name in Sudo::GROUPS {
            let is_member = |user: &User| {
                Sudo::of(&user.sudo) < Sudo::WithoutPassword
                    && user.primary_group.iter().chain(&user.groups).any(|it| it.as_str() == name)
            };
            let Some(member) = machine.users.iter().position(is_member) else { continue };
            let Ok(mut group) = Group::new(name) else { continue };
            group.plain = !is_for_ignition;
            group.sudo = sudo_under_ignition(name).filter(|_| is_for_ignition);
            let (entry, at) = (
                path!["groups", machine.groups.len()],
                self.origins.of(&path!["users", member, "groups"]),
            );
            self.origins.add(entry.clone().join("name"), at.clone());
            self.origins.add(entry, at);
            machine.groups.push(group);
        }
    }

    fn user(&mut self, user: &api::User, entry: &Path) {
        let at = |key: &'static str| entry.clone().join(key);
        let password_key = if user.passwd_from.is_some() { "passwdFrom" } else { "passwd" };
        let password = match &user.passwd_from {
            Some(source) => {
                String::from_utf8_lossy(self.secret(source, at(password_key)).unwrap_or_default())
            }
            None => (*user.passwd).into(),
        };
        let Some(name) = self.parse::<AccountName>(&user.name, || at("name")) else { return };
        let mut converted = User::from(name);
        converted.gecos = self.field(&user.gecos, entry, "gecos");
        converted.home_dir = self.field(&simplified(&user.home_dir), entry, "homeDir");
        converted.shell = self.field(&user.shell, entry, "shell");
        converted.primary_group = self.field(&user.primary_group, entry, "primaryGroup");
        converted.password_hash = self.field(&password, entry, password_key);
        for rule in self.as_yaml(&user.sudo) {
            converted.sudo.extend(self.field(&rule, entry, "sudo"));
        }
        for group in self.as_yaml(&user.groups).iter().flat_map(|groups| groups.split(',')) {
            converted.groups.extend(self.field(group.trim(), entry, "groups"));
        }
        // A template's variable for the key is often left empty.
        let keys = user.ssh_authorized_keys.iter().enumerate();
        for (index, key) in keys.filter(|(_, key)| !key.trim().is_empty()) {
            let key = self.parse(key, || at("sshAuthorizedKeys").join(index));
            converted.ssh_authorized_keys.extend(key);
        }
        if self.is_for_ignition() && user.lock_password == Some(false) && !password.is_empty() {
            let message = "sshd's settings stay, although Cluster API's own output lets it take this password";
            let finding =
                Finding::warning(code::DIFFERS_FROM_UPSTREAM, at("lockPassword"), message);
            self.findings.push(finding.help("add a file to `/etc/ssh/sshd_config.d`"));
        }
        // cloud-init locks a password unless it is told not to.
        converted.lock_password = user.lock_password.or((!self.is_for_ignition()).then_some(true));
        converted.inactive = user.inactive;
        if converted.inactive {
            let message = "this account will allow no login, although Cluster API's own output ignores the field";
            let at = at("inactive");
            self.findings.push(Finding::warning(code::DIFFERS_FROM_UPSTREAM, at, message));
        }
        let in_machine = path!["users", self.machine.users.len()];
        self.origins.add(in_machine.clone().join("passwordHash"), at(password_key));
        self.origins.add(in_machine, entry.clone());
        self.machine.users.push(converted);
    }

    /// Cluster API puts the text into its cloud-config as it is, so a list or `false` there works.
    fn as_yaml(&self, text: &str) -> Vec<String> {
        let is_yaml = text.starts_with(['[', '\'', '"']) || text.eq_ignore_ascii_case("false");
        let document =
            (is_yaml && !self.is_for_ignition()).then(|| Document::yaml(text, Dialect::CloudInit));
        match document.and_then(Result::ok).as_ref().map(|it| &it.root().value) {
            Some(Value::List(items)) if items.iter().all(|item| item.as_str().is_some()) => {
                items.iter().map(|item| item.key_text().into()).collect()
            }
            Some(Value::String(text)) => vec![text.to_string()],
            Some(Value::Bool(false)) => Vec::new(),
            _ => vec![text.into()],
        }
    }
}
