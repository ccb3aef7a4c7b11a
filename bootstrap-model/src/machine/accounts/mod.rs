//! Users and groups.

pub(super) mod canonical;
mod default_user;
#[cfg(feature = "arbitrary")]
pub(super) mod generate;
mod merge;
pub(super) mod rules;
mod ssh_key;
mod sudo;
mod values;

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

pub use self::default_user::DefaultUser;
pub use self::ssh_key::SshKey;
pub use self::sudo::Sudo;
pub use self::values::{AccountName, Gecos, PasswordHash, SudoRule};
use crate::setter::{is_default, setters};
use crate::{AbsolutePath, IntoChecked, InvalidValue, Machine, Section};

/// A group, which is created unless the system is known to have it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Group {
    /// Its name. A user of the same name gets it as primary group, unless that user names another.
    pub name: AccountName,
    /// Its number: the next free one if not given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gid: Option<u32>,
    /// Whether a new group takes its number from the range for services.
    #[serde(default, skip_serializing_if = "is_default")]
    pub system: bool,
    /// Whether sudo lets its members be root, on every system. If not given, it does so with a password
    /// for `wheel`, `sudo` and `admin`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sudo: Option<Sudo>,
    /// Whether this image has the group, beyond those of its system. Ignition before 2.25 stops
    /// the boot when it is asked to create one that exists. It can have neither `gid` nor `system`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub existing: bool,
    /// Whether cloud-init creates it from its own `groups` key, which takes no other setting.
    #[serde(default, skip_serializing_if = "is_default")]
    pub plain: bool,
}

impl From<AccountName> for Group {
    fn from(name: AccountName) -> Self {
        Self { name, gid: None, system: false, sudo: None, existing: false, plain: false }
    }
}

impl Group {
    /// A group called `name`.
    pub fn new(name: impl IntoChecked<AccountName>) -> Result<Self, InvalidValue> {
        name.into_checked().map(Self::from).map_err(|error| error.of("group name"))
    }

    setters! {
        set gid(u32) and maybe_gid;
        set sudo(Sudo) and maybe_sudo;
        set existing(bool);
        set plain(bool);
        set system(bool);
    }
}

/// An account. If the image has it already, the fields that are given change it and the rest stays.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct User {
    /// The login name.
    pub name: AccountName,
    /// The full name or description.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gecos: Option<Gecos>,
    /// The user's number: the next free one if not given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub uid: Option<u32>,
    /// The home directory: `/home/NAME` if not given. An existing account's home is moved there.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub home_dir: Option<AbsolutePath>,
    /// Whether a new account's home is created. If not given, it is, except for a system account
    /// without SSH keys.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub create_home: Option<bool>,
    /// The login shell: the image's default if not given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shell: Option<AbsolutePath>,
    /// The primary group: a new one of the user's name if not given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub primary_group: Option<AccountName>,
    /// Further groups, created if they are missing. They replace those of an existing account,
    /// except that the image's default user keeps its own as well.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub groups: Vec<AccountName>,
    /// The password, as `mkpasswd` or `openssl passwd -6` prints it. A new account has none without it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub password_hash: Option<PasswordHash>,
    /// Whether logging in by password is refused. SSH keys still work. A hash given here is kept
    /// for `passwd --unlock`; one that the image had is removed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lock_password: Option<bool>,
    /// Whether the account is expired, so that no login works, even with a key.
    #[serde(default, skip_serializing_if = "is_default")]
    pub inactive: bool,
    /// Whether a new account takes its number from the range for services.
    #[serde(default, skip_serializing_if = "is_default")]
    pub system: bool,
    /// Lines of sudoers, each without the user's name: `ALL=(ALL) NOPASSWD:ALL`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sudo: Vec<SudoRule>,
    /// Public keys that may log in as this user.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ssh_authorized_keys: Vec<SshKey>,
    /// Whether the image's account of this name is removed, with its home. No other field may be set.
    #[serde(default, skip_serializing_if = "is_default")]
    pub absent: bool,
    /// Whether this image or one of the machine's packages supplies the account, so that it may own files and
    /// run commands. It is neither created nor changed, and no other field may be set.
    #[serde(default, skip_serializing_if = "is_default")]
    pub existing: bool,
    /// Further keys of its entry in cloud-config, such as `ssh_import_id`. Ignition refuses most.
    #[serde(default, skip_serializing_if = "Section::is_empty")]
    pub cloud_config: Section,
    /// Whether cloud-init gets just an entry of its own `users` key. If the image has the account,
    /// that changes no more than its keys, sudo rules and password.
    #[serde(default, skip_serializing_if = "is_default")]
    pub plain: bool,
}

