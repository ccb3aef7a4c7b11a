//! Commands that run at boot.

use crate::form::{Printed, off_schema};

union! {
    /// One command. `Debug` does not show it.
    pub enum Command [secret] {;
        /// Text for `/bin/sh`.
        Shell(String),
        /// A program and its arguments, which no shell expands.
        Args(Vec<String> as Vec<Printed>),
    }
}

impl Command {
    /// Text for `/bin/sh`.
    pub fn shell(script: impl Into<String>) -> Self {
        Self::Shell(script.into())
    }

    /// A program and its arguments.
    ///
    /// ```
    /// use cloudinit_types::{CloudConfig, Command};
    ///
    /// let config = CloudConfig::new().runcmd(Command::args(["touch", "/run/$not expanded"]));
    /// assert!(config.to_yaml()?.ends_with("  - - touch\n    - /run/$not expanded\n"));
    /// # Ok::<(), cloudinit_types::WriteError>(())
    /// ```
    pub fn args(args: impl IntoIterator<Item: Into<String>>) -> Self {
        Self::Args(args.into_iter().map(Into::into).collect())
    }
}

impl From<String> for Command {
    fn from(script: String) -> Self {
        Self::Shell(script)
    }
}

impl From<&str> for Command {
    fn from(script: &str) -> Self {
        Self::Shell(script.into())
    }
}

either! {
    /// An item of `runcmd`, which may be blank.
    pub(crate) struct RunLine: Option<Command> {
        Command => |command| Ok(Some(command)),
        () => |()| Ok(None),
    }
}

either! {
    /// An item of `bootcmd`, where the schema allows no blank.
    pub(crate) struct BootLine: Option<Command> {
        Command => |command| Ok(Some(command)),
        () [Tolerated(|_| off_schema("this item is empty", "remove it"))] => |()| Ok(None),
    }
}

either! {
    pub(crate) struct RunCommands: Vec<Command> {
        Vec<RunLine> => |lines| Ok(lines.into_iter().flatten().collect()),
    }
}

either! {
    pub(crate) struct BootCommands: Vec<Command> {
        Vec<BootLine> => |lines| Ok(lines.into_iter().flatten().collect()),
    }
}
