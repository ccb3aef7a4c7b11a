//! The whole description.

use bootstrap_document::Findings;
use serde::{Deserialize, Serialize};

use crate::setter::{is_default, setters};
use crate::{Command, DefaultUser, Directory, File, Group, Link, Ntp, Unit, User, rules};

/// What a machine should be after its first boot. The default leaves the image as it is.
///
/// Groups and users come first, then directories, files and links, then units, then commands.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct Machine {
    /// Groups to create. Those that users name are created too, and need no entry.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub groups: Vec<Group>,
    /// Accounts to create, change or remove.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub users: Vec<User>,
    /// The account that the image provides for logging in, whatever its name.
    #[serde(skip_serializing_if = "is_default")]
    pub default_user: DefaultUser,
    /// Directories to create, or to give another mode or owner.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub directories: Vec<Directory>,
    /// Files to write or add to.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<File>,
    /// Symbolic and hard links.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub links: Vec<Link>,
    /// Where the time comes from.
    #[serde(skip_serializing_if = "is_default")]
    pub ntp: Ntp,
    /// systemd units to add or change.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub units: Vec<Unit>,
    /// Scripts, which run one after another in this order.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub commands: Vec<Command>,
}

impl Machine {
    /// A machine that is just its image.
    pub fn new() -> Self {
        Self::default()
    }

    setters! {
        add group(Group) to groups;
        add user(User) to users;
        set default_user(DefaultUser);
        add directory(Directory) to directories;
        add file(File) to files;
        add link(Link) to links;
        set ntp(Ntp);
        add unit(Unit) to units;
        add command(Command) to commands;
    }

    /// Everything that is wrong with this machine on any target, such as two files at one path.
    pub fn validate(&self) -> Findings {
        rules::check(self)
    }
}