impl User {
    /// A password field that no password matches, and that sshd does not take for a locked account.
    pub const NO_PASSWORD: &str = "*";

    /// An account called `name`.
    ///
    /// ```
    /// use bootstrap_model::User;
    ///
    /// let (groups, shell, uid) = (vec![String::from("adm")], None::<String>, Some(2000));
    /// let user = User::new("ops")?.groups(&groups)?.shell(&shell)?.maybe_uid(uid);
    /// assert_eq!(user, User::new("ops")?.group("adm")?.uid(2000));
    /// # Ok::<(), bootstrap_model::InvalidValue>(())
    /// ```
    pub fn new(name: impl IntoChecked<AccountName>) -> Result<Self, InvalidValue> {
        name.into_checked().map(Self::from).map_err(|error| error.of("user name"))
    }

    setters! {
        check gecos(Gecos);
        set uid(u32) and maybe_uid;
        check home_dir(AbsolutePath) as "home directory";
        set create_home(bool) and maybe_create_home;
        check shell(AbsolutePath) as "shell";
        check primary_group(AccountName) as "group name";
        check_add group(AccountName) to groups as "group name";
        check password_hash(PasswordHash);
        set lock_password(bool) and maybe_lock_password;
        set inactive(bool);
        set system(bool);
        check_add sudo(SudoRule);
        check_add ssh_key(SshKey) to ssh_authorized_keys;
        set absent(bool);
        set existing(bool);
        set cloud_config(Section);
        set plain(bool);
    }

    /// Whether the home directory is created along with a new account.
    pub fn gets_home(&self) -> bool {
        self.create_home.unwrap_or(!self.system || !self.ssh_authorized_keys.is_empty())
    }

    /// The password field of `/etc/shadow`, if one is asked for.
    pub fn password_field(&self) -> Option<Cow<'_, str>> {
        match (&self.password_hash, self.lock_password) {
            (Some(hash), Some(true)) if !hash.starts_with('!') => Some(["!", hash].concat().into()),
            (Some(hash), _) => Some(hash.as_str().into()),
            (None, Some(true)) => Some(Self::NO_PASSWORD.into()),
            (None, _) => None,
        }
    }

    /// The home directory, unless the image has this account and keeps its home elsewhere.
    pub fn home(&self) -> String {
        match (&self.home_dir, self.name.as_str()) {
            (Some(home), _) => home.to_string(),
            (None, "root") => "/root".into(),
            (None, name) => format!("/home/{name}"),
        }
    }
}

impl From<AccountName> for User {
    fn from(name: AccountName) -> Self {
        Self {
            name,
            gecos: None,
            uid: None,
            home_dir: None,
            create_home: None,
            shell: None,
            primary_group: None,
            groups: Vec::new(),
            password_hash: None,
            lock_password: None,
            inactive: false,
            system: false,
            sudo: Vec::new(),
            ssh_authorized_keys: Vec::new(),
            absent: false,
            existing: false,
            cloud_config: Section::default(),
            plain: false,
        }
    }
}

impl Machine {
    setters! {
        set ssh_password_login(bool) and maybe_ssh_password_login;
        add group(Group) to groups;
        add user(User) to users;
    }
}
