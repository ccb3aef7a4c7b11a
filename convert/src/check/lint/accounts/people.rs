//! The machine's users, whether the model has them or a native section does.

use std::cell::OnceCell;
use std::collections::HashMap;

use bootstrap_document::{Path, path};
use bootstrap_model::{SudoRule, User};
use cloudinit_types::{self as cloud, UserEntry};

use crate::check::lint::view::View;
use crate::native::locks::is_password;
use crate::native::{ignition, modules};
use crate::target::{CLOUD_USERS, CORE};

/// The name under which cloud-config changes the image's default user.
pub(super) const DEFAULT: &str = "default";
/// What some platforms and tools call the user that they add to any image.
const ADDED_USERS: [&str; 5] = ["admin", "azureuser", "opc", "pi", "vagrant"];

pub(super) struct People<'v> {
    pub(super) all: Vec<Person<'v>>,
    view: &'v View<'v>,
    by_name: OnceCell<HashMap<&'v str, usize>>,
}

/// One entry for a user.
#[derive(Default)]
pub(super) struct Person<'v> {
    pub(super) name: &'v str,
    pub(super) at: Path,
    /// Whether the model has the entry. It keeps cloud-config's further keys under `cloudConfig`.
    pub(super) is_in_model: bool,
    /// Whether the entry changes the default user, whatever that is called.
    pub(super) is_default: bool,
    pub(super) uid: Option<i64>,
    pub(super) home: Option<&'v str>,
    pub(super) shell: Option<&'v str>,
    /// With the primary one, if the entry names it.
    pub(super) groups: Vec<&'v str>,
    pub(super) keys: Vec<&'v str>,
    pub(super) imports_keys: bool,
    /// The hash that is set in any case, and its key.
    pub(super) hash: Option<(&'static str, &'v str)>,
    /// The hash that cloud-init sets only for a new account.
    pub(super) passwd: Option<&'v str>,
    pub(super) plain_password: Option<&'v str>,
    pub(super) is_locked: bool,
    pub(super) expiry: Option<&'v str>,
    /// Each with its place in the list. Those that reading the input has reported are left out.
    pub(super) sudo: Vec<(usize, &'v str)>,
    pub(super) has_unknown_key: bool,
}

impl<'v> People<'v> {
    pub(super) fn of(view: &'v View<'v>) -> Self {
        let own = view.sections.machine.users.iter().enumerate().filter(|(_, it)| !it.absent);
        let mut all = Vec::from_iter(own.map(|(index, it)| of_model(it, index)));
        if let Some(config) = &view.sections.ignition {
            let users = config.passwd.users.iter().enumerate();
            let kept = users.filter(|(_, it)| it.should_exist != Some(false));
            all.extend(kept.map(|(index, it)| of_ignition(it, index)));
        }
        for (base, config, _) in &view.sections.configs {
            if let Some(user) = &config.user {
                let person = of_cloud_config(user, base.clone().join("user"), false);
                all.push(Person { is_default: true, ..person });
            }
            for (index, item) in config.users.iter().flatten().enumerate() {
                let at = base.clone().join("users").join(index);
                let named = |name: &'v str| Person::named(name.trim(), at.clone());
                match item {
                    UserEntry::User(user) => {
                        all.push(of_cloud_config(user, at, !modules::changes_modules(config)));
                    }
                    UserEntry::Name(names) => all.extend(names.split(',').map(named)),
                    UserEntry::Names(names) => all.extend(names.iter().map(|it| named(it))),
                    _ => {}
                }
            }
        }
        Self { all, view, by_name: OnceCell::new() }
    }

