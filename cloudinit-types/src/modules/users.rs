//! Users and groups.

use serde::ser::{Serialize, SerializeMap, Serializer};

use crate::Map;
use crate::form::{Boolean, Listed, boolean_word, split_names, wants_list, whole_number};

union! {
    /// One item of `users`.
    pub enum UserEntry {
        /// The image's own user, who gets the platform's SSH keys.
        Default = "default",;
        /// A user with default settings, or several with commas between them.
        Name(String),
        /// Several users with default settings.
        Names(Vec<String>),
        /// A user with settings.
        User(Box<User>),
    }
}

impl From<User> for UserEntry {
    fn from(user: User) -> Self {
        Self::User(Box::new(user))
    }
}

record! {
    /// A user. Of one who exists already, only sudo and doas rules, SSH keys, `hashed_passwd`,
    /// `plain_text_passwd` and locking are changed.
    pub struct User {
        /// The login name. Required, unless `snapuser` is given.
        name: Option<String>,
        /// The full name, or another comment.
        gecos: Option<String>,
        /// The numeric id. The default is the next free one.
        uid: Option<u32> as Option<Uid>,
        /// The primary group. The default is a new one with the user's name.
        primary_group: Option<String> | "primary-group",
        /// Further groups.
        groups: Vec<String> as Memberships [filled],
        /// Whether groups that do not exist are made. The default is true.
        create_groups: Option<bool> | "create-groups",
        /// Whether to make no group with the user's name.
        no_user_group: Option<bool> | "no-user-group",
        /// The home directory. The default is `/home/NAME`.
        homedir: Option<String>,
        /// Whether to make no home directory.
        no_create_home: Option<bool> | "no-create-home",
        /// The login shell. The default is the image's.
        shell: Option<String>,
        /// Whether this is a system account, which gets no home directory.
        system: Option<bool>,
        /// Whether to leave the user out of the lastlog and faillog databases.
        no_log_init: Option<bool> | "no-log-init",
        /// The day on which the account is disabled, as `YYYY-MM-DD`.
        expiredate: Option<String>,
        /// How many days after its password expires the account is disabled.
        inactive: Option<String>,
        /// The SELinux user for logins.
        selinux_user: Option<String> | "selinux-user",
        /// A password hash, set only if the user is new.
        passwd: Option<String> [secret],
        /// A password hash, set even if the user exists.
        hashed_passwd: Option<String> | "hashed-passwd" [secret],
        /// A password in the clear, set even if the user exists.
        plain_text_passwd: Option<String> | "plain-text-passwd" [secret],
        /// Whether logging in with a password is disabled. The default is true, even if one is set.
        lock_passwd: Option<bool> | "lock-passwd",
        /// Rules for sudoers, each without the user's name: `ALL=(ALL) NOPASSWD:ALL`.
        sudo: Vec<String> as SudoRules [nullable],
        /// Whole lines for doas.conf.
        doas: Vec<String> [filled],
        /// Public keys that may log in as this user.
        ssh_authorized_keys: Vec<String> as Listed | "ssh-authorized-keys" [filled, secret],
        /// Accounts whose public keys are downloaded, such as `gh:name` or `lp:name`.
        ssh_import_id: Vec<String> as ImportIds | "ssh-import-id" [filled],
        /// Whether the platform's keys only get a message that names the default user.
        ssh_redirect_user: Option<bool> | "ssh-redirect-user",
        /// The e-mail address of an Ubuntu One account, from which snapd makes the user.
        snapuser: Option<String>,
    }
}

impl User {
    /// A user with this name and default settings.
    ///
    /// ```
    /// use cloudinit_types::User;
    ///
    /// let user = User::new("ops").groups(["adm", "docker"]).sudo("ALL=(ALL) NOPASSWD:ALL");
    /// assert_eq!(user.groups, ["adm", "docker"]);
    /// ```
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..Self::default() }
    }
}

either! {
    struct Uid: u32 {
        u32 => Ok,
        String [Old("remove the quotes")] => |text| whole_number(&text),
    }
}

