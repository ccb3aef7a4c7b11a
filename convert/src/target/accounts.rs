//! The accounts that a system's images have.

use bootstrap_document::{Finding, Path, code};
use bootstrap_model::{DefaultUser, Sudo};
use serde::{Deserialize, Serialize};

use super::values::text;
use super::{Engine, Os, Platform, Target, Text};

/// The default user of the systems that Ignition was made for.
pub(crate) const CORE: &str = "core";

/// Names that mean the default user of some image with cloud-init, and that nobody gives to anyone else.
pub(crate) const CLOUD_USERS: [&str; 8] =
    ["ubuntu", "debian", "ec2-user", "cloud-user", "centos", "fedora", "rocky", "almalinux"];

/// What an Ignition config means by one of the groups of administrators. It does not name its system,
/// and Fedora CoreOS, RHCOS and Flatcar agree on this.
pub(crate) fn sudo_under_ignition(group: &str) -> Option<Sudo> {
    Sudo::GROUPS.contains(&group).then(|| const { &Os::FEDORA_COREOS }.sudo_of(group))
}

pub(crate) const NAME_OF_GROUP_HELP: &str = "give the user another name, or name its primary group";

/// The refusal of a new user whose name the image has [only as a group's](Os::has_only_group).
pub(crate) fn refuse_name_of_group(name: &str, at: Path) -> Finding {
    let message = format!("the image has a group `{name}`, so this user cannot get one of its own");
    Finding::error(code::UNSUPPORTED, at, message).help(NAME_OF_GROUP_HELP)
}

/// An account that every image of a system has.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct SystemUser {
    /// Its name.
    pub name: Text,
    /// Its home directory, which may be missing or someone else's.
    #[serde(default = "no_home")]
    pub home: Text,
    /// Its login shell.
    #[serde(default = "no_shell")]
    pub shell: Text,
    /// Whether it is kept under `/usr`, where nothing can change or remove it.
    #[serde(default)]
    pub fixed: bool,
    /// Whether only its name is reserved: no service runs as it, and neither it nor its group owns a file.
    #[serde(default)]
    pub unused: bool,
}

fn no_home() -> Text {
    text("/")
}

fn no_shell() -> Text {
    text("/usr/sbin/nologin")
}

impl SystemUser {
    /// An account in `/etc/passwd`.
    pub fn new(name: impl Into<Text>, home: impl Into<Text>, shell: impl Into<Text>) -> Self {
        let (name, home, shell) = (name.into(), home.into(), shell.into());
        Self { name, home, shell, fixed: false, unused: false }
    }

    /// Whether someone can log in to it, as far as its shell goes.
    pub fn has_shell(&self) -> bool {
        let program = self.shell.rsplit('/').next();
        !matches!(program, Some("nologin" | "false" | "sync" | "halt" | "shutdown"))
    }

    /// Whether its home is a place for its data, and not a directory of the system or of root.
    pub(crate) fn has_own_home(&self) -> bool {
        ["/var/", "/srv/", "/home/", "/opt/"].iter().any(|place| self.home.starts_with(place))
    }
}

/// An account in `/etc/passwd`.
pub(super) const fn user(
    name: &'static str,
    home: &'static str,
    shell: &'static str,
) -> SystemUser {
    SystemUser {
        name: text(name),
        home: text(home),
        shell: text(shell),
        fixed: false,
        unused: false,
    }
}

/// An account under `/usr`.
pub(super) const fn fixed(
    name: &'static str,
    home: &'static str,
    shell: &'static str,
) -> SystemUser {
    let mut user = user(name, home, shell);
    user.fixed = true;
    user
}

/// An account in `/etc/passwd` whose name is only reserved.
pub(super) const fn unused(
    name: &'static str,
    home: &'static str,
    shell: &'static str,
) -> SystemUser {
    let mut user = user(name, home, shell);
    user.unused = true;
    user
}

impl Os {
    /// The account of this name that every image has.
    pub fn user(&self, name: &str) -> Option<&SystemUser> {
        self.users.iter().find(|user| user.name == name)
    }

    /// The account of this name, unless it is one for people.
    pub(crate) fn service(&self, name: &str) -> Option<&SystemUser> {
        self.user(name).filter(|_| name != "root" && !self.default_users.has(name))
    }

    /// Whether every image has the group, in `/etc` or under `/usr`.
    pub(crate) fn has_group(&self, name: &str) -> bool {
        self.groups.has(name) || self.fixed_groups.has(name)
    }

    /// Whether `useradd` fails for a new user of this name, because it cannot make the user's own group.
    pub(crate) fn has_only_group(&self, name: &str) -> bool {
        self.has_group(name) && self.user(name).is_none() && !self.default_users.has(name)
    }

    /// What sudo allows the members of `group`.
    pub(crate) fn sudo_of(&self, group: &str) -> Sudo {
        self.sudo_groups.get(group).copied().unwrap_or(Sudo::Never)
    }

    /// The refusal of a group that is to be created or joined, if it is kept under `/usr`.
    pub(crate) fn refuse_fixed_group(&self, name: &str, at: impl Fn() -> Path) -> Option<Finding> {
        (self.fixed_groups.has(name) && !self.groups.has(name)).then(|| {
            let message = format!(
                "{} keeps the group `{name}` under `/usr`, where Ignition can neither create nor join it",
                self.name
            );
            let help = format!("use a group of your own, or one of {}", self.groups.join(", "));
            Finding::error(code::UNSUPPORTED, at(), message).help(help)
        })
    }
}

impl Target {
    /// Like [`Self::systems`], but without a system that only can have the engine, unless it is named.
    pub(crate) fn likely_systems(&self) -> impl Iterator<Item = &Os> + Clone {
        self.systems().filter(|os| self.os.is_some() || os.engine == self.engine)
    }

    /// The name that cloud-init is to give the default user, in place of the image's.
    pub(crate) fn new_default_name<'m>(&self, default: &'m DefaultUser) -> Option<&'m str> {
        let is_made = self.engine == Engine::CloudInit && default.keep != Some(false);
        default.name.as_deref().filter(|_| is_made)
    }

    /// The platform, if it may give the default user a name that neither the system nor the machine tells.
    pub(crate) fn renaming_platform(&self, default: &DefaultUser) -> Option<&Platform> {
        let is_open = self.engine == Engine::CloudInit && default.name.is_none();
        self.platform.as_ref().filter(|platform| is_open && platform.hides_default_name())
    }

    /// Whether the default user may be called `name`, under this engine or the system's usual one.
    pub(crate) fn may_be_default(&self, name: &str, default: &DefaultUser) -> bool {
        match self.new_default_name(default) {
            Some(new) => new == name,
            None => self.systems().any(|os| os.default_users_on(self.platform.as_ref()).has(name)),
        }
    }

    /// Whether the booted machine may have a default user that is called `name`.
    pub(crate) fn has_default_user(&self, name: &str, default: &DefaultUser) -> bool {
        match self.engine {
            Engine::CloudInit => default.keep != Some(false) && self.may_be_default(name, default),
            Engine::Ignition => self.systems().any(|os| {
                os.engine == Engine::Ignition
                    && os.default_users_on(self.platform.as_ref()).has(name)
            }),
        }
    }
}