    pub(super) fn get(&self, name: &str) -> Option<&Person<'v>> {
        let by_name =
            self.by_name.get_or_init(|| self.all.iter().map(|it| it.name).zip(0..).collect());
        by_name.get(name).map(|&index| &self.all[index])
    }

    /// Whether the machine may have a default user of this name.
    pub(super) fn may_be_default(&self, name: &str) -> bool {
        let View { scope, sections, .. } = self.view;
        let is_of_image = match scope.os {
            Some(os) => os.default_users_on(scope.platform).has(name),
            None => name == CORE || CLOUD_USERS.contains(&name),
        };
        is_of_image
            || ADDED_USERS.contains(&name)
            || sections.machine.default_user.name.as_deref() == Some(name)
    }
}

impl<'v> Person<'v> {
    fn named(name: &'v str, at: Path) -> Self {
        Self { name, at, is_default: name == DEFAULT, ..Self::default() }
    }

    /// The path of one of the keys that only cloud-config has.
    pub(super) fn further(&self, key: &'static str) -> Path {
        let at = self.at.clone();
        if self.is_in_model { at.join("cloudConfig").join(key) } else { at.join(key) }
    }

    pub(super) fn has_keys(&self) -> bool {
        !self.keys.is_empty() || self.imports_keys
    }

    /// Whether it is given a password, locked or not.
    pub(super) fn has_password(&self) -> bool {
        self.hash.iter().map(|(_, hash)| *hash).chain(self.passwd).any(is_password)
            || self.plain_password.is_some()
    }
}

fn of_model(user: &User, index: usize) -> Person<'_> {
    Person {
        is_in_model: true,
        uid: user.uid.map(i64::from),
        home: user.home_dir.as_deref(),
        shell: user.shell.as_deref(),
        groups: user.groups.iter().chain(&user.primary_group).map(|it| it.as_str()).collect(),
        keys: user.ssh_authorized_keys.iter().map(|it| it.as_str()).collect(),
        imports_keys: user.cloud_config.get("ssh_import_id").is_some(),
        hash: user.password_hash.as_deref().map(|it| ("passwordHash", it)),
        passwd: user.cloud_config.text("passwd"),
        plain_password: user.cloud_config.text("plain_text_passwd"),
        is_locked: user.lock_password == Some(true),
        expiry: user.cloud_config.text("expiredate"),
        sudo: user.sudo.iter().map(|it| it.as_str()).enumerate().collect(),
        ..Person::named(&user.name, path!["users", index])
    }
}

fn of_ignition(user: &ignition_types::User, index: usize) -> Person<'_> {
    Person {
        uid: user.uid,
        home: user.home_dir.as_deref(),
        shell: user.shell.as_deref(),
        groups: user.groups.iter().chain(&user.primary_group).map(String::as_str).collect(),
        keys: user.ssh_authorized_keys.iter().map(String::as_str).collect(),
        hash: user.password_hash.as_deref().map(|it| ("passwordHash", it)),
        ..Person::named(&user.name, ignition::base().join("passwd").join("users").join(index))
    }
}

/// An entry that `is_imported` has been held against the model's types.
fn of_cloud_config(user: &cloud::User, at: Path, is_imported: bool) -> Person<'_> {
    let rules = user.sudo.iter().map(String::as_str).enumerate();
    Person {
        uid: user.uid.map(i64::from),
        home: user.homedir.as_deref(),
        shell: user.shell.as_deref(),
        groups: user.groups.iter().chain(&user.primary_group).map(|it| it.trim()).collect(),
        keys: user.ssh_authorized_keys.iter().map(String::as_str).collect(),
        imports_keys: !user.ssh_import_id.is_empty(),
        hash: user.hashed_passwd.as_deref().map(|it| ("hashed_passwd", it)),
        passwd: user.passwd.as_deref(),
        plain_password: user.plain_text_passwd.as_deref(),
        is_locked: user.lock_passwd != Some(false),
        expiry: user.expiredate.as_deref(),
        sudo: rules.filter(|(_, it)| !is_imported || SudoRule::new(*it).is_ok()).collect(),
        has_unknown_key: !user.extra.is_empty(),
        ..Person::named(user.name.as_deref().unwrap_or(DEFAULT), at)
    }
}
