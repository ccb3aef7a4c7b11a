//! Users and groups.

use bootstrap_document::{code, path};
use serde::Deserialize;

use super::Translation;
use crate::{Group, Secret};

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Passwd {
    users: Vec<User>,
    groups: Vec<Group>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct User {
    name: String,
    password_hash: Option<Secret>,
    ssh_authorized_keys: Vec<String>,
    create: Option<Account>,
    // The fields of `Account` again, since `flatten` would lose their positions.
    uid: Option<i64>,
    gecos: Option<String>,
    home_dir: Option<String>,
    no_create_home: Option<bool>,
    primary_group: Option<String>,
    groups: Vec<String>,
    no_user_group: Option<bool>,
    no_log_init: Option<bool>,
    shell: Option<String>,
    system: Option<bool>,
}

/// What stands under `create`, or from spec 2.1 on beside the user's name.
#[derive(Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Account {
    uid: Option<i64>,
    gecos: Option<String>,
    home_dir: Option<String>,
    no_create_home: Option<bool>,
    primary_group: Option<String>,
    groups: Vec<String>,
    no_user_group: Option<bool>,
    no_log_init: Option<bool>,
    shell: Option<String>,
    system: Option<bool>,
}

impl Translation<'_> {
    pub(super) fn accounts(&mut self, passwd: Passwd) {
        self.config.passwd.groups = passwd.groups;
        for (index, user) in passwd.users.into_iter().enumerate() {
            let user = self.user(index, user);
            self.config.passwd.users.push(user);
        }
    }

    fn user(&mut self, index: usize, old: User) -> crate::User {
        let mut account = Account {
            uid: old.uid,
            gecos: old.gecos,
            home_dir: old.home_dir,
            no_create_home: old.no_create_home,
            primary_group: old.primary_group,
            groups: old.groups,
            no_user_group: old.no_user_group,
            no_log_init: old.no_log_init,
            shell: old.shell,
            system: old.system,
        };
        if let Some(create) = old.create {
            let at = path!["passwd", "users", index];
            let block = at.clone().join("create");
            if account != Account::default() {
                let why = "`create` cannot go with fields such as `uid` and `groups` beside it";
                self.refuse(code::CONFLICTING_FIELDS, block.clone(), why, "move its fields out");
            }
            account = create;
            for key in ["uid", "gecos", "homeDir", "primaryGroup", "groups", "shell", "system"] {
                self.origins.add(at.clone().join(key), block.clone().join(key));
            }
        }
        crate::User {
            name: old.name,
            password_hash: old.password_hash,
            ssh_authorized_keys: old.ssh_authorized_keys,
            uid: account.uid,
            gecos: account.gecos,
            home_dir: account.home_dir,
            no_create_home: account.no_create_home,
            primary_group: account.primary_group,
            groups: account.groups,
            no_user_group: account.no_user_group,
            no_log_init: account.no_log_init,
            shell: account.shell,
            system: account.system,
            should_exist: None,
        }
    }
}