either! {
    struct Memberships: Vec<String> {
        Vec<String> => Ok,
        String => |text| Ok(split_trimmed(&text)),
        Map<()> [Old("use a list")] => |groups| Ok(groups.into_keys().collect()),
    }
}

either! {
    struct ImportIds: Vec<String> {
        Vec<String> => Ok,
        String [Tolerated(wants_list)] => |text| Ok(split_trimmed(&text)),
    }
}

fn split_trimmed(text: &str) -> Vec<String> {
    text.split(',').map(str::trim).filter(|name| !name.is_empty()).map(Into::into).collect()
}

either! {
    struct SudoRule: Option<String> {
        String => |rule| Ok(Some(rule)),
        () => |()| Ok(None),
    }
}

either! {
    struct SudoRules: Vec<String> {
        String => |rule| Ok(if rule.is_empty() { Vec::new() } else { vec![rule] }),
        Vec<SudoRule> => |rules| Ok(rules.into_iter().flatten().collect()),
        Boolean [Old("use `null` for no rules")] => |allowed| match allowed {
            true => Err("cloud-init fails on `true`; write a rule, such as `ALL=(ALL) ALL`"),
            false => Ok(Vec::new()),
        },
    }
}

either! {
    /// The value under a name, where `users` is a mapping: the user, or whether to make one.
    struct NamedUser: Option<User> {
        User => |user| Ok(Some(user)),
        Boolean => |wanted| Ok(wanted.then(User::default)),
        i64 => |wanted| Ok((wanted == 1).then(User::default)),
        String => |wanted| Ok((boolean_word(&wanted) == Ok(true)).then(User::default)),
    }
}

either! {
    pub(crate) struct Users: Vec<UserEntry> {
        Vec<UserEntry> => Ok,
        String [Old("use a list")] => |text| {
            let mut names = split_names(&text);
            names.sort();
            Ok(names.into_iter().map(named).collect())
        },
        Map<NamedUser> [Old("use a list")] => |users| {
            let entry = |(name, user): (String, Option<User>)| match user? {
                user if user == User::default() => Some(named(name)),
                user => Some(User { name: Some(name), ..user }.into()),
            };
            Ok(users.into_iter().filter_map(entry).collect())
        },
    }
}

fn named(name: String) -> UserEntry {
    if name == "default" { UserEntry::Default } else { UserEntry::Name(name) }
}

either! {
    /// The top-level `user`, which may be only a name.
    pub(crate) struct DefaultUser: User {
        User => Ok,
        String => |name| Ok(User::new(name)),
    }
}

/// A group, which is made before any user is.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Group {
    /// Its name.
    pub name: String,
    /// Users to add to it. Those who do not exist yet are skipped.
    pub members: Vec<String>,
}

impl Group {
    /// A group without members.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), members: Vec::new() }
    }

    setter!(members: Vec<String>);
}

impl Serialize for Group {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        if self.members.is_empty() {
            return to.serialize_str(&self.name);
        }
        let mut map = to.serialize_map(Some(1))?;
        map.serialize_entry(&self.name, &self.members)?;
        map.end()
    }
}

either! {
    struct Members: Vec<String> {
        Vec<String> => Ok,
        String => |name| Ok(vec![name]),
    }
}

either! {
    /// Only where `groups` is itself a mapping does cloud-init split members at commas.
    struct SplitMembers: Vec<String> {
        Vec<String> => Ok,
        String => |names| Ok(split_names(&names)),
    }
}

either! {
    struct GroupItem: Vec<Group> {
        String => |name| Ok(vec![Group::new(name)]),
        Map<Members> => with_members,
    }
}

either! {
    pub(crate) struct Groups: Vec<Group> {
        Vec<GroupItem> => |items| Ok(items.into_iter().flatten().collect()),
        String => |names| Ok(split_names(&names).into_iter().map(Group::new).collect()),
        Map<SplitMembers> => with_members,
    }
}

fn with_members(groups: Map<Vec<String>>) -> Result<Vec<Group>, &'static str> {
    Ok(groups.into_iter().map(|(name, members)| Group { name, members }).collect())
}
