//! The accounts that a system's images have.

use serde::{Deserialize, Serialize};

use super::Text;
use super::values::text;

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
    /// Whether only its name is reserved: nothing in the image runs as it, and it owns no file.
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

/// How sudo lets someone run any command as root. The later variant is the greater right.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Sudo {
    /// It asks for that user's own password.
    WithPassword,
    /// It asks for nothing.
    WithoutPassword,
}
